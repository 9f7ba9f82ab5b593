//! Cuts a unit into pieces that are parsed on their own, each inside the headers of the ops around it.

use std::ops::Range;

use ir::{Op, OpStatus};
use itertools::Itertools;

use crate::{TextEdit, Unit};

pub(super) struct Piece<'a> {
    unit: Unit<'a>,
    start: Cut,
    end: Cut,
}

/// The start of a line on which a statement starts.
#[derive(Clone)]
struct Cut {
    offset: usize,
    /// For each op around it, innermost first: its text up to and including the open brace, and from the closing one.
    around: Vec<[Range<usize>; 2]>,
}

/// How many ops are tried for a cut.
const MAX_TRIES: usize = 64;

impl<'a> Piece<'a> {
    /// Pieces of about `step` bytes that hold all of `span`.
    pub fn covering(unit: Unit<'a>, span: Range<usize>, step: usize) -> Vec<Piece<'a>> {
        let edge = |offset| Cut { offset, around: Vec::new() };
        let len = unit.text.len_bytes();
        let may_cut = len > step && unit.program.has_paired_braces();
        let before = |offset| may_cut.then(|| Cut::before(unit, offset)).flatten();
        let after = unit.ops_starting_in(span.end..len).take(MAX_TRIES).filter_map(|op| Cut::at(unit, op));
        let last = after.filter(|_| may_cut).find(|cut| cut.offset > span.end).unwrap_or_else(|| edge(len));
        let inner = span.clone().step_by(step).skip(1).filter_map(before);
        let cuts = [before(span.start).unwrap_or_else(|| edge(0))].into_iter().chain(inner).chain([last]);
        let rising = cuts.coalesce(|a, b| if a.offset < b.offset { Err((a, b)) } else { Ok(a) });
        rising.tuple_windows().map(|(start, end)| Piece { unit, start, end }).collect()
    }

    /// The document's edits, given how to format a text.
    pub fn edits(&self, format: impl Fn(&str) -> Vec<TextEdit>) -> Vec<TextEdit> {
        let Piece { unit, start, end } = self;
        unit.check_cancelled();
        let line = |span: &Range<usize>| format!("{}\n", unit.slice(span.clone()));
        let mut text: String = start.around.iter().rev().map(|[header, _]| line(header)).collect();
        let lead = text.len();
        text += &unit.slice(start.offset..end.offset);
        let own = lead..text.len() + usize::from(end.around.is_empty());
        text.extend(end.around.iter().map(|[_, trailer]| line(trailer)));
        let place = |offset: usize| unit.start + start.offset + offset - lead;
        let edits = format(&text).into_iter().filter(|edit| own.contains(&edit.range.start));
        edits.map(|edit| TextEdit { range: place(edit.range.start)..place(edit.range.end), ..edit }).collect()
    }
}

impl Cut {
    /// A cut at or shortly before `offset`.
    fn before(unit: Unit<'_>, offset: usize) -> Option<Cut> {
        let directive =
            unit.program.directives().first_after(offset.saturating_sub(1)).filter(|span| span.start <= offset);
        if let Some(offset) = directive.and_then(|span| unit.line_led_by(span.start)) {
            return Some(Cut { offset, around: Vec::new() });
        }
        let earlier = std::iter::successors(unit.program.op_before(offset), |op| op.previous().or(op.parent()));
        earlier.take(MAX_TRIES).find_map(|op| Cut::at(unit, op))
    }

    /// Where a broken op ends is a guess, so there is no cut near one.
    fn at(unit: Unit<'_>, op: Op<'_>) -> Option<Cut> {
        let is_sound = |op: Op<'_>| op.status() != OpStatus::Broken;
        let offset = unit.line_led_by(unit.program.op_span(op)?.start)?;
        op.self_and_ancestors().chain(op.previous()).all(is_sound).then_some(())?;
        let written = op.self_and_ancestors().take_while(|inner| inner.parent() != Some(unit.module().root()));
        let around = written.map(|inner| {
            let outer = unit.program.op_span(inner.parent()?)?;
            let region = unit.program.region_span(inner.parent_region()?)?;
            Some([unit.line_led_by(outer.start)?..region.start + 1, region.end - 1..outer.end])
        });
        Some(Cut { offset, around: around.collect::<Option<_>>()? })
    }
}
