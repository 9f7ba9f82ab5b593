//! Casts, sizes and destinations, which tensors and memrefs treat alike.

use ir::{DYNAMIC, InsertionPoint, Op, Type, Use, Value, Values};
use ods::{Defined, Part};
use rewrite::{Fold, Folded, Plan, Trouble, Val};

use super::{Build, Known, Match, Mixed};
use crate::memref::layout::Strided;

/// The op that casts to or from this type.
pub(crate) fn cast_op(ty: Type) -> &'static str {
    if ty.is_memref() { "memref.cast" } else { "tensor.cast" }
}

/// Whether `precise` knows all that the ranked type `vague` knows.
pub(crate) fn is_as_static(precise: Type, vague: Type) -> bool {
    let covers = |a: &[i64], b: &[i64]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || *b == DYNAMIC);
    let layouts = || {
        let (a, b) = (Strided::of(precise)?, Strided::of(vague)?);
        Some(covers(&a.strides, &b.strides) && covers(&[a.offset], &[b.offset]))
    };
    precise.shape().zip(vague.shape()).is_some_and(|(a, b)| covers(a, b))
        && precise.encoding() == vague.encoding()
        && (!precise.is_memref() || layouts() == Some(true))
}

/// A tensor type with all that it and `shape` know. A conflict leaves it as it is.
pub(crate) fn refined(ty: Type, shape: &[i64]) -> Type {
    match ty.shape() {
        _ if !ty.is_tensor() => ty,
        None => ty.with_shape(shape),
        Some(own) if ir::compatible_shapes(own, shape) => {
            ty.with_shape(&own.iter().zip(shape).map(|(&a, &b)| a.max(b)).collect::<Vec<_>>())
        }
        Some(_) => ty,
    }
}

/// The source of a cast that only forgets static information.
pub(crate) fn uncast(value: Value<'_>) -> Option<Value<'_>> {
    let [source] = value.operands_of(cast_op(value.ty()))?;
    is_as_static(source.ty(), value.ty()).then_some(source)
}

/// Replaces the root with `value`, cast to the root's type if that differs.
pub(crate) fn replace_with_cast<'a>(plan: &mut Plan<'a>, op: Op<'a>, value: impl Into<Val>) -> Option<()> {
    let ty = op.result(0).ty();
    let value = plan.cast(cast_op(ty), value, ty);
    plan.replace(op, [value])
}

/// Gives a value a more precise type. The uses that `needs_cast` picks get it cast to the type `old`.
pub(crate) fn retype_for<'a>(
    plan: &mut Plan<'a>,
    value: Value<'a>,
    [new, old]: [Type; 2],
    needs_cast: impl Fn(&Use<'a>) -> bool,
) {
    let refined = plan.set_type(value, new);
    let rigid: Vec<_> = value.uses().filter(needs_cast).collect();
    let after = value.defining_op().map(|op| InsertionPoint::After(op.id()));
    if let Some(at) = after.or_else(|| Some(InsertionPoint::Start(value.block()?.id()))).filter(|_| !rigid.is_empty()) {
        plan.insert_at(at);
        let cast = plan.cast(cast_op(old), refined, old);
        rigid.into_iter().for_each(|at| _ = plan.set_operand(at.user, at.index, cast));
    }
}

/// Gives a value a more precise type, and its users a cast to the old one. Later ops go after the cast.
pub(crate) fn retype<'a>(plan: &mut Plan<'a>, value: Value<'a>, new: Type) {
    if new != value.ty() {
        retype_for(plan, value, [new, value.ty()], |_| true);
    }
}

/// The operands into which a destination-style op writes. A tensor among them is tied to a result.
pub(crate) fn destinations(op: Op<'_>) -> Option<std::ops::Range<usize>> {
    let def = op.def().filter(|def| def.has_trait("DestinationStyleOpInterface") && rewrite::is_valid(op))?;
    ["outputs", "inits", "init", "output", "dest", "base"].into_iter().find_map(|name| match def.part(name)? {
        Part::Operand(group) => Some(ods::operand_range(op, group)),
        _ => None,
    })
}

