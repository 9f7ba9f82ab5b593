//! The attributes of the `rocdl` dialect.

use crate::{checks::*, gpu::verify::target};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attributes("rocdl", |op, name, _| {
        let is_placed = name != "rocdl.kernel" || op.name() == "llvm.func";
        ensure!(is_placed, op.plain().on_attr(name), "'\"{name}\"' attribute attached to unexpected op");
        Ok(())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("rocdl.target", target);
}
