//! Simplifications of `tensor.pad`.

use ir::{DYNAMIC, Op, Traits, Type, Value};
use itertools::{Itertools, izip};
use rewrite::{Hooks, Plan};

use crate::affine::patterns::add_indices;
use crate::checks::plus;
use crate::folding::regions::{is_inside, terminator};
use crate::folding::shaped::{is_as_static, refined, replace_with_cast, retype, uncast};
use crate::folding::window::{Window, set_lists};
use crate::folding::{Match, Mixed, is_same, require, statics};
use crate::views::tensor::{Cast, ExtractSlice, Pad};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(Pad::NAME, pad_nothing);
    hooks.simplify(Pad::NAME, pad_of_cast);
    hooks.simplify(Pad::NAME, cast_of_pad);
    hooks.simplify(Pad::NAME, merge_across_slice);
    hooks.simplify(Pad::NAME, constant_amounts);
    hooks.simplify(Pad::NAME, merge_pads);
}

/// Whether a pad also cuts elements off, by a negative amount.
pub(crate) fn crops(op: Pad<'_>) -> bool {
    op.static_low().into_iter().chain(op.static_high()).any(|amount| amount < 0 && amount != DYNAMIC)
}

/// The value that a pad puts around all of its source, if that does not depend on the position.
pub(crate) fn padding_value(op: Pad<'_>) -> Option<Value<'_>> {
    require(!crops(op))?;
    let value = terminator(op.region())?.operands().first()?;
    (!is_inside(value, *op) || value.defining_op()?.has(Traits::CONSTANT_LIKE)).then_some(value)
}

fn have_same_filler<'a>(a: Pad<'a>, b: Pad<'a>) -> bool {
    padding_value(a).zip(padding_value(b)).is_some_and(|(a, b)| is_same(a, b))
}

/// The low and high amounts, with the constants from `least` on as numbers.
fn amounts(op: Pad<'_>, least: i64) -> [Vec<Mixed>; 2] {
    [Mixed::folded_list(&op.static_low(), op.low(), least), Mixed::folded_list(&op.static_high(), op.high(), least)]
}

fn written(op: Pad<'_>) -> [Vec<Mixed>; 2] {
    [Mixed::list(&op.static_low(), op.low()), Mixed::list(&op.static_high(), op.high())]
}

fn is_zero(amounts: &[Mixed]) -> bool {
    amounts.iter().all(|&amount| amount == Mixed::Static(0))
}

/// The result type with what follows from a source type and amounts.
fn padded_type(op: Pad<'_>, source: Type, [low, high]: &[Vec<Mixed>; 2]) -> Option<Type> {
    let sizes =
        izip!(source.shape()?, statics(low), statics(high)).map(|(&size, low, high)| plus(size, plus(low, high)));
    let sizes = sizes.collect_vec();
    ir::compatible_shapes(&sizes, op.result().ty().shape()?).then(|| refined(op.result().ty(), &sizes))
}

fn store<'a>(plan: &mut Plan<'a>, op: Pad<'a>, source: impl Into<rewrite::Val>, [low, high]: &[Vec<Mixed>; 2]) {
    set_lists(plan, *op, &[source.into()], [("static_low", &low[..]), ("static_high", &high[..])]);
}

fn pad_nothing<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let pad = Pad::cast(op).filter(|pad| !pad.nofold() && is_zero(&amounts(*pad, 0).concat()))?;
    require(ir::compatible_shapes(pad.source().ty().shape()?, pad.result().ty().shape()?))?;
    replace_with_cast(plan, op, pad.source())
}

fn pad_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (pad, source) = (Pad::cast(op)?, uncast(op.operand(0))?);
    plan.title("Pad before casting");
    plan.set_operand(op, 0, source);
    retype(plan, pad.result(), padded_type(pad, source.ty(), &written(pad))?);
    Some(())
}

/// A pad whose only user casts it to a more static type has that type.
fn cast_of_pad<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let cast = op.result(0).users().exactly_one().ok()?.results().first()?.made_by(Cast::NAME)?;
    require(is_as_static(cast.result(0).ty(), op.result(0).ty()))?;
    plan.title("Absorb the cast");
    let padded = plan.set_type(op.result(0), cast.result(0).ty());
    plan.replace(cast, [padded])
}

/// Writes constant amounts in place, where that makes the result more static.
fn constant_amounts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let pad = Pad::cast(op)?;
    let folded = amounts(pad, 0);
    let ty = padded_type(pad, pad.source().ty(), &folded).filter(|&ty| ty != pad.result().ty())?;
    plan.title("Write the constants in place");
    store(plan, pad, pad.source(), &folded);
    retype(plan, pad.result(), ty);
    Some(())
}

/// pad(pad(x)) -> pad(x), if both fill in the same value
fn merge_pads<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (outer, inner) = (Pad::cast(op)?, Pad::cast(op.operand(0).made_by(Pad::NAME)?)?);
    require(!outer.nofold() && !inner.nofold() && have_same_filler(outer, inner))?;
    let [own, earlier] = [outer, inner].map(|pad| amounts(pad, 0));
    let sums =
        [0, 1].map(|side| izip!(&own[side], &earlier[side]).map(|(&a, &b)| add_indices(plan, a, b)).collect_vec());
    plan.title("Merge the pads");
    store(plan, outer, inner.source(), &sums);
    retype(plan, outer.result(), padded_type(outer, inner.source().ty(), &sums)?);
    Some(())
}

/// pad(slice(pad(slice(x)))) -> pad(slice(x)), if each pair touches only dimensions that the other leaves whole
fn merge_across_slice<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let sliced = |pad: Pad<'a>| {
        let slice = pad.source().made_by(ExtractSlice::NAME)?;
        let ([low, high], window) = (amounts(pad, 0), Window::folded(slice)?);
        require(is_zero(&low) && window.has_unit_strides() && Some(window.sizes.len()) == pad.source().ty().rank())?;
        Some((slice.operand(0), window, high))
    };
    let last = Pad::cast(op)?;
    let (between, late, late_high) = sliced(last)?;
    let first =
        Pad::cast(between.made_by(Pad::NAME)?).filter(|&first| !first.nofold() && have_same_filler(first, last))?;
    let (source, mut window, mut high) = sliced(first)?;
    for (at, &size) in between.ty().shape()?.iter().enumerate() {
        let zero = Mixed::Static(0);
        let is_left_whole = late.offsets[at] == zero && late.sizes[at] == Mixed::Static(size) && late_high[at] == zero;
        if !is_left_whole {
            require(high[at] == zero && window.offsets[at] == zero)?;
            (window.offsets[at], window.sizes[at], high[at]) = (late.offsets[at], late.sizes[at], late_high[at]);
        }
    }
    require(window.fits(source.ty()))?;
    plan.title("Merge the pads");
    let ty = source.ty().with_shape(&statics(&window.sizes));
    let slice = window.build(plan.build(ExtractSlice::NAME).operand(source)).value(ty);
    let merged = [vec![Mixed::Static(0); high.len()], high];
    store(plan, last, slice, &merged);
    retype(plan, last.result(), padded_type(last, ty, &merged)?);
    Some(())
}
