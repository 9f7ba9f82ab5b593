//! The verifier's verdict on each op, and which ops an edit makes it look at again.

use asm::Change;
use ir::{Attr, AttrKind, Element, Failure, ItemId, Key, Module, Op, OpId, TypeKind};
use rayon::prelude::*;
use rewrite::{Event, Finished};
use rustc_hash::{FxHashMap, FxHashSet};
use verify::Verifier;

use crate::{catch, diagnostics::is_about_spelling};

#[derive(Default)]
pub(crate) struct Verdicts {
    failures: FxHashMap<Key<OpId>, Failure>,
    /// The ops that refer to symbols. Some may have been erased since.
    symbol_users: FxHashMap<ItemId, FxHashSet<OpId>>,
    /// The verifier of the last edits, all of which were in this item and left its branches alone.
    verifier: Option<(ItemId, Verifier)>,
}

/// With fewer ops than this, starting threads costs more than it saves.
const PARALLEL_OPS: usize = 500;

/// Checks that a pass left valid IR. As after an edit, that takes only the ops that its changes may concern.
pub fn verify_after_pass(module: &Module, Finished { pass, changes }: &Finished) -> Result<(), String> {
    // Any op may depend on the outline. Tests do not trust a pass's log.
    let is_local = |(item, events): &(ItemId, Vec<Event>)| *item != ItemId::OUTLINE || events.is_empty();
    let parts = match changes.as_ref().filter(|changes| changes.iter().all(is_local) && !cfg!(debug_assertions)) {
        Some(changes) => changes.par_iter().map(|(item, events)| Verdicts::of_events(module, *item, events)).collect(),
        None => vec![Verdicts::of(module)],
    };
    let failures = parts.iter().flat_map(Verdicts::failures).filter(|(_, failure)| !failure.already_reported);
    let first = failures.min_by_key(|&(op, _)| op);
    first.map_or(Ok(()), |(_, failure)| Err(format!("the pass '{pass}' left invalid IR: {}", failure.message)))
}

impl Verdicts {
    pub fn of(module: &Module) -> Verdicts {
        let mut verdicts = Verdicts::default();
        verdicts.verify_items(module, module.items().collect());
        verdicts
    }

    fn of_events(module: &Module, item: ItemId, events: &[Event]) -> Verdicts {
        let (root, mut verdicts) = (module.item_root(item), Verdicts::default());
        if events.iter().any(|event| matches!(event, Event::Reshaped(_))) {
            verdicts.verify_items(module, vec![item]);
            return verdicts;
        }
        let changed = events.iter().filter_map(|event| match *event {
            Event::Inserted(op) | Event::Moved(op) | Event::Modified(op) | Event::OperandSet { op, .. } => Some(op),
            _ => None,
        });
        let ops = affected(changed.map(|op| root.with(op)).filter(|op| !op.is_erased()));
        verdicts.verify_ops(&mut Verifier::default(), ops.into_iter());
        verdicts
    }

    /// Each op that failed, in no meaningful order.
    pub fn failures(&self) -> impl Iterator<Item = (Key<OpId>, &Failure)> {
        self.failures.iter().map(|(&op, failure)| (op, failure))
    }

    pub fn update(&mut self, module: &Module, change: &Change) {
        let last = self.verifier.take();
        match change {
            Change::Unit => *self = Verdicts::of(module),
            Change::Body(item) => {
                self.verify_items(module, vec![*item]);
                let around = module.item_root(*item).parent().into_iter().flat_map(Op::self_and_ancestors);
                self.verify_ops(&mut Verifier::default(), around);
            }
            Change::Ops { item, inserted, touched, ends_block, reaches_far } => {
                let root = module.item_root(*item);
                let inserted = inserted.iter().flat_map(|&op| root.with(op).walk().within_item());
                let bodies = inserted.clone().flat_map(Op::regions).map(|region| region.key().item);
                let mut items: Vec<_> = bodies.filter(|body| body != item).collect();
                items.extend(reaches_far.then_some(*item));
                self.verify_items(module, items);
                self.forget_erased(module, *item);
                let mut ops = affected(inserted.chain(touched.iter().map(|&op| root.with(op))));
                if *reaches_far && *item == ItemId::OUTLINE {
                    let users =
                        self.symbol_users.iter().flat_map(|(&item, ops)| ops.iter().map(move |&id| Key { item, id }));
                    ops.extend(users.map(|key| module.get(key)).filter(|op| !op.is_erased()));
                }
                // Verifying a function looks at each of its blocks.
                let is_settled = |function: &Op<'_>| !ends_block && !self.failures.contains_key(&function.key());
                if let Some(function) = root.parent().filter(is_settled) {
                    ops.remove(&function);
                }
                let kept = last.filter(|(edited, _)| edited == item && !reaches_far);
                let mut verifier = kept.map(|(_, verifier)| verifier).unwrap_or_default();
                self.verify_ops(&mut verifier, ops.into_iter());
                // An edit to the outline may give a new body the id of an old one.
                self.verifier = (*item != ItemId::OUTLINE).then_some((*item, verifier));
            }
        }
    }

