//! Folds and simplifications of masks.

use itertools::{Itertools, izip};
use rewrite::Hooks;

use super::*;
use crate::folding::{Build, Known, Match, either_order, regions::replace_with_region, require};
use crate::views::vector::{ConstantMask, CreateMask, Mask, ShapeCast, Transpose};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(ConstantMask::NAME, |fold| fold.to_splat(uniform_mask(fold.op.result(0))?));
    hooks.simplify(CreateMask::NAME, constant_bounds);
    hooks.simplify(Transpose::NAME, |op, plan| {
        let (bounds, order) = (bounds(op.operand(0))?, Transpose::cast(op)?.permutation());
        require(!order.is_empty())?;
        replace_with_mask(plan, op, &order.iter().map(|&from| bounds[from as usize]).collect_vec())
    });
    hooks.simplify(ShapeCast::NAME, drop_unit_dimensions);
    hooks.simplify(ExtractStridedSlice::NAME, slice_of_mask);
    hooks.simplify(Extract::NAME, row_of_mask);
    hooks.simplify(Mask::NAME, needless_mask);
}

/// How many leading indices of each dimension a mask sets.
fn bounds(mask: Value<'_>) -> Option<Vec<Mixed>> {
    let computed = || Some(mask.made_by(CreateMask::NAME)?.operands().map(Mixed::from).collect());
    mask.made_by(ConstantMask::NAME)
        .and_then(ConstantMask::cast)
        .map(|op| numbers(&op.mask_dim_sizes()))
        .or_else(computed)
}

fn constant(mask: Value<'_>, bound: Mixed) -> Option<i64> {
    if let Mixed::Dynamic(value) = bound { mask.with(value.id).i64() } else { bound.number() }
}

/// Whether all of a mask is set, or none of it; `None` for any other.
pub(super) fn uniform_mask(mask: Value<'_>) -> Option<bool> {
    if let Some(bit) = mask.int() {
        return Some(!bit.is_zero());
    }
    let bounds = bounds(mask)?;
    if bounds.iter().any(|&bound| constant(mask, bound).is_some_and(|bound| bound <= 0)) {
        return Some(false);
    }
    let sizes = shape(mask.ty()).iter().chain([&1]);
    izip!(bounds, sizes).all(|(bound, &size)| bound.number() >= Some(size)).then_some(true)
}

fn replace_with_mask<'a>(plan: &mut Plan<'a>, op: Op<'a>, bounds: &[Mixed]) -> Option<()> {
    let Some(sizes) = bounds.iter().map(|bound| bound.number()).collect::<Option<Vec<_>>>() else {
        let values = bounds.iter().map(|bound| bound.value(plan)).collect_vec();
        return plan.build(CreateMask::NAME).operands(values).replace_root();
    };
    let limits = shape(op.result(0).ty()).iter().chain([&1]);
    let sizes = izip!(&sizes, limits)
        .map(|(&size, &limit)| if sizes.iter().any(|&size| size <= 0) { 0 } else { size.min(limit) });
    plan.build(ConstantMask::NAME).attr("mask_dim_sizes", Attr::int_array(64, sizes)).replace_root()
}

/// A mask of constant bounds is constant. A scalable dimension must be empty, or set up to a multiple of `vscale`.
fn constant_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let bound = |(value, (size, is_scalable)): (Value<'a>, (i64, bool))| match value.i64() {
        Some(bound) => (!is_scalable || bound <= 0).then_some(bound),
        None => {
            let factors = value.operands_of("arith.muli").filter(|_| is_scalable)?;
            either_order(factors, |scale, factor| scale.made_by("vector.vscale").and(factor.i64()))
                .filter(|&factor| factor >= size)
        }
    };
    let sizes = izip!(op.operands(), dims(op.result(0).ty()).into_iter().chain([(1, false)]))
        .map(bound)
        .collect::<Option<Vec<_>>>()?;
    replace_with_mask(plan, op, &numbers(&sizes))
}

/// A shape cast that drops trailing dimensions of size one, which the mask sets, gives a shorter mask.
fn drop_unit_dimensions<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (mask, kept) = (op.operand(0), dims(op.result(0).ty()));
    let (bounds, all) = (bounds(mask)?, dims(mask.ty()));
    require(!kept.is_empty() && all.strip_prefix(&kept[..])?.iter().all(|&dim| dim == (1, false)))?;
    require(bounds[kept.len()..].iter().all(|&bound| constant(mask, bound) >= Some(1)))?;
    replace_with_mask(plan, op, &bounds[..kept.len()])
}

fn slice_of_mask<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (bounds, offsets) = (bounds(op.operand(0))?, offsets(op, op.operand(0))?);
    let shift = |(bound, offset): (Mixed, i64)| match bound {
        Mixed::Static(size) => Mixed::Static(size - offset),
        Mixed::Dynamic(_) if offset == 0 => bound,
        Mixed::Dynamic(size) => {
            let offset = plan.index(offset);
            Mixed::Dynamic(plan.op("arith.subi", [size, offset], Type::index()))
        }
    };
    let shifted = izip!(bounds, offsets).map(shift).collect_vec();
    replace_with_mask(plan, op, &shifted)
}

/// A row of a mask is the mask of its other dimensions if it lies within the bounds, and else empty.
fn row_of_mask<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (mask, at, ty) = (op.operand(0), position(op, 1)?, op.result(0).ty());
    let bounds = bounds(mask).filter(|_| ty.is_vector())?;
    let is_inside = |(index, &bound, (size, is_scalable)): (&Mixed, &Mixed, (i64, bool))| match (
        index.number(),
        constant(mask, bound)?,
    ) {
        (Some(index), bound) => Some(index < bound),
        (None, bound) => (bound <= 0 || (bound >= size && !is_scalable)).then_some(bound > 0),
    };
    let outcomes = izip!(&at, &bounds, dims(mask.ty())).map(is_inside).collect_vec();
    if outcomes.contains(&Some(false)) || uniform_mask(mask) == Some(false) {
        let empty = plan.splat(false, ty)?;
        return plan.replace_with(empty);
    }
    (!outcomes.contains(&None)).then(|| replace_with_mask(plan, op, &bounds[at.len()..]))?
}

/// A mask that is all set, or that covers no op, is not needed.
fn needless_mask<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Mask::cast(op)?;
    let body = view.mask_region().single_block()?;
    require(body.first_op() == body.last_op() || uniform_mask(view.mask()) == Some(true))?;
    plan.title("Remove the mask");
    match (view.passthru(), body.first_op()?) {
        (Some(passthru), last) if Some(last) == body.last_op() => {
            plan.build("arith.select").operands([view.mask(), last.operands().first()?, passthru]).replace_root()
        }
        _ => replace_with_region(plan, op, view.mask_region(), &[]),
    }
}
