//! Quick fixes for errors: a misspelled name, a wrong type, a missing terminator.

use std::ops::Range;

use ir::{Block, Code, Fault, Op, Region, Remedy, Traits, Type};
use ods::Defined;

use super::{Action, ActionKind, Cursor};
use crate::{
    TextEdit, Unit,
    diagnostics::{Error, errors, find_tokens, spelling},
    rewriting::Draft,
};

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
        fixes.extend(
            spelling::corrections(unit, error)
                .map(|(span, text)| replacement(unit, format!("Change to {}", text.trim_matches('"')), span, text)),
        );
        actions.extend(fixes.into_iter().map(|fix| fix.answering(error.failure.code.name())));
    }
    actions.extend(cursor.op.and_then(|op| dialect_name(unit, op)));
}

/// A misspelled dialect is no error, as it could be one whose definitions are not at hand.
fn dialect_name<'a>(unit: Unit<'a>, op: Op<'a>) -> Option<Action<'a>> {
    let (name, span) = (spelling::in_similar_dialect(unit, op)?, unit.op_name_span(op)?);
    let text = unit.slice(span.clone()).replace(op.name().as_str(), &name);
    Some(replacement(unit, format!("Change to {name}"), span, text))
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
        // One type stands for several operands, so it must suit them all, and is offered for the first.
        let suits_all = alike().all(|(_, operand)| operand.resolved().ty() == actual);
        spans.first().filter(|_| suits_all && alike().all(|(own, _)| own >= index))?
    };
    Some(replacement(unit, format!("Change the type to {actual}"), span.clone(), actual.to_string()))
}

/// Ends a block with the terminator that its parent takes.
fn terminator<'a>(unit: Unit<'a>, error: &Error<'a>) -> Option<Action<'a>> {
    let op = error.op.filter(|_| matches!(error.failure.code, Code::Terminator | Code::ControlFlow))?;
    let own = op.block().filter(|_| op.next().is_none());
    let mut blocks = op.regions().flat_map(Region::blocks).chain(own);
    // An implicit terminator passes nothing on, so an op with results needs one in the text.
    let is_lacking = |block: &Block<'_>| match block.terminator() {
        Some(end) => unit.program.op_span(end).is_none() && block.parent().is_some_and(|op| !op.results().is_empty()),
        None => true,
    };
    let block = blocks.find(is_lacking)?;
    let mut backwards = std::iter::successors(block.last_op(), |op| op.previous());
    let (parent, last) = (block.parent()?, backwards.find_map(|op| unit.program.op_span(op))?);
    let def = parent.def()?;
    let dialect = unit.program.environment().registry.dialect(parent.name().dialect())?;
    let fitting = || dialect.ops().find(|it| it.has_trait("IsTerminator") && it.parents().contains(&def.name));
    let returning = || dialect.ops().find(|it| parent.has(Traits::FUNCTION) && it.name.ends_with(".return"));
    let name = def.implicit_terminator().or_else(|| Some(&fitting().or_else(returning)?.name))?;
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
    let types: Vec<_> = match verify::function_signature(parent) {
        Some((_, results)) => results.to_vec(),
        // A structured op yields one element of each destination.
        None if parent.def()?.has_trait("LinalgOp") => {
            ods::operand_group(parent, 1).types().map(Type::element_or_self).collect()
        }
        None => parent.result_types().collect(),
    };
    let values: Vec<_> = block.arguments().chain(block.ops().flat_map(Op::results)).collect();
    let latest =
        |ty| values.iter().rev().filter(|value| value.ty() == ty).find_map(|&value| unit.program.value_name(value));
    let names: Vec<_> = types.iter().map(|&ty| Some(latest(ty)?.to_string())).collect::<Option<_>>()?;
    let types: Vec<_> = types.iter().map(ToString::to_string).collect();
    (!names.is_empty()).then(|| format!(" {} : {}", names.join(", "), types.join(", ")))
}
