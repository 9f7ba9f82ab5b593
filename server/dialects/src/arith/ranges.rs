//! The bounds of an integer op's result, from those of its operands. The `index` dialect shares them.

use ir::{Op, Sign, Value};
use rewrite::{Facts, FlowHooks, IntRange};

use crate::folding::integer::Predicate;

type Bounds = (i128, i128);

pub(crate) fn register(hooks: &mut FlowHooks) {
    use Sign::{Signed, Unsigned};
    hooks.range("arith.addi index.add", |op, _, facts| wrapping(op, facts, i128::checked_add));
    hooks.range("arith.subi index.sub", |op, _, facts| wrapping(op, facts, i128::checked_sub));
    hooks.range("arith.muli index.mul", |op, _, facts| wrapping(op, facts, i128::checked_mul));
    hooks.range("arith.maxsi index.maxs", |op, _, facts| monotone(op, facts, Signed, |a, b| Some(a.max(b))));
    hooks.range("arith.maxui index.maxu", |op, _, facts| monotone(op, facts, Unsigned, |a, b| Some(a.max(b))));
    hooks.range("arith.minsi index.mins", |op, _, facts| monotone(op, facts, Signed, |a, b| Some(a.min(b))));
    hooks.range("arith.minui index.minu", |op, _, facts| monotone(op, facts, Unsigned, |a, b| Some(a.min(b))));
    hooks.range("arith.divsi index.divs", |op, _, facts| quotient(op, facts, Signed, i128::checked_div));
    hooks.range("arith.divui index.divu", |op, _, facts| quotient(op, facts, Unsigned, i128::checked_div));
    hooks.range("arith.remsi index.rems", |op, _, facts| remainder(op, facts, Signed));
    hooks.range("arith.remui index.remu", |op, _, facts| remainder(op, facts, Unsigned));
    hooks.range("arith.shli index.shl", |op, _, facts| shift(op, facts, Unsigned, |a, by| a.checked_mul(1 << by)));
    hooks.range("arith.shrsi index.shrs", |op, _, facts| shift(op, facts, Signed, |a, by| Some(a >> by)));
    hooks.range("arith.shrui index.shru", |op, _, facts| shift(op, facts, Unsigned, |a, by| Some(a >> by)));
    hooks.range("arith.andi index.and", |op, _, facts| bitwise(op, facts, |a, b| (0, a.1.min(b.1))));
    hooks.range("arith.ori index.or", |op, _, facts| bitwise(op, facts, |a, b| (a.0.max(b.0), ones_up_to(a.1 | b.1))));
    hooks.range("arith.xori index.xor", |op, _, facts| bitwise(op, facts, |a, b| (0, ones_up_to(a.1 | b.1))));
    hooks.range("arith.extsi arith.index_cast index.casts", |op, result, facts| cast(op, result, facts, Signed));
    hooks.range("arith.extui arith.index_castui index.castu", |op, result, facts| cast(op, result, facts, Unsigned));
    hooks.range("arith.trunci", |op, result, facts| {
        Some(cast(op, result, facts, Signed)?.intersection(cast(op, result, facts, Unsigned)?))
    });
    hooks.range("arith.select", |op, _, facts| {
        Some(facts.range(op.operands().get(1)?)?.union(facts.range(op.operands().get(2)?)?))
    });
    hooks.range("arith.cmpi index.cmp", compare);
}

fn operands(op: Op<'_>, facts: &Facts) -> Option<(IntRange, IntRange)> {
    Some((facts.range(op.operands().get(0)?)?, facts.range(op.operands().get(1)?)?))
}

/// An unknown `index` has other bounds on 32 bits than on 64, so only rules that ignore them may see one.
fn bounded_operands(op: Op<'_>, facts: &Facts) -> Option<(IntRange, IntRange)> {
    operands(op, facts).filter(|(a, b)| !op.operand(0).ty().is_index() || (!a.is_full() && !b.is_full()))
}

/// The extremes of a function that is monotone in each argument.
fn corners(a: Bounds, b: Bounds, apply: impl Fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let values = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
    Some((values.into_iter().min()?, values.into_iter().max()?))
}

fn monotone(op: Op<'_>, facts: &Facts, sign: Sign, apply: fn(i128, i128) -> Option<i128>) -> Option<IntRange> {
    let (a, b) = operands(op, facts)?;
    corners(a.bounds(sign), b.bounds(sign), apply).map(|(low, high)| a.wrapping(low, high))
}

