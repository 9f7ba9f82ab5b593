//! Folds and simplifications of broadcasts, transposes, shape casts, shuffles and bit casts.

use ir::{Dense, Int};
use itertools::{Itertools, izip};
use rewrite::Hooks;

use super::*;
use crate::folding::{Known, Match, generate, poison, require};
use crate::views::vector::{BitCast, FromElements, Interleave, ShapeCast, Shuffle, Transpose};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold("vector.broadcast vector.shape_cast vector.bitcast", |fold| Some(fold.op.operand(0).into()));
    hooks.fold("vector.broadcast vector.transpose", |fold| fold.to_splat(fold.scalar(fold.op.operand(0))?));
    hooks.fold(ShapeCast::NAME, |fold| {
        Elements::of_operand(fold, 0)?.reshaped(fold.op.result(0).ty()).map(Folded::Constant)
    });
    hooks.fold(Transpose::NAME, |fold| keeps_order(fold.op).then(|| fold.op.operand(0).into()));
    hooks.fold(BitCast::NAME, bitcast_splat);
    hooks.fold(Shuffle::NAME, shuffle_to_operand);
    hooks.fold(Shuffle::NAME, shuffle_constants);
    hooks.simplify("vector.broadcast vector.shape_cast vector.bitcast", skip_inner);
    hooks.simplify(ShapeCast::NAME, reshape_of_broadcast);
    hooks.simplify(Transpose::NAME, merge_transposes);
    hooks.simplify(Transpose::NAME, transpose_of_broadcast);
    hooks.simplify(Transpose::NAME, transpose_of_reshape);
    hooks.simplify("vector.transpose vector.shape_cast", rearrange_elements);
    hooks.simplify(Shuffle::NAME, simpler_shuffle);
}

/// Whether a transpose moves only dimensions of size one.
fn keeps_order(op: Op<'_>) -> bool {
    let sizes = dims(op.operand(0).ty());
    Transpose::cast(op)
        .is_some_and(|op| op.permutation().into_iter().filter(|&from| sizes[from as usize] != (1, false)).is_sorted())
}

/// Two broadcasts, shape casts or bit casts are one. A shape cast also sees through a transpose that keeps the order,
/// and a broadcast through a shape cast that only adds or drops leading ones.
fn skip_inner<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = op.operand(0).defining_op().filter(|&inner| rewrite::is_valid(inner))?;
    let significant = |ty| dims(ty).into_iter().skip_while(|&dim| dim == (1, false)).collect_vec();
    require(match (op.name().as_str(), inner.name().as_str()) {
        (ShapeCast::NAME, Transpose::NAME) => keeps_order(inner),
        (Broadcast::NAME, ShapeCast::NAME) => {
            significant(inner.operand(0).ty()) == significant(op.operand(0).ty())
                && can_broadcast(inner.operand(0).ty(), op.result(0).ty())
        }
        (own, earlier) => own == earlier,
    })?;
    plan.title(format!("Skip the {}", inner.name()));
    plan.set_operand(op, 0, inner.operand(0))
}

/// shape_cast(broadcast(x)) -> shape_cast(x) if nothing was repeated, or broadcast(x) if it is repeated as a whole
fn reshape_of_broadcast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], between, ty) = (op.operand(0).operands_of(Broadcast::NAME)?, op.operand(0).ty(), op.result(0).ty());
    let size = |ty: Type| (ty.element_count(), ty.scalable_dims().iter().filter(|&&is_scalable| is_scalable).count());
    if size(source.ty()) == size(ty) {
        plan.title("Skip the vector.broadcast");
        return plan.set_operand(op, 0, source);
    }
    let block = dims(source.ty()).into_iter().skip_while(|&dim| dim == (1, false)).collect_vec();
    require(dims(between).ends_with(&block) && dims(ty).ends_with(&block) && can_broadcast(source.ty(), ty))?;
    replace_with_broadcast(plan, source)
}

fn merge_transposes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = Transpose::cast(op.operand(0).made_by(Transpose::NAME)?)?;
    let first = inner.permutation();
    plan.title("Merge the transposes");
    plan.set_attr(
        op,
        "permutation",
        Attr::int_array(64, Transpose::cast(op)?.permutation().iter().map(|&from| first[from as usize])),
    );
    plan.set_operand(op, 0, inner.vector())
}

