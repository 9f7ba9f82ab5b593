//! The one way to change IR. Its log refills worklists and tells which source text to edit.

use std::ops::Range;

use ir::{Attr, BlockId, Handle, InsertionPoint, Ir, Key, Module, Name, NewOp, Op, OpId, RegionId, Type, ValueId};
use ods::{Arity, Defined, OPERAND_SEGMENT_SIZES, Segments};

/// Changes one item of a module, while the others stay readable.
pub struct Rewriter<'a> {
    module: &'a Module,
    ir: &'a mut Ir,
    events: Vec<Event>,
}

/// One change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The op is new. The ops inside it have events of their own.
    Inserted(OpId),
    /// The op is gone, with all that was still inside it.
    Erased(OpId),
    /// The op stands elsewhere.
    Moved(OpId),
    /// Operand `index` of the op is another value of the same type, and nothing else changed.
    OperandSet { op: OpId, index: usize },
    /// The op's attributes, successors, number of operands, or a type in its signature changed.
    Modified(OpId),
    /// `new` took over the uses of `old`, each of which has an event of its own.
    Replaced { old: ValueId, new: ValueId },
    /// The new value is a copy of another, which may be of another item.
    Copied { original: Key<ValueId>, copy: ValueId },
    /// The value lost a use.
    Released(ValueId),
    /// The region's blocks, or their arguments, changed.
    Reshaped(RegionId),
}

impl<'a> Rewriter<'a> {
    /// `ir` is an item taken out of `module`, or a copy of one.
    pub fn new(module: &'a Module, ir: &'a mut Ir) -> Self {
        Rewriter { module, ir, events: Vec::new() }
    }

