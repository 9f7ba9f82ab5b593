//! Sparse conditional propagation: facts flow only along the edges that can be taken, and only ever get vaguer.

use std::collections::VecDeque;

use ir::{Attr, Block, Op, Region, Traits, Value, Values};
use ods::{Edge, EdgeSource};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Destination, Fact, Facts, IntRange, Precision};
use crate::{Effort, Folded, fold_with, hooks::hooks, literal, symbols};

/// A range that has grown this often is given up, so that loops settle at once.
const MAX_GROWTH: u8 = 8;

pub(super) struct Solver<'a> {
    facts: Facts,
    precision: Precision,
    live: FxHashSet<Block<'a>>,
    pending: VecDeque<Op<'a>>,
    queued: FxHashSet<Op<'a>>,
    /// The op within which calls are followed.
    program: Option<Op<'a>>,
    /// The functions that only run when one of the program's calls does.
    closed: FxHashSet<Op<'a>>,
    /// The only region that is analysed, if calls are not followed.
    pub within: Option<Region<'a>>,
    callers: FxHashMap<Op<'a>, FxHashSet<Op<'a>>>,
}

impl<'a> Solver<'a> {
    pub fn new(precision: Precision, program: Option<Op<'a>>) -> Solver<'a> {
        let closed = program.map(symbols::only_called).unwrap_or_default();
        let (facts, live, pending, queued, callers) = Default::default();
        Solver { facts, precision, live, pending, queued, program, closed, within: None, callers }
    }

    pub fn solve(mut self, regions: impl IntoIterator<Item = Region<'a>>) -> Facts {
        regions.into_iter().filter_map(Region::entry).for_each(|entry| self.enter_blindly(entry));
        while let Some(op) = self.pending.pop_front() {
            op.module().cancellation.check();
            self.queued.remove(&op);
            self.visit(op);
        }
        self.facts
    }

    fn visit(&mut self, op: Op<'a>) {
        if !op.is_valid() {
            return self.visit_blindly(op);
        }
        if op.operands().any(|operand| self.fact(operand).is_none()) {
            return;
        }
        let destination = hooks().flow.destinations.get(&op.name().name()).and_then(|choose| choose(op, &self.facts));
        if op.next().is_none() {
            self.leave_block(op, destination);
        }
        if let Some(edges) = ods::region_edges(op) {
            return self.enter_regions(op, &edges, destination);
        }
        for entry in op.regions().filter_map(Region::entry) {
            if !op.has(Traits::FUNCTION) || self.may_run_unseen(op, entry) {
                self.enter_blindly(entry);
            }
        }
        if !self.call(op) {
            self.evaluate(op);
        }
    }

    /// Whether the body of a function is part of the analysis, and may run without a call that it follows.
    fn may_run_unseen(&self, function: Op<'a>, entry: Block<'a>) -> bool {
        match self.program {
            Some(_) => !self.closed.contains(&function),
            None => entry.key().item == function.key().item,
        }
    }

    /// An op that is not understood may yield anything and go anywhere.
    fn visit_blindly(&mut self, op: Op<'a>) {
        op.results().for_each(|result| self.join(result, Fact::Unknown));
        op.regions()
            .filter(|region| region.key().item == op.key().item)
            .filter_map(Region::entry)
            .for_each(|entry| self.enter_blindly(entry));
        if op.next().is_none() || op.successors().len() > 0 {
            op.parent_region().into_iter().flat_map(Region::blocks).skip(1).for_each(|block| self.enter_blindly(block));
            self.exit_region(op, None, None);
        }
    }

    fn evaluate(&mut self, op: Op<'a>) {
        let folded = fold_with(op, Effort::Bulk, |operand| self.facts.constant(operand));
        for (index, result) in op.results().enumerate() {
            let fact = match folded.as_ref().and_then(|folded| folded.results().get(index)) {
                Some(Folded::Constant(constant)) => Some(Fact::Constant(constant.clone())),
                // A value from further away would not bring this op up again when it changes.
                Some(&Folded::Value(value)) if op.operands().any(|operand| operand == value) => self.fact(value),
                _ if matches!(folded, Some(Folded::Trouble(_))) => Some(Fact::Unknown),
                _ => literal(result).map(Fact::Constant),
            };
            self.join(result, fact.unwrap_or_else(|| self.bound(op, result)));
        }
    }

    fn bound(&self, op: Op<'a>, value: Value<'a>) -> Fact {
        let bound = hooks().flow.ranges.get(&op.name().name()).filter(|_| self.precision == Precision::Ranges);
        let range = bound.and_then(|bound| bound(op, value, &self.facts)?.portable(value.ty()));
        range.map_or(Fact::Unknown, |range| match range.single() {
            Some(only) => Fact::Constant(Attr::integer(only, value.ty())),
            None => Fact::Range(range, 0),
        })
    }

    fn leave_block(&mut self, last: Op<'a>, destination: Option<Destination>) {
        if last.successors().len() == 0 {
            return self.exit_region(last, Some(ods::region_exit_operands(last)), destination);
        }
        for (index, successor) in last.successors().enumerate() {
            if destination.is_some_and(|taken| taken != Destination::Successor(index)) {
                continue;
            }
            let Some(passed) = ods::successor_operands(last, index) else {
                self.enter_blindly(successor);
                continue;
            };
            successor.arguments().take(passed.produced).for_each(|argument| self.join(argument, Fact::Unknown));
            self.pass(
                Some(last.operands().slice(passed.forwarded)),
                successor.arguments().slice(passed.produced..usize::MAX),
            );
            self.enter(successor);
        }
    }

    /// `operands` is `None` if it is not known what the terminator passes on.
    fn exit_region(&mut self, last: Op<'a>, operands: Option<Values<'a>>, destination: Option<Destination>) {
        let Some((region, parent)) = last.parent_region().zip(last.parent()) else { return };
        let operands = operands.filter(|_| last.has(Traits::TERMINATOR));
        for call in self.callers.get(&parent).into_iter().flatten().copied().collect::<Vec<_>>() {
            self.pass(operands.clone().filter(|_| last.has(Traits::RETURN_LIKE)), call.results());
        }
        let is_own = |edge: &&Edge<'_>| matches!(edge.from, EdgeSource::Region(from) if from == region.index());
        for edge in ods::region_edges(parent).unwrap_or_default().iter().filter(is_own) {
            self.follow(parent, edge, operands.clone(), destination);
        }
    }

    fn enter_regions(&mut self, op: Op<'a>, edges: &[Edge<'a>], destination: Option<Destination>) {
        let fed: FxHashSet<_> = edges.iter().flat_map(|edge| edge.inputs.clone()).collect();
        let arguments = op.regions().filter_map(Region::entry).flat_map(Block::arguments);
        for value in arguments.chain(op.results()).filter(|value| !fed.contains(value)) {
            self.join(value, self.bound(op, value));
        }
        for edge in edges {
            if let EdgeSource::Parent(operands) = &edge.from {
                self.follow(op, edge, Some(operands.clone()), destination);
            }
        }
    }

