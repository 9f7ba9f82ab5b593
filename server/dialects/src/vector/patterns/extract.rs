//! Finds where the extracted part of a vector comes from.

use ir::{Op, Value};
use itertools::{Itertools, izip};
use rewrite::{Fold, Folded, Hooks, Kind, Plan};

use super::*;
use crate::folding::chains::Chain;
use crate::folding::shaped::check_position;
use crate::folding::window::set_lists;
use crate::folding::{Build, Known, Match, linear_index, poison, require};
use crate::tensor::fold::element_of;
use crate::views::vector::{FromElements, Insert, InsertStridedSlice, ShapeCast, Shuffle, Transpose};

const CHAIN: Chain = Chain {
    insert: Insert::NAME,
    extract: Extract::NAME,
    aggregate: 1,
    position: |op| fixed(&position(op, if op.name() == Insert::NAME { 2 } else { 1 })?),
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(Extract::NAME, |fold| bad_position(fold, 1));
    hooks.fold(Extract::NAME, constant);
    hooks.simplify(Extract::NAME, |op, plan| constant_position(op, plan, 1));
    hooks.simplify(Extract::NAME, from_source);
    hooks.pattern(Kind::Normalization, Extract::NAME, |op, plan| CHAIN.skip(op, plan));
    hooks.simplify(Extract::NAME, from_broadcast);
    hooks.simplify(Extract::NAME, from_reshaped_whole);
    hooks.simplify(Extract::NAME, from_elements);
    hooks.fold(ExtractStridedSlice::NAME, constant_slice);
    hooks.simplify(ExtractStridedSlice::NAME, slice_of_insertion);
    hooks.simplify(ExtractStridedSlice::NAME, slice_of_broadcast);
    hooks.pattern(Kind::Normalization, ExtractStridedSlice::NAME, contiguous_slice);
}

/// An index of -1 makes the result poison on purpose. Any other outside the vector is a mistake.
pub(super) fn bad_position<'a>(fold: &Fold<'a>, skipped: usize) -> Option<Folded<'a>> {
    let (position, ty) = (position(fold.op, skipped)?, fold.op.operand(skipped - 1).ty());
    if position.contains(&Mixed::Static(-1)) {
        return poison().map(Folded::Constant);
    }
    let known = |index: Mixed| match index {
        Mixed::Dynamic(value) if !ty.is_scalable() => fold.i64(fold.op.with(value.id)).filter(|&index| index != -1),
        _ => None,
    };
    check_position(ty, position.into_iter().map(known))
}

/// Writes the constant indices that are in bounds, or poison, in place.
pub(super) fn constant_position<'a>(op: Op<'a>, plan: &mut Plan<'a>, skipped: usize) -> Option<()> {
    let old = position(op, skipped)?;
    let fold = |(&index, &size): (&Mixed, &i64)| {
        let folded = index.fold(op, -1);
        if folded.number() < Some(size) { folded } else { index }
    };
    let new =
        Some(izip!(&old, shape(op.operand(skipped - 1).ty())).map(fold).collect_vec()).filter(|new| *new != old)?;
    plan.title("Write the constants in place");
    set_lists(plan, op, &op.operands().take(skipped).map(Val::from).collect_vec(), [("static_position", &new[..])]);
    Some(())
}

fn constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (source, position) = (fold.op.operand(0), position(fold.op, 1)?);
    if source.ty() == fold.op.result(0).ty() {
        return Some(source.into());
    }
    if let Some(element) = fold.scalar(source) {
        return fold.to_splat(element);
    }
    let position = fixed(&position)?;
    match fold.op.result(0).ty().is_vector() {
        true => gather(fold, |inner| [&position, inner].concat()),
        false => element_of(fold, fold.constant(0)?, Some(&position)).map(Folded::Constant),
    }
}

/// Extracts from the operand of the op that only moved the part.
fn from_source<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(!CHAIN.is_far(op))?;
    let (source, position) = trace(op.operand(0), &position(op, 1)?, op.result(0).ty())?;
    if source.ty() == op.result(0).ty() {
        return plan.replace_with(source);
    }
    plan.title("Extract from the source");
    set_lists(plan, op, &[source.into()], [("static_position", &position[..])]);
    Some(())
}