    /// A handle for reading an entity of this item.
    pub fn get<I: Copy>(&self, id: I) -> Handle<'_, I> {
        Handle::new(self.module, self.ir, id)
    }

    pub fn ir(&self) -> &Ir {
        self.ir
    }

    /// All changes so far, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    pub fn create_op(&mut self, new: NewOp<'_>, at: InsertionPoint, location: Option<Attr>) -> OpId {
        let op = self.ir.create_op(new);
        self.ir.insert_op(op, at);
        if let Some(location) = location {
            self.ir.set_location(op, location);
        }
        self.events.push(Event::Inserted(op));
        op
    }

    /// An empty region, for an op that is about to be created.
    pub fn create_region(&mut self) -> RegionId {
        self.ir.create_region()
    }

    /// Appends a block to a region.
    pub fn create_block(&mut self, region: RegionId, arguments: &[Type]) -> BlockId {
        let block = self.ir.create_block(region);
        for &ty in arguments {
            self.ir.add_argument(block, ty);
        }
        self.events.push(Event::Reshaped(region));
        block
    }

    pub(crate) fn set_argument_location(&mut self, argument: ValueId, location: Attr) {
        self.ir.set_argument_location(argument, location);
    }

    pub(crate) fn note_copy(&mut self, original: Key<ValueId>, copy: ValueId) {
        self.events.push(Event::Copied { original, copy });
    }

    pub fn move_op(&mut self, op: OpId, at: InsertionPoint) {
        self.ir.insert_op(op, at);
        self.events.push(Event::Moved(op));
    }

    /// Erases an op whose results are unused.
    pub fn erase_op(&mut self, op: OpId) {
        self.release(op);
        self.ir.erase_op(op);
        self.events.push(Event::Erased(op));
    }

    /// Replaces the results of an op, and erases it.
    pub fn replace_op(&mut self, op: OpId, values: &[ValueId]) {
        for (old, &new) in self.ir.results(op).zip(values) {
            self.replace_uses(old, new);
        }
        self.erase_op(op);
    }

    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        self.events.push(Event::Replaced { old, new });
        for at in self.ir.uses_of(old).collect::<Vec<_>>() {
            let (op, index) = self.ir.user(at);
            self.set_operand(op, index, new);
        }
    }

    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        let old = self.get(op).operand(index).id();
        self.ir.set_operand(op, index, value);
        let retyped = self.ir.ty(old) != self.ir.ty(value);
        self.events.push(if retyped { Event::Modified(op) } else { Event::OperandSet { op, index } });
        self.events.push(Event::Released(old));
    }

    /// Replaces all operands. The caller keeps `operandSegmentSizes` right.
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        self.events.extend(Op::new(self.module, self.ir, op).operands().map(|old| Event::Released(old.id())));
        self.ir.set_operands(op, values);
        self.events.push(Event::Modified(op));
    }

    /// Removes the operands for whose positions `is_dropped` holds, and keeps the sizes of their groups right.
    pub fn drop_operands(&mut self, op: OpId, is_dropped: impl Fn(usize) -> bool) {
        let handle = self.get(op);
        let kept = |range: Range<usize>| range.filter(|&index| !is_dropped(index)).count() as i64;
        let mut sizes = Vec::new();
        if let Some(def) = handle.def() {
            let ranges = (0..def.operands.len()).map(|group| ods::operand_range(handle, group));
            if def.operand_segments == Segments::Sized {
                sizes.push((Name::new(OPERAND_SEGMENT_SIZES), Attr::int_array(32, ranges.clone().map(kept))));
            }
            for (group, mut range) in def.operands.iter().zip(ranges) {
                let Arity::Nested(name) = group.arity else { continue };
                let lengths = handle.attr(&name).and_then(Attr::to_i64s).unwrap_or_default();
                let lengths = lengths.into_iter().map(|length| {
                    let start = range.start;
                    range.start = start.saturating_add(length as usize).min(range.end);
                    kept(start..range.start)
                });
                sizes.push((name, Attr::int_array(32, lengths)));
            }
        }
        let operands = handle.operands().enumerate().filter(|&(index, _)| !is_dropped(index));
        let operands: Vec<_> = operands.map(|(_, value)| value.id()).collect();
        self.set_operands(op, &operands);
        sizes.into_iter().for_each(|(name, sizes)| self.set_attr(op, name, Some(sizes)));
    }

    /// Sets an attribute, or removes it.
    pub fn set_attr(&mut self, op: OpId, name: Name, value: Option<Attr>) {
        self.ir.set_attr(op, name, value);
        self.events.push(Event::Modified(op));
    }

    pub fn set_successors(&mut self, op: OpId, blocks: &[BlockId]) {
        self.ir.set_successors(op, blocks);
        self.events.push(Event::Modified(op));
    }

    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.ir.set_type(value, ty);
        let value = Handle::new(self.module, self.ir, value);
        self.events.extend(value.defining_op().into_iter().chain(value.users()).map(|op| Event::Modified(op.id())));
        if let Some(block) = value.owner_block() {
            self.reshaped(block.id());
        }
    }

    /// Removes a block's argument that has no uses.
    pub fn remove_argument(&mut self, block: BlockId, index: usize) {
        self.ir.remove_argument(block, index);
        self.reshaped(block);
    }

    /// Erases a block that nothing refers to.
    pub fn erase_block(&mut self, block: BlockId) {
        self.reshaped(block);
        for op in self.ir.ops_in(block).collect::<Vec<_>>() {
            self.erase_op(op);
        }
        self.ir.erase_block(block);
    }

    /// Moves all blocks of `from` to the end of `to`.
    pub fn move_blocks(&mut self, from: RegionId, to: RegionId) {
        self.ir.move_blocks(from, to, self.ir.blocks(to).len());
        self.events.extend([Event::Reshaped(from), Event::Reshaped(to)]);
    }

    /// Puts the last `count` blocks of a region right after an earlier one.
    pub fn move_last_blocks(&mut self, count: usize, after: BlockId) {
        self.ir.move_last_blocks(count, after);
        self.reshaped(after);
    }

    /// Moves the ops of a block to `at`, with `arguments` in the place of its own, and erases it.
    pub fn inline_block(&mut self, block: BlockId, mut at: InsertionPoint, arguments: &[ValueId]) {
        for (index, &new) in arguments.iter().enumerate() {
            self.replace_uses(self.ir.arguments(block)[index], new);
        }
        for op in self.ir.ops_in(block).collect::<Vec<_>>() {
            self.move_op(op, at);
            at = InsertionPoint::After(op);
        }
        self.erase_block(block);
    }

    fn reshaped(&mut self, block: BlockId) {
        self.events.extend(self.ir.parent_region(block).map(Event::Reshaped));
    }

    fn release(&mut self, op: OpId) {
        let operands = Op::new(self.module, self.ir, op).walk().within_item().flat_map(Op::operands);
        self.events.extend(operands.map(|value| Event::Released(value.id())));
    }
}
