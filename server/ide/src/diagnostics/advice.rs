//! Warnings about certain trouble, and hints that mark what can be simplified.

use ir::{Op, ValueId};
use itertools::Itertools;
use rewrite::{Constants, Effort, Kind};

use super::{Diagnostic, Severity, cut, expectations::stray_announcements};
use crate::{Document, Unit, dialects::missing_definitions};

/// The code of the hint on an op that folds or simplifies.
pub const SIMPLIFIABLE: &str = "simplifiable";
/// The code of the hint on an op without effects whose results are not used.
pub const UNUSED: &str = "unused";
/// The code of the notice on the first op of a dialect that has no definitions.
pub const NO_DEFINITIONS: &str = "no-definitions";

/// With no more ops than this, warnings are ready as soon as errors are.
const SMALL_DOCUMENT_OPS: usize = 1000;
/// Hints are looked for among this many ops on each side of the last edit, and cut to the nearest.
const HINTED_OPS: usize = 2000;
const MAX_HINTS: usize = 300;

impl Document {
    /// Whether [`Document::warnings`] is quick enough to wait for.
    pub fn is_small(&self) -> bool {
        let mut ops =
            self.units().flat_map(|unit| unit.module().items().map(move |item| unit.module().item(item).live_ops()));
        ops.try_fold(0, |sum, ops| Some(sum + ops).filter(|&sum| sum <= SMALL_DOCUMENT_OPS)).is_some()
    }

    /// All warnings.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        cut(self.levels().apply(self.units().flat_map(Unit::warnings).chain(self.filecheck_warnings()).collect()))
    }

    /// The hints near the last edit, and a notice for each dialect without definitions.
    pub fn hints(&self) -> Vec<Diagnostic> {
        let mut hints = Vec::new();
        for (unit, ops) in self.ops_near_focus() {
            let mut constants = Constants::new(Effort::Bulk);
            hints.extend(ops.into_iter().filter_map(|op| hint(unit, op, &mut constants)));
        }
        hints.sort_by_key(|hint| hint.range.start.abs_diff(self.focus()));
        hints.truncate(MAX_HINTS);
        hints.extend(missing_definitions(self.units()));
        self.levels().apply(hints)
    }

    fn ops_near_focus(&self) -> Vec<(Unit<'_>, Vec<Op<'_>>)> {
        // A line rarely holds more than one op, and then the count cuts the stretch short.
        let text = self.text();
        let first_line = text.byte_to_line(self.focus().min(text.len_bytes())).saturating_sub(HINTED_OPS);
        let span =
            text.line_to_byte(first_line)..text.line_to_byte((first_line + 2 * HINTED_OPS).min(text.len_lines()));
        let near = |unit: Unit<'_>| unit.local(span.start)..unit.local(span.end);
        self.units_in(&span)
            .map(|unit| (unit, unit.ops_starting_in(near(unit)).take(2 * HINTED_OPS).collect()))
            .collect()
    }
}

impl Unit<'_> {
    /// The ops that misbehave whenever they run and the stray `expected-error` comments, in source order.
    pub fn warnings(self) -> Vec<Diagnostic> {
        let warnings = self.troubled_ops().into_iter().filter_map(|(op, warning)| {
            let range = self.place(self.op_name_span(op)?);
            Some(Diagnostic::new(Severity::Warning, warning.trouble.name(), range, warning.message.clone()))
        });
        warnings.chain(stray_announcements(self)).sorted_by_key(|warning| warning.range.start).collect()
    }

    /// The hints on all ops, for a user who has made some of them warnings or errors.
    pub fn hints(self) -> Vec<Diagnostic> {
        let mut constants = Constants::new(Effort::Bulk);
        let hints = self.module().root().walk().filter_map(|op| hint(self, op, &mut constants));
        hints.chain(missing_definitions([self].into_iter())).collect()
    }

    /// Whether an op has no effects, and nothing in the text uses its results.
    pub(crate) fn is_dead(self, op: Op<'_>) -> bool {
        rewrite::is_trivially_dead(op) && op.results().all(|result| self.program.uses_of(result).next().is_none())
    }

    /// How a use spells a value of the item that holds `op`.
    pub(crate) fn spell(self, op: Op<'_>, value: ValueId) -> String {
        self.program.value_name(op.with(value)).map_or_else(|| "an existing value".to_owned(), |name| name.to_string())
    }
}

/// Whether patterns may look at an op: it verifies, and so do the ops that define its operands.
pub(crate) fn is_rewritable(op: Op<'_>) -> bool {
    op.is_valid() && !op.operands().filter_map(|operand| operand.defining_op()).any(Op::is_rejected)
}

fn hint(unit: Unit<'_>, op: Op<'_>, constants: &mut Constants) -> Option<Diagnostic> {
    unit.check_cancelled();
    if !is_rewritable(op) || constants.warning(op).is_some() {
        return None;
    }
    let name = unit.op_name_span(op)?;
    if unit.is_dead(op) {
        // Only the head of an op with regions is faded, so that its body stays readable.
        let span = unit.own_spans(op).into_iter().next()?;
        let message = format!("this '{}' has no effect and its result is not used", op.name());
        return Some(Diagnostic {
            is_unnecessary: true,
            ..Diagnostic::new(Severity::Hint, UNUSED, unit.place(span), message)
        });
    }
    let rewrite = constants.fold(op).and_then(|folded| folded.plan(op));
    let rewrite = rewrite.or_else(|| rewrite::next_rewrite(op, Kind::Simplification));
    let title = rewrite.filter(|rewrite| rewrite.kind == Kind::Simplification)?.title(|value| unit.spell(op, value));
    Some(Diagnostic::new(Severity::Hint, SIMPLIFIABLE, unit.place(name), title))
}