    fn follow(&mut self, op: Op<'a>, edge: &Edge<'a>, operands: Option<Values<'a>>, destination: Option<Destination>) {
        if destination.is_none_or(|taken| taken == edge.to.map_or(Destination::Results, Destination::Region)) {
            self.pass(operands, edge.inputs.clone());
            if let Some(entry) = edge.to.and_then(|region| op.regions().nth(region)?.entry()) {
                self.enter(entry);
            }
        }
    }

    /// Follows a call to a function of the program, if `op` is one.
    fn call(&mut self, op: Op<'a>) -> bool {
        let callee = self.program.and_then(|program| symbols::callee(op).filter(|&callee| program.contains(callee)));
        let Some((callee, entry)) = callee.and_then(|callee| Some((callee, callee.regions().next()?.entry()?))) else {
            return false;
        };
        self.pass(Some(op.operands()), entry.arguments());
        self.enter(entry);
        if self.callers.entry(callee).or_default().insert(op) {
            callee.region(0).blocks().filter_map(Block::last_op).for_each(|last| self.enqueue(last));
        }
        true
    }

    fn pass(&mut self, from: Option<Values<'a>>, to: Values<'a>) {
        let from = from.filter(|from| from.len() == to.len());
        for (index, target) in to.enumerate() {
            let source = from.as_ref().and_then(|from| from.get(index)).filter(|source| source.ty() == target.ty());
            self.join(target, source.and_then(|source| self.fact(source)).unwrap_or(Fact::Unknown));
        }
    }

    fn enter_blindly(&mut self, block: Block<'a>) {
        block.arguments().for_each(|argument| self.join(argument, Fact::Unknown));
        self.enter(block);
    }

    fn enter(&mut self, block: Block<'a>) {
        if self.live.insert(block) {
            block.ops().for_each(|op| self.enqueue(op));
        }
    }

    fn enqueue(&mut self, op: Op<'a>) {
        if op.block().is_some_and(|block| self.live.contains(&block)) && self.queued.insert(op) {
            self.pending.push_back(op);
        }
    }

    /// `None` while control has not reached the definition. Waiting would never end in a cycle of a graph region.
    fn fact(&self, value: Value<'a>) -> Option<Fact> {
        let is_outside = |region| self.within.is_some_and(|within| !within.contains(region));
        let never_comes =
            || value.is_placeholder() || value.region().is_none_or(|region| region.is_graph() || is_outside(region));
        self.facts.values.get(&value.key()).cloned().or_else(|| never_comes().then_some(Fact::Unknown))
    }

    fn join(&mut self, value: Value<'a>, new: Fact) {
        let joined = match self.facts.values.get(&value.key()) {
            None => new,
            Some(old) if *old == new || *old == Fact::Unknown => return,
            Some(old) => match old.range().zip(new.range()).filter(|_| self.precision == Precision::Ranges) {
                Some((old, new)) if IntRange::union(old, new) == old => return,
                Some((range, new)) => match old {
                    Fact::Range(_, MAX_GROWTH) => Fact::Unknown,
                    Fact::Range(_, growth) => Fact::Range(range.union(new), growth + 1),
                    _ => Fact::Range(range.union(new), 1),
                },
                None => Fact::Unknown,
            },
        };
        self.facts.values.insert(value.key(), joined);
        value.users().for_each(|user| self.enqueue(user));
    }
}
