//! An open text and its units, kept in step through edits.

use std::{borrow::Cow, ops::Range};

use asm::{Environment, PARALLEL_BYTES};
use ods::Registry;
use rayon::prelude::*;
use ropey::{Rope, RopeSlice};

use crate::{
    Cancellation, Levels,
    unit::{Analysis, Unit},
};

/// One MLIR file. All offsets are bytes of its text.
pub struct Document {
    text: Rope,
    /// What each unit is read with.
    environment: Environment,
    levels: Levels,
    /// Each unit's start and analysis. The units tile the text, and there is at least one.
    units: Vec<(usize, Analysis)>,
    /// Where the text was last edited.
    focus: usize,
}

impl Document {
    pub fn new(text: &str, registry: &'static Registry) -> Document {
        let environment = Environment::new(registry, true);
        let (units, text) = beside(text, || read_units(text, 0, &environment), || Rope::from(text));
        Document { text, environment, levels: Levels::default(), units, focus: 0 }
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// The text in one piece, which is a copy unless it is short.
    pub fn flat_text(&self) -> Cow<'_, str> {
        Cow::from(&self.text)
    }

    pub fn registry(&self) -> &'static Registry {
        self.environment.registry
    }

    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// Where the text was last edited.
    pub fn focus(&self) -> usize {
        self.focus
    }

    /// The flag that stops the queries on this document.
    pub fn cancellation(&self) -> &Cancellation {
        &self.environment.cancellation
    }

    pub fn units(&self) -> impl DoubleEndedIterator<Item = Unit<'_>> + ExactSizeIterator {
        (0..self.units.len()).map(|index| self.unit(index))
    }

    pub(crate) fn doubtful_units(&self) -> impl Iterator<Item = Unit<'_>> {
        (0..self.units.len()).filter(|&index| self.units[index].1.may_have_errors()).map(|index| self.unit(index))
    }

    /// The unit that holds `offset`.
    pub fn unit_at(&self, offset: usize) -> Unit<'_> {
        self.unit(self.unit_index(offset))
    }

    /// The units that `range` touches.
    pub fn units_in(&self, range: &Range<usize>) -> impl Iterator<Item = Unit<'_>> + use<'_> {
        (self.unit_index(range.start)..=self.unit_index(range.end)).map(|index| self.unit(index))
    }

    /// Takes new settings. Other definitions make it read everything again.
    pub fn configure(&mut self, registry: &'static Registry, levels: Levels) {
        self.levels = levels;
        if !std::ptr::eq(self.registry(), registry) {
            self.environment.registry = registry;
            self.units = read_units(&Cow::from(&self.text), 0, &self.environment);
        }
    }

    /// Replaces the whole text. Only what differs is read again.
    pub fn set_text(&mut self, new: &str) {
        let mut prefix = 0;
        for chunk in self.text.chunks() {
            let same = common_prefix(chunk.as_bytes(), &new.as_bytes()[prefix..]);
            prefix += same;
            if same < chunk.len() {
                break;
            }
        }
        let prefix = new.floor_char_boundary(prefix);
        let (mut old_end, mut new_end) = (self.text.len_bytes(), new.len());
        let rest = self.text.byte_slice(prefix..);
        for chunk in rest.chunks_at_byte(rest.len_bytes()).0.reversed() {
            let same = common_suffix(chunk.as_bytes(), &new.as_bytes()[prefix..new_end]);
            (old_end, new_end) = (old_end - same, new_end - same);
            if same < chunk.len() {
                break;
            }
        }
        let rounding = new.ceil_char_boundary(new_end) - new_end;
        self.edit(prefix..old_end + rounding, &new[prefix..new_end + rounding]);
    }

    /// Replaces the bytes in `range`, whose ends lie between characters.
    pub fn edit(&mut self, range: Range<usize>, new: &str) {
        if range.is_empty() && new.is_empty() {
            return;
        }
        let edit = asm::Edit::new(self.text.slice(..), range.clone(), new);
        let (first, last) = (self.unit_index(edit.lines().start), self.unit_index(edit.lines().end));

        let start = self.text.byte_to_char(range.start);
        self.text.remove(start..self.text.byte_to_char(range.end));
        self.text.insert(start, new);
        self.focus = range.start;
        for (start, _) in &mut self.units[last + 1..] {
            *start = *start + new.len() - range.len();
        }

        if [&edit.old_lines, &edit.new_lines].iter().any(|lines| lines.lines().any(syntax::is_unit_marker)) {
            // A unit whose marker is gone joins the one before it.
            let first = first.saturating_sub(1);
            let span = self.units[first].0..self.unit_span(last).end;
            let mut units = read_units(&Cow::from(self.text.byte_slice(span.clone())), span.start, &self.environment);
            // Only the document's first unit may be empty.
            let skipped = usize::from(first > 0 && units.get(1).is_some_and(|&(start, _)| start == span.start));
            self.units.splice(first..=last, units.drain(skipped..));
            return;
        }
        let span = self.unit_span(first);
        self.units[first].1.update(self.text.byte_slice(span.clone()), &edit.from(span.start));
    }

    fn unit(&self, index: usize) -> Unit<'_> {
        let (start, analysis) = &self.units[index];
        Unit::new(*start, self.text.byte_slice(self.unit_span(index)), analysis)
    }

    fn unit_span(&self, index: usize) -> Range<usize> {
        self.units[index].0..self.units.get(index + 1).map_or(self.text.len_bytes(), |(next, _)| *next)
    }

    fn unit_index(&self, offset: usize) -> usize {
        self.units.partition_point(|(start, _)| *start <= offset).saturating_sub(1)
    }
}

