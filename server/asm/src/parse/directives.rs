//! Where the alias definitions and the metadata between a unit's outermost ops stand.

use std::ops::Range;

/// A file with locations has a directive for each op. Edits mostly fall between the same two of them, so the move of
/// all that follow is only noted.
#[derive(Clone, Default)]
pub struct Directives {
    spans: Vec<Range<usize>>,
    /// The spans from this index on have moved by `moved_by`.
    first_moved: usize,
    moved_by: isize,
}

impl Directives {
    pub fn get(&self, index: usize) -> Option<Range<usize>> {
        let span = self.spans.get(index)?;
        Some(if index < self.first_moved { span.clone() } else { moved(span, self.moved_by) })
    }

    /// In source order.
    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        (0..).map_while(|index| self.get(index))
    }

    /// The first directive that ends after `offset`.
    pub fn first_after(&self, offset: usize) -> Option<Range<usize>> {
        self.get(self.count_while(|span| span.end <= offset))
    }

    /// How many directives start before `offset`.
    pub(crate) fn count_before(&self, offset: usize) -> usize {
        self.count_while(|span| span.start < offset)
    }

    /// Appends a directive to a list that has not moved, and returns its index.
    pub(crate) fn push(&mut self, span: Range<usize>) -> usize {
        self.spans.push(span);
        self.spans.len() - 1
    }

    /// Moves the directives that start at or after `from`.
    pub(crate) fn shift(&mut self, from: usize, delta: isize) {
        let first = self.count_before(from);
        let (between, by) = match first < self.first_moved {
            true => (first..self.first_moved, -self.moved_by),
            false => (self.first_moved..first, self.moved_by),
        };
        self.spans[between].iter_mut().for_each(|span| *span = moved(span, by));
        (self.first_moved, self.moved_by) = (first, self.moved_by + delta);
    }

    /// How many leading directives pass `test`.
    fn count_while(&self, test: impl Fn(&Range<usize>) -> bool) -> usize {
        let (settled, later) = self.spans.split_at(self.first_moved);
        settled.partition_point(&test) + later.partition_point(|span| test(&moved(span, self.moved_by)))
    }
}

fn moved(span: &Range<usize>, by: isize) -> Range<usize> {
    span.start.wrapping_add_signed(by)..span.end.wrapping_add_signed(by)
}
