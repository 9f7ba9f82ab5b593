//! The `func` dialect.

mod inline;
pub(crate) mod patterns;
pub(crate) mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
    inline::register(&mut hooks.rewrite);
    verify::register(&mut hooks.verify);
    patterns::register(&mut hooks.rewrite);
}
