//! Simplifications of `scf.if`, `scf.index_switch` and `scf.execute_region`.

use ir::{Block, InsertionPoint, Op, Traits, Value};
use itertools::izip;
use rewrite::{Hooks, Kind, Plan, Val};

use crate::arith::patterns::negated;
use crate::folding::regions::{assume, is_bare, is_inside, replace_with_region, splice, terminator};
use crate::folding::{Build, Match, require};
use crate::views::scf::{ExecuteRegion, If, IndexSwitch};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(If::NAME, constant_condition);
    hooks.simplify(If::NAME, swap_negated);
    hooks.simplify(If::NAME, combine_neighbours);
    hooks.simplify(If::NAME, combine_nested);
    hooks.simplify(If::NAME, propagate_condition);
    hooks.simplify(If::NAME, results_to_selects);
    hooks.simplify(If::NAME, remove_empty_else);
    hooks.simplify(IndexSwitch::NAME, constant_case);
    hooks.pattern(Kind::Normalization, ExecuteRegion::NAME, inline_later_regions);
    hooks.simplify(ExecuteRegion::NAME, inline_region);
}

fn constant_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let holds = !op.operand(0).int()?.is_zero();
    plan.title(if holds { "Keep only the then branch" } else { "Keep only the else branch" });
    replace_with_region(plan, op, op.region(usize::from(!holds)), &[])
}

fn constant_case<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let switch = IndexSwitch::cast(op)?;
    let region = crate::dataflow::taken_case(switch, switch.arg().i64()?)?;
    plan.title("Keep only the case that is taken");
    replace_with_region(plan, op, op.regions().nth(region)?, &[])
}

/// if (not c) a else b -> if (c) b else a
fn swap_negated<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let condition = negated(op.operand(0)).filter(|_| !op.region(1).is_empty())?;
    plan.title("Swap the branches instead of negating");
    let new = plan.build_like(op).operand(condition).results(op.result_types()).regions(2).create();
    op.regions().rev().zip(new.regions).for_each(|(from, to)| plan.move_blocks(from, to));
    plan.replace(op, new.results)
}

/// Within a branch, the condition is known.
fn propagate_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    op.regions().zip([true, false]).find_map(|(region, holds)| {
        assume(plan, op.operand(0), holds, |user| user.parent_region().is_some_and(|own| region.contains(own)))
    })
}

/// A result that both branches take from outside is a select.
fn results_to_selects<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (yes, no) = (terminator(op.region(0))?, terminator(op.region(1))?);
    let mut changed = None;
    for (result, a, b) in izip!(op.results(), yes.operands(), no.operands()) {
        if !result.is_unused() && a != b && !is_inside(a, op) && !is_inside(b, op) {
            let select = plan.op("arith.select", [op.operand(0), a, b], result.ty());
            plan.replace_uses(result, select);
            changed = Some(());
        }
    }
    plan.title("Use arith.select");
    changed
}

pub(crate) fn remove_empty_else<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let block = op.region(1).single_block().filter(|&block| op.results().is_empty() && is_bare(block))?.id();
    plan.title("Remove the empty else branch");
    plan.then(move |rewriter| rewriter.erase_block(block));
    Some(())
}

/// if (c) a; if (c) b -> if (c) { a; b }, also where one condition is the negation of the other
fn combine_neighbours<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let first = op.previous().filter(|&first| first.name() == If::NAME && rewrite::is_valid(first))?;
    let (a, b) = (first.operand(0), op.operand(0));
    let is_opposite = negated(a) == Some(b) || negated(b) == Some(a);
    require(a == b || is_opposite)?;
    plan.title("Merge with the previous scf.if");
    let new =
        plan.build(If::NAME).operand(a).results(first.result_types().chain(op.result_types())).regions(2).create();
    for (side, &region) in new.regions.iter().enumerate() {
        let blocks = [first.region(side).entry(), op.region(side ^ usize::from(is_opposite)).entry()];
        if blocks == [None, None] {
            continue;
        }
        // The earlier branch keeps its block, so that merging a long run of ops moves each op once.
        let mut earlier = Vec::new();
        if let Some(block) = blocks[0] {
            let last = block.last_op()?;
            earlier.extend(last.operands().map(Val::from));
            plan.erase(last);
            plan.move_blocks(first.region(side), region);
            plan.insert_at(InsertionPoint::End(block.id()));
        } else {
            plan.block(region, []);
        }
        let resolve = |value: Val| match op.with(value.id) {
            result if result.defining_op() == Some(first) => earlier[result.index()],
            _ => value,
        };
        let mut yielded = earlier.clone();
        if let Some(block) = blocks[1] {
            let is_here = |user: Op<'a>| user.self_and_ancestors().any(|op| op.block() == Some(block));
            for at in first.results().flat_map(Value::uses).filter(|at| is_here(at.user)) {
                plan.set_operand(at.user, at.index, resolve(at.user.operand(at.index).into()));
            }
            yielded.extend(splice(plan, block, &[])?.into_iter().map(resolve));
        }
        plan.build("scf.yield").operands(yielded).create();
    }
    let (own, others) = new.results.split_at(first.results().len());
    plan.replace(op, others.iter().copied())?;
    plan.replace(first, own.iter().copied())
}

