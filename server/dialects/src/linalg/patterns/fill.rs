//! Simplifications of the ops that use a filled tensor.

use ir::{DYNAMIC, Op, Value};
use itertools::{Itertools, izip};
use rewrite::{Hooks, Plan, Val};

use super::plan_copying;
use crate::affine::patterns::add_indices;
use crate::checks::{plus, times};
use crate::folding::shaped::{replace_with_cast, size_of};
use crate::folding::window::Window;
use crate::folding::{Match, Mixed, dynamics, is_same, require, statics};
use crate::tensor::patterns::padding_value;
use crate::views::linalg::{Copy, Fill, Pack};
use crate::views::tensor::{InsertSlice, Pad};

pub(super) fn register(hooks: &mut Hooks) {
    // Every element of a filled tensor is the filler.
    hooks.fold("tensor.extract", |fold| filled(fold.op.operand(0)).map(|[value, _]| value.into()));
    hooks.simplify("tensor.expand_shape tensor.collapse_shape tensor.concat", rearrange_then_fill);
    hooks.simplify("linalg.copy linalg.transpose linalg.pack", fill_destination);
    hooks.simplify(Copy::NAME, overwritten_fill);
    hooks.simplify(Pad::NAME, pad_of_fill);
    hooks.simplify(InsertSlice::NAME, insert_pad_into_fill);
}

/// The filler and the destination of the fill that makes a tensor.
fn filled(value: Value<'_>) -> Option<[Value<'_>; 2]> {
    value.operands_of(Fill::NAME).filter(|[filler, _]| Some(filler.ty()) == value.ty().element())
}

fn plan_fill(plan: &mut Plan<'_>, filler: Value<'_>, init: Val) -> Option<Val> {
    plan_copying(plan, Fill::NAME, filler.into(), init, None).pop()
}

/// reshape(fill(v, x)) -> fill(v, reshape(x)), and the same for a concatenation of equal fills
fn rearrange_then_fill<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [filler, _] = filled(op.operand(0))?;
    let unfilled = |value: Value<'a>| match value.ty().is_tensor() {
        true => filled(value).filter(|[own, _]| is_same(*own, filler)).map(|[_, init]| init),
        false => Some(value),
    };
    let operands = op.operands().map(unfilled).collect::<Option<Vec<_>>>()?;
    let init = plan.build_like(op).operands(operands).value(op.result(0).ty());
    let result = plan_fill(plan, filler, init)?;
    plan.replace_with(result)
}

/// Moving the elements of a filled tensor fills the destination.
fn fill_destination<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([filler, _], init) = (filled(op.operand(0))?, op.operands().nth(1)?);
    require(init.ty().is_tensor() && init.ty().element() == Some(filler.ty()))?;
    require(Pack::cast(op).and_then(Pack::padding_value).is_none_or(|padding| is_same(padding, filler)))?;
    let result = plan_fill(plan, filler, init.into())?;
    plan.replace_with(result)
}

/// A copy overwrites all of its destination, which therefore need not be filled.
fn overwritten_fill<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [_, init] = filled(op.operands().nth(1)?)?;
    plan.title("Skip the overwritten fill");
    plan.set_operand(op, 1, init)
}

/// Padding a filled tensor with its filler gives a larger one.
fn pad_of_fill<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (pad, [filler, _]) = (Pad::cast(op)?, filled(op.operand(0))?);
    require(is_same(padding_value(pad)?, filler))?;
    let (low, high) = (Mixed::list(&pad.static_low(), pad.low()), Mixed::list(&pad.static_high(), pad.high()));
    let mut sizes = Vec::new();
    for (dimension, (&known, low, high)) in izip!(pad.result().ty().shape()?, low, high).enumerate() {
        sizes.push(match known {
            DYNAMIC => [size_of(plan, pad.source(), dimension)?, low, high]
                .into_iter()
                .reduce(|a, b| add_indices(plan, a, b))?,
            _ => Mixed::Static(known),
        });
    }
    let init =
        plan.build("tensor.empty").operands(dynamics(&sizes)).value(pad.result().ty().with_shape(&statics(&sizes)));
    let result = plan_fill(plan, filler, init)?;
    replace_with_cast(plan, op, result)
}

/// Where a padded tensor goes into a place that still holds the same filler, the padding need not be written.
fn insert_pad_into_fill<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_EARLIER: usize = 64;
    let (pad, mut window) = (Pad::cast(op.operand(0).made_by(Pad::NAME)?)?, Window::folded(op)?);
    require(pad.result().ty().rank() == Some(window.sizes.len()) && window.has_unit_strides())?;
    let skip_disjoint = |dest: &Value<'a>| {
        dest.made_by(InsertSlice::NAME)
            .filter(|&earlier| Window::folded(earlier).is_some_and(|own| are_disjoint(&own, &window)))
            .map(|earlier| earlier.operand(1))
    };
    let [filler, _] = filled(std::iter::successors(Some(op.operand(1)), skip_disjoint).take(MAX_EARLIER).last()?)?;
    require(is_same(padding_value(pad)?, filler))?;
    let low = Mixed::folded_list(&pad.static_low(), pad.low(), 0);
    window.offsets = izip!(low, window.offsets).map(|(low, offset)| add_indices(plan, low, offset)).collect_vec();
    window.sizes =
        (0..window.sizes.len()).map(|dimension| size_of(plan, pad.source(), dimension)).collect::<Option<_>>()?;
    plan.title("Insert without the padding");
    window.store(plan, op, &[pad.source().into(), op.operand(1).into()]);
    Some(())
}

fn are_disjoint(a: &Window, b: &Window) -> bool {
    let extent = |window: &Window, at: usize| {
        let [first, size, stride] =
            [&window.offsets, &window.sizes, &window.strides].map(|list| list.get(at)?.number());
        Some((first?, plus(first?, times(size? - 1, stride.filter(|&stride| stride > 0)?))))
            .filter(|&(_, last)| last != DYNAMIC)
    };
    (0..a.offsets.len()).filter_map(|at| extent(a, at).zip(extent(b, at))).any(|(a, b)| a.1 < b.0 || b.1 < a.0)
}