/// The destination that a result is tied to.
pub(crate) fn tied_destination(result: Value<'_>) -> Option<Value<'_>> {
    let op = result.defining_op()?;
    op.operands().slice(destinations(op)?).filter(|init| init.ty().is_tensor()).nth(result.index())
}

/// The size of a dimension: a number, or else a new `dim` op.
pub(crate) fn size_of(plan: &mut Plan<'_>, value: Value<'_>, dimension: usize) -> Option<Mixed> {
    Some(match *value.ty().shape()?.get(dimension)? {
        DYNAMIC => {
            let (name, index) =
                (if value.ty().is_memref() { "memref.dim" } else { "tensor.dim" }, plan.index(dimension as i64));
            Mixed::Dynamic(plan.op(name, [value.into(), index], Type::index()))
        }
        size => Mixed::Static(size),
    })
}

/// Whether `size` is known to be that of a dimension of `value`.
pub(crate) fn is_size_of<'a>(size: Value<'a>, value: Value<'a>, dimension: usize) -> bool {
    let measured = size.operands_of("tensor.dim").or_else(|| size.operands_of("memref.dim"));
    measured.is_some_and(|[of, index]| of == value && index.i64() == Some(dimension as i64))
        || size.i64().is_some_and(|size| value.ty().shape().and_then(|shape| shape.get(dimension)) == Some(&size))
}

/// Folds `dim` to a static size, or to the value that `dynamic_size` finds among the operands of the defining op.
pub(crate) fn fold_dim<'a>(
    fold: &Fold<'a>,
    dynamic_size: impl Fn(Op<'a>, usize) -> Option<Value<'a>>,
) -> Option<Folded<'a>> {
    let (source, index) = (fold.op.operand(0), fold.i64(fold.op.operand(1))?);
    let shape = source.ty().shape()?;
    match usize::try_from(index).ok().and_then(|index| shape.get(index)) {
        None => {
            Some(Trouble::OutOfBounds.because(format!("dimension {index} is out of bounds for rank {}", shape.len())))
        }
        Some(&DYNAMIC) => {
            dynamic_size(source.defining_op().filter(|&op| rewrite::is_valid(op))?, index as usize).map(Folded::Value)
        }
        Some(&size) => fold.to_number(size),
    }
}

/// The one of `sizes` that gives a dynamic dimension of an op's result.
pub(crate) fn nth_dynamic<'a>(op: Op<'a>, sizes: &Values<'a>, dimension: usize) -> Option<Value<'a>> {
    sizes.get(crate::checks::dynamic_count(op.result(0).ty().shape()?.get(..dimension)?))
}

/// The result type of an op with those of its dynamic `sizes` that are constant filled in, and their positions.
pub(crate) fn with_constant_sizes(op: Op<'_>, sizes: Values<'_>) -> Option<(Type, Vec<usize>)> {
    let (ty, mut positions) = (op.result(0).ty(), Vec::new());
    let mut shape = ty.shape()?.to_vec();
    for (size, (position, value)) in shape.iter_mut().filter(|size| **size == DYNAMIC).zip(sizes.enumerate()) {
        if let Some(number) = Mixed::folded(value, 0).number() {
            *size = number;
            positions.push(position);
        }
    }
    (!positions.is_empty()).then(|| (ty.with_shape(&shape), positions))
}

/// empty(%c4) : tensor<?> -> cast(empty() : tensor<4>), for an op whose `sizes` start at operand `first`
pub(crate) fn make_sizes_static<'a>(plan: &mut Plan<'a>, op: Op<'a>, first: usize, sizes: Values<'a>) -> Option<()> {
    let (ty, positions) = with_constant_sizes(op, sizes)?;
    plan.title("Make the constant sizes static");
    plan.drop_operands(op, positions.into_iter().map(|position| first + position));
    retype(plan, op.result(0), ty);
    Some(())
}

/// Warns of a constant index outside a dimension.
pub(crate) fn check_bounds<'a>(fold: &Fold<'a>, container: Value<'a>, indices: Values<'a>) -> Option<Folded<'a>> {
    check_position(container.ty(), indices.map(|index| fold.i64(index)))
}

/// As [`check_bounds`], with each index that is known as a number.
pub(crate) fn check_position<'a>(ty: Type, position: impl Iterator<Item = Option<i64>>) -> Option<Folded<'a>> {
    position.zip(ty.shape()?).enumerate().find_map(|(dimension, (index, &size))| {
        let index = index.filter(|&index| index < 0 || (size != DYNAMIC && index >= size))?;
        Some(Trouble::OutOfBounds.because(format!("index {index} is out of bounds for dimension {dimension} of {ty}")))
    })
}
