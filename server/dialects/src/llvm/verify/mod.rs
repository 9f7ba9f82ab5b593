//! The rules of the `llvm` dialect. This file has those of its types, and of the ops on plain values.

mod attributes;
mod calls;
mod constants;
mod globals;
mod memory;

use ir::{Failure, Parametric};
use ods::Datum;

use super::types::*;
use crate::{cf::verify as branches, checks::*, derived::builtin_type, views::llvm::*};

pub(crate) fn register(hooks: &mut Hooks) {
    attributes::register(hooks);
    calls::register(hooks);
    constants::register(hooks);
    globals::register(hooks);
    memory::register(hooks);
    hooks.op::<Bitcast>(bitcast);
    hooks.ops(&[SExt::NAME, ZExt::NAME], extension);
    hooks.op::<Switch>(switch);
    hooks.op::<ExtractValue>(|op| {
        let (container, found) = (op.container().ty(), op.res().ty());
        let wanted = member(*op, container, &op.position())?;
        ensure!(
            found == wanted,
            op.on_result(0),
            "Type mismatch: extracting from '{container}' should produce '{wanted}' but this op returns '{found}'"
        );
        Ok(())
    });
    hooks.op::<InsertValue>(|op| {
        let (container, found) = (op.container().ty(), op.value().ty());
        let wanted = member(*op, container, &op.position())?;
        ensure!(found == wanted, op.on_operand(1), "Type mismatch: cannot insert '{found}' into '{container}'");
        Ok(())
    });
    hooks.op::<ShuffleVector>(|op| {
        let is_possible = !op.v1().ty().is_scalable() || op.mask().iter().all(|&index| index == 0);
        ensure!(is_possible, op.on_attr("mask"), "expected a splat operation for scalable vectors");
        Ok(())
    });
    hooks.ops(&["llvm.intr.vector.insert", "llvm.intr.vector.extract"], |op| {
        let bits = |ty: Type| Some(times(ty.element_count()?, ty.element()?.width()?.into()));
        let are_small = op.operand_types().chain(op.result_types()).filter_map(bits).all(|bits| bits <= 1 << 17);
        ensure!(are_small, op, "failed to verify that vectors are not bigger than 2^17 bits.");
        Ok(())
    });
    hooks.ops(&["llvm.intr.vector.interleave2"], |op| {
        let is_alike = op.operand(0).ty().is_scalable() == op.result(0).ty().is_scalable();
        ensure!(is_alike, op.on_result(0), "failed to verify that result has twice as many elements as 'vec1'");
        Ok(())
    });
    hooks.op::<Sincos>(|op| {
        let (ty, result) = (op.val().ty(), op.res().ty());
        ensure!(
            fields(result).is_some_and(|fields| fields == [ty, ty]),
            op.on_result(0),
            "expected result type to be an homogeneous struct with two elements matching the operand type, but got '{result}'"
        );
        Ok(())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.branch(&[Br::NAME], branches::jump_operands);
    hooks.branch(&[CondBr::NAME, Invoke::NAME], branches::conditional_operands);
    hooks.branch(&[Switch::NAME], branches::switch_operands);
    hooks.function("llvm.is_compatible_outer_type", |x| judge(x, is_outwardly_compatible));
    hooks.function("llvm.is_compatible_type", |x| judge(x, is_compatible));
    hooks.function("llvm.is_compatible_floating_point_type", |x| judge(x, is_float));
    hooks.function("llvm.is_compatible_vector_type", |x| judge(x, is_vector));
    hooks.function("llvm.is_scalable_vector_type", |x| judge(x, Type::is_scalable));
    hooks.function("is_scalable_vector_type", |x| judge(x, Type::is_scalable));
    hooks.function("vector_num_elements", |x| x[0].as_type().and_then(Type::element_count).into());
    hooks.function("llvm.is_loadable_type", |x| {
        judge(x, |ty| {
            is_outwardly_compatible(ty)
                && !is_any(ty, &["void", "func"])
                && parameter(ty, "opaque").is_none()
                && memory::can_be_stored(ty)
        })
    });
    hooks.function("val_and_bool_struct_type", |x| {
        let body = |value| Attr::array([value, Type::int(1)].map(Attr::of_type));
        x[0].as_type().and_then(|value| builtin_type("llvm.struct", [("body", body(value))])).into()
    });
    hooks.closed_interfaces(&["PointerElementTypeInterface"]);
    hooks.verify_type("llvm.array", |array| {
        parts(array, "elementType", "array element", &["void", "label", "metadata", "func", "token"])
    });
    hooks.verify_type("llvm.struct", |own| {
        parts(own, "body", "LLVM structure element", &["void", "label", "metadata", "func", "token"])
    });
    hooks.verify_type("llvm.func", |function| {
        parts(function, "returnType", "function result", &["func", "metadata", "label"])?;
        parts(function, "params", "function argument", &["void", "func"])
    });
    attributes::interfaces(hooks);
}

fn parameter(ty: Type, name: &str) -> Option<&'static Attr> {
    ty.as_dialect()?.param(name)
}

fn judge<'a>(arguments: &[Datum<'a>], test: fn(Type) -> bool) -> Datum<'a> {
    arguments[0].as_type().map(test).into()
}

