//! The rules of the builtin ops.

use crate::{checks::*, views::builtin::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<Module>(module);
    hooks.op::<UnrealizedConversionCast>(|op| {
        ensure!(!op.outputs().is_empty(), op, "expected at least one result for cast operation");
        Ok(())
    });
}

fn module(op: Module<'_>) -> Checked {
    let is_allowed = |name: &str| name.contains('.') || name == ir::SYMBOL_NAME || name == ir::SYMBOL_VISIBILITY;
    if let Some((name, _)) = op.attrs().iter().find(|(name, _)| !is_allowed(name)) {
        fail!(op.on_attr(name), "can only contain attributes with dialect-prefixed names, found: '{name}'");
    }
    let layouts = op.attrs().iter().filter(|(_, value)| ods::attr_implements(value, "DataLayoutSpecInterface"));
    ensure!(layouts.count() <= 1, op, "expects at most one data layout attribute");
    Ok(())
}
