//! Puts users' text into Markdown so that it stays text.

/// A code block.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// A code span.
pub(crate) fn code(text: &str) -> String {
    let (fence, text) = (backticks(text, 1), text.replace(['\n', '\r'], " "));
    if fence.len() > 1 { format!("{fence} {text} {fence}") } else { format!("{fence}{text}{fence}") }
}

/// Plain prose.
pub(crate) fn escaped(text: &str) -> String {
    let is_markup = |c: char| "\\`*_[]<>#|&~!$".contains(c);
    text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}

/// More backticks in a row than `text` has, and at least `least`.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}
