//! Blocks and regions.

use super::{Block, Op, Region, Value, Values, Walk};
use crate::{ItemId, Traits};

impl<'a> Block<'a> {
    pub fn arguments(self) -> Values<'a> {
        Values::arguments(self)
    }

    pub fn argument(self, index: usize) -> Value<'a> {
        self.with(self.ir().arguments(self.id)[index])
    }

    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.ir().ops_in(self.id).map(move |op| self.with(op))
    }

    pub fn is_empty(self) -> bool {
        self.first_op().is_none()
    }

    pub fn first_op(self) -> Option<Op<'a>> {
        self.ir().blocks[self.id].first.map(|op| self.with(op))
    }

    pub fn last_op(self) -> Option<Op<'a>> {
        self.ir().last_op(self.id).map(|op| self.with(op))
    }

    /// The last op, if it is or may be a terminator.
    pub fn terminator(self) -> Option<Op<'a>> {
        self.last_op().filter(|op| op.might_have(Traits::TERMINATOR))
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.last_op().into_iter().flat_map(Op::successors)
    }

    pub fn region(self) -> Option<Region<'a>> {
        self.ir().parent_region(self.id).map(|region| self.with(region))
    }

    pub fn parent(self) -> Option<Op<'a>> {
        self.region()?.parent()
    }

    /// The branch of the only edge that leads here.
    pub fn only_branch(self) -> Option<Op<'a>> {
        self.ir().only_branch_to(self.id).map(|branch| self.with(branch))
    }

    pub fn is_entry(self) -> bool {
        self.region().and_then(Region::entry) == Some(self)
    }

    /// All ops inside, each before its contents.
    pub fn walk(self) -> Walk<'a> {
        Walk::of_blocks([self].into_iter())
    }
}

impl<'a> Region<'a> {
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Block<'a>> + ExactSizeIterator + Clone {
        self.ir().blocks(self.id).iter().map(move |&block| self.with(block))
    }

    pub fn entry(self) -> Option<Block<'a>> {
        self.blocks().next()
    }

    /// The block of a region that has exactly one.
    pub fn single_block(self) -> Option<Block<'a>> {
        self.entry().filter(|_| self.blocks().len() == 1)
    }

    /// Whether there is no block. A body that is out being rewritten shows none, but is not empty.
    pub fn is_empty(self) -> bool {
        self.entry().is_none() && self.ir().body(self.id).is_none()
    }

    /// The ops of all blocks, without what is nested in them.
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.blocks().flat_map(Block::ops)
    }

    /// All ops inside, each before its contents.
    pub fn walk(self) -> Walk<'a> {
        Walk::of_blocks(self.blocks())
    }

    pub fn parent(self) -> Option<Op<'a>> {
        let ir = self.ir();
        let region = match ir.owner.filter(|_| self.id == ir.root) {
            Some(owner) => self.hop(ItemId::OUTLINE, |_| owner)?,
            None => self,
        };
        region.ir().parent_op(region.id).map(|op| region.with(op))
    }

    /// Which of its parent's regions this is.
    pub fn index(self) -> usize {
        self.parent().and_then(|op| op.regions().position(|region| region == self)).unwrap_or(0)
    }

    /// This region, the one around it, and so on.
    pub fn self_and_ancestors(self) -> impl Iterator<Item = Region<'a>> + Clone {
        std::iter::successors(Some(self), |region| region.parent()?.parent_region())
    }

    /// Whether `other` is this region or lies inside it.
    pub fn contains(self, other: Region<'a>) -> bool {
        other.self_and_ancestors().any(|region| region == self)
    }

    /// Whether a use may precede its definition here, as it may in the single block of an unknown op.
    pub fn is_graph(self) -> bool {
        self.blocks().len() <= 1 && self.parent().is_none_or(|op| op.might_have(Traits::GRAPH_REGIONS))
    }

    /// The region where the blocks really are, which for a function's body is in another arena.
    pub(super) fn stored(self) -> Region<'a> {
        self.ir().body(self.id).and_then(|item| self.hop(item, |ir| ir.root)).unwrap_or(self)
    }
}
