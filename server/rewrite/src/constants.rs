//! Evaluates values on demand, through any chain of ops that fold.

use ir::{Attr, Key, Op, OpId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Effort, Folded, Warning, fold, hooks::Rules};

/// Remembers what it has evaluated, so it must be dropped when the IR changes.
pub struct Constants {
    effort: Effort,
    visited: FxHashSet<Key<OpId>>,
    values: FxHashMap<Key<ValueId>, Attr>,
    warnings: FxHashMap<Key<OpId>, Warning>,
}

impl Constants {
    pub fn new(effort: Effort) -> Constants {
        Constants {
            effort,
            visited: FxHashSet::default(),
            values: FxHashMap::default(),
            warnings: FxHashMap::default(),
        }
    }

    /// Never folds `ops`, which may be invalid.
    pub fn skipping(mut self, ops: impl IntoIterator<Item = Key<OpId>>) -> Constants {
        self.visited.extend(ops);
        self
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
        let mut pending = vec![(root, false)];
        while let Some((op, is_ready)) = pending.pop() {
            if is_ready {
                self.record(op);
            } else if Rules::of(op).is_some_and(|rules| !rules.folds.is_empty()) && self.visited.insert(op.key()) {
                pending.push((op, true));
                pending.extend(op.operands().filter_map(Value::defining_op).map(|source| (source, false)));
            }
        }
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
