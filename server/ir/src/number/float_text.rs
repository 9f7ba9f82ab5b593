//! Floats as text.

use std::fmt;

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, Status};

use super::{Float, FloatKind};

impl Float {
    /// Reads a decimal literal as MLIR does: to the nearest `f64`, and from there to `kind`.
    #[inline]
    pub fn parse(kind: FloatKind, literal: &str) -> Option<Float> {
        Some(Float::from_f64(kind, literal.parse().ok()?))
    }

    /// The value as MLIR prints it in decimal; `None` where it prints the bits instead.
    pub fn to_literal(self) -> Option<String> {
        if !self.is_finite() {
            return None;
        }
        let quad = self.quad();
        // If the nearest six digits are too far off, all are, except below a power of two, where the gaps are narrower.
        let may_be_short = self.kind() != FloatKind::F32
            || self.bits().trailing_zeros() >= 23
            || self.is_nearest_to(&self.scientific(6));
        let short = may_be_short.then(|| format!("{quad:#width$.6}", width = 0));
        if let Some(short) = short.filter(|short| self.is_nearest_to(short)) {
            return Some(short);
        }
        let digits = self.round_trip_digits();
        Some(format!("{quad:3.digits$}")).filter(|text| text.contains('.'))
    }

    /// The shortest decimal that reads back as this value, always with a decimal point; or `inf`, `-inf` or `NaN`.
    pub fn to_shortest_decimal(self) -> String {
        let text = match self.kind() {
            _ if !self.is_finite() => return self.to_f64().to_string(),
            FloatKind::F32 => format!("{:e}", self.to_f64() as f32),
            FloatKind::F64 => format!("{:e}", self.to_f64()),
            _ => (1..=self.round_trip_digits() + 2)
                .map(|digits| self.scientific(digits))
                .find(|text| self.is_nearest_to(text))
                .unwrap_or_else(|| self.scientific(40)),
        };
        place_point(&text).unwrap_or(text)
    }

    fn scientific(self, digits: usize) -> String {
        if self.kind().width() <= 64 {
            return format!("{:.*e}", digits - 1, self.to_f64());
        }
        format!("{:#width$.digits$}", self.quad(), width = 0)
    }

    fn round_trip_digits(self) -> usize {
        // 59/196 is just over the decimal digits in a bit.
        2 + self.kind().precision() as usize * 59 / 196
    }

    fn is_nearest_to(self, decimal: &str) -> bool {
        match self.kind() {
            FloatKind::F32 => decimal.parse::<f32>().is_ok_and(|value| u128::from(value.to_bits()) == self.bits()),
            FloatKind::F64 => Float::parse(FloatKind::F64, decimal) == Some(self),
            kind => {
                let read = |rounding| Quad::from_str_r(decimal, rounding).unwrap_or(Status::OK.and(Quad::NAN));
                Float::compute(kind, read) == self
            }
        }
    }
}

/// Rewrites scientific notation with a decimal point, and without the exponent if that is small.
fn place_point(scientific: &str) -> Option<String> {
    let (mantissa, exponent) = scientific.split_once('e')?;
    let exponent: isize = exponent.parse().ok()?;
    let sign = if mantissa.starts_with('-') { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    let digits = digits.trim_end_matches('0');
    let split = |whole: usize| {
        let digits = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &digits[..whole], &digits[whole..])
    };
    Some(match exponent {
        0..16 => split(exponent as usize + 1),
        -5..0 => format!("{sign}0.{}{digits}", "0".repeat(exponent.unsigned_abs() - 1)),
        _ => format!("{}e{exponent}", split(1)),
    })
}

/// Shows the value as MLIR prints it.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_literal() {
            Some(literal) => f.write_str(&literal),
            None => write!(f, "0x{:X}", self.bits()),
        }
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.kind().keyword())
    }
}
