//! Hover: what the name, op or type under the cursor is.

mod formula;
mod op;
#[cfg(test)]
mod tests;
mod types;

use std::ops::Range;

use ir::{Block, Op};
use itertools::Itertools;

use crate::{Document, Unit, markdown, navigation::Target};

pub struct Hover {
    pub range: Range<usize>,
    pub markdown: String,
}

/// Quoted code is cut after this many bytes.
const MAX_CODE: usize = 1000;

impl Document {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let unit = self.unit_at(offset);
        let offset = unit.local(offset);
        let (span, markdown) =
            on_name(unit, offset).or_else(|| op::hover(unit, offset)).or_else(|| types::hover(unit, offset))?;
        Some(Hover { range: unit.place(span), markdown })
    }
}

fn on_name(unit: Unit<'_>, offset: usize) -> Option<(Range<usize>, String)> {
    let (target, span) = Target::at(unit, offset)?;
    let markdown = match target {
        Target::Value(value) => crate::value_hover(unit, value),
        Target::Block(block) => describe_block(unit, block)?,
        Target::Symbol(op) => describe_symbol(unit, op)?,
        Target::Alias(name) => {
            let value = unit.program.environment().aliases.get(name)?.value.as_ref()?;
            paragraphs([code(&format!("{name} = {value}")), value.as_type().map(types::facts).unwrap_or_default()])
        }
    };
    Some((span, markdown))
}

fn describe_block(unit: Unit<'_>, block: Block<'_>) -> Option<String> {
    let label = unit.program.block_span(block)?;
    let sources = block.region()?.blocks().filter(|source| source.successors().contains(&block));
    let sources = sources
        .take(32)
        .map(|source| unit.program.block_name(source).map_or("the entry".to_owned(), |name| format!("`{name}`")))
        .join(", ");
    let reached = if sources.is_empty() { sources } else { format!("Reached from {sources}.") };
    Some(paragraphs([code(&unit.slice(label.start..unit.line_span(label.start).end)), reached]))
}

/// The op's header, under the comment lines right above it.
fn describe_symbol(unit: Unit<'_>, op: Op<'_>) -> Option<String> {
    let header = unit.own_spans(op).into_iter().next()?;
    let lines = std::iter::successors(Some(unit.line_span(header.start)), |line| {
        Some(unit.line_span(line.start.checked_sub(1)?))
    });
    let comments: Vec<_> = (lines.skip(1).take(20).map(|line| unit.slice(line).trim().to_owned()))
        .take_while(|line| {
            line.starts_with("//") && !syntax::is_unit_marker(line) && !line.contains("CHECK") && !line.contains("RUN:")
        })
        .collect();
    let header = unit.slice(header.start..header.end.min(header.start + 2 * MAX_CODE));
    Some(code(&comments.iter().rev().map(String::as_str).chain([&*header]).join("\n")))
}

/// A fenced block of MLIR.
fn code(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_CODE)];
    markdown::fenced("mlir", &[shown.trim_end(), if shown.len() < text.len() { "…" } else { "" }].concat())
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).join("\n\n")
}
