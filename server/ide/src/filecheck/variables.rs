//! FileCheck's `[[NAME:pattern]]` definitions and `[[NAME]]` uses.

use std::ops::Range;

use super::directives::{Line, Script};
use crate::Reference;

/// One place where a variable is named.
#[derive(Clone)]
pub(crate) struct Mention<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub is_definition: bool,
    prefix: &'a str,
}

/// All mentions in a test, in order.
pub(super) fn mentions<'a>(script: &Script<'a>) -> Vec<Mention<'a>> {
    script.directives().flat_map(|(line, prefix)| in_line(script.text, &line, prefix)).collect()
}

/// The mentions in one directive.
pub(super) fn in_line<'a>(text: &'a str, line: &Line<'_>, prefix: &'a str) -> Vec<Mention<'a>> {
    let blocks =
        line.pattern.iter().filter(|_| !line.is_literal).flat_map(|pattern| substitutions(text, pattern.clone()));
    let mentions = blocks.flat_map(|block| {
        names_in(&text[block.clone()]).map(move |(span, is_definition)| {
            let span = block.start + span.start..block.start + span.end;
            Mention { name: &text[span.clone()], span, is_definition, prefix }
        })
    });
    mentions.collect()
}

/// The mentions of the variable at `offset`: from the definition in force there until the next one.
///
/// Directives of different prefixes may or may not run together, so a name that several share is one variable.
pub(crate) fn variable_at(text: &str, offset: usize) -> Vec<Mention<'_>> {
    let mut all = mentions(&Script::read(text));
    let Some(chosen) = all.iter().find(|mention| (mention.span.start..=mention.span.end).contains(&offset)).cloned()
    else {
        return Vec::new();
    };
    all.retain(|mention| mention.name == chosen.name);
    if all.iter().any(|mention| mention.prefix != chosen.prefix) {
        return all;
    }
    let mut variables = all.chunk_by(|_, next| !next.is_definition);
    variables.find(|variable| variable.iter().any(|mention| mention.span == chosen.span)).unwrap_or_default().to_vec()
}

/// Whether a variable called `name` is defined or needed between the first and the last of `others`.
pub(crate) fn is_live_during(text: &str, name: &str, others: &[Reference]) -> bool {
    let Some((first, last)) = others.first().zip(others.last()) else { return false };
    let mut later = mentions(&Script::read(text)).into_iter().filter(|mention| mention.span.start > first.range.start);
    later
        .find(|mention| mention.name == name)
        .is_some_and(|next| !next.is_definition || next.span.start < last.range.start)
}

/// The length of the variable name that `text` starts with.
pub(crate) fn name_length(text: &str) -> usize {
    let rest = text.strip_prefix('$').unwrap_or(text);
    let after = rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
    if after.len() == rest.len() || rest.starts_with(|first: char| first.is_ascii_digit()) {
        0
    } else {
        text.len() - after.len()
    }
}

/// What stands between each `[[` and `]]` of a pattern, outside its `{{regular expressions}}`.
fn substitutions(text: &str, pattern: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..pattern.end];
    let mut blocks = Vec::new();
    let mut at = pattern.start;
    while at < bytes.len() {
        at = match &bytes[at..] {
            [b'{', b'{', ..] => text[at..pattern.end].find("}}").map_or(bytes.len(), |close| at + close + 2),
            [b'[', b'[', next, ..] if *next != b'[' => {
                let Some(length) = substitution_length(&bytes[at + 2..]) else { break };
                blocks.push(at + 2..at + 2 + length);
                at + length + 4
            }
            _ => at + 1,
        };
    }
    blocks
}

/// The distance to the `]]` that closes no bracket of a regular expression.
fn substitution_length(rest: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        match rest.get(at..)? {
            [] => return None,
            [b']', b']', ..] if depth == 0 => return Some(at),
            [b'\\', ..] => at += 1,
            [b'[', ..] => depth += 1,
            [b']', ..] => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

/// The names in `NAME`, `NAME:regex` or `#%format,NAME:expression`, and whether each is being defined.
fn names_in(block: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    let is_numeric = block.starts_with('#');
    let has_format = is_numeric && block[1..].trim_start().starts_with('%');
    let mut at = if has_format { block.find(',').unwrap_or(block.len()) } else { 0 };
    std::iter::from_fn(move || {
        while at < block.len() && (is_numeric || at == 0) {
            let start = at;
            let length = block.get(at..).map_or(0, name_length);
            at += length.max(1);
            let is_inside_word = start > 0 && matches!(block.as_bytes()[start - 1], b'@' | b'0'..=b'9');
            let next = block.get(at..).and_then(|rest| rest.trim_start().chars().next());
            let is_variable = if is_numeric { next != Some('(') } else { matches!(next, None | Some(':')) };
            if length > 0 && !is_inside_word && is_variable {
                return Some((start..at, next == Some(':')));
            }
        }
        None
    })
}
