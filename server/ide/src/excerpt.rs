//! The tree of the one statement at the cursor. A document is never parsed whole for it.

use std::ops::Range;

use ir::{Block, Op};
use ods::Defined;
use syntax::Walk;
use tree_sitter::{Node, Tree};

use crate::Unit;

/// No more text than this on either side of the cursor is parsed.
const REACH: usize = 16 << 10;

/// Leads a piece that is not the start of its op, so that it parses as the rest of one.
const STAND_IN: &str = "op ";

pub(crate) struct Excerpt<'a> {
    /// The op whose text this is part of, unless the cursor is between ops.
    pub op: Option<Op<'a>>,
    pub text: String,
    pub tree: Tree,
    /// The unit's offset of the first byte after the stand-in.
    start: usize,
    lead: usize,
}

impl<'a> Excerpt<'a> {
    /// The piece of a statement that holds `offset`: all of it, or what lies between two of its regions.
    pub fn around(unit: Unit<'a>, offset: usize) -> Excerpt<'a> {
        let (op, span) = piece(unit, offset);
        Excerpt::parse(unit, op, span, "")
    }

    /// As [`Excerpt::around`], but with `ending` in the place of all from `offset` on.
    pub fn before(unit: Unit<'a>, offset: usize, ending: &str) -> Excerpt<'a> {
        let (op, span) = piece(unit, offset);
        Excerpt::parse(unit, op, span.start..offset, ending)
    }

    fn parse(unit: Unit<'a>, op: Option<Op<'a>>, span: Range<usize>, ending: &str) -> Excerpt<'a> {
        let is_continued = op.and_then(|op| unit.program.op_span(op)).is_some_and(|whole| whole.start < span.start);
        let lead = if is_continued { STAND_IN } else { "" };
        let text = [lead, &unit.slice(span.clone()), ending].concat();
        Excerpt { op, tree: syntax::parse(&text), text, start: span.start, lead: lead.len() }
    }

    /// The last token that starts at or before `offset`, and the nodes around it, innermost first.
    pub fn nodes_at(&self, offset: usize) -> Vec<Node<'_>> {
        let offset = (offset + self.lead).saturating_sub(self.start);
        let mut nodes = Vec::new();
        let mut walk = Walk::new(self.tree.root_node());
        while let Some(node) = walk.next().filter(|node| node.start_byte() <= offset) {
            let is_token = node.child_count() == 0 && !node.byte_range().is_empty();
            if is_token && (offset <= node.end_byte() || node.end_byte() == self.text.trim_end().len()) {
                nodes = walk.ancestors().iter().skip(1).chain([&node]).rev().copied().collect();
            }
        }
        nodes
    }

    /// The unit's spans of [`Excerpt::nodes_at`].
    pub fn spans_around(&self, offset: usize) -> Vec<Range<usize>> {
        let nodes = self.nodes_at(offset).into_iter();
        nodes.filter(|node| node.start_byte() >= self.lead).map(|node| self.span(node)).collect()
    }

    /// All tokens, in order.
    pub fn tokens(&self) -> impl Iterator<Item = Node<'_>> {
        Walk::new(self.tree.root_node()).filter(|node| node.child_count() == 0 && !node.byte_range().is_empty())
    }

    pub fn span(&self, node: Node<'_>) -> Range<usize> {
        let place = |offset: usize| self.start + offset.saturating_sub(self.lead);
        place(node.start_byte())..place(node.end_byte())
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }
}

/// Where the word that ends at `offset` starts. The dimensions before an element type are no part of it.
pub(crate) fn word_start(unit: Unit<'_>, offset: usize) -> usize {
    let before = unit.slice(offset.saturating_sub(256)..offset);
    let name = before.trim_end_matches(|next: char| next == '-' || u8::try_from(next).is_ok_and(syntax::is_word_byte));
    let word = match name.strip_suffix(['%', '^', '@', '#', '!']) {
        Some(rest) => &before[rest.len()..],
        None => {
            let word = before[name.len()..].rsplit('-').next().unwrap_or("");
            let is_shaped = word.starts_with(|first: char| first.is_ascii_digit()) || name.ends_with(['?', '*', ']']);
            word.trim_start_matches(|next: char| is_shaped && (next == 'x' || next.is_ascii_digit()))
        }
    };
    offset - word.len()
}

/// The op at `offset` and the piece of its text there. An op also takes in the rest of its last line.
fn piece(unit: Unit<'_>, offset: usize) -> (Option<Op<'_>>, Range<usize>) {
    let line = unit.line_span(offset);
    let mut ops = unit.program.op_before(offset).into_iter().flat_map(Op::self_and_ancestors);
    let own = ops.find_map(|op| {
        let end = unit.program.op_span(op)?.end;
        // A dictionary that is just being opened looks like a region, but not every op may have one.
        let has_no_regions = op.def().is_some_and(|def| def.regions.is_empty());
        let spans = if has_no_regions { Vec::from_iter(unit.program.op_span(op)) } else { unit.own_spans(op) };
        let mut spans = spans.into_iter().filter(|span| span.start <= offset);
        let span = spans.rfind(|span| offset <= span.end || (span.end == end && line.start < end))?;
        Some((Some(op), span.start..span.end.max(offset)))
    });
    let alias =
        || unit.program.directives().first_after(offset).filter(|span| span.contains(&offset)).map(|span| (None, span));
    let (op, span) = own.or_else(alias).unwrap_or((None, line));
    let near = |offset: usize| unit.char_start(offset);
    (op, near(span.start.max(offset.saturating_sub(REACH)))..span.end.min(offset + REACH))
}

impl<'a> Unit<'a> {
    /// From a block's label, or else its first op, to the end of its last op.
    pub(crate) fn block_extent(self, block: Block<'_>) -> Option<Range<usize>> {
        let first = self.program.block_span(block).or_else(|| block.ops().find_map(|op| self.program.op_span(op)))?;
        let last = std::iter::successors(block.last_op(), |op| op.previous()).find_map(|op| self.program.op_span(op));
        Some(first.start..last.map_or(first.end, |last| last.end))
    }

    /// The written ops that overlap `span`.
    pub(crate) fn ops_in(self, span: Range<usize>) -> impl Iterator<Item = Op<'a>> {
        let around = self.program.op_at(span.start).into_iter().flat_map(Op::self_and_ancestors);
        let start = span.start;
        around
            .filter(move |&op| self.program.op_span(op).is_some_and(|own| own.start < start))
            .chain(self.ops_starting_in(span))
    }
}
