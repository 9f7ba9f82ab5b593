//! Applies rewrites until none applies.

use cranelift_entity::SecondaryMap;
use ir::{Attrs, BlockId, InsertionPoint, Op, OpId, OpName, RegionId, Traits, Type};
use rustc_hash::FxHashMap;

use crate::{Event, Kind, Plan, Rewrite, Rewriter, is_trivially_dead, next_rewrite, remove_dead_code};

/// The canonicalizer: folds, patterns and the removal of dead code.
#[derive(Clone, Copy)]
pub struct Greedy {
    /// The least valuable kind of rewrite to apply.
    pub kind: Kind,
    /// Whether to merge equal constants at the start of their function. That suits a compiler, but not a source text.
    pub hoists_constants: bool,
    /// Whether to remove unreachable blocks, dead block arguments and dead cycles.
    pub simplifies_regions: bool,
}

/// Sweeps over all ops. Each catches what the worklist of the one before could not know about.
const MAX_SWEEPS: usize = 10;
/// Keeps patterns that undo each other from running for ever.
const MAX_REWRITES_PER_OP: usize = 64;

impl Greedy {
    /// What `--canonicalize` does.
    pub const PASS: Greedy = Greedy { kind: Kind::Normalization, hoists_constants: true, simplifies_regions: true };
    /// What leaves the rest of a source text as it is.
    pub const EDITOR: Greedy = Greedy { hoists_constants: false, ..Greedy::PASS };

    /// Rewrites all inside `root` that is in the rewriter's item.
    pub fn run(self, rewriter: &mut Rewriter<'_>, root: RegionId) {
        self.run_with(rewriter, root, |op| next_rewrite(op, self.kind));
    }

    /// As [`Greedy::run`], with `find` in the place of the registered folds and patterns.
    pub fn run_with(self, rewriter: &mut Rewriter<'_>, root: RegionId, find: impl Fn(Op<'_>) -> Option<Rewrite>) {
        for _ in 0..MAX_SWEEPS {
            if self.simplifies_regions {
                remove_dead_code(rewriter, root);
            }
            if self.hoists_constants {
                hoist_constants(rewriter, root);
            }
            let is_inside = |op: Op<'_>| {
                root == op.ir().root() || op.parent_region().is_some_and(|region| op.with(root).contains(region))
            };
            let before = rewriter.events().len();
            sweep(rewriter, ops_in(rewriter, root), is_inside, &find);
            if rewriter.events().len() == before {
                return;
            }
        }
    }

    /// Rewrites only `ops`, and the ops that their rewrites create.
    pub fn run_on(self, rewriter: &mut Rewriter<'_>, ops: &[OpId]) {
        let chosen: rustc_hash::FxHashSet<_> = ops.iter().copied().collect();
        let first_new = OpId::from_u32(rewriter.ir().op_slots() as u32);
        let is_inside = |op: Op<'_>| op.id() >= first_new || chosen.contains(&op.id());
        sweep(rewriter, ops.to_vec(), is_inside, |op| next_rewrite(op, self.kind));
    }
}

/// Tries a pattern once on each op inside `root`, in source order, and cleans nothing up.
pub fn apply_everywhere(
    rewriter: &mut Rewriter<'_>,
    root: RegionId,
    pattern: impl for<'a> Fn(Op<'a>, &mut Plan<'a>) -> Option<()>,
) {
    for op in ops_in(rewriter, root) {
        if let Some(rewrite) = Rewrite::find(rewriter.get(op), Kind::Refactoring, &pattern) {
            rewrite.apply(rewriter);
        }
    }
}

fn ops_in(rewriter: &Rewriter<'_>, root: RegionId) -> Vec<OpId> {
    rewriter.get(root).walk().within_item().map(Op::id).collect()
}

