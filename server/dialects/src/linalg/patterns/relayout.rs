//! Folds and simplifications of `linalg.pack` and `linalg.unpack`.

use ir::{DYNAMIC, Op, Type, Value};
use itertools::{Itertools, izip};
use rewrite::{Fold, Folded, Hooks, Kind, Plan, Val};

use crate::folding::shaped::{retype, tied_destination, uncast};
use crate::folding::window::Window;
use crate::folding::{Build, Known, Match, Mixed, WithMixed, require, statics};
use crate::views::linalg::{Pack, UnPack};

const BOTH: &str = "linalg.pack linalg.unpack";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.fold(BOTH, splat);
    hooks.fold(BOTH, round_trip);
    hooks.simplify(Pack::NAME, needless_padding);
    hooks.simplify(UnPack::NAME, skip_destination_producer);
    hooks.simplify(UnPack::NAME, absorb_slice);
    hooks.simplify(BOTH, absorb_casts);
    hooks.pattern(Kind::Normalization, BOTH, infer_static_sizes);
    hooks.speculation(BOTH, |op| {
        Tiling::of(op)
            .is_some_and(|tiling| tiling.padding.is_some() || tiling.tiles.iter().all(|tile| tile.number().is_some()))
    });
}

/// What a pack and an unpack have in common.
#[derive(PartialEq)]
struct Tiling<'a> {
    /// For each outer dimension of the packed type, the dimension of the unpacked one.
    outer: Vec<i64>,
    tiled: Vec<i64>,
    tiles: Vec<Mixed>,
    padding: Option<Value<'a>>,
    unpacked: Type,
    packed: Type,
}

impl<'a> Tiling<'a> {
    fn of(op: Op<'a>) -> Option<Tiling<'a>> {
        let list = |name| op.attr(name).and_then(ir::Attr::to_i64s).unwrap_or_default();
        let (dynamic, padding, unpacked, packed) = match Pack::cast(op) {
            Some(pack) => (pack.inner_tiles(), pack.padding_value(), pack.source().ty(), pack.dest().ty()),
            None => {
                UnPack::cast(op).map(|unpack| (unpack.inner_tiles(), None, unpack.dest().ty(), unpack.source().ty()))?
            }
        };
        let outer = Some(list("outer_dims_perm"))
            .filter(|outer| !outer.is_empty())
            .unwrap_or((0..unpacked.rank()? as i64).collect());
        let tiles = Mixed::folded_list(&list("static_inner_tiles"), dynamic, 1);
        packed.is_tensor().then_some(Tiling { outer, tiled: list("inner_dims_pos"), tiles, padding, unpacked, packed })
    }

    /// Whether the tiles certainly cover the unpacked tensor exactly.
    fn is_exact(&self) -> bool {
        let divides = |(&dim, tile): (&i64, &Mixed)| {
            let size = self.unpacked.shape().and_then(|shape| shape.get(dim as usize)).filter(|&&size| size != DYNAMIC);
            size.zip(tile.number()).is_some_and(|(size, tile)| size.checked_rem(tile) == Some(0))
        };
        izip!(&self.tiled, &self.tiles).all(divides)
    }
}

fn splat<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let element = fold.scalar(fold.op.operand(0))?;
    require(Tiling::of(fold.op)?.padding.is_none_or(|padding| fold.scalar(padding).as_ref() == Some(&element)))?;
    fold.to_splat(element)
}

/// unpack(pack(x)) -> x, and pack(unpack(x)) -> x, if no padding is involved
fn round_trip<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let inner = fold.op.operand(0).made_by(if fold.op.name() == Pack::NAME { UnPack::NAME } else { Pack::NAME })?;
    let tiling = Tiling::of(fold.op).filter(|tiling| tiling.padding.is_none())?;
    (tiling == Tiling::of(inner)?).then(|| inner.operand(0).into())
}

