//! The `builtin` dialect.

pub(crate) mod fold;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    fold::register(&mut hooks.rewrite);
}
