//! Folds of the `tensor` dialect.

use ir::{Attr, AttrKind, DYNAMIC, Dense, Float, Op, Value};
use rewrite::{Effort, Fold, Folded, Hooks};

use super::patterns::crops;
use crate::folding::shaped::{check_bounds, fold_dim, is_size_of, nth_dynamic};
use crate::folding::window::{Window, check_slice, slice_size};
use crate::folding::{Elements, Known, Match, Scalar, dense, is_same, linear_index, require, statics};
use crate::views::tensor::{
    Concat, Dim, Extract, ExtractSlice, FromElements, Insert, InsertSlice, Pad, Reshape, Splat,
};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.fold(Dim::NAME, |fold| fold_dim(fold, dynamic_size));
    hooks.fold("tensor.rank memref.rank", |fold| fold.to_number(fold.op.operand(0).ty().rank()? as i64));
    hooks.fold(Extract::NAME, |fold| {
        Extract::cast(fold.op).and_then(|op| check_bounds(fold, op.tensor(), op.indices()))
    });
    hooks.fold(Insert::NAME, |fold| Insert::cast(fold.op).and_then(|op| check_bounds(fold, op.dest(), op.indices())));
    hooks.fold(ExtractSlice::NAME, |fold| check_slice(fold.op, fold.op.operand(0)));
    hooks.fold(InsertSlice::NAME, |fold| check_slice(fold.op, fold.op.operand(1)));
    hooks.fold(Extract::NAME, extract);
    // Inserting a splat's own element changes nothing.
    hooks.fold(Insert::NAME, |fold| {
        (fold.scalar(fold.op.operand(0))? == fold.scalar(fold.op.operand(1))?).then(|| fold.op.operand(1).into())
    });
    hooks.fold(FromElements::NAME, from_elements);
    hooks.fold(Splat::NAME, |fold| fold.to_splat(fold.scalar(fold.op.operand(0))?));
    hooks.fold("tensor.extract_slice tensor.gather", |fold| fold.to_splat(fold.scalar(fold.op.operand(0))?));
    hooks.fold("tensor.reshape tensor.expand_shape tensor.collapse_shape", |fold| {
        Elements::of_operand(fold, 0)?.reshaped(fold.op.result(0).ty()).map(Folded::Constant)
    });
    hooks.fold(Reshape::NAME, reshape_to_own_shape);
    hooks.fold(ExtractSlice::NAME, extract_slice);
    hooks.fold(ExtractSlice::NAME, slice_of_constant);
    hooks.fold(InsertSlice::NAME, insert_slice);
    hooks.fold(Concat::NAME, |fold| (fold.op.operands().len() == 1).then(|| fold.op.operand(0).into()));
    // Padding that keeps a static shape adds nothing.
    hooks.fold(Pad::NAME, |fold| {
        Pad::cast(fold.op)
            .filter(|&op| !op.nofold() && !crops(op) && op.source().ty().static_shape().is_some())
            .map(|op| op.source().into())
    });
    hooks.speculation("tensor.dim memref.dim", |op| {
        let rank = op.operands().first().and_then(|source| source.ty().rank());
        op.operands()
            .get(1)
            .and_then(Match::i64)
            .zip(rank)
            .is_some_and(|(index, rank)| (0..rank as i64).contains(&index))
    });
}

fn dynamic_size<'a>(op: Op<'a>, dimension: usize) -> Option<Value<'a>> {
    match op.name().as_str() {
        "tensor.empty" | "tensor.generate" => nth_dynamic(op, &op.operands(), dimension),
        "bufferization.alloc_tensor" => nth_dynamic(op, &ods::operand_group(op, 0), dimension),
        ExtractSlice::NAME => slice_size(op, &Window::of(op)?.kept(op.result(0).ty(), |_, _| true)?, dimension),
        _ => None,
    }
}

fn extract<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Extract::cast(fold.op)?;
    let (tensor, position) = (op.tensor(), op.indices().map(|index| fold.i64(index)).collect::<Option<Vec<_>>>());
    if let Some(constant) = fold.constant(0) {
        return element_of(fold, constant, position.as_deref()).map(Folded::Constant);
    }
    if let Some(insert) = tensor.made_by(Insert::NAME).and_then(Insert::cast) {
        return insert.indices().zip(op.indices()).all(|(a, b)| is_same(a, b)).then(|| insert.scalar().into());
    }
    let index = linear_index(tensor.ty().shape()?, &position?)?;
    tensor.made_by(FromElements::NAME)?.operands().get(index).map(Folded::Value)
}

