//! Support for lit tests: `RUN` lines, FileCheck directives and their variables.

mod directives;
mod generate;
mod lint;
#[cfg(test)]
mod tests;
pub(crate) mod variables;

use std::ops::Range;

use self::directives::{LIT_WORDS, Line};
pub(crate) use self::{directives::Script, generate::Run};
use crate::{Diagnostic, Document, Severity, TokenClass};

impl Document {
    /// Warnings of misspelled directives and undefined variables.
    pub fn filecheck_warnings(&self) -> Vec<Diagnostic> {
        let warning =
            |mistake: lint::Mistake| Diagnostic::new(Severity::Warning, mistake.code, mistake.range, mistake.message);
        self.filecheck_mistakes().into_iter().map(warning).collect()
    }

    pub(crate) fn filecheck_mistakes(&self) -> Vec<lint::Mistake> {
        if self.is_lit_test() { lint::mistakes(&Script::read(&self.flat_text())) } else { Vec::new() }
    }

    /// Lit looks everywhere, but people put `RUN` lines first, and a large model is not searched to find none.
    pub(crate) fn is_lit_test(&self) -> bool {
        self.unit_at(0).slice(0..16 << 10).contains("RUN:")
    }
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
