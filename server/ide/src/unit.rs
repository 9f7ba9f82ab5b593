//! One independent section of a document: its text, its IR and what the verifier found.

use std::{borrow::Cow, ops::Range};

use asm::{Edit, Environment, Program};
use ir::{Cancellation, Module, Op};
use ropey::RopeSlice;

use crate::{Interrupted, catch, survey::Surveys, verification::Verdicts};

/// What is known of a unit's text.
pub struct Analysis {
    pub(crate) program: Program,
    pub(crate) verdicts: Verdicts,
    pub(crate) surveys: Surveys,
    /// Whether the text may hold `expected-*` comments. An edit never clears it.
    pub(crate) may_have_expectations: bool,
    /// The message of a panic while reading, after which the program is empty.
    pub(crate) crash: Option<String>,
}

/// A view of a unit. Its own offsets, like those of its [`Program`], count from its start;
/// [`Unit::place`] and [`Unit::local`] convert to and from those of the document.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub start: usize,
    pub text: RopeSlice<'a>,
    pub program: &'a Program,
    pub(crate) analysis: &'a Analysis,
}

impl Analysis {
    /// Reads and verifies one unit.
    pub fn read(text: &str, environment: Environment) -> Analysis {
        let spare = environment.without_aliases();
        let (mut program, crash) = match catch(|| Program::read(text, environment)) {
            Ok(program) => (program, None),
            Err(Interrupted::Panicked(message)) => (Program::read("", spare), Some(message)),
            Err(Interrupted::Cancelled) => Cancellation::unwind(),
        };
        if text.lines().next().is_some_and(|first| syntax::is_unit_marker(first) && first.contains("IR Dump")) {
            program.mark_as_fragment();
        }
        let (verdicts, surveys) = (Verdicts::of(program.module()), Surveys::of(program.module()));
        verdicts.failures().for_each(|(op, _)| program.set_rejected(op, true));
        Analysis { program, verdicts, surveys, may_have_expectations: mentions_expectation(text), crash }
    }

    /// Whether the unit is worth asking for its errors.
    pub fn may_have_errors(&self) -> bool {
        self.crash.is_some() || self.verdicts.failures().next().is_some() || self.program.may_have_problems()
    }

    pub fn into_program(self) -> Program {
        self.program
    }

    /// A view of this analysis of `text`, which starts at `start` of its document.
    pub fn view<'a>(&'a self, start: usize, text: impl Into<RopeSlice<'a>>) -> Unit<'a> {
        Unit::new(start, text.into(), self)
    }

    /// Follows an edit. `text` is the unit after it.
    pub(crate) fn update(&mut self, text: RopeSlice<'_>, edit: &Edit) {
        let change = self.crash.is_none().then(|| catch(|| self.program.update(text, edit)));
        let Some(Ok(change)) = change else {
            *self = Analysis::read(&Cow::from(text), self.program.environment().without_aliases());
            return;
        };
        self.verdicts.failures().for_each(|(op, _)| self.program.set_rejected(op, false));
        self.verdicts.update(self.program.module(), &change);
        self.verdicts.failures().for_each(|(op, _)| self.program.set_rejected(op, true));
        self.surveys.forget(self.program.module(), &change);
        self.may_have_expectations |= mentions_expectation(&edit.new_lines);
    }
}

fn mentions_expectation(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b"expected-").is_some()
}

