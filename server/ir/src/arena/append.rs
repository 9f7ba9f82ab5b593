//! Joins two arenas, so that several threads can each build a part of one item.

use cranelift_entity::{
    EntityList, EntityRef, ListPool,
    packed_option::{PackedOption, ReservedValue},
};

use super::{
    BlockData, BlockId, Ir, OpData, OpId, RegionData, RegionId, Run, UseData, UseId, ValueData, ValueDef, ValueId,
};

/// The ids that the first entities of an appended arena get.
#[derive(Clone, Copy)]
pub struct Renumbering {
    ops: usize,
    values: usize,
    blocks: usize,
    regions: usize,
    uses: usize,
}

/// An id that [`Renumbering`] applies to.
pub trait Renumbered: EntityRef + ReservedValue {
    fn first(renumbering: Renumbering) -> usize;
}

macro_rules! renumbered {
    ($($id:ident $field:ident),*) => {$(
        impl Renumbered for $id {
            fn first(renumbering: Renumbering) -> usize {
                renumbering.$field
            }
        }
    )*};
}

renumbered!(OpId ops, ValueId values, BlockId blocks, RegionId regions, UseId uses);

impl Renumbering {
    /// The new id. One that is still unbound stays so.
    #[inline]
    pub fn of<I: Renumbered>(self, id: I) -> I {
        if id.is_reserved_value() { id } else { I::new(id.index() + I::first(self)) }
    }

    fn link<I: Renumbered>(self, id: PackedOption<I>) -> PackedOption<I> {
        id.map(|id| self.of(id)).into()
    }

    fn list<I: Renumbered>(self, list: EntityList<I>, from: &ListPool<I>, to: &mut ListPool<I>) -> EntityList<I> {
        if list.is_empty() {
            list
        } else {
            EntityList::from_iter(list.as_slice(from).iter().map(|&id| self.of(id)), to)
        }
    }
}

impl Ir {
    /// Takes in all of `part`, whose root region then belongs to no op. No op of it may have successors yet.
    pub fn append(&mut self, part: Ir) -> Renumbering {
        let [ops, values, blocks, regions] = self.slots();
        let new = Renumbering { ops, values, blocks, regions, uses: self.uses.len() };
        for (_, op) in part.ops {
            debug_assert!(op.successors.is_empty());
            self.ops.push(OpData {
                operands: Run { start: op.operands.start + new.uses as u32, ..op.operands },
                results: Run { start: op.results.start + new.values as u32, ..op.results },
                regions: new.list(op.regions, &part.region_lists, &mut self.region_lists),
                block: new.link(op.block),
                previous: new.link(op.previous),
                next: new.link(op.next),
                ..op
            });
        }
        for value in part.values.values() {
            let def = match value.def {
                ValueDef::Result(op) => ValueDef::Result(new.of(op)),
                ValueDef::Argument(block, index) => ValueDef::Argument(new.of(block), index),
                ValueDef::Placeholder(target) => ValueDef::Placeholder(target.map(|target| new.of(target))),
            };
            self.values.push(ValueData { ty: value.ty, def, first_use: new.link(value.first_use) });
        }
        for at in part.uses.values() {
            let (previous, next) = (new.link(at.previous), new.link(at.next));
            self.uses.push(UseData { value: new.of(at.value), user: new.of(at.user), previous, next });
        }
        for block in part.blocks.values() {
            let arguments = new.list(block.arguments, &part.value_lists, &mut self.value_lists);
            let (region, first, last) = (new.link(block.region), new.link(block.first), new.link(block.last));
            self.blocks.push(BlockData { arguments, region, first, last, ..block.clone() });
        }
        for region in part.regions.values() {
            let blocks = new.list(region.blocks, &part.block_lists, &mut self.block_lists);
            self.regions.push(RegionData { op: new.link(region.op), blocks, ..region.clone() });
        }
        for (op, location) in part.op_locations.iter().filter(|(_, location)| location.is_some()) {
            self.op_locations[new.of(op)] = location.clone();
        }
        for (argument, location) in part.argument_locations.iter().filter(|(_, location)| location.is_some()) {
            self.argument_locations[new.of(argument)] = location.clone();
        }
        self.live_ops += part.live_ops;
        self.symbols.take();
        new
    }
}
