//! Folds and simplifications of `affine.linearize_index` and `affine.delinearize_index`.

use ir::{Attr, InsertionPoint, Op, Type, Value};
use itertools::{Itertools, izip};
use rewrite::{Fold, Folded, Hooks, Plan, Val};

use super::multiply_symbols;
use crate::affine::verify::identifiers::must_be_dimension;
use crate::folding::window::set_lists;
use crate::folding::{Build, Known, Match, Mixed, WithMixed, fits_any_index, require, statics};
use crate::views::affine::{AffineDelinearizeIndex as Delinearize, AffineLinearizeIndex as Linearize};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(Linearize::NAME, fold_linearize);
    hooks.fold(Delinearize::NAME, fold_delinearize);
    hooks.simplify(Linearize::NAME, drop_idle_indices);
    hooks.simplify(Delinearize::NAME, drop_unit_extents);
    hooks.simplify(Delinearize::NAME, delinearize_linearized);
    hooks.simplify(Linearize::NAME, linearize_delinearized);
}

/// An index and its extent. Only the outermost one may have none.
#[derive(Clone, Copy)]
struct Digit<V> {
    value: V,
    extent: Option<Mixed>,
}

/// The indices of a linearization or the results of a delinearization, with constant extents as numbers.
fn digits(op: Op<'_>) -> Option<Vec<Digit<Value<'_>>>> {
    let (values, basis) = match Linearize::cast(op) {
        Some(op) => (op.multi_index(), Mixed::folded_list(&op.static_basis(), op.dynamic_basis(), 1)),
        None => Delinearize::cast(op)
            .map(|op| (op.multi_index(), Mixed::folded_list(&op.static_basis(), op.dynamic_basis(), 1)))?,
    };
    let unbounded = std::iter::repeat_n(None, values.len().checked_sub(basis.len())?);
    Some(
        izip!(values, unbounded.chain(basis.into_iter().map(Some)))
            .map(|(value, extent)| Digit { value, extent })
            .collect(),
    )
}

fn basis<V>(digits: &[Digit<V>]) -> Vec<Mixed> {
    digits.iter().filter_map(|digit| digit.extent).collect()
}

fn has_constant_operands<V>(op: Op<'_>, digits: &[Digit<V>]) -> bool {
    op.attr("static_basis").and_then(Attr::to_i64s) != Some(statics(&basis(digits)))
}

fn plan_linearize(plan: &mut Plan<'_>, digits: &[Digit<impl Into<Val> + Copy>], is_disjoint: bool) -> Val {
    if digits.is_empty() {
        return plan.index(0);
    }
    let new =
        plan.build(Linearize::NAME).group(digits.iter().map(|digit| digit.value)).mixed("static_basis", &basis(digits));
    new.attr("disjoint", is_disjoint.then(Attr::unit)).value(Type::index())
}

fn plan_delinearize(plan: &mut Plan<'_>, index: impl Into<Val>, extents: &[Option<Mixed>]) -> Vec<Val> {
    let new = plan
        .build(Delinearize::NAME)
        .operand(index)
        .mixed("static_basis", &extents.iter().flatten().copied().collect_vec());
    new.results(vec![Type::index(); extents.len()]).create().results
}

fn extents<V>(digits: &[Digit<V>]) -> Vec<Option<Mixed>> {
    digits.iter().map(|digit| digit.extent).collect()
}

fn fold_linearize<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let digits = digits(fold.op)?;
    let (first, rest) = digits.split_first()?;
    if rest.is_empty() {
        return Some(first.value.into());
    }
    let step = |sum: i64, digit: &Digit<Value<'a>>| {
        sum.checked_mul(digit.extent?.number()?)?.checked_add(fold.i64(digit.value)?)
    };
    fold.to_number(rest.iter().try_fold(fold.i64(first.value)?, step)?)
}

fn fold_delinearize<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let digits = digits(fold.op)?;
    if digits.len() == 1 {
        return Some(fold.op.operand(0).into());
    }
    let (mut rest, mut results) = (fold.i64(fold.op.operand(0)).filter(fits_any_index)?, Vec::new());
    for digit in digits.iter().skip(1).rev() {
        let extent = digit.extent?.number().filter(fits_any_index)?;
        results.push(rest.checked_rem_euclid(extent)?);
        rest = rest.div_euclid(extent);
    }
    Some(Folded::Each(
        [rest].into_iter().chain(results.into_iter().rev()).map(|index| Attr::index(index).into()).collect(),
    ))
}

