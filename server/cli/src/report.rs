//! Writes diagnostics for people and for tools.

use std::{
    collections::BTreeSet,
    fmt::Write,
    ops::Range,
    sync::{Mutex, PoisonError},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ide::{Diagnostic, Severity};
use serde_json::json;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Each diagnostic under its source line
    Full,
    /// One line each: file:line:column: severity[code]: message
    Short,
    /// One JSON object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// A text and the lines in it.
struct Source<'a> {
    name: &'a str,
    text: &'a str,
    line_starts: Vec<usize>,
}

/// Of a longer line, only this much on each side of a diagnostic is shown.
const CONTEXT_BYTES: usize = 200;

/// The diagnostics of one text. Colours are always there, for the output stream to keep or strip.
pub fn render(format: Format, name: &str, text: &str, diagnostics: &[Diagnostic]) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let line_starts = [first].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let source = Source { name, text, line_starts };
    diagnostics.iter().fold(String::new(), |mut out, diagnostic| {
        let rendered = match format {
            Format::Full => source.full(diagnostic),
            Format::Short => source.short(diagnostic),
            Format::Json => source.json(diagnostic),
            Format::Github => source.github(diagnostic),
        };
        _ = writeln!(out, "{rendered}");
        out
    })
}

/// Says on standard error why a command, or its work on one file, could not run.
pub fn failure(error: &anyhow::Error) {
    say(Level::ERROR, &format!("{error:#}"));
}

pub fn warning(message: &str) {
    say(Level::WARNING, message);
}

/// All files of a project share the trouble with its settings and definitions, so no message is repeated.
fn say(level: Level<'_>, message: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(message.to_owned()) {
        return;
    }
    let rendered = Renderer::styled().render(&[Group::with_title(level.primary_title(message))]) + "\n";
    _ = std::io::Write::write_all(&mut anstream::stderr(), rendered.as_bytes());
}

impl<'a> Source<'a> {
    /// The line and the column in characters, both from 1.
    fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset).max(1);
        (line, 1 + self.text.get(self.line_starts[line - 1]..offset).map_or(0, |before| before.chars().count()))
    }

    fn full(&self, diagnostic: &'a Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Information => Level::INFO,
            Severity::Hint => Level::HELP,
        };
        let title = level.primary_title(&diagnostic.message).id(diagnostic.code);
        let mut groups = vec![self.quote(Group::with_title(title), &diagnostic.range, AnnotationKind::Primary)];
        groups.extend(diagnostic.related.iter().map(|related| {
            let title = Level::NOTE.secondary_title(printable(&related.message));
            self.quote(Group::with_title(title), &related.range, AnnotationKind::Context)
        }));
        Renderer::styled().render(&groups) + "\n"
    }

    /// Adds the line on which `range` starts.
    fn quote(&self, group: Group<'a>, range: &Range<usize>, kind: AnnotationKind) -> Group<'a> {
        let (line, column) = self.position(range.start);
        let start = self.line_starts[line - 1];
        let end = start
            + self.text[start..self.line_starts.get(line).copied().unwrap_or(self.text.len())]
                .trim_end_matches(['\n', '\r'])
                .len();
        let at = range.start.clamp(start, end);
        let from = self.text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES)).max(start);
        let to = self.text.floor_char_boundary(at + 2 * CONTEXT_BYTES).min(end);
        let marked = kind.span(at - from..range.end.clamp(at, to) - from);
        let snippet = Snippet::source(&self.text[from..to]).line_start(line).annotation(marked);
        if from == start {
            return group.element(snippet.path(self.name));
        }
        // The column of a snippet that starts within its line would be wrong.
        group.element(Origin::path(self.name).line(line).char_column(column)).element(snippet)
    }

    fn short(&self, diagnostic: &Diagnostic) -> String {
        let (line, column) = self.position(diagnostic.range.start);
        let (severity, message) = (severity_name(diagnostic.severity), printable(&diagnostic.message));
        format!("{}:{line}:{column}: {severity}[{}]: {message}", self.name, diagnostic.code)
    }

    fn json(&self, diagnostic: &Diagnostic) -> String {
        let place = |range: &Range<usize>, message: &str| {
            let ((line, column), (end_line, end_column)) = (self.position(range.start), self.position(range.end));
            json!({ "line": line, "column": column, "end_line": end_line, "end_column": end_column, "message": message })
        };
        let mut object = place(&diagnostic.range, &diagnostic.message);
        object["file"] = self.name.into();
        object["severity"] = severity_name(diagnostic.severity).into();
        object["code"] = diagnostic.code.into();
        object["related"] = diagnostic.related.iter().map(|related| place(&related.range, &related.message)).collect();
        object.to_string()
    }

    fn github(&self, diagnostic: &Diagnostic) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let file = data(self.name).replace(':', "%3A").replace(',', "%2C");
        let level =
            if diagnostic.severity <= Severity::Warning { severity_name(diagnostic.severity) } else { "notice" };
        let (line, column) = self.position(diagnostic.range.start);
        format!(
            "::{level} file={file},line={line},col={column},title={}::{}",
            diagnostic.code,
            data(&diagnostic.message)
        )
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information => "info",
        Severity::Hint => "hint",
    }
}

/// Messages quote the user's text, which must not drive the terminal.
fn printable(message: &str) -> String {
    message.replace(char::is_control, " ")
}
