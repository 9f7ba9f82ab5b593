//! Where symbols are defined and used. Uses are found in the text, so those of unknown and broken ops count too.

use std::ops::Range;

use asm::Parser;
use ir::{Attr, AttrKind, Op};

use crate::Unit;

/// One `@name` that refers to a symbol.
pub(crate) struct SymbolUse<'a> {
    pub span: Range<usize>,
    pub user: Op<'a>,
    pub symbol: Op<'a>,
}

/// One `@name`, with the names that lead to it in `@outer::@name`.
struct Mention {
    span: Range<usize>,
    path: Vec<Box<str>>,
}

/// A longer path is not followed.
const MAX_PATH: usize = 64;

/// All uses in a unit that can be resolved, in source order.
pub(crate) fn uses(unit: Unit<'_>) -> Vec<SymbolUse<'_>> {
    let mentions = mentions(unit, &unit.flat_text(), 0);
    let index_of = |offset: usize| mentions.partition_point(|mention| mention.span.start < offset);
    // Whatever no op claims stands in an alias.
    let mut users = vec![unit.module().top(); mentions.len()];
    let mut definitions = vec![false; mentions.len()];
    for op in unit.module().root().walk() {
        unit.check_cancelled();
        if unit.program.op_span(op).is_some_and(|span| index_of(span.start) < index_of(span.end)) {
            unit.own_spans(op).into_iter().for_each(|span| users[index_of(span.start)..index_of(span.end)].fill(op));
            if let Some(span) = definition_span(unit, op).filter(|_| defines(op)) {
                definitions[index_of(span.start)..index_of(span.end)].fill(true);
            }
        }
    }
    let uses = itertools::izip!(mentions, users, definitions).filter(|(.., is_definition)| !is_definition);
    uses.filter_map(|(Mention { span, path }, user, _)| Some(SymbolUse { span, user, symbol: resolve(user, path)? }))
        .collect()
}

/// The symbol that the `@name` at `span` defines or refers to.
pub(super) fn target_at<'a>(unit: Unit<'a>, span: &Range<usize>) -> Option<Op<'a>> {
    let op = unit.program.op_at(span.start).unwrap_or_else(|| unit.module().top());
    if definition_span(unit, op).as_ref() == Some(span) && defines(op) {
        return Some(op);
    }
    let start = unit.line_span(span.start).start;
    resolve(op, mentions(unit, &unit.slice(start..span.end), start).pop()?.path)
}

/// The `@name` by which an op names itself, or else the string that does.
pub(crate) fn definition_span(unit: Unit<'_>, op: Op<'_>) -> Option<Range<usize>> {
    let name = op.symbol_name()?;
    let quoted = Attr::string(name).to_string();
    unit.own_spans(op).into_iter().find_map(|span| {
        let text = unit.slice(span.clone());
        let string_after =
            |key: usize| Some(span.start + key + text[key..].find(&quoted)?).map(|at| at..at + quoted.len());
        let mention = || mentions(unit, &text, span.start).into_iter().find(|mention| *mention.path[0] == *name);
        let attribute =
            text.match_indices(ir::SYMBOL_NAME).find(|(at, key)| text[at + key.len()..].trim_start().starts_with('='));
        attribute.and_then(|(key, _)| string_after(key)).or_else(|| Some(mention()?.span))
    })
}

/// The innermost op around `op`, or `op` itself, that is a symbol.
pub(crate) fn enclosing_symbol(op: Op<'_>) -> Option<Op<'_>> {
    op.self_and_ancestors().find(|op| op.symbol_name().is_some())
}

/// An op of unknown syntax only seems to define its `@name` if an earlier op does so too.
pub(crate) fn defines(op: Op<'_>) -> bool {
    let first = |name| op.parent()?.find_symbol(&Attr::symbol(name));
    op.symbol_name().is_some_and(|name| op.is_whole() || first(name).is_none_or(|first| first == op))
}

fn resolve(user: Op<'_>, path: Vec<Box<str>>) -> Option<Op<'_>> {
    let reference = Attr::new(AttrKind::SymbolRef(path.into()));
    // Some dialects look further out than the nearest table.
    user.self_and_ancestors().find_map(|scope| scope.find_symbol(&reference))
}

/// The mentions in `text`, which starts at `base`.
fn mentions(unit: Unit<'_>, text: &str, base: usize) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for span in syntax::names(text).filter(|name| text[name.start..].starts_with('@')) {
        let Ok(name) = Parser::new(&text[span.clone()], unit.program.environment()).symbol_name() else { continue };
        let is_nested =
            |outer: &&Mention| outer.path.len() < MAX_PATH && text[outer.span.end - base..span.start].trim() == "::";
        let mut path = mentions.last().filter(is_nested).map_or_else(Vec::new, |outer| outer.path.clone());
        path.push(name.into());
        mentions.push(Mention { span: base + span.start..base + span.end, path });
    }
    mentions
}
