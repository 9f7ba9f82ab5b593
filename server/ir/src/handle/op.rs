//! What an op holds and where it stands.

use super::{Block, Op, Region, Value, Values};
use crate::{Attr, Attrs, OpName, OpStatus, Traits, Type, arena::OpData};

impl<'a> Op<'a> {
    #[inline]
    fn data(self) -> &'a OpData {
        &self.ir().ops[self.id]
    }

    #[inline]
    pub fn name(self) -> OpName {
        self.data().name
    }

    /// Whether the op's definition gives it all of `traits`.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.name().has(traits)
    }

    /// Whether the op has `traits`, or too little is known of it to tell.
    pub fn might_have(self, traits: Traits) -> bool {
        self.name().might_have(traits) || self.status() == OpStatus::Broken
    }

    pub fn status(self) -> OpStatus {
        self.data().status
    }

    /// Whether all of the op was read. The operands, types and attributes of any other op are guesses.
    pub fn is_whole(self) -> bool {
        self.status() == OpStatus::Whole
    }

    /// Whether the op is whole and the verifier has not rejected it. What a rewrite creates counts as valid.
    #[inline]
    pub fn is_valid(self) -> bool {
        self.is_whole() && !self.is_rejected()
    }

    #[inline]
    pub fn is_rejected(self) -> bool {
        self.data().is_rejected
    }

    pub fn is_erased(self) -> bool {
        self.status() == OpStatus::Erased
    }

    /// The location that was written or given, if any.
    pub fn location(self) -> Option<&'a Attr> {
        self.ir().op_locations[self.id].as_ref()
    }

    pub fn attrs(self) -> &'a Attrs {
        &self.data().attrs
    }

    pub fn attr(self, name: &str) -> Option<&'a Attr> {
        self.attrs().get(name)
    }

    #[inline]
    pub fn operands(self) -> Values<'a> {
        Values::operands(self, self.data().operands)
    }

    #[inline]
    pub fn operand(self, index: usize) -> Value<'a> {
        self.with(self.ir().uses[self.data().operands.get(index)].value)
    }

    #[inline]
    pub fn results(self) -> Values<'a> {
        Values::results(self, self.data().results)
    }

    #[inline]
    pub fn result(self, index: usize) -> Value<'a> {
        self.with(self.data().results.get(index))
    }

    pub fn operand_types(self) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + Clone + 'a {
        self.operands().types()
    }

    pub fn result_types(self) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + Clone + 'a {
        self.results().types()
    }

    /// Whether no result is used.
    pub fn is_unused(self) -> bool {
        self.results().all(Value::is_unused)
    }

    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block<'a>> + ExactSizeIterator + Clone {
        self.data().successors.as_slice(&self.ir().block_lists).iter().map(move |&block| self.with(block))
    }

    pub fn successor(self, index: usize) -> Block<'a> {
        self.with(self.data().successors.as_slice(&self.ir().block_lists)[index])
    }

    pub fn regions(self) -> impl DoubleEndedIterator<Item = Region<'a>> + ExactSizeIterator + Clone {
        self.ir().regions(self.id).iter().map(move |&region| self.with(region).stored())
    }

    pub fn region(self, index: usize) -> Region<'a> {
        self.with(self.ir().regions(self.id)[index]).stored()
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.data().block.map(|block| self.with(block))
    }

    pub fn parent_region(self) -> Option<Region<'a>> {
        self.block()?.region()
    }

    pub fn parent(self) -> Option<Op<'a>> {
        self.parent_region()?.parent()
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'a>> + Clone {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    pub fn self_and_ancestors(self) -> impl Iterator<Item = Op<'a>> + Clone {
        std::iter::successors(Some(self), |op| op.parent())
    }

    /// Whether `other` is this op or lies inside it.
    pub fn contains(self, other: Op<'a>) -> bool {
        other.self_and_ancestors().any(|op| op == self)
    }

    pub fn next(self) -> Option<Op<'a>> {
        self.data().next.map(|op| self.with(op))
    }

    pub fn previous(self) -> Option<Op<'a>> {
        self.data().previous.map(|op| self.with(op))
    }

    /// Whether this op comes before `other`, which is in the same block.
    pub fn is_before(self, other: Op<'a>) -> bool {
        self.data().position < other.data().position
    }

    /// This op and all inside it, each before its contents.
    pub fn walk(self) -> Walk<'a> {
        Walk { pending: vec![self], only: Some(self), enters_bodies: true }
    }

    /// This op and all that come after it in the module, each before its contents.
    pub fn walk_onwards(self) -> Walk<'a> {
        let mut pending = vec![self];
        for op in self.self_and_ancestors() {
            pending.extend(op.next().filter(|_| op != self));
            let blocks = op.parent().into_iter().flat_map(Op::regions).flat_map(Region::blocks);
            pending.extend(blocks.skip_while(|&block| Some(block) != op.block()).skip(1).filter_map(Block::first_op));
        }
        pending.reverse();
        Walk { pending, only: None, enters_bodies: true }
    }
}

/// Ops in source order, each before its contents.
#[derive(Clone)]
pub struct Walk<'a> {
    /// The next op of each block that is being, or is still to be, walked.
    pending: Vec<Op<'a>>,
    /// An op whose following siblings are not walked.
    only: Option<Op<'a>>,
    enters_bodies: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn of_blocks(blocks: impl DoubleEndedIterator<Item = Block<'a>>) -> Walk<'a> {
        Walk { pending: blocks.rev().filter_map(Block::first_op).collect(), only: None, enters_bodies: true }
    }

    /// Leaves out the function bodies that are stored in other arenas.
    pub fn within_item(self) -> Walk<'a> {
        Walk { enters_bodies: false, ..self }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Op<'a>;

    fn next(&mut self) -> Option<Op<'a>> {
        let op = self.pending.pop()?;
        if self.only != Some(op) {
            self.pending.extend(op.next());
        }
        for region in op.regions().rev().filter(|region| self.enters_bodies || region.item == op.item) {
            self.pending.extend(region.blocks().rev().filter_map(Block::first_op));
        }
        Some(op)
    }
}
