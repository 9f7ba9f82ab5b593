//! Simplifications of branches.

use ir::{Attr, Block, Dense, Int, Op, Type, Value};
use itertools::izip;
use rewrite::{Hooks, Plan, Val};

use crate::folding::{
    Build, Match,
    regions::{assume, is_bare, substituted},
    require,
};
use crate::views::cf::{Assert, Branch, CondBranch, Switch};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.simplify(Assert::NAME, |op, plan| (!op.operand(0).int()?.is_zero()).then(|| plan.erase(op))?);
    hooks.simplify(Branch::NAME, merge_blocks);
    hooks.simplify(CondBranch::NAME, known_condition);
    hooks.simplify(Switch::NAME, known_flag);
    hooks.simplify(Switch::NAME, drop_needless_cases);
    hooks.simplify("cf.br cf.cond_br cf.switch", skip_forwarding_blocks);
    hooks.simplify(CondBranch::NAME, same_destination);
    hooks.simplify(CondBranch::NAME, propagate_condition);
}

/// One edge of a branch.
#[derive(Clone, PartialEq)]
struct Target<'a> {
    block: Block<'a>,
    arguments: Vec<Val>,
}

fn targets(op: Op<'_>) -> Option<Vec<Target<'_>>> {
    let target = |(index, block)| {
        let passed = op.operands().slice(ods::successor_operands(op, index)?.forwarded);
        Some(Target { block, arguments: passed.map(Val::from).collect() })
    };
    op.successors().enumerate().map(target).collect()
}

fn jump(plan: &mut Plan<'_>, target: &Target<'_>) -> Option<()> {
    plan.build(Branch::NAME).operands(target.arguments.iter().copied()).successors([target.block.id()]).replace_root()
}

/// Replaces a branch with one of the same kind to other targets. `cases` are the values of a switch.
fn retarget<'a>(plan: &mut Plan<'a>, op: Op<'a>, targets: &[Target<'a>], cases: &[Int]) -> Option<()> {
    let [first, rest @ ..] = targets else { return None };
    if rest.is_empty() {
        return jump(plan, first);
    }
    let mut new = (plan.build_like(op).operand(op.operand(0)))
        .group(first.arguments.iter().copied())
        .group(rest.iter().flat_map(|target| target.arguments.iter().copied()))
        .successors(targets.iter().map(|target| target.block.id()));
    if op.name() == Switch::NAME {
        let (flag, sizes) = (op.operand(0).ty(), rest.iter().map(|target| target.arguments.len() as i64));
        let values = Attr::dense(
            Type::vector(&[cases.len() as i64], flag),
            Dense::from_ints(flag.width()?, cases.iter().cloned()),
        );
        new = new.attr("case_values", values).attr("case_operand_segments", Attr::int_array(32, sizes));
    }
    new.replace_root()
}

/// The values of a switch's cases, which follow its default.
fn cases(op: Op<'_>) -> Vec<Int> {
    let values = Switch::cast(op).and_then(Switch::case_values).and_then(Attr::as_dense);
    values.map(|values| (0..op.successors().len() - 1).map(|index| values.int(index)).collect()).unwrap_or_default()
}

/// The branch on the same value through which alone `op` is reached, and the number of the successor that it takes.
fn earlier_test(op: Op<'_>) -> Option<(Op<'_>, usize)> {
    let block = op.block()?;
    let earlier = block
        .only_branch()
        .filter(|&earlier| earlier != op && earlier.name() == op.name() && rewrite::is_valid(earlier))?;
    require(earlier.operand(0) == op.operand(0))?;
    Some((earlier, earlier.successors().position(|successor| successor == block)?))
}

/// A block that only this branch leads to continues the branch's own.
fn merge_blocks<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let next = op.successor(0);
    require(next.only_branch() == Some(op) && op.block() != Some(next) && !next.is_entry())?;
    require(op.operands().all(|value| value.block() != Some(next)))?;
    plan.title("Merge the blocks");
    plan.inline_block(next, op.operands());
    plan.erase(op)
}

