//! The `async` dialect.

mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
}

/// What an `!async.value` will hold.
fn payload(ty: ir::Type) -> Option<ir::Type> {
    ty.as_named("async.value")?.type_param("valueType")
}
