//! Completes the names of dialects and ops, and the keywords of an op's syntax.

use itertools::Itertools;
use ods::{Defined, OpDef, Spelling, Syntax};

use super::{Completion, CompletionKind, Site, names};
use crate::template::{Piece, Template};

/// The names of about this many ops around the cursor are offered.
const NEARBY_OPS: usize = 5000;

/// The ops of the dialect that is typed. Before there is one: the ops that need none, those nearby, and the dialects.
pub(super) fn custom(site: &Site<'_>) -> Vec<Completion> {
    if let Some(dialect) = site.typed_dialect() {
        return dialect.ops().map(|def| op(def, &def.name)).collect();
    }
    let parent = names::Scope::at(site).and_then(|scope| scope.block.parent());
    let default = parent.and_then(|parent| site.registry().dialect(parent.def()?.default_dialect.as_deref()?));
    let short = default.into_iter().flat_map(|dialect| dialect.ops());
    let short =
        short.filter_map(|def| Some(op(def, def.name.split_once('.').filter(|(_, rest)| !rest.contains('.'))?.1)));
    short.chain(in_use(site)).chain(site.dialects("")).collect()
}

/// The names that may stand in the quotes of the generic form.
pub(super) fn generic(site: &Site<'_>) -> Vec<Completion> {
    match site.typed_dialect() {
        Some(dialect) => dialect.ops().map(|def| Completion { snippet: None, ..op(def, &def.name) }).collect(),
        None => site.dialects("").collect(),
    }
}

/// The words in the syntax of the op that are not written yet.
pub(super) fn keywords(site: &Site<'_>) -> Vec<Completion> {
    let Some(def) = site.def() else { return Vec::new() };
    let template = Template::custom(def);
    let literals =
        template.iter().flat_map(|template| &template.pieces).filter(|piece| matches!(piece, Piece::Literal(_)));
    let format = if let Syntax::Format(format) = &def.syntax { format.as_str() } else { "" };
    let words = literals.map(Piece::label).chain(format.split('`').skip(1).step_by(2));
    let written: Vec<_> = site.tokens_before().collect();
    let words =
        words.filter(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()) && !written.contains(word));
    words.unique().map(|word| Completion::new(CompletionKind::Keyword, word, "")).collect()
}

/// The ops that are written nearby, which is all that is known of a dialect without definitions.
fn in_use(site: &Site<'_>) -> Vec<Completion> {
    let text = site.unit.text;
    let start = text.line_to_byte(text.byte_to_line(site.start).saturating_sub(NEARBY_OPS / 2));
    let nearby = site.unit.ops_starting_in(start..text.len_bytes()).take(NEARBY_OPS);
    let others = nearby.filter(|&op| Some(op) != site.excerpt.op);
    let names = others.filter(|op| op.status() != ir::OpStatus::Broken).map(|op| op.name()).unique();
    let complete = |name: ir::OpName| match name.def() {
        Some(def) => op(def, &def.name),
        None => Completion::new(CompletionKind::Op, name.as_str(), ""),
    };
    names.sorted_by_key(|name| name.as_str()).map(complete).collect()
}

fn op(def: &'static OpDef, label: &str) -> Completion {
    let (name, template) = match def.syntax {
        Syntax::None => (format!("\"{}\"", def.name), Some(Template::generic(def))),
        _ => (format!("{label} "), Template::custom(def)),
    };
    let detail: String = template.iter().flat_map(|template| &template.pieces).map(Piece::label).collect();
    let snippet =
        template.filter(|template| !template.pieces.is_empty()).map(|template| escape(&name) + &snippet(&template));
    Completion {
        snippet,
        documentation: def.docs.summary.clone(),
        ..Completion::new(CompletionKind::Op, label, detail)
    }
}

fn snippet(template: &Template) -> String {
    let mut stops = 1..;
    let parts = template.pieces.iter().map(|piece| {
        if let Piece::Literal(text) = piece {
            return escape(text);
        }
        let stop = stops.next().unwrap_or_default();
        match (piece, template.def.attribute(piece.label()).map(|attribute| &attribute.spelling)) {
            (Piece::Body, _) => format!("\n\t${stop}\n"),
            (Piece::Hole(_), Some(Spelling::Enum(cases))) if cases.bits.is_none() => {
                format!("${{{stop}|{}|}}", cases.cases.iter().map(|case| &case.keyword).join(","))
            }
            // The sigil stays, so that only the name is typed over.
            (Piece::Name(name), _) => format!("{}${{{stop}:{}}}", &name[..1], &name[1..]),
            _ => format!("${{{stop}:{}}}", piece.label()),
        }
    });
    parts.collect()
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}
