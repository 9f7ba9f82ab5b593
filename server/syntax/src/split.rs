//! The splitter: finds units and bodies at scanning speed, knowing only strings, comments and braces.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memmem, memrchr};

/// The braces of a text that have no partner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BraceBalance {
    pub unmatched_closes: usize,
    pub unmatched_opens: usize,
}

/// Where a body ends: at its closing brace if `closed`, otherwise where the text stops belonging to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyEnd {
    pub end: usize,
    pub closed: bool,
}

/// What stands further along its line than this is read without regard to the line's start, which is slow to find.
pub const MAX_COLUMN: usize = 4 << 10;

const MARKER: &str = "// -----";

/// The independent sections of a text. They tile it, and each but the first starts with its marker line.
///
/// There is always at least one. It is empty if the text starts with a marker.
pub fn units(text: &str) -> Vec<Range<usize>> {
    let mut units = Vec::new();
    let mut start = 0;
    let mut examined = 0;
    for at in memmem::find_iter(text.as_bytes(), MARKER) {
        if at < examined {
            continue;
        }
        let line = line_start(text, at)..line_end(text, at);
        examined = line.end;
        if is_unit_marker(&text[line.clone()]) {
            units.push(start..line.start);
            start = line.start;
        }
    }
    units.push(start..text.len());
    units
}

/// Whether a line is `// -----` or the header of an IR dump, `// -----// IR Dump After ... //----- //`.
pub fn is_unit_marker(line: &str) -> bool {
    line.trim_ascii()
        .strip_prefix(MARKER)
        .is_some_and(|rest| rest.is_empty() || rest.trim_ascii_start().starts_with("//"))
}

/// Counts the braces outside strings and comments that have no partner.
pub fn brace_balance(text: &str) -> BraceBalance {
    let mut balance = BraceBalance::default();
    for (_, brace) in Braces::new(text, 0) {
        match brace {
            b'{' => balance.unmatched_opens += 1,
            _ if balance.unmatched_opens > 0 => balance.unmatched_opens -= 1,
            _ => balance.unmatched_closes += 1,
        }
    }
    balance
}

/// Whether one text may replace the other in any line, even within a string or a comment, and leave its balance alone.
pub fn is_balanced_alike(old: &str, new: &str) -> bool {
    // Each lead puts the scan in one of its states, and the trailers tell apart those that it may end in.
    const LEADS: [&str; 5] = ["", "/", "//", "\"", "\"\\"];
    const TRAILERS: [&str; 5] = ["", "{", "/{", "\"{", "\"\"{"];
    let balance = |lead: &str, text: &str, trailer: &str| brace_balance(&[lead, text, trailer].concat());
    LEADS.iter().all(|lead| TRAILERS.iter().all(|trailer| balance(lead, old, trailer) == balance(lead, new, trailer)))
}

/// The offset of the brace that closes the one at `open`.
pub fn matching_brace(text: &str, open: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (at, brace) in Braces::new(text, open + 1) {
        match brace {
            b'{' => depth += 1,
            _ if depth == 0 => return Some(at),
            _ => depth -= 1,
        }
    }
    None
}

/// Where the body that opens at `open` ends, when braces cannot be trusted.
///
/// A body that is not closed on its first line lasts until a line, indented no deeper than its header, that starts
/// with `}` or with `op_name`.
pub fn body_end_by_indent(text: &str, open: usize, header_indent: usize, op_name: &str) -> BodyEnd {
    let mut newline = line_end(text, open);
    if let Some(end) = matching_brace(&text[..newline], open) {
        return BodyEnd { end, closed: true };
    }
    while newline < text.len() {
        let start = newline + 1;
        let indent = leading_blanks(&text[start..]);
        let rest = &text[start + indent..];
        if indent <= header_indent {
            if rest.starts_with('}') {
                return BodyEnd { end: start + indent, closed: true };
            }
            if starts_with_word(rest, op_name) {
                return BodyEnd { end: start, closed: false };
            }
        }
        newline = line_end(text, start);
    }
    BodyEnd { end: text.len(), closed: false }
}

/// The start of the line that holds `offset`.
pub fn line_start(text: &str, offset: usize) -> usize {
    memrchr(b'\n', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |newline| newline + 1)
}

/// The offset of the first line feed at or after `offset`, or the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    memchr(b'\n', rest).map_or(text.len(), |newline| offset + newline)
}

/// How many spaces and tabs lead the line that holds `offset`. Past [`MAX_COLUMN`], that counts as none.
pub fn indent_at(text: &str, offset: usize) -> usize {
    let near = offset.saturating_sub(MAX_COLUMN);
    let line = memrchr(b'\n', &text.as_bytes()[near..offset]).map(|newline| near + newline + 1);
    line.or((near == 0).then_some(0)).map_or(0, |line| leading_blanks(&text[line..]))
}

