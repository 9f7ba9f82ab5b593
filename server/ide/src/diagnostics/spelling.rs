//! Finds the names that were probably meant where an error is a typo.

use std::ops::Range;

use ir::{Attr, Code, Op, Region, Remedy, Traits, Value};
use ods::Defined;

use super::{Error, find_tokens};
use crate::Unit;

const MAX_SUGGESTIONS: usize = 3;
/// Only so many errors say what was meant, and only so many values are tried, so that a keystroke stays cheap.
const MAX_SUGGESTING_ERRORS: usize = 10;
const MAX_VALUES: usize = 1000;

/// Ends the messages of the first errors with the likeliest correction.
pub(super) fn suggest(unit: Unit<'_>, errors: &mut [Error<'_>]) {
    for error in errors.iter_mut().take(MAX_SUGGESTING_ERRORS) {
        // A number or a single letter resembles all other such names.
        let name = unit.slice(error.span.clone());
        let is_vague = name.starts_with('%') && (name.len() <= 2 || name.as_bytes()[1].is_ascii_digit());
        let likeliest = if is_vague { None } else { corrections(unit, error).next() };
        if let Some((_, text)) = likeliest {
            error.failure.to_mut().message += &format!("; did you mean '{}'?", text.trim_matches('"'));
        }
    }
}

/// For an op of an unknown dialect, the same op of a known dialect whose name is one typo away.
pub(crate) fn in_similar_dialect(unit: Unit<'_>, op: Op<'_>) -> Option<String> {
    let registry = unit.program.environment().registry;
    let (written, short) = op.name().as_str().split_once('.').filter(|_| op.def().is_none())?;
    let similar = registry.dialect_names().into_iter().filter(|known| strsim::osa_distance(written, known) == 1);
    similar.map(|dialect| format!("{dialect}.{short}")).find(|name| registry.op(name).is_some())
}

/// Spans of the unit, each with a text that may belong there.
pub(crate) fn corrections<'a>(
    unit: Unit<'a>,
    error: &Error<'_>,
) -> impl Iterator<Item = (Range<usize>, String)> + use<'a> {
    misspellings(unit, error).into_iter().flat_map(move |(span, candidates)| {
        let written = unit.slice(span.clone());
        let quote = if written.starts_with('"') { "\"" } else { "" };
        let names = nearest(written.trim_matches('"'), candidates);
        names.into_iter().map(move |name| (span.clone(), format!("{quote}{name}{quote}")))
    })
}

/// Each token that may be misspelled, with the names that could stand there.
fn misspellings(unit: Unit<'_>, error: &Error<'_>) -> Vec<(Range<usize>, Vec<String>)> {
    if error.failure.code == Code::UnknownOp {
        return vec![(error.span.clone(), op_names(unit, error))];
    }
    let Some(op) = error.op.or_else(|| unit.program.op_at(error.span.start)) else { return listed(error) };
    let candidates: Vec<_> = match error.failure.code {
        Code::UndefinedValue => {
            let names = earlier_values(op).take(MAX_VALUES).filter_map(|value| unit.program.value_name(value));
            names.map(|name| name.text.to_owned()).collect()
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

/// The values that are defined before an op in the regions around it, nearest first.
fn earlier_values(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    let levels = op.self_and_ancestors().take_while(move |&it| it == op || !it.has(Traits::ISOLATED_FROM_ABOVE));
    levels.flat_map(|level| {
        let before = std::iter::successors(level.previous(), |op| op.previous()).flat_map(Op::results);
        let arguments = level.block().into_iter().flat_map(|block| block.arguments());
        let blocks = level.parent_region().into_iter().flat_map(Region::blocks);
        let earlier_blocks = blocks.take_while(move |&block| Some(block) != level.block());
        let in_earlier_blocks =
            earlier_blocks.flat_map(|block| block.arguments().chain(block.ops().flat_map(Op::results)));
        arguments.chain(before).chain(in_earlier_blocks)
    })
}

fn listed(error: &Error<'_>) -> Vec<(Range<usize>, Vec<String>)> {
    let Some(Remedy::OneOf(candidates)) = &error.failure.remedy else { return Vec::new() };
    vec![(error.span.clone(), candidates.clone())]
}

/// The ops of the dialect that was tried, and for a name without a dialect those that have it in any.
fn op_names(unit: Unit<'_>, error: &Error<'_>) -> Vec<String> {
    let (registry, written) = (unit.program.environment().registry, unit.slice(error.span.clone()));
    let dialects = if written.contains('.') { Vec::new() } else { registry.dialect_names() };
    let prefixed = dialects.into_iter().map(|dialect| format!("{dialect}.{written}"));
    let is_known = |name: &String| registry.op(name).is_some();
    listed(error).into_iter().flat_map(|(_, names)| names).chain(prefixed.filter(is_known)).collect()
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
