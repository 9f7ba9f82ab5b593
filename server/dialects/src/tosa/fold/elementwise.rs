//! Folds of elementwise ops and of reductions.

use std::cmp::Ordering;

use ir::{DYNAMIC, Float, Int, Op, Rounding, Sign, Type, Value};
use rewrite::{Fold, Folded, Hooks, Trouble};

use super::{axis, sign_of};
use crate::folding::{
    Elements, Evaluated, Known, Match, Scalar, either_order, elementwise, generate, integer::Binary, on_floats,
    on_ints, operands, require, trouble,
};
use crate::math::fold::approximate;
use crate::tosa::patterns::ignores_nan;
use crate::views::tosa::{ArithmeticRightShift, Clamp, Mul, Negate, Select};

/// Combines two elements, as `op` does.
type Combine = fn(Op<'_>, Scalar, Scalar) -> Evaluated<Scalar>;

pub(super) fn register(hooks: &mut Hooks) {
    // The elementwise ops and the reduction, if any, that combine elements in each way.
    let combining: [(&str, &str, Combine); 12] = [
        ("tosa.add", "tosa.reduce_sum", |op, a, b| arithmetic(op, a, b, Binary::Add, Float::sum)),
        ("tosa.sub", "", |op, a, b| arithmetic(op, a, b, Binary::Sub, Float::difference)),
        ("", "tosa.reduce_product", |op, a, b| arithmetic(op, a, b, Binary::Mul, Float::product)),
        ("tosa.intdiv", "", |op, a, b| on_bits(Binary::Div(sign(op)), a, b)),
        ("tosa.maximum", "tosa.reduce_max", maximum),
        ("tosa.minimum", "tosa.reduce_min", minimum),
        ("tosa.bitwise_and tosa.logical_and", "tosa.reduce_all", |_, a, b| on_bits(Binary::And, a, b)),
        ("tosa.bitwise_or tosa.logical_or", "tosa.reduce_any", |_, a, b| on_bits(Binary::Or, a, b)),
        ("tosa.bitwise_xor tosa.logical_xor", "", |_, a, b| on_bits(Binary::Xor, a, b)),
        ("tosa.logical_left_shift", "", |_, a, b| on_bits(Binary::ShiftLeft, a, b)),
        ("tosa.logical_right_shift", "", |_, a, b| on_bits(Binary::ShiftRight(Sign::Unsigned), a, b)),
        ("tosa.arithmetic_right_shift", "", rounding_shift),
    ];
    hooks.fold("tosa.logical_left_shift tosa.logical_right_shift tosa.arithmetic_right_shift", |fold| {
        Binary::ShiftLeft.bad_right_operand(fold)
    });
    hooks.fold("tosa.intdiv", |fold| Binary::Div(Sign::Signed).bad_right_operand(fold));
    for (binary, reduction, combine) in combining {
        hooks.fold(binary, move |fold| elementwise(fold, |[a, b]| combine(fold.op, a, b)));
        hooks.fold(reduction, move |fold| reduce(fold, combine));
    }
    hooks.fold("tosa.greater", |fold| compare(fold, Ordering::is_gt));
    hooks.fold("tosa.greater_equal", |fold| compare(fold, Ordering::is_ge));
    hooks.fold("tosa.equal", |fold| compare(fold, Ordering::is_eq));
    hooks.fold("tosa.mul", multiply);
    hooks.fold("tosa.cast", cast);
    hooks.fold("tosa.clamp", clamp);
    hooks.fold("tosa.select", select);
    hooks.fold("tosa.negate", negate);
    hooks.fold("tosa.bitwise_not tosa.logical_not", |fold| elementwise(fold, |[x]| Ok(x.bits().not().into())));
    hooks.fold("tosa.abs", |fold| elementwise(fold, |[x]| absolute(fold.op, x)));
    hooks.fold("tosa.clz", |fold| on_ints(fold, |[x], width| Ok(Int::new(width, x.leading_zeros().into()))));
    hooks.fold("tosa.ceil", |fold| on_floats(fold, |[x]| Some(x.round_to_integral(Rounding::TowardPositive))));
    hooks.fold("tosa.floor", |fold| on_floats(fold, |[x]| Some(x.round_to_integral(Rounding::TowardNegative))));
    hooks.fold("tosa.reciprocal", |fold| on_floats(fold, |[x]| Some(Float::from_f64(x.kind(), 1.0).quotient(x))));
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function); 8] = [
        ("tosa.exp", libm::exp),
        ("tosa.log", libm::log),
        ("tosa.sin", libm::sin),
        ("tosa.cos", libm::cos),
        ("tosa.tanh", libm::tanh),
        ("tosa.erf", libm::erf),
        ("tosa.rsqrt", |x| 1.0 / libm::sqrt(x)),
        ("tosa.sigmoid", |x| 1.0 / (1.0 + libm::exp(-x))),
    ];
    for (name, function) in functions {
        hooks.fold(name, move |fold| approximate(fold, |[x]| function(x)));
    }
    // The specification leaves the power of a negative base, and of zero, open.
    hooks.fold("tosa.pow", |fold| {
        let is_positive = |base: Scalar| base.float().is_some_and(|base| base.to_f64() > 0.0);
        require(Elements::of_operand(fold, 0)?.distinct().all(is_positive))?;
        approximate(fold, |[base, exponent]| libm::pow(base, exponent))
    });
    // x + 0 -> x. Only -0.0 leaves both float zeros as they are.
    hooks.fold("tosa.add", |fold| either_order(operands(fold.op)?, |x, c| unchanged_by(fold, x, c, -0.0)));
    // x - 0 -> x
    hooks.fold("tosa.sub", |fold| unchanged_by(fold, fold.op.operand(0), fold.op.operand(1), 0.0));
    // x / 1 -> x
    hooks.fold("tosa.intdiv", |fold| unchanged_by(fold, fold.op.operand(0), fold.op.operand(1), 1.0));
    // 0 / x -> 0
    hooks.fold("tosa.intdiv", |fold| fold.int(fold.op.operand(0))?.is_zero().then(|| fold.to_number(0))?);
    // abs(abs(x)) -> abs(x)
    hooks.fold("tosa.abs", |fold| fold.op.operand(0).made_by("tosa.abs").map(|_| fold.op.operand(0).into()));
    // The largest of one element is the first.
    hooks.fold("tosa.argmax", |fold| {
        (fold.op.operand(0).ty().shape()?.get(axis(fold.op)?) == Some(&1)).then(|| fold.to_number(0))?
    });
}

