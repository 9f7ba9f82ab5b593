//! Folds of comparisons and of `arith.select`.

use ir::{Float, Value};
use rewrite::{Fold, Folded, Hooks};

use super::float_predicate_holds;
use crate::arith::patterns::predicate;
use crate::folding::{
    Known, Match, either_order, elementwise, flags, integer::Predicate, is_poison, on_floats, operands, require,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold("arith.cmpi", |fold| predicate(fold.op)?.fold(fold));
    hooks.fold("arith.cmpi", test_of_boolean);
    hooks.fold("arith.cmpf", compare_floats);
    hooks.fold("arith.select", select_known);
    hooks.fold("arith.select", select_by_equality);
    hooks.fold("arith.select", |fold| {
        elementwise(fold, |[condition, a, b]| Ok(if condition.bits().is_zero() { b } else { a }))
    });
}

/// b != false -> b, b == true -> b, and ext(b) != 0 -> b
fn test_of_boolean<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let is_equal = predicate(fold.op).filter(|predicate| predicate.is_equality())? == Predicate::EQUAL;
    either_order(operands(fold.op)?, |x, c| {
        require(fold.int(c)?.is_zero() != is_equal)?;
        let extended = x.operands_of("arith.extsi").or_else(|| x.operands_of("arith.extui")).filter(|_| !is_equal);
        let [tested] = extended.unwrap_or([x]);
        tested.ty().element_or_self().is_int(1).then(|| tested.into())
    })
}

/// A NaN on either side decides the comparison.
fn compare_floats<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let holds = |order| float_predicate_holds(flags(fold.op, "predicate"), order);
    if fold.op.operands().any(|value| fold.float(value).is_some_and(Float::is_nan)) {
        return fold.to_splat(holds(None));
    }
    on_floats(fold, |[a, b]| Some(holds(a.compare(b))))
}

/// select(true, a, b) -> a, select(c, a, a) -> a, select(c, a, poison) -> a, and select(c, true, false) -> c
fn select_known<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let [condition, a, b] = operands(fold.op)?;
    let truth = |value: Value<'a>| fold.int(value).map(|value| !value.is_zero());
    let chosen = match truth(condition) {
        Some(true) => a,
        Some(false) => b,
        None if fold.constant(1).is_some_and(is_poison) => b,
        None if a == b || fold.constant(2).is_some_and(is_poison) => a,
        None if truth(a)? && !truth(b)? => condition,
        None => return None,
    };
    Some(chosen.into())
}

/// select(a == b, a, b) -> b, and select(a != b, a, b) -> a
fn select_by_equality<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let [condition, a, b] = operands(fold.op)?;
    let comparison =
        condition.made_by("arith.cmpi").filter(|&op| [Some([a, b]), Some([b, a])].contains(&operands(op)))?;
    let predicate = predicate(comparison).filter(|predicate| predicate.is_equality())?;
    Some(if predicate == Predicate::EQUAL { b } else { a }.into())
}
