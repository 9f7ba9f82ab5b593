//! The text of an op in a new place: its old text if that still serves, and otherwise what the printer writes.
//!
//! Text is rendered with line feeds and without the indentation of its first line, and then placed.

use std::ops::Range;

use asm::{Naming, OpPrinter, PrintOptions, Printer};
use ir::{Block, Op, Region, Value};
use ods::Defined;
use rustc_hash::FxHashSet;

use super::{Comparison, Form, diff::Entry};
use crate::TextEdit;

/// Gives the printer the names, and the old text of the ops inside the one that it prints.
struct Speller<'c, 'a> {
    comparison: &'c Comparison<'a>,
    /// Aliases must be defined above this offset.
    at: usize,
}

/// Marks a rendered label that stands one level less deep than the ops around it.
const OUTDENT: &str = "\u{8}\u{8}\u{fffe}";

impl<'a> Comparison<'a> {
    /// Entries that will stand beside `neighbour`, which starts at `at`.
    pub(super) fn render_all(&self, entries: &[Entry<'a>], neighbour: Entry<'a>, at: usize) -> Option<Vec<String>> {
        let speller = Speller { comparison: self, at };
        let render = |&entry: &Entry<'a>| match entry {
            Entry::Label(block) => {
                let mut printer = speller.printer("");
                printer.block_header(block);
                let text = printer.into_printer().into_text();
                Some(if let Entry::Op(_) = neighbour { format!("{OUTDENT}{text}") } else { text })
            }
            Entry::Op(op) => {
                let (above, beside) = self.travelling_comments(op);
                let text = speller.render(op)?;
                let text = above.into_iter().chain(beside).chain([text]).collect::<Vec<_>>().join("\n");
                // Ops stand one level deeper than labels.
                Some(if let Entry::Label(_) = neighbour { format!("  {}", text.replace('\n', "\n  ")) } else { text })
            }
        };
        entries.iter().map(render).collect()
    }

    /// Rendered text with the indentation and the line ends of the line that holds `at`.
    pub(super) fn placed(&self, text: &str, at: usize) -> String {
        text.replace('\n', &format!("{}{}", self.line_end, self.indentation(at)))
            .replace(&format!("  {OUTDENT}"), "")
            .replace(OUTDENT, "")
    }

    /// How a use spells a value.
    pub(super) fn spell(&self, value: Value<'_>) -> String {
        let value = value.resolved();
        let chosen = self.names.values.get(&value.id()).filter(|_| value.key().item == self.new.key().item);
        let written = || self.unit.program.value_name(self.unit.module().get(value.key())).map(|name| name.to_string());
        chosen.cloned().or_else(written).unwrap_or_else(|| format!("%unnamed{}", value.id().as_u32()))
    }

    /// The comments inside an original entry that nothing takes along.
    pub(super) fn stranded_comments(&self, entry: Entry<'a>, span: Range<usize>) -> Vec<String> {
        let mut carried = Vec::new();
        if let Entry::Op(op) = entry {
            let mut pending = vec![op];
            while let Some(inner) = pending.pop() {
                let survivor = self.survivor(inner);
                if survivor.is_some() && inner != op {
                    let (above, beside) = self.attached_comments(inner);
                    carried.extend(above.into_iter().chain(beside));
                }
                match survivor.and_then(|survivor| self.kept_span(survivor)) {
                    Some(kept) => carried.push(kept),
                    None => pending.extend(inner.regions().flat_map(Region::ops)),
                }
            }
        }
        carried.sort_by_key(|span| span.start);
        let is_carried = |comment: &Range<usize>| {
            let before = carried.partition_point(|span| span.start <= comment.start);
            before > 0 && comment.start < carried[before - 1].end
        };
        self.comments_in(span)
            .into_iter()
            .filter(|comment| !is_carried(comment))
            .map(|span| self.comment(span))
            .collect()
    }