/// if (a) { if (b) x } -> if (a && b) x. The conjunction is a select, since `b` may be poison where `a` is false.
fn combine_nested<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let block = op.region(0).single_block()?;
    let inner = block
        .first_op()
        .filter(|&inner| inner.name() == If::NAME && inner.next() == block.last_op() && rewrite::is_valid(inner))?;
    require([op, inner].iter().all(|op| op.region(1).entry().is_none_or(is_bare)))?;
    // Each result comes from the inner op, and is the same whichever condition fails.
    let otherwise = |op: Op<'a>, index: usize| terminator(op.region(1))?.operands().get(index);
    let sources = block.last_op()?.operands().enumerate().map(|(index, value)| {
        require(value.defining_op() == Some(inner) && otherwise(inner, value.index())? == otherwise(op, index)?)
            .map(|()| value.index())
    });
    let sources = sources.collect::<Option<Vec<_>>>()?;
    plan.title("Merge with the nested scf.if");
    let (a, b) = (op.operand(0), inner.operand(0));
    let never = plan.splat(false, a.ty())?;
    let both = plan.op("arith.select", [a.into(), b.into(), never], a.ty());
    let new = plan.build(If::NAME).operand(both).results(inner.result_types()).regions(2).create();
    plan.adopt_regions(inner, &new);
    plan.replace(op, sources.into_iter().map(|index| new.results[index]))
}

/// A region that runs exactly once is its contents.
fn inline_region<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let region = ExecuteRegion::cast(op).filter(|op| !op.no_inline())?.region();
    plan.title("Inline the region");
    if splits_block(op) { inline_blocks(plan, &[op]) } else { replace_with_region(plan, op, region, &[]) }
}

/// Splits a block at all its regions at once. One by one, each split would move all the ops after it.
fn inline_later_regions<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(splits_block(op) && takes_blocks(op.parent()?))?;
    let ops: Vec<_> = std::iter::successors(Some(op), |op| op.next()).filter(|&op| splits_block(op)).collect();
    require(ops.len() > 1)?;
    plan.title("Inline this region and the later ones");
    inline_blocks(plan, &ops)
}

/// Whether this is an `scf.execute_region` that can only be inlined as blocks of their own.
fn splits_block(op: Op<'_>) -> bool {
    ExecuteRegion::cast(op).is_some_and(|view| rewrite::is_valid(op) && !view.no_inline())
        && terminator(op.region(0)).is_none_or(|last| last.name() != "scf.yield")
}

fn takes_blocks(op: Op<'_>) -> bool {
    op.has(Traits::FUNCTION) || op.name() == ExecuteRegion::NAME
}

/// Replaces `ops`, which are in the order of their block, with branches through their regions.
fn inline_blocks<'a>(plan: &mut Plan<'a>, ops: &[Op<'a>]) -> Option<()> {
    let mut splits = Vec::new();
    for &op in ops {
        require(takes_blocks(op.parent()?))?;
        let (region, around) = (op.region(0), op.parent_region()?.id());
        plan.insert_at(InsertionPoint::Before(op.id()));
        plan.build("cf.br").successors([region.entry()?.id()]).create();
        plan.move_blocks(region, around);
        let (rest, results) = plan.block(around, op.result_types());
        for last in region.blocks().filter_map(Block::last_op).filter(|last| last.name() == "scf.yield") {
            plan.insert_at(InsertionPoint::Before(last.id()));
            plan.build("cf.br").operands(last.operands()).successors([rest]).create();
            plan.erase(last);
        }
        splits.push((op, rest, results));
    }
    splits.into_iter().rev().try_for_each(|(op, rest, results)| {
        plan.move_ops_after(op, rest);
        plan.replace(op, results)
    })
}
