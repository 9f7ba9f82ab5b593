//! The matrices that a subgroup multiplies together.

use ir::FloatKind;

use super::*;
use crate::vector::verify::memory::has_unit_stride;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<SubgroupMmaLoadMatrix>(|op| contiguous_rows(*op, op.src_memref(), "source"));
    hooks.op::<SubgroupMmaStoreMatrix>(|op| {
        contiguous_rows(*op, op.dst_memref(), "destination")?;
        ensure!(
            matrix(op.src())?.0 == "COp",
            op.plain(),
            "expected the operand matrix being stored to have 'COp' operand type"
        );
        Ok(())
    });
    hooks.op::<SubgroupMmaCompute>(|op| {
        let ((a, [m, k]), (b, [depth, n]), (c, result)) = (matrix(op.op_a())?, matrix(op.op_b())?, matrix(op.op_c())?);
        ensure!([a, b, c] == ["AOp", "BOp", "COp"], op.plain(), "operands must be in the order AOp, BOp, COp");
        ensure!(k == depth && result == [m, n], op.plain(), "operand shapes do not satisfy matmul constraints");
        Ok(())
    });
}

pub(super) fn matrix_type(matrix: &Parametric) -> Checked {
    let role = matrix.param("operand").and_then(Attr::as_str);
    require(matches!(role, Some("AOp" | "BOp" | "COp")), "operand expected to be one of AOp, BOp or COp")?;
    let is_flat = matrix.param("shape").and_then(Attr::as_array).is_some_and(|shape| shape.len() == 2);
    require(is_flat, "MMAMatrixType must have exactly two dimensions")?;
    let is_element = |ty: Type| match ty.width() {
        Some(8) => ty.is_integer() && !ty.is_signless_integer(),
        Some(32) if ty.is_integer() => true,
        _ => matches!(ty.float_kind(), Some(FloatKind::F16 | FloatKind::F32 | FloatKind::F64)),
    };
    require(
        matrix.type_param("elementType").is_some_and(is_element),
        "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64",
    )
}

/// The role and the shape of a matrix.
fn matrix(value: Value<'_>) -> Checked<(&'static str, [i64; 2])> {
    let ty = value.ty().as_named("gpu.mma_matrix").known()?;
    let role = ty.param("operand").and_then(Attr::as_str).known()?;
    let shape = ty.param("shape").and_then(|shape| shape.to_i64s()?.try_into().ok()).known()?;
    Ok((role, shape))
}

fn contiguous_rows<'a>(op: Op<'a>, memref: Value<'a>, role: &str) -> Checked {
    ensure!(
        has_unit_stride(memref.ty()),
        op.plain().on_value(memref),
        "expected {role} memref most minor dim must have unit stride"
    );
    Ok(())
}