    /// The comments above an op and the one after it, if the text around its old place is gone.
    fn travelling_comments(&self, op: Op<'_>) -> (Vec<String>, Option<String>) {
        let Some(old) = self.original(op) else { return Default::default() };
        let is_gone = |parent: Op<'a>| {
            self.unit.program.op_span(parent).is_some()
                && self.survivor(parent).and_then(|now| self.kept_span(now)).is_none()
        };
        if !old.parent().is_some_and(is_gone) {
            return Default::default();
        }
        let (above, beside) = self.attached_comments(old);
        (above.into_iter().map(|span| self.comment(span)).collect(), beside.map(|span| self.comment(span)))
    }

    /// The comment lines directly above an original op, and the comment that ends its last line.
    fn attached_comments(&self, op: Op<'a>) -> (Vec<Range<usize>>, Option<Range<usize>>) {
        let Some(span) = self.unit.program.op_span(op) else { return Default::default() };
        let comment_from = |line: Range<usize>| {
            let text = self.unit.slice(line.clone());
            let code = text.trim_ascii_start();
            code.starts_with("//").then(|| line.end - code.len()..line.end)
        };
        let mut line = self.unit.line_span(span.start);
        let mut above = Vec::new();
        let starts_line = self.unit.line_led_by(span.start).is_some();
        while starts_line && line.start > 0 {
            line = self.unit.line_span(line.start - 1);
            let Some(comment) = comment_from(line.clone()) else { break };
            above.push(comment);
        }
        above.reverse();
        (above, self.unit.line_trailer(span.end).and_then(|rest| comment_from(span.end..span.end + rest.len())))
    }

    fn comments_in(&self, span: Range<usize>) -> Vec<Range<usize>> {
        syntax::comments(&self.unit.slice(span.clone()))
            .map(|found| span.start + found.start..span.start + found.end)
            .collect()
    }

    fn comment(&self, span: Range<usize>) -> String {
        self.unit.slice(span).trim_end_matches('\r').to_owned()
    }

    fn indentation(&self, at: usize) -> String {
        let start = self.unit.line_span(at).start;
        self.unit.slice(start..self.unit.after_blanks(start)).into_owned()
    }

    /// Writes out the dialect that an op's new place does not imply. Generic syntax passes a default on to its regions.
    fn qualify_names(&self, root: Op<'a>, edits: &mut Vec<TextEdit>) {
        let (default_dialect, mut pending) = (self.default_dialect(root), vec![root]);
        while let Some(op) = pending.pop() {
            let Some(name) = self.original(op).and_then(|old| self.unit.op_name_span(old)) else { continue };
            let is_short = op.name().is_registered() && name.len() < op.name().as_str().len();
            let is_edited = || edits.iter().any(|edit| edit.range.start < name.end && name.start < edit.range.end);
            if self.form(op) == Form::Generic {
                pending.extend(op.regions().flat_map(Region::ops).filter(|&inner| self.kept_span(inner).is_some()));
            } else if is_short && op.name().dialect() != default_dialect && !is_edited() {
                edits.push(TextEdit { range: name, text: op.name().to_string() });
            }
        }
    }

    /// `%name = `, for an op whose results are used but had no names in its old place, as in a `vector.mask`.
    fn missing_result_names(&self, op: Op<'a>) -> Option<String> {
        let first = self.original(op)?.results().first().filter(|_| !op.is_unused())?;
        let names = || op.results().map(|result| self.spell(result)).collect::<Vec<_>>().join(", ");
        self.unit.program.value_span(first).is_none().then(|| format!("{} = ", names()))
    }

    /// The dialect whose prefix `op` may leave out. Only a parent in custom syntax has one.
    fn default_dialect(&self, op: Op<'a>) -> &'static str {
        let parent = op.parent().filter(|&parent| self.form(parent) == Form::Custom);
        parent.and_then(|parent| parent.def()?.default_dialect.as_deref()).unwrap_or("")
    }

    /// An op stays in the form it was written in, and a new one takes that of the op it replaces if that is its like.
    pub(super) fn form(&self, op: Op<'_>) -> Form {
        let is_edited = op.key().item == self.new.key().item;
        if let Some((_, form)) = self.respelled.filter(|&(respelled, _)| is_edited && respelled == op.id()) {
            return form;
        }
        let name = self.original(op).and_then(|old| self.unit.program.op_name_start(old));
        if name.is_some_and(|name| self.unit.text.get_byte(name) == Some(b'"')) { Form::Generic } else { Form::Custom }
    }
}

