//! The `wasmssa` dialect.

mod infer;
mod syntax;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    infer::register(&mut hooks.ods);
    syntax::register(&mut hooks.asm);
}