/// Each comment, from its slashes to the end of its line.
pub fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let found = at + memchr2(b'/', b'"', bytes.get(at..)?)?;
            if bytes[found..].starts_with(b"//") {
                at = comment_end(bytes, found);
                return Some(found..at);
            }
            at = if bytes[found] == b'"' { string_end(bytes, found) } else { found + 1 };
        }
    })
}

/// The end of the string that opens at `quote`: after its closing quote, or else at the end of its line.
pub fn string_end(bytes: &[u8], quote: usize) -> usize {
    let mut at = quote + 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest)) {
        at += found;
        match bytes[at] {
            b'"' => return at + 1,
            b'\n' => return at,
            _ if bytes.get(at + 1) == Some(&b'\n') => return at + 1,
            _ => at += 2,
        }
    }
    bytes.len()
}

/// As in MLIR, a lone carriage return ends a comment, though not a line.
fn comment_end(bytes: &[u8], start: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |end| start + end)
}

fn leading_blanks(text: &str) -> usize {
    text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn starts_with_word(text: &str, word: &str) -> bool {
    let continues_word = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '.' | '$');
    text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(continues_word))
}

/// The braces outside strings and comments, with their offsets.
pub(crate) struct Braces<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Braces<'a> {
    pub(crate) fn new(text: &'a str, at: usize) -> Self {
        Braces { text, at }
    }

    /// Moves over the comments that start before `limit`.
    fn skip_comments_before(&mut self, limit: usize) {
        let bytes = self.text.as_bytes();
        while let Some(slash) = bytes.get(self.at..limit).and_then(|gap| memchr(b'/', gap)) {
            self.at += slash + 1;
            if bytes[self.at] == b'/' {
                self.at = comment_end(bytes, self.at);
            }
        }
    }
}

impl Iterator for Braces<'_> {
    type Item = (usize, u8);

    fn next(&mut self) -> Option<(usize, u8)> {
        let bytes = self.text.as_bytes();
        loop {
            let found = self.at + memchr3(b'{', b'}', b'"', bytes.get(self.at..)?)?;
            self.skip_comments_before(found);
            if self.at > found {
                continue;
            }
            if bytes[found] == b'"' {
                self.at = string_end(bytes, found);
            } else {
                self.at = found + 1;
                return Some((found, bytes[found]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit_texts(text: &str) -> Vec<&str> {
        units(text).into_iter().map(|unit| &text[unit]).collect()
    }

    #[test]
    fn markers_start_units() {
        assert_eq!(unit_texts(""), [""]);
        assert_eq!(unit_texts("a\r\n  // -----\r\nb"), ["a\r\n", "  // -----\r\nb"]);
        let dump = "// -----// IR Dump After CSE (cse) //----- //\na\n";
        assert_eq!(unit_texts(dump), ["", dump]);
    }

    #[test]
    fn rules_and_trailing_comments_are_no_markers() {
        assert_eq!(units("// ----------\na // -----\n// ----- title\n").len(), 1);
    }

    #[test]
    fn strings_and_comments_hide_braces() {
        let text = "{ \"}\\\"}\" // } \"\n a / b { \"}\n } }";
        assert_eq!(matching_brace(text, 0), Some(text.len() - 1));
        assert_eq!(brace_balance(text), BraceBalance::default());
        assert_eq!(brace_balance("} { {} {"), BraceBalance { unmatched_closes: 1, unmatched_opens: 2 });
        assert_eq!(matching_brace("{ {}", 0), None);
        assert_eq!(matching_brace("{ // }\r}", 0), Some(7));
    }

    #[test]
    fn what_is_balanced_alike_is_so_in_any_line() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || {
            (0..random.usize(..5))
                .map(|_| random.choice(['{', '}', '"', '\\', '/', 'a', '\r']).unwrap())
                .collect::<String>()
        };
        for _ in 0..20_000 {
            let [before, old, new, after] = [(); 4].map(|()| text());
            let balance = |middle| brace_balance(&format!("{before}{middle}{after}"));
            assert!(
                !is_balanced_alike(&old, &new) || balance(&old) == balance(&new),
                "{:?}",
                [before, old, new, after]
            );
        }
        assert!(is_balanced_alike("  ", " \"a.b\"() {k} "));
    }

    #[test]
    fn comments_are_outside_strings() {
        let text = "\"//\" / // a\r\n//";
        assert_eq!(comments(text).map(|comment| &text[comment]).collect::<Vec<_>>(), ["// a", "//"]);
    }

    #[test]
    fn indentation_ends_a_body() {
        let end = |text: &str| body_end_by_indent(text, 2, 0, "f");
        assert_eq!(end("f { {} }"), BodyEnd { end: 7, closed: true });
        assert_eq!(end("f {\n  {\n}\n"), BodyEnd { end: 8, closed: true });
        assert_eq!(end("f {\n  }\nfg\nf {}"), BodyEnd { end: 11, closed: false });
        assert_eq!(end("f {\n  f\n"), BodyEnd { end: 8, closed: false });
    }
}
