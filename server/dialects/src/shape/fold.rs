//! Folds of the `shape` dialect.

use ir::{Attr, Attrs, DYNAMIC, Int, Type, Value};
use itertools::Itertools;
use rewrite::{Fold, Folded, Hooks};

use crate::folding::{Match, Scalar, dense, fits_any_index, propagate_poison, require};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("shape", materialize);
    hooks.fold("shape.const_shape", |fold| fold.op.attr("shape").cloned().map(Folded::Constant));
    hooks.fold("shape.const_witness", |fold| fold.op.attr("passing").cloned().map(Folded::Constant));
    hooks.fold("shape.shape_of", |fold| to_shape(fold.op.operand(0).ty().static_shape()?));
    hooks.fold("shape.to_extent_tensor", |fold| to_shape(&extents(fold, 0)?));
    hooks.fold("shape.concat", |fold| to_shape(&all_extents(fold)?.concat()));
    hooks.fold("shape.from_extents", |fold| {
        to_shape(&(0..fold.op.operands().len()).map(|at| size(fold, at)).collect::<Option<Vec<_>>>()?)
    });
    hooks.fold("shape.any", |fold| (0..fold.op.operands().len()).find_map(|at| to_shape(&extents(fold, at)?)));
    hooks.fold("shape.broadcast", |fold| to_shape(&broadcast(&all_extents(fold)?)?));
    hooks.fold("shape.split_at", split_at);
    hooks.fold("shape.rank", |fold| to_size(known_shape(fold, 0)?.len() as i64));
    hooks.fold("shape.num_elements", |fold| to_size(extents(fold, 0)?.into_iter().try_fold(1, i64::checked_mul)?));
    hooks.fold("shape.get_extent", |fold| extent(&extents(fold, 0)?, size(fold, 1)?));
    hooks.fold("shape.dim", |fold| extent(fold.op.operand(0).ty().shape()?, size(fold, 1)?));
    hooks.fold("shape.index_to_size shape.size_to_index", |fold| to_size(size(fold, 0)?));
    hooks.fold("shape.index_to_size", |fold| fold.op.operand(0).operands_of("shape.size_to_index").map(|[x]| x.into()));
    hooks.fold("shape.size_to_index", |fold| fold.op.operand(0).operands_of("shape.index_to_size").map(|[x]| x.into()));
    hooks.fold("shape.add", |fold| to_size(size(fold, 0)?.checked_add(size(fold, 1)?)?));
    hooks.fold("shape.add", |fold| (size(fold, 1)? == 0).then(|| fold.op.operand(0).into()));
    hooks.fold("shape.mul", |fold| to_size(size(fold, 0)?.checked_mul(size(fold, 1)?)?));
    hooks.fold("shape.div", |fold| {
        let operand = |at| Some(Int::new(64, size(fold, at).filter(fits_any_index)?));
        to_size(operand(0)?.checked_div_floor(&operand(1)?)?.to_i64()?)
    });
    hooks.fold("shape.add shape.mul", propagate_poison);
    hooks.fold("shape.min shape.max shape.broadcast shape.assuming_all", |fold| {
        fold.op.operands().all_equal_value().ok().map(Folded::Value)
    });
    hooks.fold("shape.shape_eq", shapes_equal);
    // A constraint that fails is left for the program to report.
    hooks.fold("shape.cstr_eq", |fold| {
        (fold.op.operands().all_equal() || all_extents(fold)?.iter().all_equal()).then(|| to_bool(true))?
    });
    hooks.fold("shape.cstr_require", |fold| fold.constant(0).cloned().map(Folded::Constant));
    hooks.fold("shape.cstr_broadcastable shape.is_broadcastable", broadcastable);
    hooks.fold("shape.assuming_all", |fold| {
        let outcomes = (0..fold.op.operands().len()).map(|at| fold.constant(at).and_then(Attr::as_bool)).collect_vec();
        (outcomes.contains(&Some(false)) || !outcomes.contains(&None))
            .then(|| to_bool(!outcomes.contains(&Some(false))))?
    });
}

