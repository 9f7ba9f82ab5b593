//! Simplifications of slices of tensors.

use ir::{DYNAMIC, InsertionPoint, Op, Type, Value};
use rewrite::{Hooks, Kind, Plan};

use crate::folding::shaped::{is_as_static, retype, uncast};
use crate::folding::window::Window;
use crate::folding::{Build, Match, Mixed, require};
use crate::views::tensor::{Cast, ExtractSlice, InsertSlice};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(ExtractSlice::NAME, extract_constant_window);
    hooks.simplify(ExtractSlice::NAME, extract_of_cast);
    hooks.simplify(Cast::NAME, cast_of_extract);
    hooks.simplify(InsertSlice::NAME, overwritten_insert);
    for name in [InsertSlice::NAME, "tensor.parallel_insert_slice"] {
        hooks.pattern(Kind::Normalization, name, insert_constant_window);
        hooks.simplify(name, insert_of_casts);
    }
}

fn kept(op: Op<'_>, part: Type) -> Option<Vec<usize>> {
    Window::of(op)?.kept(part, |_, _| true)
}

/// Lets a window have the static sizes of the slice type `part`. `None` if they conflict.
fn adopt_sizes(window: &mut Window, kept: &[usize], part: Type) -> Option<()> {
    for (&dimension, &size) in kept.iter().zip(part.shape()?).filter(|(_, size)| **size != DYNAMIC) {
        require(window.sizes[dimension].number().is_none_or(|own| own == size))?;
        window.sizes[dimension] = Mixed::Static(size);
    }
    (window.shape(kept) == part.shape()?).then_some(())
}

/// Writes constant offsets, sizes and strides in place.
fn extract_constant_window<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, result) = (op.operand(0), op.result(0));
    let window =
        Window::folded(op).filter(|window| Window::of(op).as_ref() != Some(window) && window.fits(source.ty()))?;
    plan.title("Write the constants in place");
    window.store(plan, op, &[source.into()]);
    retype(plan, result, result.ty().with_shape(&window.shape(&kept(op, result.ty())?)));
    Some(())
}

fn extract_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = uncast(op.operand(0))?;
    plan.title("Slice before casting");
    Window::of(op)?.fits(source.ty()).then(|| plan.set_operand(op, 0, source))?
}

/// cast(extract_slice) to a more static type -> extract_slice of those sizes
fn cast_of_extract<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (part, ty) = (op.operand(0), op.result(0).ty());
    let slice =
        part.made_by(ExtractSlice::NAME).filter(|_| is_as_static(ty, part.ty()) && ty.shape() != part.ty().shape())?;
    let mut window = Window::of(slice)?;
    adopt_sizes(&mut window, &kept(slice, part.ty())?, ty)?;
    require(window.fits(slice.operand(0).ty()))?;
    window.build(plan.build(ExtractSlice::NAME).operand(slice.operand(0))).replace_root()
}

/// What an insertion overwrites entirely need not be inserted first.
fn overwritten_insert<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let earlier = op.operand(1).made_by(InsertSlice::NAME).filter(|&earlier| Window::is_same(earlier, op))?;
    plan.title("Skip the overwritten insertion");
    plan.set_operand(op, 1, earlier.operand(1))
}

/// Writes constant offsets, sizes and strides in place, and casts the source to match.
fn insert_constant_window<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, dest) = (op.operand(0), op.operand(1));
    let window =
        Window::folded(op).filter(|window| Window::of(op).as_ref() != Some(window) && window.fits(dest.ty()))?;
    let ty = source.ty().with_shape(&window.shape(&kept(op, source.ty())?));
    require(ty == source.ty() || ty.encoding().is_none())?;
    plan.title("Write the constants in place");
    if op.results().is_empty() {
        // The terminator that holds parallel insertions holds nothing else.
        plan.insert_at(InsertionPoint::Before(op.parent()?.id()));
    }
    let source = plan.cast(Cast::NAME, source, ty);
    window.store(plan, op, &[source, dest.into()]);
    Some(())
}

/// Inserts the more static sources of casts.
fn insert_of_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let old = [op.operand(0), op.operand(1)];
    let [source, dest] = old.map(|value: Value<'a>| uncast(value).unwrap_or(value));
    let mut window = Window::of(op).filter(|_| [source, dest] != old)?;
    adopt_sizes(&mut window, &kept(op, old[0].ty())?, source.ty())?;
    require(window.fits(dest.ty()) && (dest == old[1] || !op.results().is_empty()))?;
    plan.title("Use the more static operands");
    window.store(plan, op, &[source.into(), dest.into()]);
    op.results().for_each(|result| retype(plan, result, dest.ty()));
    Some(())
}
