//! Which types C++ can express.

use ir::{FloatKind, TypeKind};

use crate::checks::{named::*, *};

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("emitc.is_supported_emit_c_type", |x| x[0].as_type().map(is_supported).into());
    hooks.function("emitc.is_integer_index_or_opaque_type", |x| x[0].as_type().map(is_integer_like).into());
    hooks.function("emitc.is_supported_float_type", |x| x[0].as_type().map(is_float).into());
    hooks.verify_type("emitc.array", |array| {
        let shape = array.param("shape").and_then(Attr::to_i64s).unwrap_or_default();
        let element = array.type_param("elementType");
        require(!shape.is_empty(), "shape must not be empty")?;
        require(!shape.contains(&DYNAMIC), "expected static shape")?;
        let Some(element) = element else { return Ok(()) };
        require(
            is_supported(element) && !element.is_tensor() && !is(element, "array"),
            format_args!("invalid array element type ''{element}''"),
        )
    });
    hooks.verify_type("emitc.lvalue", |lvalue| {
        let Some(ty) = lvalue.type_param("valueType") else { return Ok(()) };
        require(is_supported(ty), format_args!("!emitc.lvalue must wrap supported emitc type, but got '{ty}'"))?;
        require(!is(ty, "array"), "!emitc.lvalue cannot wrap !emitc.array type")
    });
    hooks.verify_type("emitc.ptr", |pointer| {
        require(
            !pointer.type_param("pointee").is_some_and(|ty| is(ty, "lvalue")),
            "pointers to lvalues are not allowed",
        )
    });
    hooks.verify_type("emitc.opaque", |opaque| {
        let text = opaque.param("value").and_then(Attr::as_str).unwrap_or("?");
        require(!text.is_empty(), "expected non empty string in !emitc.opaque type")?;
        require(!text.ends_with('*'), "pointer not allowed as outer type with !emitc.opaque, use !emitc.ptr instead")
    });
}

pub(super) fn is(ty: Type, mnemonics: &str) -> bool {
    ty.as_dialect().and_then(|ty| ty.name().strip_prefix("emitc.")).is_some_and(|own| is_among(own, mnemonics))
}

/// What a pointer or an lvalue refers to.
pub(super) fn inner(ty: Type, mnemonic: &str) -> Option<Type> {
    ty.as_dialect().filter(|_| is(ty, mnemonic))?.params().first()?.1.as_type()
}

pub(super) fn array(ty: Type) -> Option<(Vec<i64>, Type)> {
    let own = ty.as_named("emitc.array")?;
    own.param("shape")?.to_i64s().zip(own.type_param("elementType"))
}

pub(super) fn is_integer_like(ty: Type) -> bool {
    ty.is_index()
        || is(ty, "opaque size_t ssize_t ptrdiff_t")
        || (ty.is_integer() && matches!(ty.width(), Some(1 | 8 | 16 | 32 | 64)))
}

pub(super) fn is_offset(ty: Type) -> bool {
    ty.is_integer() || is(ty, "opaque")
}

pub(super) fn is_float(ty: Type) -> bool {
    matches!(ty.float_kind(), Some(FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64))
}

fn is_supported(ty: Type) -> bool {
    let is_member = |member: Type| !is(member, "array") && is_supported(member);
    match ty.kind() {
        TypeKind::Tensor { element, .. } => ty.static_shape().is_some() && is_member(*element),
        TypeKind::Tuple(members) => members.iter().copied().unique().all(is_member),
        _ => is_integer_like(ty) || is_float(ty) || is(ty, "array") || inner(ty, "ptr").is_some_and(is_supported),
    }
}
