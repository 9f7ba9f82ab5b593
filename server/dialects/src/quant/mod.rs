//! The `quant` dialect.

mod fold;
mod syntax;
pub(crate) mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    fold::register(&mut hooks.rewrite);
}
