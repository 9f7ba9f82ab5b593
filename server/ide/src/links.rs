//! Links from `loc("file":line:column)` to that source.

use std::ops::Range;

use crate::Document;

#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    pub range: Range<usize>,
    /// As written, so perhaps relative.
    pub path: String,
    /// Counted from one.
    pub line: u32,
    pub column: u32,
}

/// Editors slow down with more links than this.
const MAX_LINKS: usize = 10_000;

impl Document {
    pub fn links(&self) -> Vec<Link> {
        let text = self.flat_text();
        let closing_quotes = memchr::memmem::find_iter(text.as_bytes(), "\":");
        closing_quotes.filter_map(|quote| link_at(&text, quote)).take(MAX_LINKS).collect()
    }
}

fn link_at(text: &str, closing_quote: usize) -> Option<Link> {
    let (line, line_end) = number_after_colon(text, closing_quote + 1)?;
    let (column, end) = number_after_colon(text, line_end).unwrap_or((1, line_end));
    let start = text[..closing_quote].rfind(['"', '\n']).filter(|&start| text[start..].starts_with('"'))?;
    Some(Link { range: start..end, path: text[start + 1..closing_quote].replace("\\\\", "\\"), line, column })
}

/// The number of a `:12` at `offset`, and where it ends.
fn number_after_colon(text: &str, offset: usize) -> Option<(u32, usize)> {
    let rest = text[offset..].strip_prefix(':')?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    Some((rest[..digits].parse().ok()?, offset + 1 + digits))
}

#[cfg(test)]
mod tests {
    use crate::fixture;

    #[test]
    fn finds_file_locations_in_any_op() {
        let text = "#l = loc(callsite(\"a.py\":1:2 at \"b/c.py\":30))\nnpu.op {k = \"s\":i8} loc(\"d.py\":4:5\n";
        let links = fixture::document(text).links();
        let found: Vec<_> = links.iter().map(|link| (link.path.as_str(), link.line, link.column)).collect();
        assert_eq!(found, [("a.py", 1, 2), ("b/c.py", 30, 1), ("d.py", 4, 5)]);
        assert_eq!(&text[links[0].range.clone()], "\"a.py\":1:2");
    }
}
