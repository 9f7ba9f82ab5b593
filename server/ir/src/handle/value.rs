//! Values, their uses, and runs of them.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::{Block, Handle, Op, Region, Value};
use crate::{Attr, BlockId, Traits, Type, UseId, ValueDef, ValueId, arena::Run};

/// One operand of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'a> {
    pub user: Op<'a>,
    pub index: usize,
}

impl<'a> Value<'a> {
    #[inline]
    pub fn ty(self) -> Type {
        self.ir().ty(self.id)
    }

    pub fn def(self) -> ValueDef {
        self.ir().def(self.id)
    }

    #[inline]
    pub fn defining_op(self) -> Option<Op<'a>> {
        if let ValueDef::Result(op) = self.def() { Some(self.with(op)) } else { None }
    }

    /// The block whose argument this is.
    pub fn owner_block(self) -> Option<Block<'a>> {
        if let ValueDef::Argument(block, _) = self.def() { Some(self.with(block)) } else { None }
    }

    /// The number of this result or argument.
    pub fn index(self) -> usize {
        match self.def() {
            ValueDef::Result(op) => self.id.index() - self.ir().ops[op].results.start as usize,
            ValueDef::Argument(_, index) => index as usize,
            ValueDef::Placeholder(_) => 0,
        }
    }

    /// Whether nothing can be said of where this value comes from. See [`ValueDef::Placeholder`].
    pub fn is_placeholder(self) -> bool {
        matches!(self.def(), ValueDef::Placeholder(_))
    }

    /// The value that a placeholder stands for, if there is one, and otherwise this value.
    pub fn resolved(self) -> Value<'a> {
        if let ValueDef::Placeholder(Some(target)) = self.def() { self.with(target) } else { self }
    }

    /// The block in which the value is defined.
    pub fn block(self) -> Option<Block<'a>> {
        let value = self.resolved();
        value.owner_block().or_else(|| value.defining_op()?.block())
    }

    pub fn region(self) -> Option<Region<'a>> {
        self.block()?.region()
    }

    /// The value of a constant-like op that holds it in its `value` or `values` attribute.
    pub fn literal(self) -> Option<&'a Attr> {
        let op = self.defining_op().filter(|op| op.has(Traits::CONSTANT_LIKE))?;
        op.attr("value").or_else(|| op.attr("values"))
    }

    /// The location of a block's argument, if one was written or given.
    pub fn location(self) -> Option<&'a Attr> {
        self.ir().argument_locations[self.id].as_ref()
    }

    pub fn uses(self) -> impl Iterator<Item = Use<'a>> + Clone {
        let ir = self.ir();
        ir.uses_of(self.id).map(move |at| {
            let (user, index) = ir.user(at);
            Use { user: self.with(user), index }
        })
    }

    /// The op of each use. An op that uses the value twice comes twice.
    pub fn users(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.uses().map(|at| at.user)
    }

    pub fn is_unused(self) -> bool {
        self.ir().values[self.id].first_use.is_none()
    }

    pub fn has_one_use(self) -> bool {
        self.uses().take(2).count() == 1
    }
}

/// Consecutive operands, results or block arguments. As an iterator it yields those that are left.
#[derive(Clone)]
pub struct Values<'a> {
    list: Handle<'a, List>,
    range: Range<u32>,
}

#[derive(Clone, Copy)]
enum List {
    Operands,
    Results,
    Arguments(BlockId),
}

impl<'a> Values<'a> {
    pub(super) fn operands(op: Op<'a>, run: Run) -> Values<'a> {
        Values { list: op.with(List::Operands), range: run.start..run.start + run.len }
    }

    pub(super) fn results(op: Op<'a>, run: Run) -> Values<'a> {
        Values { list: op.with(List::Results), range: run.start..run.start + run.len }
    }

    pub(super) fn arguments(block: Block<'a>) -> Values<'a> {
        Values { list: block.with(List::Arguments(block.id)), range: 0..block.ir().arguments(block.id).len() as u32 }
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        self.clone().nth(index)
    }

    pub fn first(&self) -> Option<Value<'a>> {
        self.get(0)
    }

    /// A part of these values, cut to those that exist.
    pub fn slice(&self, part: Range<usize>) -> Values<'a> {
        let at = |index: usize| self.range.start + index.min(self.len()) as u32;
        Values { list: self.list, range: at(part.start)..at(part.end.max(part.start)) }
    }

    pub fn types(self) -> impl DoubleEndedIterator<Item = Type> + ExactSizeIterator + Clone + 'a {
        self.map(Value::ty)
    }

    pub fn ids(self) -> Vec<ValueId> {
        self.map(Value::id).collect()
    }

    #[inline]
    fn at(&self, index: u32) -> Value<'a> {
        self.list.with(match self.list.id {
            List::Operands => self.list.ir().uses[UseId::from_u32(index)].value,
            List::Results => ValueId::from_u32(index),
            List::Arguments(block) => self.list.ir().arguments(block)[index as usize],
        })
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.range.next().map(|index| self.at(index))
    }

    fn nth(&mut self, n: usize) -> Option<Value<'a>> {
        self.range.nth(n).map(|index| self.at(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.range.size_hint()
    }
}

impl DoubleEndedIterator for Values<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.range.next_back().map(|index| self.at(index))
    }
}

impl ExactSizeIterator for Values<'_> {}
