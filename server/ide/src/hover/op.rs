//! Hover on an op's name: its syntax, signature, traits and documentation.

use std::ops::Range;

use itertools::Itertools;
use ods::{Arity, Defined, OpDef, ValueDef};

use super::{code, formula, paragraphs};
use crate::{
    Unit, markdown,
    template::{Piece, Template},
};

pub(super) fn hover(unit: Unit<'_>, offset: usize) -> Option<(Range<usize>, String)> {
    let op = unit.program.op_at(offset)?;
    let span = unit.op_name_span(op).filter(|span| span.start <= offset && offset <= span.end && !span.is_empty())?;
    let Some(def) = op.def() else {
        let notice = format!("{} has no definition here, so it is not checked.", markdown::code(op.name().as_str()));
        return (op.status() != ir::OpStatus::Broken).then_some((span, notice));
    };
    let computed = op.is_valid().then(|| formula::describe(unit, op)).flatten().unwrap_or_default();
    let docs = def.documentation();
    Some((
        span,
        paragraphs([
            syntax(def),
            docs.summary.clone(),
            computed,
            signature(def),
            traits(def),
            unindent(&docs.description),
        ]),
    ))
}

fn syntax(def: &'static OpDef) -> String {
    let (name, template) = match Template::custom(def) {
        Some(template) => (format!("{} ", def.name), template),
        None => (format!("\"{}\"", def.name), Template::generic(def)),
    };
    code(&(name + &template.pieces.iter().map(Piece::label).collect::<String>()))
}

fn signature(def: &OpDef) -> String {
    let line = |role: &str, name: &str, is_optional: bool, summary: &str| {
        let name = if name.is_empty() { String::new() } else { format!(" `{name}`") };
        let summary = if summary.is_empty() { String::new() } else { format!(": {}", markdown::escaped(summary)) };
        format!("- {}{role}{name}{summary}", if is_optional { "optional " } else { "" })
    };
    let group =
        |role, group: &ValueDef| line(role, &group.name, group.arity == Arity::Optional, &group.constraint.summary);
    let attributes = def.attributes.iter().map(|attribute| {
        line(
            "attribute",
            attribute.name.as_str(),
            attribute.optional || attribute.default.is_some(),
            &attribute.constraint.summary,
        )
    });
    (def.operands.iter().map(|operand| group("operand", operand)))
        .chain(attributes)
        .chain(def.regions.iter().map(|region| line("region", &region.name, false, "")))
        .chain(def.successors.iter().map(|successor| line("successor", &successor.name, false, "")))
        .chain(def.results.iter().map(|result| group("result", result)))
        .join("\n")
}

fn traits(def: &OpDef) -> String {
    let names = def.traits.iter().filter(|own| own.is_declared()).map(|own| match own.arguments.is_empty() {
        true => own.name.clone(),
        false => format!("{}({})", own.name, own.arguments.join(", ")),
    });
    let list = names.unique().join(", ");
    if list.is_empty() { list } else { format!("Traits: {list}") }
}

/// A description is indented as deeply as its record, which Markdown would take for code.
fn unindent(text: &str) -> String {
    let indents = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(|line| syntax::indent_at(line, 0));
    let indent = indents.min().unwrap_or(0);
    text.lines().map(|line| &line[syntax::indent_at(line, 0).min(indent)..]).join("\n").trim().to_owned()
}
