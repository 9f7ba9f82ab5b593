//! The `arith` dialect.

pub(crate) mod fold;
pub(crate) mod patterns;
mod ranges;
pub(crate) mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
    verify::register(&mut hooks.verify);
    ranges::register(&mut hooks.rewrite.flow);
    fold::register(&mut hooks.rewrite);
    patterns::register(&mut hooks.rewrite);
}
