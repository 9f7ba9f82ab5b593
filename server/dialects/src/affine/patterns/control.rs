//! Simplifications of affine loops and conditions.

use ir::{AffineConstraint, Attr, AttrKind, IntegerSet, Op, Value};
use itertools::Itertools;
use rewrite::{Hooks, Kind, Plan, Val};

use super::applied::Applied;
use crate::folding::regions::{is_bare, is_inside, replace_with_region};
use crate::folding::require;
use crate::views::affine::{AffineFor, AffineIf, AffineParallel};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(AffineFor::NAME, trivial_loop);
    hooks.pattern(Kind::Normalization, AffineFor::NAME, simplify_bounds);
    hooks.pattern(Kind::Normalization, AffineParallel::NAME, simplify_parallel_bounds);
    hooks.simplify(AffineIf::NAME, decided_condition);
    hooks.pattern(Kind::Normalization, AffineIf::NAME, simplify_condition);
    hooks.speculation(AffineFor::NAME, |op| AffineFor::cast(op).is_some_and(|op| op.step() == 1));
}

/// A loop that never runs, or that only passes values on, is those values.
fn trivial_loop<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineFor::cast(op).filter(|view| view.step() > 0)?;
    let length = view
        .upper_bound_map()
        .as_constant()
        .zip(view.lower_bound_map().as_constant())
        .map(|(high, low)| i128::from(high) - i128::from(low));
    if length.is_some_and(|length| length <= 0) {
        return plan.replace(op, view.inits());
    }
    let body = view.region().single_block().filter(|&body| is_bare(body))?;
    let is_once = length.is_some_and(|length| length <= view.step().into());
    let result = |(index, value): (usize, Value<'a>)| match is_inside(value, op) {
        true => view.inits().nth(value.index().checked_sub(1)?).filter(|_| is_once || value.index() == index + 1),
        false => length.map(|_| value),
    };
    plan.replace(op, body.last_op()?.operands().enumerate().map(result).collect::<Option<Vec<_>>>()?)
}

/// Simplifies both bounds, and keeps only the deciding one of constant results.
fn simplify_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineFor::cast(op)?;
    let old = [
        Applied::of(op, view.lower_bound_map(), view.lower_bound_operands()),
        Applied::of(op, view.upper_bound_map(), view.upper_bound_operands()),
    ];
    // Complementing the ends of a range turns the search for a minimum into that for a maximum.
    let (low, high) = (pruned(old[0].clone(), |range| range), pruned(old[1].clone(), |[low, high]| [!high, !low]));
    require([&low, &high] != [&old[0], &old[1]])?;
    plan.title("Simplify the bounds");
    plan.set_attr(op, "lowerBoundMap", Attr::affine_map(low.map()));
    plan.set_attr(op, "upperBoundMap", Attr::affine_map(high.map()));
    let groups = [low.operands(), high.operands(), view.inits().collect()];
    plan.set_attr(op, ods::OPERAND_SEGMENT_SIZES, Attr::int_array(32, groups.iter().map(|group| group.len() as i64)));
    plan.set_operands(op, groups.concat())
}

/// A bound without the results that are never its greatest, once `oriented` is applied to their ranges.
fn pruned(bound: Applied<'_>, oriented: fn([i64; 2]) -> [i64; 2]) -> Applied<'_> {
    let mut bound = bound.simplified();
    let ranges = bound.results.iter().map(|result| bound.range(result).map(oriented)).collect_vec();
    let best = ranges.iter().enumerate().filter_map(|(at, range)| Some((range.as_ref()?[0], at))).max();
    let is_beaten =
        |at: usize| best.zip(ranges[at]).is_some_and(|((floor, best), [_, high])| at != best && high <= floor);
    let kept = bound.results.iter().enumerate().filter(|&(at, _)| !is_beaten(at));
    bound.results = kept.map(|(_, result)| result.clone()).unique().collect();
    bound.simplified()
}

fn simplify_parallel_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineParallel::cast(op)?;
    let count = view.lower_bounds_map().num_inputs();
    let old = [
        Applied::of(op, view.lower_bounds_map(), op.operands().take(count)),
        Applied::of(op, view.upper_bounds_map(), op.operands().skip(count)),
    ];
    let [low, high] = Some(old.clone().map(Applied::simplified)).filter(|new| *new != old)?;
    plan.title("Simplify the bounds");
    plan.set_attr(op, "lowerBoundsMap", Attr::affine_map(low.map()));
    plan.set_attr(op, "upperBoundsMap", Attr::affine_map(high.map()));
    plan.set_operands(op, [low.operands(), high.operands()].concat())
}

fn constraints(op: AffineIf<'_>) -> Applied<'_> {
    let set = op.condition();
    Applied::new(
        *op,
        &set.constraints().iter().map(|constraint| constraint.expr.clone()).collect_vec(),
        set.num_dims(),
        op.operands(),
    )
}

fn simplify_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineIf::cast(op)?;
    let new = Some(constraints(view).simplified()).filter(|new| *new != constraints(view))?;
    let all = view
        .condition()
        .constraints()
        .iter()
        .zip(&new.results)
        .map(|(old, expr)| AffineConstraint { expr: expr.clone(), ..*old });
    plan.title("Simplify the condition");
    plan.set_attr(
        op,
        "condition",
        Attr::new(AttrKind::IntegerSet(IntegerSet::new(new.dims.len(), new.symbols.len(), all))),
    );
    plan.set_operands(op, new.operands().into_iter().map(Val::from))
}

/// Keeps the branch that constant constraints decide on, or drops an empty else branch.
fn decided_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineIf::cast(op)?;
    let holds = |constraint: &AffineConstraint| {
        constraint.expr.as_constant().map(|value| value == 0 || (value > 0 && !constraint.is_equality))
    };
    let outcomes = view.condition().constraints().iter().map(holds).collect_vec();
    if outcomes.contains(&Some(false)) || !outcomes.contains(&None) {
        plan.title("Keep only the branch that is taken");
        return replace_with_region(plan, op, op.region(usize::from(outcomes.contains(&Some(false)))), &[]);
    }
    crate::scf::patterns::remove_empty_else(op, plan)
}