/// Where the part of type `part` at a position of `vector` stood one op earlier.
fn trace<'a>(vector: Value<'a>, at: &[Mixed], part: Type) -> Option<(Value<'a>, Vec<Mixed>)> {
    let op = vector.defining_op().filter(|&op| rewrite::is_valid(op))?;
    let source = op.operands().first()?;
    // The part must be whole in its new source, too.
    let within = |source: Value<'a>, at: Vec<i64>| {
        let is_in_bounds = izip!(&at, shape(source.ty())).all(|(index, size)| (0..*size).contains(index));
        (is_in_bounds && dims(source.ty()).get(at.len()..) == Some(&dims(part))).then(|| (source, numbers(&at)))
    };
    match op.name().as_str() {
        Extract::NAME => Some((source, [position(op, 1)?, at.to_vec()].concat())),
        Insert::NAME => {
            let (own, at_fixed) = (position(op, 2)?, fixed(at));
            if at.starts_with(&own) {
                return Some((source, at[own.len()..].to_vec()));
            }
            izip!(fixed(&own)?, at_fixed?).any(|(a, b)| a != b).then(|| (op.operand(1), at.to_vec()))
        }
        Transpose::NAME => {
            let order = Transpose::cast(op)?.permutation();
            require(order.iter().enumerate().skip(at.len()).all(|(to, &from)| to as i64 == from))?;
            Some((
                source,
                (0..at.len() as i64).filter_map(|from| Some(at[order.iter().position(|&own| own == from)?])).collect(),
            ))
        }
        ShapeCast::NAME => {
            let outer = shape(source.ty()).get(..shape(source.ty()).len().checked_sub(shape(part).len())?)?;
            require(!source.ty().is_scalable())?;
            within(source, delinearize(linear_index(&shape(vector.ty())[..at.len()], &fixed(at)?)? as i64, outer))
        }
        Shuffle::NAME => {
            let (&[index], &[length]) = (&fixed(at)?[..], shape(source.ty())) else { return None };
            let from = *Shuffle::cast(op)?.mask().get(index as usize)?;
            if from < length { within(source, vec![from]) } else { within(op.operand(1), vec![from - length]) }
        }
        ExtractStridedSlice::NAME => {
            within(source, izip!(fixed(at)?, offsets(op, source)?).map(|(index, offset)| index + offset).collect())
        }
        InsertStridedSlice::NAME => {
            let (at, added) = (fixed(at)?, shape(vector.ty()).len() - shape(source.ty()).len());
            let sizes = std::iter::repeat_n(&1, added).chain(shape(source.ty()));
            let inner = izip!(&at, offsets(op, vector)?).map(|(index, offset)| index - offset).collect_vec();
            match izip!(&inner, sizes).all(|(index, &size)| (0..size).contains(index)) {
                true => within(source, inner.get(added..)?.to_vec()),
                false => within(op.operand(1), at),
            }
        }
        _ => None,
    }
}

/// A part of a broadcast is a part of its source, or a smaller broadcast.
fn from_broadcast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], at, part) = (op.operand(0).operands_of(Broadcast::NAME)?, position(op, 1)?, op.result(0).ty());
    let own = dims(source.ty());
    match own.len().checked_sub(shape(part).len()) {
        _ if source.ty() == part => plan.replace_with(source),
        Some(outer) if own[outer..] == dims(part) => {
            let at = izip!(&at[at.len() - outer..], &own)
                .map(|(&index, &dim)| if dim == (1, false) { Mixed::Static(0) } else { index });
            let extracted = plan_extract(plan, source, &at.collect_vec(), part);
            plan.replace_with(extracted)
        }
        _ => can_broadcast(source.ty(), part).then(|| replace_with_broadcast(plan, source))?,
    }
}

