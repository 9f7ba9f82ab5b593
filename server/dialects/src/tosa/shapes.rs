//! The shapes that the results of `tosa` ops must have.

use ir::{Attr, DYNAMIC, Op, Type, Value};

use super::fold::{axis, shape_of};

/// A size, if it is known.
type Dim = Option<i64>;

/// The shape of all results of a valid op without regions, if its rank follows from the operands.
pub(crate) fn result_shape(op: Op<'_>) -> Option<Vec<i64>> {
    let input = |index: usize| dims(op.operands().get(index)?.ty());
    let dims = match op.name().as_str().strip_prefix("tosa.")? {
        "add"
        | "sub"
        | "mul"
        | "intdiv"
        | "pow"
        | "maximum"
        | "minimum"
        | "equal"
        | "greater"
        | "greater_equal"
        | "bitwise_and"
        | "bitwise_or"
        | "bitwise_xor"
        | "logical_and"
        | "logical_or"
        | "logical_xor"
        | "logical_left_shift"
        | "logical_right_shift"
        | "arithmetic_right_shift" => broadcast(op.operands().take(2))?,
        "select" => broadcast(op.operands())?,
        "abs"
        | "bitwise_not"
        | "cast"
        | "ceil"
        | "clamp"
        | "clz"
        | "cos"
        | "erf"
        | "exp"
        | "floor"
        | "identity"
        | "log"
        | "logical_not"
        | "negate"
        | "reciprocal"
        | "rescale"
        | "reverse"
        | "rsqrt"
        | "sigmoid"
        | "sin"
        | "table"
        | "tanh"
        | "fft2d"
        | "cast_from_block_scaled" => input(0)?,
        "reduce_all" | "reduce_any" | "reduce_max" | "reduce_min" | "reduce_product" | "reduce_sum" => {
            let mut dims = input(0)?;
            *dims.get_mut(axis(op)?)? = Some(1);
            dims
        }
        "argmax" => {
            input(0)?.into_iter().enumerate().filter(|&(at, _)| Some(at) != axis(op)).map(|(_, dim)| dim).collect()
        }
        "concat" => concat(op)?,
        "transpose" => ints(op, "perms")?.iter().map(|&from| dim(op, 0, from as usize)).collect(),
        "reshape" => reshape(op)?,
        "pad" => with_shape_operand(op, |padding, at, size| {
            let amounts =
                padding.get(2 * at..2 * at + 2).filter(|amounts| amounts.iter().all(|&amount| amount >= 0))?;
            size?.checked_add(amounts[0])?.checked_add(amounts[1])
        })?,
        "tile" => with_shape_operand(op, |multiples, at, size| size?.checked_mul(*multiples.get(at)?))?,
        "slice" => slice(op)?,
        "matmul" => vec![dim(op, 0, 0).or(dim(op, 1, 0)), dim(op, 0, 1), dim(op, 1, 2)],
        "gather" => vec![dim(op, 0, 0).or(dim(op, 1, 0)), dim(op, 1, 1), dim(op, 0, 2)],
        "scatter" => {
            vec![dim(op, 0, 0).or(dim(op, 1, 0)).or(dim(op, 2, 0)), dim(op, 0, 1), dim(op, 0, 2).or(dim(op, 2, 2))]
        }
        "rfft2d" => vec![dim(op, 0, 0), dim(op, 0, 1), input(0)?.get(2)?.map(|width| width / 2 + 1)],
        "resize" => resize(op)?,
        "avg_pool2d" | "max_pool2d" => {
            let kernel = ints(op, "kernel")?;
            windowed(op, 2, |at| kernel.get(at).copied(), dim(op, 0, 3))
        }
        "conv2d" => windowed(op, 2, |at| dim(op, 1, at + 1), dim(op, 1, 0).or(bias_channels(op))),
        "conv3d" => windowed(op, 3, |at| dim(op, 1, at + 1), dim(op, 1, 0).or(bias_channels(op))),
        "depthwise_conv2d" => {
            let channels = || dim(op, 0, 3).or(dim(op, 1, 2))?.checked_mul(dim(op, 1, 3)?);
            windowed(op, 2, |at| dim(op, 1, at), channels().or(bias_channels(op)))
        }
        "transpose_conv2d" => transposed_convolution(op)?,
        _ => return None,
    };
    Some(dims.into_iter().map(|dim| dim.filter(|&size| size >= 0).unwrap_or(DYNAMIC)).collect())
}

/// A tensor type with only what both `a` and `b` know.
pub(crate) fn common(a: Type, b: Type) -> Type {
    match (a.shape(), b.shape(), a.element()) {
        (Some(x), Some(y), _) if x.len() == y.len() => {
            a.with_shape(&x.iter().zip(y).map(|(&x, &y)| if x == y { x } else { DYNAMIC }).collect::<Vec<_>>())
        }
        (_, _, Some(element)) => Type::unranked_tensor(element),
        _ => a,
    }
}

fn dims(ty: Type) -> Option<Vec<Dim>> {
    Some(ty.shape()?.iter().map(|&size| (size != DYNAMIC).then_some(size)).collect())
}

fn dim(op: Op<'_>, operand: usize, at: usize) -> Dim {
    op.operands().get(operand)?.ty().shape()?.get(at).copied().filter(|&size| size != DYNAMIC)
}

fn ints(op: Op<'_>, name: &str) -> Option<Vec<i64>> {
    op.attr(name).and_then(Attr::to_i64s)
}

