//! Finds the `RUN` lines and the FileCheck directives among a test's comments.

use std::ops::Range;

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

/// The comments of a test that may be directives, and the commands that give them their meaning.
pub(crate) struct Script<'a> {
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
    /// The `RUN` lines, with continued ones joined.
    pub commands: Vec<String>,
    pub prefixes: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn read(text: &'a str) -> Script<'a> {
        let lines: Vec<_> = syntax::comments(text).filter_map(|comment| Line::read(text, comment)).collect();
        let mut commands: Vec<String> = Vec::new();
        for pattern in lines.iter().filter(|line| line.word == "RUN").filter_map(|line| line.pattern.clone()) {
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
        Script { text, lines, commands, prefixes }
    }

    /// The prefix and the suffix of a word that is a directive.
    pub fn split<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let counted = word.rfind("-COUNT-").filter(|at| word[at + "-COUNT-".len()..].parse::<u32>().is_ok());
        let cuts = SUFFIXES.iter().filter_map(|suffix| word.strip_suffix(suffix)).map(str::len).chain(counted);
        cuts.map(|cut| word.split_at(cut))
            .find(|(prefix, _)| self.prefixes.binary_search_by(|known| known.as_str().cmp(prefix)).is_ok())
    }

    /// Each well-formed FileCheck directive, with its prefix.
    pub fn directives(&self) -> impl Iterator<Item = (&Line<'a>, &'a str)> {
        self.lines
            .iter()
            .filter(|line| line.pattern.is_some())
            .filter_map(|line| Some((line, self.split(line.word)?.0)))
    }
}

impl<'a> Line<'a> {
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
