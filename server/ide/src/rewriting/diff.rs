//! Finds the edits for a region whose text stays: which labels and ops keep their place, go, or come.

use std::ops::Range;

use ir::{Block, Handle, Op, Region};
use rustc_hash::FxHashMap;

use super::{Comparison, Form, tokens};
use crate::TextEdit;

/// What a region's text is a sequence of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry<'a> {
    Label(Block<'a>),
    Op(Op<'a>),
}

/// An entry of the original text.
struct Written<'a> {
    entry: Entry<'a>,
    span: Range<usize>,
}

impl<'a> Comparison<'a> {
    pub(super) fn edit_region(&self, region: Region<'a>, edits: &mut Vec<TextEdit>) -> Option<()> {
        let old = self.written_entries(self.unit.module().get(region.key()));
        let new = self.entries(region);
        let places: FxHashMap<_, _> = old.iter().enumerate().map(|(place, old)| (old.entry, place)).collect();
        let kept = increasing(new.iter().map(|&entry| places.get(&entry).copied().filter(|_| self.is_kept(entry))));
        let (mut old_from, mut new_from) = (0, 0);
        for (new_at, old_at) in kept.into_iter().chain([(new.len(), old.len())]) {
            let (gone, come) = (&old[old_from..old_at], &new[new_from..new_at]);
            if !gone.is_empty() {
                self.replace(gone, come, edits)?;
            } else if !come.is_empty() {
                edits.push(self.insertion(come, old_at.checked_sub(1).map(|before| &old[before]), old.get(old_at))?);
            }
            match new.get(new_at) {
                Some(&Entry::Op(op)) => self.edit_op(op, edits)?,
                Some(&Entry::Label(block)) => self.rename_definitions(block.arguments(), edits),
                None => {}
            }
            (old_from, new_from) = (old_at + 1, new_at + 1);
        }
        Some(())
    }

    /// Edits the text of an op that is not printed again.
    pub(super) fn edit_op(&self, op: Op<'a>, edits: &mut Vec<TextEdit>) -> Option<()> {
        let (program, old) = (self.unit.program, self.original(op)?);
        if op.key().item != self.new.key().item {
            return Some(());
        }
        self.rename_definitions(op.results(), edits);
        for (index, (before, after)) in old.operands().zip(op.operands()).enumerate() {
            let after = after.resolved();
            if (before.resolved() != after || self.names.values.contains_key(&after.id()))
                && let Some(name) = program.operand_span(old, index)
            {
                let rest = self.unit.slice(name.end..name.end + 16);
                let number =
                    rest.strip_prefix('#').map_or(0, |rest| 1 + rest.bytes().take_while(u8::is_ascii_digit).count());
                edits.push(TextEdit { range: name.start..name.end + number, text: self.spell(after) });
            }
        }
        for (span, block) in program.successor_spans(old) {
            let renamed = block.and_then(|block| self.names.blocks.get(&block.id()));
            edits.extend(renamed.map(|name| TextEdit { range: span, text: name.clone() }));
        }
        for (before, after) in old.regions().zip(op.regions()) {
            if after.key().item == op.key().item && program.region_span(before).is_some() {
                let unlabelled = before.entry().filter(|&entry| program.block_span(entry).is_none());
                self.rename_definitions(unlabelled.and(after.entry()).into_iter().flat_map(Block::arguments), edits);
                self.edit_region(after, edits)?;
            }
        }
        Some(())
    }

    fn rename_definitions(&self, values: impl Iterator<Item = ir::Value<'a>>, edits: &mut Vec<TextEdit>) {
        for value in values {
            if let Some(name) = self.names.values.get(&value.id())
                && let Some(name) =
                    name.strip_suffix("#0").or(Some(name).filter(|name| !name.contains('#')).map(String::as_str))
                && let Some(range) = self.unit.program.value_span(self.unit.module().get(value.key()))
            {
                edits.push(TextEdit { range, text: name.to_owned() });
            }
        }
    }

