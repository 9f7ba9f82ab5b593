//! Convolutions, poolings, matrix products, Fourier transforms and resizing.

use ir::FloatKind;

use super::*;
use crate::quant::verify::is_per_tensor;

/// How messages name a spatial dimension: its extent, its letter, and the sides before and after.
const AXES: [[&str; 4]; 3] =
    [["depth", "d", "front", "back"], ["height", "y", "top", "bottom"], ["width", "x", "left", "right"]];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&[Conv2D::NAME, Conv3D::NAME], |op| convolution(op, 1));
    hooks.ops(&[DepthwiseConv2D::NAME], |op| convolution(op, 0));
    hooks.op::<TransposeConv2D>(transposed_convolution);
    hooks.op::<MaxPool2d>(|op| {
        same_elements(*op, op.input(), op.output())?;
        pooling(*op)
    });
    hooks.op::<AvgPool2d>(average_pooling);
    hooks.op::<MatMul>(matmul);
    hooks.op::<FFT2d>(|op| {
        let known = |dim| size(op.input_real(), dim).max(size(op.input_imag(), dim));
        powers_of_two(*op, known(1), known(2))
    });
    hooks.op::<RFFT2d>(real_fft);
    hooks.op::<Resize>(resize);
}

/// The values of a list attribute, none of which may be below `least`.
fn at_least(op: Op<'_>, attribute: &str, least: i64) -> Checked<Vec<i64>> {
    let values = op.attr(attribute).and_then(Attr::to_i64s).known()?;
    let noun = if attribute == "pad" { "padding" } else { attribute };
    let are_allowed = values.iter().all(|&value| value >= least);
    ensure!(are_allowed, op.on_attr(attribute), "expect all {noun} values to be >= {least}, got {}", sizes(&values));
    Ok(values)
}

fn output_size(op: Op<'_>, extent: &str, calculated: i64, dim: usize) -> Checked {
    let written = size(op.result(0), dim);
    ensure!(
        compatible_dims(calculated, written),
        op.on_result(0),
        "calculated output {extent} did not match expected: calculated={calculated}, expected={written}"
    );
    Ok(())
}

/// The operands are an input, a weight, a bias and two zero points.
fn convolution_types(op: Op<'_>) -> Checked {
    let ([input, weight, bias], result) = ([0, 1, 2].map(|index| storage(op.operand(index))), storage(op.result(0)));
    ensure!(
        bias == result || !bias.is_float() || !result.is_float(),
        op.on_operand(2),
        "expect both bias and result to have same element type, got '{bias}' and '{result}'"
    );
    let is_f8 = |ty: Type| matches!(ty.float_kind(), Some(FloatKind::F8E5M2 | FloatKind::F8E4M3FN));
    ensure!(
        input == weight || !(is_f8(input) || is_f8(weight)),
        op.on_operand(1),
        "expect both input and weight to have same element type, got '{input}' and '{weight}'"
    );
    ensure!(
        input.is_float() == weight.is_float(),
        op.on_operand(1),
        "expect both input and weight to be float or not together, got '{input}' and '{weight}'"
    );
    zero_point_type(op, "input", op.operand(0), op.operand(3))?;
    zero_point_type(op, "weight", op.operand(1), op.operand(4))?;
    zero_point_value(op, "input", op.operand(3))?;
    zero_point_value(op, "weight", op.operand(4))?;
    match () {
        () if is_integer(input, 8) => accumulator(op, "i8", &[Type::int(32)]),
        () if is_integer(input, 16) => accumulator(op, "i16", &[Type::int(48)]),
        () if matches!(input.float_kind(), Some(FloatKind::F8E5M2 | FloatKind::F8E4M3)) => {
            accumulator(op, "f8", &[Type::float(FloatKind::F16)])
        }
        () => float_accumulator(op, input),
    }
}

fn accumulator(op: Op<'_>, input: &str, allowed: &[Type]) -> Checked {
    let ty = op.attr("acc_type").and_then(Attr::as_type).known()?;
    ensure!(
        allowed.contains(&ty),
        op.on_attr("acc_type"),
        "accumulator type for {input} tensor is not {}",
        allowed.iter().join("/")
    );
    Ok(())
}

fn float_accumulator(op: Op<'_>, input: Type) -> Checked {
    match input.float_kind() {
        Some(FloatKind::F16) => accumulator(op, "f16", &[input, Type::float(FloatKind::F32)]),
        Some(kind @ (FloatKind::BF16 | FloatKind::F32)) => {
            accumulator(op, kind.keyword(), &[Type::float(FloatKind::F32)])
        }
        _ => Ok(()),
    }
}

