//! Punctuation, keywords and names.

use std::fmt::Display;
use std::ops::Range;

use super::{Parse, Parser};

impl<'a> Parser<'a> {
    /// The first byte of the next token, or zero at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.position)
    }

    /// Whether no token is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Whether the next token is this punctuation, such as `(` or `->`.
    #[inline]
    pub fn at(&self, punctuation: &str) -> bool {
        match *punctuation.as_bytes() {
            [b'-'] => self.peek() == b'-' && self.byte(self.position + 1) != b'>',
            [b'{'] => self.peek() == b'{' && !self.rest().starts_with(b"{-#"),
            [byte] => self.peek() == byte,
            _ => self.rest().starts_with(punctuation.as_bytes()),
        }
    }

    /// Consumes this punctuation if it is next.
    #[inline]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance_to(self.position + punctuation.len());
        }
        found
    }

    /// Consumes this punctuation.
    #[inline]
    pub fn expect(&mut self, punctuation: &str) -> Parse {
        if self.eat(punctuation) { Ok(()) } else { Err(self.wrong_token(format_args!("expected '{punctuation}'"))) }
    }

    /// Consumes this punctuation, or fails with `message`.
    #[inline]
    pub fn expect_or(&mut self, punctuation: &str, message: impl Display) -> Parse {
        if self.eat(punctuation) { Ok(()) } else { Err(self.wrong_token(message)) }
    }

    /// The next token, if it is a bare identifier.
    #[inline]
    pub fn peek_keyword(&self) -> Option<&'a str> {
        is_bare_id_start(self.peek()).then(|| &self.text[self.position..self.skip(self.position + 1, is_bare_id_byte)])
    }

    /// Whether the next token is this keyword.
    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.rest().starts_with(keyword.as_bytes()) && !is_bare_id_byte(self.byte(self.position + keyword.len()))
    }

    /// Consumes this keyword if it is next.
    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance_to(self.position + keyword.len());
        }
        found
    }

    /// Consumes this keyword.
    pub fn expect_keyword(&mut self, keyword: &str) -> Parse {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        let failure = self.error_here(format_args!("expected '{keyword}'"));
        Err(if self.peek_keyword().is_some() { failure.one_of([keyword]) } else { failure })
    }

    /// Consumes the first of `keywords` that is next.
    pub fn eat_one_of<'k>(&mut self, keywords: &[&'k str]) -> Option<&'k str> {
        keywords.iter().copied().find(|keyword| self.eat_keyword(keyword))
    }

    /// Consumes a literal of a format, be it a keyword or punctuation, if it is next.
    #[inline]
    pub fn eat_literal(&mut self, literal: &str) -> bool {
        if literal.bytes().next().is_some_and(is_bare_id_start) { self.eat_keyword(literal) } else { self.eat(literal) }
    }

    /// Consumes a literal of a format, be it a keyword or punctuation.
    #[inline]
    pub fn expect_literal(&mut self, literal: &str) -> Parse {
        if literal.bytes().next().is_some_and(is_bare_id_start) {
            self.expect_keyword(literal)
        } else {
            self.expect(literal)
        }
    }

    /// Consumes a bare identifier if one is next.
    #[inline]
    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        let keyword = self.peek_keyword()?;
        self.advance_to(self.position + keyword.len());
        Some(keyword)
    }

    /// Consumes a bare identifier.
    pub fn keyword(&mut self) -> Parse<&'a str> {
        self.optional_keyword().ok_or_else(|| self.error_here("expected valid keyword"))
    }

    /// Consumes `%name`, `^name`, `#name` or `!name` if one with this sigil is next, and returns it with the sigil.
    #[inline]
    pub fn optional_prefixed(&mut self, sigil: u8) -> Option<&'a str> {
        if self.peek() != sigil {
            return None;
        }
        let (start, end) = (self.position, self.suffix_id_end(self.position + 1));
        (end > start + 1).then(|| {
            self.advance_to(end);
            &self.text[start..end]
        })
    }

    /// The text of the next token; empty at the end.
    pub fn token(&self) -> &'a str {
        self.text.get(self.token_span()).unwrap_or_default()
    }

    /// Where the next token is.
    pub fn token_span(&self) -> Range<usize> {
        let start = self.position;
        let end = match self.peek() {
            _ if self.at_end() => start,
            b'%' | b'^' | b'#' | b'!' => self.suffix_id_end(start + 1),
            b'@' if self.byte(start + 1) == b'"' => self.string_end(start + 1).unwrap_or_else(|(end, _)| end),
            b'@' => self.skip(start + 1, is_bare_id_byte),
            b'"' => self.string_end(start).unwrap_or_else(|(end, _)| end),
            b'0'..=b'9' => self.number_end(start).0,
            b'-' if self.at("->") => start + 2,
            byte if is_bare_id_start(byte) => self.skip(start, is_bare_id_byte),
            _ => self.text.ceil_char_boundary(start + 1),
        };
        start..end
    }

    /// Consumes the next token, whatever it is.
    pub fn skip_token(&mut self) {
        self.advance_to(self.token_span().end);
    }

    /// From `start` to the end of the last consumed token.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        start..self.last_end.max(start)
    }

    #[inline]
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    #[inline]
    pub(super) fn skip(&self, mut offset: usize, accept: impl Fn(u8) -> bool) -> usize {
        while accept(self.byte(offset)) {
            offset += 1;
        }
        offset
    }

    /// Consumes everything before `end`, and the white space and comments after it.
    #[inline]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.last_end = end;
        self.position = end + usize::from(self.byte(end) == b' ');
        if matches!(self.peek(), 0..=b' ' | b'/') {
            self.skip_trivia();
        }
    }

    fn skip_trivia(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\n' | b'\r' | 0, ..] => self.position += 1,
                rest @ [b'/', b'/', ..] => self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                _ => return,
            }
        }
    }

    #[inline]
    pub(super) fn suffix_id_end(&self, start: usize) -> usize {
        if self.byte(start).is_ascii_digit() {
            self.skip(start, |byte| byte.is_ascii_digit())
        } else {
            self.skip(start, is_suffix_id_byte)
        }
    }
}

/// Whether `name` can be written without quotes.
pub(crate) fn is_bare_id(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| is_bare_id_start(first)) && name.iter().copied().all(is_bare_id_byte)
}

#[inline]
fn is_suffix_id_byte(byte: u8) -> bool {
    is_bare_id_byte(byte) || byte == b'-'
}

#[inline]
pub(super) fn is_bare_id_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
fn is_bare_id_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut index) = ([false; 256], 0);
        while index < 256 {
            table[index] = matches!(index as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.');
            index += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