fn needless_padding<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    Tiling::of(op).filter(|tiling| tiling.padding.is_some() && tiling.is_exact())?;
    plan.title("Drop the needless padding value");
    plan.drop_operands(op, [2])
}

/// An unpack overwrites all of its destination, so only the shape of that matters.
fn skip_destination_producer<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let init = tied_destination(op.operand(1)).filter(|init| init.ty() == op.operand(1).ty())?;
    plan.title("Skip the overwritten destination");
    plan.set_operand(op, 1, init)
}

/// A slice that only cuts into the last tiles is an unpack into a smaller destination.
fn absorb_slice<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let slice = op.results().first()?.users().exactly_one().ok()?.results().first()?.made_by("tensor.extract_slice")?;
    let (tiling, window, ty) = (Tiling::of(op)?, Window::folded(slice)?, slice.result(0).ty());
    let (shape, packed) =
        (ty.static_shape().filter(|shape| shape.len() == tiling.outer.len())?, tiling.packed.static_shape()?);
    let keeps_tiles = |(&dim, &count): (&i64, &i64)| {
        let tile = tiling.tiled.iter().position(|&tiled| tiled == dim).map_or(1, |at| packed[shape.len() + at]);
        tile > 0 && (shape[dim as usize] as u64).div_ceil(tile as u64) == count as u64
    };
    require(
        window.is_dense_prefix() && statics(&window.sizes) == shape && izip!(&tiling.outer, packed).all(keeps_tiles),
    )?;
    plan.title("Unpack into the slice");
    let dest = window.build(plan.build_named(slice.name()).operand(op.operand(1))).value(ty);
    plan.set_operand(op, 1, dest);
    let unpacked = plan.set_type(op.result(0), ty);
    plan.replace(slice, [unpacked])
}

/// Takes the more static sources of casts, with the tile sizes that they know.
fn absorb_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (old, tiling) = ([op.operand(0), op.operand(1)], Tiling::of(op)?);
    let [source, dest] = Some(old.map(|value| uncast(value).unwrap_or(value))).filter(|new| *new != old)?;
    let packed = if op.name() == Pack::NAME { dest } else { source }.ty().shape()?;
    let written = Mixed::list(
        &op.attr("static_inner_tiles")?.to_i64s()?,
        op.operands().slice(2 + usize::from(tiling.padding.is_some())..usize::MAX),
    );
    let tiles = izip!(&packed[tiling.outer.len()..], written)
        .map(|(&size, tile)| if size == DYNAMIC { tile } else { Mixed::Static(size) });
    plan.title("Use the more static operands");
    let new = plan.build_like(op).operand(source).operand(dest);
    let new = if op.name() == Pack::NAME { new.group(tiling.padding) } else { new };
    let result = new.mixed("static_inner_tiles", &tiles.collect_vec()).value(dest.ty());
    crate::folding::shaped::replace_with_cast(plan, op, result)
}

/// A dimension that is not tiled has the same size on both sides.
fn infer_static_sizes<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let tiling = Tiling::of(op)?;
    let (mut unpacked, mut packed) = (tiling.unpacked.shape()?.to_vec(), tiling.packed.shape()?.to_vec());
    for (size, &dim) in izip!(&mut packed, &tiling.outer).filter(|(_, dim)| !tiling.tiled.contains(dim)) {
        require(ir::compatible_dims(*size, unpacked[dim as usize]))?;
        *size = unpacked[dim as usize].max(*size);
        unpacked[dim as usize] = *size;
    }
    let mut types = [tiling.unpacked.with_shape(&unpacked), tiling.packed.with_shape(&packed)];
    require(types != [tiling.unpacked, tiling.packed])?;
    if op.name() == UnPack::NAME {
        types.reverse();
    }
    plan.title("Propagate the static sizes");
    for (index, ty) in types.into_iter().enumerate() {
        let cast: Val = plan.cast("tensor.cast", op.operand(index), ty);
        plan.set_operand(op, index, cast);
    }
    retype(plan, op.result(0), types[1]);
    Some(())
}
