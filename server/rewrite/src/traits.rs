//! Rewrites that follow from an op's traits alone.

use ir::{Op, Traits, Value};

use crate::{Fold, Folded, Hooks, Kind, Plan};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.fold("IsInvolution", involution);
    hooks.fold("IsIdempotent", idempotent);
    hooks.fold("CastOpInterface", identity_cast);
    hooks.pattern(Kind::Normalization, "IsCommutative", constants_last);
}

/// f(f(x)) -> x
fn involution<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    Some(repeated(fold.op)?.operands().first()?.into())
}

/// f(f(x)) -> f(x), and f(x, x) -> x
fn idempotent<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let operands = fold.op.operands();
    let holds = operands.get(1).map_or_else(|| repeated(fold.op).is_some(), |rhs| Some(rhs) == operands.first());
    operands.first().filter(|_| holds).map(Folded::Value)
}

/// cast(x) to the type of x -> x
fn identity_cast<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = fold.op;
    (!op.operands().is_empty() && op.operand_types().eq(op.result_types()))
        .then(|| Folded::Each(op.operands().map(Folded::Value).collect()))
}

/// f(c, x) -> f(x, c)
pub(crate) fn constants_last<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let is_constant = |value: &Value<'_>| value.defining_op().is_some_and(|op| op.has(Traits::CONSTANT_LIKE));
    // Operands past the second, such as a shift amount, do not commute.
    let (lhs, rhs) = (op.operands().first().filter(is_constant)?, op.operands().get(1)?);
    if is_constant(&rhs) {
        return None;
    }
    plan.title("Move the constant to the right");
    plan.set_operand(op, 0, rhs);
    plan.set_operand(op, 1, lhs)
}

fn repeated(op: Op<'_>) -> Option<Op<'_>> {
    op.operands().first()?.defining_op().filter(|inner| inner.name() == op.name() && inner.is_whole())
}
