//! Turns a rewrite of the IR into the smallest edits of the text.
//!
//! The rewrite runs on a copy of one item, which is then compared with the original. An op that is
//! still the same keeps its bytes, a replacement keeps its predecessor's name, and no comment is lost.

mod diff;
mod naming;
mod render;
mod tokens;

use std::ops::Range;

use ir::{Handle, Ir, ItemId, Op, OpId, OpStatus, Region};
use rewrite::Rewriter;
use rustc_hash::FxHashSet;

use self::naming::{Lineage, Names};
use crate::{Analysis, TextEdit, Unit};

/// Which syntax an op is written in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Generic,
    Custom,
}

/// A copy of one item, to rewrite.
pub(crate) struct Draft<'a> {
    unit: Unit<'a>,
    ir: Ir,
    lineage: Lineage,
    /// An op to print again even if it is unchanged.
    respelled: Option<(OpId, Form)>,
}

/// An item before and after a rewrite.
struct Comparison<'a> {
    unit: Unit<'a>,
    /// The root of the rewritten copy.
    new: Region<'a>,
    respelled: Option<(OpId, Form)>,
    /// The original ops that are still there, but whose text must be printed again.
    reprinted: FxHashSet<OpId>,
    names: Names,
    line_end: &'static str,
}

impl<'a> Draft<'a> {
    /// Ops with errors become broken in the copy, so that no rewrite relies on them or changes them.
    pub fn new(unit: Unit<'a>, item: ItemId) -> Draft<'a> {
        let original = unit.module().item_root(item);
        let mut ir = original.ir().clone();
        for (op, _) in unit.analysis.verdicts.failures().filter(|(op, _)| op.item == item) {
            ir.set_status(op.id, OpStatus::Broken);
        }
        // A value is not dead while the text uses it, whatever type the text gives it.
        for placeholder in unit.program.placeholders(item).filter(|&value| value.resolved() != value) {
            let target = placeholder.resolved();
            if target.ty().is_unknown() {
                continue;
            }
            placeholder.users().for_each(|user| ir.set_status(user.id(), OpStatus::Broken));
            ir.replace_all_uses(placeholder.id(), target.id());
        }
        Draft { unit, ir, lineage: Lineage::default(), respelled: None }
    }

    /// A copy that has been rewritten already, by passes on a copy of the whole module.
    pub fn of_result(unit: Unit<'a>, ir: Ir) -> Draft<'a> {
        let lineage = Lineage::inferred(Handle::new(unit.module(), &ir, ir.root()));
        Draft { unit, ir, lineage, respelled: None }
    }

    pub fn rewrite(mut self, change: impl FnOnce(&mut Rewriter<'_>)) -> Draft<'a> {
        let mut rewriter = Rewriter::new(self.unit.module(), &mut self.ir);
        change(&mut rewriter);
        rewriter.events().iter().for_each(|&event| self.lineage.record(event));
        self
    }

    /// Says that the rewrite corrects an op that has an error.
    pub fn mending(mut self, op: OpId) -> Draft<'a> {
        self.ir.set_status(op, OpStatus::Whole);
        self
    }

    pub fn respell(self, op: OpId, form: Form) -> Draft<'a> {
        Draft { respelled: Some((op, form)), ..self }
    }

    /// The edits, in the document's offsets and in order. `None` if an op that is not understood would have to change.
    pub fn edits(self) -> Option<Vec<TextEdit>> {
        let unit = self.unit;
        let new = Handle::new(unit.module(), &self.ir, self.ir.root());
        let first_line = unit.line_span(0);
        let is_crlf = first_line.end > 0 && unit.text.byte(first_line.end - 1) == b'\r';
        let mut comparison = Comparison {
            unit,
            new,
            respelled: self.respelled,
            reprinted: FxHashSet::default(),
            names: Names::default(),
            line_end: if is_crlf { "\r\n" } else { "\n" },
        };
        comparison.find_reprinted()?;
        comparison.names = Names::choose(&comparison, &self.lineage);
        let mut edits = Vec::new();
        let outermost = if self.ir.owner().is_some() { new } else { new.entry()?.first_op()?.region(0) };
        comparison.edit_region(outermost, &mut edits)?;
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let edits = edits.into_iter().filter_map(|edit| comparison.trimmed(edit));
        Some(edits.map(|edit| TextEdit { range: unit.place(edit.range), text: edit.text }).collect())
    }
}

impl<'a> Comparison<'a> {
    /// What an op of the copy was before the rewrite, unless it is new.
    fn original(&self, op: Op<'_>) -> Option<Op<'a>> {
        let ir = self.unit.module().item(op.key().item);
        ((op.id().as_u32() as usize) < ir.op_slots()).then(|| self.unit.module().get(op.key()))
    }

    /// What an original op is after the rewrite, unless it is gone.
    fn survivor(&self, op: Op<'a>) -> Option<Op<'a>> {
        let op = if op.key().item == self.new.key().item { self.new.with(op.id()) } else { op };
        (!op.is_erased() && op.block().is_some()).then_some(op)
    }

    /// Where the text of an op of the copy stands, if that text still serves apart from its operands and regions.
    fn kept_span(&self, op: Op<'_>) -> Option<Range<usize>> {
        let is_reprinted = op.key().item == self.new.key().item && self.reprinted.contains(&op.id());
        self.unit.program.op_span(self.original(op).filter(|_| !is_reprinted)?)
    }

    fn find_reprinted(&mut self) -> Option<()> {
        for op in self.new.walk().within_item() {
            self.unit.check_cancelled();
            let Some(old) = self.original(op).filter(|&old| self.unit.program.op_span(old).is_some()) else { continue };
            if self.respelled.is_some_and(|(respelled, _)| respelled == op.id()) || !self.reads_alike(old, op) {
                op.is_whole().then_some(())?;
                self.reprinted.insert(op.id());
            }
        }
        Some(())
    }

    /// Whether the text of `old` gives `new` once its operands are renamed and its written regions edited.
    fn reads_alike(&self, old: Op<'a>, new: Op<'a>) -> bool {
        let same_types = !new.is_whole() || old.operand_types().eq(new.operand_types());
        let same_regions = old.regions().zip(new.regions()).all(|(old, new)| self.region_reads_alike(old, new));
        same_shape(old, new) && same_types && same_regions && self.can_rename_operands(old, new)
    }

    fn region_reads_alike(&self, old: Region<'a>, new: Region<'a>) -> bool {
        let program = self.unit.program;
        if old.key().item != self.new.key().item {
            return true;
        }
        if program.region_span(old).is_none() {
            return same_implicit_region(old, new);
        }
        // An entry block without a label has its arguments in the op's own text.
        let (Some(old_entry), Some(new_entry)) = (old.entry(), new.entry()) else { return old.entry() == new.entry() };
        let same_entry = old_entry == new_entry && diff::same_arguments(old_entry, new_entry);
        let is_written = |op: Op<'_>| self.original(op).is_none_or(|op| program.op_span(op).is_some());
        let keeps_implicit = old.ops().filter(|&op| program.op_span(op).is_none()).all(|implicit| {
            self.survivor(implicit)
                .is_some_and(|now| same_implicit_op(implicit, now) && now.block() == implicit.block())
        });
        let has_place = old.ops().any(is_written) || !new.ops().any(is_written);
        (same_entry || program.block_span(old_entry).is_some()) && keeps_implicit && has_place
    }

    /// Syntax such as an affine map may mention one operand twice, and then only printing it again is safe.
    fn can_rename_operands(&self, old: Op<'a>, new: Op<'a>) -> bool {
        if !old.is_whole() || old.operands().zip(new.operands()).all(|(old, new)| old.resolved() == new.resolved()) {
            return true;
        }
        let own = self.unit.own_spans(old).into_iter();
        let mentions: usize = own
            .map(|span| tokens::split(&self.unit.slice(span)).filter(|(_, token)| token.starts_with('%')).count())
            .sum();
        let entries =
            old.regions().filter_map(Region::entry).filter(|&entry| self.unit.program.block_span(entry).is_none());
        let mut defined: Vec<_> = old.results().chain(entries.flat_map(|entry| entry.arguments())).collect();
        defined.retain(|&value| self.unit.program.value_name(value).is_some_and(|name| name.number == 0));
        mentions == defined.len() + old.operands().len()
    }

    /// Leaves out what an edit would not change.
    fn trimmed(&self, edit: TextEdit) -> Option<TextEdit> {
        let old = self.unit.slice(edit.range.clone());
        let (prefix, suffix) = tokens::common_ends(&old, &edit.text);
        let range = edit.range.start + prefix..edit.range.end - suffix;
        (*old != edit.text).then(|| TextEdit { range, text: edit.text[prefix..edit.text.len() - suffix].to_owned() })
    }
}

impl Analysis {
    /// Reads a unit afresh, after edits in the document's offsets. Also returns its text.
    pub(crate) fn after_edits(unit: Unit<'_>, edits: &[TextEdit]) -> (Analysis, String) {
        let local = edits.iter().map(|edit| TextEdit {
            range: unit.local(edit.range.start)..unit.local(edit.range.end),
            text: edit.text.clone(),
        });
        let text = TextEdit::apply_all(&unit.flat_text(), &local.collect::<Vec<_>>());
        (Analysis::read(&text, unit.program.environment().without_aliases()), text)
    }
}

fn same_shape(old: Op<'_>, new: Op<'_>) -> bool {
    old.attrs() == new.attrs()
        && old.operands().len() == new.operands().len()
        && old.result_types().eq(new.result_types())
        && old.successors().map(Handle::id).eq(new.successors().map(Handle::id))
}

fn same_implicit_op(old: Op<'_>, new: Op<'_>) -> bool {
    old.id() == new.id() && same_shape(old, new) && old.operands().ids() == new.operands().ids()
}

fn same_implicit_region<'a>(old: Region<'a>, new: Region<'a>) -> bool {
    old.blocks().len() == new.blocks().len()
        && old.blocks().zip(new.blocks()).all(|(old, new)| old == new && diff::same_arguments(old, new))
        && old.ops().count() == new.ops().count()
        && old.ops().zip(new.ops()).all(|(old, new)| same_implicit_op(old, new))
}
