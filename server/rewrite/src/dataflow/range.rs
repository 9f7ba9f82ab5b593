//! Bounds on an integer, both when it is read as signed and when it is read as unsigned.

use ir::{Attr, Int, Sign, Type};

/// The values that an integer of 1 to 64 bits may have. Each pair of bounds is inclusive, and both hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntRange {
    width: u32,
    signed: (i128, i128),
    unsigned: (i128, i128),
}

impl IntRange {
    /// Every value of an integer type, or of `index` as if it had 64 bits.
    pub fn of_type(ty: Type) -> Option<IntRange> {
        ty.storage_width().filter(|width| ty.is_int_or_index() && (1..=64).contains(width)).map(IntRange::full)
    }

    pub fn of_constant(constant: &Attr) -> Option<IntRange> {
        let (ty, value) = (constant.ty()?, i128::from(constant.as_int()?.to_i64()?));
        IntRange::of_type(ty)?.wrapping(value, value).portable(ty)
    }

    pub fn bounds(self, sign: Sign) -> (i128, i128) {
        match sign {
            Sign::Signed => self.signed,
            Sign::Unsigned => self.unsigned,
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    /// Whether nothing is known.
    pub fn is_full(self) -> bool {
        self == IntRange::full(self.width)
    }

    /// The only value, if there is just one.
    pub fn single(self) -> Option<Int> {
        (self.signed.0 == self.signed.1).then(|| Int::from_i128(self.width, self.signed.0))
    }

    /// The integers from `low` to `high`, each wrapped to this range's width.
    pub fn wrapping(self, low: i128, high: i128) -> IntRange {
        let full = IntRange::full(self.width);
        let wrap = |(min, max): (i128, i128)| {
            let wrapped = low.checked_sub(min).map(|above| min + above.rem_euclid(1 << self.width));
            let bounds = wrapped.and_then(|wrapped| Some((wrapped, wrapped.checked_add(high.checked_sub(low)?)?)));
            bounds.filter(|&(low, high)| low <= high && high <= max).unwrap_or((min, max))
        };
        IntRange { signed: wrap(full.signed), unsigned: wrap(full.unsigned), ..full }
    }

    /// What holds of a value that is in either range.
    pub fn union(self, other: IntRange) -> IntRange {
        let hull = |a: (i128, i128), b: (i128, i128)| (a.0.min(b.0), a.1.max(b.1));
        IntRange { signed: hull(self.signed, other.signed), unsigned: hull(self.unsigned, other.unsigned), ..self }
    }

    /// What holds of a value that is in both ranges. If there is none, the code never runs and either will do.
    pub fn intersection(self, other: IntRange) -> IntRange {
        let narrow = |a: IntRange, b: IntRange| {
            let common = |a: (i128, i128), b: (i128, i128)| {
                Some((a.0.max(b.0), a.1.min(b.1))).filter(|it| it.0 <= it.1).unwrap_or(a)
            };
            IntRange { signed: common(a.signed, b.signed), unsigned: common(a.unsigned, b.unsigned), ..a }
        };
        let both = narrow(self, other);
        let by_sign = [both.signed, both.unsigned].map(|(low, high)| both.wrapping(low, high));
        by_sign.into_iter().fold(both, narrow)
    }

    /// The range of a value of type `ty`, unless it would depend on whether `index` has 32 or 64 bits.
    pub(super) fn portable(self, ty: Type) -> Option<IntRange> {
        let fits = |bound: i128| i32::try_from(bound).is_ok();
        (!ty.is_index() || (fits(self.signed.0) && fits(self.signed.1))).then_some(self)
    }

    fn full(width: u32) -> IntRange {
        let half = 1i128 << (width - 1);
        IntRange { width, signed: (-half, half - 1), unsigned: (0, 2 * half - 1) }
    }
}
