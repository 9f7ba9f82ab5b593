//! The rules of the `amdgpu` ops that access buffers and pack floats.

use crate::checks::{named::*, *};

const BUFFER_OPS: &str = "raw_buffer_load raw_buffer_store raw_buffer_atomic_cmpswap raw_buffer_atomic_fadd raw_buffer_atomic_fmax \
                          raw_buffer_atomic_smax raw_buffer_atomic_umin";

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "amdgpu");
    rules.ops(BUFFER_OPS, |op| {
        let Some(rank) = op.one("memref").known()?.ty().rank() else {
            fail!(op, "Cannot meaningfully buffer_store to an unranked memref")
        };
        ensure!(op.group("indices").len() == rank, op, "Expected {rank} indices to memref");
        Ok(())
    });
    rules.require("packed_stoch_round_fp8 packed_trunc_2xfp8", "existing values must have same type as result", |op| {
        op.one("existing").is_none_or(|existing| existing.ty() == op.result(0).ty())
    });
    rules.require("gather_to_lds", "source and destination element types must match", |op| {
        op.one("dst").is_none_or(|target| element(target) == element(op.operand(0)))
    });
    rules.require("permlane_swap", "row_length attribute must either be 16 or 32.", |op| {
        matches!(op.number("row_length"), Some(16 | 32))
    });
    rules.require("wmma", "expected float sources with float destination", |op| {
        element(op.operand(0)).is_float() || !element(op.result(0)).is_float()
    });
    rules.require("wmma", "expected int sources with int destination", |op| {
        !element(op.operand(0)).is_float() || element(op.result(0)).is_float()
    });
    rules.ops("transpose_load", |op| {
        ensure!(
            crate::gpu::verify::is_shared(op.operand(0).ty()),
            op.on_operand(0),
            "source memory address space must be Workgroup"
        );
        let wanted = match element(op.result(0)).width().known()? {
            4 | 6 => 16,
            8 => 8,
            16 => 4,
            bits => fail!(op, "Unsupported element type size for transpose load: {bits} bits"),
        };
        let fits = op.result(0).ty().element_count() == Some(wanted);
        ensure!(fits, op.on_result(0), "Transferring type size mismatch: expected num of elements: {wanted}");
        Ok(())
    });
}
