//! From the IR to the text, and back.

use std::ops::Range;

use cranelift_entity::EntityRef;
use ir::{Attr, Block, ItemId, Location, Op, Region, Use, Value};
use rustc_hash::FxHashMap;

use super::{
    Program,
    item::Located,
    source::{BranchId, Mention, Offset, UNWRITTEN},
};

/// A value's name as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueName<'a> {
    /// With its `%`.
    pub text: &'a str,
    /// Which of the results of that name it is.
    pub number: u32,
    /// Whether the name stands for several results, so that a use needs `#number`.
    pub is_shared: bool,
}

/// What a `%name` or `^name` in the text means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entity<'a> {
    /// A placeholder only if the name is undefined.
    Value(Value<'a>),
    Block(Block<'a>),
}

impl Program {
    /// From an op's first result to its last token. An implicit op has none.
    pub fn op_span(&self, op: Op<'_>) -> Option<Range<usize>> {
        let source = self.source(op.key().item).ops.get(op.id());
        self.place(op.key().item, source.start..source.end)
    }

    /// The alias definitions and the metadata between the outermost ops.
    pub fn directives(&self) -> &crate::Directives {
        &self.environment.directives
    }

    /// Where an op's name starts, at the quote in generic form.
    pub fn op_name_start(&self, op: Op<'_>) -> Option<usize> {
        let name = self.source(op.key().item).ops.get(op.id()).name;
        Some(self.place(op.key().item, name..name)?.start)
    }

    /// From brace to brace.
    pub fn region_span(&self, region: Region<'_>) -> Option<Range<usize>> {
        let source = self.source(region.key().item).regions.get(region.id());
        self.place(region.key().item, source.start..source.end)
    }

    /// The name of a value, or the name that a placeholder was written with.
    pub fn value_name(&self, value: Value<'_>) -> Option<ValueName<'_>> {
        let source = self.source(value.key().item);
        let mention = source.values.get(value.id());
        let next = source.values.get(ir::ValueId::from_u32(value.id().as_u32() + 1));
        let is_shared = mention.number > 0 || (next.number == 1 && next.at == mention.at && mention.at != UNWRITTEN);
        let is_named = mention.written().is_some() || mention.name != Mention::default().name;
        is_named.then(|| ValueName { text: source.names.text(mention.name), number: mention.number, is_shared })
    }

    /// The name where a value is defined.
    pub fn value_span(&self, value: Value<'_>) -> Option<Range<usize>> {
        self.mention_span(value.key().item, self.source(value.key().item).values.get(value.id()))
    }

    /// The name of an operand, without its `#number`.
    pub fn operand_span(&self, op: Op<'_>, index: usize) -> Option<Range<usize>> {
        let source = self.source(op.key().item);
        let name = source.values.get(op.operands().get(index)?.id()).name;
        let at = source.uses.get(op.ir().operand_use(op.id(), index)).0;
        self.mention_span(op.key().item, Mention { name, at, number: 0 })
    }

    /// A block's label, with its `^`.
    pub fn block_name(&self, block: Block<'_>) -> Option<&str> {
        let source = self.source(block.key().item);
        Some(source.names.text(source.blocks.get(block.id()).written()?.name))
    }

    pub fn block_span(&self, block: Block<'_>) -> Option<Range<usize>> {
        self.mention_span(block.key().item, self.source(block.key().item).blocks.get(block.id()))
    }

    /// Each block name that an op mentions, with its block if that is defined.
    pub fn successor_spans<'a>(&'a self, op: Op<'a>) -> impl Iterator<Item = (Range<usize>, Option<Block<'a>>)> {
        let source = self.source(op.key().item);
        let first = source.branches.values().as_slice().partition_point(|branch| branch.op < op.id());
        let own = (first..).map(BranchId::new).map_while(|id| Some((id, source.branches.get(id)?)));
        own.take_while(move |(_, branch)| branch.op == op.id()).filter_map(move |(id, branch)| {
            Some((self.mention_span(op.key().item, source.labels.get(id))?, branch.block.map(|block| op.with(block))))
        })
    }

    /// All uses of a value, also those that are written with another type than it has.
    pub fn uses_of<'a>(&'a self, value: Value<'a>) -> impl Iterator<Item = Use<'a>> {
        let placeholders = self.placeholders(value.key().item);
        let standing_in = placeholders.filter(move |&other| other != value && other.resolved() == value);
        std::iter::once(value).chain(standing_in).flat_map(Value::uses)
    }

    /// The values that stand in for others in an item. See [`ir::ValueDef::Placeholder`].
    pub fn placeholders(&self, item: ItemId) -> impl Iterator<Item = Value<'_>> {
        let root = self.module.item_root(item);
        self.source(item).placeholders.values().map(move |&id| root.with(id))
    }

    /// The names of an item's values and blocks, each with its sigil. Some may no longer be in the text.
    pub fn names(&self, item: ItemId) -> impl Iterator<Item = &str> {
        self.source(item).names.iter().map(|(_, text)| text)
    }

    /// The written op that starts last at or before `offset`. It may end before `offset`.
    pub fn op_before(&self, offset: usize) -> Option<Op<'_>> {
        let last_in = |item: ItemId| {
            let id = self.source(item).last_op_from(offset as Offset - self.base(item) as Offset)?;
            Some(self.module.item_root(item).with(id))
        };
        let outer = last_in(ItemId::OUTLINE)?;
        let mut bodies = outer.regions().map(|region| region.key().item).filter(|&item| item != ItemId::OUTLINE);
        bodies.rfind(|&item| self.base(item) <= offset).and_then(last_in).or(Some(outer))
    }

    /// The innermost op whose text holds `offset`, or ends there.
    pub fn op_at(&self, offset: usize) -> Option<Op<'_>> {
        self.op_before(offset)?.self_and_ancestors().find(|&op| self.op_span(op).is_some_and(|span| offset <= span.end))
    }

    /// The value or block whose name holds `offset` or ends there, and that name's span.
    pub fn entity_at(&self, offset: usize) -> Option<(Entity<'_>, Range<usize>)> {
        let op = self.op_at(offset)?;
        let blocks = op.regions().flat_map(Region::blocks);
        let defined = op.results().chain(blocks.clone().flat_map(Block::arguments));
        let defined = defined.filter_map(|value| Some((Entity::Value(value), self.value_span(value)?)));
        let labels = blocks.filter_map(|block| Some((Entity::Block(block), self.block_span(block)?)));
        let used = op
            .operands()
            .enumerate()
            .filter_map(|(index, value)| Some((Entity::Value(value.resolved()), self.operand_span(op, index)?)));
        let targets = self.successor_spans(op).filter_map(|(span, block)| Some((Entity::Block(block?), span)));
        used.chain(targets).chain(defined).chain(labels).find(|(_, span)| (span.start..=span.end).contains(&offset))
    }

    /// Gives each op and argument that has no location its position in `text`, in which the unit starts at `start`.
    pub fn locate_in_file(&mut self, file: &str, text: &str, start: usize) {
        let line_starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let location = |offset: Option<usize>| {
            let (line, column) = offset.map_or((0, 0), |offset| {
                let line = line_starts.partition_point(|&line_start| line_start <= start + offset);
                (line as u32, (start + offset - line_starts[line - 1] + 1) as u32)
            });
            Attr::location(Location::File { file: file.as_bytes().into(), line, column: Some(column), end: None })
        };
        // The implicit module of a later section is placed just after the marker that starts it.
        let after_marker = text[start..].find("// -----").filter(|_| start > 0).map(|at| at + "// -----".len());
        let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for op in self.module.root().walk() {
            let written = op.self_and_ancestors().find(|&op| self.op_span(op).is_some());
            let own = written.and_then(Op::location).cloned();
            let own = own.unwrap_or_else(|| location(written.map_or(after_marker, |op| self.op_name_start(op))));
            let arguments = op.regions().flat_map(Region::blocks).flat_map(Block::arguments);
            for argument in arguments.filter(|argument| argument.location().is_none()) {
                let place = self.value_span(argument).map_or_else(|| own.clone(), |span| location(Some(span.start)));
                found.entry(argument.key().item).or_default().push((Located::Argument(argument.id()), place));
            }
            found.entry(op.key().item).or_default().push((Located::Op(op.id()), own));
        }
        for (item, locations) in found {
            let mut ir = self.module.take(item);
            locations.into_iter().for_each(|(target, location)| target.set(&mut ir, location));
            self.module.put(ir);
        }
    }

    fn mention_span(&self, item: ItemId, mention: Mention) -> Option<Range<usize>> {
        self.place(item, self.source(item).span_of(mention.written()?))
    }

    fn place(&self, item: ItemId, span: Range<Offset>) -> Option<Range<usize>> {
        let base = self.base(item) as Offset;
        (span.start != UNWRITTEN).then(|| (base + span.start) as usize..(base + span.end) as usize)
    }
}

impl std::fmt::Display for ValueName<'_> {
    /// The name as a use spells it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_shared { write!(f, "{}#{}", self.text, self.number) } else { f.write_str(self.text) }
    }
}