/// A bias of one element is broadcast, and so says nothing.
fn bias_channels(op: Op<'_>) -> Dim {
    dim(op, 2, 0).filter(|&channels| channels != 1)
}

fn broadcast<'a>(mut operands: impl Iterator<Item = Value<'a>>) -> Option<Vec<Dim>> {
    let first = dims(operands.next()?.ty())?;
    operands.try_fold(first, |all, operand| {
        let own = dims(operand.ty()).filter(|own| own.len() == all.len())?;
        let merged = all.into_iter().zip(own).map(|pair| match pair {
            (Some(1), other) | (other, Some(1)) => other,
            (a, b) => a.or(b),
        });
        Some(merged.collect())
    })
}

fn concat(op: Op<'_>) -> Option<Vec<Dim>> {
    let (rank, axis) = (op.operand_types().find_map(Type::rank)?, axis(op)?);
    let sizes = |at| (0..op.operands().len()).map(move |operand| dim(op, operand, at));
    let size = |at| {
        if at == axis {
            sizes(at).try_fold(0i64, |sum, size| sum.checked_add(size?))
        } else {
            sizes(at).flatten().next()
        }
    };
    Some((0..rank).map(size).collect())
}

/// Maps each size of the input with the help of the extents in the second operand.
fn with_shape_operand(op: Op<'_>, size: impl Fn(&[i64], usize, Dim) -> Dim) -> Option<Vec<Dim>> {
    let extents = shape_of(op.operands().get(1)?).unwrap_or_default();
    Some(dims(op.operand(0).ty())?.into_iter().enumerate().map(|(at, own)| size(&extents, at, own)).collect())
}

fn unknown_of_rank(shape: Value<'_>) -> Option<Vec<Dim>> {
    let rank = shape.ty().as_dialect()?.int_param("rank").filter(|rank| (0..1 << 16).contains(rank))?;
    Some(vec![None; rank as usize])
}

fn reshape(op: Op<'_>) -> Option<Vec<Dim>> {
    let Some(extents) = shape_of(op.operand(1)) else { return unknown_of_rank(op.operand(1)) };
    let rest = || {
        let known = extents
            .iter()
            .filter(|&&extent| extent >= 0)
            .try_fold(1i64, |product, &extent| product.checked_mul(extent))?;
        op.operand(0).ty().element_count()?.checked_div(known)
    };
    Some(extents.iter().map(|&extent| if extent >= 0 { Some(extent) } else { rest() }).collect())
}

/// A size of -1 reaches to the end. One that reaches out of bounds says nothing.
fn slice(op: Op<'_>) -> Option<Vec<Dim>> {
    let (Some(starts), Some(sizes)) = (shape_of(op.operand(1)), shape_of(op.operand(2))) else {
        return unknown_of_rank(op.operand(2));
    };
    let size = |(at, (start, size)): (usize, (i64, i64))| match dim(op, 0, at) {
        _ if start < 0 => None,
        Some(length) if size == -1 => Some(length - start).filter(|&rest| rest > 0),
        Some(length) if start.checked_add(size)? > length => None,
        _ => (size > 0).then_some(size),
    };
    Some(starts.into_iter().zip(sizes).enumerate().map(size).collect())
}

fn resize(op: Op<'_>) -> Option<Vec<Dim>> {
    let [scale, offset, border] = [1, 2, 3].map(|operand| shape_of(op.operand(operand)).unwrap_or_default());
    let size = |at: usize| {
        let scaled = (dim(op, 0, at + 1)? - 1).checked_mul(*scale.get(2 * at)?)?;
        scaled
            .checked_sub(*offset.get(at)?)?
            .checked_add(*border.get(at)?)?
            .checked_div(*scale.get(2 * at + 1)?)?
            .checked_add(1)
    };
    Some(vec![dim(op, 0, 0), Some(size(0)?), Some(size(1)?), dim(op, 0, 3)])
}

/// The batch, the positions of a sliding window in each spatial dimension, and the channels.
fn windowed(op: Op<'_>, spatial: usize, kernel: impl Fn(usize) -> Dim, channels: Dim) -> Vec<Dim> {
    let [pad, stride, dilation] = ["pad", "stride", "dilation"].map(|name| ints(op, name).unwrap_or_default());
    let size = |at: usize| {
        let padded = dim(op, 0, at + 1)?.checked_add(*pad.get(2 * at)?)?.checked_add(*pad.get(2 * at + 1)?)?;
        let window = kernel(at)?.checked_sub(1)?.checked_mul(*dilation.get(at).unwrap_or(&1))?.checked_add(1)?;
        padded.checked_sub(window)?.checked_div(*stride.get(at)?)?.checked_add(1)
    };
    [dim(op, 0, 0)].into_iter().chain((0..spatial).map(size)).chain([channels]).collect()
}

fn transposed_convolution(op: Op<'_>) -> Option<Vec<Dim>> {
    let (pad, stride) = (ints(op, "out_pad")?, ints(op, "stride")?);
    let size = |at: usize| {
        let spread = (dim(op, 0, at + 1)? - 1).checked_mul(*stride.get(at)?)?;
        spread.checked_add(*pad.get(2 * at)?)?.checked_add(*pad.get(2 * at + 1)?)?.checked_add(dim(op, 1, at + 1)?)
    };
    Some(vec![dim(op, 0, 0), size(0), size(1), dim(op, 1, 0).or(bias_channels(op))])
}
