//! The laws that all minimum and maximum ops share.

use ir::{Float, Value};
use rewrite::{Fold, Folded, Hooks};

use crate::folding::{Known, Match, either_order, operands};

/// Integer ops, each with its dual. Floats have none, since a NaN in either operand would reach the result.
const DUALS: [(&str, &str); 4] = [
    ("arith.maxsi", "arith.minsi"),
    ("arith.minsi", "arith.maxsi"),
    ("arith.maxui", "arith.minui"),
    ("arith.minui", "arith.maxui"),
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(
        "arith.maxsi arith.maxui arith.minsi arith.minui arith.maximumf arith.minimumf arith.maxnumf arith.minnumf",
        redundancy,
    );
    for (name, dual) in DUALS {
        hooks.fold(name, move |fold| absorption(fold, dual));
    }
    hooks.fold("arith.maximumf", |fold| neutral(fold, |c| c.is_infinite() && c.is_negative()));
    hooks.fold("arith.minimumf", |fold| neutral(fold, |c| c.is_infinite() && !c.is_negative()));
    hooks.fold("arith.maxnumf arith.minnumf", |fold| neutral(fold, Float::is_nan));
}

/// max(a, a) -> a, and max(max(a, b), a) -> max(a, b)
fn redundancy<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    either_order(operands(fold.op)?, |inner, a| {
        (inner == a || covers(inner, fold.op.name().as_str(), a)).then(|| inner.into())
    })
}

/// max(min(a, b), a) -> a
fn absorption<'a>(fold: &Fold<'a>, dual: &str) -> Option<Folded<'a>> {
    either_order(operands(fold.op)?, |inner, a| covers(inner, dual, a).then(|| a.into()))
}

/// max(x, c) -> x, for the constant that never wins
fn neutral<'a>(fold: &Fold<'a>, is_neutral: fn(Float) -> bool) -> Option<Folded<'a>> {
    either_order(operands(fold.op)?, |x, c| is_neutral(fold.float(c)?).then(|| x.into()))
}

fn covers<'a>(inner: Value<'a>, name: &str, operand: Value<'a>) -> bool {
    inner.operands_of::<2>(name).is_some_and(|operands| operands.contains(&operand))
}
