//! Control-flow graphs and dominance, without recursion so that long chains of blocks are safe.

use rustc_hash::FxHashMap;

use crate::{Block, BlockId, Key, Op, Region, RegionId, Value};

/// Answers dominance queries, keeping the tree of each region that it has looked at.
/// It must be dropped when blocks or branches change.
#[derive(Default)]
pub struct Dominance {
    trees: FxHashMap<Key<RegionId>, DominatorTree>,
}

/// The dominators of one region's reachable blocks.
pub struct DominatorTree {
    /// Reverse postorder. Everything else is indexed by a block's place in it.
    order: Vec<BlockId>,
    places: FxHashMap<BlockId, usize>,
    parents: Vec<usize>,
    /// Each block's subtree, as a range of a preorder numbering.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominance {
    pub fn tree(&mut self, region: Region<'_>) -> &DominatorTree {
        self.trees.entry(region.key()).or_insert_with(|| DominatorTree::new(region))
    }

    /// Whether control can get to `block` from the entry of its region.
    pub fn is_reachable(&mut self, block: Block<'_>) -> bool {
        block.is_entry() || block.region().is_some_and(|region| self.tree(region).places.contains_key(&block.id()))
    }

    /// Whether `value` may be used by `user`. A value that is defined nowhere may be used anywhere.
    pub fn value_dominates(&mut self, value: Value<'_>, user: Op<'_>) -> bool {
        let value = value.resolved();
        if let Some(op) = value.defining_op() {
            return self.op_dominates(op, user);
        }
        value.owner_block().is_none_or(|block| user.block().is_some_and(|inner| self.block_dominates(block, inner)))
    }

    /// Whether the results of `op` may be used by `user`.
    pub fn op_dominates(&mut self, op: Op<'_>, user: Op<'_>) -> bool {
        let Some((block, region)) = op.block().zip(op.parent_region()) else { return false };
        let Some(user) = user.self_and_ancestors().find(|user| user.parent_region() == Some(region)) else {
            return false;
        };
        match user.block() {
            Some(other) if other != block => self.tree(region).dominates(block.id(), other.id()),
            _ => op.is_before(user) || region.is_graph(),
        }
    }

    /// Whether every path to `other`, which may be nested deeper, passes through `block`.
    pub fn block_dominates(&mut self, block: Block<'_>, other: Block<'_>) -> bool {
        let Some(region) = block.region() else { return false };
        let mut enclosing = std::iter::successors(Some(other), |inner| inner.parent()?.block());
        enclosing.find(|other| other.region() == Some(region)).is_some_and(|other| {
            other == block || block.is_entry() || self.tree(region).dominates(block.id(), other.id())
        })
    }
}

impl DominatorTree {
    /// Uses the iterative algorithm of Cooper, Harvey and Kennedy.
    pub fn new(region: Region<'_>) -> DominatorTree {
        let order = reverse_postorder(region);
        let places: FxHashMap<_, _> = order.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        let mut predecessors = vec![Vec::new(); order.len()];
        for (place, &block) in order.iter().enumerate() {
            for successor in region.with(block).successors().filter_map(|successor| places.get(&successor.id())) {
                predecessors[*successor].push(place);
            }
        }
        let parents = immediate_dominators(&predecessors);
        let mut sizes = vec![1; order.len()];
        for place in (1..order.len()).rev() {
            sizes[parents[place]] += sizes[place];
        }
        let mut subtrees = vec![0..order.len(); order.len()];
        let mut next_child = vec![1; order.len()];
        for place in 1..order.len() {
            let start = next_child[parents[place]];
            next_child[parents[place]] += sizes[place];
            next_child[place] = start + 1;
            subtrees[place] = start..start + sizes[place];
        }
        DominatorTree { order, places, parents, subtrees }
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.places.get(&block).filter(|&&place| place != 0).map(|&place| self.order[self.parents[place]])
    }

    /// Every block dominates itself and all unreachable blocks.
    pub fn dominates(&self, block: BlockId, other: BlockId) -> bool {
        match (self.places.get(&block), self.places.get(&other)) {
            (_, None) => true,
            (None, _) => false,
            (Some(&block), Some(&other)) => self.subtrees[block].contains(&self.subtrees[other].start),
        }
    }
}

/// For each block of a region that has any, the branches to it with their successor numbers, in source order.
pub fn predecessors<'a>(region: Region<'a>) -> FxHashMap<BlockId, Vec<(Op<'a>, usize)>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for branch in region.blocks().filter_map(Block::last_op) {
        for (index, successor) in branch.successors().enumerate() {
            found.entry(successor.id()).or_default().push((branch, index));
        }
    }
    found
}

fn reverse_postorder(region: Region<'_>) -> Vec<BlockId> {
    let mut order = Vec::new();
    let mut seen: rustc_hash::FxHashSet<_> = region.entry().map(Block::id).into_iter().collect();
    let mut stack: Vec<_> = region.entry().map(|entry| (entry, entry.successors())).into_iter().collect();
    while let Some((block, successors)) = stack.last_mut() {
        match successors.find(|successor| seen.insert(successor.id())) {
            Some(successor) => stack.push((successor, successor.successors())),
            None => {
                order.push(block.id());
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    let mut parents = vec![NONE; predecessors.len()];
    if let Some(entry) = parents.first_mut() {
        *entry = 0;
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for place in 1..parents.len() {
            // The latest predecessor goes first, so that a block with many costs one climb in all.
            let known = predecessors[place].iter().rev().copied().filter(|&other| parents[other] != NONE);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            let common = common.unwrap_or(0);
            changed |= std::mem::replace(&mut parents[place], common) != common;
        }
    }
    parents
}
