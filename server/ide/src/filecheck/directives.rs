//! Finds the `RUN` lines and the FileCheck directives among a test's comments.

use std::ops::Range;

use itertools::Itertools;

/// What may follow a prefix. `-COUNT-<n>` may too.
pub(super) const SUFFIXES: [&str; 7] = ["", "-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"];

/// Directives of lit itself.
pub(super) const LIT_WORDS: [&str; 6] = ["RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE"];

/// A comment that starts with a word in capitals or with a dash, as directives do.
pub(crate) struct Line<'a> {
    pub word: &'a str,
    pub word_span: Range<usize>,
    /// What follows the colon. `None` if no colon follows the word directly.
    pub pattern: Option<Range<usize>>,
    /// Whether the word has `{LITERAL}` after it, so that its pattern has no variables.
    pub is_literal: bool,
    pub end: usize,
}

/// A test, and the commands that give its directives their meaning.
pub(crate) struct Script<'a> {
    pub text: &'a str,
    /// The `RUN` lines, with continued ones joined.
    pub commands: Vec<String>,
    pub prefixes: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn read(text: &'a str) -> Script<'a> {
        let runs = memchr::memmem::find_iter(text.as_bytes(), "RUN:").map(|at| syntax::line_end(text, at)).dedup();
        let runs = runs.flat_map(|end| Line::all_in(text, syntax::line_start(text, end)..end));
        let mut commands: Vec<String> = Vec::new();
        for pattern in runs.filter(|line| line.word == "RUN").filter_map(|line| line.pattern) {
            let part = text[pattern].trim();
            match commands.last_mut().filter(|command| command.ends_with('\\')) {
                Some(command) => command.replace_range(command.len() - 1.., &format!(" {part}")),
                None => commands.push(part.to_owned()),
            }
        }
        let mut prefixes: Vec<_> =
            commands.iter().flat_map(|command| prefixes_of(command)).map(str::to_owned).collect();
        prefixes.push("CHECK".to_owned());
        prefixes.sort_unstable();
        prefixes.dedup();
        Script { text, commands, prefixes }
    }

    /// The comments that may be directives.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        Line::all_in(self.text, 0..self.text.len())
    }

    /// The prefix and the suffix of a word that is a directive.
    pub fn split<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let counted = word.rfind("-COUNT-").filter(|at| word[at + "-COUNT-".len()..].parse::<u32>().is_ok());
        let cuts = SUFFIXES.iter().filter_map(|suffix| word.strip_suffix(suffix)).map(str::len).chain(counted);
        cuts.map(|cut| word.split_at(cut))
            .find(|(prefix, _)| self.prefixes.binary_search_by(|known| known.as_str().cmp(prefix)).is_ok())
    }

    /// Each well-formed FileCheck directive, with its prefix.
    pub fn directives(&self) -> impl Iterator<Item = (Line<'a>, &'a str)> {
        let lines = self.lines().filter(|line| line.pattern.is_some());
        lines.filter_map(|line| self.split(line.word).map(|(prefix, _)| (line, prefix)))
    }
}

impl<'a> Line<'a> {
    /// Those in some whole lines of a text.
    pub fn all_in(text: &'a str, span: Range<usize>) -> impl Iterator<Item = Line<'a>> {
        let comments = syntax::comments(&text[span.clone()]);
        comments.filter_map(move |comment| Line::read(text, span.start + comment.start..span.start + comment.end))
    }

    pub fn read(text: &'a str, comment: Range<usize>) -> Option<Line<'a>> {
        let body = text[comment.clone()].trim_start_matches(['/', ' ', '\t']);
        let length =
            body.find(|next: char| !next.is_ascii_alphanumeric() && !"-_".contains(next)).unwrap_or(body.len());
        let (word, rest) = body.split_at(length);
        if !word.starts_with(|first: char| first.is_ascii_uppercase())
            || word.contains(|letter: char| letter.is_ascii_lowercase()) && !word.contains(['-', '_'])
        {
            return None;
        }
        let literal = rest.strip_prefix("{LITERAL}");
        let pattern = literal.unwrap_or(rest).strip_prefix(':').map(|pattern| comment.end - pattern.len()..comment.end);
        let start = comment.end - body.len();
        Some(Line { word, word_span: start..start + length, pattern, is_literal: literal.is_some(), end: comment.end })
    }
}

/// The prefixes that a command names with `--check-prefix` or `--check-prefixes`.
pub(super) fn prefixes_of(command: &str) -> impl Iterator<Item = &str> {
    let lists = command.split("-check-prefix").skip(1).filter_map(|rest| {
        rest.strip_prefix("es").unwrap_or(rest).trim_start_matches(['=', ' ']).split_whitespace().next()
    });
    lists.flat_map(|list| list.trim_matches(['"', '\'']).split(',')).filter(|prefix| !prefix.is_empty())
}
