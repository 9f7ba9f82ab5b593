//! Folds and simplifications of the `memref` dialect.

mod views;

pub(crate) use views::can_cast;

use ir::{InsertionPoint, Op, Traits, Type, Value};
use rewrite::{Hooks, Plan};

use crate::folding::regions::{is_inside, replace_with_region};
use crate::folding::reshapes::Reshapes;
use crate::folding::shaped::{check_bounds, fold_dim, make_sizes_static, nth_dynamic, uncast};
use crate::folding::{Build, Match, require};
use crate::views::memref::{
    Alloc, Alloca, AllocaScope, AssumeAlignment, Cast, CollapseShape, Copy, Dealloc, Dim, ExpandShape, Load,
    MemorySpaceCast, Reshape, Store, SubView, View,
};

pub(crate) fn register(hooks: &mut Hooks) {
    Reshapes { expand: ExpandShape::NAME, collapse: CollapseShape::NAME }.register(hooks);
    hooks.fold(Dim::NAME, |fold| fold_dim(fold, dynamic_size));
    hooks.fold(Load::NAME, |fold| Load::cast(fold.op).and_then(|op| check_bounds(fold, op.memref(), op.indices())));
    hooks.fold(Store::NAME, |fold| Store::cast(fold.op).and_then(|op| check_bounds(fold, op.memref(), op.indices())));
    // An alignment need be assumed only once.
    hooks.fold(AssumeAlignment::NAME, |fold| {
        let earlier = fold.op.operand(0).made_by(AssumeAlignment::NAME)?;
        (earlier.attrs() == fold.op.attrs()).then(|| fold.op.operand(0).into())
    });
    hooks.simplify("memref.alloc memref.alloca", |op, plan| make_sizes_static(plan, op, 0, ods::operand_group(op, 0)));
    hooks.simplify("memref.alloc memref.alloca memref.realloc", never_read);
    hooks.simplify(
        "memref.load memref.store memref.dealloc memref.dim memref.prefetch memref.atomic_rmw memref.dma_start \
         memref.dma_wait affine.load affine.store affine.prefetch",
        |op, plan| skip_casts(op, plan, ranked_source),
    );
    hooks.simplify("gpu.memset vector.transfer_read vector.transfer_write vector.load vector.store", |op, plan| {
        skip_casts(op, plan, uncast)
    });
    // Sizes that differ are a fault only if the copy runs, so they must stay hidden from the verifier.
    hooks.simplify("memref.copy gpu.memcpy", |op, plan| {
        let mut sources = op.operands().rev().map(|value| uncast(value).unwrap_or(value).ty());
        require(verify::compatible_shaped(sources.next()?, sources.next()?))?;
        skip_casts(op, plan, uncast)
    });
    hooks.simplify(Cast::NAME, merge_casts);
    hooks.simplify(MemorySpaceCast::NAME, |op, plan| {
        let [source] = op.operand(0).operands_of(MemorySpaceCast::NAME)?;
        plan.title("Merge the casts");
        plan.set_operand(op, 0, source)
    });
    hooks.simplify(Copy::NAME, needless_copy);
    hooks.simplify(Dim::NAME, dim_of_reshape);
    hooks.simplify(AllocaScope::NAME, inline_scope);
    hooks.simplify(AllocaScope::NAME, hoist_allocas);
    views::register(hooks);
}

fn dynamic_size<'a>(op: Op<'a>, dimension: usize) -> Option<Value<'a>> {
    match op.name().as_str() {
        Alloc::NAME | Alloca::NAME => nth_dynamic(op, &ods::operand_group(op, 0), dimension),
        "gpu.alloc" => nth_dynamic(op, &ods::operand_group(op, 1), dimension),
        View::NAME => nth_dynamic(op, &View::cast(op)?.sizes(), dimension),
        SubView::NAME => crate::folding::window::slice_size(op, &views::kept(op)?, dimension),
        _ => None,
    }
}

/// Memory that is only stored to and freed need not exist.
fn never_read<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let is_blind = |at: ir::Use<'_>| {
        at.user.is_whole() && (at.user.name() == Dealloc::NAME || (at.user.name() == Store::NAME && at.index == 1))
    };
    require(op.result(0).uses().all(is_blind))?;
    plan.title("Remove the memory that is never read");
    op.result(0).users().for_each(|user| _ = plan.erase(user));
    plan.erase(op)
}

