//! Finds the names that were probably meant where an error is a typo.

use std::ops::Range;

use ir::{Attr, Code, Op, Region, Remedy, Traits};
use ods::Defined;

use crate::{
    Unit,
    diagnostics::{Error, find_tokens},
};

const MAX_SUGGESTIONS: usize = 3;

/// Spans of the unit, each with a text that may belong there.
pub(super) fn corrections(unit: Unit<'_>, error: &Error<'_>) -> impl Iterator<Item = (Range<usize>, String)> {
    misspellings(unit, error).into_iter().flat_map(move |(span, candidates)| {
        let written = unit.slice(span.clone());
        let quote = if written.starts_with('"') { "\"" } else { "" };
        let names = nearest(written.trim_matches('"'), candidates);
        names.into_iter().map(move |name| (span.clone(), format!("{quote}{name}{quote}")))
    })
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
