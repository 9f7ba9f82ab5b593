//! The `llvm` dialect.

mod fold;
mod syntax;
pub(crate) mod types;
mod verify;

/// Stands for an operand among the constant indices of `llvm.getelementptr`.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::interfaces(&mut hooks.ods);
    verify::register(&mut hooks.verify);
    syntax::register(&mut hooks.asm);
    fold::register(&mut hooks.rewrite);
}
