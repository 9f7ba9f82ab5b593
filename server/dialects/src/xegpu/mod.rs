//! The `xegpu` dialect.

mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
}
