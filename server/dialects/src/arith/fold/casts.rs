//! Folds of conversions.

use ir::{Attr, Float, Rounding, Sign, Type};
use rewrite::{Effort, Fold, Folded, Hooks, Trouble};

use super::FastMath;
use crate::folding::{Match, Scalar, elementwise, integer::promises_no_wrap, on_floats, on_ints, require, trouble};

pub(super) fn register(hooks: &mut Hooks) {
    for (names, sign) in
        [("arith.extsi arith.index_cast", Sign::Signed), ("arith.extui arith.index_castui", Sign::Unsigned)]
    {
        hooks.fold(names, move |fold| on_ints(fold, |[value], width| Ok(value.resize(width, sign))));
    }
    for (to_float, to_int, sign) in
        [("arith.sitofp", "arith.fptosi", Sign::Signed), ("arith.uitofp", "arith.fptoui", Sign::Unsigned)]
    {
        hooks.fold(to_float, move |fold| {
            let kind = target(fold).float_kind()?;
            elementwise(fold, |[value]| Ok(Float::from_int(kind, &value.bits(), sign).0.into()))
        });
        hooks.fold(to_int, move |fold| {
            on_floats(fold, |[value]| value.to_int(target(fold).width()?, sign, Rounding::TowardZero))
        });
    }
    hooks.fold("arith.trunci", truncate_constant);
    hooks.fold("arith.extf arith.truncf", convert_constant);
    hooks.fold("arith.bitcast", bitcast_constant);
    // A cast that undoes a lossless one gives the original. Folds to a value of another type are dropped.
    hooks.fold("arith.trunci", |fold| undoes(fold, "arith.extsi").or_else(|| undoes(fold, "arith.extui")));
    hooks.fold("arith.bitcast", |fold| undoes(fold, "arith.bitcast"));
    hooks.fold("arith.truncf", |fold| {
        require(crate::arith::patterns::holds_all_floats(fold.op.operand(0).ty(), target(fold)))?;
        undoes(fold, "arith.extf")
    });
    hooks.fold("arith.index_cast arith.index_castui", index_round_trip);
    hooks.fold("arith.extf", contracted_round_trip);
}

fn target(fold: &Fold<'_>) -> Type {
    fold.op.result(0).ty().element_or_self()
}

fn undoes<'a>(fold: &Fold<'a>, inner: &str) -> Option<Folded<'a>> {
    fold.op.operand(0).operands_of(inner).map(|[x]| x.into())
}

/// index_cast(index_cast(x)) -> x, if the type between them is wide enough on every target
fn index_round_trip<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let between = fold.op.operand(0).ty().element_or_self();
    require(between.width().unwrap_or(32) >= target(fold).storage_width()?)?;
    undoes(fold, fold.op.name().as_str())
}

/// extf(truncf(x)) -> x, if both allow their rounding to be left out
fn contracted_round_trip<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let inner = fold.op.operand(0).made_by("arith.truncf")?;
    [fold.op, inner].into_iter().all(|op| FastMath::Contract.is_allowed(op)).then(|| inner.operand(0).into())
}

fn truncate_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    on_ints(fold, |[value], width| {
        let broken = [Sign::Signed, Sign::Unsigned]
            .into_iter()
            .find(|&sign| promises_no_wrap(fold.op, sign) && !value.fits(width, sign));
        match broken {
            Some(sign) => trouble(
                Trouble::Overflow,
                format!("{} overflows i{width}, which is poison here", value.to_decimal(sign)),
            ),
            None => Ok(value.resize(width, Sign::Signed)),
        }
    })
}

/// Without a rounding mode the target chooses one, so only an exact result is certain.
fn convert_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let modes = [
        Rounding::NearestTiesToEven,
        Rounding::TowardNegative,
        Rounding::TowardPositive,
        Rounding::TowardZero,
        Rounding::NearestTiesToAway,
    ];
    let written = fold.op.attr("roundingmode").and_then(Attr::as_enum).and_then(|mode| modes.get(mode as usize));
    on_floats(fold, |[value]| {
        let (result, is_exact) = value.convert(target(fold).float_kind()?, *written.unwrap_or(&modes[0]));
        (is_exact || (fold.effort == Effort::Asked && result.is_finite())).then_some(result)
    })
}

fn bitcast_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    elementwise(fold, |[value]| match target(fold).float_kind() {
        Some(kind) => Ok(Float::from_bits(kind, value.bits().to_u128().ok_or(None)?).into()),
        None => Ok(Scalar::Int(value.bits())),
    })
}
