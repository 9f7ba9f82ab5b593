//! Reads one long body on several threads, since an exported network is a single function.
//!
//! Each thread starts at a line that looks like one of the body's own ops. Its part counts only if reading the text
//! before it arrives exactly there, so a wrong guess changes nothing but the time.

use std::ops::Range;

use ir::{BlockId, InsertionPoint, Ir};
use memchr::memmem;

use super::{
    item::{Located, Reading, Window},
    names::NameId,
    op_parser::{CurrentOp, OpParser},
    region::Closer,
    scopes::Unbound,
    source::{Branch, Mention},
};
use crate::parse::Definitions;

/// A shorter part is not worth a thread. Tests have short texts.
const MIN_PART_BYTES: usize = if cfg!(debug_assertions) { 100 } else { 48 << 10 };

/// Some ops, read into the one block of an arena of their own.
struct Part {
    reading: Reading,
    block: BlockId,
    /// From the first token of its ops to the last.
    span: Range<usize>,
    seen: usize,
    definitions: Definitions,
}

impl OpParser<'_> {
    /// Reads some or all of the ops of a body's entry block, on up to `threads` threads.
    pub(super) fn ops_in_parts(&mut self, window: Window<'_>, block: BlockId, threads: usize) {
        let starts = self.likely_op_starts(threads.min(self.limit.saturating_sub(self.offset()) / MIN_PART_BYTES));
        let Some(&first) = starts.first().filter(|_| !self.item.source.by_indent) else { return };
        let (environment, item, limit) = (self.environment(), self.item.ir.item(), self.limit);
        let CurrentOp { default_dialect, depth, .. } = self.op;
        let read = |start: usize, end: usize| {
            let mut reading = Reading::new(Box::new(Ir::new(item, None)), end - start, false);
            let block = reading.ir.create_block(reading.ir.root());
            let mut parser = reading.parser(environment, window, start..limit);
            parser.op = CurrentOp::outermost(default_dialect, depth);
            parser.ops_before(block, end);
            let (span, seen, definitions) = (start..parser.last_end(), parser.seen(), parser.parser.into_definitions());
            Part { reading, block, span, seen, definitions }
        };
        let mut parts: Vec<Option<Part>> = starts.iter().map(|_| None).collect();
        rayon::in_place_scope(|scope| {
            for (index, part) in parts.iter_mut().enumerate() {
                let (start, end, read) = (starts[index], starts.get(index + 1).copied().unwrap_or(limit), &read);
                scope.spawn(move |_| *part = Some(read(start, end)));
            }
            self.ops_before(block, first);
        });
        for part in parts.into_iter().flatten() {
            let is_plain = |reading: &Reading| !reading.pending.unpaired_brace && !reading.pending.gave_up;
            let fits = self.offset() == part.span.start && is_plain(self.item) && is_plain(&part.reading);
            if !fits || !self.parser.adopt(&part.definitions) {
                return;
            }
            self.take_in(part, block);
        }
    }

    /// Where the parts after the first start: at a result name that is indented like the next op.
    fn likely_op_starts(&self, parts: usize) -> Vec<usize> {
        let (text, start) = (&self.text()[..self.limit], self.offset());
        if parts < 2 {
            return Vec::new();
        }
        let lead = format!("\n{}%", &text[syntax::line_start(text, start)..][..syntax::indent_at(text, start)]);
        let find = |part: usize| {
            let [from, to] = [part, part + 1].map(|part| start + (text.len() - start) / parts * part);
            Some(from + memmem::find(&text.as_bytes()[from..to], lead.as_bytes())? + lead.len() - 1)
        };
        (1..parts).filter_map(find).collect()
    }

    fn ops_before(&mut self, block: BlockId, end: usize) {
        while self.offset() < end && self.peek() != b'}' && self.stop(Closer::Limit).is_none() {
            let op = self.op();
            self.item.ir.insert_op(op, InsertionPoint::End(block));
        }
    }

    /// Continues as if this parser had read the part.
    fn take_in(&mut self, part: Part, block: BlockId) {
        let Reading { ir, mut source, pending, .. } = part.reading;
        let (start, seen) = (self.place(part.span.start), self.place(self.seen()));
        let own = &mut *self.item;
        let new = own.ir.append(*ir);
        for op in own.ir.ops_in(new.of(part.block)).collect::<Vec<_>>() {
            own.ir.insert_op(op, InsertionPoint::End(block));
        }
        let names = source.names.iter().map(|(_, text)| own.scopes.index.intern(&mut own.source.names, text));
        let names: Vec<_> = names.collect();
        let name = |old: NameId| names.get(old.as_u32() as usize).copied().unwrap_or(old);
        let mention = |old: Mention| Mention { name: name(old.name), ..old };
        for (op, mut place) in source.ops.iter() {
            if place.start >= start {
                place.seen_before = place.seen_before.max(seen);
            }
            own.source.ops.set(new.of(op), place);
        }
        source.values.iter().for_each(|(value, old)| own.source.values.set(new.of(value), mention(old)));
        source.blocks.iter().for_each(|(block, old)| own.source.blocks.set(new.of(block), mention(old)));
        source.uses.iter().for_each(|(at, place)| own.source.uses.set(new.of(at), place));
        source.regions.iter().for_each(|(region, place)| own.source.regions.set(new.of(region), place));
        for (old, branch) in &source.branches {
            let branch = own.source.branches.push(Branch { op: new.of(branch.op), block: None });
            own.source.labels.set(branch, mention(source.labels.get(old)));
        }
        own.source.errors.append(&mut source.errors);
        let operands = pending.operands.into_iter();
        own.pending.operands.extend(operands.map(|old| Unbound { at: new.of(old.at), name: name(old.name), ..old }));
        own.pending.locations.extend(pending.locations.into_iter().map(|(target, alias, at)| match target {
            Located::Op(op) => (Located::Op(new.of(op)), alias, at),
            Located::Argument(argument) => (Located::Argument(new.of(argument)), alias, at),
        }));
        self.scanned = self.scanned.max(part.seen);
        self.seek(part.span.end);
    }
}
