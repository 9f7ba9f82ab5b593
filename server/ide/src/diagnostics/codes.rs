//! The codes of all diagnostics, and the levels that users give them.

use std::collections::BTreeMap;

use super::{Diagnostic, NO_DEFINITIONS, SIMPLIFIABLE, Severity, UNUSED, expectations::UNMET};

/// A kind of diagnostic.
pub struct DiagnosticCode {
    pub name: &'static str,
    /// What it is unless a setting says otherwise.
    pub severity: Severity,
    pub description: &'static str,
}

/// The severities that settings give to codes. `None` hides a diagnostic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Levels(pub BTreeMap<String, Option<Severity>>);

const OTHERS: &[(&str, Severity, &str)] = &[
    (
        "filecheck-directive",
        Severity::Warning,
        "A FileCheck directive is misspelled or lacks its colon, so it checks nothing.",
    ),
    ("filecheck-variable", Severity::Warning, "A FileCheck variable is used before it is defined."),
    (UNMET, Severity::Warning, "An `expected-error` comment points at a line that holds no code."),
    (SIMPLIFIABLE, Severity::Hint, "The op folds or simplifies. Its quick fix does that."),
    (UNUSED, Severity::Hint, "The op has no effect, and its results are not used."),
    (NO_DEFINITIONS, Severity::Hint, "The dialect has no definitions, so its ops are not checked."),
];

/// Every kind of diagnostic.
pub fn codes() -> impl Iterator<Item = DiagnosticCode> {
    let errors = ir::Code::ALL.iter().map(|code| (code.name(), Severity::Error, code.description()));
    let warnings =
        rewrite::Trouble::ALL.iter().map(|trouble| (trouble.name(), Severity::Warning, trouble.description()));
    errors.chain(warnings).chain(OTHERS.iter().copied()).map(|(name, severity, description)| DiagnosticCode {
        name,
        severity,
        description,
    })
}

impl Levels {
    /// Whether something that is a hint by default is a warning or an error.
    pub fn raises_hints(&self) -> bool {
        let mut levels =
            codes().filter(|code| code.severity == Severity::Hint).filter_map(|code| *self.0.get(code.name)?);
        levels.any(|level| level <= Severity::Warning)
    }

    /// An error that a comment announces stays a hint.
    pub fn apply(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain_mut(|diagnostic| {
            let Some(&level) = self.0.get(diagnostic.code) else { return true };
            let is_announced = codes().any(|code| code.name == diagnostic.code && code.severity < diagnostic.severity);
            diagnostic.severity = level.filter(|_| !is_announced).unwrap_or(diagnostic.severity);
            level.is_some()
        });
        diagnostics
    }
}
