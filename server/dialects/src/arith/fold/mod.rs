//! Folds of the `arith` dialect.

mod casts;
mod compare;
mod float;
mod min_max;

use ir::{
    Attr, Attrs, Int, Op,
    Sign::{Signed, Unsigned},
    Type,
};
use rewrite::{Fold, Folded, Hooks};

use crate::folding::{
    Known, Match, Scalar, either_order, elementwise_as,
    integer::{self, Binary, Spellings},
    is_poison, number, operands, propagate_poison,
};

pub(crate) use float::{FastMath, float_predicate_holds};

pub(crate) const BINARY: Spellings = &[
    ("arith.addi", Binary::Add),
    ("arith.subi", Binary::Sub),
    ("arith.muli", Binary::Mul),
    ("arith.divsi", Binary::Div(Signed)),
    ("arith.divui", Binary::Div(Unsigned)),
    ("arith.ceildivsi", Binary::CeilDiv(Signed)),
    ("arith.ceildivui", Binary::CeilDiv(Unsigned)),
    ("arith.floordivsi", Binary::FloorDiv),
    ("arith.remsi", Binary::Rem(Signed)),
    ("arith.remui", Binary::Rem(Unsigned)),
    ("arith.andi", Binary::And),
    ("arith.ori", Binary::Or),
    ("arith.xori", Binary::Xor),
    ("arith.shli", Binary::ShiftLeft),
    ("arith.shrsi", Binary::ShiftRight(Signed)),
    ("arith.shrui", Binary::ShiftRight(Unsigned)),
    ("arith.maxsi", Binary::Max(Signed)),
    ("arith.maxui", Binary::Max(Unsigned)),
    ("arith.minsi", Binary::Min(Signed)),
    ("arith.minui", Binary::Min(Unsigned)),
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("", materialize);
    integer::register(hooks, BINARY);
    hooks.fold("arith.addui_extended", add_extended);
    hooks.fold("arith.mulsi_extended", |fold| multiply_extended(fold, Signed));
    hooks.fold("arith.mului_extended", |fold| multiply_extended(fold, Unsigned));
    float::register(hooks);
    min_max::register(hooks);
    casts::register(hooks);
    compare::register(hooks);
    for &(name, _) in BINARY {
        hooks.fold(name, propagate_poison);
    }
    hooks.fold(
        "arith.addui_extended arith.mulsi_extended arith.mului_extended arith.addf arith.subf arith.mulf arith.divf \
         arith.remf arith.negf arith.maximumf arith.minimumf arith.maxnumf arith.minnumf arith.cmpi arith.extsi \
         arith.extui arith.extf arith.trunci arith.truncf arith.sitofp arith.uitofp arith.fptosi arith.fptoui \
         arith.index_cast arith.index_castui arith.bitcast",
        propagate_poison,
    );
    hooks.speculation("arith.divui arith.ceildivui arith.remui", |op| divisor(op).is_some());
    hooks.speculation("arith.divsi arith.ceildivsi arith.floordivsi arith.remsi", |op| {
        divisor(op).is_some_and(|divisor| !divisor.is_all_ones())
    });
}

/// The constant ops that every dialect may use.
fn materialize(value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
    let element = ty.element_or_self();
    let is_signless = !element.is_integer() || element.is_signless_integer();
    let name = match value.as_array() {
        _ if is_poison(value) => "ub.poison",
        Some([_, _]) if ty.complex_element().is_some() => "complex.constant",
        _ if value.ty() == Some(ty) && is_signless && (ty.is_shaped() || ty.storage_width().is_some()) => {
            "arith.constant"
        }
        _ => return None,
    };
    Some((name, [("value", value.clone())].into_iter().collect()))
}

/// A divisor that is a constant other than zero, and the same for both widths of `index`.
fn divisor(op: Op<'_>) -> Option<Int> {
    let value = op.operands().get(1)?;
    let is_index = value.ty().element_or_self().is_index();
    value.int().filter(|divisor| !divisor.is_zero() && (!is_index || divisor.fits(32, Signed)))
}

/// addui_extended(x, 0) -> x, false
fn add_extended<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let unchanged = either_order(operands(fold.op)?, |x, y| fold.int(y)?.is_zero().then_some(x));
    match unchanged {
        Some(x) => Some(Folded::Each(vec![x.into(), number(0, fold.op.result(1).ty())?.into()])),
        None => both_halves(fold, |a, b| {
            let (sum, carry) = a.overflowing_add(b, Unsigned);
            [sum, Int::from_bool(carry)]
        }),
    }
}

/// mul_extended(x, 0) -> 0, 0 and mului_extended(x, 1) -> x, 0
fn multiply_extended<'a>(fold: &Fold<'a>, sign: ir::Sign) -> Option<Folded<'a>> {
    let low = either_order(operands(fold.op)?, |x, y| match fold.int(y)? {
        factor if factor.is_zero() => Some(y),
        factor => (factor.is_one() && sign == Unsigned).then_some(x),
    });
    match low {
        Some(low) => Some(Folded::Each(vec![low.into(), fold.to_number(0)?])),
        None => both_halves(fold, |a, b| [a.wrapping_mul(b), a.mul_high(b, sign)]),
    }
}

fn both_halves<'a>(fold: &Fold<'a>, evaluate: impl Fn(&Int, &Int) -> [Int; 2]) -> Option<Folded<'a>> {
    // The upper half of an `index` depends on the target.
    let halves = fold.op.result_types().enumerate().filter(|(_, ty)| !ty.element_or_self().is_index());
    let halves = halves.map(|(half, ty)| {
        elementwise_as(fold, ty, |[a, b]: [Scalar; 2]| Ok(evaluate(&a.bits(), &b.bits())[half].clone().into()))
    });
    halves.collect::<Option<_>>().map(Folded::Each)
}
