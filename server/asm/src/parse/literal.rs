//! Numbers, strings and symbol names.

use std::borrow::Cow;
use std::ops::Range;

use ir::{Code, Failure, Float, FloatKind, Int, Sign, Signedness, Type};

use super::{Parse, Parser};

/// A number as written.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    /// Where the digits start.
    pub start: usize,
    pub digits: &'a str,
    pub is_negative: bool,
    pub is_float: bool,
}

impl<'a> Parser<'a> {
    /// Whether an integer or a float is next, with or without a minus.
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-")
    }

    /// Consumes an integer of any size, `true` or `false` if one is next. The result is to be read as signed.
    pub fn optional_big_integer(&mut self) -> Parse<Option<Int>> {
        if let Some(value) = self.optional_bool() {
            return Ok(Some(Int::new(64, value.into())));
        }
        if !self.at("-") && !self.at_integer() {
            return Ok(None);
        }
        let is_negative = self.eat("-");
        let magnitude = self.at_integer().then(|| Int::parse(self.token())).flatten();
        let magnitude = magnitude.ok_or_else(|| self.wrong_token("expected integer value"))?;
        self.skip_token();
        Ok(Some(if is_negative { magnitude.wrapping_neg() } else { magnitude }))
    }

    /// Consumes an integer that `width` bits hold if one is next. It may be negative or unsigned.
    pub fn optional_integer_of(&mut self, width: u32) -> Parse<Option<i64>> {
        let start = self.position;
        let Some(value) = self.optional_big_integer()? else { return Ok(None) };
        if !value.fits(width, if value.is_negative() { Sign::Signed } else { Sign::Unsigned }) {
            return Err(self.error_from(start, "integer value too large"));
        }
        Ok(value.resize(64, Sign::Signed).to_i64())
    }

    /// Consumes a 64-bit integer if one is next.
    pub fn optional_integer(&mut self) -> Parse<Option<i64>> {
        self.optional_integer_of(64)
    }

    /// Consumes an integer that `width` bits hold.
    pub fn integer_of(&mut self, width: u32) -> Parse<i64> {
        self.optional_integer_of(width)?.ok_or_else(|| self.error_here("expected integer value"))
    }

    /// Consumes a 64-bit integer.
    pub fn integer(&mut self) -> Parse<i64> {
        self.integer_of(64)
    }

    /// Consumes `true` or `false` if one is next.
    pub fn optional_bool(&mut self) -> Option<bool> {
        self.eat_one_of(&["true", "false"]).map(|keyword| keyword == "true")
    }

    /// Consumes a float, in decimal or as hexadecimal bits.
    pub fn float(&mut self, kind: FloatKind) -> Parse<Float> {
        let is_negative = self.eat("-");
        let number = self.number(is_negative).ok_or_else(|| self.error_here("expected floating point literal"))?;
        number.to_float(kind).map_err(|failure| self.locate(number.start, failure))
    }

    /// Consumes a string if one is next, and returns its bytes without escapes.
    pub fn optional_bytes(&mut self) -> Parse<Option<Cow<'a, [u8]>>> {
        if self.peek() != b'"' {
            return Ok(None);
        }
        let start = self.position;
        let end = self.string_end(start).map_err(|(end, message)| Failure::syntax(start..end, message))?;
        self.advance_to(end);
        Ok(Some(unescape(&self.text.as_bytes()[start + 1..end - 1])))
    }

    /// Consumes a string if one is next. It must be UTF-8, as all names are.
    pub fn optional_string(&mut self) -> Parse<Option<Cow<'a, str>>> {
        let start = self.position;
        match self.optional_bytes()? {
            None => Ok(None),
            Some(Cow::Borrowed(_)) => Ok(Some(self.text[start + 1..self.last_end - 1].into())),
            Some(Cow::Owned(bytes)) => String::from_utf8(bytes).map(|text| Some(text.into())).map_err(|_| {
                Failure::syntax(self.span_from(start), "names are limited to valid UTF-8").code(Code::Limit)
            }),
        }
    }

    /// Consumes a string.
    pub fn string(&mut self) -> Parse<Cow<'a, str>> {
        self.optional_string()?.ok_or_else(|| self.error_here("expected string"))
    }

    /// Consumes a bare identifier or a string if one is next.
    pub fn optional_keyword_or_string(&mut self) -> Parse<Option<Cow<'a, str>>> {
        self.optional_keyword().map_or_else(|| self.optional_string(), |keyword| Ok(Some(keyword.into())))
    }

    /// Consumes a bare identifier or a string.
    pub fn keyword_or_string(&mut self) -> Parse<Cow<'a, str>> {
        self.optional_keyword_or_string()?.ok_or_else(|| self.error_here("expected valid keyword or string"))
    }

    /// Consumes `@name` or `@"name"` if one is next, and returns the name.
    pub fn optional_symbol_name(&mut self) -> Parse<Option<Cow<'a, str>>> {
        if self.peek() != b'@' {
            return Ok(None);
        }
        let next = self.byte(self.position + 1);
        if next != b'"' && !super::token::is_bare_id_start(next) {
            return Err(self.unexpected("expected a symbol name"));
        }
        self.position += 1;
        self.optional_keyword_or_string()
    }

    /// Consumes `@name` or `@"name"`, and returns the name.
    pub fn symbol_name(&mut self) -> Parse<Cow<'a, str>> {
        self.optional_symbol_name()?.ok_or_else(|| self.error_here("expected valid '@'-identifier for symbol name"))
    }

    /// Whether an integer without a sign is next.
    pub fn at_integer(&self) -> bool {
        self.peek().is_ascii_digit() && !self.number_end(self.position).1
    }

    /// Consumes an integer without a sign if one is next and fits `T`.
    pub fn optional_unsigned<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let value = self.at_integer().then(|| parse_u64(self.token()))??.try_into().ok()?;
        self.skip_token();
        Some(value)
    }

    /// Consumes the digits of a number if they are next. The caller has dealt with the minus.
    #[inline]
    pub(super) fn number(&mut self, is_negative: bool) -> Option<Number<'a>> {
        let start = self.position;
        self.peek().is_ascii_digit().then(|| {
            let (end, is_float) = self.number_end(start);
            self.advance_to(end);
            Number { start, digits: &self.text[start..end], is_negative, is_float }
        })
    }

    /// The end of the number at `start`, and whether it is a float.
    #[inline]
    pub(super) fn number_end(&self, start: usize) -> (usize, bool) {
        let digits = |start| self.skip(start, |byte| byte.is_ascii_digit());
        if self.byte(start) == b'0' && self.byte(start + 1) == b'x' && self.byte(start + 2).is_ascii_hexdigit() {
            return (self.skip(start + 2, |byte| byte.is_ascii_hexdigit()), false);
        }
        let point = digits(start);
        if self.byte(point) != b'.' {
            return (point, false);
        }
        let end = digits(point + 1);
        if matches!(self.byte(end), b'e' | b'E') {
            let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            if self.byte(exponent).is_ascii_digit() {
                return (digits(exponent), true);
            }
        }
        (end, true)
    }

    /// The end of the string whose quote is at `start`, or where and how it is malformed.
    pub(super) fn string_end(&self, start: usize) -> Result<usize, (usize, &'static str)> {
        const UNCLOSED: &str = "expected '\"' in string literal";
        let bytes = self.text.as_bytes();
        let mut offset = start + 1;
        loop {
            offset += memchr::memchr3(b'"', b'\\', b'\n', &bytes[offset..]).ok_or((bytes.len(), UNCLOSED))?;
            match bytes[offset..] {
                [b'"', ..] => return Ok(offset + 1),
                [b'\n', ..] => return Err((offset, UNCLOSED)),
                [_, b'"' | b'\\' | b'n' | b't', ..] => offset += 2,
                [_, high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => offset += 3,
                _ => return Err((offset + 1, "unknown escape in string literal")),
            }
        }
    }
}

