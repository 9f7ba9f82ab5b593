//! Folds of float arithmetic.

use std::cmp::Ordering;

use ir::{Float, Op, Value};
use rewrite::{Fold, Folded, Hooks};

use crate::folding::{Known, Match, either_order, flags, on_floats, operands};

/// A liberty that an op's `fastmath` attribute grants.
#[derive(Clone, Copy)]
pub(crate) enum FastMath {
    NoNans = 2,
    NoSignedZeros = 8,
    Contract = 32,
}

impl FastMath {
    pub fn is_allowed(self, op: Op<'_>) -> bool {
        flags(op, "fastmath") & self as i64 != 0
    }
}

/// Whether predicate `number` of `arith.cmpf` holds for an order, where `None` is unordered.
pub(crate) fn float_predicate_holds(number: i64, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return number >= 8 };
    match number {
        1 | 8 => order.is_eq(),
        2 | 9 => order.is_gt(),
        3 | 10 => order.is_ge(),
        4 | 11 => order.is_lt(),
        5 | 12 => order.is_le(),
        6 | 13 => order.is_ne(),
        _ => number == 7 || number == 15,
    }
}

pub(super) fn register(hooks: &mut Hooks) {
    let mut evaluate = |name, operation: fn(Float, Float) -> Float| {
        hooks.fold(name, move |fold| on_floats(fold, |[a, b]| Some(operation(a, b))));
    };
    evaluate("arith.addf", Float::sum);
    evaluate("arith.subf", Float::difference);
    evaluate("arith.mulf", Float::product);
    evaluate("arith.divf", Float::quotient);
    evaluate("arith.remf", Float::remainder);
    evaluate("arith.maximumf", Float::maximum);
    evaluate("arith.minimumf", Float::minimum);
    evaluate("arith.maxnumf", Float::max_number);
    evaluate("arith.minnumf", Float::min_number);
    hooks.fold("arith.negf", |fold| on_floats(fold, |[a]| a.kind().has_zero().then(|| a.negated())));
    // -(-x) -> x
    hooks.fold("arith.negf", |fold| fold.op.operand(0).operands_of("arith.negf").map(|[x]| x.into()));
    // x + -0.0 -> x
    hooks.fold("arith.addf", |fold| either_order(operands(fold.op)?, |x, y| unchanged_by(fold, x, y, -0.0)));
    // x - 0.0 -> x
    hooks.fold("arith.subf", |fold| unchanged_by(fold, fold.op.operand(0), fold.op.operand(1), 0.0));
    // x * 1.0 -> x
    hooks.fold("arith.mulf", |fold| either_order(operands(fold.op)?, |x, y| unchanged_by(fold, x, y, 1.0)));
    // x / 1.0 -> x
    hooks.fold("arith.divf", |fold| unchanged_by(fold, fold.op.operand(0), fold.op.operand(1), 1.0));
    hooks.fold("arith.mulf", times_zero);
}

fn unchanged_by<'a>(fold: &Fold<'a>, x: Value<'a>, y: Value<'a>, neutral: f64) -> Option<Folded<'a>> {
    fold.float(y)?.is_exactly(neutral).then(|| x.into())
}

/// x * 0.0 -> 0.0, if neither a NaN nor the sign of zero matters
fn times_zero<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let is_allowed = FastMath::NoNans.is_allowed(fold.op) && FastMath::NoSignedZeros.is_allowed(fold.op);
    either_order(operands(fold.op)?, |_, y| (is_allowed && fold.float(y)?.is_zero()).then(|| y.into()))
}
