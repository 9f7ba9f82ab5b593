//! Building and taking apart vectors, arrays, matrices and structs, and constants of them.

use ir::AttrKind;

use super::*;

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("CompositeConstruct", construct);
    rules.ops("CompositeExtract", |op| {
        let (wanted, found) = (indexed(op, op.operand(0).ty())?, op.result(0).ty());
        ensure!(wanted == found, op.on_result(0), "invalid result type: expected '{wanted}' but provided '{found}'");
        Ok(())
    });
    rules.ops("CompositeInsert", |op| {
        let (found, composite, result) = (op.operand(0).ty(), op.operand(1).ty(), op.result(0).ty());
        let wanted = indexed(op, composite)?;
        ensure!(wanted == found, op.on_operand(0), "object operand type should be '{wanted}', but found '{found}'");
        ensure!(
            composite == result,
            op.on_result(0),
            "result type should be the same as the composite type, but found '{composite}' vs '{result}'"
        );
        Ok(())
    });
    rules.ops("VectorShuffle", |op| {
        let (wanted, selectors) = (count(op.result(0).ty()), op.numbers("components"));
        let found = selectors.len();
        ensure!(
            wanted == found as i64,
            op,
            "result type element count ({wanted}) mismatch with the number of component selectors ({found})"
        );
        let total: i64 = op.operand_types().map(count).fold(0, plus);
        match selectors.iter().find(|selector| !(-1..total).contains(selector)) {
            Some(selector) => {
                fail!(op, "component selector {selector} out of range: expected to be in [0, {total}) or 0xffffffff")
            }
            None => Ok(()),
        }
    });
    rules.ops("Constant", |op| constant(op, op.attr("value").known()?, op.result(0).ty()));
}

fn indexed(op: Op<'_>, composite: Type) -> Checked<Type> {
    let path = op.attr("indices").and_then(Attr::to_i64s).known()?;
    let ty = part_at(composite, &path).map_err(|message| op.plain().error(message))?;
    Some(ty).filter(|ty| !ty.is_unknown()).known()
}

fn construct(op: Op<'_>) -> Checked {
    let (ty, given) = (op.result(0).ty(), op.operands().len() as i64);
    let is_cooperative = ty.as_named("spirv.coopmatrix").is_some();
    ensure!(!is_cooperative || given == 1, op, "has incorrect number of operands: expected 1, but provided {given}");
    if is_cooperative || given == length(ty).known()? {
        if let Some((index, found, wanted)) =
            calls::first_mismatch(op.operand_types(), (0..given).filter_map(|index| part(ty, index)))
        {
            fail!(
                op.on_operand(index),
                "operand type mismatch: expected operand type '{wanted}', but provided '{found}'"
            );
        }
        return Ok(());
    }
    ensure!(
        ty.is_vector(),
        op,
        "expected to return a vector or cooperative matrix when the number of constituents is less than what the result needs"
    );
    let wanted = ty.element_or_self();
    if let Some(found) = op.operands().map(element).find(|&found| found != wanted) {
        fail!(op, "operand element type mismatch: expected to be '{wanted}', but provided '{found}'");
    }
    let total = op.operand_types().map(count).fold(0, plus);
    ensure!(total == count(ty), op, "has incorrect number of operands: expected {}, but provided {total}", count(ty));
    Ok(())
}

fn constant(op: Op<'_>, value: &Attr, ty: Type) -> Checked {
    match value.kind() {
        AttrKind::Integer(_, own) | AttrKind::Float(_, own) => {
            ensure!(*own == ty, op, "result type ('{ty}') does not match value type ('{own}')");
        }
        AttrKind::Dense(_, elements) if ty.as_named("spirv.coopmatrix").is_some() => {
            ensure!(
                elements.is_splat(),
                op,
                "expected a splat dense attribute for cooperative matrix constant, but found {value}"
            );
        }
        AttrKind::Dense(own, _) | AttrKind::Sparse { ty: own, .. }
            if *own != ty && ty.as_named("spirv.arm.tensor").is_none() =>
        {
            let is_array = |ty: &Type| ty.as_named("spirv.array").is_some();
            ensure!(
                is_array(&ty),
                op,
                "result or element type ('{ty}') does not match value type ('{own}'), must be the same or spirv.array"
            );
            let arrays = std::iter::successors(Some(ty), |&ty| part(ty, 0)).take_while(is_array).collect_vec();
            let (scalar, wanted) = (component(*arrays.last().known()?), own.element_or_self());
            ensure!(scalar.is_int_or_float(), op, "only support nested array result type");
            ensure!(
                scalar == wanted,
                op,
                "result element type ('{scalar}') does not match value element type ('{wanted}')"
            );
            let (total, given) = (arrays.into_iter().filter_map(length).fold(1, times), count(*own));
            ensure!(
                total == given,
                op,
                "result number of elements ({total}) does not match value number of elements ({given})"
            );
        }
        AttrKind::Array(items) => {
            ensure!(ty.as_named("spirv.array").is_some(), op, "must have spirv.array result type for array value");
            items.iter().unique().try_for_each(|item| constant(op, item, component(ty)))?;
        }
        AttrKind::Dense(..) | AttrKind::Sparse { .. } | AttrKind::Opaque(..) => {}
        _ => fail!(op, "cannot have attribute: {value}"),
    }
    Ok(())
}