fn bias_channels(op: Op<'_>) -> Checked {
    let (bias, channels) = (size(op.operand(2), 0), *shape(op.result(0))?.last().known()?);
    ensure!(
        bias == 1 || compatible_dims(bias, channels),
        op.on_operand(2),
        "bias channels expected to be equal to output channels ({channels}) or 1, got {bias}"
    );
    Ok(())
}

/// The weight's spatial dimensions start at `kernel_start`.
fn convolution(op: Op<'_>, kernel_start: usize) -> Checked {
    convolution_types(op)?;
    let (pad, strides, dilations) = (at_least(op, "pad", 0)?, at_least(op, "stride", 1)?, at_least(op, "dilation", 1)?);
    shape(op.result(0))?;
    let axes = &AXES[AXES.len().checked_sub(strides.len()).known()?..];
    let windows = itertools::izip!(axes, pad.into_iter().tuples(), strides, dilations);
    for (at, ([extent, letter, first, last], (before, after), stride, dilation)) in windows.enumerate() {
        let (input, kernel) = (size(op.operand(0), 1 + at), size(op.operand(1), kernel_start + at));
        if input == DYNAMIC || kernel == DYNAMIC {
            continue;
        }
        let span = plus(plus(input - 1, plus(before, after)), times(1 - kernel, dilation));
        ensure!(
            span % stride == 0,
            op,
            "expected input_{extent} - 1 + pad_{first} + pad_{last} - (kernel_{extent} - 1) * dilation_{letter} to be wholly \
             divisible by stride_{letter}, got ({input} - 1 + {before} + {after} - ({kernel} - 1) * {dilation}) / {stride}"
        );
        output_size(op, extent, plus(span / stride, 1), 1 + at)?;
    }
    bias_channels(op)
}

fn transposed_convolution(op: TransposeConv2D<'_>) -> Checked {
    convolution_types(*op)?;
    let (strides, pad) = (op.stride(), op.out_pad());
    let are_positive = strides.iter().all(|&stride| stride >= 1);
    ensure!(are_positive, op.on_attr("stride"), "expect all stride values to be >= 1, got [{}]", sizes(&strides));
    let axes = || itertools::izip!(1.., &AXES[1..], ['H', 'W'], pad.iter().copied().tuples::<(_, _)>(), &strides);
    for (dim, [.., first, last], name, (before, after), _) in axes() {
        let kernel = size(op.weight(), dim);
        for (side, amount) in [(first, before), (last, after)] {
            ensure!(
                kernel == DYNAMIC || amount > -kernel,
                op.on_attr("out_pad"),
                "expected out_pad_{side} > -K{name}, but got: out_pad_{side}={amount} and K{name}={kernel}"
            );
        }
    }
    for (dim, [_, letter, first, last], name, (before, after), &stride) in axes() {
        let [input, kernel, output] = [op.input(), op.weight(), op.output()].map(|value| size(value, dim));
        ensure!(
            input == DYNAMIC
                || compatible_dims(output, [times(input - 1, stride), before, after, kernel].into_iter().fold(0, plus)),
            op.on_result(0),
            "dimension mismatch: expected O{name} == (I{name} - 1) * stride_{letter} + out_pad_{first} + out_pad_{last} + K{name}, \
             but got {output} != ({input} - 1) * {stride} + {before} + {after} + {kernel}"
        );
    }
    bias_channels(*op)
}

fn pooling(op: Op<'_>) -> Checked {
    let (kernel, strides, pad) = (at_least(op, "kernel", 1)?, at_least(op, "stride", 1)?, at_least(op, "pad", 0)?);
    let axes = itertools::izip!(1..3, &AXES[1..], pad.into_iter().tuples::<(_, _)>(), kernel, strides).collect_vec();
    for &(_, [extent, letter, first, last], (before, after), kernel, _) in axes.iter().rev() {
        ensure!(
            before < kernel && after < kernel,
            op.on_attr("pad"),
            "expected {first}/{last} padding to be less than the {extent} of the kernel, got pad_{first}={before}, \
             pad_{last}={after}, kernel_{letter}={kernel}"
        );
    }
    shape(op.result(0))?;
    for (dim, [extent, letter, first, last], (before, after), kernel, stride) in axes {
        let input = size(op.operand(0), dim);
        let span = [input, before, after, -kernel].into_iter().fold(0, plus);
        if span != DYNAMIC {
            ensure!(
                span % stride == 0,
                op,
                "expected input_{extent} + pad_{first} + pad_{last} - kernel_{letter} to be wholly divisible by \
                 stride_{letter}, got ({input} + {before} + {after} - {kernel}) / {stride}"
            );
            output_size(op, extent, plus(span / stride, 1), dim)?;
        }
    }
    Ok(())
}

