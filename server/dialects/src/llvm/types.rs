//! What can be asked of LLVM's types.

use std::cell::RefCell;

use ir::{Attr, FloatKind, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::checks::{items_in, position, types_in};

/// Whether a type has a counterpart in LLVM IR, or may have.
pub(crate) fn is_compatible(ty: Type) -> bool {
    thread_local! {
        /// Each op on a large struct asks, and must not visit all its members again.
        static LARGE: RefCell<FxHashMap<Type, bool>> = RefCell::default();
    }
    if ty.extent().nodes < 64 {
        return has_compatible_parts(ty);
    }
    LARGE.with_borrow(|known| known.get(&ty).copied()).unwrap_or_else(|| {
        let verdict = has_compatible_parts(ty);
        LARGE.with_borrow_mut(|known| known.insert(ty, verdict));
        verdict
    })
}

fn has_compatible_parts(ty: Type) -> bool {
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

/// The type at `path` inside nested structs and arrays, or what is wrong, in MLIR's words.
pub(crate) fn member_at(container: Type, path: &[i64]) -> Result<Type, String> {
    if !is_compatible(container) {
        return Err(format!("expected LLVM IR Dialect type, got '{container}'"));
    }
    path.iter().try_fold(container, |ty, &index| {
        let member = if let Some((length, element)) = as_array(ty) {
            // A length is unsigned.
            (index >= 0 && (index as u64) < length as u64).then_some(element)
        } else if is_any(ty, &["struct"]) {
            field(ty, index)
        } else if ty.is_opaque() {
            Some(Type::unknown())
        } else {
            return Err(format!("expected LLVM IR structure/array type, got: '{ty}'"));
        };
        member.ok_or_else(|| format!("position out of bounds: {index}"))
    })
}

/// The member of a struct at `index`, if it has one.
pub(crate) fn field(ty: Type, index: i64) -> Option<Type> {
    let body = items_in(ty.as_named("llvm.struct")?, "body");
    body[position(index, body.len())?].as_type()
}

/// Compatibility, whatever the members are.
pub(crate) fn is_outwardly_compatible(ty: Type) -> bool {
    ty.as_dialect().is_some_and(|own| own.dialect() == "llvm")
        || (ty.is_vector() && ty.rank() == Some(1))
        || is_compatible(ty)
}

/// Whether a type is one of the dialect's, with one of these mnemonics.
pub(crate) fn is_any(ty: Type, mnemonics: &[&str]) -> bool {
    ty.as_dialect().and_then(|ty| ty.name().strip_prefix("llvm.")).is_some_and(|own| mnemonics.contains(&own))
}

pub(crate) fn is_pointer(ty: Type) -> bool {
    is_any(ty, &["ptr"])
}

pub(crate) fn is_float(ty: Type) -> bool {
    (ty.is_float() && is_compatible(ty)) || is_any(ty, &["ppc_fp128"])
}

pub(crate) fn is_vector(ty: Type) -> bool {
    ty.is_vector() && is_compatible(ty)
}

/// The address space of an `!llvm.ptr`.
pub(crate) fn address_space(ty: Type) -> Option<i64> {
    Some(ty.as_named("llvm.ptr")?.int_param("addressSpace").unwrap_or(0))
}

/// The members of a struct whose body is known.
pub(crate) fn fields(ty: Type) -> Option<Vec<Type>> {
    ty.as_named("llvm.struct").filter(|own| own.param("body").is_some()).map(|own| types_in(own, "body"))
}

/// The length and the element type of an array.
pub(crate) fn as_array(ty: Type) -> Option<(i64, Type)> {
    let array = ty.as_named("llvm.array")?;
    array.int_param("numElements").zip(array.type_param("elementType"))
}

/// The type, and those nested inside it as elements of arrays and vectors.
pub(crate) fn layers(ty: Type) -> impl Iterator<Item = Type> {
    std::iter::successors(Some(ty), |&ty| as_array(ty).map(|(_, element)| element).or(ty.element()))
}

/// The name of a target extension type.
pub(crate) fn target_name(ty: Type) -> Option<&'static str> {
    ty.as_named("llvm.target")?.param("extTypeName")?.as_str()
}

/// The lengths of the arrays and vectors among the [`layers`] of a type.
pub(crate) fn lengths(ty: Type) -> impl Iterator<Item = i64> {
    layers(ty).filter_map(|layer| as_array(layer).map(|(length, _)| length).or(layer.element_count()))
}