fn sign(op: Op<'_>) -> Sign {
    sign_of(op.operand(0).ty())
}

fn on_bits(operation: Binary, a: Scalar, b: Scalar) -> Evaluated<Scalar> {
    let (a, b) = a.int().zip(b.int()).filter(|(a, b)| a.width() == b.width()).ok_or(None)?;
    operation.evaluate(&a, &b).map(Scalar::Int)
}

/// An integer result that does not fit is unpredictable.
fn arithmetic(
    op: Op<'_>,
    a: Scalar,
    b: Scalar,
    operation: Binary,
    float: fn(Float, Float) -> Float,
) -> Evaluated<Scalar> {
    match (&a, &b) {
        (Scalar::Float(a), Scalar::Float(b)) => Ok(float(*a, *b).into()),
        (Scalar::Int(a), Scalar::Int(b)) if operation.overflows(a, b, sign(op)) => {
            trouble(Trouble::Overflow, operation.overflow_message(a, b, sign(op)))
        }
        _ => on_bits(operation, a, b),
    }
}

fn maximum(op: Op<'_>, a: Scalar, b: Scalar) -> Evaluated<Scalar> {
    let on_floats = if ignores_nan(op) { Float::max_number } else { Float::maximum };
    arithmetic(op, a, b, Binary::Max(sign(op)), on_floats)
}

fn minimum(op: Op<'_>, a: Scalar, b: Scalar) -> Evaluated<Scalar> {
    let on_floats = if ignores_nan(op) { Float::min_number } else { Float::minimum };
    arithmetic(op, a, b, Binary::Min(sign(op)), on_floats)
}

/// With `round`, the last bit that is shifted out is added.
fn rounding_shift(op: Op<'_>, value: Scalar, amount: Scalar) -> Evaluated<Scalar> {
    let (value, amount) = (value.bits(), amount.bits());
    let shifted = Binary::ShiftRight(sign(op)).evaluate(&value, &amount)?;
    if amount.is_zero() || !ArithmeticRightShift::cast(op).is_some_and(ArithmeticRightShift::round) {
        return Ok(shifted.into());
    }
    let one = Int::new(value.width(), 1);
    let last_bit = Binary::ShiftRight(sign(op)).evaluate(&value, &amount.wrapping_sub(&one))?.and(&one);
    Ok(shifted.wrapping_add(&last_bit).into())
}

fn absolute(op: Op<'_>, x: Scalar) -> Evaluated<Scalar> {
    match x {
        Scalar::Float(x) => Ok(x.abs().into()),
        Scalar::Int(x) if x.compare(&Int::zero(x.width()), sign(op)).is_lt() => opposite(op, x),
        _ => Ok(x),
    }
}