fn sweep(
    rewriter: &mut Rewriter<'_>,
    ops: Vec<OpId>,
    is_inside: impl Fn(Op<'_>) -> bool,
    find: impl Fn(Op<'_>) -> Option<Rewrite>,
) {
    let mut budget = MAX_REWRITES_PER_OP * ops.len();
    let mut worklist = Worklist::default();
    ops.into_iter().rev().for_each(|op| worklist.push(op, Reason::Itself));
    while let Some((id, reason)) = worklist.pop().filter(|_| budget > 0) {
        let (op, seen) = (rewriter.get(id), rewriter.events().len());
        op.module().cancellation.check();
        if op.is_erased() {
            continue;
        } else if reason == Reason::Itself && is_trivially_dead(op) {
            rewriter.erase_op(id);
        } else if let Some(rewrite) = find(op) {
            rewrite.apply(rewriter);
            budget -= 1;
        }
        let mut revisit = |op: Option<Op<'_>>, reason| {
            if let Some(op) = op.filter(|&op| op.key().item == rewriter.ir().item() && !op.is_erased() && is_inside(op))
            {
                worklist.push(op.id(), reason);
            }
        };
        for &event in &rewriter.events()[seen..] {
            match event {
                Event::Inserted(op) | Event::Moved(op) | Event::Modified(op) | Event::OperandSet { op, .. } => {
                    revisit(rewriter.get(op).parent(), Reason::Contents);
                    revisit(Some(rewriter.get(op)), Reason::Itself);
                }
                // Many patterns ask for a single use, and none for two.
                Event::Released(value) if rewriter.get(value).uses().nth(1).is_none() => {
                    revisit(rewriter.get(value).defining_op(), Reason::Itself);
                }
                _ => {}
            }
        }
    }
}

/// What has changed since an op was last looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// Only an op inside it. Whether that leaves it dead takes a walk over all of them, and waits for the next sweep.
    Contents,
    Itself,
}

#[derive(Default)]
struct Worklist {
    stack: Vec<OpId>,
    queued: SecondaryMap<OpId, Option<Reason>>,
}

impl Worklist {
    fn push(&mut self, op: OpId, reason: Reason) {
        if self.queued[op].is_none() {
            self.stack.push(op);
        }
        self.queued[op] = self.queued[op].max(Some(reason));
    }

    fn pop(&mut self) -> Option<(OpId, Reason)> {
        let op = self.stack.pop()?;
        Some((op, self.queued[op].take()?))
    }
}

/// Moves constants to the start of the nearest region that may not use outer values, and merges equal ones.
pub(crate) fn hoist_constants(rewriter: &mut Rewriter<'_>, root: RegionId) {
    let mut known: FxHashMap<(BlockId, OpName, Attrs, Type), OpId> = FxHashMap::default();
    let constants = rewriter.get(root).walk().within_item().filter(|op| op.has(Traits::CONSTANT_LIKE));
    for id in constants.map(Op::id).collect::<Vec<_>>() {
        let op = rewriter.get(id);
        if !op.is_whole() || !op.operands().is_empty() || op.results().len() != 1 {
            continue;
        }
        let is_limit = |region: &ir::Region<'_>| {
            region.id() == root
                || region.parent().is_none_or(|op| op.might_have(Traits::ISOLATED_FROM_ABOVE) || !op.is_whole())
        };
        let Some(entry) = op.parent_region().and_then(|region| region.self_and_ancestors().find(is_limit)?.entry())
        else {
            continue;
        };
        let is_in_place = op.block() == Some(entry) && op.previous().is_none_or(|op| op.has(Traits::CONSTANT_LIKE));
        let entry = entry.id();
        let first = *known.entry((entry, op.name(), op.attrs().clone(), op.result(0).ty())).or_insert(id);
        if first != id {
            rewriter.replace_op(id, &[rewriter.ir().result(first, 0)]);
        } else if !is_in_place {
            rewriter.move_op(id, InsertionPoint::Start(entry));
        }
    }
}