impl<'a> Speller<'_, 'a> {
    fn printer(&self, default_dialect: &'static str) -> OpPrinter<'_> {
        let aliases = Printer::reusing(self.comparison.unit.program.environment(), self.at);
        let mut printer = OpPrinter::new(aliases, self, PrintOptions::default());
        printer.default_dialect = default_dialect;
        printer.keeps_locations = true;
        printer
    }

    fn render(&self, op: Op<'a>) -> Option<String> {
        let comparison = self.comparison;
        let Some(span) = comparison.kept_span(op) else {
            let mut printer = self.printer(comparison.default_dialect(op));
            match comparison.form(op) {
                Form::Generic => printer.op_in_generic_form(op),
                Form::Custom => printer.op(op),
            }
            // MLIR's printer ends some ops with a space.
            return Some(printer.into_printer().into_text().trim_end().to_owned());
        };
        let mut edits = Vec::new();
        comparison.edit_op(op, &mut edits)?;
        comparison.qualify_names(op, &mut edits);
        edits.extend(comparison.missing_result_names(op).map(|text| TextEdit { range: span.start..span.start, text }));
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.iter_mut().for_each(|edit| edit.range = edit.range.start - span.start..edit.range.end - span.start);
        let text = TextEdit::apply_all(&comparison.unit.slice(span.clone()), &edits);
        let indentation = comparison.indentation(span.start);
        Some(text.lines().map(|line| line.strip_prefix(&indentation).unwrap_or(line)).collect::<Vec<_>>().join("\n"))
    }
}

impl Naming for Speller<'_, '_> {
    fn write_value(&self, value: Value<'_>, out: &mut String) {
        out.push_str(&self.comparison.spell(value));
    }

    fn write_block(&self, block: Block<'_>, out: &mut String) {
        let Comparison { unit, names, new, .. } = self.comparison;
        let chosen = names.blocks.get(&block.id()).filter(|_| block.key().item == new.key().item).map(String::as_str);
        let written = |block: Block<'_>| unit.program.block_name(unit.module().get(block.key()));
        if let Some(name) = chosen.or_else(|| written(block)) {
            return out.push_str(name);
        }
        // The entry block of another item, which had no label.
        let taken: FxHashSet<_> = block.region().into_iter().flat_map(Region::blocks).filter_map(written).collect();
        out.extend((0..=taken.len()).map(|number| format!("^bb{number}")).find(|name| !taken.contains(name.as_str())));
    }

    fn nested_op(&self, op: Op<'_>) -> Option<String> {
        let comparison = self.comparison;
        let op = comparison.survivor(comparison.original(op)?)?;
        let (above, beside) = comparison.travelling_comments(op);
        let text = self.render(op)?;
        let text = beside.into_iter().fold(text, |text, comment| format!("{text} {comment}"));
        Some(above.into_iter().chain([text]).collect::<Vec<_>>().join("\n"))
    }

    fn lists_predecessors(&self) -> bool {
        false
    }

    fn keeps_terminator(&self, op: Op<'_>) -> bool {
        let comparison = self.comparison;
        let holds_comments = comparison.kept_span(op).is_some_and(|span| !comparison.comments_in(span).is_empty());
        holds_comments || comparison.travelling_comments(op) != Default::default()
    }
}
