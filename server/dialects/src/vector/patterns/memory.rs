//! Simplifications of the ops that read and write vectors.

use ir::{AffineMap, DYNAMIC};
use itertools::{Itertools, izip};
use rewrite::{Hooks, Kind};

use super::masks::uniform_mask;
use super::*;
use crate::folding::shaped::uncast;
use crate::folding::{Build, Match, require};
use crate::views::vector::{
    Gather, Load, MaskedLoad, MaskedStore, Scatter, Store, TransferRead, TransferWrite, Transpose,
};

const TRANSFERS: &str = "vector.transfer_read vector.transfer_write";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.pattern(Kind::Normalization, TRANSFERS, known_in_bounds);
    hooks.simplify(TRANSFERS, drop_full_mask);
    hooks.simplify(TransferRead::NAME, |op, plan| {
        plan.title("Read before casting");
        plan.set_operand(op, 0, uncast(op.operand(0))?)
    });
    hooks.simplify(TransferRead::NAME, read_after_write);
    hooks.simplify(TransferWrite::NAME, write_after_read);
    hooks.simplify(TransferWrite::NAME, write_after_write);
    hooks.simplify(
        "vector.maskedload vector.maskedstore vector.expandload vector.compressstore vector.gather vector.scatter",
        uniform_access,
    );
    hooks.simplify("vector.gather vector.scatter", contiguous_access);
}

/// What a transfer in either direction says of its place.
struct Transfer<'a> {
    base: Value<'a>,
    vector: Value<'a>,
    indices: Vec<Mixed>,
    mask: Option<Value<'a>>,
    map: &'a AffineMap,
    in_bounds: Vec<bool>,
}

impl<'a> Transfer<'a> {
    fn of(op: Op<'a>) -> Option<Transfer<'a>> {
        let (base, vector, indices, mask, map, in_bounds) = match TransferRead::cast(op) {
            Some(op) => (op.base(), op.vector(), op.indices(), op.mask(), op.permutation_map(), op.in_bounds()),
            None => TransferWrite::cast(op).map(|op| {
                (op.base(), op.value_to_store(), op.indices(), op.mask(), op.permutation_map(), op.in_bounds())
            })?,
        };
        let (indices, in_bounds) = (
            indices.map(|index| Mixed::folded(index, 0)).collect(),
            in_bounds.iter().map(Attr::as_bool).collect::<Option<_>>()?,
        );
        (base.ty().element() == vector.ty().element()).then_some(Transfer {
            base,
            vector,
            indices,
            mask,
            map,
            in_bounds,
        })
    }

    fn writing(tensor: Value<'a>) -> Option<Transfer<'a>> {
        Transfer::of(tensor.made_by(TransferWrite::NAME)?)
    }

    /// Whether it certainly touches one element for each of the vector's.
    fn is_plain(&self) -> bool {
        self.mask.is_none() && !self.in_bounds.contains(&false)
    }

    /// How many elements it covers in each dimension of the base.
    fn extents(&self) -> Vec<(i64, bool)> {
        let sizes = dims(self.vector.ty());
        let extent = |dim| {
            self.map.results().iter().position(|result| result.as_dim() == Some(dim)).map_or((1, false), |at| sizes[at])
        };
        (0..self.indices.len()).map(extent).collect()
    }

    fn has_same_place(&self, other: &Transfer<'a>) -> bool {
        self.indices == other.indices && self.map == other.map && self.vector.ty() == other.vector.ty()
    }

    fn is_disjoint(&self, other: &Transfer<'a>) -> bool {
        let ends_before = |start: &Mixed, (size, is_scalable): (i64, bool), other: &Mixed| {
            !is_scalable
                && start.number().zip(other.number()).is_some_and(|(start, other)| start.saturating_add(size) <= other)
        };
        izip!(&self.indices, self.extents(), &other.indices, other.extents())
            .any(|(a, x, b, y)| ends_before(a, x, b) || ends_before(b, y, a))
    }

    /// The latest write that may touch the same elements, and the tensors from the base back to its result.
    fn overlapping_write(&self) -> Option<(Transfer<'a>, Vec<Value<'a>>)> {
        const MAX_STEPS: usize = 64;
        let mut passed = vec![self.base];
        while passed.len() < MAX_STEPS {
            let write = Transfer::writing(*passed.last()?)?;
            if !write.is_disjoint(self) {
                return Some((write, passed));
            }
            passed.push(write.base);
        }
        None
    }
}

/// Marks the dimensions in which static sizes and constant indices keep a transfer within bounds.
fn known_in_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let transfer = Transfer::of(op)?;
    let sizes = transfer.base.ty().shape()?;
    let fits = |dim: usize, (size, is_scalable): (i64, bool)| {
        !is_scalable
            && sizes[dim] != DYNAMIC
            && transfer.indices[dim].number().is_some_and(|start| start.saturating_add(size) <= sizes[dim])
    };
    let places = izip!(transfer.map.results(), dims(transfer.vector.ty()), &transfer.in_bounds);
    let known = places.map(|(place, dim, &is_known)| place.as_dim().map(|at| is_known || fits(at, dim))).collect_vec();
    // A broadcast dimension is in bounds where all others are.
    let all = !known.contains(&Some(false));
    let new = izip!(known, &transfer.in_bounds).map(|(known, &old)| known.unwrap_or(old || all)).collect_vec();
    require(new != transfer.in_bounds)?;
    plan.title("Mark the transfer as in bounds");
    plan.set_attr(op, "in_bounds", Attr::array(new.into_iter().map(Attr::bool)))
}

fn drop_full_mask<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(uniform_mask(Transfer::of(op)?.mask?)?)?;
    plan.title("Remove the mask");
    plan.drop_operands(op, [op.operands().len() - 1])
}

