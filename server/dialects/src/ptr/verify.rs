//! The rules of the `ptr` dialect.

use crate::checks::{named::*, *};

const POINTER: &str = "ptr.ptr";

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "ptr");
    rules.require_plain("to_ptr", "the input value cannot be of type `!ptr.ptr`", |op| {
        op.operand(0).ty().as_named(POINTER).is_none()
    });
    rules.require_plain("from_ptr", "the result type cannot be `!ptr.ptr`", |op| {
        op.result(0).ty().as_named(POINTER).is_none()
    });
    rules.ops("from_ptr to_ptr", |op| {
        let is_same = memory_space(op.operand(0).ty())? == memory_space(op.result(0).ty())?;
        ensure!(is_same, op.plain(), "expected the input and output to have the same memory space");
        Ok(())
    });
    rules.ops("gather load masked_load masked_store scatter store", |op| {
        let alignment = op.number("alignment").known()?;
        let site = || op.plain().on_attr("alignment");
        ensure!(alignment > 0, site(), "alignment must be positive");
        ensure!(alignment.count_ones() == 1, site(), "alignment must be a power of 2");
        Ok(())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("ptr.spec", |spec| {
        // An index width of all ones stands for none.
        for name in ["size", "abi", "preferred", "index"] {
            let is_whole =
                spec.int_param(name).is_none_or(|bits| bits % 8 == 0 || (name == "index" && bits as u32 == u32::MAX));
            require(is_whole, format_args!("{name} entry must be divisible by 8"))?;
        }
        require(
            spec.int_param("abi") <= spec.int_param("preferred"),
            "preferred alignment is expected to be at least as large as ABI alignment",
        )
    });
}

fn memory_space(ty: Type) -> Checked<Option<&'static Attr>> {
    if ty.is_memref() { Ok(ty.memory_space()) } else { Ok(ty.as_named(POINTER).known()?.param("memorySpace")) }
}