/// Drops a leading zero, and the indices of extent one that must be zero; writes constant extents in place.
fn drop_idle_indices<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (all, is_disjoint) = (digits(op)?, Linearize::cast(op)?.disjoint());
    let is_zero = |digit: &Digit<Value<'a>>| digit.value.i64() == Some(0);
    let is_idle = |digit: &Digit<Value<'a>>| digit.extent == Some(Mixed::Static(1)) && (is_disjoint || is_zero(digit));
    let mut kept = all.iter().copied().filter(|digit| !is_idle(digit)).collect_vec();
    if kept.len() > 1 && is_zero(&kept[0]) {
        let leading = kept.remove(0);
        kept[0].extent = kept[0].extent.filter(|_| leading.extent.is_some());
    }
    require(kept.len() < all.len() || has_constant_operands(op, &all))?;
    let index = plan_linearize(plan, &kept, is_disjoint);
    plan.replace_with(index)
}

/// A result of extent one is zero. Also writes constant extents in place.
fn drop_unit_extents<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let all = digits(op)?;
    let (units, kept): (Vec<_>, Vec<_>) = all.iter().copied().partition(|digit| digit.extent == Some(Mixed::Static(1)));
    if units.is_empty() {
        plan.title("Write the constants in place");
        return has_constant_operands(op, &all)
            .then(|| set_lists(plan, op, &[op.operand(0).into()], [("static_basis", &basis(&all)[..])]));
    }
    plan.title("Drop the extents of one");
    let zero = plan.index(0);
    units.iter().for_each(|unit| plan.replace_uses(unit.value, zero));
    if !kept.is_empty() {
        izip!(&kept, plan_delinearize(plan, op.operand(0), &extents(&kept)))
            .for_each(|(old, new)| plan.replace_uses(old.value, new));
    }
    plan.erase(op)
}

/// The last results of splitting a disjoint linearization come from its last index alone.
fn delinearize_linearized<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = op
        .operand(0)
        .made_by(Linearize::NAME)
        .filter(|&inner| Linearize::cast(inner).is_some_and(Linearize::disjoint))?;
    let (mut parts, mut results) = (digits(inner)?, digits(op)?);
    let last = parts.pop()?;
    let mut size = 1i64;
    let spans = |digit: &Digit<Value<'a>>| {
        size = digit.extent.and_then(Mixed::number).map_or(0, |extent| size.saturating_mul(extent));
        last.extent == Some(Mixed::Static(size))
    };
    let count = if results.last()?.extent == last.extent { 1 } else { results.iter().rev().position(spans)? + 1 };
    let tail = results.split_off(results.len() - count);
    require(last.extent.is_some() && parts.is_empty() == results.is_empty())?;
    plan.title("Cancel against the linearization");
    let mut new = Vec::new();
    if !results.is_empty() {
        let head = plan_linearize(plan, &parts, true);
        new = plan_delinearize(plan, head, &extents(&results));
    }
    new.extend(plan_delinearize(plan, last.value, &extents(&tail)));
    plan.replace(op, new)
}

/// Consecutive results of a delinearization that are put together again need not be split first.
fn linearize_delinearized<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (own, is_disjoint) = (digits(op)?, Linearize::cast(op)?.disjoint());
    let (start, inner, split, count) = own.iter().enumerate().find_map(|(start, first)| {
        let inner = first.value.made_by(Delinearize::NAME)?;
        let split = digits(inner)?;
        let source = &split[first.value.index()..];
        // The extent of the outermost index does not enter the value.
        require(start == 0 || source[0].extent == first.extent || (is_disjoint && source[0].extent.is_none()))?;
        let count = 1 + izip!(&own[start..], source)
            .skip(1)
            .take_while(|(a, b)| a.value == b.value && a.extent == b.extent)
            .count();
        (count > 1).then_some((start, inner, split, count))
    })?;
    let mut extents_used = Linearize::cast(op)?.dynamic_basis().chain(Delinearize::cast(inner)?.dynamic_basis());
    require(!extents_used.any(|extent| must_be_dimension(op, extent)))?;
    let (first, resume) = (own[start].value.index(), InsertionPoint::Before(op.id()));
    let product =
        |plan: &mut Plan<'a>, run: &[Digit<Value<'a>>]| run[0].extent.map(|_| multiply_symbols(plan, &basis(run)));
    plan.title("Cancel against the delinearization");
    let (run, mut merged, mut finer) = (&split[first..first + count], inner.operand(0).into(), Vec::new());
    if count < split.len() {
        plan.insert_at(InsertionPoint::Before(inner.id()));
        let mut coarse = extents(&split);
        coarse.splice(first..first + count, [product(plan, run)]);
        let mut results = plan_delinearize(plan, inner.operand(0), &coarse);
        merged = results[first];
        results.splice(first..=first, plan_delinearize(plan, merged, &extents(run)));
        finer = results;
        plan.insert_at(resume);
    }
    let extent = product(plan, &own[start..start + count]);
    let mut digits =
        own.iter().map(|digit| Digit { value: Val::from(digit.value), extent: digit.extent }).collect_vec();
    digits.splice(start..start + count, [Digit { value: merged, extent }]);
    let index = plan_linearize(plan, &digits, is_disjoint);
    izip!(inner.results(), finer).for_each(|(old, new)| plan.replace_uses(old, new));
    plan.replace_with(index)
}
