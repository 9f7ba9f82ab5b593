//! Folds and simplifications of the `vector` dialect.

mod extract;
mod insert;
mod masks;
mod memory;
mod rearrange;
mod reductions;

use ir::{Attr, Op, Type, Value};
use rewrite::{Fold, Folded, Plan, Val};

use crate::folding::{Elements, Mixed, WithMixed, is_poison, require};
use crate::views::vector::{Broadcast, Extract, ExtractStridedSlice};

pub(crate) fn register(hooks: &mut rewrite::Hooks) {
    hooks.fold(
        "vector.broadcast vector.transpose vector.shape_cast vector.extract vector.extract_strided_slice",
        |fold| fold.constant(0).filter(|constant| is_poison(constant)).cloned().map(Folded::Constant),
    );
    extract::register(hooks);
    insert::register(hooks);
    rearrange::register(hooks);
    masks::register(hooks);
    reductions::register(hooks);
    memory::register(hooks);
}

/// The dimensions of a vector; none for a scalar.
fn shape(ty: Type) -> &'static [i64] {
    ty.shape().unwrap_or_default()
}

/// Each dimension's size, and whether it is scalable.
fn dims(ty: Type) -> Vec<(i64, bool)> {
    super::verify::dims(ty).collect()
}

fn vector_of(dims: &[(i64, bool)], element: Type) -> Type {
    super::verify::vector(dims.iter().copied(), element.element_or_self())
}

fn can_broadcast(from: Type, to: Type) -> bool {
    let (source, target) = (dims(from), dims(to));
    to.is_vector()
        && source.len() <= target.len()
        && source.iter().rev().zip(target.iter().rev()).all(|(a, b)| a == b || *a == (1, false))
}

fn replace_with_broadcast(plan: &mut Plan<'_>, source: impl Into<Val>) -> Option<()> {
    plan.build(Broadcast::NAME).operand(source).replace_root()
}

/// The position of an extraction or an insertion, whose first `skipped` operands are not part of it.
///
/// `None` for an extraction that writes `vector<1xT>` for `T` or the reverse, since rules count on the part's rank.
fn position(op: Op<'_>, skipped: usize) -> Option<Vec<Mixed>> {
    let numbers = op.attr("static_position")?.to_i64s()?;
    let rank = |value: Value<'_>| shape(value.ty()).len();
    require(op.name() != Extract::NAME || rank(op.operand(0)) == numbers.len() + rank(op.result(0)))?;
    Some(Mixed::list(&numbers, op.operands().slice(skipped..usize::MAX)))
}

/// A position that is all numbers, none of them poison.
fn fixed(position: &[Mixed]) -> Option<Vec<i64>> {
    position.iter().map(|index| index.number().filter(|&index| index >= 0)).collect()
}

fn numbers(list: &[i64]) -> Vec<Mixed> {
    list.iter().copied().map(Mixed::Static).collect()
}

fn plan_extract(plan: &mut Plan<'_>, source: impl Into<Val>, position: &[Mixed], ty: Type) -> Val {
    plan.build(Extract::NAME).operand(source).mixed("static_position", position).value(ty)
}

fn int_list(values: impl IntoIterator<Item = i64>) -> Attr {
    Attr::array(values.into_iter().map(Attr::i64))
}

/// The offsets of a strided slice within `whole`, with zeros for the dimensions that it leaves out.
fn offsets(op: Op<'_>, whole: Value<'_>) -> Option<Vec<i64>> {
    let mut offsets = op.attr("offsets")?.to_i64s()?;
    offsets.resize(shape(whole.ty()).len(), 0);
    Some(offsets)
}

fn plan_slice(plan: &mut Plan<'_>, source: Value<'_>, offsets: &[i64], ty: Type) -> Val {
    (plan.build(ExtractStridedSlice::NAME).operand(source))
        .attr("offsets", int_list(offsets.iter().copied()))
        .attr("sizes", int_list(shape(ty).iter().copied().take(offsets.len())))
        .attr("strides", int_list(offsets.iter().map(|_| 1)))
        .value(ty)
}

/// The constant that takes each element from a position of the first operand.
fn gather<'a>(fold: &Fold<'a>, source: impl Fn(&[i64]) -> Vec<i64>) -> Option<Folded<'a>> {
    let (elements, ty) = (Elements::of_operand(fold, 0)?, fold.op.result(0).ty());
    (elements.splat().is_some() || !ty.is_scalable())
        .then(|| elements.gather(ty, fold.effort, source))?
        .map(Folded::Constant)
}

/// The position of the element at a row-major index.
fn delinearize(mut index: i64, shape: &[i64]) -> Vec<i64> {
    let mut position = vec![0; shape.len()];
    for (step, size) in position.iter_mut().zip(shape).rev() {
        *step = index % size;
        index /= size;
    }
    position
}
