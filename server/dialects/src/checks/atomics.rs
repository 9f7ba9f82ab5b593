//! The atomic constructs, which OpenMP and OpenACC share.

use super::{named::*, *};

pub(crate) fn register(rules: &mut Rules<'_>) {
    rules.require_plain("atomic.read", "read and write must not be to the same location for atomic reads", |op| {
        op.operand(0) != op.operand(1)
    });
    rules.require_plain("atomic.write", "address must dereference to value type", |op| {
        points_to(op.operand(0), op.operand(1).ty())
    });
    rules.regions("atomic.update", update);
    rules.regions("atomic.capture", capture);
}

/// Only a memref says what it points to.
pub(crate) fn points_to(pointer: Value<'_>, ty: Type) -> bool {
    !pointer.ty().is_memref() || element(pointer) == ty
}

fn update(op: Op<'_>) -> Checked {
    let Ok(current) = arguments(op.region(0))?.types().exactly_one() else {
        fail!(op.plain(), "the region must accept exactly one argument")
    };
    ensure!(
        points_to(op.operand(0), current),
        op.plain(),
        "the type of the operand must be a pointer type whose element type is the same as that of the region argument"
    );
    let Ok(updated) = terminator(op.region(0))?.operand_types().exactly_one() else {
        fail!(op.plain(), "only updated value must be returned")
    };
    ensure!(updated == current, op.plain(), "input and yielded value must have the same type");
    Ok(())
}

fn capture(op: Op<'_>) -> Checked {
    let Some((first, second, _)) = op.region(0).ops().collect_tuple() else {
        fail!(op.plain(), "expected three operations in atomic.capture region (one terminator, and two atomic ops)");
    };
    give_up_unless(first.is_whole() && second.is_whole())?;
    let [a, b] = [first, second].map(|inner| inner.name().as_str().split_once(".atomic.").map_or("", |(_, kind)| kind));
    let message = match (a, b) {
        ("update", "read") => "updated variable in atomic.update must be captured in second operation",
        ("read", "update" | "write") => "captured variable in atomic.read must be updated in second operation",
        _ => fail!(first.plain(), "invalid sequence of operations in the capture region"),
    };
    ensure!(first.operands().first() == second.operands().first(), first.plain(), "{message}");
    Ok(())
}
