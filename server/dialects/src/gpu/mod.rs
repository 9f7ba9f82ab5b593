//! The `gpu` dialect.

mod patterns;
mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    patterns::register(&mut hooks.rewrite);
}
