//! Simplifications of the `tosa` dialect that create or change ops.

use ir::{Attr, DYNAMIC, Op, Value};
use itertools::izip;
use rewrite::{Hooks, Kind, Plan, Val};

use super::fold::{axis, const_shape, shape_of, sign_of};
use crate::folding::{Build, Match, Scalar, flags, operands, require};
use crate::views::tosa::{Clamp, Concat, MaxPool2d, NanPropagationMode, Pad, Reshape, Select, Slice, Transpose};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.simplify(Reshape::NAME, merge_reshapes);
    hooks.simplify(Transpose::NAME, merge_transposes);
    hooks.simplify(Transpose::NAME, transpose_to_reshape);
    hooks.simplify(Concat::NAME, concat_of_one);
    hooks.simplify(Concat::NAME, merge_concats);
    hooks.simplify(Clamp::NAME, merge_clamps);
    hooks.simplify(Select::NAME, select_on_negation);
    hooks.simplify(Slice::NAME, slice_of_concat);
    hooks.simplify(Slice::NAME, slice_of_pad);
    hooks.pattern(Kind::Normalization, Slice::NAME, slice_static_size);
    hooks.simplify("tosa.conv2d tosa.depthwise_conv2d tosa.max_pool2d", absorb_pad);
}

/// Whether an op's `nan_mode` is `IGNORE`.
pub(crate) fn ignores_nan(op: Op<'_>) -> bool {
    flags(op, "nan_mode") == NanPropagationMode::Ignore as i64
}

/// reshape(reshape(x)) -> reshape(x)
fn merge_reshapes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of(Reshape::NAME)?;
    plan.title("Merge the reshapes");
    plan.set_operand(op, 0, source)
}

/// transpose(transpose(x, p), q) -> transpose(x, p ∘ q)
fn merge_transposes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let outer = Transpose::cast(op)?;
    let inner = Transpose::cast(outer.input1().made_by(Transpose::NAME)?)?;
    let first = inner.perms();
    let both = outer.perms().iter().map(|&from| first.get(from as usize).copied()).collect::<Option<Vec<_>>>()?;
    plan.title("Merge the transposes");
    plan.set_attr(op, "perms", Attr::int_array(32, both));
    plan.set_operand(op, 0, inner.input1())
}

/// A transpose that moves only dimensions of size one is a reshape.
fn transpose_to_reshape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let transpose = Transpose::cast(op)?;
    let (input, permutation) = (transpose.input1(), transpose.perms());
    // Merging with a neighbour is better.
    require(
        input.made_by(Transpose::NAME).is_none() && op.result(0).users().all(|user| user.name() != Transpose::NAME),
    )?;
    let shape = input.ty().shape()?;
    let sizes = permutation.iter().map(|&from| shape.get(from as usize).copied()).collect::<Option<Vec<_>>>()?;
    let moved = permutation.iter().zip(&sizes).filter(|(_, size)| **size != 1).map(|(from, _)| from);
    require(moved.is_sorted() && sizes.iter().filter(|&&size| size == DYNAMIC).count() <= 1)?;
    let extents: Vec<_> = sizes.iter().map(|&size| size.max(-1)).collect();
    let extents = const_shape(plan, &extents)?;
    plan.build(Reshape::NAME).operand(input).operand(extents).replace_root()
}

/// concat(x) -> cast(x)
fn concat_of_one<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.operands().len() == 1)?;
    plan.build("tensor.cast").operands(op.operands()).replace_root()
}

/// concat(concat(a, b), c) -> concat(a, b, c)
fn merge_concats<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_OPERANDS: usize = 1024;
    let inner = |value: Value<'a>| value.made_by(Concat::NAME).filter(|&inner| axis(inner) == axis(op) && inner != op);
    op.operands().find_map(inner)?;
    let parts =
        op.operands().flat_map(|value| inner(value).map_or_else(|| vec![value], |inner| inner.operands().collect()));
    let parts: Vec<_> = parts.take(MAX_OPERANDS).collect();
    require(parts.len() < MAX_OPERANDS)?;
    plan.title("Merge the concatenations");
    plan.set_operands(op, parts)
}

/// clamp(clamp(x, a, b), c, d) -> clamp(x, max(a, c), min(b, d)), if the ranges overlap
fn merge_clamps<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let outer = Clamp::cast(op)?;
    let inner = Clamp::cast(outer.input().made_by(Clamp::NAME)?)?;
    let element = inner.input().ty().element()?;
    let sign = match element.as_dialect().and_then(|quantized| quantized.param("isSigned")) {
        Some(is_signed) if is_signed.as_i64() == Some(0) => ir::Sign::Unsigned,
        _ => sign_of(element),
    };
    let is_below = |a: &Attr, b: &Attr| match (Scalar::of(a)?, Scalar::of(b)?) {
        (Scalar::Float(a), Scalar::Float(b)) => Some(a.compare(b)?.is_lt()),
        (a, b) => Some(a.bits().compare(&b.bits(), sign).is_lt()),
    };
    let low = if is_below(inner.min_val(), outer.min_val())? { outer.min_val() } else { inner.min_val() };
    let high = if is_below(inner.max_val(), outer.max_val())? { inner.max_val() } else { outer.max_val() };
    // A NaN that gets past the inner clamp would meet another lower bound.
    require(!is_below(high, low)? && (ignores_nan(*inner) || !ignores_nan(op)))?;
    plan.title("Merge the clamps");
    plan.build_like(*inner)
        .attr("min_val", low.clone())
        .attr("max_val", high.clone())
        .operand(inner.input())
        .replace_root()
}

