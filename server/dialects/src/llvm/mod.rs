//! The llvm dialect.

pub(crate) mod syntax;
pub(crate) mod types;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
}
