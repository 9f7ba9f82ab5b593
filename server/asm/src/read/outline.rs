//! Reads a whole unit: first its outline, with the aliases and the metadata, and then all bodies in parallel.

use std::ops::Range;

use ir::{Attr, BlockId, Code, Failure, InsertionPoint, ItemId, Module, OpName, Resource};
use rayon::prelude::*;

use super::{
    MAX_UNIT_SIZE, Program, Sources,
    body::{DeferredBody, read_body},
    item::{Reading, Window},
    op_parser::OpParser,
    open_braces,
    region::{Closer, Stop},
    scopes::Watermark,
    source::ReadError,
};
use crate::{Alias, Environment};

/// With less text than this, starting threads costs more than it saves.
pub const PARALLEL_BYTES: usize = 64 << 10;

/// What may stand between the outermost ops.
enum Directive {
    /// A broken definition has no value.
    Alias(Box<str>, Option<Attr>),
    Metadata(Vec<Resource>),
    Nothing,
}

impl Program {
    /// Reads one unit. `environment` has no aliases yet.
    pub fn read(text: &str, environment: Environment) -> Program {
        let is_too_long = text.len() > MAX_UNIT_SIZE;
        let text = if is_too_long { "" } else { text };
        let name = environment.registry.op("builtin.module").unwrap_or_else(|| OpName::unregistered("builtin.module"));
        let mut program = Program {
            module: Module::new(name, environment.cancellation.clone()),
            environment,
            sources: Sources::default(),
            open_braces: open_braces(text),
        };
        let (empty, top_level) = (program.module.take(ItemId::OUTLINE), program.module.top_level());
        let mut reading = Reading::with_retry(0, || empty.clone(), |reading| program.outline(reading, text, top_level));
        reading.bind(&program.environment, Watermark::default());
        if is_too_long {
            let failure = Failure::new(Code::Limit, format_args!("the text is longer than {MAX_UNIT_SIZE} bytes"));
            reading.source.errors.push(ReadError { anchor: 0, span: 0..0, related: None, failure });
        }
        program.read_bodies(&mut reading, Window { text, base: 0, item_base: 0 });
        let (outline, source) = reading.finish();
        program.put(outline, source);
        program
    }

    /// Reads the bodies that were skipped in a window of the outline, and returns their items.
    pub(super) fn read_bodies(&mut self, outline: &mut Reading, window: Window<'_>) -> Vec<ItemId> {
        let bodies = std::mem::take(&mut outline.pending.bodies);
        let items: Vec<_> = bodies.iter().map(|_| self.module.reserve_item()).collect();
        for (body, &item) in bodies.iter().zip(&items) {
            outline.ir.set_body(body.region, item);
        }
        let regions = &outline.source.regions;
        let read = |(DeferredBody { region, header }, &item)| {
            self.environment.cancellation.check();
            let (start, end) = (regions.get(region).start as usize, regions.get(region).end as usize);
            let own = Window { text: &window.text[..end - window.base], item_base: start, ..window };
            let threads = (rayon::current_num_threads() * (end - start)).div_ceil(window.text.len());
            read_body(self, own, start - window.base, (item, region), header, threads)
        };
        let read: Vec<_> = if window.text.len() < PARALLEL_BYTES || bodies.len() < 2 {
            bodies.into_iter().zip(&items).map(read).collect()
        } else {
            bodies.into_par_iter().zip(&items).map(read).collect()
        };
        for (ir, source) in read {
            self.put(ir, source);
        }
        items
    }

    fn outline(&mut self, reading: &mut Reading, text: &str, top_level: BlockId) {
        self.environment = self.environment.without_aliases();
        self.module.resources.clear();
        reading.pending.trust_braces = self.has_paired_braces();
        let (mut at, mut seen) = (text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len(), 0);
        loop {
            // A parser borrows the aliases, so each definition takes a new one.
            let mut parser = reading.parser(&self.environment, Window { text, base: 0, item_base: 0 }, at..text.len());
            parser.scanned = seen;
            let Some((span, directive)) = parser.ops_and_directive(top_level) else { return };
            (at, seen) = (span.end, parser.seen());
            let index = self.environment.directives.push(span);
            match directive {
                Directive::Alias(name, value) => {
                    _ = self.environment.aliases.entry(name).or_insert(Alias { directive: index, value })
                }
                Directive::Metadata(resources) => self.module.resources.extend(resources),
                Directive::Nothing => {}
            }
        }
    }
}

impl OpParser<'_> {
    /// Whether an alias definition or the file's metadata comes next.
    pub(super) fn at_directive(&self) -> bool {
        matches!(self.peek(), b'#' | b'!' | b'^') || self.at("{-#")
    }

    /// Reads outermost ops up to and including the next directive, if there is one.
    fn ops_and_directive(&mut self, block: BlockId) -> Option<(Range<usize>, Directive)> {
        while self.stop(Closer::Limit) != Some(Stop::End) {
            if self.at_directive() {
                let start = self.offset();
                let directive = self.directive(start);
                return Some((start..self.last_end(), directive));
            }
            let op = self.op();
            self.item.ir.insert_op(op, InsertionPoint::End(block));
        }
        None
    }

    fn directive(&mut self, start: usize) -> Directive {
        let (sigil, name) = (self.peek(), self.token());
        let alias = |value| Directive::Alias(name.into(), value);
        let read = match sigil {
            b'{' => self.file_metadata().map(Directive::Metadata),
            b'^' => Err(self.stray()),
            _ => self.alias_definition().map(Some).map(alias),
        };
        read.unwrap_or_else(|failure| {
            self.report(start, start..start + 1, failure);
            let end = self.end_of_broken_directive(start, sigil);
            self.scanned = self.scanned.max(syntax::line_end(self.text(), end + 1) + 1);
            self.seek(end);
            if matches!(sigil, b'#' | b'!') { alias(None) } else { Directive::Nothing }
        })
    }

    /// Metadata ends with its marker. Anything else lasts as long as the lines are indented deeper or close a bracket.
    fn end_of_broken_directive(&self, start: usize, sigil: u8) -> usize {
        let text = self.text();
        if sigil == b'{' {
            return text[start..].find("#-}").map_or(text.len(), |marker| start + marker + 3);
        }
        let indent = syntax::indent_at(text, start);
        let mut end = syntax::line_end(text, start);
        while end < text.len() {
            let next = &text[end + 1..syntax::line_end(text, end + 1)];
            let code = next.trim_ascii_start();
            if !code.starts_with(['}', ']', ')', '>']) && (next.len() - code.len() <= indent || code.is_empty()) {
                break;
            }
            end += 1 + next.len();
        }
        end
    }
}
