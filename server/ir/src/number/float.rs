//! Exact floating-point values and their arithmetic.
//!
//! `f128` holds every value of every other format with at least two bits to spare. So an operation runs in `f128`,
//! rounding to odd, and rounding that result once more gives the correctly rounded value in the narrower format.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
pub use rustc_apfloat::Round as Rounding;
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, Status, StatusAnd};

use super::float_format::Magnitude;
use super::{FloatKind, Int, Sign};

const NEAREST: Rounding = Rounding::NearestTiesToEven;

/// A value of a float format. Equality is that of the bits; [`Float::compare`] is IEEE's.
///
/// Arithmetic rounds to nearest, ties to even, and gives a result of the left operand's format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    kind: FloatKind,
    // Two words rather than a `u128`, whose alignment would pad every attribute.
    low: u64,
    high: u64,
}

impl Float {
    /// The value with these bits. Bits beyond the format's width are dropped.
    #[inline]
    pub fn from_bits(kind: FloatKind, bits: u128) -> Float {
        let bits = bits & (u128::MAX >> (128 - kind.width()));
        Float { kind, low: bits as u64, high: (bits >> 64) as u64 }
    }

    /// The value nearest to `value`.
    #[inline]
    pub fn from_f64(kind: FloatKind, value: f64) -> Float {
        match kind {
            FloatKind::F32 if !value.is_nan() => Float::from_bits(kind, (value as f32).to_bits().into()),
            _ => Float::from_bits(FloatKind::F64, value.to_bits().into()).convert(kind, NEAREST).0,
        }
    }

    /// The value nearest to an integer, and whether it is exact.
    pub fn from_int(kind: FloatKind, value: &Int, sign: Sign) -> (Float, bool) {
        let value = value.to_big(sign);
        let dropped = value.bits().saturating_sub(128);
        let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let significand = (value.magnitude() >> dropped).to_u128().unwrap_or_default() | u128::from(sticky);
        Float::encode(kind, value.is_negative(), Magnitude::Finite { significand, exponent: dropped as i32 }, NEAREST)
    }

    /// The greatest finite value.
    pub fn largest(kind: FloatKind) -> Float {
        Float::from_bits(kind, kind.largest())
    }

    #[inline]
    pub fn kind(self) -> FloatKind {
        self.kind
    }

    #[inline]
    pub fn bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The bits, as an integer of the same width.
    pub fn bitcast(self) -> Int {
        Int::from_u128(self.kind.width(), self.bits())
    }

