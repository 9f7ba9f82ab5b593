//! What an arena stores of each entity.

use cranelift_entity::{EntityList, EntityRef, packed_option::PackedOption};

use super::{BlockId, ItemId, OpId, OpStatus, RegionId, UseId, ValueDef, ValueId};
use crate::{Attrs, OpName, Type};

#[derive(Clone)]
pub(crate) struct OpData {
    pub name: OpName,
    pub attrs: Attrs,
    pub operands: Run,
    pub results: Run,
    pub successors: EntityList<BlockId>,
    pub regions: EntityList<RegionId>,
    pub block: PackedOption<BlockId>,
    pub previous: PackedOption<OpId>,
    pub next: PackedOption<OpId>,
    /// Increases along a block, with gaps.
    pub position: u64,
    pub status: OpStatus,
    pub is_rejected: bool,
}

/// Consecutive ids.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub start: u32,
    pub len: u32,
}

#[derive(Clone)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
    pub first_use: PackedOption<UseId>,
}

#[derive(Clone)]
pub(crate) struct UseData {
    pub value: ValueId,
    pub user: OpId,
    pub previous: PackedOption<UseId>,
    pub next: PackedOption<UseId>,
}

#[derive(Clone, Default)]
pub(crate) struct BlockData {
    pub arguments: EntityList<ValueId>,
    pub region: PackedOption<RegionId>,
    pub first: PackedOption<OpId>,
    pub last: PackedOption<OpId>,
    /// The number of edges that lead here.
    pub edge_count: u32,
    /// The exclusive or of the ids of those edges' branches, which is the id itself if there is one edge.
    pub branch_ids: u32,
}

#[derive(Clone, Default)]
pub(crate) struct RegionData {
    pub op: PackedOption<OpId>,
    pub blocks: EntityList<BlockId>,
    /// The item that stores this region's blocks, if it is not this one.
    pub body: PackedOption<ItemId>,
}

impl Run {
    pub(super) fn new(start: usize, len: usize) -> Run {
        Run { start: start as u32, len: len as u32 }
    }

    pub fn ids<I: EntityRef>(self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
        (self.start..self.start + self.len).map(|index| I::new(index as usize))
    }

    pub fn get<I: EntityRef>(self, index: usize) -> I {
        assert!(index < self.len as usize, "no operand or result #{index}");
        I::new(self.start as usize + index)
    }
}
