//! Folds and simplifications of the `gpu` dialect.

use ir::{Attr, Op};
use rewrite::{Hooks, Kind, Plan};

use crate::folding::{Build, Match, require};
use crate::views::gpu::{Barrier, Launch, SubgroupReduce, Wait};

pub(crate) fn register(hooks: &mut Hooks) {
    // A reduction over one lane is that lane's value.
    hooks.fold(SubgroupReduce::NAME, |fold| {
        (SubgroupReduce::cast(fold.op)?.cluster_size() == Some(1)).then(|| fold.op.operand(0).into())
    });
    hooks.simplify(Barrier::NAME, |op, plan| {
        op.next().filter(|next| next.name() == op.name() && next.attrs() == op.attrs()).and_then(|_| plan.erase(op))
    });
    hooks.simplify(Wait::NAME, needless_wait);
    hooks.simplify(Launch::NAME, ids_of_unit_dimensions);
    hooks.pattern(Kind::Normalization, "gpu.all_reduce gpu.subgroup_reduce", uniform_reduction);
}

/// A token that depends on nothing is ready at once, and one that depends on one other is that one.
fn needless_wait<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let is_ready = |token: ir::Value<'a>| token.made_by(Wait::NAME).is_some_and(|source| source.operands().is_empty());
    if let Some(ready) = op.operands().position(is_ready) {
        plan.title("Drop the dependency that is always ready");
        return plan.drop_operands(op, [ready]);
    }
    match (op.operands().len(), op.results().len()) {
        (0, 0) => plan.erase(op),
        (_, 1) if op.is_unused() => plan.erase(op),
        (1, 1) => plan.replace_with(op.operand(0)),
        _ => None,
    }
}

/// Along a dimension of size one, the block or thread id is zero.
fn ids_of_unit_dimensions<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let sizes = op.operands().skip(Launch::cast(op)?.async_dependencies().len()).take(6);
    let (id, _) =
        op.region(0).entry()?.arguments().zip(sizes).find(|(id, size)| !id.is_unused() && size.i64() == Some(1))?;
    plan.title("Use the only id that there is");
    let zero = plan.index(0);
    plan.replace_uses(id, zero);
    Some(())
}

/// All threads reach an op in the first block of a launch.
fn uniform_reduction<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(op.attr("uniform").is_none() && op.parent()?.name() == Launch::NAME && op.block()?.is_entry())?;
    plan.title("Mark the reduction as uniform");
    plan.set_attr(op, "uniform", Attr::unit())
}
