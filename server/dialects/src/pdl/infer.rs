//! The types that follow from one another in the ops of PDL's interpreter.

use crate::derived::{builtin_type, wrapped};

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.function("pdl.range", |x| wrapped("pdl.range", "elementType", x[0].as_type()).into());
    hooks.function("get_value_type_op_value_type", |x| {
        let value = builtin_type("pdl.value", []);
        match x[0].as_type() {
            Some(ty) if ty.as_named("pdl.range").is_some() => wrapped("pdl.range", "elementType", value).into(),
            ty => ty.and(value).into(),
        }
    });
}
