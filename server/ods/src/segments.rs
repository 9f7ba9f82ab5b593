//! Divides an op's flat lists of operands and results into the groups that its definition names.

use std::ops::Range;

use ir::{Attr, AttrKind, Op, Values};

use crate::{Defined, OPERAND_SEGMENT_SIZES, OpDef, RESULT_SEGMENT_SIZES, Segments, ValueDef};

/// The operands that make up a group. A range never reaches past the operands, even on an invalid op.
pub fn operand_range(op: Op<'_>, group: usize) -> Range<usize> {
    let Some(def) = op.def() else { return 0..0 };
    let sizes = (def.operand_segments == Segments::Sized).then(|| op.attr(OPERAND_SEGMENT_SIZES)).flatten();
    def.operand_range(group, op.operands().len(), sizes)
}

/// As [`operand_range`], for results.
pub fn result_range(op: Op<'_>, group: usize) -> Range<usize> {
    let Some(def) = op.def() else { return 0..0 };
    let sizes = (def.result_segments == Segments::Sized).then(|| op.attr(RESULT_SEGMENT_SIZES)).flatten();
    def.result_range(group, op.results().len(), sizes)
}

/// The values of [`operand_range`].
pub fn operand_group(op: Op<'_>, group: usize) -> Values<'_> {
    op.operands().slice(operand_range(op, group))
}

/// The values of [`result_range`].
pub fn result_group(op: Op<'_>, group: usize) -> Values<'_> {
    op.results().slice(result_range(op, group))
}

impl OpDef {
    /// The range of a group among `count` operands, given the op's `operandSegmentSizes`.
    pub fn operand_range(&self, group: usize, count: usize, sizes: Option<&Attr>) -> Range<usize> {
        range(&self.operands, self.operand_segments, group, count, sizes)
    }

    /// The range of a group among `count` results, given the op's `resultSegmentSizes`.
    pub fn result_range(&self, group: usize, count: usize, sizes: Option<&Attr>) -> Range<usize> {
        range(&self.results, self.result_segments, group, count, sizes)
    }
}

fn range(groups: &[ValueDef], segments: Segments, group: usize, count: usize, sizes: Option<&Attr>) -> Range<usize> {
    if segments == Segments::Even && !groups.iter().any(ValueDef::is_variable) {
        return group.min(count)..(group + usize::from(group < groups.len())).min(count);
    }
    let (start, length) = match (segments, sizes.map(Attr::kind)) {
        (Segments::Sized, Some(AttrKind::DenseArray(_, sizes))) => {
            let mut sizes = sizes.i64s().map(|size| size.clamp(0, count as i64) as usize);
            (sizes.by_ref().take(group).sum(), sizes.next().unwrap_or(0))
        }
        _ => {
            let variable = groups.iter().filter(|group| group.is_variable()).count();
            let share = count.saturating_sub(groups.len() - variable).checked_div(variable).unwrap_or(0);
            let mut sizes = groups.iter().map(|group| if group.is_variable() { share } else { 1 });
            (sizes.by_ref().take(group).sum::<usize>(), sizes.next().unwrap_or(0))
        }
    };
    start.min(count)..(start + length).min(count)
}
