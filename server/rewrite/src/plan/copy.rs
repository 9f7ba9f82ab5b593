//! Copies ops and blocks into a plan.

use ir::{Block, BlockId, InsertionPoint, Key, Op, Region, RegionId, Value, ValueId, Values};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Plan, Planned, Val};

/// What the values and blocks of copied ops stand for. The copies are added to it.
#[derive(Default)]
pub struct Substitution {
    values: FxHashMap<Key<ValueId>, Val>,
    blocks: FxHashMap<Key<BlockId>, BlockId>,
}

impl Plan<'_> {
    /// Copies an op, which may be of another item, with all inside it.
    pub fn copy_op(&mut self, op: Op<'_>, substitution: &mut Substitution) -> Planned {
        let copy = (self.build_like(op))
            .operands(op.operands().map(|value| substitution.get(value)))
            .successors(op.successors().map(|block| substitution.block(block)))
            .results(op.result_types())
            .regions(op.regions().len())
            .create();
        self.note_copies(op.results(), &copy.results, substitution);
        for (from, &to) in op.regions().zip(&copy.regions) {
            self.copy_blocks(from, to, substitution);
        }
        copy
    }

    /// Appends copies of the blocks of `from` to `to`.
    pub fn copy_blocks(&mut self, from: Region<'_>, to: RegionId, substitution: &mut Substitution) {
        let resume = self.at;
        from.blocks().for_each(|block| _ = self.copy_header(block, to, substitution));
        // Dominators go first, so that a value is copied before its uses. Unreachable blocks stay behind.
        let order = ir::DominatorTree::new(from).reverse_postorder().to_vec();
        let reachable: FxHashSet<_> = order.iter().copied().collect();
        for block in from.blocks().filter(|block| !reachable.contains(&block.id())) {
            let copy = substitution.block(block);
            self.then(move |rewriter| rewriter.erase_block(copy));
        }
        for block in order.into_iter().map(|block| from.with(block)) {
            self.at = InsertionPoint::End(substitution.block(block));
            block.ops().for_each(|op| _ = self.copy_op(op, substitution));
        }
        self.at = resume;
    }

    /// Appends an empty block to `to` that stands for `block`. Later ops go to its end.
    pub fn copy_header(&mut self, block: Block<'_>, to: RegionId, substitution: &mut Substitution) -> BlockId {
        let (copy, arguments) = self.block(to, block.arguments().types());
        substitution.blocks.insert(block.key(), copy);
        self.note_copies(block.arguments(), &arguments, substitution);
        for (original, argument) in block.arguments().zip(arguments) {
            if let Some(location) = original.location().cloned() {
                self.then(move |rewriter| rewriter.set_argument_location(argument.id, location));
            }
        }
        copy
    }

    fn note_copies(&mut self, originals: Values<'_>, copies: &[Val], substitution: &mut Substitution) {
        for (original, &copy) in originals.map(Value::key).zip(copies) {
            substitution.values.insert(original, copy);
            self.then(move |rewriter| rewriter.note_copy(original, copy.id));
        }
    }
}

impl Substitution {
    /// What stands for `value`: itself, unless it was mapped or copied.
    pub fn get(&self, value: Value<'_>) -> Val {
        self.values.get(&value.key()).copied().unwrap_or_else(|| value.into())
    }

    /// Lets each of `new` stand for its counterpart in `old`.
    pub fn extend<'a>(
        &mut self,
        old: impl IntoIterator<Item = Value<'a>>,
        new: impl IntoIterator<Item = impl Into<Val>>,
    ) {
        self.values.extend(old.into_iter().map(Value::key).zip(new.into_iter().map(Into::into)));
    }

    /// The copy of `block`, or the block itself.
    pub fn block(&self, block: Block<'_>) -> BlockId {
        self.blocks.get(&block.key()).copied().unwrap_or(block.id())
    }
}
