//! Two's complement integers of a fixed width.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// An integer of a fixed width. Like MLIR's signless integers it has no sign of its own: operations take a [`Sign`].
///
/// Binary operations give a result of the left operand's width. `Display` shows the signed value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    value: Value,
}

/// How the bits of an [`Int`] are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// The signed reading, which keeps small negative numbers small at any width. `Big` never fits a word.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Value {
    Word(i64),
    Big(Arc<BigInt>),
}

impl Int {
    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn new(width: u32, value: i64) -> Int {
        let value = match width {
            0 => 0,
            1..64 => (value << (64 - width)) >> (64 - width),
            _ => value,
        };
        Int { width, value: Value::Word(value) }
    }

    /// `value`, truncated or zero-extended to `width` bits.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Int {
        Int::from_i128(width, value.into())
    }

    /// `value`, truncated or sign-extended to `width` bits.
    #[inline]
    pub fn from_i128(width: u32, value: i128) -> Int {
        if width <= 64 || i64::try_from(value).is_ok() {
            return Int::new(width, value as i64);
        }
        Int::from_big(width, value.into())
    }

    /// `value`, truncated or zero-extended to `width` bits.
    pub fn from_u128(width: u32, value: u128) -> Int {
        if width <= 64 { Int::new(width, value as i64) } else { Int::from_big(width, value.into()) }
    }

    /// An `i1`.
    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// `value` modulo two to the `width`.
    pub fn from_big(width: u32, mut value: BigInt) -> Int {
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::one() << width;
            value &= &modulus - 1;
            if width > 0 && value.bit(u64::from(width - 1)) {
                value -= modulus;
            }
        }
        Int { width, value: value.to_i64().map_or_else(|| Value::Big(Arc::new(value)), Value::Word) }
    }

    /// The unsigned number in little-endian `bytes`, truncated or zero-extended to `width` bits.
    #[inline]
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Int {
        if bytes.len() > 8 {
            return Int::from_big(width, BigInt::from_bytes_le(num_bigint::Sign::Plus, bytes));
        }
        Int::from_u64(width, bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    /// Reads decimal or `0x` digits, at a width that leaves the value non-negative. Narrow it with [`Int::fits`] and
    /// [`Int::resize`].
    pub fn parse(digits: &str) -> Option<Int> {
        let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |hex| (hex, 16));
        if let Ok(word) = i64::from_str_radix(digits, radix) {
            return Some(Int::new(64, word));
        }
        let value = parse_digits(digits.as_bytes(), radix)?;
        Some(Int::from_big(u32::try_from(value.bits() + 1).ok()?, value))
    }

    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    /// The least value of `width` bits.
    pub fn min_value(width: u32, sign: Sign) -> Int {
        Int::max_value(width, sign).not()
    }

    /// The greatest value of `width` bits.
    pub fn max_value(width: u32, sign: Sign) -> Int {
        match (sign, width) {
            (Sign::Unsigned, _) | (_, 0) => Int::new(width, -1),
            (Sign::Signed, 1..=64) => Int::new(width, i64::MAX >> (64 - width)),
            (Sign::Signed, _) => Int::from_big(width, (BigInt::one() << (width - 1)) - 1),
        }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed value, if it fits. The `i1` true is -1.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.value {
            Value::Word(word) => Some(word),
            Value::Big(_) => None,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.value {
            Value::Word(_) => self.narrow(Sign::Unsigned)?.try_into().ok(),
            Value::Big(big) => big.to_u64(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.to_big(Sign::Unsigned).to_u128()
    }

    /// The value as a number without a width.
    pub fn to_big(&self, sign: Sign) -> BigInt {
        let value = match &self.value {
            Value::Word(word) => BigInt::from(*word),
            Value::Big(big) => BigInt::clone(big),
        };
        if sign == Sign::Unsigned && value.is_negative() { value + (BigInt::one() << self.width) } else { value }
    }

    /// Appends the bits as whole little-endian bytes, with zeros above the width.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let size = self.width.div_ceil(8).max(1) as usize;
        let end = out.len() + size;
        match self.to_u64() {
            Some(word) => out.extend_from_slice(&word.to_le_bytes()[..size.min(8)]),
            None => out.extend(self.to_big(Sign::Unsigned).to_bytes_le().1),
        }
        out.resize(end, 0);
    }

    /// The value in decimal.
    pub fn to_decimal(&self, sign: Sign) -> String {
        self.narrow(sign).map_or_else(|| self.to_big(sign).to_string(), |value| value.to_string())
    }

    /// The bits as `0x` and upper-case digits.
    pub fn to_hex(&self) -> String {
        format!("0x{:X}", self.to_big(Sign::Unsigned))
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether only the lowest bit is set.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.width == 0 || self.to_i64() == Some(-1)
    }

    /// Whether the highest bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.value {
            Value::Word(word) => *word < 0,
            Value::Big(big) => big.is_negative(),
        }
    }

    pub fn is_min(&self, sign: Sign) -> bool {
        self.not().is_max(sign)
    }

    pub fn is_max(&self, sign: Sign) -> bool {
        match sign {
            Sign::Unsigned => self.is_all_ones(),
            Sign::Signed => !self.is_negative() && self.count_ones() == self.width.saturating_sub(1),
        }
    }

    /// The fewest bits that hold the value.
    pub fn significant_bits(&self, sign: Sign) -> u32 {
        match (sign, &self.value) {
            (Sign::Unsigned, _) if self.is_negative() => self.width,
            (Sign::Signed, _) if self.is_negative() => self.not().significant_bits(Sign::Unsigned) + 1,
            (Sign::Signed, _) => self.significant_bits(Sign::Unsigned) + u32::from(!self.is_zero()),
            (Sign::Unsigned, Value::Word(word)) => 64 - word.leading_zeros(),
            (Sign::Unsigned, Value::Big(big)) => big.bits() as u32,
        }
    }

    /// Whether `width` bits hold the value.
    pub fn fits(&self, width: u32, sign: Sign) -> bool {
        self.significant_bits(sign) <= width
    }

    /// Truncates or extends to `width` bits.
    pub fn resize(&self, width: u32, sign: Sign) -> Int {
        let sign = if width <= self.width { Sign::Signed } else { sign };
        match self.narrow(sign) {
            Some(value) => Int::from_i128(width, value),
            None => Int::from_big(width, self.to_big(sign)),
        }
    }

    pub fn compare(&self, other: &Int, sign: Sign) -> Ordering {
        if sign == Sign::Unsigned && self.is_negative() != other.is_negative() {
            return self.is_negative().cmp(&other.is_negative());
        }
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_big(Sign::Signed).cmp(&other.to_big(Sign::Signed)),
        }
    }

    pub fn min(&self, other: &Int, sign: Sign) -> Int {
        if self.compare(other, sign).is_le() { self } else { other }.clone()
    }

    pub fn max(&self, other: &Int, sign: Sign) -> Int {
        if self.compare(other, sign).is_ge() { self } else { other }.clone()
    }

    pub fn wrapping_add(&self, other: &Int) -> Int {
        self.overflowing_add(other, Sign::Signed).0
    }

    pub fn wrapping_sub(&self, other: &Int) -> Int {
        self.overflowing_sub(other, Sign::Signed).0
    }

    pub fn wrapping_mul(&self, other: &Int) -> Int {
        self.overflowing_mul(other, Sign::Signed).0
    }

    pub fn wrapping_neg(&self) -> Int {
        Int::zero(self.width).wrapping_sub(self)
    }

    pub fn wrapping_abs(&self) -> Int {
        if self.is_negative() { self.wrapping_neg() } else { self.clone() }
    }

    /// The wrapped sum, and whether it differs from the true one.
    pub fn overflowing_add(&self, other: &Int, sign: Sign) -> (Int, bool) {
        self.exact(other, sign, i128::checked_add, |a, b| a + b)
    }

    /// The wrapped difference, and whether it differs from the true one.
    pub fn overflowing_sub(&self, other: &Int, sign: Sign) -> (Int, bool) {
        self.exact(other, sign, i128::checked_sub, |a, b| a - b)
    }

    /// The wrapped product, and whether it differs from the true one.
    pub fn overflowing_mul(&self, other: &Int, sign: Sign) -> (Int, bool) {
        self.exact(other, sign, i128::checked_mul, |a, b| a * b)
    }

    /// The upper half of the double-width product.
    pub fn mul_high(&self, other: &Int, sign: Sign) -> Int {
        Int::from_big(self.width, (self.to_big(sign) * other.to_big(sign)) >> self.width)
    }

    /// The quotient rounded towards zero; `None` for a zero divisor or on overflow.
    pub fn checked_div(&self, other: &Int, sign: Sign) -> Option<Int> {
        let (quotient, overflow) =
            (!other.is_zero()).then(|| self.exact(other, sign, i128::checked_div, |a, b| a / b))?;
        (!overflow).then_some(quotient)
    }

    /// The remainder, with the dividend's sign; `None` for a zero divisor.
    pub fn checked_rem(&self, other: &Int, sign: Sign) -> Option<Int> {
        (!other.is_zero()).then(|| self.exact(other, sign, i128::checked_rem, |a, b| a % b).0)
    }

    /// The quotient rounded up; `None` for a zero divisor or on overflow.
    pub fn checked_div_ceil(&self, other: &Int, sign: Sign) -> Option<Int> {
        let positive = sign == Sign::Unsigned || self.is_negative() == other.is_negative();
        let rounds = positive && !self.checked_rem(other, sign)?.is_zero();
        Some(self.checked_div(other, sign)?.wrapping_add(&Int::new(self.width, rounds.into())))
    }

    /// The signed quotient rounded down; `None` for a zero divisor or on overflow.
    pub fn checked_div_floor(&self, other: &Int) -> Option<Int> {
        let rounds = self.is_negative() != other.is_negative() && !self.checked_rem(other, Sign::Signed)?.is_zero();
        Some(self.checked_div(other, Sign::Signed)?.wrapping_sub(&Int::new(self.width, rounds.into())))
    }

    pub fn and(&self, other: &Int) -> Int {
        self.exact(other, Sign::Signed, |a, b| Some(a & b), |a, b| a & b).0
    }

    pub fn or(&self, other: &Int) -> Int {
        self.exact(other, Sign::Signed, |a, b| Some(a | b), |a, b| a | b).0
    }

    pub fn xor(&self, other: &Int) -> Int {
        self.exact(other, Sign::Signed, |a, b| Some(a ^ b), |a, b| a ^ b).0
    }

    pub fn not(&self) -> Int {
        self.xor(&Int::new(self.width, -1))
    }

    /// Shifts left; all bits are gone from the width on.
    pub fn shift_left(&self, amount: u32) -> Int {
        match self.to_i64() {
            _ if amount >= self.width => Int::zero(self.width),
            Some(word) if amount < 64 => Int::from_i128(self.width, i128::from(word) << amount),
            _ => Int::from_big(self.width, self.to_big(Sign::Signed) << amount),
        }
    }

    /// Shifts right, arithmetically if signed.
    pub fn shift_right(&self, amount: u32, sign: Sign) -> Int {
        match self.narrow(sign) {
            Some(value) => Int::from_i128(self.width, value >> amount.min(127)),
            None => Int::from_big(self.width, self.to_big(sign) >> amount),
        }
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width - self.significant_bits(Sign::Unsigned)
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.to_big(Sign::Signed).trailing_zeros().map_or(self.width, |count| count as u32)
    }

    pub fn count_ones(&self) -> u32 {
        match &self.value {
            _ if self.is_negative() => self.width - self.not().count_ones(),
            Value::Word(word) => word.count_ones(),
            Value::Big(big) => big.magnitude().count_ones() as u32,
        }
    }

    /// The value, if it is held in a word.
    #[inline]
    fn narrow(&self, sign: Sign) -> Option<i128> {
        let word = i128::from(self.to_i64()?);
        if sign == Sign::Signed || word >= 0 {
            return Some(word);
        }
        (self.width <= 64).then(|| word + (1 << self.width))
    }

    /// Computes without a width, then wraps, and tells whether wrapping changed the value.
    #[inline]
    fn exact(
        &self,
        other: &Int,
        sign: Sign,
        narrow: impl Fn(i128, i128) -> Option<i128>,
        wide: fn(BigInt, BigInt) -> BigInt,
    ) -> (Int, bool) {
        if let Some(value) = self.narrow(sign).zip(other.narrow(sign)).and_then(|(a, b)| narrow(a, b)) {
            let wrapped = Int::from_i128(self.width, value);
            if let Some(kept) = wrapped.narrow(sign) {
                return (wrapped, kept != value);
            }
        }
        let value = wide(self.to_big(sign), other.to_big(sign));
        let wrapped = Int::from_big(self.width, value.clone());
        let overflow = !(wrapped.to_big(sign) - value).is_zero();
        (wrapped, overflow)
    }
}

/// Reads long decimal numbers by halves, since reading digit by digit takes quadratic time.
fn parse_digits(digits: &[u8], radix: u32) -> Option<BigInt> {
    if radix == 16 || digits.len() < 2000 {
        return BigInt::parse_bytes(digits, radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = BigInt::from(radix).pow(low.len().try_into().ok()?);
    Some(parse_digits(high, radix)? * scale + parse_digits(low, radix)?)
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Word(word) => word.fmt(f),
            Value::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : i{}", self.width)
    }
}
