//! Merges chains of conversions, and moves extensions past bitwise ops.

use ir::{Float, FloatKind, Op, Rounding, Type};
use rewrite::{Hooks, Kind, Plan};

use crate::folding::{Build, Match, operands, require};

const EXTENSIONS: [&str; 2] = ["arith.extsi", "arith.extui"];

pub(super) fn register(hooks: &mut Hooks) {
    // outer(inner(x)) -> merged(x)
    for (outer, inner, merged) in [
        ("arith.extsi", "arith.extsi", "arith.extsi"),
        ("arith.extui", "arith.extui", "arith.extui"),
        ("arith.extsi", "arith.extui", "arith.extui"),
        ("arith.trunci", "arith.trunci", "arith.trunci"),
        ("arith.bitcast", "arith.bitcast", "arith.bitcast"),
        ("arith.index_cast", "arith.extsi", "arith.index_cast"),
        ("arith.index_castui", "arith.extui", "arith.index_castui"),
    ] {
        hooks.simplify(outer, move |op, plan| {
            let source = op.operand(0).operands_of::<1>(inner)?;
            plan.title("Merge the casts");
            plan.build(merged).operands(source).replace_root()
        });
    }
    hooks.simplify("arith.trunci", truncate_extension);
    hooks.pattern(Kind::Normalization, "arith.trunci", truncate_shifted);
    hooks.simplify("arith.truncf", truncate_extended_float);
    hooks.simplify("arith.truncf", truncate_converted_integer);
    hooks.simplify("arith.andi arith.ori arith.xori", extend_after_bitwise);
}

/// Whether the elements of `wide` can hold every value of those of `narrow`.
pub(crate) fn holds_all_floats(wide: Type, narrow: Type) -> bool {
    let kinds = wide.element_or_self().float_kind().zip(narrow.element_or_self().float_kind());
    kinds.is_some_and(|(wide, narrow): (FloatKind, FloatKind)| {
        let special = [0.0, -0.0, f64::INFINITY].map(|value| Float::from_f64(narrow, value));
        let mut extremes = [Float::largest(narrow), Float::from_bits(narrow, 1)].into_iter().chain(special);
        wide.precision() >= narrow.precision()
            && wide.has_nan() >= narrow.has_nan()
            && extremes.all(|value| value.convert(wide, Rounding::NearestTiesToEven).1)
    })
}

fn width(ty: Type) -> Option<u32> {
    ty.element_or_self().width()
}

/// trunci(ext(x)) -> ext(x) or trunci(x), whichever the widths ask for
fn truncate_extension<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = EXTENSIONS.into_iter().find_map(|name| op.operand(0).made_by(name))?;
    let (from, to) = (width(inner.operand(0).ty())?, width(op.result(0).ty())?);
    require(from != to)?;
    plan.title("Merge the casts");
    plan.build_named(if from < to { inner.name() } else { op.name() }).operand(inner.operand(0)).replace_root()
}

/// trunci(shrsi(x, c)) -> trunci(shrui(x, c)), if the truncation drops exactly the bits that were shifted in
fn truncate_shifted<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [x, amount] = op.operand(0).operands_of("arith.shrsi")?;
    require(amount.i64()? == i64::from(width(x.ty())? - width(op.result(0).ty())?))?;
    plan.title("Shift logically");
    let shifted = plan.op("arith.shrui", [x, amount], x.ty());
    plan.build("arith.trunci").operand(shifted).replace_root()
}

/// truncf(extf(x)) -> truncf(x)
fn truncate_extended_float<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [x] = op.operand(0).operands_of("arith.extf")?;
    require(holds_all_floats(op.operand(0).ty(), x.ty()) && width(x.ty())? > width(op.result(0).ty())?)?;
    plan.title("Merge the casts");
    plan.set_operand(op, 0, x)
}

/// truncf(sitofp(x)) -> sitofp(x), if the first conversion is exact and so there is only one rounding
fn truncate_converted_integer<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let between = op.operand(0);
    let inner = between.made_by("arith.sitofp").or_else(|| between.made_by("arith.uitofp"))?;
    let precision = between.ty().element_or_self().float_kind()?.precision();
    require(width(inner.operand(0).ty())? <= precision && op.attr("roundingmode").is_none())?;
    plan.title("Merge the casts");
    plan.build_named(inner.name()).operand(inner.operand(0)).replace_root()
}

/// ext(a) & ext(b) -> ext(a & b), and the same for or and xor
fn extend_after_bitwise<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [lhs, rhs] = operands(op)?;
    let (name, [a], [b]) =
        EXTENSIONS.into_iter().find_map(|name| Some((name, lhs.operands_of(name)?, rhs.operands_of(name)?)))?;
    require(a.ty() == b.ty())?;
    plan.title("Extend after the bitwise op");
    let narrow = plan.op(op.name().as_str(), [a, b], a.ty());
    plan.build(name).operand(narrow).replace_root()
}
