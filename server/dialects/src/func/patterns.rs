//! Simplifications of calls.

use ir::Op;
use rewrite::{Hooks, Plan};

use crate::folding::Match;
use crate::views::func::{Call, CallIndirect, Constant};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("func", |value, ty| {
        let is_function = value.as_flat_symbol().is_some() && ty.as_function().is_some();
        is_function.then(|| (Constant::NAME, [("value", value.clone())].into_iter().collect()))
    });
    hooks.simplify(CallIndirect::NAME, call_directly);
}

/// call_indirect(constant @f) -> call @f
fn call_directly<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let call = CallIndirect::cast(op)?;
    let callee = Constant::cast(call.callee().made_by(Constant::NAME)?)?.value().clone();
    plan.build(Call::NAME)
        .attrs(op.attrs().clone())
        .attr("callee", callee)
        .operands(call.callee_operands())
        .replace_root()
}
