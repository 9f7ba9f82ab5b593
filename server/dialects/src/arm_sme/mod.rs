//! The arm_sme dialect.

mod infer;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    infer::register(&mut hooks.ods);
}
