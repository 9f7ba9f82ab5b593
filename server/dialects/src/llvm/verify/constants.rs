//! The values that a constant of each type may have.

use ir::AttrKind;

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Constant>(|op| constant(*op, op.value(), op.res().ty()));
    hooks.op::<Zero>(|op| {
        ensure!(memory::can_be_stored(op.res().ty()), op, "target extension type does not support zero-initializer");
        Ok(())
    });
}

/// Whether a type is the array of bytes that holds a string.
pub(super) fn holds_string(ty: Type, string: &[u8]) -> bool {
    as_array(ty).is_some_and(|(length, element)| length == string.len() as i64 && element.is_int(8))
}

fn constant(op: Op<'_>, value: &Attr, ty: Type) -> Checked {
    if let Some(string) = value.as_bytes() {
        ensure!(
            holds_string(ty, string),
            op,
            "expected array type of {} i8 elements for the string constant",
            string.len()
        );
        return Ok(());
    }
    if let Some(fields) = fields(ty) {
        return flat_struct(op, value, &fields);
    }
    ensure!(target_name(ty).is_none(), op, "does not support target extension type.");
    match value.kind() {
        _ if ty.is_opaque() || value.is_opaque() => {}
        AttrKind::Integer(..) => {
            ensure!(ty.is_integer(), op.on_result(0), "expected integer type");
        }
        AttrKind::Float(_, own) => float_bits(op, *own, ty)?,
        AttrKind::Array(items) => {
            let Some(array) = as_array(ty) else { fail!(op, "expected array or struct type for array attribute") };
            array_of_structs(op, items, array, 0)?;
        }
        _ => match value.ty().filter(|own| own.is_shaped()) {
            Some(own) => elements(op, value, own, ty)?,
            None => fail!(op.on_attr("value"), "only supports integer, float, string or elements attributes"),
        },
    }
    Ok(())
}

fn float_bits(op: Op<'_>, own: Type, ty: Type) -> Checked {
    let (scalar, width) = (layers(ty).last().known()?, own.width().known()?);
    ensure!(!scalar.is_float() || scalar == own, op, "attribute and type have different float semantics");
    ensure!(!scalar.is_integer() || scalar.width() == Some(width), op, "expected integer type of width {width}");
    Ok(())
}

fn elements(op: Op<'_>, value: &Attr, own: Type, ty: Type) -> Checked {
    if layers(ty).any(Type::is_scalable) {
        ensure!(
            value.as_dense().is_some_and(ir::Dense::is_splat),
            op,
            "scalable vector type requires a splat attribute"
        );
        return Ok(());
    }
    ensure!(ty.is_vector() || as_array(ty).is_some(), op.on_result(0), "expected vector or array type");
    let (wanted, count) = (lengths(ty).fold(1, times), own.element_count().known()?);
    ensure!(wanted == count, op, "type and attribute have a different number of elements: {wanted} vs. {count}");
    let element = own.element_or_self();
    if element.is_float() {
        return float_bits(op, element, ty);
    }
    let fits = !element.is_integer() || layers(ty).last().is_some_and(Type::is_integer);
    ensure!(fits, op, "expected integer element type for integer elements attribute");
    Ok(())
}

fn flat_struct(op: Op<'_>, value: &Attr, fields: &[Type]) -> Checked {
    let Some(items) = value.as_array() else { fail!(op, "expected array attribute for struct type") };
    ensure!(items.len() == fields.len(), op, "expected array attribute of size {}", fields.len());
    for (index, (item, &field)) in items.iter().zip(fields).enumerate() {
        let is_scalar = field.is_signless_integer() || field.is_index() || field.is_float();
        ensure!(is_scalar, op, "expected struct element types to be floating point type or integer type");
        ensure!(
            item.as_int().is_some() || item.as_float().is_some(),
            op,
            "expected element of array attribute to be floating point or integer"
        );
        ensure!(item.ty() == Some(field), op, "struct element at index {index} is of wrong type");
    }
    Ok(())
}

fn array_of_structs(op: Op<'_>, items: &[Attr], (length, element): (i64, Type), dim: usize) -> Checked {
    let count = items.len();
    ensure!(
        count as i64 == length,
        op,
        "array attribute size does not match array type size in dimension {dim}: {count} vs. {length}"
    );
    let is_given = |item: &Attr| item.as_named("llvm.zero").or(item.as_named("llvm.undef")).is_none();
    let given = items.iter().enumerate().filter(|(_, item)| is_given(item)).unique_by(|&(_, item)| item);
    if let Some(inner) = as_array(element) {
        for (index, item) in given {
            let Some(items) = item.as_array() else {
                fail!(
                    op,
                    "nested attribute for sub-array in dimension {dim} at index {index} must be a zero, or undef, or array attribute"
                );
            };
            array_of_structs(op, items, inner, dim + 1)?;
        }
        return Ok(());
    }
    let Some(wanted) = fields(element).map(|fields| fields.len()) else {
        fail!(op, "for array with an array attribute must have a struct element type");
    };
    for (index, item) in given {
        let Some(count) = item.as_array().map(<[Attr]>::len) else {
            fail!(
                op,
                "nested attribute for struct element at index {index} must be a zero, or undef, or array attribute"
            );
        };
        ensure!(
            count == wanted,
            op,
            "nested array attribute size for struct element at index {index} must match struct size: {count} vs. {wanted}"
        );
    }
    Ok(())
}
