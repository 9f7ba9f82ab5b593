//! Binary integer operations and comparisons, which several dialects spell.

use std::cmp::Ordering;

use ir::{Int, Op, Sign, Value};
use rewrite::{Fold, Folded, Hooks, Trouble};

use super::{Elements, Evaluated, Known, Match, either_order, flags, on_ints, operands, other_than, require, trouble};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    Div(Sign),
    CeilDiv(Sign),
    FloorDiv,
    Rem(Sign),
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(Sign),
    Max(Sign),
    Min(Sign),
}

/// The names that one dialect gives the operations.
pub(crate) type Spellings = &'static [(&'static str, Binary)];

/// The bit of `overflowFlags` that rules out overflow of this sign.
pub(crate) fn no_wrap_flag(sign: Sign) -> i64 {
    if sign == Sign::Signed { 1 } else { 2 }
}

pub(crate) fn promises_no_wrap(op: Op<'_>, sign: Sign) -> bool {
    flags(op, "overflowFlags") & no_wrap_flag(sign) != 0
}

/// Adds the warnings, evaluation and identities of a dialect's binary ops.
pub(crate) fn register(hooks: &mut Hooks, spellings: Spellings) {
    for &(name, operation) in spellings {
        hooks.fold(name, move |fold| operation.bad_right_operand(fold));
        hooks.fold(name, move |fold| on_ints(fold, |[a, b], _| operation.evaluate_for(fold.op, &a, &b)));
        hooks.fold(name, move |fold| Identities { fold, spellings }.find(operation));
    }
}

impl Binary {
    /// The wrapped result.
    pub fn evaluate(self, a: &Int, b: &Int) -> Evaluated<Int> {
        self.check_right_operand(b)?;
        let amount = || b.to_u64().unwrap_or_default() as u32;
        let result = match self {
            Binary::Add => Some(a.wrapping_add(b)),
            Binary::Sub => Some(a.wrapping_sub(b)),
            Binary::Mul => Some(a.wrapping_mul(b)),
            Binary::Div(sign) => a.checked_div(b, sign),
            Binary::CeilDiv(sign) => a.checked_div_ceil(b, sign),
            Binary::FloorDiv => a.checked_div_floor(b),
            Binary::Rem(sign) => a.checked_rem(b, sign),
            Binary::And => Some(a.and(b)),
            Binary::Or => Some(a.or(b)),
            Binary::Xor => Some(a.xor(b)),
            Binary::ShiftLeft => Some(a.shift_left(amount())),
            Binary::ShiftRight(sign) => Some(a.shift_right(amount(), sign)),
            Binary::Max(sign) => Some(a.max(b, sign)),
            Binary::Min(sign) => Some(a.min(b, sign)),
        };
        result.map_or_else(|| trouble(Trouble::Overflow, format!("signed division of {a} by {b} overflows")), Ok)
    }

    /// Whether the true result differs from the wrapped one, for the operations that may promise that it does not.
    pub fn overflows(self, a: &Int, b: &Int, sign: Sign) -> bool {
        match self {
            Binary::Add => a.overflowing_add(b, sign).1,
            Binary::Sub => a.overflowing_sub(b, sign).1,
            Binary::Mul => a.overflowing_mul(b, sign).1,
            Binary::ShiftLeft => {
                let back = self.evaluate(a, b).and_then(|shifted| Binary::ShiftRight(sign).evaluate(&shifted, b));
                back.is_ok_and(|back| back != *a)
            }
            _ => false,
        }
    }

    /// Describes an operation whose result does not fit.
    pub fn overflow_message(self, a: &Int, b: &Int, sign: Sign) -> String {
        let symbol = match self {
            Binary::Add => "+",
            Binary::Sub => "-",
            Binary::Mul => "*",
            _ => "<<",
        };
        let signed = if sign == Sign::Signed { "a signed" } else { "an unsigned" };
        format!("{} {symbol} {} overflows {signed} {}-bit integer", a.to_decimal(sign), b.to_decimal(sign), a.width())
    }