/// Reading what was just written gives that vector, broadcast and transposed as the maps differ.
fn read_after_write<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let read = Transfer::of(op).filter(Transfer::is_plain)?;
    let (write, _) = read.overlapping_write().filter(|(write, _)| write.is_plain() && write.indices == read.indices)?;
    require(write.extents() == read.extents())?;
    if write.has_same_place(&read) {
        return plan.replace_with(write.vector);
    }
    let (wanted, written) = (dims(read.vector.ty()), write.map.results());
    let sources = read.map.results().iter().map(|place| written.iter().position(|own| own == place)).collect_vec();
    require(sources.iter().flatten().count() == written.len())?;
    let added = izip!(&sources, wanted).filter(|(source, _)| source.is_none()).map(|(_, dim)| dim).collect_vec();
    let broadcast = plan.op(
        Broadcast::NAME,
        [write.vector],
        vector_of(&[&added[..], &dims(write.vector.ty())].concat(), read.vector.ty()),
    );
    let mut next_added = 0..;
    let order =
        sources.iter().filter_map(|source| source.map(|at| (added.len() + at) as i64).or_else(|| next_added.next()));
    plan.build(Transpose::NAME).operand(broadcast).attr("permutation", Attr::int_array(64, order)).replace_root()
}

/// Writing back what was read changes nothing, and writing all of one tensor over another gives the first.
fn write_after_read<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let write = Transfer::of(op).filter(|write| write.mask.is_none())?;
    let read = Transfer::of(write.vector.made_by(TransferRead::NAME)?)
        .filter(|read| read.mask.is_none() && read.has_same_place(&write))?;
    let whole = write.base.ty().shape()?.iter().map(|&size| (size, false));
    require(
        read.base == write.base
            || (whole.eq(write.extents()) && write.indices.iter().all(|&index| index == Mixed::Static(0))),
    )?;
    plan.replace_with(read.base)
}

/// A write that a later one covers, and that nothing else sees, is skipped.
fn write_after_write<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let write = Transfer::of(op)?;
    let (earlier, passed) = write
        .overlapping_write()
        .filter(|(earlier, _)| earlier.has_same_place(&write) && earlier.mask == write.mask)?;
    let (_, between) = passed.split_last()?;
    require(between.iter().all(|tensor| tensor.has_one_use()))?;
    plan.title("Skip the overwritten write");
    plan.set_operand(between.last().and_then(|tensor| tensor.defining_op()).unwrap_or(op), 1, earlier.base)
}

/// The base and the indices of a masked access, its mask, and the value that it stores or passes through.
fn masked_parts(op: Op<'_>) -> Option<(ir::Values<'_>, Value<'_>, Value<'_>)> {
    let count = op.operands().len().checked_sub(2)?;
    let is_indexed = matches!(op.name().as_str(), Gather::NAME | Scatter::NAME);
    Some((op.operands().slice(0..count - usize::from(is_indexed)), op.operand(count), op.operand(count + 1)))
}

fn is_load(op: Op<'_>) -> bool {
    op.results().first().is_some_and(|result| result.ty().is_vector())
}

/// An access with an empty mask does nothing, and a contiguous one with a full mask needs none.
fn uniform_access<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (place, mask, value) = masked_parts(op)?;
    match (uniform_mask(mask)?, is_load(op)) {
        (false, true) => plan.replace_with(value),
        (false, false) => plan.replace(op, place.take(op.results().len())),
        _ if matches!(op.name().as_str(), Gather::NAME | Scatter::NAME) || !has_unit_stride(op.operand(0).ty()) => None,
        _ if op.operand(0).ty().rank() < value.ty().rank() => None,
        (true, true) => plan.build(Load::NAME).operands(place).attr("nontemporal", Attr::bool(false)).replace_root(),
        (true, false) => {
            plan.build(Store::NAME).operand(value).operands(place).attr("nontemporal", Attr::bool(false)).replace_root()
        }
    }
}

fn has_unit_stride(ty: Type) -> bool {
    crate::memref::layout::Strided::of(ty).is_some_and(|layout| layout.strides.last() == Some(&1))
}

/// A gather or a scatter at the offsets 0, 1, 2, … is a masked load or store.
fn contiguous_access<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (place, mask, value) = masked_parts(op)?;
    let offsets = op.operand(place.len());
    let counts_up = || {
        Some(
            rewrite::literal(offsets)?.to_i64s()?.into_iter().eq(0..offsets.ty().element_count()?)
                && !offsets.ty().is_scalable(),
        )
    };
    require(
        offsets.ty().rank() == Some(1)
            && has_unit_stride(op.operand(0).ty())
            && (offsets.made_by("vector.step").is_some() || counts_up()?),
    )?;
    plan.build(if is_load(op) { MaskedLoad::NAME } else { MaskedStore::NAME })
        .operands(place)
        .operands([mask, value])
        .replace_root()
}
