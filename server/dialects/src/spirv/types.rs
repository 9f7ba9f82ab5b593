//! What can be asked of SPIR-V's types.

use ir::{Attr, Type};

use crate::checks::{named::parameter_case, position};

/// The number of components of a vector, or 1.
pub(super) fn count(ty: Type) -> i64 {
    ty.element_count().unwrap_or(1)
}

/// The elements of a vector, array, matrix or tensor, or a scalar itself.
pub(super) fn component(ty: Type) -> Type {
    ty.as_dialect().and_then(|own| own.type_param("elementType")).unwrap_or(ty.element_or_self())
}

/// What a pointer points to, and its storage class.
pub(super) fn pointer(ty: Type) -> Option<(Type, &'static str)> {
    let own = ty.as_named("spirv.ptr")?;
    Some((own.type_param("pointeeType")?, parameter_case(own, "storageClass", "StorageClass")))
}

/// The members of a struct whose body is known.
pub(super) fn members(ty: Type) -> Option<Vec<Type>> {
    body(ty)?.iter().map(Attr::as_type).collect()
}

/// How many parts a composite has, if its type says.
pub(super) fn length(ty: Type) -> Option<i64> {
    match (body(ty), ty.as_dialect()) {
        (Some(members), _) => Some(members.len() as i64),
        (_, Some(own)) => own.int_param("numElements").or(own.int_param("numColumns")),
        _ => ty.element_count(),
    }
}

/// The type of a composite's part; `None` for a type that has no parts.
pub(super) fn part(ty: Type, index: i64) -> Option<Type> {
    match (body(ty), ty.as_dialect()) {
        (Some(members), _) => members[position(index, members.len())?].as_type(),
        (_, Some(own)) if own.name() == "spirv.struct" => Some(Type::unknown()),
        (_, Some(own)) if own.name() != "spirv.image" => own.type_param("columnType").or(own.type_param("elementType")),
        _ if ty.is_vector() => ty.element(),
        _ => ty.is_opaque().then(Type::unknown),
    }
}

/// The type at `path` inside nested composites, or what is wrong, in MLIR's words.
pub(super) fn part_at(composite: Type, path: &[i64]) -> Result<Type, String> {
    if path.is_empty() {
        return Err("expected at least one index for spirv.CompositeExtract".into());
    }
    path.iter().try_fold(composite, |ty, &index| {
        if length(ty).is_some_and(|length| !(0..length).contains(&index)) {
            return Err(format!("index {index} out of bounds for '{ty}'"));
        }
        part(ty, index).ok_or_else(|| format!("cannot extract from non-composite type '{ty}' with index {index}"))
    })
}

/// A struct that is named inside itself has no body there.
fn body(ty: Type) -> Option<&'static [Attr]> {
    ty.as_named("spirv.struct")?.param("elementTypes")?.as_array()
}