    /// The result, unless the op's flags make it poison.
    fn evaluate_for(self, op: Op<'_>, a: &Int, b: &Int) -> Evaluated<Int> {
        for (sign, flag) in [(Sign::Signed, "nsw"), (Sign::Unsigned, "nuw")] {
            if promises_no_wrap(op, sign) && self.overflows(a, b, sign) {
                let message = format!("{}, which is poison under '{flag}'", self.overflow_message(a, b, sign));
                return trouble(Trouble::Overflow, message);
            }
        }
        self.evaluate(a, b)
    }

    /// Whether the operands may be exchanged, and chains regrouped.
    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | And | Or | Xor | Max(_) | Min(_))
    }

    fn divides(self) -> bool {
        matches!(self, Binary::Div(_) | Binary::CeilDiv(_) | Binary::FloorDiv | Binary::Rem(_))
    }

    fn shifts(self) -> bool {
        matches!(self, Binary::ShiftLeft | Binary::ShiftRight(_))
    }

    fn check_right_operand(self, b: &Int) -> Evaluated<()> {
        if self.divides() && b.is_zero() {
            return trouble(Trouble::DivisionByZero, "division by zero");
        }
        if self.shifts() && b.to_u64().is_none_or(|amount| amount >= b.width().max(1).into()) {
            let amount = b.to_decimal(Sign::Unsigned);
            return trouble(
                Trouble::OversizedShift,
                format!("shift by {amount} is not less than the width, {}", b.width()),
            );
        }
        Ok(())
    }

    /// x / 0 and x << width misbehave whatever x is.
    pub fn bad_right_operand<'a>(self, fold: &Fold<'a>) -> Option<Folded<'a>> {
        require(self.divides() || self.shifts())?;
        let right = Elements::of(fold.constant(1)?, fold.op.module())?;
        right.distinct().find_map(|b| self.check_right_operand(&b.int()?).err()?).map(Folded::Trouble)
    }
}

struct Identities<'f, 'a> {
    fold: &'f Fold<'a>,
    spellings: Spellings,
}

impl<'a> Identities<'_, 'a> {
    fn find(&self, operation: Binary) -> Option<Folded<'a>> {
        let [a, b] = operands(self.fold.op)?;
        let identity = |x, y| self.with_constant(operation, x, y).or_else(|| self.cancelled(operation, x, y));
        if operation.commutes() { either_order([a, b], identity) } else { identity(a, b) }
    }

    /// x + 0 -> x, x * 0 -> 0, and the like.
    fn with_constant(&self, operation: Binary, x: Value<'a>, y: Value<'a>) -> Option<Folded<'a>> {
        let c = self.fold.int(y)?;
        // As an `i1`, one is minus one too; and the signed limits of an `index` depend on the target.
        let is_one = |sign| c.is_one() && (sign == Sign::Unsigned || c.width() > 1);
        let has_limits = |sign| sign == Sign::Unsigned || !x.ty().element_or_self().is_index();
        let (is_neutral, absorbs) = match operation {
            Binary::Add | Binary::Sub | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight(_) => (c.is_zero(), false),
            Binary::Mul => (c.is_one(), c.is_zero()),
            Binary::Div(sign) | Binary::CeilDiv(sign) => (is_one(sign), false),
            Binary::FloorDiv => (is_one(Sign::Signed), false),
            Binary::Rem(_) => return c.is_one().then(|| self.fold.to_number(0))?,
            Binary::And => (c.is_all_ones(), c.is_zero()),
            Binary::Or => (c.is_zero(), c.is_all_ones()),
            Binary::Max(sign) if has_limits(sign) => (c.is_min(sign), c.is_max(sign)),
            Binary::Min(sign) if has_limits(sign) => (c.is_max(sign), c.is_min(sign)),
            Binary::Max(_) | Binary::Min(_) => (false, false),
        };
        is_neutral.then_some(x).or(absorbs.then_some(y)).map(Folded::Value)
    }

    fn cancelled(&self, operation: Binary, x: Value<'a>, y: Value<'a>) -> Option<Folded<'a>> {
        let is_complement = || {
            let other = self.parts(x, Binary::Xor).and_then(|parts| other_than(parts, y));
            other.and_then(|mask| self.fold.int(mask)).is_some_and(|mask| mask.is_all_ones())
        };
        let value = match operation {
            // x - x -> 0, x ^ x -> 0, x & ~x -> 0, x | ~x -> -1
            Binary::Sub | Binary::Xor if x == y => return self.fold.to_number(0),
            Binary::And if is_complement() => return self.fold.to_number(0),
            Binary::Or if is_complement() => return self.fold.to_number(-1),
            // (a - y) + y -> a
            Binary::Add => self.parts(x, Binary::Sub).filter(|&[_, b]| b == y).map(|[a, _]| a),
            // (a + y) - y -> a, x - (x - b) -> b
            Binary::Sub => (self.parts(x, Binary::Add).and_then(|parts| other_than(parts, y)))
                .or_else(|| self.parts(y, Binary::Sub).filter(|&[a, _]| a == x).map(|[_, b]| b)),
            // (a ^ y) ^ y -> a
            Binary::Xor => other_than(self.parts(x, Binary::Xor)?, y),
            // (a * y) / y -> a, if the product did not wrap
            Binary::Div(sign) if promises_no_wrap(x.defining_op()?, sign) => other_than(self.parts(x, Binary::Mul)?, y),
            // x & x -> x, (a & y) & y -> a & y
            Binary::And | Binary::Or => (x == y || self.parts(x, operation)?.contains(&y)).then_some(x),
            _ => None,
        };
        value.map(Folded::Value)
    }

    fn parts(&self, value: Value<'a>, operation: Binary) -> Option<[Value<'a>; 2]> {
        value.operands_of(self.spellings.iter().find(|(_, own)| *own == operation)?.0)
    }
}