fn opposite(op: Op<'_>, x: Int) -> Evaluated<Scalar> {
    arithmetic(op, Int::zero(x.width()).into(), x.into(), Binary::Sub, Float::difference)
}

fn order(a: &Scalar, b: &Scalar, sign: Sign) -> Option<Ordering> {
    match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => Some(a.compare(b, sign)),
        (Scalar::Float(a), Scalar::Float(b)) => a.compare(*b),
        _ => None,
    }
}

fn compare<'a>(fold: &Fold<'a>, holds: fn(Ordering) -> bool) -> Option<Folded<'a>> {
    let [a, b] = operands(fold.op)?;
    if a == b && !a.ty().element_or_self().is_float() {
        return fold.to_splat(holds(Ordering::Equal));
    }
    elementwise(fold, |[a, b]| Ok(order(&a, &b, sign(fold.op)).is_some_and(holds).into()))
}

/// Whether combining `x` with `other` cannot broadcast it. A dynamic size may be one.
fn keeps_shape(x: Value<'_>, other: Value<'_>) -> bool {
    let Some(sizes) = other.ty().shape() else { return x == other };
    let is_known = |at: usize| x.ty().shape().and_then(|shape| shape.get(at)).is_some_and(|&size| size != DYNAMIC);
    x == other || sizes.iter().enumerate().all(|(at, &size)| size == 1 || is_known(at))
}

fn unchanged_by<'a>(fold: &Fold<'a>, x: Value<'a>, c: Value<'a>, neutral: f64) -> Option<Folded<'a>> {
    let is_neutral = match fold.scalar(c)? {
        Scalar::Float(value) => value.is_exactly(neutral),
        Scalar::Int(value) => value.to_u64() == Some(neutral as u64),
    };
    (is_neutral && keeps_shape(x, c)).then(|| x.into())
}

/// Evaluates the product, and x * 1 -> x. For integers only, x * 0 -> 0.
fn multiply<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Mul::cast(fold.op)?;
    let element = op.output().ty().element()?;
    let shift =
        if element.is_float() { 0 } else { u32::try_from(fold.i64(op.shift())?).ok().filter(|&shift| shift < 64)? };
    let evaluated = elementwise(fold, |[a, b]| match (a, b) {
        (Scalar::Float(a), Scalar::Float(b)) => Ok(a.product(b).into()),
        (a, b) => scaled_product(&a.bits(), &b.bits(), shift, element).map(Scalar::Int),
    });
    evaluated.or_else(|| {
        either_order([op.input1(), op.input2()], |x, c| match fold.int(c) {
            Some(factor) if factor.is_zero() => fold.to_number(0),
            _ => unchanged_by(fold, x, c, (1u64 << shift) as f64).filter(|_| shift == 0 || fold.i64(c) > Some(0)),
        })
    })
}

/// A shift rounds to nearest. Without one, a 32-bit product keeps its low bits.
fn scaled_product(a: &Int, b: &Int, shift: u32, element: Type) -> Evaluated<Int> {
    let (sign, width) = (sign_of(element), element.width().ok_or(None)?);
    let wide = a.width().max(b.width()).checked_mul(2).ok_or(None)?.max(64) + 2;
    let half = Int::new(wide, 1).shift_left(shift).shift_right(1, Sign::Signed);
    let product =
        a.resize(wide, sign).wrapping_mul(&b.resize(wide, sign)).wrapping_add(&half).shift_right(shift, Sign::Signed);
    match product.fits(width, sign) {
        false if shift > 0 => trouble(Trouble::Overflow, format!("the scaled product {product} overflows {element}")),
        false if width != 32 => Err(None),
        _ => Ok(product.resize(width, Sign::Signed)),
    }
}

fn cast<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (input, target) = (fold.op.operand(0), fold.op.result(0).ty());
    if input.ty() == target {
        return Some(input.into());
    }
    let (from, to, element) = (sign_of(input.ty()), sign_of(target), target.element()?);
    let width = element.width()?;
    elementwise(fold, |[value]| match (value, element.float_kind()) {
        (Scalar::Int(value), Some(kind)) => Ok(Float::from_int(kind, &value, from).0.into()),
        (Scalar::Float(value), Some(kind)) => Ok(value.convert(kind, Rounding::NearestTiesToEven).0.into()),
        (Scalar::Int(value), None) if width == 1 => Ok((!value.is_zero()).into()),
        (Scalar::Int(value), None) => Ok(value.resize(width, from).into()),
        (Scalar::Float(value), None) if value.is_nan() => Err(None),
        (Scalar::Float(value), None) if width == 1 => Ok((!value.is_zero()).into()),
        (Scalar::Float(value), None) => {
            let limit = || if value.is_negative() { Int::min_value(width, to) } else { Int::max_value(width, to) };
            Ok(value.to_int(width, to, Rounding::NearestTiesToEven).unwrap_or_else(limit).into())
        }
    })
}

