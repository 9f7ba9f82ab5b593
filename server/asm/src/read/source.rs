//! Where the entities of one item stand in the text, and what they are called.
//!
//! Offsets count from the item's start, so an edit elsewhere leaves them alone. A body starts at its
//! opening brace, which makes the offsets of a function's arguments negative.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl, packed_option::ReservedValue};
use ir::{BlockId, Failure, OpId, RegionId, UseId, ValueId};

use super::{
    body::Header,
    names::{NameId, Names},
    places::{Placed, Places},
    scopes::{Placeholders, Scopes},
};

/// A position relative to the start of an item.
pub(super) type Offset = i32;

/// The offset of what is not in the text, such as an implicit terminator.
pub(super) const UNWRITTEN: Offset = Offset::MIN;

#[derive(Default)]
pub(super) struct Source {
    pub ops: Places<OpId, OpSource>,
    pub values: Places<ValueId, Mention>,
    pub uses: Places<UseId, UseSource>,
    pub blocks: Places<BlockId, Mention>,
    pub regions: Places<RegionId, RegionSource>,
    pub branches: PrimaryMap<BranchId, Branch>,
    pub labels: Places<BranchId, Mention>,
    pub names: Names,
    pub errors: Vec<ReadError>,
    pub placeholders: Placeholders,
    /// The names that are defined twice. Their uses get no further errors.
    pub redefined: Vec<NameId>,
    /// A short item keeps them only from its first edit on.
    pub scopes: Option<Box<Scopes>>,
    /// What a body knows of its function.
    pub header: Option<Header>,
    /// Whether the braces do not pair up, so that regions were ended by indentation.
    pub by_indent: bool,
}

#[derive(Clone, Copy)]
pub(super) struct OpSource {
    pub start: Offset,
    pub name: Offset,
    pub end: Offset,
    /// Reading the ops before this one looked at no text from here on.
    pub seen_before: Offset,
}

/// A `%name` or `^name` in the text.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub name: NameId,
    pub at: Offset,
    /// Which of the results of that name is meant.
    pub number: u32,
}

#[derive(Clone, Copy)]
pub(super) struct UseSource(pub Offset);

#[derive(Clone, Copy)]
pub(super) struct RegionSource {
    /// The opening brace.
    pub start: Offset,
    /// Just after the closing brace.
    pub end: Offset,
    pub naming: Naming,
    pub default_dialect: DefaultDialect,
}

/// How the names of a region relate to those around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    /// Outer names are visible and may not be defined again.
    Nested,
    /// Outer names are not visible.
    Isolated,
    /// The op's syntax is unknown, so outer names are visible but may be defined again.
    Lenient,
}

/// The dialect whose prefix an op's name may leave out.
#[derive(Clone, Copy)]
pub(super) enum DefaultDialect {
    Named(&'static str),
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BranchId(u32);
entity_impl!(BranchId);

/// A successor as it is written.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub op: OpId,
    pub block: Option<BlockId>,
}

pub(super) struct ReadError {
    /// A position in the op that the error belongs to. The error goes when that op is read again.
    pub anchor: Offset,
    pub span: Range<Offset>,
    /// Another place that explains it.
    pub related: Option<(Range<Offset>, &'static str)>,
    pub failure: Failure,
}

impl Source {
    pub fn with_capacity(ops: usize, by_indent: bool) -> Source {
        Source {
            ops: Places::with_capacity(ops),
            values: Places::with_capacity(ops),
            uses: Places::with_capacity(2 * ops),
            by_indent,
            ..Source::default()
        }
    }

    pub fn span_of(&self, mention: Mention) -> Range<Offset> {
        mention.at..mention.at + self.names.text(mention.name).len() as Offset
    }

    /// Moves everything from `from` on by `delta`.
    pub fn shift(&mut self, from: Offset, delta: Offset) {
        self.ops.shift(from, delta);
        self.values.shift(from, delta);
        self.uses.shift(from, delta);
        self.blocks.shift(from, delta);
        self.regions.shift(from, delta);
        self.labels.shift(from, delta);
        for error in &mut self.errors {
            // An end belongs to the text before it.
            for span in std::iter::once(&mut error.span)
                .chain(error.related.as_mut().map(|(span, _)| span))
                .filter(|span| span.start >= from)
            {
                *span = span.start + delta..span.end + delta;
            }
            error.anchor += if error.anchor >= from { delta } else { 0 };
        }
    }

    /// The written op that starts last at or before `offset`.
    pub fn last_op_from(&self, offset: Offset) -> Option<OpId> {
        let (mut last, mut last_start) = (None, UNWRITTEN);
        for (bounds, ops) in self.ops.runs().rev() {
            if bounds.start <= offset && last_start < bounds.end {
                for (op, start) in ops.map(|op| (op, self.ops.get(op).start)) {
                    // Of two ops that start alike, the inner was made first.
                    let is_later = start > last_start || (start == last_start && Some(op) < last);
                    if is_later && start <= offset {
                        (last, last_start) = (Some(op), start);
                    }
                }
            }
        }
        last
    }

    /// Notes that reading the ops before `from` has looked at the text up to `seen`.
    pub fn raise_seen(&mut self, from: Offset, seen: Offset) {
        let near = self.ops.runs().filter(|(bounds, _)| from < bounds.end && bounds.start < seen);
        for op in near.flat_map(|(_, ops)| ops).collect::<Vec<_>>() {
            let old = self.ops.get(op);
            if old.start >= from && old.seen_before < seen {
                self.ops.set(op, OpSource { seen_before: seen, ..old });
            }
        }
    }
}

impl Placed for OpSource {
    fn offsets(&mut self) -> impl Iterator<Item = &mut Offset> {
        [&mut self.start, &mut self.name, &mut self.end, &mut self.seen_before].into_iter()
    }
}

impl Placed for Mention {
    fn offsets(&mut self) -> impl Iterator<Item = &mut Offset> {
        std::iter::once(&mut self.at)
    }
}

impl Placed for UseSource {
    fn offsets(&mut self) -> impl Iterator<Item = &mut Offset> {
        std::iter::once(&mut self.0)
    }
}

impl Placed for RegionSource {
    fn offsets(&mut self) -> impl Iterator<Item = &mut Offset> {
        [&mut self.start, &mut self.end].into_iter()
    }
}

impl Default for OpSource {
    fn default() -> OpSource {
        OpSource { start: UNWRITTEN, name: UNWRITTEN, end: UNWRITTEN, seen_before: UNWRITTEN }
    }
}

impl Default for Mention {
    fn default() -> Mention {
        Mention { name: NameId::reserved_value(), at: UNWRITTEN, number: 0 }
    }
}

impl Mention {
    pub fn written(self) -> Option<Mention> {
        (self.at != UNWRITTEN).then_some(self)
    }
}

impl Default for UseSource {
    fn default() -> UseSource {
        UseSource(UNWRITTEN)
    }
}

impl Default for RegionSource {
    fn default() -> RegionSource {
        let default_dialect = DefaultDialect::Named("builtin");
        RegionSource { start: UNWRITTEN, end: UNWRITTEN, naming: Naming::Nested, default_dialect }
    }
}
