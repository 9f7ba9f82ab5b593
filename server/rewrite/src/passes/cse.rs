//! Common subexpressions: an op that repeats an earlier one is replaced by it.

use std::hash::{BuildHasher, Hash, Hasher};

use ir::{BlockId, Dominance, DominatorTree, Op, OpId, Region, RegionId, Traits, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::{
    Effects, Plan, Rewriter,
    fold::{is_masked, is_needed},
    hooks::Rules,
    is_trivially_dead,
};

/// How far back the action looks for an op without operands.
const MAX_LOOK_BACK: usize = 5000;

pub(super) fn run(rewriter: &mut Rewriter<'_>, root: RegionId) {
    let mut eliminator = Eliminator::default();
    eliminator.region(rewriter, root);
    eliminator.dead.into_iter().for_each(|op| rewriter.erase_op(op));
}

/// The action on one op.
pub(crate) fn reuse_earlier<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let effects = repeatable(op).filter(|_| !op.is_unused())?;
    let previous = |op: &Op<'a>| op.previous().or_else(|| op.parent().filter(|parent| sees_outer_values(*parent)));
    let candidates: Vec<_> = match op.operands().first() {
        Some(operand) => operand.users().collect(),
        None => std::iter::successors(previous(&op), previous).take(MAX_LOOK_BACK).collect(),
    };
    let mut dominance = Dominance::default();
    let earlier = candidates.into_iter().find(|&other| {
        let reaches = || op.ancestors().take_while(|&outer| Some(outer) != other.parent()).all(sees_outer_values);
        let mut between = std::iter::successors(op.previous(), |op| op.previous()).take_while(|&inner| inner != other);
        other != op
            && are_equivalent(other, op)
            && (other.block() != op.block() || other.is_before(op))
            && dominance.op_dominates(other, op)
            && reaches()
            && (!effects.reads || (other.block() == op.block() && between.all(|inner| !Effects::of(inner).writes)))
    })?;
    plan.title(format!("Reuse the identical earlier {}", op.name()));
    plan.replace(op, earlier.results())
}

#[derive(Default)]
struct Eliminator {
    /// The ops that dominate the current one, by hash.
    known: FxHashMap<u64, SmallVec<[Known; 1]>>,
    /// The hashes in `known`, in the order of their insertion.
    log: Vec<u64>,
    /// Counts the writes and the blocks, so that reads are equal only between two of them.
    epoch: u32,
    dead: Vec<OpId>,
}

struct Known {
    op: OpId,
    epoch: u32,
}

impl Eliminator {
    /// Visits blocks in preorder of the dominator tree, forgetting the ops of those that it leaves.
    fn region(&mut self, rewriter: &mut Rewriter<'_>, region: RegionId) {
        let outer = self.log.len();
        let tree = DominatorTree::new(rewriter.get(region));
        let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &block in tree.reverse_postorder().iter().rev() {
            children.entry(tree.immediate_dominator(block)).or_default().push(block);
        }
        let mut pending: Vec<_> = children.remove(&None).into_iter().flatten().map(|entry| (entry, outer)).collect();
        while let Some((block, visible)) = pending.pop() {
            self.forget_since(visible);
            self.block(rewriter, block);
            pending.extend(children.remove(&Some(block)).into_iter().flatten().map(|child| (child, self.log.len())));
        }
        self.forget_since(outer);
    }

    fn block(&mut self, rewriter: &mut Rewriter<'_>, block: BlockId) {
        let mut epoch = self.next_epoch();
        for id in rewriter.ir().ops_in(block).collect::<Vec<_>>() {
            if is_trivially_dead(rewriter.get(id)) {
                self.dead.push(id);
                continue;
            }
            self.regions_of(rewriter, id);
            let op = rewriter.get(id);
            let Some(effects) = repeatable(op) else {
                epoch = if Effects::of(op).writes { self.next_epoch() } else { epoch };
                continue;
            };
            let hash = hash(op);
            let fits =
                |known: &&Known| (!effects.reads || known.epoch == epoch) && are_equivalent(op.with(known.op), op);
            match self.known.get(&hash).and_then(|known| known.iter().rfind(fits)) {
                Some(earlier) => {
                    let pairs: Vec<_> =
                        op.results().ids().into_iter().zip(op.with(earlier.op).results().ids()).collect();
                    pairs.into_iter().for_each(|(old, new)| rewriter.replace_uses(old, new));
                    self.dead.push(id);
                }
                None => {
                    self.known.entry(hash).or_default().push(Known { op: id, epoch });
                    self.log.push(hash);
                }
            }
        }
    }