impl<'a> Unit<'a> {
    pub(crate) fn new(start: usize, text: RopeSlice<'a>, analysis: &'a Analysis) -> Unit<'a> {
        Unit { start, text, program: &analysis.program, analysis }
    }

    pub fn module(self) -> &'a Module {
        self.program.module()
    }

    /// The document's range for one of the unit's.
    pub fn place(self, span: Range<usize>) -> Range<usize> {
        self.start + span.start..self.start + span.end
    }

    /// The unit's offset for one of the document's, kept within the unit.
    pub fn local(self, offset: usize) -> usize {
        offset.saturating_sub(self.start).min(self.text.len_bytes())
    }

    /// The text of a span, which is cut to the unit and to whole characters.
    pub fn slice(self, span: Range<usize>) -> Cow<'a, str> {
        let [start, end] = [span.start, span.end.max(span.start)].map(|offset| offset.min(self.text.len_bytes()));
        // Slicing the rope would count characters and lines.
        let (chunks, mut at, ..) = self.text.chunks_at_byte(start);
        let mut text = Cow::Borrowed("");
        for chunk in chunks {
            if !text.is_empty() {
                self.check_cancelled();
                text.to_mut().reserve(end - at);
            }
            text += &chunk[chunk.floor_char_boundary(start.saturating_sub(at))..chunk.floor_char_boundary(end - at)];
            at += chunk.len();
            if at >= end {
                break;
            }
        }
        text
    }

    /// The text in one piece, which is a copy unless it is short.
    pub(crate) fn flat_text(self) -> Cow<'a, str> {
        self.slice(0..self.text.len_bytes())
    }

    /// The start of the character that holds `offset`. Counting characters would scan all text before it in a view.
    pub(crate) fn char_start(self, offset: usize) -> usize {
        let continues_char = |at: usize| self.text.get_byte(at).is_some_and(|byte| byte & 0xC0 == 0x80);
        (0..=offset.min(self.text.len_bytes())).rfind(|&at| !continues_char(at)).unwrap_or(0)
    }

    /// The line that holds `offset`, without its line feed.
    pub fn line_span(self, offset: usize) -> Range<usize> {
        let offset = offset.min(self.text.len_bytes());
        asm::line_start(self.text, offset)..asm::line_end(self.text, offset)
    }

    /// The start of the line, if only blanks stand on it before `offset`.
    pub(crate) fn line_led_by(self, offset: usize) -> Option<usize> {
        let start = offset - self.text.bytes_at(offset).reversed().take_while(is_blank).count();
        (start == 0 || self.text.byte(start - 1) == b'\n').then_some(start)
    }

    /// Where the blanks at `offset` end.
    pub(crate) fn after_blanks(self, offset: usize) -> usize {
        offset + self.text.bytes_at(offset).take_while(is_blank).count()
    }

    /// The rest of the line from `offset` on, if it holds nothing but blanks and a comment.
    pub(crate) fn line_trailer(self, offset: usize) -> Option<Cow<'a, str>> {
        let next = self.after_blanks(offset);
        let next = self.slice(next..next + 2);
        let has_no_code = next.is_empty() || next == "//" || next.starts_with(['\r', '\n']);
        // Code may follow a lone carriage return.
        let rest = has_no_code.then(|| self.slice(offset..self.line_span(offset).end));
        rest.filter(|rest| !rest.trim_end().contains('\r'))
    }

    /// An op's name as written, with its quotes in generic form.
    pub fn op_name_span(self, op: Op<'_>) -> Option<Range<usize>> {
        let start = self.program.op_name_start(op)?;
        let rest = self.slice(start..(start + op.name().as_str().len() + 64).min(self.program.op_span(op)?.end));
        let len = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map_or(1, |end| end + 2),
            None => rest.find(|c: char| !is_identifier_char(c)).unwrap_or(rest.len()),
        };
        Some(start..start + len)
    }

    /// The stretches of an op's text that lie outside its regions.
    pub fn own_spans(self, op: Op<'_>) -> Vec<Range<usize>> {
        let Some(span) = self.program.op_span(op) else { return Vec::new() };
        let mut regions: Vec<_> = op.regions().filter_map(|region| self.program.region_span(region)).collect();
        regions.sort_by_key(|region| region.start);
        let starts = [span.start].into_iter().chain(regions.iter().map(|region| region.end));
        let ends = regions.iter().map(|region| region.start).chain([span.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|span| !span.is_empty()).collect()
    }

    /// The written ops that start in `span`, in source order.
    pub fn ops_starting_in(self, span: Range<usize>) -> impl Iterator<Item = Op<'a>> {
        let first = self.program.op_before(span.start).unwrap_or_else(|| self.module().root());
        let starts = first.walk_onwards().filter_map(move |op| Some((op, self.program.op_span(op)?.start)));
        starts
            .take_while(move |&(_, start)| start < span.end)
            .filter(move |&(_, start)| start >= span.start)
            .map(|(op, _)| op)
    }

    /// Stops the query if an edit is waiting. Long loops call this.
    pub fn check_cancelled(self) {
        self.module().cancellation.check();
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether `c` may continue a bare identifier.
pub(crate) fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}
