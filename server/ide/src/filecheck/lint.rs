//! Warns of directives that FileCheck would silently ignore, and of variables that it would not find.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    directives::{LIT_WORDS, Line, SUFFIXES, Script},
    variables,
};

/// A mistake in a test's comments.
pub(crate) struct Mistake {
    pub code: &'static str,
    pub range: Range<usize>,
    pub message: String,
    /// What belongs in `range`.
    pub correction: Option<String>,
}

/// A longer word is taken for prose.
const MAX_WORD: usize = 64;

pub(super) fn mistakes(script: &Script<'_>) -> Vec<Mistake> {
    let variables = if runs_filecheck(script) { undefined_variables(script) } else { Vec::new() };
    misspellings(script, 0..script.text.len()).chain(variables).collect()
}

/// The directives that FileCheck would ignore, in some whole lines.
pub(crate) fn misspellings(script: &Script<'_>, span: Range<usize>) -> impl Iterator<Item = Mistake> {
    let lines = Line::all_in(script.text, if runs_filecheck(script) { span } else { 0..0 });
    lines.filter(|line| line.word.len() <= MAX_WORD).filter_map(|line| check_line(script, &line))
}

fn runs_filecheck(script: &Script<'_>) -> bool {
    script.commands.iter().any(|command| command.contains("FileCheck"))
}

fn check_line(script: &Script<'_>, line: &Line<'_>) -> Option<Mistake> {
    let word = line.word;
    let (range, message, correction) = match (script.split(word), &line.pattern) {
        (Some(_), None) if !line.is_literal => {
            let rest = &script.text[line.word_span.end..line.end];
            let stray_colon = rest.trim_start().strip_prefix([':', ';']).map_or(0, |after| rest.len() - after.len());
            let message = format!("FileCheck ignores '{word}' unless a colon follows it directly");
            (line.word_span.start..line.word_span.end + stray_colon, message, format!("{word}:"))
        }
        (None, Some(_)) if !LIT_WORDS.contains(&word) => {
            let meant = nearest_directive(script, word)?;
            (line.word_span.clone(), format!("FileCheck ignores '{word}:'; did you mean '{meant}:'?"), meant)
        }
        _ => return None,
    };
    Some(Mistake { code: "filecheck-directive", range, message, correction: Some(correction) })
}

/// The directive of which `word` is a misspelling. `CHECK-A` or `CHECK2` is rather a prefix that is out of use.
fn nearest_directive(script: &Script<'_>, word: &str) -> Option<String> {
    let word = word.to_ascii_uppercase().replace('_', "-");
    let candidates =
        script.prefixes.iter().take(32).flat_map(|prefix| SUFFIXES.map(|suffix| format!("{prefix}{suffix}")));
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let distances = candidates
        .filter(|candidate| candidate.len() > 4 && digits(candidate) == digits(&word))
        .map(|candidate| (strsim::osa_distance(&candidate.to_ascii_uppercase(), &word), candidate));
    distances.min().filter(|(distance, _)| *distance <= 1).map(|(_, candidate)| candidate)
}

fn undefined_variables(script: &Script<'_>) -> Vec<Mistake> {
    let flags = script.commands.iter().flat_map(|command| command.split("-D").skip(1));
    let mut defined: FxHashSet<&str> =
        flags.filter_map(|flag| flag.split_once('=')?.0.rsplit([',', '#', ' ', '"', '\'']).next()).collect();
    let mut mistakes = Vec::new();
    for mention in variables::mentions(script) {
        if mention.is_definition {
            defined.insert(mention.name);
        } else if !defined.contains(mention.name) {
            let message = format!("undefined FileCheck variable '{}'", mention.name);
            mistakes.push(Mistake { code: "filecheck-variable", range: mention.span, message, correction: None });
        }
    }
    mistakes
}
