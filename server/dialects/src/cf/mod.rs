//! The `cf` dialect.

pub(crate) mod patterns;
pub(crate) mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    syntax::register(&mut hooks.asm);
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    patterns::register(&mut hooks.rewrite);
}
