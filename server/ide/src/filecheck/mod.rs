//! Support for lit tests: `RUN` lines, FileCheck directives and their variables.

mod directives;
mod generate;
mod lint;
#[cfg(test)]
mod tests;
pub(crate) mod variables;

use std::ops::Range;

use self::directives::{LIT_WORDS, Line};
pub(crate) use self::{directives::Script, generate::Run, lint::misspellings};
use crate::{Diagnostic, Document, Severity, TokenClass};

/// Lit looks everywhere, but people put `RUN` lines first, and a large model is not searched to find none.
const SEARCHED_FOR_RUN: usize = 16 << 10;

impl Document {
    /// Warnings of misspelled directives and undefined variables.
    pub fn filecheck_warnings(&self) -> Vec<Diagnostic> {
        if self.is_lit_test() { filecheck_warnings(&self.flat_text()) } else { Vec::new() }
    }

    pub(crate) fn is_lit_test(&self) -> bool {
        is_lit_test(&self.unit_at(0).slice(0..SEARCHED_FOR_RUN))
    }
}

/// [`Document::filecheck_warnings`] for a text that is no document.
pub fn filecheck_warnings(text: &str) -> Vec<Diagnostic> {
    let mistakes = if is_lit_test(text) { lint::mistakes(&Script::read(text)) } else { Vec::new() };
    mistakes.into_iter().map(|it| Diagnostic::new(Severity::Warning, it.code, it.range, it.message)).collect()
}

fn is_lit_test(text: &str) -> bool {
    text[..text.floor_char_boundary(SEARCHED_FOR_RUN)].contains("RUN:")
}

/// Divides a comment into tokens. Whatever looks like a directive counts, since its `RUN` line may be far away.
pub(crate) fn highlight(text: &str, comment: Range<usize>, add: &mut impl FnMut(Range<usize>, TokenClass)) {
    let mut marks = Vec::new();
    let is_directive = |word: &str| LIT_WORDS.contains(&word) || word.contains("CHECK") || word.contains('-');
    if let Some(line) = Line::read(text, comment.clone())
        && let Some(pattern) =
            line.pattern.clone().filter(|pattern| is_directive(line.word) || text[pattern.clone()].contains("[["))
    {
        marks.push((line.word_span.start..pattern.start, TokenClass::Directive));
        marks.extend(
            variables::in_line(text, &line, "").into_iter().map(|mention| (mention.span, TokenClass::Variable)),
        );
    } else if let Some(at) = text[comment.clone()].find("expected-").map(|at| comment.start + at) {
        let word = text[at..comment.end].bytes().take_while(|byte| byte.is_ascii_lowercase() || *byte == b'-').count();
        marks.push((at..at + word, TokenClass::Directive));
    }
    let mut plain = comment.start;
    for (range, class) in marks {
        add(plain..range.start, TokenClass::Comment);
        plain = range.end;
        add(range, class);
    }
    if plain < comment.end {
        add(plain..comment.end, TokenClass::Comment);
    }
}
