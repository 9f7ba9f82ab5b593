//! Quick fixes for errors: a misspelled name, a wrong type, a missing terminator.

use std::ops::Range;

use ir::{Attr, Block, Code, Fault, Op, Region, Remedy, Traits};
use ods::Defined;

use super::{Action, ActionKind, Cursor};
use crate::{
    TextEdit, Unit,
    diagnostics::{Error, errors, find_tokens},
    rewriting::Draft,
};

const MAX_SUGGESTIONS: usize = 3;

pub(super) fn offer<'a>(cursor: &Cursor<'a>, actions: &mut Vec<Action<'a>>) {
    let unit = cursor.unit;
    let lines = unit.line_span(cursor.span.start).start..=unit.line_span(cursor.span.end).end;
    for error in errors(unit).iter().filter(|error| {
        lines.contains(&error.span.start) || error.op.is_some_and(|op| Some(op) == cursor.op && op.regions().len() == 0)
    }) {
        let mut fixes = Vec::new();
        fixes.extend(result_type(unit, error));
        fixes.extend(written_type(unit, error));
        fixes.extend(terminator(unit, error));
        for (span, candidates) in misspellings(unit, error) {
            let written = unit.slice(span.clone());
            for name in nearest(written.trim_matches('"'), candidates) {
                let text = if written.starts_with('"') { format!("\"{name}\"") } else { name.clone() };
                fixes.push(replacement(unit, format!("Change to {name}"), span.clone(), text));
            }
        }
        actions.extend(fixes.into_iter().map(|fix| fix.answering(error.failure.code.name())));
    }
}

fn replacement<'a>(unit: Unit<'a>, title: String, span: Range<usize>, text: String) -> Action<'a> {
    Action::new(ActionKind::QuickFix, title, move || Some(vec![TextEdit { range: unit.place(span), text }]))
}

/// Gives a result the type that follows from the operands. Its uses get the new type too.
fn result_type<'a>(unit: Unit<'a>, error: &Error<'a>) -> Option<Action<'a>> {
    let Some(Remedy::ResultType(index, ty)) = error.failure.remedy else { return None };
    let op = error.op?;
    let result = op.results().get(index)?.id();
    let edits = move || Draft::new(unit, op.key().item).mending(op.id()).rewrite(|it| it.set_type(result, ty)).edits();
    Some(Action::new(ActionKind::QuickFix, format!("Change the result type to {ty}"), edits))
}

/// Writes a use with the type that its value has.
fn written_type<'a>(unit: Unit<'a>, error: &Error<'a>) -> Option<Action<'a>> {
    let (Code::TypeMismatch, &Fault::Operand(index)) = (error.failure.code, &error.failure.fault) else { return None };
    let op = error.op?;
    let (written, actual) = (op.operand(index).ty(), op.operand(index).resolved().ty());
    let spans = find_tokens(unit, op, &written.to_string());
    let alike = || op.operands().enumerate().filter(|(_, operand)| operand.ty() == written);
    let span = if spans.len() >= alike().count() {
        spans.get(alike().position(|(own, _)| own == index)?)?
    } else {
        // One type stands for several operands, so it must suit them all.
        spans.first().filter(|_| alike().all(|(_, operand)| operand.resolved().ty() == actual))?
    };
    Some(replacement(unit, format!("Change the type to {actual}"), span.clone(), actual.to_string()))
}

/// Ends a block with the terminator that its parent takes.
fn terminator<'a>(unit: Unit<'a>, error: &Error<'a>) -> Option<Action<'a>> {
    let op = error.op.filter(|_| error.failure.code == Code::Terminator)?;
    let own = op.block().filter(|_| op.next().is_none());
    let mut blocks = op.regions().flat_map(Region::blocks).chain(own);
    let block = blocks.find(|block| block.terminator().is_none())?;
    let (parent, last) = (block.parent()?, unit.program.op_span(block.last_op()?)?);
    let def = parent.def()?;
    let dialect = unit.program.environment().registry.dialect(parent.name().dialect())?;
    let fitting = || dialect.ops().find(|it| it.has_trait("IsTerminator") && it.parents().contains(&def.name));
    let name = def.implicit_terminator().or_else(|| Some(&fitting()?.name))?;
    let text =
        format!("{}{}", name.strip_prefix("func.").unwrap_or(name), yielded(unit, parent, block).unwrap_or_default());
    let line = unit.line_span(last.end);
    let rest = unit.slice(last.end..line.end);
    let (code, line_end) = rest.strip_suffix('\r').map_or((&*rest, "\n"), |code| (code, "\r\n"));
    let at = if code.trim().is_empty() || code.trim().starts_with("//") { last.end + code.len() } else { last.end };
    let first_line = unit.slice(unit.line_span(last.start).start..last.start);
    let indentation = &first_line[..first_line.len() - first_line.trim_start().len()];
    Some(replacement(unit, format!("Add {name}"), at..at, format!("{line_end}{indentation}{text}")))
}

