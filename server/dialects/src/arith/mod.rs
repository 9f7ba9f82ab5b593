//! The `arith` dialect.

pub(crate) mod fold;
pub(crate) mod patterns;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    fold::register(&mut hooks.rewrite);
    patterns::register(&mut hooks.rewrite);
}