/// Evaluates a clamp, or drops one whose bounds are those of the type.
fn clamp<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = Clamp::cast(fold.op)?;
    let (low, high, sign) = (Scalar::of(op.min_val())?, Scalar::of(op.max_val())?, sign(fold.op));
    let is_unbounded = match (&low, &high) {
        (Scalar::Int(low), Scalar::Int(high)) => {
            op.input().ty().element()?.is_integer() && low.is_min(sign) && high.is_max(sign)
        }
        // Ignoring a NaN turns it into the lower bound.
        (Scalar::Float(low), Scalar::Float(high)) => {
            low.is_exactly(f64::NEG_INFINITY) && high.is_exactly(f64::INFINITY) && !ignores_nan(fold.op)
        }
        _ => false,
    };
    if is_unbounded {
        return Some(op.input().into());
    }
    elementwise(fold, |[x]| match (order(&x, &low, sign).ok_or(None)?, order(&x, &high, sign).ok_or(None)?) {
        (Ordering::Less, _) => Ok(low.clone()),
        (_, Ordering::Greater) => Ok(high.clone()),
        _ => Ok(x),
    })
}

/// select(true, a, b) -> a, and select(c, a, a) -> a, unless the other operands broadcast it
fn select<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let [condition, a, b] = operands(*Select::cast(fold.op)?)?;
    let chosen = fold.int(condition).map(|holds| if holds.is_zero() { b } else { a }).or((a == b).then_some(a));
    match chosen {
        Some(chosen)
            if fold.op.operands().all(|other| keeps_shape(chosen, other)) && chosen.ty() == fold.op.result(0).ty() =>
        {
            Some(chosen.into())
        }
        _ => elementwise(fold, |[condition, a, b]| Ok(if condition.bits().is_zero() { b } else { a })),
    }
}

/// -(-x) -> x, if no zero point is involved. Narrow integers saturate, so that -(-(-128)) is -127.
fn negate<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let is_plain = |op: Negate<'a>| {
        [op.input1_zp(), op.output_zp()]
            .into_iter()
            .all(|point| fold.scalar(point) == Scalar::number(0, point.ty()) && fold.scalar(point).is_some())
    };
    let op = Negate::cast(fold.op).filter(|&op| is_plain(op))?;
    let element = op.input1().ty().element()?;
    let inner = op.input1().made_by(Negate::NAME).and_then(Negate::cast);
    match inner.filter(|&inner| is_plain(inner) && (element.is_float() || element.width() >= Some(32))) {
        Some(inner) => Some(inner.input1().into()),
        None => elementwise(fold, |[x]| match x {
            Scalar::Float(x) => Ok(x.negated().into()),
            Scalar::Int(_) if sign(fold.op) == Sign::Unsigned => Err(None),
            Scalar::Int(x) if x.width() < 32 && x.is_min(Sign::Signed) => {
                Ok(Int::max_value(x.width(), Sign::Signed).into())
            }
            Scalar::Int(x) => opposite(fold.op, x),
        }),
    }
}

/// Reducing one element gives that element; a constant is reduced from its first element on.
fn reduce<'a>(fold: &Fold<'a>, combine: Combine) -> Option<Folded<'a>> {
    let (input, axis, ty) = (fold.op.operand(0), axis(fold.op)?, fold.op.result(0).ty());
    let size = input.ty().shape()?.get(axis).copied().unwrap_or(1);
    if size == 1 {
        return Some(input.into());
    }
    let elements = Elements::of_operand(fold, 0)?;
    require(elements.ty.element_count()? <= 1 << 22)?;
    let mut refusal = None;
    let result = generate(ty, fold.effort, |position| {
        let mut position = position.to_vec();
        let mut line = (0..size).map(|step| {
            *position.get_mut(axis)? = step;
            elements.at(&position)
        });
        let first = line.next()??;
        line.try_fold(first, |sum, next| combine(fold.op, sum, next?).map_err(|why| refusal = why).ok())
    });
    result.map(Folded::Constant).or(refusal.map(Folded::Trouble))
}
