//! Effects, folds and simplifications of structured ops.

use ir::{Attr, Op, Type};
use itertools::Itertools;
use rewrite::{Effects, Effort, Fold, Folded, Hooks, Kind, Plan};

use super::{Structured, plan_copying, plan_transpose};
use crate::folding::regions::is_bare;
use crate::folding::shaped::destinations;
use crate::folding::{Build, Elements, Known, Match, require};
use crate::memref::patterns::has_no_elements;
use crate::views::linalg::{Broadcast, Copy, Index, Transpose};

pub(super) fn register(hooks: &mut Hooks) {
    const ON_EITHER: &str = "LinalgOp linalg.softmax linalg.pack linalg.unpack vector.transfer_read vector.transfer_write \
                             vector.gather vector.scatter bufferization.materialize_in_destination";
    hooks.effects(ON_EITHER, effects);
    hooks.speculation("LinalgOp vector.transfer_read vector.transfer_write", |op| {
        !op.operand_types().any(Type::is_memref)
    });
    hooks.reads_parent(Index::NAME);
    hooks.fold(Index::NAME, index_of_unit_loop);
    hooks.fold(Transpose::NAME, |fold| {
        let op = Transpose::cast(fold.op)?;
        (op.permutation().is_sorted() || fold.scalar(op.input()).is_some()).then(|| op.input().into())
    });
    hooks.fold(Transpose::NAME, transposed_constant);
    hooks.simplify("LinalgOp", no_elements);
    hooks.simplify("linalg.generic linalg.broadcast", identity);
    hooks.simplify(Copy::NAME, copy_onto_itself);
    hooks.simplify(Transpose::NAME, merge_transposes);
    hooks.simplify(Broadcast::NAME, merge_broadcasts);
    hooks.pattern(Kind::Normalization, Transpose::NAME, transpose_before_broadcast);
}

/// Tensors are values. A memref is read, and also written if it is a destination.
fn effects(op: Op<'_>) -> Effects {
    let reads = op.operand_types().any(|ty| ty.is_memref() || ty.is_opaque());
    let written = || destinations(op).map(|range| op.operands().slice(range));
    let only_reads = matches!(op.name().as_str(), "vector.transfer_read" | "vector.gather");
    let writes = reads && !only_reads && written().is_none_or(|written| !written.types().all(Type::is_tensor));
    Effects { reads, writes, allocates: false }
}

/// The transpose of a constant is evaluated on request.
fn transposed_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, ty) = (Transpose::cast(fold.op).filter(|_| fold.effort == Effort::Asked)?, fold.op.result_types().next()?);
    Elements::of_operand(fold, 0)?.transposed(ty, fold.effort, &op.permutation()).map(Folded::Constant)
}

/// The index of a loop that runs once is zero.
fn index_of_unit_loop<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let sizes = Structured::of(fold.op.parent()?)?.loop_sizes()?;
    (sizes.get(Index::cast(fold.op)?.dim() as usize) == Some(&1)).then(|| fold.to_number(0))?
}

/// An op on a memref without elements has no iteration.
fn no_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.results().is_empty() && op.operand_types().any(|ty| ty.is_memref() && has_no_elements(ty)))?;
    Structured::of(op)?.loop_sizes()?.contains(&0).then(|| plan.erase(op))?
}

/// An op that yields the elements of operands, each in its own place, is those operands.
fn identity<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.regions().next()?.single_block().is_some_and(is_bare))?;
    let generic =
        Structured::of(op).filter(|generic| generic.maps.iter().all_equal() && generic.maps[0].is_permutation())?;
    let sources = generic
        .yielded()
        .into_iter()
        .map(|value| (value.owner_block() == Some(generic.body)).then(|| op.operand(value.index())));
    let sources = sources.collect::<Option<Vec<_>>>()?;
    if op.results().is_empty() {
        return (sources == generic.outputs).then(|| plan.erase(op))?;
    }
    let results = sources.into_iter().zip(op.result_types()).map(|(source, ty)| {
        let can_cast =
            source.ty().is_tensor() && source.ty().encoding() == ty.encoding() && source.ty().element() == ty.element();
        can_cast.then(|| plan.cast("tensor.cast", source, ty))
    });
    let results = results.collect::<Option<Vec<_>>>()?;
    plan.replace(op, results)
}

fn copy_onto_itself<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.operands().len() == 2 && op.operand(0) == op.operand(1))?;
    plan.replace(op, op.operands().take(op.results().len()))
}

/// transpose(transpose(x, p), q) -> transpose(x, p ∘ q)
fn merge_transposes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (outer, inner) = (Transpose::cast(op)?, Transpose::cast(op.operand(0).made_by(Transpose::NAME)?)?);
    let first = inner.permutation();
    plan.title("Merge the transposes");
    plan.set_attr(op, "permutation", Attr::int_array(64, outer.permutation().iter().map(|&from| first[from as usize])));
    plan.set_operand(op, 0, inner.input())
}

/// broadcast(broadcast(x)) -> broadcast(x)
fn merge_broadcasts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (outer, inner) = (Broadcast::cast(op)?, Broadcast::cast(op.operand(0).made_by(Broadcast::NAME)?)?);
    let added = outer.dimensions();
    let places = (0..outer.init().ty().rank()? as i64).filter(|dim| !added.contains(dim)).collect_vec();
    let all = inner.dimensions().into_iter().map(|dim| places[dim as usize]).chain(added).sorted();
    plan.title("Merge the broadcasts");
    plan.set_attr(op, "dimensions", Attr::int_array(64, all));
    plan.set_operand(op, 0, inner.input())
}

/// transpose(broadcast(x)) -> broadcast(transpose(x)), which moves fewer elements
fn transpose_before_broadcast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let transpose = Transpose::cast(op).filter(|transpose| transpose.input().has_one_use())?;
    let broadcast = Broadcast::cast(transpose.input().made_by(Broadcast::NAME)?)?;
    let (added, permutation) = (broadcast.dimensions(), transpose.permutation());
    let own = permutation
        .iter()
        .filter(|from| !added.contains(from))
        .map(|from| from - added.iter().filter(|dim| *dim < from).count() as i64);
    let moved = permutation.iter().positions(|from| added.contains(from)).map(|dim| dim as i64);
    plan.title("Transpose before broadcasting");
    let transposed = plan_transpose(plan, broadcast.input(), own.collect())?;
    let results =
        plan_copying(plan, Broadcast::NAME, transposed, transpose.init().into(), Some(("dimensions", moved.collect())));
    plan.replace(op, results)
}
