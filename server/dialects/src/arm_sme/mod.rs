//! The `arm_sme` dialect.

mod infer;
mod verify;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    verify::register(&mut hooks.verify);
    infer::register(&mut hooks.ods);
}
