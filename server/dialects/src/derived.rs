//! Helpers for result types that follow from other types.

use ir::{Attr, Failure, Type, TypeKind};

/// The upstream dialect type called `name`.
pub(crate) fn builtin_type<const N: usize>(name: &str, params: [(&str, Attr); N]) -> Option<Type> {
    Some(Type::new(TypeKind::Dialect(ods::Registry::builtin().type_def(name)?.instance(params))))
}

/// The upstream dialect type called `name` whose one parameter is the type `inner`.
pub(crate) fn wrapped(name: &str, parameter: &str, inner: Option<Type>) -> Option<Type> {
    builtin_type(name, [(parameter, Attr::of_type(inner.filter(|inner| !inner.is_unknown())?))])
}

/// The outcome of inferring one result, if its type can be told.
pub(crate) fn one_result(ty: Option<Type>) -> Result<Option<ods::Types>, Failure> {
    Ok(ty.map(|ty| [ty].into_iter().collect()))
}
