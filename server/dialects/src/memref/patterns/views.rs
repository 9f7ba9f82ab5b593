//! Folds and simplifications of the ops that view memory in another layout.

use ir::{Attr, DYNAMIC, Op, Type, Value};
use itertools::{Itertools, izip};
use rewrite::{Fold, Folded, Hooks, Plan};

use crate::checks::{plus, times};
use crate::folding::shaped::{is_as_static, make_sizes_static, replace_with_cast, retype, uncast};
use crate::folding::window::{Window, check_slice};
use crate::folding::{Known, Match, Mixed, require, statics};
use crate::memref::layout::Strided;
use crate::views::memref::{Cast, ExtractStridedMetadata, ReinterpretCast, SubView, Transpose, View};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(SubView::NAME, |fold| check_slice(fold.op, fold.op.operand(0)));
    hooks.fold(SubView::NAME, repeated_subview);
    hooks.simplify(SubView::NAME, whole_subview);
    hooks.simplify(SubView::NAME, more_static_subview);
    hooks.simplify(ReinterpretCast::NAME, reinterpret_base);
    hooks.simplify(ReinterpretCast::NAME, reinterpret_as_it_is);
    hooks.simplify(ReinterpretCast::NAME, reinterpret_with_constants);
    hooks.simplify(ExtractStridedMetadata::NAME, static_metadata);
    hooks.fold(Transpose::NAME, |fold| {
        Transpose::cast(fold.op)?.permutation().is_identity().then(|| fold.op.operand(0).into())
    });
    hooks.simplify(Transpose::NAME, merge_transposes);
    // A view of the same static type, without a shift, is its source.
    hooks.fold(View::NAME, |fold| {
        (fold.op.operands().len() == 2 && fold.i64(fold.op.operand(1))? == 0).then(|| fold.op.operand(0).into())
    });
    hooks.simplify(View::NAME, |op, plan| make_sizes_static(plan, op, 2, View::cast(op)?.sizes()));
    hooks.simplify(View::NAME, |op, plan| {
        let source = uncast(op.operand(0)).filter(|source| source.ty().layout().is_none())?;
        plan.title("Use the source of the cast");
        plan.set_operand(op, 0, source)
    });
}

/// Whether one `memref.cast` leads from one ranked type to another.
pub(crate) fn can_cast(from: Type, to: Type) -> bool {
    let parts =
        |ty: Type| Strided::of(ty).and_then(|layout| Some([ty.shape()?, &layout.strides, &[layout.offset]].concat()));
    from.element() == to.element()
        && from.memory_space() == to.memory_space()
        && parts(from).zip(parts(to)).is_some_and(|(a, b)| ir::compatible_shapes(&a, &b))
}

/// The layout of a window of `source`, before any dimension is dropped.
fn window_layout(source: Type, window: &Window) -> Option<Strided> {
    let Strided { offset, strides } = Strided::of(source)?;
    let offset =
        izip!(statics(&window.offsets), &strides).fold(offset, |sum, (at, &stride)| plus(sum, times(at, stride)));
    Some(Strided { offset, strides: izip!(strides, statics(&window.strides)).map(|(a, b)| times(a, b)).collect() })
}

/// The dimensions that a subview keeps.
pub(super) fn kept(op: Op<'_>) -> Option<Vec<usize>> {
    let (window, ty) = (Window::of(op)?, op.result(0).ty());
    let (full, own) = (window_layout(op.operand(0).ty(), &window)?, Strided::of(ty)?);
    window.kept(ty, |dimension, position| full.strides.get(dimension) == own.strides.get(position))
}

/// A subview that takes all of an equal one is that one.
fn repeated_subview<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (source, window) = (fold.op.operand(0), Window::folded(fold.op)?);
    (window.is_dense_prefix() && Window::folded(source.made_by(SubView::NAME)?)?.sizes == window.sizes)
        .then(|| source.into())
}

fn whole_subview<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = op.operand(0);
    require(Window::folded(op)?.covers(source.ty()) && can_cast(source.ty(), op.result(0).ty()))?;
    replace_with_cast(plan, op, source)
}