/// An op whose bits are the same whichever way its operands are read.
fn wrapping(op: Op<'_>, facts: &Facts, apply: fn(i128, i128) -> Option<i128>) -> Option<IntRange> {
    [Sign::Signed, Sign::Unsigned]
        .into_iter()
        .filter_map(|sign| monotone(op, facts, sign, apply))
        .reduce(IntRange::intersection)
}

fn quotient(op: Op<'_>, facts: &Facts, sign: Sign, divide: fn(i128, i128) -> Option<i128>) -> Option<IntRange> {
    let (a, b) =
        bounded_operands(op, facts).filter(|(a, b)| sign == Sign::Signed || is_portably_unsigned(op, &[*a, *b]))?;
    let divisor = Some(b.bounds(sign)).filter(|divisor| divisor.0 > 0 || divisor.1 < 0)?;
    corners(a.bounds(sign), divisor, divide).map(|(low, high)| a.wrapping(low, high))
}

/// A remainder has the sign of the dividend, and is smaller than the divisor.
fn remainder(op: Op<'_>, facts: &Facts, sign: Sign) -> Option<IntRange> {
    let (a, b) = operands(op, facts)?;
    let (dividend, divisor) = (a.bounds(sign), b.bounds(sign));
    let largest = (divisor.0.abs().max(divisor.1.abs()) - 1).max(0);
    Some(a.wrapping(dividend.0.clamp(-largest, 0), dividend.1.clamp(0, largest)))
}

fn shift(op: Op<'_>, facts: &Facts, sign: Sign, apply: fn(i128, i128) -> Option<i128>) -> Option<IntRange> {
    let (a, by) =
        bounded_operands(op, facts).filter(|(a, _)| sign == Sign::Signed || is_portably_unsigned(op, &[*a]))?;
    let width = if op.operand(0).ty().is_index() { 32 } else { a.width() };
    let by = Some(by.bounds(Sign::Unsigned)).filter(|by| by.1 < width.into())?;
    corners(a.bounds(sign), by, apply).map(|(low, high)| a.wrapping(low, high))
}

fn bitwise(op: Op<'_>, facts: &Facts, bound: fn(Bounds, Bounds) -> Bounds) -> Option<IntRange> {
    let (a, b) = operands(op, facts)?;
    let (low, high) = bound(a.bounds(Sign::Unsigned), b.bounds(Sign::Unsigned));
    Some(a.wrapping(low, high))
}

fn ones_up_to(value: i128) -> i128 {
    (1 << (i128::BITS - value.leading_zeros())) - 1
}

fn cast(op: Op<'_>, result: Value<'_>, facts: &Facts, sign: Sign) -> Option<IntRange> {
    let source = facts
        .range(op.operands().first()?)
        .filter(|source| sign == Sign::Signed || is_portably_unsigned(op, &[*source]))?;
    let (low, high) = source.bounds(sign);
    Some(IntRange::of_type(result.ty())?.wrapping(low, high))
}

/// A negative `index`, read as unsigned, is another number on 32 bits than on 64.
fn is_portably_unsigned(op: Op<'_>, ranges: &[IntRange]) -> bool {
    !op.operand(0).ty().is_index() || ranges.iter().all(|range| range.bounds(Sign::Signed).0 >= 0)
}

/// A comparison is decided if it gives the same for each order that its operands may stand in.
fn compare(op: Op<'_>, result: Value<'_>, facts: &Facts) -> Option<IntRange> {
    let (a, b) = operands(op, facts)?;
    let predicate = Predicate::from_number(op.attr("predicate").or(op.attr("pred"))?.as_enum()?)?;
    let may_be_less = |a: IntRange, b: IntRange| a.bounds(predicate.sign).0 < b.bounds(predicate.sign).1;
    let overlap = |sign| a.bounds(sign).0 <= b.bounds(sign).1 && b.bounds(sign).0 <= a.bounds(sign).1;
    let is_possible = [may_be_less(a, b), overlap(Sign::Signed) && overlap(Sign::Unsigned), may_be_less(b, a)];
    let mut outcomes = predicate.holds.into_iter().zip(is_possible).filter_map(|(holds, may)| may.then_some(holds));
    let holds = outcomes.next().filter(|&first| outcomes.all(|holds| holds == first))?;
    Some(IntRange::of_type(result.ty())?.wrapping(holds.into(), holds.into()))
}
