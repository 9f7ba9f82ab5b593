//! Simplifications of comparisons and of `arith.select`.

use std::cmp::Ordering;

use ir::{Attr, Op, Rounding, Sign, Value};
use rewrite::{Hooks, Kind, Plan, Val};

use crate::arith::fold::float_predicate_holds;
use crate::folding::{Build, Match, either_order, flags, integer::Predicate, operands, require};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.pattern(Kind::Normalization, "arith.cmpi", constant_last);
    hooks.simplify("arith.cmpi", equality_of_extensions);
    hooks.simplify("arith.xori", negated_comparison);
    hooks.simplify("arith.cmpf", compare_converted_integer);
    hooks.simplify("arith.select", select_on_negation);
    hooks.simplify("arith.select", nested_select);
    hooks.simplify("arith.select", select_zero_or_one);
}

/// The predicate of an `arith.cmpi`.
pub(crate) fn predicate(op: Op<'_>) -> Option<Predicate> {
    Predicate::from_number(op.attr("predicate")?.as_enum()?)
}

/// The boolean whose negation `value` is.
pub(crate) fn negated(value: Value<'_>) -> Option<Value<'_>> {
    either_order(value.operands_of("arith.xori")?, |x, mask| mask.int()?.is_all_ones().then_some(x))
}

fn replace_with_comparison(plan: &mut Plan<'_>, predicate: Predicate, operands: [impl Into<Val>; 2]) -> Option<()> {
    plan.build("arith.cmpi").attr("predicate", Attr::i64(predicate.number()?)).operands(operands).replace_root()
}

/// c < x -> x > c
fn constant_last<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [c, x] = operands(op)?;
    require(rewrite::literal(c).is_some() && rewrite::literal(x).is_none())?;
    plan.title("Move the constant to the right");
    plan.set_attr(op, "predicate", Attr::i64(predicate(op)?.swapped().number()?));
    plan.set_operands(op, [x, c])
}

/// ext(a) == ext(b) -> a == b
fn equality_of_extensions<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let sources = |name| Some((op.operand(0).operands_of(name)?, op.operand(1).operands_of(name)?));
    let ([a], [b]) = sources("arith.extsi").or_else(|| sources("arith.extui"))?;
    require(a.ty() == b.ty() && predicate(op)?.is_equality())?;
    plan.title("Compare without extending");
    plan.set_operands(op, [a, b])
}

/// not(a < b) -> a >= b
fn negated_comparison<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let comparison = negated(op.result(0))?.made_by("arith.cmpi")?;
    plan.title("Invert the comparison");
    replace_with_comparison(plan, predicate(comparison)?.inverted(), operands::<2>(comparison)?)
}

/// sitofp(x) < 3.5 -> x <= 3, if the conversion is exact
fn compare_converted_integer<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (converted, bound) = (op.operand(0), op.operand(1).scalar()?.float()?);
    let signed = converted.operands_of("arith.sitofp").map(|x| (x, Sign::Signed));
    let ([x], sign) = signed.or_else(|| Some((converted.operands_of("arith.uitofp")?, Sign::Unsigned)))?;
    let width = x.ty().element_or_self().width()?;
    require(width <= bound.kind().precision() && bound.kind().has_infinity() && !bound.is_nan())?;
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
    let [below, at, above] = orders.map(|order| float_predicate_holds(flags(op, "predicate"), Some(order)));
    let whole = bound.to_int(width, sign, Rounding::TowardZero);
    let holds = match (&whole, bound.round_to_integral(Rounding::TowardZero).compare(bound)?) {
        (None, _) => [if bound.is_negative() { above } else { below }; 3],
        (Some(_), Ordering::Less) => [below, below, above],
        (Some(_), Ordering::Equal) => [below, at, above],
        (Some(whole), Ordering::Greater) if whole.is_min(sign) => [above; 3],
        (Some(_), Ordering::Greater) => [below, above, above],
    };
    if holds == [holds[0]; 3] {
        let result = plan.splat(holds[0], op.result(0).ty())?;
        return plan.replace_with(result);
    }
    let whole = plan.splat(whole?, x.ty())?;
    replace_with_comparison(plan, Predicate { holds, sign }, [x.into(), whole])
}

/// select(not c, a, b) -> select(c, b, a)
fn select_on_negation<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [condition, a, b] = operands(op)?;
    plan.title("Swap the arms instead of negating");
    plan.set_operands(op, [negated(condition)?, b, a])
}

/// select(c, select(c, a, b), d) -> select(c, a, d), and the same in the other arm
fn nested_select<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (arm, inner) = (1..=2).find_map(|arm| {
        Some((arm, op.operand(arm).made_by("arith.select").filter(|inner| inner.operand(0) == op.operand(0))?))
    })?;
    plan.set_operand(op, arm, inner.operand(arm))
}

/// select(c, 1, 0) -> extui(c), and select(c, 0, 1) -> extui(not c)
fn select_zero_or_one<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [condition, a, b] = operands(op)?;
    require(a.ty().is_signless_integer())?;
    let bit = match (a.int()?.to_u64()?, b.int()?.to_u64()?) {
        (1, 0) => condition.into(),
        (0, 1) => {
            let one = plan.splat(true, condition.ty())?;
            plan.op("arith.xori", [condition.into(), one], condition.ty())
        }
        _ => return None,
    };
    let result = plan.cast("arith.extui", bit, a.ty());
    plan.replace_with(result)
}