fn parts(owner: &Parametric, parameter: &str, noun: &str, forbidden: &[&str]) -> Checked {
    match types_in(owner, parameter).into_iter().find(|&part| is_any(part, forbidden)) {
        Some(part) => Err(Failure::new(Code::InvalidType, format_args!("invalid {noun} type: '{part}'"))),
        None => Ok(()),
    }
}

fn member(op: Op<'_>, container: Type, position: &[i64]) -> Checked<Type> {
    // A struct that is named inside itself shows no body.
    let is_cut = |depth| {
        member_at(container, &position[..depth]).is_ok_and(|ty| is_any(ty, &["struct"]) && fields(ty).is_none())
    };
    let member = member_at(container, position).map_err(|message| op.on_attr("position").error(message));
    give_up_unless(member.is_ok() || !(0..position.len()).any(is_cut))?;
    Some(member?).filter(|ty| !ty.is_unknown()).known()
}

fn bitcast(op: Bitcast<'_>) -> Checked {
    let (from, to) = (op.arg().ty(), op.res().ty());
    let (a, b) = (address_space(from.element_or_self()), address_space(to.element_or_self()));
    ensure!(
        a.is_some() == b.is_some() || from.is_opaque() || to.is_opaque(),
        op,
        "can only cast pointers from and to pointers"
    );
    give_up_unless(a.is_some() && b.is_some())?;
    ensure!(from.is_vector() || !to.is_vector(), op, "cannot cast pointer to vector of pointers");
    ensure!(to.is_vector() || !from.is_vector(), op, "cannot cast vector of pointers to pointer");
    ensure!(a == b, op, "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead");
    Ok(())
}

fn extension(op: Op<'_>) -> Checked {
    let from = op.operand(0).ty();
    let to = op.result(0).ty();
    let site = || op.plain().on_result(0);
    ensure!(to.is_vector() || !from.is_vector(), site(), "input type is a vector but output type is an integer");
    ensure!(from.is_vector() || !to.is_vector(), site(), "input type is an integer but output type is a vector");
    let is_alike = from.shape() == to.shape() && from.is_scalable() == to.is_scalable();
    ensure!(is_alike, site(), "input and output vectors are of incompatible shape");
    ensure!(
        from.element_or_self().width().known()? < to.element_or_self().width().known()?,
        site(),
        "integer width of the output type is smaller or equal to the integer width of the input type"
    );
    Ok(())
}

fn switch(op: Switch<'_>) -> Checked {
    let values = op.case_values().and_then(Attr::ty);
    let count = values.map_or(Some(0), Type::element_count).known()?;
    ensure!(
        count + 1 == op.successors().len() as i64,
        op,
        "expects number of case values to match number of case destinations"
    );
    let is_typed = values.is_none_or(|values| values.element() == Some(op.value().ty()));
    ensure!(is_typed, op.plain().on_operand(0), "expects case value type to match condition value type");
    Ok(())
}