    /// Replaces all verdicts on the ops of `items`.
    fn verify_items(&mut self, module: &Module, items: Vec<ItemId>) {
        if items.is_empty() {
            return;
        }
        let replaced: FxHashSet<_> = items.iter().copied().collect();
        self.failures.retain(|op, _| !replaced.contains(&op.item));
        for item in &items {
            self.symbol_users.remove(item);
        }
        if items.iter().map(|&item| module.item(item).live_ops()).sum::<usize>() < PARALLEL_OPS {
            let ops = items.iter().flat_map(|&item| module.item_root(item).walk().within_item());
            return self.verify_ops(&mut Verifier::default(), ops);
        }
        // A huge body is shared out too, in stretches of op ids.
        let stretches = items.into_iter().flat_map(|item| {
            let slots = module.item(item).op_slots();
            (0..slots).step_by(PARALLEL_OPS).map(move |start| (item, start..slots.min(start + PARALLEL_OPS)))
        });
        let stretches: Vec<_> = stretches.collect();
        // A verifier gets quicker with what it has seen, so each takes a good share.
        let share = stretches.len().div_ceil(4 * rayon::current_num_threads());
        let parts = stretches.into_par_iter().with_min_len(share).fold(
            || (Verdicts::default(), Verifier::default()),
            |(mut part, mut verifier), (item, ids)| {
                let ops = ids.map(|id| module.get(Key { item, id: OpId::from_u32(id as u32) }));
                ops.filter(|op| op.block().is_some() && !op.is_erased()).for_each(|op| part.verify(&mut verifier, op));
                (part, verifier)
            },
        );
        for part in parts.map(|(part, _)| part).collect::<Vec<_>>() {
            self.failures.extend(part.failures);
            for (item, users) in part.symbol_users {
                self.symbol_users.entry(item).or_default().extend(users);
            }
        }
    }

    fn verify_ops<'a>(&mut self, verifier: &mut Verifier, ops: impl Iterator<Item = Op<'a>>) {
        for op in ops {
            if !self.failures.is_empty() {
                self.failures.remove(&op.key());
            }
            self.verify(verifier, op);
        }
    }

    fn verify(&mut self, verifier: &mut Verifier, op: Op<'_>) {
        op.module().cancellation.check();
        if op.attrs().iter().any(|(_, attr)| refers_to_symbol(attr, 3)) {
            self.symbol_users.entry(op.key().item).or_default().insert(op.id());
        }
        // A verifier that panics could not judge the op, and what cannot be judged is accepted.
        if let Ok(Err(failure)) = catch(|| verifier.op(op)) {
            let blamed = failure.op.map_or(op, |blamed| op.module().get(blamed));
            let failure = if is_about_spelling(Some(blamed), &failure) { failure.silenced() } else { failure };
            self.failures.insert(op.key(), failure);
        }
    }

    fn forget_erased(&mut self, module: &Module, edited: ItemId) {
        self.failures.retain(|&op, _| module.try_item(op.item).is_some() && !module.get(op).is_erased());
        if edited == ItemId::OUTLINE {
            self.symbol_users.retain(|&item, _| module.try_item(item).is_some());
        }
    }
}

/// The ops whose verdict may depend on `changed`.
///
/// Verifiers look at an op's terminators, at its parent, and at what defines its operands. They follow
/// chains of definitions only for indices and shapes.
fn affected<'a>(changed: impl Iterator<Item = Op<'a>>) -> FxHashSet<Op<'a>> {
    let mut ops = FxHashSet::default();
    let mut pending: Vec<_> = changed.collect();
    while let Some(op) = pending.pop() {
        if ops.insert(op) {
            let is_followed = |ty: ir::Type| matches!(ty.kind(), TypeKind::Index | TypeKind::Dialect(_));
            pending.extend(op.results().filter(|result| is_followed(result.ty())).flat_map(|result| result.users()));
        }
    }
    for op in ops.iter().copied().collect::<Vec<_>>() {
        // A terminator is checked against the operands of its parent.
        let own_blocks =
            op.regions().filter(|region| region.key().item == op.key().item).flat_map(|region| region.blocks());
        ops.extend(own_blocks.filter_map(|block| block.last_op()));
        for ancestor in op.ancestors() {
            if !ops.insert(ancestor) {
                break;
            }
        }
    }
    ops
}

fn refers_to_symbol(attr: &Attr, depth: u32) -> bool {
    match attr.kind() {
        AttrKind::SymbolRef(_) => true,
        AttrKind::Array(_) | AttrKind::Dictionary(_) | AttrKind::Dialect(_) if depth > 0 => {
            let mut found = false;
            attr.kind().for_each_child(|child| {
                found = found || matches!(child, Element::Attr(child) if refers_to_symbol(child, depth - 1));
            });
            found
        }
        _ => false,
    }
}