fn average_pooling(op: AvgPool2d<'_>) -> Checked {
    pooling(*op)?;
    let input = storage(op.input());
    if input.is_integer() {
        accumulator(*op, "integer", &[Type::int(32)])?
    } else {
        float_accumulator(*op, input)?
    }
    zero_point_type(*op, "input", op.input(), op.input_zp())?;
    zero_point_type(*op, "output", op.output(), op.output_zp())?;
    zero_point_value(*op, "input", op.input_zp())?;
    zero_point_value(*op, "output", op.output_zp())
}

fn matmul(op: MatMul<'_>) -> Checked {
    let (a, b) = (element(op.a()), element(op.b()));
    ensure!(
        is_per_tensor(a) == is_per_tensor(b),
        op,
        "expect operands to be both quantized or both not quantized, got '{a}' and '{b}'"
    );
    if let (true, Some(a), Some(b)) = (is_per_tensor(a), storage(op.a()).width(), storage(op.b()).width()) {
        ensure!(a == b, op, "expect quantized operands to have same widths, got {a} and {b}");
    }
    for (name, value, zero_point) in [("a", op.a(), op.a_zp()), ("b", op.b(), op.b_zp())] {
        let (x, y) = (storage(value), storage(zero_point));
        ensure!(
            x == y,
            op.on_value(zero_point),
            "expect input {name} and {name}_zp have the same element type, got '{x}' and '{y}'"
        );
    }
    zero_point_value(*op, "a", op.a_zp())?;
    zero_point_value(*op, "b", op.b_zp())
}

fn powers_of_two(op: Op<'_>, height: i64, width: i64) -> Checked {
    for (name, size) in [("height", height), ("width", width)] {
        ensure!(
            size == DYNAMIC || size.count_ones() == 1,
            op.on_operand(0),
            "expected {name} to be a power of two, got {size}"
        );
    }
    Ok(())
}

fn real_fft(op: RFFT2d<'_>) -> Checked {
    let (input, real, imaginary) = (op.input_real(), op.output_real(), op.output_imag());
    let are_alike = verify::compatible_shaped(real.ty(), imaginary.ty());
    ensure!(are_alike, op.on_result(1), "expected output shapes to match, got '{}', '{}'", real.ty(), imaginary.ty());
    powers_of_two(*op, size(input, 1), size(input, 2))?;
    ensure!(
        (0..2).all(|dim| compatible_dims(size(input, dim), size(real, dim))),
        op.on_result(0),
        "expected batch and height dimensions of input/output to match, got input='{}' output='{}'",
        input.ty(),
        real.ty()
    );
    let (width, written) = (size(input, 2), size(real, 2));
    let fits = width == DYNAMIC || compatible_dims(written, width / 2 + 1);
    ensure!(fits, op.on_result(0), "expected output width to be equal to input_width / 2 + 1, got {written}");
    Ok(())
}

fn resize(op: Resize<'_>) -> Checked {
    let (scale, offset, border) =
        (extents(op.scale()).known()?, extents(op.offset()).known()?, extents(op.border()).known()?);
    ensure!(
        scale.iter().all(|&value| value > 0),
        op.on_operand(1),
        "expect all scale values to be > 0, got {}",
        sizes(&scale)
    );
    shape(op.output())?;
    let axes = itertools::izip!(1..3, &AXES[1..], scale.into_iter().tuples(), offset, border);
    for (dim, [extent, letter, ..], (numerator, denominator), offset, border) in axes {
        // An input of size 1 is broadcast.
        let input = size(op.input(), dim);
        if input != DYNAMIC && input != 1 {
            let span = [times(input - 1, numerator), times(offset, -1), border].into_iter().fold(0, plus);
            ensure!(
                span % denominator == 0,
                op,
                "expected (input_{extent} - 1) * scale_{letter}_n - offset_{letter} + border_{letter} to be wholly divisible by \
                 scale_{letter}_d, got (({input} - 1) * {numerator} - {offset} + {border}) / {denominator}"
            );
            output_size(*op, extent, plus(span / denominator, 1), dim)?;
        }
    }
    Ok(())
}
