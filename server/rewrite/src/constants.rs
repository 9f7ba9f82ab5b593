//! Evaluates values on demand, through any chain of ops that fold.

use cranelift_entity::EntitySet;
use ir::{Attr, ItemId, Key, Op, OpId, Value, ValueId};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Effort, Folded, Warning, fold, hooks::Rules};

/// Remembers what it has evaluated, so it must be dropped when the IR changes.
pub struct Constants {
    effort: Effort,
    visited: FxHashMap<ItemId, EntitySet<OpId>>,
    values: FxHashMap<Key<ValueId>, Attr>,
    warnings: FxHashMap<Key<OpId>, Warning>,
}

impl Constants {
    pub fn new(effort: Effort) -> Constants {
        Constants {
            effort,
            visited: FxHashMap::default(),
            values: FxHashMap::default(),
            warnings: FxHashMap::default(),
        }
    }

    /// The constant that a value always has.
    pub fn value(&mut self, value: Value<'_>) -> Option<Attr> {
        self.evaluate(value.defining_op()?);
        self.known(value)
    }

    /// Why the op certainly misbehaves, and so is not folded.
    pub fn warning(&mut self, op: Op<'_>) -> Option<&Warning> {
        self.evaluate(op);
        self.warnings.get(&op.key())
    }

    /// Folds an op with all that can be known of its operands.
    pub fn fold<'a>(&mut self, op: Op<'a>) -> Option<Folded<'a>> {
        self.evaluate(op);
        let constants: Option<Vec<_>> = op.results().map(|result| self.known(result).map(Folded::Constant)).collect();
        match constants.filter(|constants| !constants.is_empty()) {
            Some(constants) => Some(Folded::Each(constants)),
            None => fold::fold_with(op, self.effort, |operand| self.known(operand)),
        }
    }

    fn known(&self, value: Value<'_>) -> Option<Attr> {
        self.values.get(&value.key()).cloned().or_else(|| fold::literal(value))
    }

    /// Folds `root` after the ops that it depends on. An op that is met again within a cycle counts as unknown.
    fn evaluate(&mut self, root: Op<'_>) {
        // An operand is always in the item of its user.
        let mut visited = std::mem::take(self.visited.entry(root.key().item).or_default());
        let mut pending: SmallVec<[_; 8]> = smallvec![(root.id(), false)];
        while let Some((id, is_ready)) = pending.pop() {
            let op = root.with(id);
            if is_ready {
                op.module().cancellation.check();
                self.record(op);
            } else if visited.insert(id) && Rules::of(op).is_some_and(|rules| !rules.folds.is_empty()) {
                pending.push((id, true));
                let sources = op.operands().filter_map(Value::defining_op).map(Op::id);
                pending.extend(sources.filter(|&source| !visited.contains(source)).map(|source| (source, false)));
            }
        }
        self.visited.insert(root.key().item, visited);
    }

    fn record(&mut self, op: Op<'_>) {
        let Some(folded) = fold::fold_with(op, self.effort, |operand| self.known(operand)) else { return };
        for (folded, result) in folded.results().iter().zip(op.results()) {
            let constant = match folded {
                Folded::Constant(constant) => Some(constant.clone()),
                Folded::Value(value) => self.known(*value),
                _ => None,
            };
            self.values.extend(constant.map(|constant| (result.key(), constant)));
        }
        if let Folded::Trouble(warning) = folded {
            self.warnings.insert(op.key(), warning);
        }
    }
}
