//! Simplifications of `scf.for` and `scf.while`.

use ir::{Attr, InsertionPoint, Op, Sign, Value};
use itertools::{Itertools, izip};
use rewrite::{Hooks, Kind, Plan, Val};

use crate::arith::patterns::predicate;
use crate::folding::integer::promises_no_wrap;
use crate::folding::regions::{assume, is_inside, replace_with_region, terminator};
use crate::folding::shaped::{retype, tied_destination, uncast};
use crate::folding::{Build, Match, operands, other_than, require};
use crate::views::scf::{Condition, For, While};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(For::NAME, short_loop);
    hooks.simplify(For::NAME, invariant_results);
    hooks.simplify(For::NAME, absorb_cast);
    hooks.simplify(While::NAME, forwarded_condition);
    hooks.simplify(While::NAME, repeated_comparison);
    hooks.pattern(Kind::Normalization, While::NAME, align_arguments);
    hooks.speculation(For::NAME, |op| op.operands().nth(2).and_then(Match::i64) == Some(1));
}

/// How often a loop runs over a range of this length.
pub(super) fn trips(length: i128, step: Option<i128>) -> Option<i128> {
    if length <= 0 { Some(0) } else { step.filter(|&step| step > 0).map(|step| (length - 1) / step + 1) }
}

fn trip_count(op: For<'_>) -> Option<i128> {
    let sign = if op.unsigned_cmp() { Sign::Unsigned } else { Sign::Signed };
    let number = |value: Value<'_>| {
        let value = value.int().filter(|number| !value.ty().is_index() || number.fits(32, Sign::Signed))?;
        if sign == Sign::Signed { value.to_i64().map(i128::from) } else { value.to_u64().map(i128::from) }
    };
    let (low, high) = (op.lower_bound(), op.upper_bound());
    let between_constants = || Some(number(high)? - number(low)?);
    let added_to_low = || {
        let sum = high.made_by("arith.addi").filter(|&sum| promises_no_wrap(sum, sign))?;
        number(other_than(operands(sum)?, low)?)
    };
    let length = if low == high { 0 } else { between_constants().or_else(added_to_low)? };
    trips(length, number(op.step()))
}

/// A loop that never runs gives its initial values, and one that runs once is its body.
fn short_loop<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = For::cast(op)?;
    match trip_count(view)? {
        0 => {
            plan.title("Remove the loop that never runs");
            plan.replace(op, view.init_args())
        }
        1 => {
            plan.title("Unroll the only iteration");
            let arguments = [view.lower_bound()].into_iter().chain(view.init_args()).map(Val::from).collect_vec();
            replace_with_region(plan, op, view.region(), &arguments)
        }
        _ => None,
    }
}

/// A loop that runs at least once and yields an outer value gives that value.
fn invariant_results<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(trip_count(For::cast(op)?)? > 0)?;
    let mut pairs = op.results().zip(terminator(op.region(0))?.operands());
    let (result, value) = pairs.find(|&(result, value)| !result.is_unused() && !is_inside(value, op))?;
    plan.title("Use the value that is always yielded");
    plan.replace_uses(result, value);
    Some(())
}

/// Carries the more static source of a cast initial value, where each iteration keeps the shape.
fn absorb_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_CHAIN: usize = 256;
    let view = For::cast(op)?;
    let last = terminator(view.region())?;
    let mut carried = izip!(view.init_args(), view.region().entry()?.arguments().skip(1), last.operands()).enumerate();
    let (index, source, argument, yielded) = carried.find_map(|(index, (init, argument, yielded))| {
        let source = uncast(init).filter(|source| source.ty().is_tensor())?;
        let mut chain = std::iter::successors(Some(yielded), |&value| tied_destination(value)).take(MAX_CHAIN);
        (yielded != argument && chain.contains(&argument)).then_some((index, source, argument, yielded))
    })?;
    plan.title("Carry the more static type");
    plan.set_operand(op, index + 3, source);
    retype(plan, argument, source.ty());
    retype(plan, op.result(index), source.ty());
    plan.insert_at(InsertionPoint::Before(last.id()));
    let yielded = plan.op("tensor.cast", [yielded], source.ty());
    plan.set_operand(last, index, yielded)
}

fn condition_of(op: Op<'_>) -> Option<(Condition<'_>, ir::Values<'_>)> {
    Some((Condition::cast(terminator(op.region(0))?)?, op.region(1).entry()?.arguments()))
}

/// The body runs only while the condition holds, so an argument that is passed the condition is true.
fn forwarded_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (condition, arguments) = condition_of(op)?;
    let mut passed = izip!(condition.args(), arguments).filter(|(value, _)| *value == condition.condition());
    passed.find_map(|(_, argument)| assume(plan, argument, true, |_| true))
}

/// The body knows the outcome of repeating the comparison that is the loop's condition.
fn repeated_comparison<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (condition, arguments) = condition_of(op)?;
    let test = condition.condition().made_by("arith.cmpi")?;
    let known = predicate(test)?;
    let mut pairs =
        izip!(condition.args(), arguments).flat_map(|(value, argument)| argument.uses().map(move |at| (value, at)));
    let (repeated, holds) = pairs.find_map(|(value, at)| {
        let repeated = at.user.results().first()?.made_by("arith.cmpi")?;
        require(test.operand(at.index) == value && test.operand(1 - at.index) == repeated.operand(1 - at.index))?;
        let own = predicate(repeated)?;
        (own == known || own == known.inverted()).then_some((repeated, own == known))
    })?;
    plan.title("Use the known outcome of the comparison");
    let outcome = plan.constant(&Attr::bool(holds), repeated.result(0).ty())?;
    plan.replace(repeated, [outcome])
}

/// Where the condition passes on all its arguments, it does so in their order.
fn align_arguments<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (condition, _) = condition_of(op)?;
    let (before, after) = (op.region(0).entry()?, op.region(1).entry()?);
    let order = condition
        .args()
        .map(|value| (value.owner_block() == Some(before)).then(|| value.index()))
        .collect::<Option<Vec<_>>>()?;
    require(order.len() == before.arguments().len() && order.iter().all_unique() && !order.is_sorted())?;
    plan.title("Pass the arguments in order");
    plan.set_operands(*condition, [condition.condition()].into_iter().chain(before.arguments()));
    let new = plan.build_like(op).operands(op.operands()).results(before.arguments().types()).regions(2).create();
    plan.move_blocks(op.region(0), new.regions[0]);
    let (_, arguments) = plan.block(new.regions[1], before.arguments().types());
    plan.inline_block(after, order.iter().map(|&index| arguments[index]));
    plan.replace(op, order.iter().map(|&index| new.results[index]))
}
