//! Definitions, references and renaming of values, blocks, symbols, aliases and FileCheck variables.

mod rename;
pub(crate) mod symbols;
pub(crate) mod target;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use self::target::Target;
use crate::{Document, filecheck::variables};

/// One place where something is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub range: Range<usize>,
    pub is_definition: bool,
}

impl Document {
    /// Where the name at `offset` is defined.
    pub fn definition(&self, offset: usize) -> Option<Range<usize>> {
        let unit = self.unit_at(offset);
        if let Some((target, _)) = Target::at(unit, unit.local(offset)) {
            return Some(unit.place(target.definition(unit)?));
        }
        let mentions = self.variable_at(offset).into_iter();
        Some(mentions.rev().find(|mention| mention.is_definition && mention.range.start <= offset)?.range)
    }

    /// The definition and all uses of the name at `offset`, in source order.
    pub fn references(&self, offset: usize) -> Vec<Reference> {
        let unit = self.unit_at(offset);
        let Some((target, _)) = Target::at(unit, unit.local(offset)) else { return self.variable_at(offset) };
        let references = target.references(unit).into_iter();
        references.map(|reference| Reference { range: unit.place(reference.range), ..reference }).collect()
    }

    fn variable_at(&self, offset: usize) -> Vec<Reference> {
        let unit = self.unit_at(offset);
        let line = unit.line_span(unit.local(offset));
        let near = unit.slice(line.start.max(unit.local(offset).saturating_sub(4096))..unit.local(offset) + 2);
        if !near.contains("//") || !near.contains("[[") {
            return Vec::new();
        }
        let text = self.flat_text();
        let mentions = variables::variable_at(&text, offset).into_iter();
        mentions.map(|mention| Reference { range: mention.span, is_definition: mention.is_definition }).collect()
    }
}
