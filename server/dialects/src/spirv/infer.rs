//! The result types that SPIR-V's formats leave out.

use ir::Type;

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.function("unary_op_result_type", |x| {
        x[0].as_type().map(|ty| if ty.is_vector() { ty.with_element(Type::int(1)) } else { Type::int(1) }).into()
    });
}
