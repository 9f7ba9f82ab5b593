//! The outer products that widen their elements.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "arm_sme");
    rules.ops("fmopa_2way fmops_2way smopa_2way smops_2way umopa_2way umops_2way", |op| widening(op, 2));
    rules.ops("smopa_4way smops_4way umopa_4way umops_4way sumopa_4way sumops_4way usmopa_4way usmops_4way", |op| {
        widening(op, 4)
    });
}

fn widening(op: Op<'_>, factor: u32) -> Checked {
    let fits = element(op.result(0)).width().known()? == element(op.operand(0)).width().known()? * factor;
    ensure!(fits, op.on_result(0), "failed to verify that tile element size equals input element size * {factor}");
    Ok(())
}