/// An element of a constant tensor or vector. The position need not be known if all are the same.
pub(crate) fn element_of(fold: &Fold<'_>, constant: &Attr, position: Option<&[i64]>) -> Option<Attr> {
    let ty = constant.ty()?;
    let (element, index) = (ty.element()?, || linear_index(ty.shape()?, position?));
    match (constant.kind(), element.complex_element()) {
        (AttrKind::Dense(_, parts), Some(part)) => {
            let (index, kind) = (if parts.is_splat() { 0 } else { index()? }, part.float_kind()?);
            Some(Attr::array([0, 1].map(|half| Attr::float(parts.float(2 * index + half, kind)))))
        }
        (AttrKind::Sparse { indices, values, .. }, None) => {
            let (indices, position) = (indices.to_i64s()?, position.filter(|position| !position.is_empty())?);
            match indices.chunks(position.len()).position(|stored| stored == position) {
                Some(stored) => Elements::of(values, fold.op.module())?.get(stored).splat(element),
                None => Scalar::number(0, element)?.splat(element),
            }
        }
        _ => {
            let elements = Elements::of(constant, fold.op.module())?;
            elements.splat().or_else(|| elements.at(position?))?.splat(element)
        }
    }
}

/// A tensor or vector of constants is a constant.
pub(crate) fn from_elements<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let ty = fold.op.result(0).ty();
    let constants = (0..fold.op.operands().len()).map(|index| fold.constant(index)).collect::<Option<Vec<_>>>()?;
    let Some(part) = ty.element()?.complex_element() else {
        return dense(ty, constants.into_iter().map(Scalar::of).collect::<Option<Vec<_>>>()?).map(Folded::Constant);
    };
    let pairs = constants.into_iter().map(Attr::as_array).collect::<Option<Vec<_>>>()?;
    let parts =
        pairs.into_iter().flatten().map(|part| part.as_float().map(Float::bitcast)).collect::<Option<Vec<_>>>()?;
    Some(Attr::dense(ty, Dense::from_complex(part.width()?, parts)).into())
}

/// A reshape to a tensor's own sizes changes nothing. With at most one dimension there are no others.
fn reshape_to_own_shape<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Reshape::cast(fold.op)?;
    let (source, rank) = (op.source(), op.source().ty().rank()?);
    let is_listed = || {
        let sizes = op.shape().made_by(FromElements::NAME)?.operands();
        Some(sizes.len() == rank && sizes.enumerate().all(|(dimension, size)| is_size_of(size, source, dimension)))
    };
    (rank <= 1 || is_listed()?).then(|| source.into())
}

/// A slice of everything is the source, and a slice of what was just inserted there is that.
fn extract_slice<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let source = fold.op.operand(0);
    if Window::folded(fold.op)?.covers(source.ty()) && source.ty() == fold.op.result(0).ty() {
        return Some(source.into());
    }
    source
        .made_by(InsertSlice::NAME)
        .filter(|&insert| Window::is_same(insert, fold.op))
        .map(|insert| insert.operand(0).into())
}

/// A part of a constant is evaluated on request.
fn slice_of_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    require(fold.effort == Effort::Asked)?;
    let (elements, window, ty) = (Elements::of_operand(fold, 0)?, Window::folded(fold.op)?, fold.op.result(0).ty());
    let (kept, offsets, strides) = (window.kept(ty, |_, _| true)?, statics(&window.offsets), statics(&window.strides));
    require(!offsets.contains(&DYNAMIC) && !strides.contains(&DYNAMIC))?;
    let source = |position: &[i64]| {
        let mut source = offsets.clone();
        for (&dimension, step) in kept.iter().zip(position) {
            source[dimension] = step.saturating_mul(strides[dimension]).saturating_add(offsets[dimension]);
        }
        source
    };
    elements.gather(ty, fold.effort, source).map(Folded::Constant)
}

/// Inserting everything gives the source; inserting nothing, or what was just extracted, gives the destination.
fn insert_slice<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, window) = (InsertSlice::cast(fold.op)?, Window::folded(fold.op)?);
    if window.covers(op.dest().ty()) && op.source().ty() == op.dest().ty() {
        return Some(op.source().into());
    }
    let extracted = op.source().made_by(ExtractSlice::NAME);
    let is_put_back = extracted.is_some_and(|extract| extract.operand(0) == op.dest() && Window::is_same(extract, *op));
    require(is_put_back || statics(&window.sizes).contains(&0))?;
    Some(op.dest().into())
}
