//! Tells when errors look like the syntax of another MLIR version: all ops of a kind fail, not just one.

use std::ops::Range;

use ir::{Code, Op, OpName, OpStatus};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Error;
use crate::Unit;

/// Only the first ops are counted, so that a keystroke does not cost the whole text.
const COUNTED_OPS: usize = 10_000;
/// A text needs this many errors before they are taken for a pattern.
const MIN_ERRORS: usize = 3;

const REMARK: &str = "; this looks like another version of MLIR than the one in use, which the setting `mlir` selects";

pub(super) fn remark_on_other_version(unit: Unit<'_>, errors: &mut [Error<'_>]) {
    let is_of_form = |code| matches!(code, Code::Syntax | Code::Constraint | Code::UnknownOp);
    if errors.iter().filter(|error| is_of_form(error.failure.code)).count() < MIN_ERRORS {
        return;
    }
    let fails = |op: Op<'_>| op.status() == OpStatus::Broken || op.is_rejected();
    let mut tally: FxHashMap<OpName, (usize, usize)> = FxHashMap::default();
    let mut failed: Vec<(Range<usize>, OpName)> = Vec::new();
    for op in unit.module().root().walk().take(COUNTED_OPS).filter(|op| op.name().is_registered()) {
        let (all, failing) = tally.entry(op.name()).or_default();
        *all += 1;
        if let Some(head) = fails(op).then(|| unit.own_spans(op).into_iter().next()).flatten() {
            *failing += 1;
            failed.push((head, op.name()));
        }
    }
    tally.retain(|_, &mut (all, failing)| all == failing);
    let dialects: FxHashSet<_> =
        tally.iter().filter(|(_, (all, _))| *all >= MIN_ERRORS).map(|(name, _)| name.dialect()).collect();
    failed.retain(|(_, name)| tally.contains_key(name) && dialects.contains(name.dialect()));
    for error in errors.iter_mut().filter(|error| is_of_form(error.failure.code)) {
        let next = failed.partition_point(|(head, _)| head.end < error.span.start);
        if failed.get(next).is_some_and(|(head, _)| head.start <= error.span.start) {
            error.failure.to_mut().message += REMARK;
        }
    }
}
