//! The builtin float formats, and how their bits encode numbers.

use super::Rounding;

macro_rules! float_kinds {
    ($($kind:ident $keyword:literal $exponent:literal $fraction:literal $bias:literal $specials:ident,)*) => {
        /// A builtin float format.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, PartialOrd, Ord)]
        pub enum FloatKind {
            $($kind),*
        }

        impl FloatKind {
            pub const ALL: &[FloatKind] = &[$(FloatKind::$kind),*];

            /// The name of the type, such as `f8E4M3FN`.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(FloatKind::$kind => $keyword),*
                }
            }

            pub fn from_keyword(keyword: &str) -> Option<FloatKind> {
                match keyword {
                    $($keyword => Some(FloatKind::$kind),)*
                    _ => None,
                }
            }

            fn layout(self) -> Layout {
                match self {
                    $(FloatKind::$kind => {
                        Layout { exponent: $exponent, fraction: $fraction, bias: $bias, specials: Specials::$specials }
                    })*
                }
            }
        }
    };
}

// Keyword, exponent bits, fraction bits, exponent bias, special values.
float_kinds! {
    F4E2M1FN "f4E2M1FN" 2 1 1 None,
    F6E2M3FN "f6E2M3FN" 2 3 1 None,
    F6E3M2FN "f6E3M2FN" 3 2 3 None,
    F8E5M2 "f8E5M2" 5 2 15 Ieee,
    F8E4M3 "f8E4M3" 4 3 7 Ieee,
    F8E4M3FN "f8E4M3FN" 4 3 7 AllOnesNan,
    F8E5M2FNUZ "f8E5M2FNUZ" 5 2 16 NegativeZeroNan,
    F8E4M3FNUZ "f8E4M3FNUZ" 4 3 8 NegativeZeroNan,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 4 3 11 NegativeZeroNan,
    F8E3M4 "f8E3M4" 3 4 3 Ieee,
    F8E8M0FNU "f8E8M0FNU" 8 0 127 AllOnesNan,
    BF16 "bf16" 8 7 127 Ieee,
    F16 "f16" 5 10 15 Ieee,
    TF32 "tf32" 8 10 127 Ieee,
    F32 "f32" 8 23 127 Ieee,
    F64 "f64" 11 52 1023 Ieee,
    F80 "f80" 15 63 16383 Ieee,
    F128 "f128" 15 112 16383 Ieee,
}

struct Layout {
    exponent: u32,
    fraction: u32,
    bias: i32,
    specials: Specials,
}

#[derive(PartialEq)]
enum Specials {
    Ieee,
    AllOnesNan,
    NegativeZeroNan,
    None,
}

/// The magnitude of a float, apart from any format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Magnitude {
    /// `significand` times two to the `exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The payload starts at the highest bit.
    Nan {
        payload: u128,
    },
}

impl FloatKind {
    /// The number of bits of a value.
    pub fn width(self) -> u32 {
        let Layout { exponent, fraction, .. } = self.layout();
        exponent + fraction + u32::from(self.has_zero()) + u32::from(self == FloatKind::F80)
    }

    /// The number of significand bits, counting the leading one.
    pub fn precision(self) -> u32 {
        self.layout().fraction + 1
    }

    pub fn has_infinity(self) -> bool {
        self.layout().specials == Specials::Ieee
    }

    pub fn has_nan(self) -> bool {
        self.layout().specials != Specials::None
    }

    /// Only the scale format `f8E8M0FNU` has no zero. It has no sign either.
    pub fn has_zero(self) -> bool {
        self != FloatKind::F8E8M0FNU
    }

    pub fn has_negative_zero(self) -> bool {
        self.has_zero() && self.layout().specials != Specials::NegativeZeroNan
    }

    pub(super) fn sign_bit(self) -> u128 {
        u128::from(self.has_zero()) << (self.width() - 1)
    }

    /// The bits of the greatest finite value.
    pub(super) fn largest(self) -> u128 {
        self.with_integer_bit(self.largest_magnitude())
    }

