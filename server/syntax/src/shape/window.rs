//! A growing copy of the text from an op's start on, without what has no bearing on its shape.
//!
//! Comments, region bodies, and what is inside names, strings and types are left out. Ops that a program has written
//! then have few different windows.

use std::ops::Range;

use crate::split::string_end;
use crate::{indent_at, line_end, name_length};

/// So much code tells how a line begins.
const EXCERPT: usize = 96;

pub(super) struct Window<'a> {
    source: &'a str,
    text: String,
    /// Pairs of a window offset and its source offset, from which on the two texts run alike.
    anchors: Vec<(usize, usize)>,
    /// The source up to here has been copied or left out.
    copied: usize,
    reach: usize,
    indent: usize,
    /// How many lines of code the next growth adds.
    lines: usize,
    /// See [`super::OpShape::skipped`].
    pub skipped: Vec<Range<usize>>,
    /// The first string that its line does not close.
    pub unclosed_string: Option<Range<usize>>,
}

impl<'a> Window<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        let start = source.floor_char_boundary(start);
        let indent = indent_at(&source[..start], start);
        let mut text = String::with_capacity(512);
        push_line_break(&mut text, indent);
        let mut anchors = Vec::with_capacity(32);
        anchors.push((text.len(), start));
        let (skipped, unclosed_string) = (Vec::new(), None);
        Window { source, anchors, text, copied: start, reach: start, indent, lines: 1, skipped, unclosed_string }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn indent(&self) -> usize {
        self.indent
    }

    pub(super) fn reach(&self) -> usize {
        let saw_end = self.copied == self.source.len();
        self.reach.max(self.copied + usize::from(saw_end))
    }

    pub(super) fn to_source(&self, offset: usize) -> usize {
        let after = self.anchors.partition_point(|&(window, _)| window <= offset);
        let (window, source) = self.anchors[after.saturating_sub(1)];
        source + offset.saturating_sub(window)
    }

    pub(super) fn span_in_source(&self, span: &Range<usize>) -> Range<usize> {
        let end = self.to_source(span.end.saturating_sub(1)) + 1;
        let start = self.to_source(span.start).min(end);
        start..if span.is_empty() { start } else { end }
    }

    /// Whether enough code follows `offset` that more text cannot change what the parser decided there.
    pub(super) fn has_settled(&self, offset: usize) -> bool {
        let rest = self.text[offset..].trim_ascii_start();
        let enough = if rest.starts_with(['%', '^']) && !has_named_op(rest) { 32 * EXCERPT } else { EXCERPT / 2 };
        self.copied == self.source.len() || rest.len() >= enough || rest.contains('\n')
    }

    /// Adds some lines, twice as many each time, and the beginning of the line after them.
    pub(super) fn grow(&mut self) {
        let limit = self.text.len() + self.lines * 8 * EXCERPT;
        for _ in 0..self.lines {
            self.copy_line(limit);
        }
        self.copy_line(self.text.len() + EXCERPT);
        self.lines *= 2;
    }

    /// Replaces all from the brace at `open` on by a stand-in for the region, and goes on at the source offset `end`.
    pub(super) fn skip_region(&mut self, open: usize, end: usize, reach: usize) {
        self.skipped.extend(Some(self.reach()..end).filter(|unseen| !unseen.is_empty()));
        self.reach = self.reach().max(reach);
        self.text.truncate(open);
        self.anchors.retain(|&(window, _)| window <= open);
        self.text.push_str("{^");
        push_line_break(&mut self.text, self.indent);
        self.anchors.push((self.text.len(), end - 1));
        self.text.push('}');
        self.copied = end;
    }

    /// Copies up to the end of the next line with code, but stops once the window has `limit` bytes.
    fn copy_line(&mut self, limit: usize) {
        let mut has_code = false;
        while !has_code || self.text.len() < limit {
            let rest = &self.source.as_bytes()[self.copied..];
            match rest {
                [] => return,
                [b'/', b'/', ..] => {
                    self.skip_to(line_end(self.source, self.copied));
                    continue;
                }
                [b'\n', ..] if has_code => return self.copy_to(self.copied + 1),
                [b'"', ..] => self.copy_string(),
                [b'<', ..] => self.copy_angles(),
                [b'%' | b'^' | b'@' | b'#' | b'!', ..] => self.copy_name(),
                [_, others @ ..] => {
                    let is_plain =
                        |byte: &&u8| !matches!(byte, b'/' | b'\n' | b'"' | b'<' | b'%' | b'^' | b'@' | b'#' | b'!');
                    let run =
                        1 + others.iter().take(limit.saturating_sub(self.text.len() + 1)).take_while(is_plain).count();
                    self.copy_to(self.source.ceil_char_boundary(self.copied + run));
                    has_code |= !rest[..run].trim_ascii_start().is_empty();
                    continue;
                }
            }
            has_code = true;
        }
    }

    fn copy_string(&mut self) {
        let (start, end) = (self.copied, string_end(self.source.as_bytes(), self.copied));
        self.reach = self.reach.max(end + 1);
        self.copy_to(start + 1);
        if !self.source[self.copied..end].ends_with('"') {
            self.unclosed_string.get_or_insert(start..end);
        }
        if end > self.copied {
            self.skip_to(self.source.floor_char_boundary(end - 1));
        }
        self.copy_to(end);
    }

    /// One character stands for all of a name. It is a digit if the name is a number, which a letter would not continue.
    fn copy_name(&mut self) {
        let start = self.copied;
        self.copy_to(start + 1);
        self.reach = self.reach.max(start + 2);
        let Some(first) = self.source.as_bytes().get(start + 1).filter(|first| first.is_ascii_alphanumeric()) else {
            return;
        };
        let end = start + name_length(&self.source[start..]);
        self.skip_to(end - 1);
        self.text.push(if first.is_ascii_digit() { '0' } else { 'a' });
        (self.copied, self.reach) = (end, self.reach.max(end + 1));
    }

    /// Leaves out what is between two angle brackets, if that is only words and numbers.
    fn copy_angles(&mut self) {
        let is_payload = self.text.ends_with("dense");
        self.copy_to(self.copied + 1);
        let rest = &self.source.as_bytes()[self.copied..];
        let is_plain = |byte: &&u8| match byte {
            b'.' | b',' | b'+' | b'-' | b'[' | b']' | b'(' | b')' | b'?' | b'*' | b'_' | b' ' => true,
            b'\r' | b'\n' => is_payload,
            _ if is_payload => byte.is_ascii_hexdigit() || **byte == b'x',
            _ => byte.is_ascii_alphanumeric(),
        };
        let length = rest.iter().take_while(is_plain).count();
        self.reach = self.reach.max(self.copied + length + 1);
        if rest.get(length) == Some(&b'>') && !rest[..length].ends_with(b"-") {
            self.skip_to(self.copied + length);
        }
    }

    fn copy_to(&mut self, end: usize) {
        self.text.push_str(&self.source[self.copied..end]);
        self.copied = end;
    }

    fn skip_to(&mut self, end: usize) {
        self.copied = end;
        self.anchors.push((self.text.len(), end));
    }
}

/// Whether a line shows its results and some way past the name of its op.
fn has_named_op(line: &str) -> bool {
    line.split_once("= ").is_some_and(|(_, op)| op.trim_ascii_end().contains([' ', '(']))
}

fn push_line_break(text: &mut String, indent: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n(' ', indent));
}
