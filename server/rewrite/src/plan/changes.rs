//! The steps of a plan that change what exists. Those that a pattern usually ends with return its `Some(())`.

use cranelift_entity::EntityRef;
use ir::{Attr, Block, BlockId, InsertionPoint, Name, Op, Region, RegionId, Type, Value};
use rustc_hash::FxHashSet;

use super::{Plan, Planned, Val, ids};
use crate::{Outcome, Rewriter};

impl<'a> Plan<'a> {
    /// Records any change that creates nothing.
    pub fn then(&mut self, step: impl FnOnce(&mut Rewriter<'_>) + Send + Sync + 'static) {
        self.steps.push(Box::new(step));
    }

    /// Replaces the root's only result, and erases the root. `None` if the types differ.
    pub fn replace_with(&mut self, value: impl Into<Val>) -> Option<()> {
        self.replace(self.root, [value])
    }

    /// Replaces the results of an op, and erases it. `None` if the types differ.
    pub fn replace(&mut self, op: Op<'a>, values: impl IntoIterator<Item = impl Into<Val>>) -> Option<()> {
        let values: Vec<Val> = values.into_iter().map(Into::into).collect();
        // In a graph region or an unreachable block, an op may be its own operand.
        let is_own = |value: &Val| op.results().any(|result| result.id() == value.id);
        if !op.result_types().eq(values.iter().map(|value| value.ty)) || values.iter().any(is_own) {
            return None;
        }
        if op == self.root && self.outcome.is_none() {
            self.outcome = Some(self.describe(&values));
        }
        let (op, values) = (op.id(), ids(values));
        self.then(move |rewriter| rewriter.replace_op(op, &values));
        Some(())
    }

    /// Erases an op whose results are unused by then.
    pub fn erase(&mut self, op: Op<'a>) -> Option<()> {
        if op == self.root && self.outcome.is_none() {
            self.outcome = Some(Outcome::Removed(op.name()));
        }
        let op = op.id();
        self.then(move |rewriter| rewriter.erase_op(op));
        Some(())
    }

    pub fn replace_uses(&mut self, old: impl Into<Val>, new: impl Into<Val>) {
        let (old, new) = (old.into().id, new.into().id);
        self.then(move |rewriter| rewriter.replace_uses(old, new));
    }

    pub fn set_operand(&mut self, op: Op<'a>, index: usize, value: impl Into<Val>) -> Option<()> {
        let (op, value) = (op.id(), value.into().id);
        self.then(move |rewriter| rewriter.set_operand(op, index, value));
        Some(())
    }

    /// Replaces all operands. The caller keeps `operandSegmentSizes` right.
    pub fn set_operands(&mut self, op: Op<'a>, values: impl IntoIterator<Item = impl Into<Val>>) -> Option<()> {
        let (op, values) = (op.id(), ids(values));
        self.then(move |rewriter| rewriter.set_operands(op, &values));
        Some(())
    }

    /// Sets an attribute, or removes it.
    pub fn set_attr(&mut self, op: Op<'a>, name: &str, value: impl Into<Option<Attr>>) -> Option<()> {
        let (op, name, value) = (op.id(), Name::new(name), value.into());
        self.then(move |rewriter| rewriter.set_attr(op, name, value));
        Some(())
    }

    /// Removes the operands at these positions, and keeps the sizes of their groups right.
    pub fn drop_operands(&mut self, op: Op<'a>, positions: impl IntoIterator<Item = usize>) -> Option<()> {
        let (op, positions): (_, FxHashSet<_>) = (op.id(), positions.into_iter().collect());
        self.then(move |rewriter| rewriter.drop_operands(op, |position| positions.contains(&position)));
        Some(())
    }

    /// Removes an argument of a block that is unused by then.
    pub fn remove_argument(&mut self, argument: Value<'a>) {
        let argument = argument.id();
        self.then(move |rewriter| {
            if let ir::ValueDef::Argument(block, index) = rewriter.ir().def(argument) {
                rewriter.remove_argument(block, index as usize);
            }
        });
    }

    /// Moves the contents of the regions of `old` to those of `new`.
    pub fn adopt_regions(&mut self, old: Op<'a>, new: &Planned) {
        old.regions().zip(&new.regions).for_each(|(from, &to)| self.move_blocks(from, to));
    }

    /// Gives a value another type, and returns it with that type.
    pub fn set_type(&mut self, value: Value<'a>, ty: Type) -> Val {
        let id = value.id();
        self.then(move |rewriter| rewriter.set_type(id, ty));
        Val { id, ty }
    }

    /// Moves an op to where the next new op would go.
    pub fn move_op(&mut self, op: Op<'a>) {
        let (op, at) = (op.id(), self.at);
        self.then(move |rewriter| rewriter.move_op(op, at));
        self.advance(op);
    }

    /// Moves the ops that by then follow `op` to the end of `block`.
    pub fn move_ops_after(&mut self, op: Op<'a>, block: BlockId) {
        let op = op.id();
        self.then(move |rewriter| {
            while let Some(next) = rewriter.ir().next_op(op) {
                rewriter.move_op(next, InsertionPoint::End(block));
            }
        });
    }

    /// Moves all blocks of `from` to the end of `to`.
    pub fn move_blocks(&mut self, from: Region<'a>, to: RegionId) {
        let from = from.id();
        self.then(move |rewriter| rewriter.move_blocks(from, to));
    }

    /// Moves the ops of a block to where the next new op would go, with `arguments` in the place of its own.
    pub fn inline_block(&mut self, block: Block<'a>, arguments: impl IntoIterator<Item = impl Into<Val>>) {
        let (id, at, arguments) = (block.id(), self.at, ids(arguments));
        self.then(move |rewriter| rewriter.inline_block(id, at, &arguments));
    }

    fn describe(&self, values: &[Val]) -> Outcome {
        let Some(first) = values.first() else { return Outcome::Removed(self.root.name()) };
        match self.created.iter().rfind(|(id, _)| *id == first.id) {
            Some((_, outcome)) => outcome.clone(),
            None if values.iter().all(|value| value.id.index() < self.root.ir().value_slots()) => {
                Outcome::Values(ids(values.iter().copied()))
            }
            None => Outcome::Simpler(self.root.name()),
        }
    }
}