    /// Splits `bits` into whether they are negative and their magnitude.
    pub(super) fn decode(self, bits: u128) -> (bool, Magnitude) {
        let Layout { fraction: size, bias, specials, .. } = self.layout();
        let negative = bits & self.sign_bit() != 0;
        let fraction = bits & ((1 << size) - 1);
        let field = (bits & !self.sign_bit()) >> (size + u32::from(self == FloatKind::F80));
        let magnitude = match specials {
            Specials::NegativeZeroNan if bits == self.sign_bit() => return (false, Magnitude::Nan { payload: 0 }),
            _ if field << size | fraction <= self.largest_magnitude() => {
                let subnormal = field == 0 && self.has_zero();
                Magnitude::Finite {
                    significand: fraction | u128::from(!subnormal) << size,
                    exponent: field as i32 + i32::from(subnormal) - bias - size as i32,
                }
            }
            Specials::Ieee if fraction == 0 => Magnitude::Infinite,
            Specials::Ieee => Magnitude::Nan { payload: fraction << (128 - size) },
            _ => Magnitude::Nan { payload: 0 },
        };
        (negative, magnitude)
    }

    /// The bits of the rounded number, and whether they are exactly that number. A NaN comes out quiet.
    pub(super) fn encode(self, negative: bool, magnitude: Magnitude, rounding: Rounding) -> (u128, bool) {
        let Layout { fraction: size, specials, .. } = self.layout();
        let largest = self.largest_magnitude();
        let (bits, exact) = match magnitude {
            Magnitude::Finite { significand: 1.., .. } if negative && !self.has_zero() => (largest + 1, false),
            Magnitude::Finite { significand: 0, .. } => (0, self.has_zero()),
            Magnitude::Finite { significand, exponent } => {
                match self.round(negative, significand, exponent, rounding) {
                    (bits, exact) if bits <= largest => (bits, exact),
                    _ => (largest + u128::from(rounds_away(rounding, negative, true, true, true)), false),
                }
            }
            Magnitude::Infinite => (largest + 1, self.has_infinity()),
            Magnitude::Nan { payload } if specials == Specials::Ieee => {
                let fraction = (payload | 1 << 127) >> (128 - size);
                ((largest + 1) | fraction, fraction << (128 - size) == payload)
            }
            Magnitude::Nan { .. } => (largest + 1, self.has_nan()),
        };
        let bits = if self.has_nan() { bits } else { bits.min(largest) };
        let signed = negative && (bits != 0 || self.has_negative_zero());
        (self.with_integer_bit(bits) | if signed { self.sign_bit() } else { 0 }, exact)
    }

    /// Rounds a number other than zero to exponent and fraction fields, which may exceed the format's range.
    fn round(self, negative: bool, significand: u128, exponent: i32, rounding: Rounding) -> (u128, bool) {
        let Layout { exponent: exponent_bits, fraction, bias, .. } = self.layout();
        let least_field = i32::from(self.has_zero());
        let field = (exponent + significand.ilog2() as i32 + bias).max(least_field);
        if field >= 1 << exponent_bits {
            return (u128::MAX, false);
        }
        let dropped = field - bias - fraction as i32 - exponent;
        let (kept, half, rest) = match dropped {
            ..=0 => (significand << -dropped, false, false),
            1..=128 => {
                let below = significand & ((1 << (dropped - 1)) - 1);
                (significand >> (dropped - 1) >> 1, significand >> (dropped - 1) & 1 == 1, below != 0)
            }
            _ => (0, false, true),
        };
        let kept = kept + u128::from(rounds_away(rounding, negative, kept & 1 == 1, half, rest));
        // The leading one of a normal number, and any carry, add to the exponent field.
        ((((field as u128) << fraction) + kept).saturating_sub(1 << fraction), !half && !rest)
    }

    fn largest_magnitude(self) -> u128 {
        let Layout { exponent, fraction, specials, .. } = self.layout();
        let all_ones = (1 << (exponent + fraction)) - 1;
        match specials {
            Specials::Ieee => all_ones - (1 << fraction),
            Specials::AllOnesNan => all_ones - 1,
            Specials::NegativeZeroNan | Specials::None => all_ones,
        }
    }

    /// `f80` stores the leading one that the other formats imply.
    fn with_integer_bit(self, magnitude: u128) -> u128 {
        if self != FloatKind::F80 {
            return magnitude;
        }
        let field = magnitude >> 63;
        field << 64 | u128::from(field != 0) << 63 | magnitude & ((1 << 63) - 1)
    }
}

/// Whether to round away from zero, given the last bit kept, the first bit dropped, and whether any later one is set.
fn rounds_away(rounding: Rounding, negative: bool, odd: bool, half: bool, rest: bool) -> bool {
    match rounding {
        Rounding::NearestTiesToEven => half && (rest || odd),
        Rounding::NearestTiesToAway => half,
        Rounding::TowardZero => false,
        Rounding::TowardPositive => !negative && (half || rest),
        Rounding::TowardNegative => negative && (half || rest),
    }
}
