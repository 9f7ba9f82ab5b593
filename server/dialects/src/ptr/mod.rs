//! The `ptr` dialect.

mod infer;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    verify::interfaces(&mut hooks.ods);
    infer::register(&mut hooks.ods);
}
