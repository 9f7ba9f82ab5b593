//! Folds of the `math` dialect.

use ir::{Float, FloatKind, Int, Rounding};
use rewrite::{Effort, Fold, Folded, Hooks};

use crate::folding::{Evaluated, on_floats, on_ints, propagate_poison};

type Real = fn(f64) -> f64;

const FUNCTIONS: &[(&str, Real)] = &[
    ("math.acos", libm::acos),
    ("math.acosh", libm::acosh),
    ("math.asin", libm::asin),
    ("math.asinh", libm::asinh),
    ("math.atan", libm::atan),
    ("math.atanh", libm::atanh),
    ("math.cbrt", libm::cbrt),
    ("math.cos", libm::cos),
    ("math.cosh", libm::cosh),
    ("math.erf", libm::erf),
    ("math.erfc", libm::erfc),
    ("math.exp", libm::exp),
    ("math.exp2", libm::exp2),
    ("math.expm1", libm::expm1),
    ("math.log", libm::log),
    ("math.log10", libm::log10),
    ("math.log1p", libm::log1p),
    ("math.log2", libm::log2),
    ("math.rsqrt", |x| 1.0 / libm::sqrt(x)),
    ("math.sin", libm::sin),
    ("math.sinh", libm::sinh),
    ("math.sqrt", libm::sqrt),
    ("math.tan", libm::tan),
    ("math.tanh", libm::tanh),
];

pub(crate) fn register(hooks: &mut Hooks) {
    for &(name, function) in FUNCTIONS {
        hooks.fold(name, move |fold| approximate(fold, |[x]| function(x)));
    }
    hooks.fold("math.atan2", |fold| approximate(fold, |[y, x]| libm::atan2(y, x)));
    hooks.fold("math.powf", |fold| approximate(fold, |[base, exponent]| libm::pow(base, exponent)));
    for (name, rounding) in [
        ("math.ceil", Rounding::TowardPositive),
        ("math.floor", Rounding::TowardNegative),
        ("math.trunc", Rounding::TowardZero),
        ("math.round", Rounding::NearestTiesToAway),
        ("math.roundeven", Rounding::NearestTiesToEven),
    ] {
        hooks.fold(name, move |fold| on_floats(fold, |[x]| Some(x.round_to_integral(rounding))));
    }
    hooks.fold("math.absf", |fold| on_floats(fold, |[x]| Some(x.abs())));
    hooks.fold("math.copysign", |fold| on_floats(fold, |[x, sign]| Some(x.copy_sign(sign))));
    hooks.fold("math.fma", |fold| on_floats(fold, |[a, b, c]| Some(a.mul_add(b, c))));
    let mut classify =
        |name, test: fn(Float) -> bool| hooks.fold(name, move |fold| on_floats(fold, |[x]| Some(test(x))));
    classify("math.isfinite", Float::is_finite);
    classify("math.isinf", Float::is_infinite);
    classify("math.isnan", Float::is_nan);
    classify("math.isnormal", Float::is_normal);
    let mut count = |name, count: fn(&Int) -> u32| {
        hooks.fold(name, move |fold| on_ints(fold, |[x], width| Ok(Int::new(width, count(&x).into()))));
    };
    count("math.ctlz", Int::leading_zeros);
    count("math.cttz", Int::trailing_zeros);
    count("math.ctpop", Int::count_ones);
    hooks.fold(
        "math.absf math.absi math.ceil math.floor math.ctlz math.cttz math.ctpop math.copysign",
        propagate_poison,
    );
    hooks.fold("math.absi", |fold| on_ints(fold, |[x], _| Ok(x.wrapping_abs())));
    hooks.fold("math.ipowi", |fold| on_ints(fold, |[base, exponent], _| power(base, &exponent)));
}

/// Evaluates a real function in `f64`. Targets differ in the last place of narrow formats and in the bits of a NaN, so
/// those are computed on request only.
pub(crate) fn approximate<'a, const N: usize>(
    fold: &Fold<'a>,
    function: impl Fn([f64; N]) -> f64,
) -> Option<Folded<'a>> {
    on_floats(fold, |arguments: [Float; N]| {
        let (kind, result) = (arguments[0].kind(), function(arguments.map(Float::to_f64)));
        let is_portable = matches!(kind, FloatKind::F32 | FloatKind::F64) && !result.is_nan();
        let result = if result.is_nan() { f64::NAN } else { result };
        (kind.width() <= 64 && (is_portable || fold.effort == Effort::Asked)).then(|| Float::from_f64(kind, result))
    })
}

fn power(mut base: Int, exponent: &Int) -> Evaluated<Int> {
    let width = base.width();
    let mut exponent = exponent.to_i64().filter(|_| width <= 4096).ok_or(None)?;
    if exponent < 0 {
        // 1 / base^n rounds to zero unless the base is 1 or -1.
        match base.to_i64() {
            Some(0) => return Err(None),
            Some(1 | -1) => exponent &= 1,
            _ => return Ok(Int::zero(width)),
        }
    }
    let mut result = Int::new(width, 1);
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = result.wrapping_mul(&base);
        }
        base = base.wrapping_mul(&base);
        exponent >>= 1;
    }
    Ok(result)
}