/// Extracting all the elements of a shape cast is a shape cast.
fn from_reshaped_whole<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], part) = (op.operand(0).operands_of(ShapeCast::NAME)?, op.result(0).ty());
    require(part.element_count()? == source.ty().element_count()? && !source.ty().is_scalable())?;
    plan.build(ShapeCast::NAME).operand(source).replace_root()
}

fn from_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (all, at, part) = (op.operand(0).made_by(FromElements::NAME)?, fixed(&position(op, 1)?)?, op.result(0).ty());
    let count = part.element_count().unwrap_or(1) as usize;
    let first = linear_index(&shape(op.operand(0).ty())[..at.len()], &at)? * count;
    let elements = all.operands().slice(first..first + count);
    if part.is_vector() {
        plan.build(FromElements::NAME).operands(elements).replace_root()
    } else {
        plan.replace(op, elements)
    }
}

fn constant_slice<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let source = fold.op.operand(0);
    if source.ty() == fold.op.result(0).ty() {
        return Some(source.into());
    }
    let offsets = offsets(fold.op, source)?;
    gather(fold, |at| izip!(at, &offsets).map(|(index, offset)| index + offset).collect())
}

/// A slice that lies within an inserted one comes from that, and one that misses it from the destination.
fn slice_of_insertion<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (whole, ty) = (op.operand(0), op.result(0).ty());
    let insert = whole.made_by(InsertStridedSlice::NAME).filter(|insert| insert.operand(0).ty().rank() == ty.rank())?;
    let starts =
        izip!(offsets(op, whole)?, offsets(insert, whole)?).map(|(own, inserted)| own - inserted).collect_vec();
    let mut ranges = izip!(&starts, shape(ty), shape(insert.operand(0).ty()));
    plan.title("Slice the source");
    if ranges.clone().any(|(start, size, length)| start + size <= 0 || start >= length) {
        return plan.set_operand(op, 0, insert.operand(1));
    }
    require(ranges.all(|(start, size, length)| *start >= 0 && start + size <= *length))?;
    let slice = plan_slice(plan, insert.operand(0), &starts, ty);
    plan.replace_with(slice)
}

/// slice(broadcast(x)) -> broadcast(slice(x))
fn slice_of_broadcast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], ty) = (op.operand(0).operands_of(Broadcast::NAME)?, op.result(0).ty());
    if can_broadcast(source.ty(), ty) {
        return replace_with_broadcast(plan, source);
    }
    let added = shape(ty).len() - shape(source.ty()).len();
    let (wanted, starts) = (dims(ty), offsets(op, op.operand(0))?);
    let parts = izip!(dims(source.ty()), &wanted[added..], &starts[added..])
        .map(|(own, &dim, &start)| if own == (1, false) { (own, 0) } else { (dim, start) });
    let (sizes, starts): (Vec<_>, Vec<_>) = parts.unzip();
    let slice = plan_slice(plan, source, &starts, vector_of(&sizes, ty));
    replace_with_broadcast(plan, slice)
}

/// A slice of one index in the outer dimensions, and all of the inner ones, is an extraction.
fn contiguous_slice<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, ty) = (op.operand(0), op.result(0).ty());
    let (whole, sizes) = (shape(source.ty()), shape(ty));
    // The extraction indexes the dimensions up to the last that is cut, and those of size one that follow and that
    // the op lists, but leaves a vector.
    let cut = izip!(whole, sizes).rposition(|(whole, own)| whole != own)? + 1;
    let outer =
        cut + sizes[cut..].iter().take(sizes.len().saturating_sub(cut + 1)).take_while(|&&size| size == 1).count();
    let outer = outer.min(ExtractStridedSlice::cast(op)?.sizes().len().saturating_sub(1).max(cut));
    require(outer < sizes.len() && sizes[..outer].iter().all(|&size| size == 1) && !source.ty().is_scalable())?;
    let part = plan_extract(plan, source, &numbers(&offsets(op, source)?[..outer]), ty.with_shape(&sizes[outer..]));
    let reshaped = plan.op(ShapeCast::NAME, [part], ty);
    plan.replace_with(reshaped)
}
