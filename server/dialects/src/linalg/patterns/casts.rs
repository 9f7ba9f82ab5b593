//! Moves what casts know of sizes into structured ops.

use ir::{AffineMap, DYNAMIC, InsertionPoint, Op, Type, Value};
use itertools::{Itertools, izip};
use rewrite::{Hooks, Kind, Plan};

use super::Structured;
use crate::folding::shaped::{is_as_static, retype, tied_destination, uncast};
use crate::folding::{Build, require};
use crate::views::linalg::{Broadcast, Map, Reduce, Transpose};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify("LinalgOp", absorb_casts);
    hooks.pattern(Kind::Normalization, "tensor.cast", cast_destination);
    hooks.pattern(Kind::Normalization, "LinalgOp", infer_static_sizes);
}

/// Whether an op allows operands whose sizes are only compatible.
fn is_flexible(op: Op<'_>) -> bool {
    ![Map::NAME, Reduce::NAME, Transpose::NAME, Broadcast::NAME].contains(&op.name().as_str())
}

/// A cast of a result to a more static type moves to the destination.
fn cast_destination<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (result, ty) = (op.operand(0), op.result(0).ty());
    let producer = result.defining_op().filter(|producer| producer.block() == op.block() && is_flexible(*producer))?;
    require(is_as_static(ty, result.ty()))?;
    let (structured, init) = (Structured::of(producer)?, tied_destination(result)?);
    let index = structured.inputs.len() + result.index();
    require(ty.shape().is_some() && structured.maps[index].dim_positions().is_some())?;
    structured
        .loop_sizes_for(producer.operand_types().enumerate().map(|(at, old)| if at == index { ty } else { old }))?;
    plan.title("Cast the destination instead");
    plan.insert_at(InsertionPoint::Before(producer.id()));
    let init = plan.cast("tensor.cast", init, ty);
    plan.set_operand(producer, index, init);
    retype(plan, result, ty);
    Some(())
}

/// An op takes the more static sources of its cast operands, unless their sizes conflict.
fn absorb_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    op.operands().find_map(uncast)?;
    let sources = op.operands().map(|value| uncast(value).unwrap_or(value)).collect_vec();
    let (structured, own) = (Structured::of(op)?, sources.iter().map(|source| source.ty()));
    let sizes = structured.loop_sizes_for(own.clone())?;
    let types = if is_flexible(op) { own.collect() } else { with_sizes(&structured, own, &sizes)? };
    plan.title("Use the more static operands");
    set_operands(plan, &structured, &sources, &types)
}

/// The size that one operand knows for a loop holds for all others.
fn infer_static_sizes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.operand_types().any(|ty| ty.shape().is_some_and(|shape| shape.contains(&DYNAMIC))))?;
    let structured = Structured::of(op).filter(|op| op.maps.iter().all(AffineMap::is_projected_permutation))?;
    let types = with_sizes(&structured, op.operand_types(), &structured.loop_sizes()?)?;
    require(!op.operand_types().eq(types.iter().copied()))?;
    plan.title("Propagate the static sizes");
    set_operands(plan, &structured, &op.operands().collect_vec(), &types)
}

/// The types of the operands, with the sizes of the loops that index them.
fn with_sizes(op: &Structured<'_>, types: impl Iterator<Item = Type>, sizes: &[i64]) -> Option<Vec<Type>> {
    let resize = |(ty, map): (Type, &AffineMap)| {
        let shape = map.dim_positions()?.into_iter().map(|dim| sizes[dim]).collect_vec();
        Some(if shape.is_empty() { ty } else { ty.with_shape(&shape) })
    };
    types.zip(&op.maps).map(resize).collect()
}

/// Gives an op `values` as operands, cast to `types`, and its results the types of their destinations. Only tensors are
/// cast.
fn set_operands<'a>(plan: &mut Plan<'a>, op: &Structured<'a>, values: &[Value<'a>], types: &[Type]) -> Option<()> {
    for (index, old, &value, &ty) in izip!(0.., op.op.operands(), values, types) {
        require(ty == value.ty() || ty.is_tensor())?;
        if ty != old.ty() || value != old {
            let new = plan.cast("tensor.cast", value, ty);
            plan.set_operand(op.op, index, new);
        }
    }
    op.op.results().zip(&types[op.inputs.len()..]).for_each(|(result, &ty)| retype(plan, result, ty));
    Some(())
}
