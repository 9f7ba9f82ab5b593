//! The `// expected-error {{…}}` comments with which lit tests announce diagnostics.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use itertools::Itertools;
use regex_lite::Regex;

use super::{Diagnostic, Severity};
use crate::Unit;

/// The code of the report on an announced error that does not occur.
pub(super) const UNMET: &str = "unmet-expectation";

/// One announced diagnostic.
pub struct Expectation {
    /// The directive in the document.
    pub range: Range<usize>,
    /// `error`, `warning`, `remark` or `note`.
    pub kind: String,
    /// The unit's line that it speaks of, from 0. `None` if it says `@unknown` or points at no line.
    pub line: Option<usize>,
    text: String,
    /// For an `-re` directive, in whose text `{{…}}` encloses a regular expression.
    pattern: Option<Regex>,
}

impl Expectation {
    pub fn matches(&self, message: &str) -> bool {
        self.pattern.as_ref().map_or_else(|| message.contains(&self.text), |pattern| pattern.is_match(message))
    }
}

/// The expectations of a unit, in source order.
pub fn expectations(unit: Unit<'_>) -> Vec<Expectation> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    if !unit.analysis.may_have_expectations {
        return Vec::new();
    }
    let text = unit.flat_text();
    let (mut found, mut start) = (Vec::<Expectation>::new(), 0);
    let (mut last_plain, mut waiting) = (None, Vec::<usize>::new());
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let directive = line.find("expected-").and_then(|at| DIRECTIVE.captures_at(line, at));
        if let Some(directive) = directive {
            let target = match directive.get(3).map(|target| target.as_str()) {
                None => Some(number),
                Some("above") => last_plain,
                Some("below") => {
                    waiting.push(found.len());
                    None
                }
                Some(offset) => offset.parse().ok().and_then(|offset| number.checked_add_signed(offset)),
            };
            let at = start + directive.get(0).map_or(0, |whole| whole.start());
            found.push(Expectation {
                range: unit.place(at..start + line.trim_ascii_end().len()),
                kind: directive[1].to_owned(),
                line: target,
                text: directive[4].to_owned(),
                pattern: directive.get(2).and_then(|_| pattern_of(&directive[4])),
            });
        } else {
            last_plain = Some(number);
            waiting.drain(..).for_each(|index| found[index].line = Some(number));
        }
        start += line.len();
    }
    found
}

/// What `--verify-diagnostics` complains of: errors that were not announced, and announced ones that did not occur.
///
/// Notes and remarks are not compared, and a warning only counts if it was announced.
pub fn verify_expectations(unit: Unit<'_>, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut expected = expectations(unit);
    expected.retain(|expectation| expectation.kind == "error");
    let mut met = vec![false; expected.len()];
    let (mut complaints, line_of) = (Vec::new(), line_finder(unit));
    for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error) {
        let line = line_of(&diagnostic);
        let fitting = expected.iter().zip(&mut met);
        let fitting =
            fitting.filter(|(it, _)| it.line.is_none_or(|own| own == line) && it.matches(&diagnostic.message));
        if fitting.map(|(_, met)| *met = true).count() == 0 {
            complaints.push(Diagnostic { message: format!("unexpected error: {}", diagnostic.message), ..diagnostic });
        }
    }
    complaints.extend(expected.into_iter().zip(met).filter(|(_, met)| !met).map(|(unmet, _)| {
        let message = format!("expected error \"{}\" was not produced", unmet.text);
        Diagnostic::new(Severity::Error, UNMET, unmet.range, message)
    }));
    complaints
}

/// Warnings on the announced errors that nothing can produce, since their line holds no code.
///
/// Any other may come from a pass or a verifier that is not ours.
pub(super) fn stray_announcements(unit: Unit<'_>) -> Vec<Diagnostic> {
    let mut stray = expectations(unit);
    stray.retain(|expectation| {
        let holds_no_code = |line| {
            let text = unit.text.get_line(line).map(Cow::from).unwrap_or_default();
            text.trim_start().is_empty() || text.trim_start().starts_with("//")
        };
        expectation.kind == "error" && expectation.line.is_some_and(holds_no_code)
    });
    // A syntax error may be reported at the end of the text, and a written location may name any line.
    if stray.is_empty() || !super::errors(unit).is_empty() || unit.flat_text().contains("loc(") {
        return Vec::new();
    }
    let message = "this announces an error on a line that holds no code";
    stray.into_iter().map(|stray| Diagnostic::new(Severity::Warning, UNMET, stray.range, message.into())).collect()
}

/// Turns the errors on a line for which one is announced into hints.
///
/// The wording need not match: the announced error may come from a pass, or from a verifier that is not ours.
pub(super) fn soften_announced(unit: Unit<'_>, errors: &mut [Diagnostic]) {
    if errors.is_empty() || !unit.analysis.may_have_expectations {
        return;
    }
    let expected = expectations(unit);
    let mut lines: Vec<_> = expected.iter().filter(|it| it.kind == "error").filter_map(|it| it.line).collect();
    lines.sort_unstable();
    let line_of = line_finder(unit);
    for error in errors.iter_mut().filter(|error| lines.binary_search(&line_of(error)).is_ok()) {
        error.severity = Severity::Hint;
        error.message.insert_str(0, "expected: ");
    }
}

/// Tells the unit's line on which a diagnostic starts.
fn line_finder(unit: Unit<'_>) -> impl Fn(&Diagnostic) -> usize {
    let newlines: Vec<_> = unit.text.bytes().positions(|byte| byte == b'\n').collect();
    move |diagnostic| newlines.partition_point(|&newline| newline < unit.local(diagnostic.range.start))
}

fn pattern_of(text: &str) -> Option<Regex> {
    let (mut pattern, mut rest) = (String::new(), text);
    while let Some((literal, after)) = rest.split_once("{{") {
        let (expression, after) = after.split_once("}}")?;
        pattern += &format!("{}(?:{expression})", regex_lite::escape(literal));
        rest = after;
    }
    Regex::new(&(pattern + &regex_lite::escape(rest))).ok()
}
