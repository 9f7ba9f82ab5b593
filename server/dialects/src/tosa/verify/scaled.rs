//! The ops on tensors whose blocks of elements share a scale.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<CastFromBlockScaled>(|op| {
        same_data_shape(*op, op.input_data(), op.output_data())?;
        blocks(*op, "input", op.input_data(), op.input_scale())
    });
    hooks.op::<CastToBlockScaled>(|op| {
        same_data_shape(*op, op.input_data(), op.output_data())?;
        whole_blocks(*op, op.input_data())?;
        blocks(*op, "output", op.output_data(), op.output_scale())
    });
    hooks.op::<MatmulTBlockScaled>(matmul);
}

fn block_size(op: Op<'_>) -> Checked<i64> {
    op.attr("block_size").and_then(Attr::as_enum).filter(|&size| size > 0).known()
}

fn same_data_shape(op: Op<'_>, input: Value<'_>, output: Value<'_>) -> Checked {
    let (a, b) = (input.ty(), output.ty());
    ensure!(
        verify::compatible_shaped(a, b),
        op,
        "require compatible shapes for input_data ('{a}') and output_data ('{b}')"
    );
    Ok(())
}

fn whole_blocks(op: Op<'_>, data: Value<'_>) -> Checked {
    let (last, block) = (data.ty().shape().and_then(<[i64]>::last).map_or(DYNAMIC, |&last| last), block_size(op)?);
    ensure!(
        last == DYNAMIC || last % block == 0,
        op,
        "expect last dimension of input_data ({last}) to be divisible by block_size ({block})"
    );
    Ok(())
}

fn blocks(op: Op<'_>, side: &str, data: Value<'_>, scale: Value<'_>) -> Checked {
    if side == "input" {
        whole_blocks(op, data)?;
    }
    let ((&length, outer), (&count, scales)) =
        (shape(data)?.split_last().known()?, shape(scale)?.split_last().known()?);
    ensure!(
        compatible_shapes(outer, scales),
        op,
        "require compatible shapes for {side}_data ('{}') and {side}_scale ('{}') except for the last dimension",
        data.ty(),
        scale.ty()
    );
    let wanted = length / block_size(op)?;
    ensure!(
        length == DYNAMIC || compatible_dims(count, wanted),
        op,
        "expect last dimension of {side}_scale ({count}) to be equal to last dimension of {side}_data / block_size ({wanted})"
    );
    Ok(())
}

fn matmul(op: MatmulTBlockScaled<'_>) -> Checked {
    let (a, b) = (element(op.a_data()), element(op.b_data()));
    ensure!(a == b, op.on_operand(2), "expect A_data and B_data to have same element type, got '{a}' and '{b}'");
    let [mut batch, mut height, mut channels] = [0, 1, 2].map(|dim| size(op.a_data(), dim));
    let (mut other_batch, mut width, mut blocks) = (size(op.b_data(), 0), size(op.b_data(), 1), size(op.a_scale(), 2));
    for (noun, name, value, dim, known) in [
        ("batch", "a_scale", op.a_scale(), 0, &mut batch),
        ("height", "a_scale", op.a_scale(), 1, &mut height),
        ("channels", "b_data", op.b_data(), 2, &mut channels),
        ("batch", "b_scale", op.b_scale(), 0, &mut other_batch),
        ("width", "b_scale", op.b_scale(), 1, &mut width),
        ("C/block_size", "b_scale", op.b_scale(), 2, &mut blocks),
    ] {
        let found = size(value, dim);
        ensure!(
            compatible_dims(found, *known),
            op.on_value(value),
            "expected {noun} of {name} to match size {known}, got {found}"
        );
        *known = found.max(*known);
    }
    ensure!(
        other_batch == 1 || compatible_dims(batch, other_batch),
        op,
        "expect B matrix batch size to be broadcast compatible with A, got D={other_batch} vs N={batch}"
    );
    let block = block_size(*op)?;
    if channels != DYNAMIC {
        ensure!(
            channels % block == 0,
            op,
            "expect C to be a multiple of block size, got C={channels}, block_size={block}"
        );
        let fits = compatible_dims(blocks, channels / block);
        ensure!(fits, op, "expect scale operands dimension 2 to equal C/block_size ({channels}/{block}), got {blocks}");
    }
    let wanted = [if batch == DYNAMIC && other_batch != 1 { other_batch } else { batch }, height, width];
    let found = shape(op.output_data())?;
    let spell = |shape: &[i64]| shape.iter().map(|&size| Size(size, "?")).join(", ");
    ensure!(
        compatible_shapes(found, &wanted),
        op.on_result(0),
        "expected output shape {} to be compatible with expected output shape {}",
        spell(found),
        spell(&wanted)
    );
    Ok(())
}