fn ranked_source(value: Value<'_>) -> Option<Value<'_>> {
    value.operands_of(Cast::NAME).map(|[source]| source).filter(|source| source.ty().is_ranked_memref())
}

/// An access through a cast is an access to its source. A memref that is itself stored keeps its type.
fn skip_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>, source: fn(Value<'a>) -> Option<Value<'a>>) -> Option<()> {
    let accessed = op.operands().enumerate().skip(usize::from(op.name().as_str().ends_with(".store")));
    let sources =
        accessed.filter(|(_, value)| value.ty().is_memref()).filter_map(|(index, value)| Some((index, source(value)?)));
    let sources: Vec<_> =
        sources.filter(|(_, source)| op.name() != Dim::NAME || source.ty().rank() != Some(0)).collect();
    sources.first()?;
    plan.title("Use the source of the cast");
    sources.into_iter().try_for_each(|(index, source)| plan.set_operand(op, index, source))
}

/// cast(cast(x)) -> cast(x), if one cast can do it
fn merge_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = ranked_source(op.operand(0))?;
    require(op.result(0).ty().is_unranked() || views::can_cast(source.ty(), op.result(0).ty()))?;
    plan.title("Merge the casts");
    plan.set_operand(op, 0, source)
}

/// Copying to the same place, or copying no elements, does nothing.
fn needless_copy<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    (op.operand(0) == op.operand(1) || op.operand_types().any(has_no_elements)).then(|| plan.erase(op))?
}

pub(crate) fn has_no_elements(ty: Type) -> bool {
    ty.shape().is_some_and(|shape| shape.contains(&0))
}

/// dim(reshape(x, shape), i) -> shape[i], read before anything can change it
fn dim_of_reshape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (reshape, index) = (op.operand(0).made_by(Reshape::NAME)?, op.operand(1));
    // A read that the program might not have made must stay within bounds.
    require(op.block() == reshape.block() && ir::Dominance::default().value_dominates(index, reshape))?;
    plan.insert_at(InsertionPoint::After(reshape.id()));
    let size = plan.build(Load::NAME).operands([reshape.operand(1), index]).attr("nontemporal", ir::Attr::bool(false));
    let size = size.value(reshape.operand(1).ty().element()?);
    let size = plan.cast("arith.index_cast", size, Type::index());
    plan.replace_with(size)
}

fn is_last(op: Op<'_>) -> bool {
    op.next().is_some_and(|next| next.next().is_none())
        && op.parent_region().and_then(|region| region.single_block()).is_some()
}

/// The allocations that `scope` frees.
fn allocations(scope: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    scope.walk().filter(move |op| {
        op.name() == Alloca::NAME
            && op.ancestors().find(|outer| outer.has(Traits::AUTOMATIC_ALLOCATION_SCOPE)) == Some(scope)
    })
}

/// A scope without allocations, or one that ends where the scope around it does, is its body.
fn inline_scope<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ends_together = is_last(op) && op.parent()?.has(Traits::AUTOMATIC_ALLOCATION_SCOPE);
    require(ends_together || allocations(op).next().is_none())?;
    plan.title("Inline the scope");
    replace_with_region(plan, op, op.region(0), &[])
}

/// Allocations of known size move out of a scope that ends where an outer one does.
fn hoist_allocas<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let mut around = op.self_and_ancestors().take_while(|&op| is_last(op) && !op.has(Traits::ISOLATED_FROM_ABOVE));
    let outermost =
        around.find(|op| op.parent().is_some_and(|parent| parent.has(Traits::AUTOMATIC_ALLOCATION_SCOPE)))?;
    let is_movable = |inner: &Op<'a>| inner.operands().all(|size| !is_inside(size, outermost));
    let movable: Vec<_> = allocations(op).filter(is_movable).collect();
    require(outermost != op && !movable.is_empty())?;
    plan.title("Hoist the allocations");
    plan.insert_at(InsertionPoint::Before(outermost.id()));
    movable.into_iter().for_each(|alloca| plan.move_op(alloca));
    Some(())
}
