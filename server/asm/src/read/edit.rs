//! One replacement in a unit's text, and the lines that it touches.

use std::{borrow::Cow, ops::Range};

use ropey::RopeSlice;
use syntax::MAX_COLUMN;

pub struct Edit {
    /// The bytes that were replaced.
    pub(super) old: Range<usize>,
    /// Where the new bytes end.
    new_end: usize,
    /// The lines that the edit touched, before and after it. The far ends of a huge line may be left out.
    pub old_lines: String,
    pub new_lines: String,
    /// Where those lines start.
    lines_start: usize,
}

/// The text that may read differently after an edit.
pub(super) struct Damage {
    /// Before the edit.
    pub old: Range<usize>,
    /// How far the text after it has moved.
    pub delta: isize,
}

impl Edit {
    /// Describes the replacing of `old`, which `text` still holds.
    pub fn new(text: RopeSlice<'_>, old: Range<usize>, new: &str) -> Edit {
        let whole = line_start(text, old.start)..line_end(text, old.end);
        let around = |chars: usize| {
            let end = (text.byte_to_char(old.end) + chars).min(text.len_chars());
            let start = text.byte_to_char(old.start).saturating_sub(chars);
            text.char_to_byte(start).max(whole.start)..text.char_to_byte(end).min(whole.end)
        };
        let within = |lines: Range<usize>| {
            let old_lines = Cow::from(text.byte_slice(lines.clone())).into_owned();
            let new_lines = [&old_lines[..old.start - lines.start], new, &old_lines[old.end - lines.start..]].concat();
            Edit { old: old.clone(), new_end: old.start + new.len(), old_lines, new_lines, lines_start: lines.start }
        };
        let is_harmless =
            |near: Edit| near.is_inside_line() && syntax::is_balanced_alike(&near.old_lines, &near.new_lines);
        let is_huge = whole.len() > 4 * MAX_COLUMN && old.len() + new.len() < MAX_COLUMN;
        within(if is_huge && is_harmless(within(around(1))) { around(MAX_COLUMN) } else { whole.clone() })
    }

    /// Where the touched lines stood.
    pub fn lines(&self) -> Range<usize> {
        self.lines_start..self.lines_start + self.old_lines.len()
    }

    /// The same edit in the part of the text that starts at `start`.
    pub fn from(self, start: usize) -> Edit {
        let old = self.old.start - start..self.old.end - start;
        Edit { old, new_end: self.new_end - start, lines_start: self.lines_start - start, ..self }
    }

    pub(super) fn damage(&self) -> Damage {
        // Recovery looks at the indentation of an op's line, so the rest of a moved line is damaged too.
        let keeps_indent = syntax::indent_at(&self.old_lines, 0) == syntax::indent_at(&self.new_lines, 0);
        let end = if self.is_inside_line() && keeps_indent { self.old.end } else { self.lines().end };
        Damage { old: self.old.start..end, delta: self.new_end as isize - self.old.end as isize }
    }

    fn is_inside_line(&self) -> bool {
        !self.old_lines.contains('\n') && !self.new_lines.contains('\n')
    }
}

/// The start of the line that holds `offset`. As in MLIR, only a line feed ends a line.
pub fn line_start(text: RopeSlice<'_>, offset: usize) -> usize {
    let mut end = offset;
    while end > 0 {
        let (chunk, start, ..) = text.chunk_at_byte(end - 1);
        if let Some(newline) = memchr::memrchr(b'\n', &chunk.as_bytes()[..end - start]) {
            return start + newline + 1;
        }
        // The rope's own lines skip a long one. They also end at a lone carriage return.
        end = text.line_to_byte(text.byte_to_line(start));
    }
    0
}

/// The offset of the first line feed at or after `offset`, or the end of the text.
pub fn line_end(text: RopeSlice<'_>, offset: usize) -> usize {
    let mut from = offset;
    while from < text.len_bytes() {
        let (chunk, start, ..) = text.chunk_at_byte(from);
        if let Some(newline) = memchr::memchr(b'\n', &chunk.as_bytes()[from - start..]) {
            return from + newline;
        }
        from = start + chunk.len();
        if from < text.len_bytes() {
            from = from.max(text.line_to_byte(text.byte_to_line(from) + 1) - 1);
        }
    }
    text.len_bytes()
}
