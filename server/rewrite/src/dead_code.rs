//! Removes unreachable blocks, and the ops and block arguments that nothing observable depends on, even in cycles.

use std::ops::Range;

use cranelift_entity::EntitySet;
use ir::{Block, BlockId, DominatorTree, Op, OpId, Region, RegionId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Rewriter, fold::is_needed, hooks::Rules, would_be_dead};

/// Works on `root` and all regions inside it in the same item.
pub fn remove_dead_code(rewriter: &mut Rewriter<'_>, root: RegionId) {
    for block in unreachable_blocks(rewriter.get(root)) {
        rewriter.erase_block(block);
    }
    let Dead { ops, operands, arguments } = Liveness::of(rewriter.get(root)).dead();
    for (op, positions) in operands {
        rewriter.drop_operands(op, |position| positions.contains(&position));
    }
    for op in ops.into_iter().rev() {
        rewriter.erase_op(op);
    }
    for (block, index) in arguments.into_iter().rev() {
        rewriter.remove_argument(block, index);
    }
}

fn unreachable_blocks(root: Region<'_>) -> Vec<BlockId> {
    let (mut unreachable, mut pending) = (Vec::new(), vec![root]);
    while let Some(region) = pending.pop() {
        // An op that is not understood may branch anywhere.
        let is_judged = region.blocks().len() > 1
            && region.blocks().filter_map(Block::last_op).all(Op::is_whole)
            && !region.parent().and_then(Rules::of).is_some_and(|rules| rules.keeps_blocks)
            && !region.ops().any(is_needed);
        let reachable: Option<FxHashSet<_>> =
            is_judged.then(|| DominatorTree::new(region).reverse_postorder().iter().copied().collect());
        for block in region.blocks() {
            if reachable.as_ref().is_some_and(|reachable| !reachable.contains(&block.id())) {
                unreachable.push(block.id());
            } else {
                pending.extend(block.ops().flat_map(own_regions));
            }
        }
    }
    unreachable
}

#[derive(Default)]
struct Liveness<'a> {
    regions: Vec<Region<'a>>,
    ops: EntitySet<OpId>,
    arguments: EntitySet<ValueId>,
    /// The branch operands that are needed only if a block's argument is.
    incoming: FxHashMap<ValueId, Vec<(Op<'a>, usize)>>,
    pending_ops: Vec<Op<'a>>,
    pending_values: Vec<Value<'a>>,
}

#[derive(Default)]
struct Dead {
    ops: Vec<OpId>,
    operands: FxHashMap<OpId, FxHashSet<usize>>,
    arguments: Vec<(BlockId, usize)>,
}

impl<'a> Liveness<'a> {
    fn of(root: Region<'a>) -> Liveness<'a> {
        let mut liveness = Liveness::default();
        liveness.enter(root);
        loop {
            if let Some(value) = liveness.pending_values.pop() {
                liveness.keep_value(value);
            } else if let Some(op) = liveness.pending_ops.pop() {
                liveness.keep_op(op);
            } else {
                return liveness;
            }
        }
    }

    fn enter(&mut self, region: Region<'a>) {
        self.regions.push(region);
        self.pending_ops.extend(region.ops().filter(|&op| !would_be_dead(op)));
        for branch in region.blocks().filter_map(Block::last_op) {
            for (index, successor) in branch.successors().enumerate() {
                let positions = forwarded(branch, index);
                let produced = successor.arguments().len().saturating_sub(positions.len());
                self.pending_values.extend(successor.arguments().take(produced));
                for (argument, position) in successor.arguments().skip(produced).zip(positions) {
                    self.incoming.entry(argument.id()).or_default().push((branch, position));
                }
            }
        }
    }

    fn keep_op(&mut self, op: Op<'a>) {
        if !self.ops.insert(op.id()) {
            return;
        }
        if op.successors().len() == 0 {
            op.operands().for_each(|value| self.keep_value(value));
        } else {
            let mut is_needed = vec![true; op.operands().len()];
            (0..op.successors().len()).for_each(|index| is_needed[forwarded(op, index)].fill(false));
            op.operands().zip(is_needed).filter(|(_, needed)| *needed).for_each(|(value, _)| self.keep_value(value));
        }
        own_regions(op).for_each(|region| self.enter(region));
    }

    fn keep_value(&mut self, value: Value<'a>) {
        let value = value.resolved();
        if let Some(op) = value.defining_op() {
            self.pending_ops.extend(Some(op).filter(|op| !self.ops.contains(op.id())));
        } else if self.arguments.insert(value.id()) {
            let incoming = self.incoming.get(&value.id()).into_iter().flatten();
            self.pending_values.extend(incoming.map(|&(branch, position)| branch.operand(position)));
        }
    }

    fn dead(self) -> Dead {
        let mut dead = Dead::default();
        for region in &self.regions {
            dead.ops.extend(region.ops().map(Op::id).filter(|&op| !self.ops.contains(op)));
            for block in region.blocks().skip(1) {
                for argument in block.arguments().filter(|argument| !self.arguments.contains(argument.id())) {
                    dead.arguments.push((block.id(), argument.index()));
                    for (branch, position) in self.incoming.get(&argument.id()).into_iter().flatten() {
                        dead.operands.entry(branch.id()).or_default().insert(*position);
                    }
                }
            }
        }
        dead
    }
}

/// The operands that a branch passes to the last arguments of a successor. None, if that is not known.
fn forwarded(branch: Op<'_>, successor: usize) -> Range<usize> {
    let fits = |range: &Range<usize>| range.len() <= branch.successor(successor).arguments().len();
    ods::successor_operands(branch, successor).map(|passed| passed.forwarded).filter(fits).unwrap_or_default()
}

fn own_regions(op: Op<'_>) -> impl Iterator<Item = Region<'_>> {
    op.regions().filter(move |region| region.key().item == op.key().item)
}