/// An integer comparison, numbered as `arith`, `index` and `llvm` all do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Predicate {
    /// Whether it holds for less, equal and greater.
    pub holds: [bool; 3],
    pub sign: Sign,
}

impl Predicate {
    pub const EQUAL: Predicate = Predicate { holds: [false, true, false], sign: Sign::Signed };
    pub const NOT_EQUAL: Predicate = Predicate { holds: [true, false, true], sign: Sign::Signed };

    pub fn from_number(number: i64) -> Option<Predicate> {
        let orders = [[true, false, false], [true, true, false], [false, false, true], [false, true, true]];
        match number {
            0 => Some(Predicate::EQUAL),
            1 => Some(Predicate::NOT_EQUAL),
            2..=5 => Some(Predicate { holds: orders[number as usize - 2], sign: Sign::Signed }),
            6..=9 => Some(Predicate { holds: orders[number as usize - 6], sign: Sign::Unsigned }),
            _ => None,
        }
    }

    /// `None` for a comparison that always or never holds.
    pub fn number(self) -> Option<i64> {
        let is_same = |other: Predicate| other.holds == self.holds && (other.sign == self.sign || self.is_equality());
        (0..10).find(|&number| Predicate::from_number(number).is_some_and(is_same))
    }

    pub fn is_equality(self) -> bool {
        self.holds[0] == self.holds[2]
    }

    pub fn holds_for(self, order: Ordering) -> bool {
        self.holds[(order as i8 + 1) as usize]
    }

    pub fn inverted(self) -> Predicate {
        Predicate { holds: self.holds.map(|holds| !holds), ..self }
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> Predicate {
        Predicate { holds: [self.holds[2], self.holds[1], self.holds[0]], ..self }
    }

    /// Folds a comparison of constants, or of a value with itself.
    pub fn fold<'a>(self, fold: &Fold<'a>) -> Option<Folded<'a>> {
        let [a, b] = operands(fold.op)?;
        if a == b {
            return fold.to_splat(self.holds_for(Ordering::Equal));
        }
        on_ints(fold, |[a, b], _| Ok(Int::from_bool(self.holds_for(a.compare(&b, self.sign)))))
    }
}
