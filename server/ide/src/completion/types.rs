//! Completes types, and the signature that follows from an op's operands.

use ir::{Op, Type};
use itertools::Itertools;
use ods::{ParametricDef, Part};
use syntax::Kind;

use super::{Completion, CompletionKind, Site, names};
use crate::template::{Piece, Template};

const SCALARS: [&str; 14] =
    ["i1", "i8", "i16", "i32", "i64", "index", "f16", "bf16", "f32", "f64", "f8E4M3FN", "f8E5M2", "ui8", "none"];

const CONTAINERS: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];

/// How many of the types of nearby values are offered.
const NEARBY: usize = 20;

pub(super) fn is_expected(site: &Site<'_>) -> bool {
    let is_in_type = site.kind(2) == Some(Kind::BuiltinType);
    let leads_to_type = |token: &&str| matches!(*token, ":" | "->") || token.starts_with(['%', '{', '}']);
    let in_signature = site.tokens_before().find(leads_to_type).is_some_and(|token| matches!(token, ":" | "->"));
    is_in_type || (in_signature && matches!(site.previous(), ":" | "->" | "," | "(" | "to" | "into" | "from"))
}

/// The signature if it goes here, the types of the values in scope, and the builtin ones.
pub(super) fn any(site: &Site<'_>) -> Vec<Completion> {
    let is_element = site.kind(2) == Some(Kind::BuiltinType);
    let values = names::Scope::at(site).filter(|_| !is_element).into_iter().flat_map(names::Scope::values);
    let operands = site.excerpt.op.filter(|_| !is_element).into_iter().flat_map(|op| op.operands().rev());
    let nearby =
        operands.chain(values).map(|value| value.resolved().ty()).filter(|ty| !ty.is_unknown()).unique().take(NEARBY);
    let plain = nearby.map(|ty| site.unit.type_text(ty, site.start)).chain(SCALARS.map(str::to_owned));
    let plain = plain.map(|text| Completion::new(CompletionKind::Type, text, ""));
    let containers = CONTAINERS.map(|name| Completion {
        snippet: Some(format!("{name}<$1>")),
        ..Completion::new(CompletionKind::Type, name, "")
    });
    signature(site).into_iter().chain(plain).chain(containers).unique_by(|item| item.label.clone()).collect()
}

/// After `!`: aliases, and the types of dialects.
pub(super) fn named(site: &Site<'_>) -> Vec<Completion> {
    match site.typed_dialect() {
        Some(dialect) => dialect.type_defs().map(|def| parametric('!', CompletionKind::Type, def)).collect(),
        None => names::aliases(site, '!', CompletionKind::Type).into_iter().chain(site.dialects("!")).collect(),
    }
}

pub(super) fn parametric(sigil: char, kind: CompletionKind, def: &ParametricDef) -> Completion {
    let parameters = def.parameters.iter().map(|parameter| parameter.name).join(", ");
    let snippet =
        def.parameters.iter().any(|parameter| !parameter.optional).then(|| format!("{sigil}{}<$1>", def.name));
    Completion {
        snippet,
        documentation: def.docs.summary.clone(),
        ..Completion::new(kind, format!("{sigil}{}", def.name), parameters)
    }
}

/// All that follows a colon, with the types that the operands before it determine.
fn signature(site: &Site<'_>) -> Option<Completion> {
    let op = site.excerpt.op.filter(|_| site.previous() == ":")?;
    let parts = match Template::of_written(site.excerpt) {
        Some(template) => by_template(site, op, &template)?,
        None if site.kind(1) == Some(Kind::Operation) && !op.operands().is_empty() => {
            let types: Vec<_> = op.operands().map(|value| value.resolved().ty()).collect();
            vec![Ok("(".to_owned()), spell(site, &types), Ok(") -> ".to_owned()), Err("type".to_owned())]
        }
        None => return None,
    };
    if parts.iter().all(Result::is_err) || op.operands().all(|operand| operand.resolved().ty().is_unknown()) {
        return None;
    }
    let label: String = parts.iter().map(|part| part.as_deref().unwrap_or_else(|guess| guess)).collect();
    let mut stops = 1..;
    let snippet = parts.iter().map(|part| match part {
        Ok(text) => text.replace('$', "\\$"),
        Err(guess) => format!("${{{}:{}}}", stops.next().unwrap_or_default(), guess.replace('}', "\\}")),
    });
    Some(Completion {
        // Editors let Enter pass a word that is typed out already, unless it is a snippet.
        snippet: parts.iter().any(Result::is_err).then(|| snippet.collect()),
        ..Completion::new(CompletionKind::Type, label, "from the operands")
    })
}

/// Each part is text that is certain, or else a guess to type over.
type Spelled = Result<String, String>;

fn by_template(site: &Site<'_>, op: Op<'_>, template: &Template) -> Option<Vec<Spelled>> {
    let (def, aligned) = (template.def, template.align(site.excerpt));
    let mut groups = vec![Vec::new(); def.operands.len()];
    for &(mention, hole) in &aligned {
        let start = site.excerpt.span(mention).start;
        let index = (0..op.operands().len())
            .find(|&index| site.unit.program.operand_span(op, index).is_some_and(|span| span.start == start));
        if let Some((group, index)) = template.operand_group(hole).zip(index) {
            groups[group].push(op.operand(index).resolved().ty());
        }
    }
    let last_hole = aligned.last()?.1;
    let after_colon = template.pieces[last_hole..].iter().skip_while(|piece| piece.label() != ":").skip(2);
    let in_parentheses = site.kind(1) == Some(Kind::Parentheses);
    let pieces = after_colon.take_while(|piece| piece.label() != "{" && !(in_parentheses && piece.label() == ")"));

    let operands = groups.concat();
    let is_complete = def.operands.iter().zip(&groups).all(|(group, types)| group.is_variable() || types.len() == 1);
    let can_infer =
        is_complete && def.attributes.iter().all(|attribute| attribute.optional || attribute.default.is_some());
    let signature = ods::Signature { def, operands: &operands, attrs: op.attrs() };
    let inferred = (can_infer && !operands.iter().any(|ty| ty.is_unknown()))
        .then(|| ods::infer_result_types(&signature).ok()?)
        .flatten();
    let guess = || {
        Err(spell(site, operands.get(..1).unwrap_or_default())
            .ok()
            .filter(|text| !text.is_empty())
            .unwrap_or("type".to_owned()))
    };
    let parts = pieces.map(|piece| match piece {
        Piece::Literal(text) => Ok(text.clone()),
        Piece::Types(group) => match def.part(group) {
            Some(Part::Operand(group)) => spell(site, &groups[group]),
            Some(Part::Result(group)) => {
                inferred.as_ref().and_then(|types| types.get(group..=group)).map_or_else(guess, |ty| spell(site, ty))
            }
            _ => guess(),
        },
        other => Err(other.label().to_owned()),
    });
    Some(parts.collect::<Vec<_>>()).filter(|parts| !parts.is_empty())
}

fn spell(site: &Site<'_>, types: &[Type]) -> Spelled {
    let text = types
        .iter()
        .map(|&ty| if ty.is_unknown() { "type".to_owned() } else { site.unit.type_text(ty, site.start) })
        .join(", ");
    if types.iter().any(|ty| ty.is_unknown()) { Err(text) } else { Ok(text) }
}
