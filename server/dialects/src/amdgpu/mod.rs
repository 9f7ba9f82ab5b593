//! The `amdgpu` dialect.

mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
}
