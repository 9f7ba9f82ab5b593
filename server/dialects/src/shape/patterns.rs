//! Simplifications of the `shape` dialect.

use ir::{DYNAMIC, Op, Type, Value};
use itertools::Itertools;
use rewrite::{Hooks, Kind, Plan, Val};

use super::fold::{broadcast, shape_attr, static_extents};
use crate::folding::regions::replace_with_region;
use crate::folding::shaped::{retype, uncast};
use crate::folding::{Build, Match, require};
use crate::views::shape::{Assuming, AssumingAll, Broadcast, ConstShape, CstrBroadcastable, ShapeOf};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks
        .simplify("shape.broadcast shape.cstr_broadcastable shape.is_broadcastable shape.assuming_all", fewer_operands);
    hooks.simplify(Broadcast::NAME, broadcast_of_one);
    hooks.simplify(Broadcast::NAME, merge_constants);
    hooks.pattern(Kind::Normalization, Broadcast::NAME, known_rank);
    hooks.simplify(AssumingAll::NAME, implied_constraints);
    hooks.simplify(AssumingAll::NAME, merge_equalities);
    hooks.simplify(Assuming::NAME, |op, plan| {
        plan.title("Inline the region");
        rewrite::literal(op.operand(0))?.as_bool()?.then(|| replace_with_region(plan, op, op.region(0), &[]))?
    });
    hooks.simplify(ShapeOf::NAME, shape_of_reshape);
    // A constant shape has a static length, which may need a cast.
    hooks.simplify(ShapeOf::NAME, |op, plan| {
        let extents = shape_attr(op.operand(0).ty().static_shape()?)?;
        let shape = plan.constant(&extents, extents.ty()?)?;
        replace_with_shape(plan, op, shape)
    });
    hooks.simplify("tensor.cast", cast_of_shape);
    hooks.simplify("tensor.extract", |op, plan| {
        let [source] = op.operand(0).operands_of(ShapeOf::NAME)?;
        source
            .ty()
            .is_tensor()
            .then(|| plan.build("tensor.dim").operands([source, op.operands().nth(1)?]).replace_root())?
    });
}

/// Drops repeated operands, scalar shapes and witnesses that hold; looks through casts and nested conjunctions.
fn fewer_operands<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_OPERANDS: usize = 256;
    let parts = |value: Value<'a>| match value.made_by(AssumingAll::NAME).filter(|&inner| inner != op) {
        Some(inner) => inner.operands().collect(),
        None => vec![uncast(value).unwrap_or(value)],
    };
    let is_idle = |value: &Value<'a>| {
        static_extents(*value).is_some_and(|extents| extents.is_empty())
            || rewrite::literal(*value).and_then(|holds| holds.as_bool()) == Some(true)
    };
    let kept = op.operands().flat_map(parts).unique().filter(|value| !is_idle(value)).collect_vec();
    let least = if op.name() == CstrBroadcastable::NAME { 2 } else { 1 };
    require((least..MAX_OPERANDS).contains(&kept.len()) && !op.operands().eq(kept.iter().copied()))?;
    plan.title("Drop the needless operands");
    plan.set_operands(op, kept)
}

/// Replaces the root with a shape of another type.
fn replace_with_shape<'a>(plan: &mut Plan<'a>, op: Op<'a>, shape: Val) -> Option<()> {
    let ty = op.result(0).ty();
    require(
        ty.shape().zip(shape.ty.shape()).is_none_or(|(a, b)| ir::compatible_shapes(a, b))
            && (shape.ty.is_tensor() || !ty.is_tensor()),
    )?;
    let shape = plan.cast(if ty.is_tensor() { "tensor.cast" } else { "shape.from_extent_tensor" }, shape, ty);
    plan.replace_with(shape)
}

fn broadcast_of_one<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    replace_with_shape(plan, op, op.operands().exactly_one().ok()?.into())
}

fn merge_constants<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (constants, others): (Vec<_>, Vec<_>) =
        op.operands().partition(|shape| shape.made_by(ConstShape::NAME).is_some());
    require(constants.len() > 1)?;
    let merged = shape_attr(&broadcast(&constants.into_iter().map(static_extents).collect::<Option<Vec<_>>>()?)?)?;
    let merged = plan.constant(&merged, merged.ty()?)?;
    plan.title("Merge the constant shapes");
    plan.set_operands(op, others.into_iter().map(Val::from).chain([merged]))
}

/// The rank of a broadcast is the greatest of its operands'.
fn known_rank<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.result(0).ty().shape()? == [DYNAMIC])?;
    let rank = op.operand_types().map(Type::element_count).collect::<Option<Vec<_>>>()?.into_iter().max()?;
    plan.title("Make the rank static");
    retype(plan, op.result(0), op.result(0).ty().with_shape(&[rank]));
    Some(())
}

/// Shapes that are broadcastable together are so in any selection.
fn implied_constraints<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let shapes = |witness: Value<'a>| Some(witness.made_by(CstrBroadcastable::NAME)?.operands().collect_vec());
    let implies = |a: Value<'a>, b: Value<'a>| {
        shapes(a).zip(shapes(b)).is_some_and(|(all, some)| some.iter().all(|shape| all.contains(shape)))
    };
    let implied = op.operands().take(64).position(|b| op.operands().take(64).any(|a| a != b && implies(a, b)))?;
    plan.title("Drop the implied constraint");
    plan.drop_operands(op, [implied])
}

/// Equalities that share a shape are one equality.
fn merge_equalities<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let mut shapes = Vec::new();
    for witness in op.operands() {
        let own = witness.made_by("shape.cstr_eq")?.operands();
        require(shapes.is_empty() || own.clone().any(|shape| shapes.contains(&shape)))?;
        shapes.extend(own);
    }
    plan.build("shape.cstr_eq").operands(shapes).replace_root()
}

/// shape_of(reshape(x, shape)) -> shape
fn shape_of_reshape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [_, shape] = op.operand(0).operands_of("tensor.reshape").filter(|_| op.result(0).ty().is_tensor())?;
    let shape = plan.cast("arith.index_cast", shape, shape.ty().with_element(Type::index()));
    replace_with_shape(plan, op, shape)
}

/// The shape of a ranked value, and a constant shape, can have the type that they are cast to.
fn cast_of_shape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (shape, ty) = (op.operand(0), op.result(0).ty());
    let source = shape
        .made_by(ShapeOf::NAME)
        .or_else(|| shape.made_by(ConstShape::NAME).filter(|_| ty.static_shape().is_some()))?;
    require(ir::compatible_shapes(ty.shape()?, &[static_extents(shape)?.len() as i64]))?;
    plan.build_like(source).operands(source.operands()).replace_root()
}