/// select(not c, a, b) -> select(c, b, a)
fn select_on_negation<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [condition, a, b] = operands(op)?;
    let [plain] = condition.operands_of("tosa.logical_not")?;
    plan.title("Swap the arms instead of negating");
    plan.set_operands(op, [plain, b, a])
}

/// A slice that lies within one part of a concatenation is a slice of that part.
fn slice_of_concat<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let slice = Slice::cast(op)?;
    let concat = slice.input1().made_by(Concat::NAME)?;
    let (axis, mut start) = (axis(concat)?, shape_of(slice.start())?);
    let size = *shape_of(slice.size())?.get(axis).filter(|&&size| size >= 0)?;
    for part in concat.operands() {
        let (length, offset) = (*part.ty().static_shape()?.get(axis)?, start.get_mut(axis)?);
        if *offset >= 0 && offset.checked_add(size)? <= length {
            plan.title("Slice the part directly");
            let start = const_shape(plan, &start)?;
            return plan.set_operands(op, [part.into(), start, slice.size().into()]);
        }
        *offset = offset.checked_sub(length)?;
    }
    None
}

/// Pads no more than a slice keeps.
fn slice_of_pad<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let slice = Slice::cast(op)?;
    let pad = Pad::cast(slice.input1().made_by(Pad::NAME)?).filter(|_| slice.input1().has_one_use())?;
    let (old_padding, mut start, sizes) = (shape_of(pad.padding())?, shape_of(slice.start())?, shape_of(slice.size())?);
    let (mut padding, mut shape) = (old_padding.clone(), pad.input1().ty().shape()?.to_vec());
    require(
        padding.len() == 2 * shape.len() && padding.iter().chain(&start).all(|amount| (0..1 << 40).contains(amount)),
    )?;
    for (amounts, start, &size, length) in izip!(padding.chunks_exact_mut(2), &mut start, &sizes, &mut shape) {
        if *length == DYNAMIC || size < 0 {
            require(amounts == [0, 0] && *start == 0)?;
            continue;
        }
        let (low, end) = (amounts[0], start.checked_add(size)?);
        amounts.copy_from_slice(&[(low - *start).max(0), (end - low).checked_sub(*length)?.max(0)]);
        *start = (*start - low).max(0);
        *length = length.checked_add(amounts[0] + amounts[1])?;
    }
    require(padding != old_padding)?;
    plan.title("Pad only what the slice keeps");
    let operands: [Val; 3] = [pad.input1().into(), const_shape(plan, &padding)?, pad.pad_const().into()];
    let padded = plan.op(Pad::NAME, operands, pad.output().ty().with_shape(&shape));
    let start = const_shape(plan, &start)?;
    plan.set_operands(op, [padded, start, slice.size().into()])
}

/// Spells out a size of -1 that the result type knows.
fn slice_static_size<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let slice = Slice::cast(op)?;
    let (old, known) = (shape_of(slice.size())?, slice.output().ty().shape()?);
    let sizes: Vec<_> =
        old.iter().zip(known).map(|(&size, &known)| if size == -1 { known.max(-1) } else { size }).collect();
    require(sizes.len() == old.len() && sizes != old)?;
    plan.title("Use the static size");
    let sizes = const_shape(plan, &sizes)?;
    plan.set_operand(op, 2, sizes)
}

/// conv(pad(x)) -> conv(x) with more padding, if the filler is the one that the op pads with itself
fn absorb_pad<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    /// The most padding that the specification's levels allow.
    const MAX_PADDING: i64 = 8192;
    let pad = Pad::cast(op.operand(0).made_by(Pad::NAME)?)?;
    let [0, 0, top, bottom, left, right, 0, 0] = shape_of(pad.padding())?[..] else { return None };
    let own = op.attr("pad")?.to_i64s()?;
    let sum = |(added, own): (i64, &i64)| added.checked_add(*own).filter(|&sum| added >= 0 && sum <= MAX_PADDING);
    let total = [top, bottom, left, right].into_iter().zip(&own).map(sum).collect::<Option<Vec<_>>>()?;
    let filler = pad.pad_const().scalar()?;
    if let Some(pool) = MaxPool2d::cast(op) {
        let is_lowest = match filler {
            Scalar::Int(value) => value.is_min(sign_of(pad.output().ty())),
            // A finite filler would win over an infinite element, and any would over a NaN that is ignored.
            Scalar::Float(value) => value.is_exactly(f64::NEG_INFINITY) && !ignores_nan(op),
        };
        let kernel = pool.kernel();
        require(is_lowest && total.iter().enumerate().all(|(at, amount)| Some(amount) < kernel.get(at / 2)))?;
    } else {
        let input_zero_point = op.operands().get(3)?;
        require(input_zero_point.scalar()? == filler)?;
    }
    plan.title("Absorb the padding");
    plan.set_attr(op, "pad", Attr::int_array(64, total));
    plan.set_operand(op, 0, pad.input1())
}
