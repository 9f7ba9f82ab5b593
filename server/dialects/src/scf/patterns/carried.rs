//! Simplifies the values that flow into, around and out of the regions of an op.

use ir::{Block, Op, Use, Value};
use itertools::Itertools;
use rewrite::{Hooks, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::folding::{
    regions::{is_inside, terminator},
    require,
};
use crate::views::scf::{For, While};

const OPS: &str = "scf.if scf.index_switch scf.execute_region scf.for scf.while shape.assuming";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(OPS, forward_invariants);
    hooks.simplify(OPS, merge_duplicates);
    hooks.simplify(OPS, remove_unused);
}

/// Operands that all feed the same block argument, result, or both.
struct Channel<'a> {
    senders: Vec<Use<'a>>,
    receivers: Vec<Value<'a>>,
}

impl<'a> Channel<'a> {
    fn all(op: Op<'a>) -> Option<Vec<Channel<'a>>> {
        // Channel `i` takes operand `first + i` of each sender.
        let bundle = |senders: &[(Op<'a>, usize)], receivers: &[ir::Values<'a>]| {
            let channel = |index: usize| Channel {
                senders: senders.iter().map(|&(user, first)| Use { user, index: first + index }).collect(),
                receivers: receivers.iter().filter_map(|values| values.get(index)).collect(),
            };
            let count = receivers[0].len();
            senders
                .iter()
                .all(|(user, first)| user.operands().len() == first + count)
                .then(|| (0..count).map(channel).collect_vec())
        };
        let arguments = |region: usize| op.region(region).entry().map(Block::arguments);
        if For::cast(op).is_some() {
            bundle(&[(op, 3), (terminator(op.region(0))?, 0)], &[op.results(), arguments(0)?.slice(1..usize::MAX)])
        } else if While::cast(op).is_some() {
            let mut channels = bundle(&[(op, 0), (terminator(op.region(1))?, 0)], &[arguments(0)?])?;
            channels.extend(bundle(&[(terminator(op.region(0))?, 1)], &[op.results(), arguments(1)?])?);
            Some(channels)
        } else {
            let last_ops = op.regions().flat_map(|region| region.blocks()).filter_map(Block::last_op);
            let yields = last_ops.filter(|last| last.successors().len() == 0).map(|last| (last, 0)).collect_vec();
            require(!yields.is_empty() && yields.iter().all(|(last, _)| last.has(ir::Traits::RETURN_LIKE)))?;
            bundle(&yields, &[op.results()])
        }
    }

    fn sent(&self) -> impl Iterator<Item = Value<'a>> {
        self.senders.iter().map(|at| at.user.operand(at.index))
    }

    fn is_used(&self) -> bool {
        self.receivers.iter().any(|value| !value.is_unused())
    }
}

/// A channel that only one outer value ever reaches is that value.
fn forward_invariants<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    /// Keeps the search linear where very many channels feed each other.
    const MAX_VISITS: usize = 64;
    let channels = Channel::all(op)?;
    let by_receiver: FxHashMap<_, _> =
        channels.iter().flat_map(|channel| channel.receivers.iter().map(move |&value| (value, channel))).collect();
    let only_source = |channel: &Channel<'a>| {
        let (mut pending, mut seen, mut source) = (channel.sent().collect_vec(), FxHashSet::default(), None);
        while let Some(value) = pending.pop() {
            match by_receiver.get(&value) {
                Some(_) if seen.len() >= MAX_VISITS => return None,
                Some(feeding) => pending.extend(seen.insert(value).then(|| feeding.sent()).into_iter().flatten()),
                None => require(*source.get_or_insert(value) == value)?,
            }
        }
        source.filter(|&source| !is_inside(source, op))
    };
    let found = channels
        .iter()
        .filter(|channel| channel.is_used())
        .filter_map(|channel| Some((channel, only_source(channel)?)));
    let found = found.collect_vec();
    require(!found.is_empty())?;
    plan.title("Use the value that is always passed");
    for (channel, source) in found {
        channel.receivers.iter().for_each(|&receiver| plan.replace_uses(receiver, source));
    }
    Some(())
}

/// Channels that are sent the same values at the same places hold the same value.
fn merge_duplicates<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let channels = Channel::all(op)?;
    let (mut firsts, mut merged) = (FxHashMap::default(), None);
    for channel in &channels {
        let key = channel.senders.iter().map(|at| at.user).zip(channel.sent()).collect_vec();
        let first: &Channel<'a> = firsts.entry(key).or_insert(channel);
        if first.receivers != channel.receivers && channel.is_used() {
            channel.receivers.iter().zip(&first.receivers).for_each(|(&old, &new)| plan.replace_uses(old, new));
            merged = Some(());
        }
    }
    plan.title("Merge the duplicated values");
    merged
}

/// Removes the channels that nothing reads.
fn remove_unused<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let dead = Channel::all(op)?.into_iter().filter(|channel| !channel.is_used()).collect_vec();
    require(!dead.is_empty())?;
    plan.title("Remove the unused results and arguments");
    let mut dropped = dead.iter().flat_map(|channel| &channel.senders).map(|at| (at.user, at.index)).into_group_map();
    let own: FxHashSet<_> = dropped.remove(&op).into_iter().flatten().collect();
    for (sender, positions) in dropped.into_iter().sorted_by_key(|(sender, _)| sender.id()) {
        plan.drop_operands(sender, positions);
    }
    let receivers = dead.iter().flat_map(|channel| channel.receivers.iter().copied()).collect_vec();
    receivers.iter().for_each(|&receiver| plan.remove_argument(receiver));
    let gone: FxHashSet<_> = receivers.into_iter().collect();
    let results = op.results().filter(|result| !gone.contains(result)).collect_vec();
    let operands = op.operands().enumerate().filter(|(index, _)| !own.contains(index)).map(|(_, value)| value);
    let new = plan
        .build_like(op)
        .operands(operands)
        .results(results.iter().map(|result| result.ty()))
        .regions(op.regions().len())
        .create();
    plan.adopt_regions(op, &new);
    results.into_iter().zip(new.results).for_each(|(old, new)| plan.replace_uses(old, new));
    plan.erase(op)
}
