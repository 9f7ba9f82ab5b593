//! Folds of the ops that only move elements.

use ir::{DYNAMIC, Type};
use rewrite::{Effort, Fold, Folded, Hooks};

use super::{axis, shape_of};
use crate::folding::{Elements, Known, generate, require};
use crate::views::tosa::{MaxPool2d, Pad, Reshape, Resize, Reverse, Slice, Tile, Transpose};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold("tosa.identity", |fold| input(fold).filter(|_| fold.effort == Effort::Asked));
    hooks.fold(Reshape::NAME, reshape);
    hooks.fold(Reverse::NAME, reverse);
    hooks.fold(Transpose::NAME, transpose);
    hooks.fold(Slice::NAME, slice);
    hooks.fold(Tile::NAME, tile);
    hooks.fold(Pad::NAME, pad);
    hooks.fold("tosa.concat", concat);
    hooks.fold(Resize::NAME, resize);
    hooks.fold(MaxPool2d::NAME, pool_one_element);
}

fn result_type(fold: &Fold<'_>) -> Type {
    fold.op.result(0).ty()
}

fn input<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    Some(fold.op.operand(0).into())
}

/// The constant that takes each element from a position of the first operand.
fn gather<'a>(fold: &Fold<'a>, source: impl Fn(&[i64]) -> Vec<i64>) -> Option<Folded<'a>> {
    Elements::of_operand(fold, 0)?.gather(result_type(fold), fold.effort, source).map(Folded::Constant)
}

/// A reshape to the same type changes nothing, unless two dynamic sizes could trade elements.
fn reshape<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let ty = result_type(fold);
    if fold.op.operand(0).ty() == ty && ty.shape()?.iter().filter(|&&size| size == DYNAMIC).count() < 2 {
        return input(fold);
    }
    Elements::of_operand(fold, 0)?.reshaped(ty).map(Folded::Constant)
}

/// Reversing one element, or a splat, changes nothing.
fn reverse<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (operand, axis) = (fold.op.operand(0), axis(fold.op)?);
    let size = *operand.ty().shape()?.get(axis)?;
    if size == 1 || fold.scalar(operand).is_some() {
        return input(fold);
    }
    require(size != DYNAMIC)?;
    gather(fold, |position| {
        position.iter().enumerate().map(|(at, &step)| if at == axis { size - 1 - step } else { step }).collect()
    })
}

fn transpose<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let permutation = Transpose::cast(fold.op)?.perms();
    if permutation.iter().copied().eq(0..permutation.len() as i64) {
        return input(fold);
    }
    Elements::of_operand(fold, 0)?.transposed(result_type(fold), fold.effort, &permutation).map(Folded::Constant)
}

/// A slice as large as its input is the input.
fn slice<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Slice::cast(fold.op)?;
    if op.input1().ty() == result_type(fold) && result_type(fold).static_shape().is_some() {
        return input(fold);
    }
    let start = shape_of(op.start())?;
    let source = |position: &[i64]| {
        position.iter().zip(&start).map(|(step, start)| step.saturating_add(*start)).collect::<Vec<_>>()
    };
    if result_type(fold).element_count() == Some(1) && op.input1().ty().element() == result_type(fold).element() {
        let element = Elements::of(fold.constant(0)?, fold.op.module())?.at(&start)?;
        return fold.to_splat(element);
    }
    gather(fold, source)
}

/// Tiling once changes nothing. A larger constant is made on request only.
fn tile<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Tile::cast(fold.op)?;
    if shape_of(op.multiples())?.iter().all(|&multiple| multiple == 1) {
        return input(fold);
    }
    let shape = op.input1().ty().static_shape().filter(|shape| fold.effort == Effort::Asked && !shape.contains(&0))?;
    gather(fold, |position| position.iter().zip(shape).map(|(step, size)| step % size).collect())
}

/// Padding by nothing changes nothing.
fn pad<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Pad::cast(fold.op)?;
    let padding = shape_of(op.padding())?;
    if padding.iter().all(|&amount| amount == 0) {
        return input(fold);
    }
    require(fold.effort == Effort::Asked && padding.iter().all(|&amount| amount >= 0))?;
    let (elements, filler) = (Elements::of_operand(fold, 0)?, fold.scalar(op.pad_const())?);
    let padded = generate(result_type(fold), fold.effort, |position| {
        let source: Vec<_> = position.iter().zip(padding.iter().step_by(2)).map(|(step, low)| step - low).collect();
        elements.at(&source).or_else(|| Some(filler.clone()))
    });
    padded.map(Folded::Constant)
}

fn concat<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    if fold.op.operands().len() == 1 {
        return input(fold);
    }
    require(fold.effort == Effort::Asked)?;
    let axis = axis(fold.op)?;
    let parts: Vec<_> =
        (0..fold.op.operands().len()).map(|index| Elements::of_operand(fold, index)).collect::<Option<_>>()?;
    let joined = generate(result_type(fold), fold.effort, |position| {
        let mut position = position.to_vec();
        parts.iter().find_map(|part| {
            let found = part.at(&position);
            *position.get_mut(axis)? -= part.shape().get(axis)?;
            found
        })
    });
    joined.map(Folded::Constant)
}

/// Scaling by one, without an offset or a border, changes nothing.
fn resize<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Resize::cast(fold.op)?;
    let is_zero = |shape| shape_of(shape).is_some_and(|extents| extents.iter().all(|&extent| extent == 0));
    let [y_up, y_down, x_up, x_down] = shape_of(op.scale())?[..] else { return None };
    require(y_up == y_down && x_up == x_down && is_zero(op.offset()) && is_zero(op.border()))?;
    input(fold)
}

/// The maximum over an image of one pixel is that pixel.
fn pool_one_element<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    require(matches!(result_type(fold).static_shape()?, [_, 1, 1, _]))?;
    input(fold)
}
