//! What the dataflow analysis needs to know of control flow and shapes: which way a branch goes, and what bounds an index.

use ir::{Op, Sign, Value};
use rewrite::{Destination, Facts, FlowHooks, IntRange};

use crate::views::{cf, scf};

pub(crate) fn register(hooks: &mut FlowHooks) {
    hooks.destination(cf::CondBranch::NAME, |op, facts| Some(Destination::Successor(usize::from(!holds(op, facts)?))));
    hooks.destination("llvm.cond_br", |op, facts| Some(Destination::Successor(usize::from(!holds(op, facts)?))));
    hooks.destination(cf::Switch::NAME, switch_successor);
    hooks.destination(scf::If::NAME, if_region);
    hooks.destination(scf::IndexSwitch::NAME, switch_region);
    hooks.destination(scf::For::NAME, first_step);
    hooks.destination(scf::Condition::NAME, |op, facts| {
        Some(if holds(op, facts)? { Destination::Region(1) } else { Destination::Results })
    });
    hooks.range(scf::For::NAME, induction_range);
}

/// The value of the condition that is an op's first operand.
fn holds(op: Op<'_>, facts: &Facts) -> Option<bool> {
    facts.constant(op.operands().first()?)?.as_bool()
}

fn switch_successor(op: Op<'_>, facts: &Facts) -> Option<Destination> {
    let switch = cf::Switch::cast(op)?;
    let flag = facts.constant(switch.flag())?;
    let cases = switch.case_values().map_or(Some(Vec::new()), ir::Attr::to_i64s)?;
    let flag = flag.as_i64()?;
    Some(Destination::Successor(cases.iter().position(|&case| case == flag).map_or(0, |case| case + 1)))
}

fn if_region(op: Op<'_>, facts: &Facts) -> Option<Destination> {
    let region = usize::from(!holds(op, facts)?);
    Some(if op.regions().nth(region)?.is_empty() { Destination::Results } else { Destination::Region(region) })
}

fn switch_region(op: Op<'_>, facts: &Facts) -> Option<Destination> {
    let switch = scf::IndexSwitch::cast(op)?;
    taken_case(switch, facts.integer(switch.arg())?).map(Destination::Region)
}

/// The region that a switch runs for this flag, unless that may depend on the width of `index`.
pub(crate) fn taken_case(switch: scf::IndexSwitch<'_>, flag: i64) -> Option<usize> {
    let cases = switch.cases();
    let is_portable = cases.iter().chain([&flag]).all(|&value| i32::try_from(value).is_ok());
    is_portable.then(|| cases.iter().position(|&case| case == flag).map_or(0, |case| case + 1))
}

/// Whether the body of a loop runs at all.
fn first_step(op: Op<'_>, facts: &Facts) -> Option<Destination> {
    let (_, (lower, upper)) = loop_bounds(op, facts)?;
    if lower.1 < upper.0 { Some(Destination::Region(0)) } else { (lower.0 >= upper.1).then_some(Destination::Results) }
}

fn induction_range(op: Op<'_>, value: Value<'_>, facts: &Facts) -> Option<IntRange> {
    let (sign, (lower, upper)) =
        loop_bounds(op, facts).filter(|_| value.owner_block().is_some() && value.index() == 0)?;
    let step = facts.range(scf::For::cast(op)?.step())?.bounds(sign);
    let is_exact = lower.0 == lower.1 && step.0 == step.1 && step.0 > 0;
    let last = upper.1 - 1 - if is_exact { (upper.1 - 1 - lower.0) % step.0 } else { 0 };
    Some(IntRange::of_type(value.ty())?.wrapping(lower.0, last))
}

type Bounds = (i128, i128);

fn loop_bounds(op: Op<'_>, facts: &Facts) -> Option<(Sign, (Bounds, Bounds))> {
    let looped = scf::For::cast(op)?;
    let sign = if looped.unsigned_cmp() { Sign::Unsigned } else { Sign::Signed };
    Some((sign, (facts.range(looped.lower_bound())?.bounds(sign), facts.range(looped.upper_bound())?.bounds(sign))))
}
