//! What can be asked of LLVM's types.

use ir::{Attr, FloatKind, Type, TypeKind};

/// Whether a type has a counterpart in LLVM IR, or may have.
pub(crate) fn is_compatible(ty: Type) -> bool {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    let holds_compatible = |part: &Attr| match part.as_array() {
        Some(parts) => parts.iter().filter_map(Attr::as_type).all(is_compatible),
        None => part.as_type().is_none_or(is_compatible),
    };
    match ty.kind() {
        TypeKind::Float(kind) => matches!(kind, BF16 | F16 | F32 | F64 | F80 | F128),
        TypeKind::Vector { shape, element, .. } => shape.len() == 1 && is_compatible(*element),
        // Aliases can make the members too many to visit.
        TypeKind::Dialect(own) if own.dialect() == "llvm" => {
            ty.extent().nodes > 1 << 16 || own.params().iter().all(|(_, part)| holds_compatible(part))
        }
        TypeKind::Dialect(own) => own.name() == "ptr.ptr",
        _ => ty.is_signless_integer() || ty.is_opaque(),
    }
}

/// The type at `position` inside nested structs and arrays, or what is wrong, in MLIR's words.
pub(crate) fn member_at(container: Type, position: &[i64]) -> Result<Type, String> {
    if !is_compatible(container) {
        return Err(format!("expected LLVM IR Dialect type, got '{container}'"));
    }
    position.iter().try_fold(container, |ty, &index| {
        let member = if let Some(array) = ty.as_named("llvm.array") {
            array
                .type_param("elementType")
                .filter(|_| (0..array.int_param("numElements").unwrap_or(0)).contains(&index))
        } else if let Some(own) = ty.as_named("llvm.struct") {
            let body = own.param("body").and_then(Attr::as_array).unwrap_or_default();
            usize::try_from(index).ok().and_then(|index| body.get(index)?.as_type())
        } else if ty.is_opaque() {
            Some(Type::unknown())
        } else {
            return Err(format!("expected LLVM IR structure/array type, got: '{ty}'"));
        };
        member.ok_or_else(|| format!("position out of bounds: {index}"))
    })
}
