//! Simplifications of reductions and contractions.

use rewrite::Hooks;

use super::*;
use crate::folding::{Build, Match, either_order, operands, require};
use crate::views::vector::{CombiningKind, Contraction, Mask, MultiDimReduction, Reduction, ShapeCast};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify("vector.reduction vector.multi_reduction", |op, plan| reduce_one_element(op, None, plan));
    hooks.simplify(Mask::NAME, |op, plan| {
        let masked = Mask::cast(op).filter(|masked| masked.passthru().is_none())?;
        reduce_one_element(masked.mask_region().entry()?.first_op()?, Some(masked.mask()), plan)
    });
    hooks.simplify("arith.addi", accumulate_into_addend);
}

fn combining_op(kind: CombiningKind, element: Type) -> &'static str {
    let by_type = |float, int| if element.is_float() { float } else { int };
    match kind {
        CombiningKind::Add => by_type("arith.addf", "arith.addi"),
        CombiningKind::Mul => by_type("arith.mulf", "arith.muli"),
        CombiningKind::Minui => "arith.minui",
        CombiningKind::Minsi => "arith.minsi",
        CombiningKind::Maxui => "arith.maxui",
        CombiningKind::Maxsi => "arith.maxsi",
        CombiningKind::Minnumf => "arith.minnumf",
        CombiningKind::Maxnumf => "arith.maxnumf",
        CombiningKind::Minimumf => "arith.minimumf",
        CombiningKind::Maximumf => "arith.maximumf",
        CombiningKind::And => "arith.andi",
        CombiningKind::Or => "arith.ori",
        CombiningKind::Xor => "arith.xori",
    }
}

/// Reducing one element combines it with the accumulator, where the mask allows.
fn reduce_one_element<'a>(op: Op<'a>, mask: Option<Value<'a>>, plan: &mut Plan<'a>) -> Option<()> {
    let (kind, reduced, is_multi) = match Reduction::cast(op) {
        Some(op) => (op.kind(), (0..shape(op.vector().ty()).len() as i64).collect(), false),
        None => MultiDimReduction::cast(op).map(|op| (op.kind(), op.reduction_dims(), true))?,
    };
    let (source, accumulator, ty) = (op.operand(0), op.operands().nth(1), op.result(0).ty());
    require(reduced.iter().all(|&dim| dims(source.ty()).get(dim as usize) == Some(&(1, false))))?;
    let mut squeeze = |vector: Value<'a>| match ty.is_vector() {
        true => plan.op(ShapeCast::NAME, [vector], ty.with_element(vector.ty().element_or_self())),
        false => {
            plan_extract(plan, vector, &vec![Mixed::Static(0); shape(vector.ty()).len()], vector.ty().element_or_self())
        }
    };
    // Without an accumulator, a masked-off element gives the kind's neutral value.
    require(mask.is_none() || accumulator.is_some())?;
    let (mask, element) = (mask.map(&mut squeeze), squeeze(source));
    let Some(accumulator) = accumulator.map(Val::from) else { return plan.replace_with(element) };
    let flags = op.attr("fastmath").filter(|_| ty.element_or_self().is_float()).cloned();
    let pair = if is_multi { [accumulator, element] } else { [element, accumulator] };
    let combined =
        plan.build(combining_op(kind, ty.element_or_self())).operands(pair).attr("fastmath", flags).value(ty);
    let result = mask.map_or(combined, |mask| plan.op("arith.select", [mask, combined, accumulator], ty));
    plan.replace_with(result)
}

/// contract(a, b, 0) + c -> contract(a, b, c). With floats this would round differently.
fn accumulate_into_addend<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (contraction, addend) = either_order(operands(op)?, |product, addend| {
        let contraction = Contraction::cast(product.made_by(Contraction::NAME)?)?;
        (contraction.kind() == CombiningKind::Add && contraction.acc().int()?.is_zero() && product.has_one_use())
            .then_some((contraction, addend))
    })?;
    plan.build_like(*contraction).operands([contraction.lhs(), contraction.rhs(), addend]).replace_root()
}
