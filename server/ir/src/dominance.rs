//! Control-flow graphs and dominance, without recursion so that long chains of blocks are safe.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

/// The other ends of a node's edges.
type Edges = SmallVec<[usize; 2]>;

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
    pub fn new(region: Region<'_>) -> DominatorTree {
        let order = reverse_postorder(region);
        let places: FxHashMap<_, _> = order.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        let successors =
            |&block: &BlockId| region.with(block).successors().filter_map(|to| places.get(&to.id()).copied()).collect();
        let parents = immediate_dominators(&order.iter().map(successors).collect::<Vec<_>>());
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

/// The parent of each node of a graph in which all are reached from node 0, by Georgiadis's Semi-NCA.
fn immediate_dominators(successors: &[Edges]) -> Vec<usize> {
    // From here on, nodes go by their numbers in the preorder.
    let Preorder { nodes, numbers, parents } = Preorder::of(successors);
    let mut predecessors = vec![Edges::new(); nodes.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&to| predecessors[numbers[to]].push(numbers[from]));
    }

    // For a finished node, `lowest` is the lowest semidominator on the path up to, but without, its `ancestors` entry.
    let mut semidominators = parents.clone();
    let (mut lowest, mut ancestors): (Vec<_>, _) = ((0..nodes.len()).collect(), parents.clone());
    let mut path = Vec::new();
    for node in (1..nodes.len()).rev() {
        for &predecessor in &predecessors[node] {
            path.extend(
                std::iter::successors(Some(predecessor), |&at| Some(ancestors[at])).take_while(|&at| at > node),
            );
            while let Some(at) = path.pop() {
                let ancestor = ancestors[at];
                if ancestor > node {
                    (lowest[at], ancestors[at]) = (lowest[at].min(lowest[ancestor]), ancestors[ancestor]);
                }
            }
            semidominators[node] = semidominators[node].min(lowest[predecessor]);
        }
        lowest[node] = semidominators[node];
    }

    let mut dominators = parents;
    for node in 1..nodes.len() {
        while dominators[node] > semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    numbers.iter().map(|&number| nodes[dominators[number]]).collect()
}

/// The order in which a depth-first search from node 0 enters the nodes.
struct Preorder {
    nodes: Vec<usize>,
    /// By node, its place in `nodes`.
    numbers: Vec<usize>,
    /// By number, the number of the node that the search came from.
    parents: Vec<usize>,
}

impl Preorder {
    fn of(successors: &[Edges]) -> Preorder {
        let mut order =
            Preorder { nodes: Vec::new(), numbers: vec![usize::MAX; successors.len()], parents: Vec::new() };
        let mut waiting = Vec::from_iter(successors.first().map(|_| (0, 0)));
        while let Some((node, parent)) = waiting.pop() {
            if order.numbers[node] == usize::MAX {
                order.numbers[node] = order.nodes.len();
                waiting.extend(successors[node].iter().map(|&next| (next, order.nodes.len())));
                order.nodes.push(node);
                order.parents.push(parent);
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::Edges;

    /// Whether every path from node 0 to `node` passes through `other`.
    fn dominates(successors: &[Edges], other: usize, node: usize) -> bool {
        let (mut seen, mut waiting) = (vec![false; successors.len()], vec![0]);
        while let Some(at) = waiting.pop() {
            if at != other && !std::mem::replace(&mut seen[at], true) {
                waiting.extend(&successors[at]);
            }
        }
        !seen[node]
    }

    #[test]
    fn the_tree_agrees_with_the_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (1..14).cycle().take(1000) {
            let mut successors = vec![Edges::new(); count];
            (1..count).for_each(|node| successors[random.usize(..node)].push(node));
            (0..random.usize(..=count)).for_each(|_| successors[random.usize(..count)].push(random.usize(..count)));
            let parents = super::immediate_dominators(&successors);
            for (node, other) in itertools::iproduct!(0..count, 0..count) {
                let mut chain = std::iter::successors(Some(node), |&at| (at != 0).then(|| parents[at]));
                assert_eq!(chain.any(|at| at == other), dominates(&successors, other, node), "{successors:?}");
            }
        }
    }
}
