//! What branches pass on, and the rules of a switch.

use ods::SuccessorOperands;

use crate::{checks::*, views::cf::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<Switch>(switch);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.branch(&[Branch::NAME], jump_operands);
    hooks.branch(&[CondBranch::NAME], conditional_operands);
    hooks.branch(&[Switch::NAME], switch_operands);
}

/// All operands go to the one successor.
pub(crate) fn jump_operands(op: Op<'_>, _: usize) -> Option<SuccessorOperands> {
    Some((0..op.operands().len()).into())
}

/// After the condition, each successor has an operand group.
pub(crate) fn conditional_operands(op: Op<'_>, successor: usize) -> Option<SuccessorOperands> {
    Some(ods::operand_range(op, 1 + successor).into())
}

/// After the flag comes a group for the default, then one that `case_operand_segments` divides among the cases.
pub(crate) fn switch_operands(op: Op<'_>, successor: usize) -> Option<SuccessorOperands> {
    let Some(case) = successor.checked_sub(1) else { return conditional_operands(op, 0) };
    let ir::AttrKind::DenseArray(_, sizes) = op.attr("case_operand_segments")?.kind() else { return None };
    let count = |size: i64| size.clamp(0, i32::MAX.into()) as usize;
    let size = count((case < sizes.len()).then(|| sizes.int(case))?.to_i64()?);
    // Where an empty range starts does not matter, which keeps a jump table linear.
    let start =
        ods::operand_range(op, 2).start + sizes.i64s().take(if size == 0 { 0 } else { case }).map(count).sum::<usize>();
    Some(start..start + size).filter(|range| range.end <= op.operands().len()).map(Into::into)
}

fn switch(op: Switch<'_>) -> Checked {
    let destinations = op.successors().len() - 1;
    let Some(values) = op.case_values().and_then(Attr::ty) else {
        ensure!(
            destinations == 0,
            op,
            "number of case values (0) should match number of case destinations ({destinations})"
        );
        return Ok(());
    };
    let (flag, case) = (op.flag().ty(), values.element_or_self());
    ensure!(flag == case, op.on_operand(0), "'flag' type ('{flag}') should match case value type ('{case}')");
    let count = values.element_count().known()?;
    ensure!(
        count == destinations as i64,
        op,
        "number of case values ({count}) should match number of case destinations ({destinations})"
    );
    Ok(())
}