impl Number<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.digits.len()
    }

    /// The value as an integer or index of type `ty`, if it is in range.
    #[inline]
    pub fn to_int(self, ty: Type) -> Option<Int> {
        let width = ty.storage_width()?;
        let magnitude = Int::parse(self.digits).filter(|magnitude| magnitude.fits(width, Sign::Unsigned))?;
        let magnitude = magnitude.resize(width, Sign::Unsigned);
        if self.is_negative {
            return Some(magnitude.wrapping_neg()).filter(|value| width > 0 && value.is_negative());
        }
        let is_signed = ty.is_index() || ty.signedness() == Some(Signedness::Signed);
        (!is_signed || width == 0 || !magnitude.is_negative()).then_some(magnitude)
    }

    #[inline]
    pub fn to_float(self, kind: FloatKind) -> Parse<Float> {
        let fail = |message| Failure::syntax(self.span(), message);
        if self.is_float {
            let value: f64 = self.digits.parse().map_err(|_| fail("floating point value too large"))?;
            return Ok(Float::from_f64(kind, if self.is_negative { -value } else { value }));
        }
        if !self.digits.starts_with("0x") {
            let remedy = ir::Remedy::OneOf(vec![format!("{}.0", self.digits)]);
            return Err(fail("unexpected decimal integer literal for a floating point value").remedy(remedy));
        }
        if self.is_negative {
            return Err(fail("hexadecimal float literal should not have a leading minus"));
        }
        let bits = Int::parse(self.digits).filter(|bits| bits.fits(kind.width(), Sign::Unsigned));
        let bits = bits
            .and_then(|bits| bits.to_u128())
            .ok_or_else(|| fail("hexadecimal float constant out of range for type"))?;
        Ok(Float::from_bits(kind, bits))
    }
}

/// The bytes that `0x…` spells.
pub(super) fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    decode_hex_digits(text.strip_prefix(b"0x")?)
}

pub(super) fn decode_hex_digits(digits: &[u8]) -> Option<Vec<u8>> {
    if !digits.len().is_multiple_of(2) {
        return None;
    }
    let mut bytes = vec![0; digits.len() / 2];
    (digits.is_empty() || faster_hex::hex_decode(digits, &mut bytes).is_ok()).then_some(bytes)
}

fn parse_u64(digits: &str) -> Option<u64> {
    digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}

/// The escapes of `text` have been checked.
fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = Vec::new();
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    while let Some(backslash) = memchr::memchr(b'\\', text) {
        bytes.extend_from_slice(&text[..backslash]);
        let (byte, rest) = match &text[backslash + 1..] {
            [b'n', rest @ ..] => (b'\n', rest),
            [b't', rest @ ..] => (b'\t', rest),
            [byte @ (b'"' | b'\\'), rest @ ..] => (*byte, rest),
            [high, low, rest @ ..] => (digit(*high) << 4 | digit(*low), rest),
            rest => (b'\\', rest),
        };
        bytes.push(byte);
        text = rest;
    }
    if bytes.is_empty() {
        return text.into();
    }
    bytes.extend_from_slice(text);
    bytes.into()
}
