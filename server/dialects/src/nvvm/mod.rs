//! The nvvm dialect.

pub(crate) mod syntax;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
}