fn materialize(value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
    let (name, key) = match ty.as_dialect().map(|own| own.name()) {
        Some("shape.shape") if value.as_dense().is_some() => ("shape.const_shape", "shape"),
        Some("shape.size") if value.as_int().is_some() => ("shape.const_size", "value"),
        Some("shape.witness") if value.as_bool().is_some() => ("shape.const_witness", "passing"),
        None if ty.is_tensor() && ty.rank() == Some(1) && ty.element()?.is_index() && value.ty() == Some(ty) => {
            ("shape.const_shape", "shape")
        }
        _ => return None,
    };
    Some((name, [(key, value.clone())].into_iter().collect()))
}

/// The constant that holds these extents.
pub(super) fn shape_attr(extents: &[i64]) -> Option<Attr> {
    dense(
        Type::tensor(&[extents.len() as i64], Type::index()),
        extents.iter().map(|&extent| Scalar::Int(Int::new(64, extent))),
    )
}

/// The result of broadcasting static shapes, if they are compatible.
pub(super) fn broadcast(shapes: &[Vec<i64>]) -> Option<Vec<i64>> {
    let rank = shapes.iter().map(Vec::len).max()?;
    let extent = |from_end: usize| {
        let mut sizes = shapes.iter().filter_map(|shape| shape.iter().nth_back(from_end)).filter(|&&size| size != 1);
        let first = *sizes.next().unwrap_or(&1);
        sizes.all(|&size| size == first && size != DYNAMIC).then_some(first)
    };
    (0..rank).rev().map(extent).collect()
}

/// What is statically known of the extents of a shape.
pub(super) fn static_extents(shape: Value<'_>) -> Option<Vec<i64>> {
    let measured = || Some(shape.operands_of::<1>("shape.shape_of")?[0].ty().shape()?.to_vec());
    rewrite::literal(shape)
        .and_then(|constant| constant.to_i64s())
        .or_else(measured)
        .or((shape.ty().shape() == Some(&[0])).then(Vec::new))
}

fn known_shape(fold: &Fold<'_>, operand: usize) -> Option<Vec<i64>> {
    extents(fold, operand).or_else(|| static_extents(fold.op.operand(operand)))
}

fn extents(fold: &Fold<'_>, operand: usize) -> Option<Vec<i64>> {
    fold.constant(operand)?.to_i64s().filter(|extents| !extents.contains(&DYNAMIC))
}

fn all_extents(fold: &Fold<'_>) -> Option<Vec<Vec<i64>>> {
    (0..fold.op.operands().len()).map(|operand| extents(fold, operand)).collect()
}

fn size(fold: &Fold<'_>, operand: usize) -> Option<i64> {
    fold.constant(operand)?.as_i64()
}

fn extent<'a>(shape: &[i64], index: i64) -> Option<Folded<'a>> {
    to_size(*shape.get(usize::try_from(index).ok()?).filter(|&&size| size != DYNAMIC)?)
}

fn to_shape<'a>(extents: &[i64]) -> Option<Folded<'a>> {
    shape_attr(extents).map(Folded::Constant)
}

fn to_size<'a>(size: i64) -> Option<Folded<'a>> {
    Some(Attr::index(size).into())
}

fn to_bool<'a>(holds: bool) -> Option<Folded<'a>> {
    Some(Attr::bool(holds).into())
}

/// Extents that differ only in their high bits are equal where `index` has 32 bits.
fn shapes_equal<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    if fold.op.operands().all_equal() {
        return to_bool(true);
    }
    let shapes = all_extents(fold)?;
    let mut narrow = shapes.iter().map(|shape| shape.iter().map(|&extent| extent as i32).collect_vec());
    let are_equal = shapes.iter().all_equal();
    (narrow.all_equal() == are_equal).then(|| to_bool(are_equal))?
}

/// A negative index counts from the end.
fn split_at<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (shape, index) = (extents(fold, 0)?, size(fold, 1)?);
    let (head, tail) =
        shape.split_at_checked(usize::try_from(if index < 0 { index + shape.len() as i64 } else { index }).ok()?)?;
    Some(Folded::Each(vec![to_shape(head)?, to_shape(tail)?]))
}

/// One shape is broadcastable with scalars, and with itself.
fn broadcastable<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let shapes = fold.op.operands().enumerate().unique_by(|&(_, shape)| shape).map(|(at, _)| known_shape(fold, at));
    let shapes = shapes.filter(|shape| shape.as_ref().is_none_or(|extents| !extents.is_empty())).collect_vec();
    require(shapes.len() < 2 || broadcast(&shapes.into_iter().collect::<Option<Vec<_>>>()?).is_some())?;
    to_bool(true)
}
