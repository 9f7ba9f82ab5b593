//! The `nvgpu` dialect.

pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
}
