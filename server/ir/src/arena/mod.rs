//! The storage of one item's ops, blocks, regions and values.
//!
//! Ids are never reused: an erased entity keeps its slot until the whole [`Ir`] is dropped.

mod append;
mod data;
mod edges;
mod erase;
mod ids;
mod layout;
mod uses;

use std::sync::OnceLock;

use cranelift_entity::{EntityList, ListPool, PrimaryMap, SecondaryMap};

pub(crate) use self::data::{BlockData, OpData, RegionData, Run, UseData, ValueData};
pub use self::{
    append::Renumbering,
    ids::{BlockId, ItemId, OpId, RegionId, UseId, ValueId},
    layout::InsertionPoint,
};
use crate::{Attr, Attrs, Name, OpName, Type, symbols::SymbolTables};

/// The arena of one item. Read it through the handles of a [`crate::Module`].
#[derive(Clone)]
pub struct Ir {
    pub(crate) item: ItemId,
    pub(crate) root: RegionId,
    /// The outline's region whose blocks are stored here.
    pub(crate) owner: Option<RegionId>,
    pub(crate) ops: PrimaryMap<OpId, OpData>,
    pub(crate) values: PrimaryMap<ValueId, ValueData>,
    pub(crate) blocks: PrimaryMap<BlockId, BlockData>,
    pub(crate) regions: PrimaryMap<RegionId, RegionData>,
    pub(crate) uses: PrimaryMap<UseId, UseData>,
    pub(crate) value_lists: ListPool<ValueId>,
    pub(crate) block_lists: ListPool<BlockId>,
    pub(crate) region_lists: ListPool<RegionId>,
    pub(crate) op_locations: SecondaryMap<OpId, Option<Attr>>,
    pub(crate) argument_locations: SecondaryMap<ValueId, Option<Attr>>,
    pub(crate) symbols: OnceLock<SymbolTables>,
    /// The bodies of erased functions, for the module to drop.
    pub(crate) released: Vec<ItemId>,
    live_ops: usize,
}

/// Everything that an op is made of.
pub struct NewOp<'a> {
    pub name: OpName,
    pub operands: &'a [ValueId],
    pub result_types: &'a [Type],
    pub attrs: Attrs,
    pub successors: &'a [BlockId],
    pub regions: &'a [RegionId],
}

/// How much of an op is understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpStatus {
    /// All of it was read, by its definition or in generic form.
    Whole,
    /// Its custom syntax is unknown: only its names and regions were found.
    Opaque,
    /// Its text has an error: only its names and regions were found.
    Broken,
    Erased,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Result(OpId),
    Argument(BlockId, u32),
    /// Stands in for a value that is undefined, or whose type is not the one written at the use.
    /// It has the written type, so that its users are checked as their author meant them.
    Placeholder(Option<ValueId>),
}

impl NewOp<'_> {
    /// An op with nothing in it, to fill in with `..NewOp::named(name)`.
    pub fn named(name: OpName) -> Self {
        NewOp { name, operands: &[], result_types: &[], attrs: Attrs::new(), successors: &[], regions: &[] }
    }
}

impl Ir {
    /// An arena with an empty root region. `owner` is the outline's region that it fills.
    pub fn new(item: ItemId, owner: Option<RegionId>) -> Ir {
        let mut regions = PrimaryMap::new();
        Ir {
            item,
            root: regions.push(RegionData::default()),
            owner,
            ops: PrimaryMap::new(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            regions,
            uses: PrimaryMap::new(),
            value_lists: ListPool::new(),
            block_lists: ListPool::new(),
            region_lists: ListPool::new(),
            op_locations: SecondaryMap::new(),
            argument_locations: SecondaryMap::new(),
            symbols: OnceLock::new(),
            released: Vec::new(),
            live_ops: 0,
        }
    }

    pub fn item(&self) -> ItemId {
        self.item
    }

    pub fn root(&self) -> RegionId {
        self.root
    }

    /// The outline's region that this arena fills.
    pub fn owner(&self) -> Option<RegionId> {
        self.owner
    }

    /// The number of ops ever created, which bounds their ids.
    pub fn op_slots(&self) -> usize {
        self.ops.len()
    }

    /// The number of values ever created, which bounds their ids.
    pub fn value_slots(&self) -> usize {
        self.values.len()
    }

    /// The number of blocks ever created, which bounds their ids.
    pub fn block_slots(&self) -> usize {
        self.blocks.len()
    }

    /// The bodies of the functions that were erased since this arena was taken out of its module.
    pub fn released(&self) -> &[ItemId] {
        &self.released
    }

    /// The numbers of ops, values, blocks and regions ever created, which are the ids that the next ones get.
    pub fn slots(&self) -> [usize; 4] {
        [self.ops.len(), self.values.len(), self.blocks.len(), self.regions.len()]
    }

    /// The number of ops that have not been erased.
    pub fn live_ops(&self) -> usize {
        self.live_ops
    }

    /// Makes room for about `ops` more ops of the usual shape.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve_exact(ops);
        self.values.reserve_exact(ops);
        self.uses.reserve_exact(2 * ops);
    }

    pub fn shrink_to_fit(&mut self) {
        self.ops.shrink_to_fit();
        self.values.shrink_to_fit();
        self.uses.shrink_to_fit();
    }

    pub fn result(&self, op: OpId, index: usize) -> ValueId {
        self.ops[op].results.get(index)
    }

