//! Folds of the `tosa` dialect, by the TOSA specification.

mod elementwise;
mod layout;

use ir::{Attr, AttrKind, Attrs, Op, Parametric, Sign, Type, TypeKind, Value};
use ods::Registry;
use rewrite::{Hooks, Plan, Val};

use crate::folding::{Scalar, dense};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("tosa", materialize);
    elementwise::register(hooks);
    layout::register(hooks);
}

/// The `axis` of any op that has one.
pub(crate) fn axis(op: Op<'_>) -> Option<usize> {
    op.attr("axis")?.as_i64()?.try_into().ok()
}

/// The extents of a constant `!tosa.shape`.
pub(crate) fn shape_of(value: Value<'_>) -> Option<Vec<i64>> {
    rewrite::literal(value)?.to_i64s()
}

/// Plans a `tosa.const_shape`.
pub(crate) fn const_shape(plan: &mut Plan<'_>, extents: &[i64]) -> Option<Val> {
    let rank = extents.len() as i64;
    let info = Registry::builtin().type_def("tosa.shape")?.info();
    let ty = Type::new(TypeKind::Dialect(Parametric::new(info, [("rank".into(), Attr::i64(rank))])));
    let values = dense(
        Type::tensor(&[rank], Type::index()),
        extents.iter().map(|&extent| Scalar::Int(ir::Int::new(64, extent))),
    )?;
    plan.constant_of("tosa", &values, ty)
}

/// `uiN` and `i1` elements are unsigned; signless and `siN` ones are signed.
pub(crate) fn sign_of(ty: Type) -> Sign {
    let element = ty.element_or_self();
    if element.is_unsigned_integer() || element.is_int(1) { Sign::Unsigned } else { Sign::Signed }
}

fn materialize(value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
    let name = match value.kind() {
        AttrKind::Dense(..) if ty.as_named("tosa.shape").is_some() => "tosa.const_shape",
        AttrKind::Dense(own, _) | AttrKind::DenseResource(own, _) if *own == ty => "tosa.const",
        _ => return None,
    };
    Some((name, [("values", value.clone())].into_iter().collect()))
}
