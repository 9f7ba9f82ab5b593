//! Folds and simplifications of the `complex` dialect.
//!
//! The laws of a field do not hold for floats: `(a - b) + b` rounds, and `z * 1` turns an infinity into a NaN.

use ir::{Attr, Float, Op, Value};
use rewrite::{Fold, Folded, Hooks, Plan};

use crate::folding::{Build, Match, either_order, operands, require};
use crate::views::complex::{Add, Conj, Create, Im, Neg, Re, Sub};

pub(crate) fn register(hooks: &mut Hooks) {
    for (name, half) in [(Re::NAME, 0), (Im::NAME, 1)] {
        hooks.fold(name, move |fold| {
            let constant = parts(fold, fold.op.operand(0)).map(|parts| Attr::float(parts[half]).into());
            constant.or_else(|| fold.op.operand(0).operands_of::<2>(Create::NAME).map(|parts| parts[half].into()))
        });
        hooks.simplify(name, move |op, plan| part_of_negation(op, plan, half));
    }
    // create(re(z), im(z)) -> z
    hooks.fold(Create::NAME, |fold| {
        let [whole] = fold.op.operand(0).operands_of(Re::NAME)?;
        (fold.op.operand(1).operands_of(Im::NAME)? == [whole]).then(|| whole.into())
    });
    // neg(neg(z)) -> z, and the same for conj
    hooks.fold("complex.neg complex.conj", |fold| {
        fold.op.operand(0).operands_of(fold.op.name().as_str()).map(|[z]| z.into())
    });
    hooks.fold(Neg::NAME, |fold| to_complex(parts(fold, fold.op.operand(0))?.map(Float::negated)));
    hooks.fold(Conj::NAME, |fold| parts(fold, fold.op.operand(0)).and_then(|[re, im]| to_complex([re, im.negated()])));
    hooks.fold(Add::NAME, |fold| partwise(fold, Float::sum));
    hooks.fold(Sub::NAME, |fold| partwise(fold, Float::difference));
    // z + (-0, -0) -> z
    hooks.fold(Add::NAME, |fold| either_order(operands(fold.op)?, |z, zero| unchanged_by(fold, z, zero, -0.0)));
    // z - (0, 0) -> z
    hooks.fold(Sub::NAME, |fold| unchanged_by(fold, fold.op.operand(0), fold.op.operand(1), 0.0));
    hooks.fold("complex.bitcast", |fold| Some(fold.op.operand(0).into()));
    hooks.simplify("complex.bitcast arith.bitcast", merge_bitcasts);
}

fn parts<'a>(fold: &Fold<'a>, value: Value<'a>) -> Option<[Float; 2]> {
    let constant = fold.constant_of(value)?;
    let [re, im] = constant.as_array()? else { return None };
    Some([re.as_float()?, im.as_float()?])
}

fn to_complex<'a>(parts: [Float; 2]) -> Option<Folded<'a>> {
    Some(Attr::array(parts.map(Attr::float)).into())
}

fn partwise<'a>(fold: &Fold<'a>, combine: fn(Float, Float) -> Float) -> Option<Folded<'a>> {
    let (a, b) = (parts(fold, fold.op.operand(0))?, parts(fold, fold.op.operand(1))?);
    to_complex([0, 1].map(|half| combine(a[half], b[half])))
}

fn unchanged_by<'a>(fold: &Fold<'a>, z: Value<'a>, zero: Value<'a>, neutral: f64) -> Option<Folded<'a>> {
    parts(fold, zero)?.iter().all(|part| part.is_exactly(neutral)).then(|| z.into())
}

/// re(neg(create(a, b))) -> -a, and the same for the imaginary part
fn part_of_negation<'a>(op: Op<'a>, plan: &mut Plan<'a>, half: usize) -> Option<()> {
    let [negated] = op.operand(0).operands_of(Neg::NAME)?;
    let part = negated.operands_of::<2>(Create::NAME)?[half];
    let result = plan.op("arith.negf", [part], part.ty());
    plan.replace_with(result)
}

/// Two bit casts are one, of the dialect that its types need.
fn merge_bitcasts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = op.operand(0).made_by("complex.bitcast").or_else(|| op.operand(0).made_by("arith.bitcast"))?;
    require(op.name() == "complex.bitcast" || inner.name() == "complex.bitcast")?;
    let (source, ty) = (inner.operand(0), op.result(0).ty());
    let name = match [source.ty(), ty].map(|ty| ty.complex_element().is_some()) {
        [false, false] => "arith.bitcast",
        [true, true] if source.ty() != ty => return None,
        _ => "complex.bitcast",
    };
    let result = plan.cast(name, source, ty);
    plan.replace_with(result)
}
