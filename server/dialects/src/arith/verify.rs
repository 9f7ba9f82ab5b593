//! The rules of constants, casts and selections.

use crate::{checks::*, views::arith::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<Constant>(constant);
    hooks.op::<Select>(select);
    casts(hooks, &[ExtF::NAME, ExtSI::NAME, ExtUI::NAME, ScalingExtF::NAME], |from, to| {
        have_same_layout(from, to) && width(from) < width(to)
    });
    casts(hooks, &[TruncF::NAME, TruncI::NAME, ScalingTruncF::NAME], |from, to| {
        have_same_layout(from, to) && width(from) > width(to)
    });
    casts(hooks, &[FPToSI::NAME, FPToUI::NAME, SIToFP::NAME, UIToFP::NAME], have_same_layout);
    casts(hooks, &[Bitcast::NAME], |from, to| have_same_layout(from, to) && width(from) == width(to));
    casts(hooks, &[IndexCast::NAME, IndexCastUI::NAME], |from, to| {
        have_same_layout(from, to) && from.element_or_self().is_index() != to.element_or_self().is_index()
    });
}

fn width(ty: Type) -> Option<u32> {
    ty.element_or_self().width()
}

fn have_same_layout(from: Type, to: Type) -> bool {
    let are_both_ranked = from.is_ranked_tensor() && to.is_ranked_tensor();
    verify::compatible_shaped(from, to) && (!are_both_ranked || from.encoding() == to.encoding())
}

fn constant(op: Constant<'_>) -> Checked {
    let (value, ty) = (op.value(), op.result().ty());
    ensure!(!ty.is_integer() || ty.is_signless_integer(), op.on_result(0), "integer return type must be signless");
    let is_elements = ty.is_shaped() && value.as_bytes().is_none() && !value.is_opaque();
    ensure!(
        value.as_int().is_some() || value.as_float().is_some() || is_elements || value.is_opaque(),
        op.on_attr("value"),
        "value must be an integer, float, or elements attribute"
    );
    ensure!(
        !ty.is_scalable() || value.is_opaque() || value.as_dense().is_some_and(ir::Dense::is_splat),
        op.on_attr("value"),
        "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
    );
    Ok(())
}

fn select(op: Select<'_>) -> Checked {
    let (condition, result) = (op.condition().ty(), op.result().ty());
    if condition.is_int(1) || condition.is_opaque() {
        return Ok(());
    }
    ensure!(
        result.is_tensor() || result.is_vector(),
        op.on_operand(0),
        "expected condition to be a signless i1, but got '{condition}'"
    );
    let wanted = result.with_element(Type::int(1));
    ensure!(
        condition == wanted,
        op.on_operand(0),
        "expected condition type to have the same shape as the result type, expected '{wanted}', but got '{condition}'"
    );
    Ok(())
}
