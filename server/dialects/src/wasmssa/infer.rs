//! The types of locals and of their values.

use crate::derived::{one_result, wrapped};

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.infer(&["wasmssa.local"], |op| {
        one_result(wrapped("wasmssa.local", "elementType", op.attr("type").and_then(ir::Attr::as_type)))
    });
    hooks.infer(&["wasmssa.local_get", "wasmssa.local_tee"], |op| {
        one_result(op.operand("localVar").and_then(|local| local.as_dialect()?.type_param("elementType")))
    });
}
