//! Copying ops, within an arena or between arenas. A snapshot borrows nothing, so the source and
//! the destination may be the same.

use rustc_hash::FxHashMap;

use crate::{
    Attr, Attrs, Block, BlockId, InsertionPoint, Ir, Key, NewOp, Op, OpId, OpName, OpStatus, Region, RegionId, Type,
    Value, ValueId,
};

/// An op and everything inside it.
pub struct OpSnapshot {
    name: OpName,
    status: OpStatus,
    attrs: Attrs,
    location: Option<Attr>,
    operands: Vec<Key<ValueId>>,
    results: Vec<(Key<ValueId>, Type)>,
    successors: Vec<Key<BlockId>>,
    regions: Vec<RegionSnapshot>,
}

/// The blocks of a region and everything inside them.
pub struct RegionSnapshot(Vec<BlockSnapshot>);

struct BlockSnapshot {
    key: Key<BlockId>,
    arguments: Vec<(Key<ValueId>, Type)>,
    ops: Vec<OpSnapshot>,
}

/// What stands for each original in the copies. A value or block without an entry stands for
/// itself, which is right only within one arena.
#[derive(Default)]
pub struct Mapping {
    pub values: FxHashMap<Key<ValueId>, ValueId>,
    pub blocks: FxHashMap<Key<BlockId>, BlockId>,
}

impl Op<'_> {
    pub fn snapshot(self) -> OpSnapshot {
        OpSnapshot {
            name: self.name(),
            status: self.status(),
            attrs: self.attrs().clone(),
            location: self.location().cloned(),
            operands: self.operands().map(|operand| operand.resolved().key()).collect(),
            results: self.results().map(typed).collect(),
            successors: self.successors().map(Block::key).collect(),
            regions: self.regions().map(Region::snapshot).collect(),
        }
    }
}

impl Region<'_> {
    pub fn snapshot(self) -> RegionSnapshot {
        let block = |block: Block<'_>| BlockSnapshot {
            key: block.key(),
            arguments: block.arguments().map(typed).collect(),
            ops: block.ops().map(Op::snapshot).collect(),
        };
        RegionSnapshot(self.blocks().map(block).collect())
    }
}

fn typed(value: Value<'_>) -> (Key<ValueId>, Type) {
    (value.key(), value.ty())
}

impl Ir {
    /// Makes a copy that is in no block yet.
    pub fn copy_op(&mut self, op: &OpSnapshot, mapping: &mut Mapping) -> OpId {
        Copier::run(self, mapping, |copier| copier.op(op))
    }

    /// Makes a copy that belongs to no op yet.
    pub fn copy_region(&mut self, region: &RegionSnapshot, mapping: &mut Mapping) -> RegionId {
        Copier::run(self, mapping, |copier| copier.region(region))
    }
}

struct Copier<'a, 's> {
    ir: &'a mut Ir,
    mapping: &'a mut Mapping,
    /// Operands are set last, since a use may precede its definition.
    copies: Vec<(OpId, &'s OpSnapshot)>,
}

impl<'s> Copier<'_, 's> {
    fn run<T>(ir: &mut Ir, mapping: &mut Mapping, copy: impl FnOnce(&mut Copier<'_, 's>) -> T) -> T {
        let mut copier = Copier { ir, mapping, copies: Vec::new() };
        let result = copy(&mut copier);
        let Copier { ir, mapping, copies } = copier;
        for (op, original) in copies {
            let value = |key: &Key<ValueId>| mapping.values.get(key).copied().unwrap_or(key.id);
            let block = |key: &Key<BlockId>| mapping.blocks.get(key).copied().unwrap_or(key.id);
            ir.set_operands(op, &original.operands.iter().map(value).collect::<Vec<_>>());
            ir.set_successors(op, &original.successors.iter().map(block).collect::<Vec<_>>());
        }
        result
    }

    fn op(&mut self, original: &'s OpSnapshot) -> OpId {
        let regions: Vec<_> = original.regions.iter().map(|region| self.region(region)).collect();
        let result_types: Vec<_> = original.results.iter().map(|&(_, ty)| ty).collect();
        let attrs = original.attrs.clone();
        let new = NewOp { result_types: &result_types, attrs, regions: &regions, ..NewOp::named(original.name) };
        let op = self.ir.create_op(new);
        self.ir.set_status(op, original.status);
        if let Some(location) = &original.location {
            self.ir.set_location(op, location.clone());
        }
        self.mapping.values.extend(original.results.iter().map(|&(key, _)| key).zip(self.ir.results(op)));
        self.copies.push((op, original));
        op
    }

    fn region(&mut self, original: &'s RegionSnapshot) -> RegionId {
        let region = self.ir.create_region();
        for original in &original.0 {
            let block = self.ir.create_block(region);
            self.mapping.blocks.insert(original.key, block);
            for &(key, ty) in &original.arguments {
                self.mapping.values.insert(key, self.ir.add_argument(block, ty));
            }
            for op in &original.ops {
                let op = self.op(op);
                self.ir.insert_op(op, InsertionPoint::End(block));
            }
        }
        region
    }
}
