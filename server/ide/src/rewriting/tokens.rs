//! Compares texts token by token, so that an edit never starts inside a word and layout survives.

use std::ops::Range;

use crate::{comparison::differences, unit::is_identifier_char};

/// Longer texts are compared only at their ends.
const MAX_ALIGNED_TOKENS: usize = 2000;

/// The words, strings and signs of a text with their offsets, without white space and comments.
pub(super) fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    Lexer { text, at: 0 }.filter(|(_, token)| !token.starts_with("//") && !token.starts_with(char::is_whitespace))
}

/// The replacements that turn `old` into `new`, where both keep the layout of `old` between equal tokens.
pub(super) fn align(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let tokens = |text| split(text).take(MAX_ALIGNED_TOKENS).unzip::<_, _, Vec<_>, Vec<_>>();
    let ((old_starts, old_tokens), (new_starts, new_tokens)) = (tokens(old), tokens(new));
    if old_tokens.len().max(new_tokens.len()) == MAX_ALIGNED_TOKENS {
        return vec![(0..old.len(), new.to_owned())];
    }
    // From the end of the token before to the start of the token after.
    let around = |text: &str, starts: &[usize], tokens: &[&str], range: Range<usize>| {
        let start = range.start.checked_sub(1).map_or(0, |before| starts[before] + tokens[before].len());
        start..starts.get(range.end).copied().unwrap_or(text.len())
    };
    let replacements = differences(&old_tokens, &new_tokens).into_iter().map(|(gone, come)| {
        let mut from = around(old, &old_starts, &old_tokens, gone.clone());
        let mut to = &new[around(new, &new_starts, &new_tokens, come.clone())];
        // A line break stands for the space that the printer put there.
        if !gone.is_empty() && !come.is_empty() {
            let (first, last) = (gone.start, gone.end - 1);
            let (start, end) = (old_starts[first], old_starts[last] + old_tokens[last].len());
            if start > from.start && to.starts_with(' ') {
                (from.start, to) = (start, to.trim_start());
            }
            if end < from.end && to.ends_with(' ') {
                (from.end, to) = (end, to.trim_end());
            }
        }
        (from, to.to_owned())
    });
    replacements.collect()
}

/// How many bytes at the start and at the end two texts share, in whole tokens.
pub(super) fn common_ends(a: &str, b: &str) -> (usize, usize) {
    let pieces = |text| Lexer { text, at: 0 }.map(|(_, piece)| piece).collect::<Vec<_>>();
    let (a, b) = (pieces(a), pieces(b));
    let prefix = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let suffix = a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let bytes = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum();
    (bytes(&a[..prefix]), bytes(&a[a.len() - suffix..]))
}

/// Cuts a text into tokens, comments and runs of white space.
struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<(usize, &'a str)> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let first = rest.chars().next()?;
        let run = |accept: &dyn Fn(char) -> bool| {
            rest.char_indices().skip(1).find(|&(_, c)| !accept(c)).map_or(rest.len(), |(end, _)| end)
        };
        self.at += match first {
            '/' if rest.starts_with("//") => run(&|c| !matches!(c, '\n' | '\r')),
            '"' => syntax::string_end(rest.as_bytes(), 0),
            '%' | '^' => run(&|c| is_identifier_char(c) || matches!(c, '-' | '#')),
            '-' if rest.starts_with("->") => 2,
            _ if first.is_whitespace() => run(&char::is_whitespace),
            _ if is_identifier_char(first) || matches!(first, '@' | '#' | '!') => run(&is_identifier_char),
            _ => first.len_utf8(),
        };
        Some((start, &self.text[start..self.at]))
    }
}

#[test]
fn aligning_gives_the_new_tokens() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut text = || (0..rng.usize(1..16)).map(|_| ["<", ">", ":", "a ", "b\n"][rng.usize(..5)]).collect::<String>();
    let tokens = |text: &str| split(text).map(|(_, token)| token.to_owned()).collect::<Vec<_>>();
    for _ in 0..3000 {
        let (old, new) = (text(), text());
        let edits: Vec<_> =
            align(&old, &new).into_iter().map(|(range, text)| crate::TextEdit { range, text }).collect();
        assert_eq!(tokens(&crate::TextEdit::apply_all(&old, &edits)), tokens(&new), "from {old:?}");
    }
}
