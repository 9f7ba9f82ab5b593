//! The ops that move elements without changing them.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Concat>(concat);
    hooks.op::<Gather>(gather);
    hooks.op::<Pad>(pad);
    hooks.op::<Reshape>(reshape);
    hooks.op::<Reverse>(reverse);
    hooks.op::<Scatter>(scatter);
    hooks.op::<Slice>(slice);
    hooks.op::<Tile>(tile);
    hooks.op::<Transpose>(transpose);
}

fn concat(op: Concat<'_>) -> Checked {
    ensure!(!op.input1().is_empty(), op, "expect at least one input");
    op.input1().try_for_each(|input| same_elements(*op, input, op.output()))?;
    let first = op.input1().find_map(|input| input.ty().shape()).known()?;
    let Some(axis) = position(op.axis(), first.len()) else {
        fail!(
            op.on_attr("axis"),
            "expect axis to be within range 0 < axis < rank(input1[firstRankedTensorIdx]), got {}",
            op.axis()
        );
    };
    let shapes: Vec<_> = op.input1().map(shape).try_collect()?;
    for (index, shape) in shapes.iter().enumerate() {
        let (a, b) = (first.len(), shape.len());
        ensure!(
            a == b,
            op.on_operand(index),
            "expect all operands to have the same rank, but got {a} vs {b} on operands 0 and {index}"
        );
        for (dim, (&a, &b)) in first.iter().zip(*shape).enumerate() {
            ensure!(
                dim == axis || compatible_dims(a, b),
                op.on_operand(index),
                "expect all operand shapes to have the same sizes on non-axis dimensions, but got {b} vs {a} at index \
                 {dim} on operands 0 and {index}"
            );
        }
    }
    let output = shape(op.output())?;
    let rank = output.len();
    ensure!(
        rank == first.len(),
        op.on_result(0),
        "expect output rank to match inputs rank, got {rank} vs {}",
        first.len()
    );
    let sum = shapes.iter().map(|shape| shape[axis]).fold(0, plus);
    ensure!(
        compatible_dims(sum, output[axis]),
        op.on_result(0),
        "requires sum of axis dimensions of input1 equal to output axis dimension, got {sum} and {}",
        output[axis]
    );
    Ok(())
}

/// Requires a dimension of `value` to have the size that earlier values gave it, or else lets it give one.
fn agree<'a>(op: Op<'a>, name: &str, value: Value<'a>, dim: usize, known: &mut i64) -> Checked {
    let found = size(value, dim);
    ensure!(
        compatible_dims(found, *known),
        op.on_value(value),
        "requires {name} dimension {dim} to have size {known}, got {found}"
    );
    *known = found.max(*known);
    Ok(())
}

fn gather(op: Gather<'_>) -> Checked {
    same_elements(*op, op.values(), op.output())?;
    let (mut batch, mut width, mut channels) = (size(op.values(), 0), size(op.indices(), 1), size(op.values(), 2));
    agree(*op, "indices", op.indices(), 0, &mut batch)?;
    agree(*op, "output", op.output(), 0, &mut batch)?;
    agree(*op, "output", op.output(), 1, &mut width)?;
    agree(*op, "output", op.output(), 2, &mut channels)
}

fn scatter(op: Scatter<'_>) -> Checked {
    same_elements(*op, op.values_in(), op.values_out())?;
    same_elements(*op, op.input(), op.values_out())?;
    let [mut batch, mut slots, mut channels] = [0, 1, 2].map(|dim| size(op.values_in(), dim));
    let mut width = size(op.indices(), 1);
    agree(*op, "indices", op.indices(), 0, &mut batch)?;
    for (name, value, middle) in [("input", op.input(), &mut width), ("values_out", op.values_out(), &mut slots)] {
        agree(*op, name, value, 0, &mut batch)?;
        agree(*op, name, value, 1, middle)?;
        agree(*op, name, value, 2, &mut channels)?;
    }
    ensure!(slots == DYNAMIC || slots >= width, op, "requires dimensions K >= W, got K={slots} and W={width}");
    Ok(())
}

fn pad(op: Pad<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    same_elements(*op, op.pad_const(), op.output())?;
    let (input, output) = (shape(op.input1())?, shape(op.output())?);
    let rank = input.len();
    ensure!(
        rank == output.len(),
        op.on_result(0),
        "expect same input and output tensor rank, but got inputRank: {rank}, outputRank: {}",
        output.len()
    );
    let padding = extents(op.padding()).known()?;
    let count = padding.len();
    ensure!(
        count == 2 * rank,
        op.on_operand(1),
        "padding tensor must have {rank} * 2 = {} elements, but got {count}",
        2 * rank
    );
    for (dim, (&from, &to, (before, after))) in
        itertools::izip!(input, output, padding.into_iter().tuples()).enumerate()
    {
        ensure!(
            before >= -1 && after >= -1,
            op.on_operand(1),
            "invalid padding values at dimension {dim}: values must be non-negative or -1 for dynamic padding, got [{before}, {after}]"
        );
        let sum = plus(from, plus(before, after));
        ensure!(
            compatible_dims(sum, to),
            op.on_result(0),
            "mismatch in output shape at dimension {dim}: expected {from} + {before} + {after} = {sum}, but got {to}"
        );
    }
    Ok(())
}

