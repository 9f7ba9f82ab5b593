//! The rules of the `vector` ops, and the result types that follow from their operands.

mod contract;
mod masks;
pub(crate) mod memory;
mod slices;

use ir::TypeKind;
use ods::{Datum, Signature, Types};

use crate::{checks::*, views::vector::*};

/// The size of a dimension, and whether it is scalable.
pub(crate) type Dim = (i64, bool);

pub(crate) fn register(hooks: &mut Hooks) {
    contract::register(hooks);
    masks::register(hooks);
    memory::register(hooks);
    slices::register(hooks);
    hooks.op::<BitCast>(bitcast);
    hooks.op::<Broadcast>(broadcast);
    hooks.op::<ShapeCast>(shape_cast);
    hooks.op::<Shuffle>(shuffle);
    hooks.op::<Transpose>(transpose);
    hooks.op::<Reduction>(|op| {
        let (rank, ty, kind) = (rank(op.vector())?, op.dest().ty(), op.kind());
        ensure!(rank <= 1, op.on_operand(0), "unsupported reduction rank: {rank}");
        ensure!(can_combine(kind, ty), op, "unsupported reduction type ''{ty}'' for kind '{}'", kind.keyword());
        Ok(())
    });
    hooks.op::<MultiDimReduction>(|op| {
        let (source, dest) = (op.source().ty(), op.dest().ty());
        let wanted = reduced(source, &op.reduction_dims());
        ensure!(
            dest == wanted,
            op.on_result(0),
            "destination type '{dest}' is incompatible with source type '{source}'"
        );
        Ok(())
    });
    hooks.op::<Scan>(scan);
    hooks.op::<ScalableInsert>(|op| {
        let is_aligned = op.pos().checked_rem(product(shape(op.value_to_store())?)) == Some(0);
        ensure!(is_aligned, op.on_attr("pos"), "failed to verify that position is a multiple of the source length.");
        Ok(())
    });
    hooks.op::<Deinterleave>(|op| {
        ensure!(
            shape(op.source())?.last().known()? % 2 == 0,
            op.on_operand(0),
            "failed to verify that the trailing dimension of the source vector has an even number of elements"
        );
        Ok(())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("vector.interleave.result", |x| with_last_size(&x[0], |size| size.checked_mul(2)));
    hooks.function("vector.deinterleave.res1", |x| with_last_size(&x[0], |size| Some((size / 2).max(1))));
    hooks.infer(&[Extract::NAME], |op| {
        let (source, depth) = (op.operand("source").known()?, op.ints("static_position").known()?.len());
        inferred(vector_or_scalar(dims(source).skip(depth), source))
    });
    hooks.compatible_results(&[Extract::NAME], |a, b| {
        let holds = |vector: Type, scalar: Type| {
            vector.is_vector() && vector.shape() == Some(&[1]) && vector.element() == Some(scalar)
        };
        matches!((a, b), (&[a], &[b]) if holds(a, b) || holds(b, a))
    });
    hooks.infer(&[MultiDimReduction::NAME], |op| inferred(op.operand("acc").known()?));
    hooks.infer(&[Shuffle::NAME], infer_shuffle);
    hooks.infer(&[ToElements::NAME], |op| {
        let source = op.operand("source").known()?;
        let count = source.element_count().filter(|&count| count <= 1 << 20).known()?;
        Ok(Some(Types::from_elem(source.element_or_self(), count as usize)))
    });
}

pub(crate) fn dims(ty: Type) -> impl DoubleEndedIterator<Item = Dim> + ExactSizeIterator + Clone {
    ty.shape().unwrap_or_default().iter().copied().zip(ty.scalable_dims().iter().copied())
}

pub(crate) fn vector(dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let (shape, scalable): (Vec<_>, Vec<_>) = dims.into_iter().unzip();
    Type::new(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element })
}

/// A vector with the elements of `like`, or one such element if there are no dimensions.
fn vector_or_scalar(dims: impl Iterator<Item = Dim>, like: Type) -> Type {
    let mut dims = dims.peekable();
    if dims.peek().is_some() { vector(dims, like.element_or_self()) } else { like.element_or_self() }
}

fn inferred(ty: Type) -> Checked<Option<Types>> {
    Ok(Some([ty].into_iter().collect()))
}

fn with_last_size<'a>(source: &Datum<'a>, change: fn(i64) -> Option<i64>) -> Datum<'a> {
    let changed = |source: Type| {
        let mut dims = dims(source).collect_vec();
        let (size, is_scalable) = dims.pop().unwrap_or((1, false));
        Some(vector(dims.into_iter().chain([(change(size)?, is_scalable)]), source.element()?))
    };
    source.as_type().and_then(changed).into()
}

fn infer_shuffle(op: &Signature<'_>) -> Checked<Option<Types>> {
    let (first, length) = (op.operand("v1").known()?, op.ints("mask").known()?.len().max(1));
    inferred(vector([(length as i64, false)].into_iter().chain(dims(first).skip(1)), first.element_or_self()))
}

fn reduced(source: Type, reduced_dims: &[i64]) -> Type {
    vector_or_scalar((0..).zip(dims(source)).filter(|(at, _)| !reduced_dims.contains(at)).map(|(_, dim)| dim), source)
}

