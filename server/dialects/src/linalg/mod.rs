//! The linalg dialect.

pub mod body;
mod named;
pub(crate) mod patterns;
pub mod structured;
pub(crate) mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    patterns::register(&mut hooks.rewrite);
}
