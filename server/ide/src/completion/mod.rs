//! Completion. The tree of the statement, cut at the cursor, says what kind of word is expected.

mod attributes;
mod names;
mod ops;
#[cfg(test)]
mod tests;
mod types;

use std::ops::Range;

use syntax::Kind;
use tree_sitter::Node;

use crate::{
    Document, Unit,
    excerpt::{Excerpt, word_start},
};

pub struct Completions {
    /// The word at the cursor, which a completion replaces.
    pub range: Range<usize>,
    /// Best first.
    pub items: Vec<Completion>,
    /// Whether typing on may bring others.
    pub is_incomplete: bool,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub documentation: String,
    /// What to insert instead of the label, in the snippet syntax of editors.
    pub snippet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Dialect,
    Op,
    Value,
    Block,
    Symbol,
    Type,
    Attribute,
    AttributeName,
    EnumCase,
    Keyword,
}

const MAX_ITEMS: usize = 1000;

/// Where completion was asked for.
struct Site<'a> {
    unit: Unit<'a>,
    /// Where the word at the cursor starts.
    start: usize,
    /// The part of it before the cursor.
    typed: &'a str,
    /// The statement up to the word, and a stand-in for the word.
    excerpt: &'a Excerpt<'a>,
    /// That stand-in and the nodes around it, innermost first.
    nodes: Vec<Node<'a>>,
}

impl Document {
    pub fn completions(&self, offset: usize) -> Completions {
        let unit = self.unit_at(offset);
        let offset = unit.local(offset);
        let start = word_start(unit, offset);
        let typed = unit.slice(start..offset);
        let sigil = typed.get(..1).filter(|first| "%^@#!".contains(first)).unwrap_or("");
        let excerpt = Excerpt::before(unit, start, &format!("{sigil}word"));
        let site = Site { unit, start, typed: &typed, excerpt: &excerpt, nodes: excerpt.nodes_at(start) };

        let mut items = site.candidates();
        // An op that has its operands already needs only another name.
        let rest = unit.slice(offset..unit.line_span(offset).end.min(offset + 256));
        let after_word = rest.trim_start_matches(crate::unit::is_identifier_char).trim_start();
        if !after_word.is_empty() && !after_word.starts_with("//") {
            items.iter_mut().filter(|item| item.kind == CompletionKind::Op).for_each(|item| item.snippet = None);
        }
        let is_incomplete = items.len() > MAX_ITEMS || items.iter().any(|item| item.kind == CompletionKind::Dialect);
        if items.len() > MAX_ITEMS {
            items.retain(|item| item.label.contains(&typed[sigil.len()..]));
            items.truncate(MAX_ITEMS);
        }
        Completions { range: unit.place(start..offset), items, is_incomplete }
    }
}

impl Completion {
    fn new(kind: CompletionKind, label: impl Into<String>, detail: impl Into<String>) -> Completion {
        Completion { label: label.into(), kind, detail: detail.into(), documentation: String::new(), snippet: None }
    }
}

impl<'a> Site<'a> {
    fn candidates(&self) -> Vec<Completion> {
        match (self.kind(0), self.kind(1)) {
            (Some(Kind::OpName), _) => ops::custom(self),
            (Some(Kind::GenericOpName), _) => ops::generic(self),
            // A value that starts a statement is being defined.
            (Some(Kind::ValueId), _) if self.previous().is_empty() => Vec::new(),
            (Some(Kind::ValueId), _) => names::values(self),
            (Some(Kind::BlockId), parent) if parent != Some(Kind::BlockLabel) => names::blocks(self),
            (Some(Kind::SymbolId), _) => names::symbols(self),
            (Some(Kind::AttributeId), _) => attributes::named(self),
            (Some(Kind::TypeId), _) => types::named(self),
            (Some(Kind::Keyword), Some(Kind::Dictionary)) => attributes::names(self),
            (Some(Kind::Keyword), _) => {
                let mut items = attributes::values(self);
                if items.is_empty() && types::is_expected(self) {
                    items = types::any(self);
                } else if self.kind(1) == Some(Kind::Operation) {
                    items.extend(ops::keywords(self));
                }
                items
            }
            _ => Vec::new(),
        }
    }

    /// The kind of the word, or of the node that many `levels` above it.
    fn kind(&self, levels: usize) -> Option<Kind> {
        self.nodes.get(levels).map(|node| Kind::of(*node))
    }

    /// The tokens before the word, nearest first.
    fn tokens_before(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let excerpt = self.excerpt;
        let tokens: Vec<_> = excerpt.tokens().filter(|token| Kind::of(*token) != Kind::Comment).collect();
        tokens.into_iter().rev().skip(1).map(|token| excerpt.text_of(token))
    }

    fn previous(&self) -> &'a str {
        self.tokens_before().next().unwrap_or("")
    }

    fn def(&self) -> Option<&'static ods::OpDef> {
        ods::Defined::def(self.excerpt.op?)
    }

    fn registry(&self) -> &'static ods::Registry {
        self.unit.program.environment().registry
    }

    /// The dialect whose name and dot the word starts with, after any sigil.
    fn typed_dialect(&self) -> Option<&'static ods::DialectDef> {
        self.registry().dialect(self.typed.trim_start_matches(['#', '!']).split_once('.')?.0)
    }

    /// The name of each dialect, with `sigil` and a dot.
    fn dialects(&self, sigil: &'static str) -> impl Iterator<Item = Completion> + use<> {
        let names = self.registry().dialect_names().into_iter();
        names.map(move |name| Completion::new(CompletionKind::Dialect, format!("{sigil}{name}."), "dialect"))
    }
}