/// cond_br(true, a, b) -> br(a), also where an earlier branch has tested the same condition
fn known_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let taken = op.operand(0).int().map(|holds| usize::from(holds.is_zero())).or_else(|| Some(earlier_test(op)?.1))?;
    jump(plan, targets(op)?.get(taken)?)
}

/// A switch on a constant, or on a flag that an earlier case has fixed, is a jump.
fn known_flag<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let fixed = || earlier_test(op).and_then(|(earlier, taken)| cases(earlier).get(taken.checked_sub(1)?).cloned());
    let flag = op.operand(0).int().or_else(fixed)?;
    let taken = cases(op).iter().position(|case| *case == flag).map_or(0, |case| case + 1);
    jump(plan, targets(op)?.get(taken)?)
}

/// Drops the cases that do what the default does, and those that an earlier switch has ruled out.
fn drop_needless_cases<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (all, values) = (targets(op)?, cases(op));
    let ruled_out = earlier_test(op).filter(|&(_, taken)| taken == 0).map(|(earlier, _)| cases(earlier));
    // Of two cases with one value, only the first is ever taken.
    let mut seen: rustc_hash::FxHashSet<_> = ruled_out.into_iter().flatten().collect();
    let needed =
        values.into_iter().zip(&all[1..]).filter(|(value, target)| seen.insert(value.clone()) && **target != all[0]);
    let (values, mut kept): (Vec<_>, Vec<_>) = needed.map(|(value, target)| (value, target.clone())).unzip();
    kept.insert(0, all[0].clone());
    require(kept.len() < all.len() || kept.len() == 1)?;
    retarget(plan, op, &kept, &values)
}

/// A branch to a block that only jumps on goes straight there.
fn skip_forwarding_blocks<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    op.successors().find_map(forwarding_jump)?;
    let old = targets(op)?;
    let new: Vec<_> = old.iter().map(|target| forwarded(target).unwrap_or_else(|| target.clone())).collect();
    require(new != old)?;
    plan.title("Branch past the empty block");
    retarget(plan, op, &new, &cases(op))
}

fn forwarding_jump(block: Block<'_>) -> Option<Branch<'_>> {
    Branch::cast(block.last_op().filter(|_| is_bare(block))?)
}

fn forwarded<'a>(target: &Target<'a>) -> Option<Target<'a>> {
    /// A longer chain of empty blocks may be a cycle, which is an endless loop.
    const MAX_CHAIN: usize = 32;
    let jump = forwarding_jump(target.block)?;
    let mut chain = std::iter::successors(Some(jump), |jump| forwarding_jump(jump.dest()));
    require(
        chain.nth(MAX_CHAIN).is_none() && target.block.arguments().flat_map(Value::users).all(|user| user == *jump),
    )?;
    let arguments = jump.dest_operands().map(|value| substituted(value, target.block, &target.arguments));
    Some(Target { block: jump.dest(), arguments: arguments.collect() })
}

/// cond_br(c, ^a(x), ^a(y)) -> br(^a(select(c, x, y)))
fn same_destination<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [yes, no] = &targets(op)?[..] else { return None };
    require(yes.block == no.block && (yes == no || op.ir().edge_count(yes.block.id()) == 2))?;
    let choose =
        |(&a, &b): (&Val, &Val)| if a == b { a } else { plan.op("arith.select", [op.operand(0).into(), a, b], a.ty) };
    let arguments = izip!(&yes.arguments, &no.arguments).map(choose).collect();
    jump(plan, &Target { block: yes.block, arguments })
}

/// In a block that is reached only when a condition holds, the condition is true.
fn propagate_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    op.successors().zip([true, false]).find_map(|(block, holds)| {
        require(block.only_branch().is_some() && op.block() != Some(block))?;
        assume(plan, op.operand(0), holds, |user| user.block() == Some(block))
    })
}
