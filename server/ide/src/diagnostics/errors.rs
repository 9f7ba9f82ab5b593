//! Places the reader's and the verifier's failures in the text.
//!
//! An error starts on the line where `mlir-opt` reports it, since `expected-error` comments count on that.
//! The token at fault is underlined if it is on that line, and is a related place otherwise.

use std::{borrow::Cow, ops::Range};

use ir::{Code, Failure, Fault, Op};
use itertools::Itertools;

use super::{Diagnostic, Related, Severity};
use crate::{Unit, unit::is_identifier_char};

/// A failure and its place in the unit.
pub(crate) struct Error<'a> {
    pub span: Range<usize>,
    pub failure: Cow<'a, Failure>,
    /// The op that the failure speaks of.
    pub op: Option<Op<'a>>,
    related: Vec<(Range<usize>, Cow<'a, str>)>,
}

/// Tokens are looked for in this much of each end of an op, which leaves out the middle of huge constants.
const SEARCHED_BYTES: usize = 1 << 12;

/// Messages quote types and attributes, which may be huge.
const MAX_MESSAGE_BYTES: usize = 1 << 12;

/// All errors of a unit, in source order.
pub(crate) fn errors(unit: Unit<'_>) -> Vec<Error<'_>> {
    let module = unit.module();
    let read = unit.program.problems().into_iter().map(|problem| place(unit, problem));
    let read = read.filter(|error| !is_about_spelling(error.op, &error.failure));
    let verified = unit.analysis.verdicts.failures().filter(|(_, failure)| !failure.already_reported);
    let crashed = unit.analysis.crash.iter().map(|message| {
        let failure = Failure::new(Code::Internal, format_args!("mlir-analyzer failed to read this text: {message}"));
        Error { span: 0..0, failure: Cow::Owned(failure), op: None, related: Vec::new() }
    });
    let mut errors: Vec<_> = read.chain(crashed).collect();
    // Ids mostly follow the text, which spares the caches and the next sort.
    errors.extend(
        verified.sorted_unstable_by_key(|&(op, _)| op).map(|(op, failure)| locate(unit, module.get(op), failure)),
    );
    errors.sort_by(|a, b| {
        (a.span.start, a.span.end, &a.failure.message).cmp(&(b.span.start, b.span.end, &b.failure.message))
    });
    errors.dedup_by(|a, b| a.span == b.span && a.failure.message == b.failure.message);
    errors
}

/// Types of unknown dialects are compared as text. If two of those involved differ only in blanks, they are one
/// type to their dialect, and the error cannot be trusted.
pub(crate) fn is_about_spelling(op: Option<Op<'_>>, failure: &Failure) -> bool {
    let values = op.into_iter().flat_map(|op| op.operands().chain(op.results()));
    let types = values.flat_map(|value| [value.ty(), value.resolved().ty()]);
    let types = types.filter(|ty| !ty.is_int_or_index() && !ty.is_float()).unique().map(|ty| Cow::from(ty.to_string()));
    let texts = types.chain(failure.message.split('\'').map(Cow::from));
    let foreign = texts.filter(|text| text.ends_with('>') && text.contains(['!', '#'])).unique();
    !foreign.map(|text| text.split_whitespace().collect::<String>()).all_unique()
}

impl Error<'_> {
    pub fn diagnostic(&self, unit: Unit<'_>) -> Diagnostic {
        let message = &self.failure.message;
        let message = match message.floor_char_boundary(MAX_MESSAGE_BYTES) {
            end if end < message.len() => format!("{}… (cut)", &message[..end]),
            _ => message.clone(),
        };
        let related = self
            .related
            .iter()
            .map(|(span, message)| Related { range: unit.place(span.clone()), message: message.to_string() });
        let diagnostic =
            Diagnostic::new(Severity::Error, self.failure.code.name(), unit.place(self.span.clone()), message);
        Diagnostic { related: related.collect(), ..diagnostic }
    }
}

fn place(unit: Unit<'_>, problem: asm::Problem) -> Error<'_> {
    let mut span = visible(unit, problem.span);
    let mut related: Vec<_> = problem.related.map(|(span, message)| (span, message.into())).into_iter().collect();
    if let Fault::Stray(_) = problem.failure.fault
        && let Some(end) = end_of_earlier_line(unit, span.start)
    {
        related.push((std::mem::replace(&mut span, visible(unit, end - 1..end)), "no op can start with this".into()));
    }
    Error {
        span,
        op: problem.failure.op.map(|op| unit.module().get(op)),
        failure: Cow::Owned(problem.failure),
        related,
    }
}

/// The end of the last token before `offset`, if that is on another line.
fn end_of_earlier_line(unit: Unit<'_>, offset: usize) -> Option<usize> {
    let own = unit.line_led_by(offset).map(|start| unit.line_span(start));
    std::iter::successors(own, |line| Some(unit.line_span(line.start.checked_sub(1)?))).skip(1).find_map(|line| {
        let text = unit.slice(line.clone());
        let code = text[..syntax::comments(&text).next().map_or(text.len(), |comment| comment.start)].trim_ascii_end();
        (!code.trim_start_matches('\u{feff}').is_empty()).then(|| line.start + code.len())
    })
}

fn locate<'a>(unit: Unit<'a>, verified: Op<'a>, failure: &'a Failure) -> Error<'a> {
    let op_of = |key: Option<_>| key.and_then(|key| live_op(unit, key)).unwrap_or(verified);
    let op = op_of(failure.op);
    let symbol = || (failure.code == Code::UndefinedSymbol).then(|| unresolved_symbol_span(unit, op)).flatten();
    let (name, token) = (name_span(unit, op), symbol().or_else(|| fault_span(unit, op, &failure.fault)));
    let mut related = Vec::new();
    let is_own_place = failure.op.is_none() && matches!(failure.fault, Fault::Definition(_));
    let span = match token {
        Some(token) if is_own_place || on_one_line(unit, name.start, token.start) => token,
        token => {
            related.extend(token.map(|token| (token, "this is at fault".into())));
            name
        }
    };
    related.extend(failure.notes.iter().map(|note| {
        let op = op_of(note.op);
        (fault_span(unit, op, &note.fault).unwrap_or_else(|| name_span(unit, op)), note.message.as_str().into())
    }));
    Error { span, failure: Cow::Borrowed(failure), op: Some(op), related }
}

