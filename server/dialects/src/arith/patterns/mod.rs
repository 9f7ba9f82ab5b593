//! Simplifications of the `arith` dialect that create ops.

mod casts;
mod compare;
mod sums;

use ir::{Attr, Op, Type};
use rewrite::{Hooks, Plan};

use crate::folding::{Build, Match, Scalar, either_order, operands, require};
use crate::views::arith::CmpIPredicate;

pub(crate) use casts::holds_all_floats;
pub(crate) use compare::{negated, predicate};

pub(crate) fn register(hooks: &mut Hooks) {
    sums::register(hooks);
    casts::register(hooks);
    compare::register(hooks);
    hooks.simplify("arith.addui_extended", |op, plan| low_half_only(op, plan, "arith.addi"));
    hooks.simplify("arith.mulsi_extended arith.mului_extended", |op, plan| low_half_only(op, plan, "arith.muli"));
    hooks.simplify("arith.mulsi_extended", signed_product_with_one);
    hooks.simplify("arith.mulf arith.divf", negations_cancel);
}

/// An extended op whose second result is unused is the plain op.
fn low_half_only<'a>(op: Op<'a>, plan: &mut Plan<'a>, plain: &str) -> Option<()> {
    require(op.result(1).is_unused())?;
    plan.title(format!("Replace with {plain}"));
    let low = plan.op(plain, operands::<2>(op)?, op.result(0).ty());
    plan.replace_uses(op.result(0), low);
    plan.erase(op)
}

/// mulsi_extended(x, 1) -> x, extsi(x < 0)
fn signed_product_with_one<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let x = either_order(operands(op)?, |x, y| (y.i64()? == 1).then_some(x))?;
    require(!x.ty().element_or_self().is_index())?;
    let zero = plan.splat(Scalar::number(0, x.ty())?, x.ty())?;
    let is_negative = plan
        .build("arith.cmpi")
        .attr("predicate", Attr::i64(CmpIPredicate::Slt as i64))
        .operand(x)
        .operand(zero)
        .value(x.ty().with_element(Type::int(1)));
    let high = plan.op("arith.extsi", [is_negative], x.ty());
    plan.replace(op, [x.into(), high])
}

/// (-a) * (-b) -> a * b, and the same for a quotient
fn negations_cancel<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([a], [b]) = (op.operand(0).operands_of("arith.negf")?, op.operand(1).operands_of("arith.negf")?);
    plan.title("Cancel the negations");
    plan.set_operand(op, 0, a);
    plan.set_operand(op, 1, b)
}
