//! What the reshaping ops of tensors and memrefs share.

use super::*;

/// The groups of expanded dimensions that make up each collapsed one.
pub(crate) fn reassociation(op: Op<'_>) -> Checked<Vec<Vec<i64>>> {
    op.attr("reassociation")
        .and_then(Attr::as_array)
        .and_then(|groups| groups.iter().map(Attr::to_i64s).collect())
        .known()
}

/// Checks the `static_output_shape` of an expansion. `noun` is what the message calls its entries.
pub(crate) fn output_shape(op: Op<'_>, noun: &str) -> Checked<Vec<i64>> {
    let sizes = op.attr("static_output_shape").and_then(Attr::to_i64s).known()?;
    let (rank, count) = (rank(op.result(0))?, sizes.len());
    ensure!(
        count == rank,
        op,
        "expected number of static shape {noun} to be equal to the output rank ({rank}) but found {count} inputs instead"
    );
    let (dynamic, values) = (dynamic_count(&sizes), op.operands().len() - 1);
    ensure!(
        dynamic == values,
        op,
        "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has {dynamic} dynamic \
         dims while output_shape has {values} values"
    );
    Ok(sizes)
}

/// Checks a shape operand against the rank of the result, which is a `noun`.
pub(crate) fn shape_operand(op: Op<'_>, noun: &str) -> Checked {
    let (length, rank) = (*shape(op.operand(1))?.first().known()?, rank(op.result(0))?);
    ensure!(
        length != DYNAMIC,
        op.on_operand(1),
        "cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type"
    );
    ensure!(length == rank as i64, op.on_operand(1), "length of shape operand differs from the result's {noun} rank");
    Ok(())
}
