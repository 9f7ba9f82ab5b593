//! Semantic tokens: whole, by range, and as a change to the last answer.

use ide::TokenClass;
use tower_lsp::lsp_types::*;

use crate::{file::File, state::lock};

/// A larger file gets tokens only for the ranges that the client asks for.
const MAX_WHOLE_BYTES: usize = 2 << 20;

const TYPES: [&str; 12] = [
    "function",
    "variable",
    "parameter",
    "label",
    "type",
    "decorator",
    "property",
    "keyword",
    "number",
    "string",
    "comment",
    "macro",
];

const MODIFIERS: [&str; 3] = ["definition", "readonly", "defaultLibrary"];

/// The last whole answer for a file, and its number.
#[derive(Default)]
pub struct Sent {
    id: u64,
    tokens: Vec<SemanticToken>,
}

pub fn options() -> SemanticTokensOptions {
    let legend = SemanticTokensLegend {
        token_types: TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: MODIFIERS.map(SemanticTokenModifier::new).into(),
    };
    let full = Some(SemanticTokensFullOptions::Delta { delta: Some(true) });
    SemanticTokensOptions { legend, range: Some(true), full, ..Default::default() }
}

pub fn in_range(file: &File, range: Range) -> SemanticTokens {
    SemanticTokens { result_id: None, data: encode(file, file.span(range)) }
}

pub fn whole(file: &File) -> Option<SemanticTokens> {
    Some(renew(file)?.1)
}

/// One edit that replaces all between the common start and the common end.
pub fn change(file: &File, previous_id: &str) -> Option<SemanticTokensFullDeltaResult> {
    let (old, new) = renew(file)?;
    if old.id.to_string() != previous_id {
        return Some(new.into());
    }
    let start = old.tokens.iter().zip(&new.data).take_while(|(old, new)| old == new).count();
    let (removed, added) = (&old.tokens[start..], &new.data[start..]);
    let end = removed.iter().rev().zip(added.iter().rev()).take_while(|(old, new)| old == new).count();
    // The protocol counts integers, of which a token has five.
    let edit = SemanticTokensEdit {
        start: 5 * start as u32,
        delete_count: 5 * (removed.len() - end) as u32,
        data: Some(added[..added.len() - end].to_vec()),
    };
    Some(SemanticTokensDelta { result_id: new.result_id, edits: vec![edit] }.into())
}

/// Computes the whole answer and remembers it. Also returns the one before.
fn renew(file: &File) -> Option<(Sent, SemanticTokens)> {
    let length = Some(file.document.text().len_bytes()).filter(|&length| length <= MAX_WHOLE_BYTES)?;
    let data = encode(file, 0..length);
    let mut sent = lock(&file.sent_tokens);
    let new = Sent { id: sent.id + 1, tokens: data.clone() };
    let result_id = Some(new.id.to_string());
    Some((std::mem::replace(&mut sent, new), SemanticTokens { result_id, data }))
}

fn encode(file: &File, span: std::ops::Range<usize>) -> Vec<SemanticToken> {
    let mut previous = Position::default();
    let tokens = file.document.tokens(span).into_iter().filter_map(|token| {
        let Range { start, end } = file.range(token.range);
        let length = end.character.checked_sub(start.character).filter(|_| start.line == end.line)?;
        let (name, modifier) = describe(token.class);
        let modifiers = MODIFIERS.iter().enumerate().filter(|(_, name)| **name == modifier);
        let before = std::mem::replace(&mut previous, start);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length,
            token_type: TYPES.iter().position(|known| *known == name)? as u32,
            token_modifiers_bitset: modifiers.fold(u32::from(token.is_definition), |bits, (bit, _)| bits | 1 << bit),
        })
    });
    tokens.collect()
}

/// The type and the modifier of a class.
fn describe(class: TokenClass) -> (&'static str, &'static str) {
    match class {
        TokenClass::Op => ("function", "defaultLibrary"),
        TokenClass::Symbol => ("function", ""),
        TokenClass::Result | TokenClass::Variable => ("variable", ""),
        TokenClass::Constant => ("variable", "readonly"),
        TokenClass::Argument => ("parameter", ""),
        TokenClass::Block => ("label", ""),
        TokenClass::Type => ("type", ""),
        TokenClass::Attribute => ("decorator", ""),
        TokenClass::Property => ("property", ""),
        TokenClass::Keyword => ("keyword", ""),
        TokenClass::Number => ("number", ""),
        TokenClass::String => ("string", ""),
        TokenClass::Comment => ("comment", ""),
        TokenClass::Directive => ("macro", ""),
    }
}
