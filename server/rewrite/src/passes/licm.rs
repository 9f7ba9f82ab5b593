//! Loop-invariant code motion: a pure op whose operands come from outside a loop moves before it.

use ir::{InsertionPoint, Op, Region, RegionId, Traits};
use ods::Defined;

use crate::{Effects, Plan, Rewriter, fold::is_needed, is_speculatable};

pub(super) fn run(rewriter: &mut Rewriter<'_>, root: RegionId) {
    let loops: Vec<_> = rewriter.get(root).walk().within_item().filter(|&op| is_loop(op)).map(Op::id).collect();
    // Inner loops go first, so that an op climbs as far as it can.
    for id in loops.into_iter().rev() {
        for op in rewriter.get(id).regions().flat_map(Region::ops).map(Op::id).collect::<Vec<_>>() {
            if is_invariant(rewriter.get(op), rewriter.get(id)) {
                rewriter.move_op(op, InsertionPoint::Before(id));
            }
        }
    }
}

/// The action on one op.
pub(crate) fn hoist<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let parent = op.parent().filter(|&parent| is_loop(parent) && is_invariant(op, parent))?;
    plan.title("Hoist out of the loop");
    plan.insert_at(InsertionPoint::Before(parent.id()));
    plan.move_op(op);
    Some(())
}

fn is_loop(op: Op<'_>) -> bool {
    op.regions().len() > 0 && op.is_whole() && op.def().is_some_and(|def| def.has_trait("LoopLikeOpInterface"))
}

fn is_invariant<'a>(op: Op<'a>, around: Op<'a>) -> bool {
    let is_available = |value: ir::Value<'a>| {
        value.region().and_then(Region::parent).is_some_and(|owner| op.contains(owner) || !around.contains(owner))
    };
    !op.might_have(Traits::TERMINATOR)
        && op.walk().flat_map(Op::operands).all(is_available)
        && is_speculatable(op)
        && Effects::of(op) == Effects::NONE
        && !is_needed(op)
}
