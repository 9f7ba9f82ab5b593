//! What a user is told about a text.

mod advice;
mod codes;
mod errors;
mod expectations;
pub(crate) mod spelling;
mod versions;

use std::ops::Range;

pub(crate) use self::advice::is_rewritable;
pub use self::advice::{NO_DEFINITIONS, SIMPLIFIABLE, UNUSED};
pub use self::codes::{DiagnosticCode, Levels, codes};
pub(crate) use self::errors::{Error, errors, find_tokens, is_about_spelling};
pub use self::expectations::{Expectation, expectations, verify_expectations};
use crate::{Document, Unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub range: Range<usize>,
    pub severity: Severity,
    /// Stable, since users configure by it.
    pub code: &'static str,
    pub message: String,
    pub related: Vec<Related>,
    /// Whether the range could be removed, which editors show by fading it.
    pub is_unnecessary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Information,
    Hint,
}

/// Another place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub range: Range<usize>,
    pub message: String,
}

/// No more errors and warnings than this are listed for one document.
pub const MAX_DIAGNOSTICS: usize = 5000;

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic { range, severity, code, message, related: Vec::new(), is_unnecessary: false }
    }
}

impl Document {
    /// All errors, in source order.
    pub fn errors(&self) -> Vec<Diagnostic> {
        cut(self.levels().apply(self.doubtful_units().flat_map(Unit::shown_errors).collect()))
    }
}

impl Unit<'_> {
    /// All errors in source order, whether or not a comment announces them.
    pub fn errors(self) -> Vec<Diagnostic> {
        let mut errors = errors(self);
        versions::remark_on_other_version(self, &mut errors);
        spelling::suggest(self, &mut errors);
        errors.into_iter().map(|error| error.diagnostic(self)).collect()
    }

    /// All errors in source order. One that an `expected-error` comment announces is only a hint.
    pub fn shown_errors(self) -> Vec<Diagnostic> {
        let mut errors = self.errors();
        expectations::soften_announced(self, &mut errors);
        errors
    }
}

/// Keeps the first [`MAX_DIAGNOSTICS`], and says how many more there are.
pub fn cut(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if let Some(next) = diagnostics.get(MAX_DIAGNOSTICS) {
        let message = format!("{} more diagnostics from here on are not shown", diagnostics.len() - MAX_DIAGNOSTICS);
        let notice = Diagnostic::new(Severity::Information, ir::Code::Limit.name(), next.range.clone(), message);
        diagnostics.truncate(MAX_DIAGNOSTICS);
        diagnostics.push(notice);
    }
    diagnostics
}
