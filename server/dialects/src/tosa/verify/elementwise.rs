//! The elementwise ops that have rules beyond their traits.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Clamp>(clamp);
    hooks.op::<Mul>(mul);
    hooks.op::<Negate>(negate);
    hooks.op::<Rescale>(rescale);
    hooks.op::<Select>(select);
    hooks.op::<Table>(table);
}

fn clamp(op: Clamp<'_>) -> Checked {
    let (ty, min, max) = (storage(op.input()), op.min_val(), op.max_val());
    ensure!(ty == storage(op.output()), op.on_result(0), "input/output element types are incompatible.");
    ensure!(
        min.ty() == Some(ty) && max.ty() == Some(ty),
        op.on_attr("min_val"),
        "min/max attributes types are incompatible with input/output element types."
    );
    let is_ordered = match min.as_int().zip(max.as_int()) {
        Some((low, high)) => {
            let is_unsigned = ty.is_unsigned_integer() || ty.is_int(1);
            low.compare(high, if is_unsigned { ir::Sign::Unsigned } else { ir::Sign::Signed }).is_le()
        }
        None => {
            let (low, high) = (min.as_float().known()?.to_f64(), max.as_float().known()?.to_f64());
            let are_numbers = !low.is_nan() && !high.is_nan();
            ensure!(are_numbers, op, "min/max attributes should not be 'NaN', got min_val={min}, max_val={max}");
            low <= high
        }
    };
    ensure!(is_ordered, op.on_attr("min_val"), "expected min_val <= max_val, got min_val={min}, max_val={max}");
    Ok(())
}

fn mul(op: Mul<'_>) -> Checked {
    let (a, b, result) = (op.input1(), op.input2(), element(op.output()));
    if result.is_integer() {
        ensure!(
            element(a).is_integer() && element(a) == element(b),
            op,
            "requires the same element type for all operands"
        );
        ensure!(element(a).width() <= result.width(), op.on_result(0), "invalid data type size for operands or result");
    } else {
        let are_same = element(a) == result && element(b) == result;
        ensure!(are_same, op, "requires the same element type for all operands and results");
        let is_unshifted = first_element(op.shift()).is_none_or(|shift| shift == 0);
        ensure!(is_unshifted, op.on_operand(2), "require shift to be 0 for float type");
    }
    if let Some((x, y)) = a.ty().shape().zip(b.ty().shape()) {
        ensure!(x.len() == y.len(), op, "a and b operands don't have matching ranks, got {} and {}", x.len(), y.len());
        let can_broadcast = x == y || verify::broadcast_shapes(x, y).is_some();
        ensure!(
            can_broadcast,
            op,
            "a and b operands don't have broadcast-compatible shapes, got '{}' and '{}'",
            a.ty(),
            b.ty()
        );
    }
    let rank = rank(op.output())?;
    for (name, own) in [("a", a.ty().rank()), ("b", b.ty().rank())] {
        let own = own.unwrap_or(rank);
        ensure!(own == rank, op.on_result(0), "result type has different rank than {name}, got {rank} vs {own}");
    }
    Ok(())
}

fn negate(op: Negate<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let has_same_shape = verify::compatible_shaped(op.input1().ty(), op.output().ty());
    ensure!(has_same_shape, op.on_result(0), "requires the same shape for input1 and output");
    zero_point_type(*op, "input1", op.input1(), op.input1_zp())?;
    zero_point_type(*op, "output", op.output(), op.output_zp())?;
    zero_point_value(*op, "input1", op.input1_zp())?;
    zero_point_value(*op, "output", op.output_zp())
}

fn rescale(op: Rescale<'_>) -> Checked {
    let sides = [
        ("input", op.input(), op.input_zp(), op.input_unsigned()),
        ("output", op.output(), op.output_zp(), op.output_unsigned()),
    ];
    for (name, value, ..) in sides {
        let ty = storage(value);
        ensure!(ty.is_integer(), op.on_value(value), "expect {name} to have integer element type, got '{ty}'");
    }
    for (name, value, zero_point, _) in sides {
        let (a, b) = (storage(value), storage(zero_point));
        ensure!(
            b.is_integer() && a.width() == b.width(),
            op.on_value(zero_point),
            "expected {name} and {name}_zp to both be integer of the same bitwidth, but got '{a}' vs. '{b}'"
        );
    }
    for (name, _, zero_point, is_unsigned) in sides {
        let (Some(value), Some(width)) = (first_element(zero_point), element(zero_point).width()) else { continue };
        let value = if is_unsigned && width < 64 { value & !(-1 << width) } else { value };
        match (width, is_unsigned, value) {
            (8, ..) | (.., 0) | (16, true, 32768) => {}
            (16, true, _) => {
                fail!(op.on_value(zero_point), "expect {name}_zp of 0 or 32768 for unsigned int16 {name}, got {value}")
            }
            _ => fail!(op.on_value(zero_point), "expect {name}_zp of 0, got {value}"),
        }
    }
    let (scale32, multiplier) = (op.scale32(), element(op.multiplier()));
    let width = if scale32 { 32 } else { 16 };
    ensure!(
        is_integer(multiplier, width),
        op.on_operand(1),
        "expect i{width} element type for multiplier for scale32={scale32}, got '{multiplier}'"
    );
    let channels = match shape(op.input())?.last() {
        _ if !op.per_channel() => 1,
        Some(&channels) => channels,
        None => fail!(op, "requires input to be at least rank 1 when per_channel is true, but got rank 0"),
    };
    for (name, value) in [("multiplier", op.multiplier()), ("shift", op.shift())] {
        let found = size(value, 0);
        let fits = found == DYNAMIC || found == channels;
        ensure!(fits, op.on_value(value), "expect shape of {{ {channels} }} for {name} input, got {{ {found} }}");
    }
    Ok(())
}

fn select(op: Select<'_>) -> Checked {
    same_elements(*op, op.input2(), op.output())?;
    same_elements(*op, op.input3(), op.output())
}

fn table(op: Table<'_>) -> Checked {
    let (input, output) = (shape(op.input1())?, shape(op.output())?);
    ensure!(input.len() == output.len(), op.on_result(0), "expected input tensor rank to equal result tensor rank");
    for (dim, (&from, &to)) in input.iter().zip(output).enumerate() {
        ensure!(
            to == DYNAMIC || to == from,
            op.on_result(0),
            "dim(result, {dim}) = {to} doesn't match dim(input, {dim}) = {from}"
        );
    }
    Ok(())
}
