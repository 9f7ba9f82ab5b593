//! Removes the hidden symbols that nothing live refers to.

use ir::{ItemId, Key, Module, Op, OpId, Region, Traits};
use rustc_hash::FxHashSet;

use crate::{Rewriter, symbols};

/// Works on the symbols inside `anchor` for which `is_candidate` holds.
pub fn remove_unused_symbols(module: &mut Module, anchor: Key<OpId>, is_candidate: fn(Op<'_>) -> bool) {
    let root = module.get(anchor);
    if symbols::has_unknown_references(root) {
        return;
    }
    let is_discardable = |op: Op<'_>| {
        op != root
            && op.has(Traits::SYMBOL)
            && op.symbol_name().is_some()
            && op.is_unused()
            && is_candidate(op)
            && symbols::is_hidden(op, root)
    };
    let (mut live, mut pending) = (FxHashSet::default(), vec![root]);
    while let Some(op) = pending.pop() {
        if live.insert(op) {
            pending.extend(symbols::referenced(op));
            pending.extend(op.regions().flat_map(Region::ops).filter(|&inner| !is_discardable(inner)));
        }
    }
    let dead = root.walk().filter(|op| !live.contains(op) && op.parent().is_some_and(|parent| live.contains(&parent)));
    let dead = dead.map(Op::key).collect();
    erase_all(module, dead);
}

/// Erases ops that have no uses, none of which is inside another.
fn erase_all(module: &mut Module, mut ops: Vec<Key<OpId>>) {
    // The outline goes last, since erasing a function drops its body.
    ops.sort_by_key(|op| (op.item == ItemId::OUTLINE, op.item));
    for ops in ops.chunk_by(|a, b| a.item == b.item) {
        let mut ir = module.take(ops[0].item);
        let mut rewriter = Rewriter::new(module, &mut ir);
        ops.iter().for_each(|op| rewriter.erase_op(op.id));
        module.put(ir);
    }
}