/// A transpose that moves only broadcast dimensions is a broadcast.
fn transpose_of_broadcast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], order) = (op.operand(0).operands_of(Broadcast::NAME)?, Transpose::cast(op)?.permutation());
    let added = order.len() - shape(source.ty()).len();
    let stays = |(at, dim): (usize, (i64, bool))| dim == (1, false) || order[added + at] == (added + at) as i64;
    dims(source.ty()).into_iter().enumerate().all(stays).then(|| replace_with_broadcast(plan, source))?
}

fn transpose_of_reshape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = op.operand(0).operands_of::<1>(ShapeCast::NAME).filter(|_| keeps_order(op))?;
    plan.build(ShapeCast::NAME).operands(source).replace_root()
}

/// A rearranged list of elements is another list.
fn rearrange_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (list, from, to) =
        (op.operand(0).made_by(FromElements::NAME)?, shape(op.operand(0).ty()), shape(op.result(0).ty()));
    let order = Transpose::cast(op).map(Transpose::permutation);
    let source = |index: usize| {
        let Some(order) = &order else { return Some(index) };
        let at = izip!(order, delinearize(index as i64, to)).sorted().map(|(_, step)| step).collect_vec();
        crate::folding::linear_index(from, &at)
    };
    let elements =
        (0..list.operands().len()).map(|index| Some(list.operand(source(index)?))).collect::<Option<Vec<_>>>()?;
    plan.build(FromElements::NAME).operands(elements).replace_root()
}

/// A splat is still one where each new element is a whole number of old ones.
fn bitcast_splat<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (bits, ty) = (fold.scalar(fold.op.operand(0))?.bits(), fold.op.result(0).ty());
    let width = ty.element()?.width().filter(|&width| width <= 128 && width.checked_rem(bits.width()) == Some(0))?;
    require(!fold.op.operand(0).ty().element()?.is_index())?;
    let one = bits.resize(width, ir::Sign::Unsigned);
    let all =
        (0..width).step_by(bits.width() as usize).fold(Int::zero(width), |all, shift| all.or(&one.shift_left(shift)));
    Some(Attr::dense(ty, Dense::from_ints(width, [all])).into())
}

/// A shuffle that picks all of one operand in order is that operand.
fn shuffle_to_operand<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, mut first) = (Shuffle::cast(fold.op)?, 0);
    let whole = [op.v1(), op.v2()].into_iter().find(|operand| {
        let length = shape(operand.ty()).first().copied().unwrap_or(1);
        first += length;
        op.mask().into_iter().eq(first - length..first)
    });
    whole.map(Folded::Value)
}

/// Any element will do for a poison one.
fn shuffle_constants<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, is_poison) = (Shuffle::cast(fold.op)?, [is_poison(fold.constant(0)?), is_poison(fold.constant(1)?)]);
    if is_poison == [true, true] {
        return poison().map(Folded::Constant);
    }
    let (&[length], mask) = (shape(op.v1().ty()), op.mask()) else { return None };
    let sides = [0, 1].map(|side| Elements::of_operand(fold, side));
    require(izip!(&sides, is_poison).all(|(side, is_poison)| side.is_some() || is_poison))?;
    let filler = sides.iter().flatten().next()?.get(0);
    let element = |at: &[i64]| {
        let from = mask[at[0] as usize];
        let (side, index) = if from < length { (&sides[0], from) } else { (&sides[1], from - length) };
        side.as_ref().and_then(|side| side.at(&[index])).or_else(|| Some(filler.clone()))
    };
    generate(op.vector().ty(), fold.effort, element).map(Folded::Constant)
}

/// Some shuffles are a broadcast or an interleave.
fn simpler_shuffle<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (shuffle, [a, b]) = (Shuffle::cast(op)?, [op.operand(0), op.operand(1)]);
    let (mask, ty) = (shuffle.mask(), a.ty());
    let scalars = [a, b]
        .map(|side| side.operands_of(Broadcast::NAME).map(|[source]| source).filter(|source| !source.ty().is_vector()));
    match (shape(ty), &mask[..], scalars) {
        ([], &[side @ (0 | 1)], _) => replace_with_broadcast(plan, op.operand(side as usize)),
        (_, _, [Some(x), Some(y)]) if x == y => replace_with_broadcast(plan, x),
        ([] | [_], ..) if ty == b.ty() => {
            let length = ty.element_count()?;
            require(mask.iter().copied().eq((0..length).flat_map(|index| [index, length + index])))?;
            plan.build(Interleave::NAME).operands([a, b]).replace_root()
        }
        _ => None,
    }
}
