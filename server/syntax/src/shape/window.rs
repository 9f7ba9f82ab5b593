//! A growing copy of the text from an op's start on, without comments, region bodies and the bulk of literals.

use memchr::memrchr;

use crate::split::string_end;
use crate::{indent_at, line_end};

/// Literals and blank runs longer than this are left out, and so much code tells how a line begins.
const EXCERPT: usize = 96;

/// Deeper indentation is not told apart, so that an op far along a huge line does not search for its start.
const MAX_INDENT: usize = 512;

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
}

impl<'a> Window<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Self {
        let start = source.floor_char_boundary(start);
        let near = start.saturating_sub(MAX_INDENT);
        let has_line_start = near == 0 || memrchr(b'\n', &source.as_bytes()[near..start]).is_some();
        let indent = if has_line_start { indent_at(&source[..start], start) } else { 0 };
        let mut text = String::with_capacity(512);
        push_line_break(&mut text, indent);
        Window { source, anchors: vec![(text.len(), start)], text, copied: start, reach: start, indent, lines: 1 }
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
        let bytes = self.source.as_bytes();
        let mut has_code = false;
        while let Some(&byte) = bytes.get(self.copied) {
            let rest = &bytes[self.copied..];
            if has_code && self.text.len() >= limit {
                return;
            }
            match byte {
                b'/' if rest.starts_with(b"//") => {
                    self.skip_to(line_end(self.source, self.copied));
                    continue;
                }
                b'"' => self.copy_string(),
                b'<' if self.text.ends_with("dense") => self.copy_payload(),
                _ if byte.is_ascii_whitespace() => self.copy_to(self.copied + 1),
                _ => {
                    let run = rest.iter().take(16).take_while(|byte| byte.is_ascii_alphanumeric()).count();
                    self.copy_to(self.source.ceil_char_boundary(self.copied + run.max(1)));
                }
            }
            if has_code && byte == b'\n' {
                return;
            }
            has_code |= !byte.is_ascii_whitespace();
        }
    }

    fn copy_string(&mut self) {
        let end = string_end(self.source.as_bytes(), self.copied);
        self.reach = self.reach.max(end + 1);
        if end - self.copied > EXCERPT {
            self.copy_to(self.copied + 1);
            self.skip_to(self.source.floor_char_boundary(end - 1));
        }
        self.copy_to(end);
    }

    fn copy_payload(&mut self) {
        self.copy_to(self.copied + 1);
        let rest = &self.source.as_bytes()[self.copied..];
        let is_number_part = |byte: &&u8| byte.is_ascii_hexdigit() || b"x.,+-[]() \r\n".contains(byte);
        let length = rest.iter().take_while(is_number_part).count();
        self.reach = self.reach.max(self.copied + length + 1);
        if length > EXCERPT && rest.get(length) == Some(&b'>') {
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
