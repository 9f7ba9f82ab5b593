//! The result types of pointer arithmetic and metadata.

use crate::derived::{one_result, wrapped};

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.function("ptr.ptr_metadata", |x| wrapped("ptr.ptr_metadata", "type", x[0].as_type()).into());
    hooks.infer(&["ptr.ptr_add"], |op| {
        let sum =
            |(base, offset): (ir::Type, ir::Type)| if base.is_shaped() { base } else { offset.with_element(base) };
        one_result(op.operand("base").zip(op.operand("offset")).map(sum))
    });
}
