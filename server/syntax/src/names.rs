//! Finds the names that start with a sigil, at scanning speed.

use std::ops::Range;

use crate::{line_end, split::string_end};

/// Each `%value`, `^block`, `@symbol`, `#attribute` and `!type` outside strings and comments, with its sigil.
/// The `#1` of `%value#1` is left out.
pub fn names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let is_notable = |byte: &u8| matches!(byte, b'%' | b'^' | b'@' | b'#' | b'!' | b'"' | b'/');
            let start = at + bytes.get(at..)?.iter().position(is_notable)?;
            at = match bytes[start..] {
                [b'"', ..] => string_end(bytes, start),
                [b'/', b'/', ..] => line_end(text, start),
                [b'/', ..] => start + 1,
                [b'#', b'0'..=b'9', ..] if start > 0 && is_word_byte(bytes[start - 1]) => start + 1,
                _ => {
                    at = start + name_length(&text[start..]);
                    return Some(start..at);
                }
            };
        }
    })
}

/// The [`names`] that may be those of aliases. One with a dot or with `<` after it belongs to a dialect.
pub fn alias_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    names(text).filter(|span| {
        let name = &text[span.clone()];
        name.starts_with(['#', '!']) && !name.contains('.') && !text[span.end..].starts_with('<')
    })
}

/// The length of the name that `text` starts with, including its sigil.
pub fn name_length(text: &str) -> usize {
    let run = |rest: &[u8], is_part: fn(u8) -> bool| 1 + rest.iter().take_while(|&&byte| is_part(byte)).count();
    match text.as_bytes() {
        [] => 0,
        [b'@', b'"', ..] => string_end(text.as_bytes(), 1),
        [b'@', rest @ ..] => run(rest, is_word_byte),
        [_, rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => run(rest, |byte| byte.is_ascii_digit()),
        [_, rest @ ..] => run(rest, |byte| is_word_byte(byte) || byte == b'-'),
    }
}

/// Whether a byte may be part of a bare word, such as an op's name.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_names_in_code_only() {
        let text = "%a#1 \"%no\" @f::@\"g %\" // ^no\n^b-1 #m<!t> %0x %";
        let names: Vec<_> = super::names(text).map(|name| &text[name]).collect();
        assert_eq!(names, ["%a", "@f", "@\"g %\"", "^b-1", "#m", "!t", "%0", "%"]);
    }
}