fn reshape(op: Reshape<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let (new, site) = (extents(op.shape()).known()?, || op.on_operand(1));
    let inferred = new.iter().filter(|&&size| size == -1).count();
    ensure!(inferred <= 1, site(), "expected at most one target dimension to be -1");
    let output = shape(op.output())?;
    ensure!(new.len() == output.len(), site(), "new shape does not match result rank");
    for (&size, &written) in new.iter().zip(output) {
        ensure!(size == -1 || compatible_dims(size, written), site(), "new shape is inconsistent with result shape");
        ensure!(size >= -1 || size == DYNAMIC, site(), "new shape has invalid tensor dimension size {size}");
    }
    let count = op.input1().ty().element_count().known()?;
    let written = op.output().ty().element_count().unwrap_or(count);
    ensure!(count == written, op.on_result(0), "cannot reshape {count} elements into {written}");
    let known = new.iter().copied().filter(|&size| size > 0).fold(1, times);
    let fits = if new.iter().all(|&size| size > 0) { known == count } else { known <= count };
    ensure!(fits, site(), "cannot reshape {count} elements into {known}");
    Ok(())
}

fn reverse(op: Reverse<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let (axis, site) = (op.axis(), || op.on_attr("axis"));
    ensure!(axis >= 0, site(), "expected non-negative reverse axis");
    let input_rank = op.input1().ty().rank();
    if let Some(rank) = input_rank {
        ensure!(
            axis < rank.max(1) as i64,
            site(),
            "expect input tensor rank ({rank}) to be larger than reverse axis ({axis})"
        );
    }
    let rank = rank(op.output())?;
    ensure!(
        input_rank.is_none_or(|own| own == rank),
        op.on_result(0),
        "expect output tensor rank to be equal to input tensor rank"
    );
    ensure!(
        axis < rank.max(1) as i64,
        site(),
        "expect output tensor rank ({rank}) to be larger than reverse axis ({axis})"
    );
    Ok(())
}

fn slice(op: Slice<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let rank = rank(op.input1())?;
    let own = op.output().ty().rank().unwrap_or(rank);
    ensure!(own == rank, op.on_result(0), "expect input1 and output to have the same ranks, got {rank} and {own}");
    for (name, list) in [("start", op.start()), ("size", op.size())] {
        ensure!(
            shape_rank(list)? == rank as i64,
            op.on_value(list),
            "length of {name} is not equal to rank of input shape"
        );
    }
    Ok(())
}

fn tile(op: Tile<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let (count, site) = (shape_rank(op.multiples())?, || op.on_operand(1));
    match (op.input1().ty().rank(), op.output().ty().rank()) {
        (Some(rank), _) if rank as i64 != count => {
            fail!(site(), "expect 'multiples' to have rank {rank} but got {count}.")
        }
        (Some(rank), Some(own)) if own != rank => fail!(op.on_result(0), "expect same input and output tensor rank."),
        (None, Some(rank)) if rank as i64 != count => {
            fail!(site(), "expect 'multiples' array to have length {rank} but got {count}.")
        }
        _ => {}
    }
    let are_counts = extents(op.multiples()).known()?.iter().all(|&multiple| multiple > 0 || multiple == -1);
    ensure!(are_counts, site(), "expect element of 'multiples' to be positive integer or -1.");
    Ok(())
}

fn transpose(op: Transpose<'_>) -> Checked {
    same_elements(*op, op.input1(), op.output())?;
    let (order, site) = (op.perms(), || op.on_attr("perms"));
    let (input, output, count) = (op.input1().ty().rank(), op.output().ty().rank(), order.len());
    if let Some(rank) = input.filter(|&rank| rank != count) {
        fail!(site(), "expected perms attribute to have size {rank} (input rank) but got size {count}");
    }
    if let Some(rank) = output.filter(|&rank| rank != count) {
        ensure!(input.is_none(), op.on_result(0), "expected input tensor rank to equal result tensor rank");
        fail!(site(), "expected perms attribute to have size {rank} (output rank) but got size {count}");
    }
    ensure!(is_permutation(&order), site(), "expected valid permutation indices");
    if let Some((a, b)) = op.input1().ty().element_count().zip(op.output().ty().element_count()) {
        ensure!(
            a == b,
            op.on_result(0),
            "expected input1 and output to have same numbers of elements, got {a} and {b}"
        );
    }
    for (dim, &from) in order.iter().enumerate() {
        let wanted = size(op.input1(), from as usize);
        ensure!(
            compatible_dims(wanted, size(op.output(), dim)),
            op.on_result(0),
            "expected output tensor dim {dim} to match input dim {from} with value of {wanted}"
        );
    }
    Ok(())
}
