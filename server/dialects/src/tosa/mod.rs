//! The `tosa` dialect.

pub(crate) mod fold;
pub(crate) mod passes;
pub(crate) mod patterns;
pub(crate) mod shapes;
pub(crate) mod syntax;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
    fold::register(&mut hooks.rewrite);
    patterns::register(&mut hooks.rewrite);
    passes::register(&mut hooks.rewrite);
}
