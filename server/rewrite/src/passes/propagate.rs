//! Replaces the values that the dataflow analysis finds constant.

use ir::{InsertionPoint, Key, Module, Op, OpId, RegionId, Traits, ValueId};

use crate::{
    Effort, Facts, Greedy, Kind, Precision, Rewrite, Rewriter, fold_with, greedy::hoist_constants, is_trivially_dead,
    literal, rewrite_regions,
};

/// `--sccp`.
pub(super) fn constants(module: &mut Module, anchor: Key<OpId>) {
    let facts = Facts::of_program(module.get(anchor), Precision::Constants);
    rewrite_regions(module, &[anchor], |rewriter, root| {
        materialize(rewriter, root, &facts);
        hoist_constants(rewriter, root);
    });
}

/// `--int-range-optimizations`.
pub(super) fn ranges(module: &mut Module, anchor: Key<OpId>) {
    let facts = Facts::of_program(module.get(anchor), Precision::Ranges);
    rewrite_regions(module, &[anchor], |rewriter, root| {
        materialize(rewriter, root, &facts);
        Greedy::PASS.run_with(rewriter, root, |op| fold_with(op, Effort::Bulk, literal)?.plan(op));
    });
}

fn materialize(rewriter: &mut Rewriter<'_>, root: RegionId, facts: &Facts) {
    let ops: Vec<_> = rewriter.get(root).walk().within_item().map(Op::id).collect();
    replace_arguments(rewriter, root, facts);
    for id in ops {
        let op = rewriter.get(id);
        if op.is_erased() || op.has(Traits::CONSTANT_LIKE) {
            continue;
        }
        let results = op.results().ids();
        let replaced = results.iter().filter(|&&result| replace(rewriter, result, id, facts)).count();
        if replaced == results.len() && is_trivially_dead(rewriter.get(id)) {
            rewriter.erase_op(id);
            continue;
        }
        for region in rewriter.ir().regions(id).to_vec() {
            replace_arguments(rewriter, region, facts);
        }
    }
}

fn replace_arguments(rewriter: &mut Rewriter<'_>, region: RegionId, facts: &Facts) {
    let blocks =
        rewriter.get(region).blocks().filter_map(|block| Some((block.first_op()?.id(), block.arguments().ids())));
    for (first, arguments) in blocks.collect::<Vec<_>>() {
        arguments.into_iter().for_each(|argument| _ = replace(rewriter, argument, first, facts));
    }
}

/// Gives the uses of `value` a constant that is made before `next`, if it has one.
fn replace(rewriter: &mut Rewriter<'_>, value: ValueId, next: OpId, facts: &Facts) -> bool {
    let Some(constant) = facts.constant(rewriter.get(value)) else { return false };
    let rewrite = Rewrite::find(rewriter.get(next), Kind::Simplification, |op, plan| {
        let value = op.with(value);
        plan.insert_at(InsertionPoint::Before(next));
        let new = plan.constant(&constant, value.ty())?;
        plan.replace_uses(value, new);
        Some(())
    });
    rewrite.map(|rewrite| rewrite.apply(rewriter)).is_some()
}
