//! The `index` dialect.

pub(crate) mod fold;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    fold::register(&mut hooks.rewrite);
}