    /// Puts each entry that comes in the place of the one it follows from, or else of the next that goes.
    fn replace(&self, gone: &[Written<'a>], mut come: &[Entry<'a>], edits: &mut Vec<TextEdit>) -> Option<()> {
        let heirs: FxHashMap<_, _> =
            come.iter().enumerate().filter_map(|(at, &entry)| Some((self.predecessor(entry)?, at))).collect();
        let mut placed = 0;
        for (index, old) in gone.iter().enumerate() {
            let until = if index + 1 == gone.len() {
                placed + come.len()
            } else {
                heirs.get(&old.entry).map_or(0, |at| at + 1)
            };
            let own;
            (own, come) = come.split_at(until.saturating_sub(placed));
            placed += own.len();
            self.replace_one(old, own, edits)?;
        }
        Some(())
    }

    fn replace_one(&self, old: &Written<'a>, new: &[Entry<'a>], edits: &mut Vec<TextEdit>) -> Option<()> {
        let Range { start, end } = old.span;
        let mut lines = self.render_all(new, old.entry, start)?;
        let mut comments = self.stranded_comments(old.entry, old.span.clone());
        let mut changes = Vec::new();
        if let (Entry::Op(op), Some(Entry::Op(heir))) = (old.entry, new.last())
            && op.name() == heir.name()
            && comments.is_empty()
            && let Some(text) = lines.pop()
        {
            changes = self.changes_within_layout(op, start..end, &text);
        } else if let Some(Entry::Label(_)) = new.last() {
            // A label is outdented from the line break before it, so both are placed together.
            let text = comments.into_iter().chain(lines).collect::<Vec<_>>().join("\n");
            edits.push(TextEdit { range: start..end, text: self.placed(&text, start) });
            return Some(());
        } else if let Some(text) = lines.pop() {
            changes.push((0..end - start, self.placed(&text, start)));
        } else if comments.is_empty() {
            edits.push(TextEdit { range: self.with_its_space(start..end), text: String::new() });
            return Some(());
        } else {
            let last = if self.unit.line_trailer(end).is_some_and(|rest| rest.trim().is_empty()) {
                comments.pop()
            } else {
                None
            };
            changes.push((0..end - start, last.unwrap_or_default()));
        }
        let above = self.placed(&comments.into_iter().chain(lines).map(|line| line + "\n").collect::<String>(), start);
        edits.push(TextEdit { range: start..start, text: above });
        edits.extend(
            changes.into_iter().map(|(range, text)| TextEdit { range: start + range.start..start + range.end, text }),
        );
        Some(())
    }

    /// An op that is only printed again keeps its layout, up to its first region. Ranges count from the op's start.
    fn changes_within_layout(&self, op: Op<'a>, span: Range<usize>, text: &str) -> Vec<(Range<usize>, String)> {
        let Some(line_end) = text.find('\n') else { return tokens::align(&self.unit.slice(span), text) };
        let (head, body) = text.split_at(line_end);
        let brace = op.regions().filter_map(|region| self.unit.program.region_span(region)).map(|it| it.start).min();
        let Some(brace) = brace.filter(|_| head.ends_with('{')) else {
            return vec![(0..span.len(), self.placed(text, span.start))];
        };
        let mut changes = tokens::align(&self.unit.slice(span.start..brace + 1), head);
        changes.push((brace + 1 - span.start..span.len(), self.placed(body, span.start)));
        changes
    }

    /// New entries between two that stay, of which there is at least one.
    fn insertion(
        &self,
        new: &[Entry<'a>],
        before: Option<&Written<'a>>,
        after: Option<&Written<'a>>,
    ) -> Option<TextEdit> {
        let is_op = |written: &&Written<'_>| matches!(written.entry, Entry::Op(_));
        if let Some(next) = after.filter(|next| is_op(next) || before.is_none()) {
            let at = next.span.start;
            let lines = self.render_all(new, next.entry, at)?.into_iter().map(|line| line + "\n");
            return Some(TextEdit { range: at..at, text: self.placed(&lines.collect::<String>(), at) });
        }
        let previous = before?;
        let (start, end) = (previous.span.start, previous.span.end);
        let at = end + self.unit.line_trailer(end).map_or(0, |rest| rest.trim_end_matches('\r').len());
        let lines = self
            .render_all(new, previous.entry, start)?
            .into_iter()
            .map(|line| self.placed(&format!("\n{line}"), start));
        Some(TextEdit { range: at..at, text: lines.collect() })
    }

    /// The whole lines if nothing else is on them, and otherwise the spaces that follow too.
    fn with_its_space(&self, span: Range<usize>) -> Range<usize> {
        let rest = self.unit.line_trailer(span.end).filter(|rest| rest.trim_ascii().is_empty());
        match self.unit.line_led_by(span.start).zip(rest) {
            Some((start, rest)) => start..(span.end + rest.len() + 1).min(self.unit.text.len_bytes()),
            None => span.start..self.unit.after_blanks(span.end),
        }
    }

    fn is_kept(&self, entry: Entry<'a>) -> bool {
        match entry {
            Entry::Op(op) => self.kept_span(op).is_some(),
            Entry::Label(block) => same_arguments(self.unit.module().get(block.key()), block),
        }
    }

    /// The original entry in whose place a new one belongs.
    fn predecessor(&self, entry: Entry<'a>) -> Option<Entry<'a>> {
        let Entry::Op(op) = entry else { return Some(entry) };
        let named_after = self.names.predecessors.get(&op.id()).map(|&old| op.with(old));
        self.original(op).or(named_after).map(Entry::Op)
    }

    fn written_entries(&self, region: Region<'a>) -> Vec<Written<'a>> {
        let mut entries = Vec::new();
        for block in region.blocks() {
            entries.extend(self.label_span(block).map(|span| Written { entry: Entry::Label(block), span }));
            entries.extend(
                block
                    .ops()
                    .filter_map(|op| Some(Written { entry: Entry::Op(op), span: self.unit.program.op_span(op)? })),
            );
        }
        entries
    }

    /// The labels and ops that the text of a rewritten region must have.
    fn entries(&self, region: Region<'a>) -> Vec<Entry<'a>> {
        let (program, old) = (self.unit.program, self.unit.module().get(region.key()));
        let has_entry_label = old.entry().is_some_and(|entry| program.block_span(entry).is_some());
        // In generic syntax, `{}` has no block at all.
        let needs_label = region.entry().is_some_and(Block::is_empty)
            && region.parent().is_some_and(|op| self.form(op) == Form::Generic);
        let stays_implicit = |op: Op<'a>| {
            self.original(op).is_some_and(|old| program.op_span(old).is_none() && old.block() == op.block())
        };
        let mut entries = Vec::new();
        for (index, block) in region.blocks().enumerate() {
            entries.extend((index > 0 || has_entry_label || needs_label).then_some(Entry::Label(block)));
            entries.extend(block.ops().filter(|&op| !stays_implicit(op)).map(Entry::Op));
        }
        entries
    }

    /// From the `^` to the colon.
    fn label_span(&self, block: Block<'a>) -> Option<Range<usize>> {
        let program = self.unit.program;
        let start = program.block_span(block)?.start;
        let last_name = block.arguments().next_back().and_then(|argument| program.value_span(argument));
        let (from, mut depth) = last_name.map_or((start, 0), |name| (name.end, 1));
        let limit = block.first_op().and_then(|op| program.op_span(op)).map(|span| span.start);
        let text = self.unit.slice(from..limit.or(program.region_span(block.region()?).map(|span| span.end))?);
        let colon = tokens::split(&text).find(|&(_, token)| {
            depth += i32::from(token == "(") - i32::from(token == ")");
            depth == 0 && token == ":"
        });
        Some(start..from + colon.map_or(text.trim_end().len(), |(at, _)| at + 1))
    }
}

pub(super) fn same_arguments(old: Block<'_>, new: Block<'_>) -> bool {
    old.arguments().map(Handle::id).eq(new.arguments().map(Handle::id))
        && old.arguments().types().eq(new.arguments().types())
}

/// A longest run of places that increases, as pairs of an index and its place.
fn increasing(places: impl Iterator<Item = Option<usize>>) -> Vec<(usize, usize)> {
    // For each length, the candidate that ends the best run of that length; and each candidate's forerunner.
    let candidates: Vec<_> = places.enumerate().filter_map(|(index, place)| Some((index, place?))).collect();
    let (mut ends, mut forerunners) = (Vec::<usize>::new(), Vec::new());
    for (candidate, &(_, place)) in candidates.iter().enumerate() {
        let length = ends.partition_point(|&end| candidates[end].1 < place);
        forerunners.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.resize(ends.len().max(length + 1), 0);
        ends[length] = candidate;
    }
    let mut run: Vec<_> =
        std::iter::successors(ends.last().copied(), |&at| forerunners[at]).map(|at| candidates[at]).collect();
    run.reverse();
    run
}
