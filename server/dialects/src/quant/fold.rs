//! Folds of the `quant` dialect.

use rewrite::Hooks;

use crate::folding::Match;

pub(crate) fn register(hooks: &mut Hooks) {
    // qcast(dcast(x)) -> x. The other order rounds, and so does not cancel.
    hooks.fold("quant.qcast", |fold| fold.op.operand(0).operands_of("quant.dcast").map(|[x]| x.into()));
    // scast(scast(x)) -> x
    hooks.fold("quant.scast", |fold| fold.op.operand(0).operands_of("quant.scast").map(|[x]| x.into()));
}
