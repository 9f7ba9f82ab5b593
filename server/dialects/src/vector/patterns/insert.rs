//! Folds and simplifications of the ops that put vectors together.

use itertools::{Itertools, izip};
use rewrite::{Hooks, Kind};

use super::extract::{bad_position, constant_position};
use super::*;
use crate::folding::{Build, Match, generate, linear_index, require};
use crate::views::vector::{FromElements, Insert, InsertStridedSlice, ShapeCast, ToElements};

pub(super) fn register(hooks: &mut Hooks) {
    const BOTH: &str = "vector.insert vector.insert_strided_slice";
    hooks.fold(Insert::NAME, |fold| bad_position(fold, 2));
    hooks.fold(BOTH, unchanged);
    hooks.fold(BOTH, constant);
    hooks.simplify(Insert::NAME, |op, plan| constant_position(op, plan, 2));
    hooks.simplify(Insert::NAME, overwritten);
    hooks.simplify(Insert::NAME, insert_everything);
    hooks.pattern(Kind::Normalization, Insert::NAME, complete_chain);
    hooks.fold(FromElements::NAME, crate::tensor::fold::from_elements);
    hooks.fold(FromElements::NAME, |fold| {
        let parts = fold.op.operands().first()?.made_by(ToElements::NAME)?;
        parts.results().eq(fold.op.operands()).then(|| parts.operand(0).into())
    });
    hooks.fold(ToElements::NAME, to_known_elements);
    hooks.simplify(FromElements::NAME, equal_elements);
    hooks.simplify(FromElements::NAME, consecutive_elements);
}

/// The position of the first inserted element.
fn start(op: Op<'_>) -> Option<Vec<i64>> {
    let mut start = if op.name() == Insert::NAME { fixed(&position(op, 2)?)? } else { offsets(op, op.operand(1))? };
    start.resize(shape(op.operand(1).ty()).len(), 0);
    Some(start)
}

/// The scalar that a value is, or that it holds everywhere.
fn uniform(value: Value<'_>) -> Option<Value<'_>> {
    Some(value.operands_of(Broadcast::NAME).map_or(value, |[source]| source)).filter(|source| !source.ty().is_vector())
}

/// Inserting a whole vector gives that vector; inserting what is there already gives the destination.
fn unchanged<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, part, dest) = (fold.op, fold.op.operand(0), fold.op.operand(1));
    if part.ty() == dest.ty() {
        return Some(part.into());
    }
    let sliced = part
        .made_by(ExtractStridedSlice::NAME)
        .filter(|slice| slice.operand(0) == dest && op.name() == InsertStridedSlice::NAME);
    let is_put_back = sliced.is_some_and(|slice| offsets(slice, dest) == start(op));
    (is_put_back || uniform(part).is_some_and(|scalar| Some(scalar) == uniform(dest))).then(|| dest.into())
}

fn constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    /// A larger constant is copied only if nothing else needs the old one.
    const MAX_SHARED: i64 = 256;
    let (dest, start) = (fold.op.operand(1), start(fold.op)?);
    let (part, old) = (Elements::of_operand(fold, 0)?, Elements::of_operand(fold, 1)?);
    require(!dest.ty().is_scalable() && (dest.ty().element_count()? <= MAX_SHARED || dest.has_one_use()))?;
    let added = start.len() - part.shape().len();
    let new = generate(dest.ty(), fold.effort, |at| {
        let inner = izip!(at, &start).map(|(index, start)| index - start).collect_vec();
        inner[..added]
            .iter()
            .all(|&index| index == 0)
            .then(|| part.at(&inner[added..]))
            .flatten()
            .or_else(|| old.at(at))
    });
    new.map(Folded::Constant)
}

fn overwritten<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let earlier = op.operand(1).made_by(Insert::NAME).filter(|&earlier| position(earlier, 2) == position(op, 2))?;
    plan.title("Skip the overwritten insertion");
    plan.set_operand(op, 1, earlier.operand(1))
}

/// Inserting as many elements as there are is a broadcast.
fn insert_everything<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (part, ty) = (op.operand(0), op.result(0).ty());
    require(part.ty().element_count()? == ty.element_count()?)?;
    require(dims(ty).iter().rev().skip(shape(part.ty()).len()).all(|&dim| dim == (1, false)))?;
    replace_with_broadcast(plan, part)
}

/// A chain of insertions that sets every element is a list of them.
fn complete_chain<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_ELEMENTS: i64 = 4096;
    let ty = op.result(0).ty();
    let is_continued = op.result(0).uses().any(|at| at.user.name() == Insert::NAME && at.index == 1);
    let count =
        ty.element_count().filter(|&count| count <= MAX_ELEMENTS && !ty.is_scalable() && !is_continued)? as usize;
    let chain = std::iter::successors(Some(op), |insert| {
        insert.operand(1).made_by(Insert::NAME).filter(|_| insert.operand(1).has_one_use())
    });
    let (mut is_set, mut needed) = (vec![false; count], Vec::new());
    for insert in chain.take(count) {
        let first = linear_index(shape(ty), &start(insert)?)?;
        is_set[first..][..insert.operand(0).ty().element_count().unwrap_or(1) as usize].fill(true);
        needed.push((first, insert.operand(0)));
        if !is_set.contains(&false) {
            break;
        }
    }
    require(!is_set.contains(&false))?;
    let mut elements = vec![Val::from(op.operand(0)); count];
    for (first, part) in needed.into_iter().rev() {
        let scalars = match part.ty().element_count() {
            Some(count) => {
                plan.build(ToElements::NAME).operand(part).results(vec![ty.element()?; count as usize]).create().results
            }
            None => vec![part.into()],
        };
        elements[first..][..scalars.len()].copy_from_slice(&scalars);
    }
    plan.build(FromElements::NAME).operands(elements).replace_root()
}

fn to_known_elements<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let source = fold.op.operand(0);
    let listed = source.made_by(FromElements::NAME).map(|list| list.operands().map(Folded::Value).collect());
    listed.or_else(|| Some(vec![uniform(source)?.into(); fold.op.results().len()])).map(Folded::Each)
}

fn equal_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    replace_with_broadcast(plan, op.operands().all_equal_value().ok()?)
}

/// The elements of one whole part of a vector, in their order, are that part.
fn consecutive_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let place = |element: Value<'a>| {
        let extract = element.made_by(Extract::NAME)?;
        Some((extract.operand(0), linear_index(shape(extract.operand(0).ty()), &fixed(&position(extract, 1)?)?)?))
    };
    let ((source, first), count) = (place(op.operand(0))?, op.operands().len());
    require(
        !source.ty().is_scalable()
            && first % count == 0
            && izip!(first.., op.operands()).all(|(index, element)| place(element) == Some((source, index))),
    )?;
    let whole = shape(source.ty());
    let outer = (0..whole.len()).find(|&outer| crate::checks::product(&whole[outer..]) == count as i64)?;
    let part = plan_extract(
        plan,
        source,
        &numbers(&delinearize(first as i64, whole)[..outer]),
        source.ty().with_shape(&whole[outer..]),
    );
    let reshaped = plan.op(ShapeCast::NAME, [part], op.result(0).ty());
    plan.replace_with(reshaped)
}