fn can_combine(kind: CombiningKind, element: Type) -> bool {
    match kind.keyword() {
        "add" | "mul" => element.is_int_or_index() || element.is_float(),
        keyword if keyword.ends_with('f') => element.is_float(),
        _ => element.is_int_or_index(),
    }
}

fn bitcast(op: BitCast<'_>) -> Checked {
    let (from, to) = (shape(op.source())?, shape(op.result())?);
    if let Some(dim) = from.iter().zip(to).take(from.len().saturating_sub(1)).position(|(a, b)| a != b) {
        fail!(op.on_result(0), "dimension size mismatch at: {dim}");
    }
    let bits = |value, shape: &[i64]| Some(times(element(value).storage_width()?.into(), *shape.last().unwrap_or(&1)));
    let what = if from.is_empty() { "0-D vector element types" } else { "minor 1-D vectors" };
    let are_equal = bits(op.source(), from).known()? == bits(op.result(), to).known()?;
    ensure!(are_equal, op.on_result(0), "source/result bitwidth of the {what} must be equal");
    Ok(())
}

fn broadcast(op: Broadcast<'_>) -> Checked {
    let (source, result) = (op.source().ty(), op.vector().ty());
    if Some(source) == result.element() {
        return Ok(());
    }
    ensure!(source.is_vector(), op.on_operand(0), "source type is not a vector");
    ensure!(source.rank() <= result.rank(), op.on_operand(0), "source rank higher than destination rank");
    let spell = |(size, is_scalable): Dim| if is_scalable { format!("[{size}]") } else { size.to_string() };
    for (from, to) in dims(source).rev().zip(dims(result).rev()).rev() {
        ensure!(
            from == to || from == (1, false),
            op.on_operand(0),
            "dimension mismatch ({} vs. {})",
            spell(from),
            spell(to)
        );
    }
    Ok(())
}

fn shape_cast(op: ShapeCast<'_>) -> Checked {
    let (source, result) = (op.source().ty(), op.result().ty());
    ensure!(source.element() == result.element(), op.on_result(0), "has different source and result element types");
    let (from, to) = (source.element_count().known()?, result.element_count().known()?);
    ensure!(from == to, op.on_result(0), "has different number of elements at source ({from}) and result ({to})");
    let [from, to] = [source, result].map(|ty| dims(ty).filter(|&(_, is_scalable)| is_scalable).count());
    ensure!(from == to, op.on_result(0), "has different number of scalable dims at source ({from}) and result ({to})");
    Ok(())
}

fn shuffle(op: Shuffle<'_>) -> Checked {
    let (first, second, result, mask) = (shape(op.v1())?, shape(op.v2())?, shape(op.vector())?, op.mask());
    ensure!(first.len() == second.len() && result.len() == first.len().max(1), op, "rank mismatch");
    ensure!(first.is_empty() || (first[1..] == result[1..] && second[1..] == result[1..]), op, "dimension mismatch");
    ensure!(!mask.is_empty(), op.on_attr("mask"), "invalid mask length");
    ensure!(mask.len() as i64 == result[0], op.on_attr("mask"), "mask length mismatch");
    let count = plus(*first.first().unwrap_or(&1), *second.first().unwrap_or(&1));
    if let Some(at) = mask.iter().position(|index| !(-1..count).contains(index)) {
        fail!(op.on_attr("mask"), "mask index #{} out of range", at + 1);
    }
    Ok(())
}

fn transpose(op: Transpose<'_>) -> Checked {
    let (source, result, order) = (shape(op.vector())?, shape(op.result())?, op.permutation());
    let (rank, site) = (result.len(), || op.on_attr("permutation"));
    ensure!(source.len() == rank, op.on_result(0), "vector result rank mismatch: {rank}");
    ensure!(order.len() == rank, site(), "transposition length mismatch: {}", order.len());
    let mut is_seen = vec![false; rank];
    for (&index, &size) in order.iter().zip(result) {
        let Some(dim) = position(index, rank) else { fail!(site(), "transposition index out of range: {index}") };
        ensure!(!std::mem::replace(&mut is_seen[dim], true), site(), "duplicate position index: {dim}");
        ensure!(size == source[dim], op.on_result(0), "dimension size mismatch at: {dim}");
    }
    Ok(())
}

fn scan(op: Scan<'_>) -> Checked {
    let (mut wanted, initial, dim) = (shape(op.source())?.to_vec(), shape(op.initial_value())?, op.reduction_dim());
    let rank = wanted.len();
    ensure!(dim < rank as i64, op.on_attr("reduction_dim"), "reduction dimension {dim} has to be less than {rank}");
    ensure!(
        initial.len() + 1 == rank,
        op.on_operand(1),
        "initial value rank {} has to be equal to {}",
        initial.len(),
        rank as i64 - 1
    );
    position(dim, rank).map(|dim| wanted.remove(dim));
    ensure!(wanted == initial, op.on_operand(1), "incompatible input/initial value shapes");
    let (ty, kind) = (element(op.dest()), op.kind());
    ensure!(can_combine(kind, ty), op, "unsupported reduction type '{ty}' for kind '{}'", kind.keyword());
    Ok(())
}
