//! Follows an edit by reading as little as gives the result of a fresh read: a few ops, one body, or the unit.

use std::{borrow::Cow, ops::Range};

use ir::{ItemId, OpId, OpStatus};
use ropey::RopeSlice;

use super::{
    MAX_UNIT_SIZE, Program,
    body::{Header, body_end, read_body},
    edit::{Damage, Edit},
    item::Window,
    open_braces,
    source::Offset,
};
use crate::Parser;

/// What an edit did to the IR.
#[derive(Debug, PartialEq)]
pub enum Change {
    /// Some ops of one item were replaced, and ids of the others stay valid.
    Ops {
        item: ItemId,
        /// The new ops, which may hold further ones.
        inserted: Vec<OpId>,
        /// The ops that stayed but have a new operand, a new neighbour or a changed number of users.
        touched: Vec<OpId>,
        /// Whether the last op of a block was among those replaced.
        ends_block: bool,
        /// Whether a branch or a symbol changed, which may concern any op.
        reaches_far: bool,
    },
    /// One body was read again.
    Body(ItemId),
    /// Everything was read again.
    Unit,
}

/// Reading a body with fewer ops again is as quick as splicing, and needs no scopes to be kept.
const MIN_OPS_TO_SPLICE: usize = 16;

impl Program {
    /// Brings the IR in step with `text`, which is the unit after `edit`.
    pub fn update(&mut self, text: RopeSlice<'_>, edit: &Edit) -> Change {
        self.update_in_place(text, edit).unwrap_or_else(|| {
            let (environment, is_fragment) = (self.environment.without_aliases(), self.module.is_fragment);
            *self = Program::read(&Cow::from(text), environment);
            self.module.is_fragment = is_fragment;
            Change::Unit
        })
    }

    /// Gives up, perhaps halfway, if the whole unit must be read.
    fn update_in_place(&mut self, text: RopeSlice<'_>, edit: &Edit) -> Option<Change> {
        if text.len_bytes() > MAX_UNIT_SIZE {
            return None;
        }
        let body = self.body_around(&edit.old);
        let keeps_braces = syntax::brace_balance(&edit.old_lines) == syntax::brace_balance(&edit.new_lines);
        if !keeps_braces {
            self.rebalance(edit, body)?;
        }
        let damage = edit.damage();
        if let Some(item) = body.filter(|&item| self.body_holds(item, &damage)) {
            let span = self.region_span(self.module.item_root(item))?;
            let header = self.sources.by_item[item.as_u32() as usize].header.as_mut()?;
            header.ambiguous |= may_end_body(edit, header);
            let header = header.clone();
            let is_plain = keeps_braces && header.closed && (self.has_paired_braces() || !header.ambiguous);
            let span = span.start..span.end.checked_add_signed(damage.delta)?;
            let worth_splicing = is_plain && self.module.item(item).live_ops() >= MIN_OPS_TO_SPLICE;
            let spliced = worth_splicing.then(|| self.splice(item, text, span.clone(), &damage)).flatten();
            if let Some(change) = spliced.or_else(|| self.read_body_again(item, text, span, header)) {
                self.shift_outline(&damage);
                return Some(change);
            }
        }
        self.splice(ItemId::OUTLINE, text, 0..text.len_bytes(), &damage)
    }

    /// Counts the braces anew, unless that may change how text outside `body` is read.
    fn rebalance(&mut self, edit: &Edit, body: Option<ItemId>) -> Option<()> {
        let trusted = self.has_paired_braces();
        self.open_braces += open_braces(&edit.new_lines) - open_braces(&edit.old_lines);
        let flipped = trusted != self.has_paired_braces();
        let moves_ends = flipped && self.sources.ambiguous.iter().any(|(item, &is)| is && Some(item) != body);
        // The grammar finds the regions of an op that is not understood by matching braces.
        let outline = self.module.item(ItemId::OUTLINE);
        let mut statuses = (0..outline.op_slots() as u32).map(|op| outline.status(OpId::from_u32(op)));
        let has_guesses = statuses.any(|status| matches!(status, OpStatus::Opaque | OpStatus::Broken));
        (!moves_ends && !has_guesses).then_some(())
    }

    /// The body between whose braces `range` lies.
    fn body_around(&self, range: &Range<usize>) -> Option<ItemId> {
        let id = self.source(ItemId::OUTLINE).last_op_from(range.start as Offset)?;
        let function = self.module.root().with(id);
        let holds = |span: Range<usize>| span.start < range.start && range.end < span.end;
        let body = function.regions().find(|&region| self.region_span(region).is_some_and(holds))?;
        Some(body.key().item).filter(|&item| item != ItemId::OUTLINE)
    }

    /// Whether reading the outline never looked at the damage, but only skipped it as part of the body.
    fn body_holds(&self, item: ItemId, damage: &Damage) -> bool {
        let root = self.module.item_root(item);
        let Some((function, span)) = root.parent().zip(self.region_span(root)) else { return false };
        let seen_before = self.source(ItemId::OUTLINE).ops.get(function.id()).seen_before as usize;
        damage.old.end < span.end && function.is_whole() && seen_before <= damage.old.start
    }

    /// Reads a body again, if it still ends where it did and the outline's reader would still skip it.
    fn read_body_again(
        &mut self,
        item: ItemId,
        text: RopeSlice<'_>,
        span: Range<usize>,
        header: Header,
    ) -> Option<Change> {
        let base = Window::start_for(text, span.start);
        let lines = Cow::from(text.byte_slice(base..span.end));
        let (window, open) = (Window { text: &lines, base, item_base: span.start }, span.start - base);
        let end = body_end(&lines, open, header.indent, header.op_name, self.has_paired_braces());
        if !header.closed || !end.closed || end.end + 1 != lines.len() {
            return None;
        }
        let first = Parser::within(&lines, &self.environment, base, open + 1).peek();
        if first == b'}' || (first == b'^' && header.has_arguments()) {
            return None;
        }
        let owner = self.module.item(item).owner()?;
        let (ir, source) = read_body(self, window, open, (item, owner), header, rayon::current_num_threads());
        self.put(ir, source);
        Some(Change::Body(item))
    }

    pub(super) fn shift_outline(&mut self, damage: &Damage) {
        self.sources.by_item[0].shift(damage.old.end as Offset, damage.delta as Offset);
        self.environment.directives.shift(damage.old.end, damage.delta);
    }
}

/// Whether one of the edit's lines would end a body if indentation decided.
fn may_end_body(edit: &Edit, header: &Header) -> bool {
    edit.old_lines.lines().chain(edit.new_lines.lines()).any(|line| {
        let code = line.trim_start_matches([' ', '\t']);
        line.len() - code.len() <= header.indent && (code.starts_with('}') || code.starts_with(header.op_name))
    })
}
