//! The `spirv` dialect.

mod infer;
mod syntax;
mod types;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    infer::register(&mut hooks.ods);
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    hooks.rewrite.keep_blocks("spirv.mlir.loop spirv.mlir.selection");
}