/// A verdict that an edit did not concern may still name an op that the edit replaced.
fn live_op(unit: Unit<'_>, key: ir::Key<ir::OpId>) -> Option<Op<'_>> {
    let ir = unit.module().try_item(key.item).filter(|ir| (key.id.as_u32() as usize) < ir.op_slots())?;
    Some(Op::new(unit.module(), ir, key.id)).filter(|op| !op.is_erased())
}

/// An implicit op is reported at the op that implies it.
fn name_span(unit: Unit<'_>, op: Op<'_>) -> Range<usize> {
    op.self_and_ancestors().find_map(|op| unit.op_name_span(op)).unwrap_or(0..0)
}

fn unresolved_symbol_span(unit: Unit<'_>, op: Op<'_>) -> Option<Range<usize>> {
    let mut references = op.attrs().iter().map(|(_, attr)| attr).filter(|attr| attr.as_symbol_ref().is_some());
    let unresolved = references.find(|reference| op.find_symbol(reference).is_none())?;
    find_tokens(unit, op, &unresolved.to_string()).into_iter().next()
}

fn fault_span(unit: Unit<'_>, op: Op<'_>, fault: &Fault) -> Option<Range<usize>> {
    match fault {
        Fault::Op | Fault::Span(_) | Fault::Stray(_) => None,
        Fault::Operand(index) => unit.program.operand_span(op, *index),
        Fault::Successor(index) => unit.program.successor_spans(op).nth(*index).map(|(span, _)| span),
        Fault::Definition(value) => {
            unit.module().try_item(value.item)?;
            unit.program.value_span(unit.module().get(*value))
        }
        Fault::Attribute(name) => find_tokens(unit, op, name).into_iter().next(),
        Fault::Result(index) => {
            let ty = op.results().nth(*index)?.ty();
            let later = op.result_types().skip(index + 1).filter(|&other| other == ty).count();
            find_tokens(unit, op, &ty.to_string()).into_iter().nth_back(later)
        }
    }
}

/// Where `token` stands on its own in an op's text, after the name and outside the regions.
pub(crate) fn find_tokens(unit: Unit<'_>, op: Op<'_>, token: &str) -> Vec<Range<usize>> {
    let after_name = unit.op_name_span(op).map_or(0, |name| name.end);
    let ends = unit.own_spans(op).into_iter().flat_map(|span| {
        let head = span.start.max(after_name)..span.end.min(span.start + SEARCHED_BYTES);
        [head.clone(), span.end.saturating_sub(SEARCHED_BYTES).max(head.end)..span.end]
    });
    let mut found = Vec::new();
    for span in ends {
        let start = unit.char_start(span.start);
        let text = unit.slice(span);
        let is_joined = |c: char| is_identifier_char(c) || matches!(c, '%' | '@' | '^' | '#' | '!');
        let alone = text.match_indices(token).map(|(at, _)| at);
        let alone =
            alone.filter(|&at| !text[..at].ends_with(is_joined) && !text[at + token.len()..].starts_with(is_joined));
        found.extend(alone.map(|at| start + at..start + at + token.len()));
    }
    found
}

fn on_one_line(unit: Unit<'_>, a: usize, b: usize) -> bool {
    asm::line_end(unit.text, a.min(b)) >= a.max(b)
}

/// A span that an editor can underline: on one line, and over a whole word where the reader gave only a position.
fn visible(unit: Unit<'_>, span: Range<usize>) -> Range<usize> {
    let start = unit.char_start(span.start);
    let text = unit.slice(start..span.end.max(start + 64).min(start + SEARCHED_BYTES));
    let line = text.lines().next().unwrap_or("");
    let len = match span.end.saturating_sub(start) {
        0 | 1 => {
            let first = line.chars().next().map_or(0, char::len_utf8);
            let is_word = line.starts_with(|c| is_identifier_char(c) || matches!(c, '%' | '@' | '^' | '#' | '!'));
            if is_word {
                line[first..].find(|c| !is_identifier_char(c)).map_or(line.len(), |end| first + end)
            } else {
                first
            }
        }
        len => line.floor_char_boundary(len),
    };
    start..start + len
}
