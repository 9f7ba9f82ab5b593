//! The `cf` dialect.

pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
}
