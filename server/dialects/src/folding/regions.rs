//! What the patterns of ops with regions share.

use ir::{Block, Op, Region, Value};
use rewrite::{Plan, Val};

/// Whether a value is defined inside the regions of `op`.
pub(crate) fn is_inside(value: Value<'_>, op: Op<'_>) -> bool {
    value.block().and_then(Block::parent).is_none_or(|parent| op.contains(parent))
}

/// The terminator of a region's only block.
pub(crate) fn terminator(region: Region<'_>) -> Option<Op<'_>> {
    region.single_block()?.last_op()
}

/// Whether a block holds nothing but its terminator.
pub(crate) fn is_bare(block: Block<'_>) -> bool {
    block.first_op() == block.last_op()
}

/// Moves the ops of a block but its terminator to where new ops go. Returns what the terminator passed on.
pub(crate) fn splice<'a>(plan: &mut Plan<'a>, block: Block<'a>, arguments: &[Val]) -> Option<Vec<Val>> {
    let terminator = block.last_op()?;
    let passed = terminator.operands().map(|value| substituted(value, block, arguments)).collect();
    plan.erase(terminator);
    plan.inline_block(block, arguments.iter().copied());
    Some(passed)
}

/// `value`, or what stands for it if it is an argument of `block`.
pub(crate) fn substituted(value: Value<'_>, block: Block<'_>, arguments: &[Val]) -> Val {
    arguments.get(value.index()).copied().filter(|_| value.owner_block() == Some(block)).unwrap_or_else(|| value.into())
}

/// Replaces an op with one run of one of its regions, which may have no block if the op has no results.
pub(crate) fn replace_with_region<'a>(
    plan: &mut Plan<'a>,
    op: Op<'a>,
    region: Region<'a>,
    arguments: &[Val],
) -> Option<()> {
    let results = if region.is_empty() { Vec::new() } else { splice(plan, region.single_block()?, arguments)? };
    plan.replace(op, results)
}

/// Replaces the uses of a condition by the ops that `is_inside` picks with a constant. `None` if there is none.
pub(crate) fn assume<'a>(
    plan: &mut Plan<'a>,
    value: Value<'a>,
    holds: bool,
    is_inside: impl Fn(Op<'a>) -> bool,
) -> Option<()> {
    /// Looking at all uses of a much-used condition for each of them would take quadratic time.
    const MAX_USES: usize = 256;
    let uses: Vec<_> = value.uses().take(MAX_USES).filter(|at| is_inside(at.user)).collect();
    uses.first().filter(|_| rewrite::literal(value).is_none())?;
    let constant = plan.constant(&ir::Attr::bool(holds), value.ty())?;
    plan.title("Use the known value of the condition");
    uses.into_iter().try_for_each(|at| plan.set_operand(at.user, at.index, constant))
}