    pub fn results(&self, op: OpId) -> impl ExactSizeIterator<Item = ValueId> + use<> {
        self.ops[op].results.ids()
    }

    pub fn arguments(&self, block: BlockId) -> &[ValueId] {
        self.blocks[block].arguments.as_slice(&self.value_lists)
    }

    pub fn blocks(&self, region: RegionId) -> &[BlockId] {
        self.regions[region].blocks.as_slice(&self.block_lists)
    }

    pub fn regions(&self, op: OpId) -> &[RegionId] {
        self.ops[op].regions.as_slice(&self.region_lists)
    }

    pub fn operands(&self, op: OpId) -> impl ExactSizeIterator<Item = ValueId> {
        self.ops[op].operands.ids::<UseId>().map(|at| self.uses[at].value)
    }

    pub fn successors(&self, op: OpId) -> &[BlockId] {
        self.ops[op].successors.as_slice(&self.block_lists)
    }

    pub fn last_op(&self, block: BlockId) -> Option<OpId> {
        self.blocks[block].last.expand()
    }

    pub fn op_name(&self, op: OpId) -> OpName {
        self.ops[op].name
    }

    pub fn attrs(&self, op: OpId) -> &Attrs {
        &self.ops[op].attrs
    }

    pub fn status(&self, op: OpId) -> OpStatus {
        self.ops[op].status
    }

    pub fn ty(&self, value: ValueId) -> Type {
        self.values[value].ty
    }

    pub fn def(&self, value: ValueId) -> ValueDef {
        self.values[value].def
    }

    /// Creates an op that is in no block yet.
    pub fn create_op(&mut self, new: NewOp<'_>) -> OpId {
        let op = self.ops.next_key();
        let results = Run::new(self.values.len(), new.result_types.len());
        for &ty in new.result_types {
            self.create_value(ty, ValueDef::Result(op));
        }
        for &region in new.regions {
            self.regions[region].op = op.into();
        }
        let operands = self.create_uses(op, new.operands);
        self.live_ops += 1;
        new.successors.iter().for_each(|&block| self.count_edge(op, block, 1));
        self.ops.push(OpData {
            name: new.name,
            attrs: new.attrs,
            operands,
            results,
            successors: EntityList::from_slice(new.successors, &mut self.block_lists),
            regions: EntityList::from_slice(new.regions, &mut self.region_lists),
            block: None.into(),
            previous: None.into(),
            next: None.into(),
            position: 0,
            status: OpStatus::Whole,
            is_rejected: false,
        })
    }

    /// Creates an empty region that belongs to no op yet.
    pub fn create_region(&mut self) -> RegionId {
        self.regions.push(RegionData::default())
    }

    /// Creates an empty block at the end of `region`.
    pub fn create_block(&mut self, region: RegionId) -> BlockId {
        let block = self.blocks.push(BlockData { region: region.into(), ..BlockData::default() });
        self.regions[region].blocks.push(block, &mut self.block_lists);
        block
    }

    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        let value = self.create_value(ty, ValueDef::Argument(block, self.arguments(block).len() as u32));
        self.blocks[block].arguments.push(value, &mut self.value_lists);
        value
    }

    /// Removes an argument that has no uses.
    pub fn remove_argument(&mut self, block: BlockId, index: usize) {
        self.blocks[block].arguments.remove(index, &mut self.value_lists);
        for at in index..self.arguments(block).len() {
            let value = self.arguments(block)[at];
            self.values[value].def = ValueDef::Argument(block, at as u32);
        }
    }

    /// See [`ValueDef::Placeholder`].
    pub fn create_placeholder(&mut self, ty: Type, target: Option<ValueId>) -> ValueId {
        self.create_value(ty, ValueDef::Placeholder(target))
    }

    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.values[value].ty = ty;
    }

    pub fn set_status(&mut self, op: OpId, status: OpStatus) {
        self.ops[op].status = status;
    }

    /// Records the verifier's verdict. See [`crate::Op::is_valid`].
    pub fn set_rejected(&mut self, op: OpId, is_rejected: bool) {
        if let Some(op) = self.ops.get_mut(op) {
            op.is_rejected = is_rejected;
        }
    }

    /// Sets an attribute, or removes it.
    pub fn set_attr(&mut self, op: OpId, name: Name, value: Option<Attr>) {
        if name == crate::SYMBOL_NAME {
            self.symbols.take();
        }
        match value {
            Some(value) => self.ops[op].attrs.set(name, value),
            None => self.ops[op].attrs.remove(&name),
        };
    }

    pub fn set_location(&mut self, op: OpId, location: Attr) {
        self.op_locations[op] = Some(location);
    }

    pub fn set_argument_location(&mut self, argument: ValueId, location: Attr) {
        self.argument_locations[argument] = Some(location);
    }

    /// Says that the blocks of an empty region are stored in another item.
    pub fn set_body(&mut self, region: RegionId, body: ItemId) {
        self.regions[region].body = body.into();
    }

    /// The item that stores the blocks of `region`, if it is not this one.
    pub fn body(&self, region: RegionId) -> Option<ItemId> {
        self.regions[region].body.expand()
    }

    fn create_value(&mut self, ty: Type, def: ValueDef) -> ValueId {
        self.values.push(ValueData { ty, def, first_use: None.into() })
    }

    fn forget_symbols_if_named(&mut self, op: OpId) {
        if self.symbols.get().is_some() && self.ops[op].attrs.contains(crate::SYMBOL_NAME) {
            self.symbols.take();
        }
    }
}