/// Writes constants in place, and looks through a cast of the source.
fn more_static_subview<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, result, window) = (uncast(op.operand(0)).unwrap_or(op.operand(0)), op.result(0), Window::folded(op)?);
    require((source != op.operand(0) || window != Window::of(op)?) && window.fits(source.ty()))?;
    let (kept, full) = (kept(op)?, window_layout(source.ty(), &window)?);
    let layout = Strided { strides: kept.iter().map(|&dimension| full.strides[dimension]).collect(), ..full };
    let ty = Some(layout.memref(&window.shape(&kept), source.ty())).filter(|&ty| can_cast(ty, result.ty()))?;
    plan.title("Use what is statically known");
    window.store(plan, op, &[source.into()]);
    retype(plan, result, ty);
    Some(())
}

/// A reinterpretation needs only the base of its source.
fn reinterpret_base<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let value = op.operand(0);
    let from_origin = || {
        value.made_by(SubView::NAME).filter(|&view| {
            Window::folded(view).is_some_and(|window| statics(&window.offsets).iter().all(|&at| at == 0))
        })
    };
    let inner = value.made_by(ReinterpretCast::NAME).or_else(|| value.made_by(Cast::NAME)).or_else(from_origin)?;
    plan.title("Reinterpret the source directly");
    plan.set_operand(op, 0, inner.operand(0))
}

/// The offset, sizes and strides of a ranked, strided memref.
fn metadata(ty: Type) -> Option<Vec<i64>> {
    let layout = Strided::of(ty)?;
    Some([&[layout.offset], ty.shape()?, &layout.strides].concat())
}

/// Reinterpreting a memref with its own offset, sizes and strides is at most a cast.
fn reinterpret_as_it_is<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let extract = op.operand(0).made_by(ExtractStridedMetadata::NAME);
    let (source, window) = (extract.unwrap_or(op).operand(0), Window::folded(op)?);
    let own = metadata(source.ty())?.into_iter().enumerate().map(|(at, number)| match number {
        DYNAMIC => extract?.results().nth(at + 1).map(Mixed::from),
        _ => Some(Mixed::Static(number)),
    });
    if own.collect::<Option<Vec<_>>>() == Some([window.offsets, window.sizes, window.strides].concat()) {
        return can_cast(source.ty(), op.result(0).ty()).then(|| replace_with_cast(plan, op, source))?;
    }
    plan.title("Reinterpret the source directly");
    plan.set_operand(op, 0, extract?.operand(0))
}

fn reinterpret_with_constants<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (window, result) = (Window::folded(op).filter(|window| Window::of(op).as_ref() != Some(window))?, op.result(0));
    let layout = Strided { offset: *statics(&window.offsets).first()?, strides: statics(&window.strides) };
    let ty = Some(layout.memref(&statics(&window.sizes), result.ty())).filter(|&ty| can_cast(ty, result.ty()))?;
    plan.title("Write the constants in place");
    window.store(plan, op, &[op.operand(0).into()]);
    retype(plan, result, if is_as_static(ty, result.ty()) { ty } else { return None });
    Some(())
}

/// The parts of the metadata that the type knows are constants.
fn static_metadata<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let is_known = |(result, number): &(Value<'a>, i64)| *number != DYNAMIC && !result.is_unused();
    let known = op.results().skip(1).zip(metadata(op.operand(0).ty())?).filter(is_known).collect_vec();
    if known.is_empty() {
        plan.title("Use the source of the cast");
        return plan.set_operand(op, 0, uncast(op.operand(0))?);
    }
    plan.title("Use what is statically known");
    for (result, number) in known {
        let constant = Mixed::Static(number).value(plan);
        plan.replace_uses(result, constant);
    }
    Some(())
}

/// transpose(transpose(x, p), q) -> transpose(x, q ∘ p)
fn merge_transposes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (outer, inner) = (Transpose::cast(op)?, Transpose::cast(op.operand(0).made_by(Transpose::NAME)?)?);
    plan.title("Merge the transposes");
    plan.set_attr(op, "permutation", Attr::affine_map(outer.permutation().compose(inner.permutation())));
    plan.set_operand(op, 0, inner.in_())
}
