//! The `smt` dialect.

mod infer;
mod syntax;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    infer::register(&mut hooks.ods);
    syntax::register(&mut hooks.asm);
}