/// ` %a : type` with the latest values of the types that `parent` must give, if there are such.
fn yielded(unit: Unit<'_>, parent: Op<'_>, block: Block<'_>) -> Option<String> {
    let signature = parent.attr("function_type").and_then(Attr::as_type).and_then(|ty| ty.as_function());
    let types: Vec<_> = signature.map_or_else(|| parent.result_types().collect(), |(_, results)| results.to_vec());
    let values: Vec<_> = block.arguments().chain(block.ops().flat_map(Op::results)).collect();
    let latest =
        |ty| values.iter().rev().filter(|value| value.ty() == ty).find_map(|&value| unit.program.value_name(value));
    let names: Vec<_> = types.iter().map(|&ty| Some(latest(ty)?.to_string())).collect::<Option<_>>()?;
    let types: Vec<_> = types.iter().map(ToString::to_string).collect();
    (!names.is_empty()).then(|| format!(" {} : {}", names.join(", "), types.join(", ")))
}

/// Each token that may be misspelled, with the names that could stand there.
fn misspellings(unit: Unit<'_>, error: &Error<'_>) -> Vec<(Range<usize>, Vec<String>)> {
    let Some(op) = error.op.or_else(|| unit.program.op_at(error.span.start)) else { return listed(error) };
    let candidates: Vec<_> = match error.failure.code {
        Code::UndefinedValue => {
            let blocks = op.self_and_ancestors().take_while(|&it| it == op || !it.has(Traits::ISOLATED_FROM_ABOVE));
            let values = blocks.filter_map(Op::parent_region).flat_map(Region::blocks);
            let values = values.flat_map(|block| block.arguments().chain(block.ops().flat_map(Op::results)));
            let earlier =
                values.filter(|&value| unit.program.value_span(value).is_some_and(|span| span.end < error.span.start));
            let usable = earlier.filter(|value| value.defining_op().is_none_or(|definer| !definer.contains(op)));
            usable.filter_map(|value| Some(unit.program.value_name(value)?.text.to_owned())).collect()
        }
        Code::UndefinedBlock => {
            let blocks = op.parent_region().into_iter().flat_map(Region::blocks).skip(1);
            blocks.filter_map(|block| unit.program.block_name(block)).map(str::to_owned).collect()
        }
        _ if matches!(error.failure.remedy, Some(Remedy::OneOf(_))) => return listed(error),
        _ => return misspelled_symbols(unit, op).chain(misspelled_attributes(unit, op)).collect(),
    };
    vec![(error.span.clone(), candidates)]
}

fn listed(error: &Error<'_>) -> Vec<(Range<usize>, Vec<String>)> {
    let Some(Remedy::OneOf(candidates)) = &error.failure.remedy else { return Vec::new() };
    vec![(error.span.clone(), candidates.clone())]
}

fn misspelled_symbols<'a>(unit: Unit<'a>, op: Op<'a>) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let missing = op.attrs().iter().filter(move |(_, attr)| op.find_symbol(attr).is_none());
    missing.filter_map(move |(_, attr)| {
        let span = find_tokens(unit, op, &format!("@{}", attr.as_flat_symbol()?)).into_iter().next()?;
        let siblings = op.nearest_symbol_table()?.regions().flat_map(Region::ops);
        Some((span, siblings.filter_map(|it| Some(Attr::symbol(it.symbol_name()?).to_string())).collect()))
    })
}

/// An attribute that the op does not declare, where one that it declares is missing.
fn misspelled_attributes<'a>(unit: Unit<'a>, op: Op<'a>) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let declared = op.def().map_or(&[][..], |def| &def.attributes);
    let missing: Vec<_> =
        declared.iter().filter(|it| op.attr(&it.name).is_none()).map(|it| it.name.to_string()).collect();
    let strangers = op.attrs().iter().filter(|(name, _)| declared.iter().all(|it| it.name != *name));
    strangers.filter_map(move |(name, _)| Some((find_tokens(unit, op, name).into_iter().next()?, missing.clone())))
}

/// The candidates that are few enough typos away, nearest first.
fn nearest(written: &str, candidates: Vec<String>) -> Vec<String> {
    let is_short = !written.contains('.');
    let distance = |candidate: &str| {
        // An op's name may be written without its dialect.
        let short = candidate.split_once('.').filter(|_| is_short).map_or(candidate, |(_, short)| short);
        strsim::osa_distance(written, candidate).min(strsim::osa_distance(written, short))
    };
    let own = written.rsplit('.').next().unwrap_or(written);
    let limit = (own.len() / 3).clamp(1, 3);
    let mut near: Vec<_> =
        candidates.into_iter().filter(|_| written.len() < 256).map(|it| (distance(&it), it)).collect();
    near.retain(|(distance, candidate)| *distance <= limit && candidate != written);
    near.sort();
    near.dedup();
    near.into_iter().take(MAX_SUGGESTIONS).map(|(_, candidate)| candidate).collect()
}
