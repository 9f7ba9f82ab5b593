//! The types of addresses and of what they lead to.

use crate::derived::wrapped;

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.function("emitc.ptr", |x| wrapped("emitc.ptr", "pointee", x[0].as_type()).into());
    hooks.function("emitc.lvalue", |x| wrapped("emitc.lvalue", "valueType", x[0].as_type()).into());
}