    fn regions_of(&mut self, rewriter: &mut Rewriter<'_>, op: OpId) {
        for region in rewriter.ir().regions(op).to_vec() {
            if sees_outer_values(rewriter.get(op)) {
                self.region(rewriter, region);
            } else {
                let mut isolated = Eliminator::default();
                isolated.region(rewriter, region);
                self.dead.append(&mut isolated.dead);
            }
        }
    }

    fn forget_since(&mut self, length: usize) {
        for hash in self.log.drain(length..) {
            self.known.get_mut(&hash).and_then(SmallVec::pop);
        }
    }

    fn next_epoch(&mut self) -> u32 {
        self.epoch += 1;
        self.epoch
    }
}

fn sees_outer_values(op: Op<'_>) -> bool {
    op.is_whole() && !op.might_have(Traits::ISOLATED_FROM_ABOVE)
}

/// The effects of an op that gives the same again, as long as nothing writes to what it reads.
fn repeatable(op: Op<'_>) -> Option<Effects> {
    let is_simple = !op.might_have(Traits::TERMINATOR) && op.regions().all(|region| region.blocks().len() <= 1);
    is_simple.then(|| Effects::of(op)).filter(|effects| !effects.writes && !effects.allocates)
}

fn hash(op: Op<'_>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    (op.name(), op.attrs()).hash(&mut hasher);
    op.result_types().for_each(|ty| ty.hash(&mut hasher));
    // A sum, so that it does not depend on the order.
    op.operands().fold(0u64, |sum, operand| sum.wrapping_add(FxBuildHasher.hash_one(operand))).hash(&mut hasher);
    op.regions().flat_map(Region::ops).for_each(|inner| (inner.name(), inner.attrs()).hash(&mut hasher));
    hasher.finish()
}

fn are_equivalent<'a>(a: Op<'a>, b: Op<'a>) -> bool {
    let reads_parent = |op| is_masked(op) || is_needed(op) || Rules::of(op).is_some_and(|rules| rules.reads_parent);
    (a.block() == b.block() || !(reads_parent(a) || reads_parent(b))) && equivalent(a, b, &mut FxHashMap::default())
}

/// `twins` maps the values defined inside the first of two outer ops to those inside the second.
fn equivalent<'a>(a: Op<'a>, b: Op<'a>, twins: &mut FxHashMap<Value<'a>, Value<'a>>) -> bool {
    let is_alike = a.name() == b.name() && a.is_whole() && b.is_whole() && a.attrs() == b.attrs();
    let operands = a.operands().map(|operand| twins.get(&operand).copied().unwrap_or(operand));
    let is_commuted =
        || a.has(Traits::COMMUTATIVE) && b.operands().len() == 2 && operands.clone().eq(b.operands().rev());
    if !is_alike || !a.result_types().eq(b.result_types()) || !(operands.clone().eq(b.operands()) || is_commuted()) {
        return false;
    }
    a.regions().len() == b.regions().len()
        && a.regions().zip(b.regions()).all(|(a, b)| match (a.single_block(), b.single_block()) {
            (Some(a), Some(b))
                if a.arguments().types().eq(b.arguments().types()) && a.ops().count() == b.ops().count() =>
            {
                twins.extend(a.arguments().zip(b.arguments()));
                a.ops().zip(b.ops()).all(|(a, b)| {
                    twins.extend(a.results().zip(b.results()));
                    equivalent(a, b, twins)
                })
            }
            _ => a.is_empty() && b.is_empty(),
        })
}
