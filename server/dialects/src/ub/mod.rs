//! The ub dialect.

pub(crate) fn register(hooks: &mut crate::Hooks) {
    hooks.ods.dialect_interfaces(&["PoisonAttrInterface"]);
}