    /// The nearest `f64`, which is exact unless the format is wider.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.kind {
            FloatKind::F32 => f32::from_bits(self.low as u32).into(),
            _ => f64::from_bits(self.convert(FloatKind::F64, NEAREST).0.low),
        }
    }

    /// The value rounded to an integer; `None` if `width` bits do not hold that.
    pub fn to_int(self, width: u32, sign: Sign, rounding: Rounding) -> Option<Int> {
        let (negative, Magnitude::Finite { significand, exponent }) =
            Float::from(self.quad().round_to_integral(rounding).value).decode()
        else {
            return None;
        };
        let magnitude = BigInt::from(significand) << exponent.max(0) >> (-exponent).max(0);
        let value = if negative { -magnitude } else { magnitude };
        let int = Int::from_big(width, value.clone());
        (int.to_big(sign) == value).then_some(int)
    }

    /// The value in another format, and whether it is exact.
    pub fn convert(self, kind: FloatKind, rounding: Rounding) -> (Float, bool) {
        if kind == self.kind {
            return (self, true);
        }
        let (negative, magnitude) = self.decode();
        Float::encode(kind, negative, magnitude, rounding)
    }

    pub fn is_nan(self) -> bool {
        matches!(self.decode().1, Magnitude::Nan { .. })
    }

    pub fn is_infinite(self) -> bool {
        self.decode().1 == Magnitude::Infinite
    }

    pub fn is_finite(self) -> bool {
        matches!(self.decode().1, Magnitude::Finite { .. })
    }

    /// Whether this is a zero of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.decode().1, Magnitude::Finite { significand: 0, .. })
    }

    /// Whether the value is finite, and neither zero nor subnormal.
    pub fn is_normal(self) -> bool {
        matches!(self.decode().1, Magnitude::Finite { significand, .. } if significand >> (self.kind.precision() - 1) == 1)
    }

    /// Whether the sign bit is set, as it is for -0.0.
    pub fn is_negative(self) -> bool {
        self.decode().0
    }

    /// Whether this is exactly `value`, telling the zeros apart.
    pub fn is_exactly(self, value: f64) -> bool {
        let (wide, exact) = self.convert(FloatKind::F64, NEAREST);
        exact && wide.low == value.to_bits()
    }

    /// IEEE comparison: the zeros are equal, and a NaN is unordered.
    pub fn compare(self, other: Float) -> Option<Ordering> {
        if self.kind.width() <= 64 && other.kind.width() <= 64 {
            return self.to_f64().partial_cmp(&other.to_f64());
        }
        self.quad().partial_cmp(&other.quad())
    }

    pub fn negated(self) -> Float {
        // Where the bits of -0.0 mean NaN, zero and NaN have no sign.
        if !self.kind.has_negative_zero() && (self.is_zero() || self.is_nan()) {
            return self;
        }
        Float::from_bits(self.kind, self.bits() ^ self.kind.sign_bit())
    }

    pub fn abs(self) -> Float {
        if self.is_negative() { self.negated() } else { self }
    }

    pub fn copy_sign(self, sign: Float) -> Float {
        if self.is_negative() == sign.is_negative() { self } else { self.negated() }
    }

    pub fn sum(self, other: Float) -> Float {
        self.arithmetic(other, |a, b| a + b, Quad::add_r)
    }

    pub fn difference(self, other: Float) -> Float {
        self.arithmetic(other, |a, b| a - b, Quad::sub_r)
    }

    pub fn product(self, other: Float) -> Float {
        self.arithmetic(other, |a, b| a * b, Quad::mul_r)
    }

    pub fn quotient(self, other: Float) -> Float {
        self.arithmetic(other, |a, b| a / b, Quad::div_r)
    }

    /// C's `fmod`: the result has the dividend's sign.
    pub fn remainder(self, other: Float) -> Float {
        self.arithmetic(other, libm::fmod, |a, b, _| a.c_fmod(b))
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Float, addend: Float) -> Float {
        Float::compute(self.kind, |rounding| self.quad().mul_add_r(factor.quad(), addend.quad(), rounding))
    }

    pub fn round_to_integral(self, rounding: Rounding) -> Float {
        Float::from(self.quad().round_to_integral(rounding).value).convert(self.kind, NEAREST).0
    }

    /// The greater value, with -0.0 below 0.0; a NaN if either is one.
    pub fn maximum(self, other: Float) -> Float {
        if self.is_nan() || (!other.is_nan() && !self.is_below(other)) { self } else { other }
    }

    /// The lesser value, with -0.0 below 0.0; a NaN if either is one.
    pub fn minimum(self, other: Float) -> Float {
        if self.is_nan() || (!other.is_nan() && !other.is_below(self)) { self } else { other }
    }

    /// The greater value, ignoring a NaN.
    pub fn max_number(self, other: Float) -> Float {
        if self.is_nan() || self.is_below(other) { other } else { self }
    }

    /// The lesser value, ignoring a NaN.
    pub fn min_number(self, other: Float) -> Float {
        if self.is_nan() || other.is_below(self) { other } else { self }
    }

    fn is_below(self, other: Float) -> bool {
        self.compare(other).is_some_and(|order| order.then(other.is_negative().cmp(&self.is_negative())).is_lt())
    }

    fn arithmetic(
        self,
        other: Float,
        native: fn(f64, f64) -> f64,
        exact: fn(Quad, Quad, Rounding) -> StatusAnd<Quad>,
    ) -> Float {
        // Rounding through `f64` is harmless for formats of less than half its precision. NaN bits depend on the host.
        if self.kind.width() <= 64 {
            let result = native(self.to_f64(), other.to_f64());
            if !result.is_nan() {
                return Float::from_f64(self.kind, result);
            }
        }
        Float::compute(self.kind, |rounding| exact(self.quad(), other.quad(), rounding))
    }

    /// Rounds the true result of `operation` to `kind`.
    pub(super) fn compute(kind: FloatKind, operation: impl Fn(Rounding) -> StatusAnd<Quad>) -> Float {
        if kind == FloatKind::F128 {
            return operation(NEAREST).value.into();
        }
        let StatusAnd { status, value } = operation(Rounding::TowardZero);
        let odd = value.to_bits() | u128::from(status.contains(Status::INEXACT));
        Float::from_bits(FloatKind::F128, odd).convert(kind, NEAREST).0
    }

    pub(super) fn quad(self) -> Quad {
        Quad::from_bits(self.convert(FloatKind::F128, NEAREST).0.bits())
    }

    fn decode(self) -> (bool, Magnitude) {
        self.kind.decode(self.bits())
    }

    fn encode(kind: FloatKind, negative: bool, magnitude: Magnitude, rounding: Rounding) -> (Float, bool) {
        let (bits, exact) = kind.encode(negative, magnitude, rounding);
        (Float::from_bits(kind, bits), exact)
    }
}

impl From<Quad> for Float {
    fn from(value: Quad) -> Float {
        Float::from_bits(FloatKind::F128, value.to_bits())
    }
}
