//! Syntax errors, on the lines where MLIR reports them.

use std::fmt::Display;
use std::ops::Range;

use ir::{Failure, Fault};

use super::Parser;
use super::token::is_bare_id_start;

impl Parser<'_> {
    /// An error of hand-written or declarative syntax. Inside an op it begins with `custom op 'name'`.
    #[cold]
    pub fn error(&self, span: Range<usize>, message: impl Display) -> Failure {
        match self.custom_op {
            Some(op) => Failure::syntax(span, format_args!("custom op '{op}' {message}")),
            None => Failure::syntax(span, message),
        }
    }

    /// [`Parser::error`] at the next token.
    #[cold]
    pub fn error_here(&self, message: impl Display) -> Failure {
        self.malformed_token().unwrap_or_else(|| self.error(self.token_span(), message))
    }

    /// [`Parser::error`] at what was consumed since `start`.
    #[cold]
    pub fn error_from(&self, start: usize, message: impl Display) -> Failure {
        self.error(self.span_from(start), message)
    }

    /// An error of MLIR's own grammar at the next token.
    #[cold]
    pub fn unexpected(&self, message: impl Display) -> Failure {
        let last = self.text.floor_char_boundary(self.text.len().saturating_sub(1));
        let span = if self.at_end() { last..self.text.len() } else { self.token_span() };
        self.malformed_token().unwrap_or_else(|| Failure::syntax(span, message))
    }

    /// An error of MLIR's own grammar about a missing token. It stays on the line of the previous one.
    #[cold]
    pub fn wrong_token(&self, message: impl Display) -> Failure {
        let gap = self.text.get(self.last_end..self.position).unwrap_or_default();
        let is_on_same_line = !self.at_end() && !gap.contains(['\n', '\r']);
        if is_on_same_line || self.last_end == 0 {
            return self.unexpected(message);
        }
        let previous = self.text.floor_char_boundary(self.last_end - 1)..self.last_end;
        self.malformed_token().unwrap_or_else(|| Failure::syntax(previous, message))
    }

    /// Reports the failure of a type's or attribute's own check at the text consumed since `start`.
    #[cold]
    pub fn locate(&self, start: usize, mut failure: Failure) -> Failure {
        failure.message = self.error_from(start, &failure.message).message.clone();
        failure.at(Fault::Span(self.span_from(start)))
    }

    /// MLIR's lexer speaks before its parser does.
    fn malformed_token(&self) -> Option<Failure> {
        let span = self.token_span();
        let message = match *self.rest() {
            [] | [b'#', b'-', b'}', ..] | [b'.', b'.', b'.', ..] => return None,
            [b'"', ..] => self.string_end(span.start).err()?.1,
            [b'@', b'"', ..] => self.string_end(span.start + 1).err()?.1,
            [b'@', next, ..] if is_bare_id_start(next) => return None,
            [b'@', ..] => "@ identifier expected to start with letter or '_'",
            [b'%', ..] if span.len() == 1 => "invalid SSA name",
            [b'#', ..] if span.len() == 1 => "invalid attribute name",
            [b'^', ..] if span.len() == 1 => "invalid block name",
            [b'!', ..] if span.len() == 1 => "invalid type identifier",
            [b'.', ..] => "expected three consecutive dots for an ellipsis",
            [b'$' | b'&' | b'\'' | b';' | b'\\' | b'`' | b'~' | 0..=0x1f | 0x7f..=0xff, ..] => "unexpected character",
            _ => return None,
        };
        Some(Failure::syntax(span, message))
    }
}
