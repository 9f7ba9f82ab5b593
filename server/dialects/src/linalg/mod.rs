//! The linalg dialect.

pub mod body;
mod named;
pub mod structured;
pub(crate) mod syntax;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
}