/// Visits the units of a text that will not be edited, in parallel, and collects the results in order.
///
/// The last unit is not freed if `is_last_work` says that the process is about to end.
pub fn map_units<T: Send>(
    text: &str,
    registry: &'static Registry,
    is_last_work: bool,
    visit: impl Fn(Unit<'_>) -> T + Sync,
) -> Vec<T> {
    in_parallel(text, |span| {
        let own = &text[span.clone()];
        let (analysis, lines) = with_lines(own, || Analysis::read(own, Environment::new(registry, true)));
        let result = visit(analysis.view(span.start, lines));
        if is_last_work && span.end == text.len() {
            std::mem::forget(analysis);
        }
        result
    })
}

/// Counts the characters and lines of a text while `read` runs.
pub fn with_lines<T>(text: &str, read: impl FnOnce() -> T) -> (T, RopeSlice<'_>) {
    beside(text, read, || text.into())
}

/// Does two pieces of work on a text, in parallel if it is long. The first stays on this thread, which has its caches.
fn beside<A, B: Send>(text: &str, first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    if text.len() < PARALLEL_BYTES {
        return (first(), second());
    }
    let mut other = None;
    let own = rayon::in_place_scope(|scope| {
        scope.spawn(|_| other = Some(second()));
        first()
    });
    (own, other.expect("the scope has ended"))
}

fn read_units(text: &str, base: usize, environment: &Environment) -> Vec<(usize, Analysis)> {
    in_parallel(text, |span| (base + span.start, Analysis::read(&text[span], environment.without_aliases())))
}

fn in_parallel<T: Send>(text: &str, read: impl Fn(Range<usize>) -> T + Sync + Send) -> Vec<T> {
    let units = syntax::units(text);
    if text.len() < PARALLEL_BYTES || units.len() == 1 {
        units.into_iter().map(read).collect()
    } else {
        units.into_par_iter().map(read).collect()
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    if b.starts_with(a) { a.len() } else { a.iter().zip(b).take_while(|(a, b)| a == b).count() }
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    if b.ends_with(a) { a.len() } else { a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count() }
}
