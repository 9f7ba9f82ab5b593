//! The `tensor` dialect.

pub(crate) mod fold;
pub(crate) mod patterns;
pub(crate) mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
    verify::register(&mut hooks.verify);
    fold::register(&mut hooks.rewrite);
    patterns::register(&mut hooks.rewrite);
}
