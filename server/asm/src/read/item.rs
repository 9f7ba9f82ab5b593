//! One item while it is being read, with the work that waits until its text has been parsed.

use std::ops::Range;

use ir::{Attr, Code, Failure, Ir, OpId, ValueId};
use ropey::RopeSlice;

use super::{
    body::DeferredBody,
    edit::line_start,
    op_parser::{CurrentOp, OpParser},
    scopes::{Scopes, Unbound, Watermark},
    source::{DefaultDialect, Offset, ReadError, Source},
};
use crate::{Environment, Parser};

pub(super) struct Reading {
    pub ir: Box<Ir>,
    pub source: Source,
    pub scopes: Scopes,
    pub pending: Pending,
}

#[derive(Default)]
pub(super) struct Pending {
    pub operands: Vec<Unbound>,
    /// The uses of location aliases that are defined further down.
    pub locations: Vec<(Located, Box<str>, Offset)>,
    pub bodies: Vec<DeferredBody>,
    /// Whether the unit's braces pair up, so that a body ends at its matching brace.
    pub trust_braces: bool,
    /// Whether a brace was found to have no partner.
    pub unpaired_brace: bool,
    /// Whether reading stopped at the limit on nesting.
    pub gave_up: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(OpId),
    Argument(ValueId),
}

/// A stretch of a unit's text that starts at the start of a line, or where that no longer matters.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub text: &'a str,
    /// Where the text starts in the unit.
    pub base: usize,
    /// Where the item that is being read starts in the unit.
    pub item_base: usize,
}

/// A guess at how much text an op takes, for sizing tables. Huge constants make it too low, hence the cap.
const BYTES_PER_OP: usize = 48;
const LONG_ITEM_OPS: usize = 1000;
const MAX_RESERVED_OPS: usize = 1 << 16;

impl Reading {
    /// Makes room for about `bytes` bytes of text.
    pub fn new(mut ir: Box<Ir>, bytes: usize, by_indent: bool) -> Reading {
        let ops = (bytes / BYTES_PER_OP).min(MAX_RESERVED_OPS) + 8;
        ir.reserve(ops);
        let source = Source::with_capacity(ops, by_indent);
        let pending = Pending { operands: Vec::with_capacity(2 * ops), ..Pending::default() };
        Reading { ir, scopes: Scopes::with_capacity(&source, ops), source, pending }
    }

    /// Reads an item of about `bytes` bytes. If its braces do not pair up, reads it again by indentation.
    pub fn with_retry(bytes: usize, mut empty: impl FnMut() -> Box<Ir>, mut read: impl FnMut(&mut Reading)) -> Reading {
        let mut attempt = |by_indent| {
            let mut reading = Reading::new(empty(), bytes, by_indent);
            read(&mut reading);
            reading
        };
        let strict = attempt(false);
        if strict.pending.unpaired_brace && !strict.pending.gave_up { attempt(true) } else { strict }
    }

    /// A parser for the ops in a range of the window's text.
    pub fn parser<'a>(
        &'a mut self,
        environment: &'a Environment,
        window: Window<'a>,
        Range { start, end: limit }: Range<usize>,
    ) -> OpParser<'a> {
        OpParser {
            parser: Parser::within(window.text, environment, window.base, start),
            item: self,
            origin: window.base as Offset - window.item_base as Offset,
            limit,
            scanned: 0,
            region_ends: syntax::RegionEnds::default(),
            op: CurrentOp::outermost(DefaultDialect::Named("builtin"), 0),
        }
    }

    /// Binds the names that were read since `since`.
    pub fn bind(&mut self, environment: &Environment, since: Watermark) {
        let operands = std::mem::take(&mut self.pending.operands);
        self.scopes.bind_all(&mut self.ir, &mut self.source, since, &operands);
        if self.pending.gave_up {
            // The definitions may be in the text that was skipped.
            self.source.placeholders.clear();
            self.source.errors.retain(|error| error.failure.code != Code::UndefinedBlock);
        }
        for (target, alias, at) in std::mem::take(&mut self.pending.locations) {
            let alias = environment.aliases.get(format!("#{alias}").as_str());
            match alias.map(|alias| alias.value.clone()) {
                Some(Some(location)) if crate::parse::is_location(&location) => target.set(&mut self.ir, location),
                Some(Some(other)) => {
                    self.report_at(
                        at,
                        Failure::new(Code::InvalidAttribute, format_args!("expected location, but found '{other}'")),
                    );
                }
                Some(None) => {}
                None => {
                    self.report_at(at, Failure::new(Code::UndefinedAlias, "operation location alias was never defined"))
                }
            }
        }
    }

    pub fn finish(mut self) -> (Box<Ir>, Source) {
        // Shrinking copies, and the spare pages of a long item were never touched. Its scopes are slow to find again.
        if self.ir.op_slots() < LONG_ITEM_OPS {
            self.ir.shrink_to_fit();
        } else {
            self.source.scopes = Some(Box::new(self.scopes));
        }
        (self.ir, self.source)
    }

    fn report_at(&mut self, at: Offset, failure: Failure) {
        self.source.errors.push(ReadError { anchor: at, span: at..at, related: None, failure });
    }
}

impl Window<'_> {
    /// Where a window must start for the text from `offset` on to be read as it is in the whole unit.
    pub fn start_for(text: RopeSlice<'_>, offset: usize) -> usize {
        let (line, far) = (line_start(text, offset), offset.saturating_sub(syntax::MAX_COLUMN + 1));
        if line < far { text.char_to_byte(text.byte_to_char(far)) } else { line }
    }
}

impl Located {
    pub fn set(self, ir: &mut Ir, location: Attr) {
        match self {
            Located::Op(op) => ir.set_location(op, location),
            Located::Argument(argument) => ir.set_argument_location(argument, location),
        }
    }
}
