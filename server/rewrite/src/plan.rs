//! Rewrites as plans: a pattern reads unchanged IR and records the changes that it wants.
//!
//! An arena hands out ids in sequence, so a plan knows the ids of what it will create. It is therefore valid only for
//! the arena that it was made on, or a copy, until that changes.

use cranelift_entity::EntityRef;
use ir::{
    Attr, Attrs, Block, BlockId, InsertionPoint, Key, Name, NewOp, Op, OpId, OpName, Region, RegionId, Type, Value,
    ValueId,
};
use ods::{Defined, OPERAND_SEGMENT_SIZES, Registry, Segments};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Kind, Outcome, Rewrite, Rewriter, hooks::hooks};

/// A value that exists, or that a plan will create.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val {
    pub id: ValueId,
    pub ty: Type,
}

/// The changes that a pattern wants. New ops go before the root op, and take its location.
pub struct Plan<'a> {
    root: Op<'a>,
    at: InsertionPoint,
    steps: Vec<Step>,
    outcome: Option<Outcome>,
    /// The ids that the next op, value, block and region will get.
    next: [usize; 4],
    /// The new ops, by their first result.
    created: Vec<(ValueId, Outcome)>,
}

/// An op that a plan will create.
pub struct Planned {
    pub id: OpId,
    pub results: Vec<Val>,
    pub regions: Vec<RegionId>,
}

/// Describes a new op. [`OpBuilder::create`] adds it to the plan.
#[must_use]
pub struct OpBuilder<'p, 'a> {
    plan: &'p mut Plan<'a>,
    name: OpName,
    operands: Vec<ValueId>,
    segments: Vec<i64>,
    types: Vec<Type>,
    attrs: Attrs,
    successors: Vec<BlockId>,
    regions: usize,
    location: Option<Attr>,
}

/// What the values and blocks of copied ops stand for. The copies are added to it.
#[derive(Default)]
pub struct Substitution {
    values: FxHashMap<Key<ValueId>, Val>,
    blocks: FxHashMap<Key<BlockId>, BlockId>,
}

pub(crate) type Step = Box<dyn FnOnce(&mut Rewriter<'_>) + Send + Sync>;

impl From<Value<'_>> for Val {
    fn from(value: Value<'_>) -> Val {
        Val { id: value.id(), ty: value.ty() }
    }
}

/// Creating ops.
impl<'a> Plan<'a> {
    pub fn new(root: Op<'a>) -> Plan<'a> {
        let (at, next) = (InsertionPoint::Before(root.id()), root.ir().slots());
        Plan { root, at, steps: Vec::new(), outcome: None, next, created: Vec::new() }
    }

    pub fn finish(self, kind: Kind) -> Rewrite {
        let outcome = self.outcome.unwrap_or(Outcome::Simpler(self.root.name()));
        Rewrite { kind, outcome, steps: self.steps, slots: self.root.ir().slots() }
    }

    /// Says what the rewrite does, where the replacement of the root does not show it.
    pub fn title(&mut self, title: impl Into<String>) {
        self.outcome = Some(Outcome::Described(title.into()));
    }

    /// Sets where the next ops go.
    pub fn insert_at(&mut self, at: InsertionPoint) {
        self.at = at;
    }

    /// Starts a new op of a built-in dialect.
    pub fn build(&mut self, name: &str) -> OpBuilder<'_, 'a> {
        self.build_named(Registry::builtin().op(name).unwrap_or_else(|| OpName::unregistered(name)))
    }

    /// Starts a new op with the name, attributes and location of `op`.
    pub fn build_like(&mut self, op: Op<'_>) -> OpBuilder<'_, 'a> {
        OpBuilder { attrs: op.attrs().clone(), location: op.location().cloned(), ..self.build_named(op.name()) }
    }

    pub fn build_named(&mut self, name: OpName) -> OpBuilder<'_, 'a> {
        let location = self.root.location().cloned();
        let (operands, segments, types, attrs, successors) = Default::default();
        OpBuilder { plan: self, name, operands, segments, types, attrs, successors, regions: 0, location }
    }

    /// A constant of type `ty`, made as the root's dialect makes them.
    pub fn constant(&mut self, value: &Attr, ty: Type) -> Option<Val> {
        self.constant_of(self.root.name().dialect(), value, ty)
    }

    /// A constant of type `ty`, made as `dialect` makes them.
    pub fn constant_of(&mut self, dialect: &str, value: &Attr, ty: Type) -> Option<Val> {
        let (name, attrs) = hooks().materialize(dialect, value, ty)?;
        let result = self.build(name).attrs(attrs).value(ty);
        self.created.push((result.id, Outcome::Constant(value.clone())));
        Some(result)
    }

    /// Appends a block to a region. Later ops go to its end.
    pub fn block(&mut self, region: RegionId, types: impl IntoIterator<Item = Type>) -> (BlockId, Vec<Val>) {
        let types: Vec<_> = types.into_iter().collect();
        let (block, arguments) = (self.fresh(BLOCKS), self.fresh_values(&types));
        self.then(move |rewriter| _ = rewriter.create_block(region, &types));
        self.at = InsertionPoint::End(block);
        (block, arguments)
    }

    /// Copies an op, which may be of another item, with all inside it.
    pub fn copy_op(&mut self, op: Op<'_>, substitution: &mut Substitution) -> Planned {
        let copy = (self.build_like(op))
            .operands(op.operands().map(|value| substitution.get(value)))
            .successors(op.successors().map(|block| substitution.block(block)))
            .results(op.result_types())
            .regions(op.regions().len())
            .create();
        substitution.extend(op.results(), copy.results.iter().copied());
        for (from, &to) in op.regions().zip(&copy.regions) {
            self.copy_blocks(from, to, substitution);
        }
        copy
    }

    /// Appends copies of the blocks of `from` to `to`.
    pub fn copy_blocks(&mut self, from: Region<'_>, to: RegionId, substitution: &mut Substitution) {
        let resume = self.at;
        for block in from.blocks() {
            let (copy, arguments) = self.block(to, block.arguments().types());
            substitution.blocks.insert(block.key(), copy);
            substitution.extend(block.arguments(), arguments);
        }
        // Dominators go first, so that a value is copied before its uses. Unreachable blocks stay behind.
        let reachable = ir::DominatorTree::new(from).reverse_postorder().to_vec();
        for block in from.blocks().filter(|block| !reachable.contains(&block.id())) {
            let copy = substitution.block(block);
            self.then(move |rewriter| rewriter.erase_block(copy));
        }
        for block in reachable.into_iter().map(|block| from.with(block)) {
            self.at = InsertionPoint::End(substitution.block(block));
            block.ops().for_each(|op| _ = self.copy_op(op, substitution));
        }
        self.at = resume;
    }

    fn fresh<I: EntityRef>(&mut self, kind: usize) -> I {
        self.next[kind] += 1;
        I::new(self.next[kind] - 1)
    }

    fn fresh_values(&mut self, types: &[Type]) -> Vec<Val> {
        types.iter().map(|&ty| Val { id: self.fresh(VALUES), ty }).collect()
    }
}

const OPS: usize = 0;
const VALUES: usize = 1;
const BLOCKS: usize = 2;
const REGIONS: usize = 3;

/// Changing what exists. Those that a pattern usually ends with return its `Some(())`.
impl<'a> Plan<'a> {
    /// Records any change that creates nothing.
    pub fn then(&mut self, step: impl FnOnce(&mut Rewriter<'_>) + Send + Sync + 'static) {
        self.steps.push(Box::new(step));
    }

    /// Replaces the root's only result, and erases the root. `None` if the types differ.
    pub fn replace_with(&mut self, value: impl Into<Val>) -> Option<()> {
        self.replace(self.root, [value])
    }

    /// Replaces the results of an op, and erases it. `None` if the types differ.
    pub fn replace(&mut self, op: Op<'a>, values: impl IntoIterator<Item = impl Into<Val>>) -> Option<()> {
        let values: Vec<Val> = values.into_iter().map(Into::into).collect();
        // In a graph region or an unreachable block, an op may be its own operand.
        let is_own = |value: &Val| op.results().any(|result| result.id() == value.id);
        if !op.result_types().eq(values.iter().map(|value| value.ty)) || values.iter().any(is_own) {
            return None;
        }
        if op == self.root && self.outcome.is_none() {
            self.outcome = Some(self.describe(&values));
        }
        let (op, values) = (op.id(), ids(values));
        self.then(move |rewriter| rewriter.replace_op(op, &values));
        Some(())
    }

    /// Erases an op whose results are unused by then.
    pub fn erase(&mut self, op: Op<'a>) -> Option<()> {
        if op == self.root && self.outcome.is_none() {
            self.outcome = Some(Outcome::Removed(op.name()));
        }
        let op = op.id();
        self.then(move |rewriter| rewriter.erase_op(op));
        Some(())
    }

    pub fn replace_uses(&mut self, old: impl Into<Val>, new: impl Into<Val>) {
        let (old, new) = (old.into().id, new.into().id);
        self.then(move |rewriter| rewriter.replace_uses(old, new));
    }

    pub fn set_operand(&mut self, op: Op<'a>, index: usize, value: impl Into<Val>) -> Option<()> {
        let (op, value) = (op.id(), value.into().id);
        self.then(move |rewriter| rewriter.set_operand(op, index, value));
        Some(())
    }

    /// Replaces all operands. The caller keeps `operandSegmentSizes` right.
    pub fn set_operands(&mut self, op: Op<'a>, values: impl IntoIterator<Item = impl Into<Val>>) -> Option<()> {
        let (op, values) = (op.id(), ids(values));
        self.then(move |rewriter| rewriter.set_operands(op, &values));
        Some(())
    }

    /// Sets an attribute, or removes it.
    pub fn set_attr(&mut self, op: Op<'a>, name: &str, value: impl Into<Option<Attr>>) -> Option<()> {
        let (op, name, value) = (op.id(), Name::new(name), value.into());
        self.then(move |rewriter| rewriter.set_attr(op, name, value));
        Some(())
    }

    /// Removes the operands at these positions, and keeps the sizes of their groups right.
    pub fn drop_operands(&mut self, op: Op<'a>, positions: impl IntoIterator<Item = usize>) -> Option<()> {
        let (op, positions): (_, FxHashSet<_>) = (op.id(), positions.into_iter().collect());
        self.then(move |rewriter| rewriter.drop_operands(op, |position| positions.contains(&position)));
        Some(())
    }

    /// Removes an argument of a block that is unused by then.
    pub fn remove_argument(&mut self, argument: Value<'a>) {
        let argument = argument.id();
        self.then(move |rewriter| {
            if let ir::ValueDef::Argument(block, index) = rewriter.ir().def(argument) {
                rewriter.remove_argument(block, index as usize);
            }
        });
    }

    /// Moves the contents of the regions of `old` to those of `new`.
    pub fn adopt_regions(&mut self, old: Op<'a>, new: &Planned) {
        old.regions().zip(&new.regions).for_each(|(from, &to)| self.move_blocks(from, to));
    }

    /// Gives a value another type, and returns it with that type.
    pub fn set_type(&mut self, value: Value<'a>, ty: Type) -> Val {
        let id = value.id();
        self.then(move |rewriter| rewriter.set_type(id, ty));
        Val { id, ty }
    }

    /// Moves an op to where the next new op would go.
    pub fn move_op(&mut self, op: Op<'a>) {
        let (op, at) = (op.id(), self.at);
        self.then(move |rewriter| rewriter.move_op(op, at));
        self.advance(op);
    }

    /// Moves all blocks of `from` to the end of `to`.
    pub fn move_blocks(&mut self, from: Region<'a>, to: RegionId) {
        let from = from.id();
        self.then(move |rewriter| rewriter.move_blocks(from, to));
    }

    /// Moves the ops of a block to where the next new op would go, with `arguments` in the place of its own.
    pub fn inline_block(&mut self, block: Block<'a>, arguments: impl IntoIterator<Item = impl Into<Val>>) {
        let (id, at, arguments) = (block.id(), self.at, ids(arguments));
        self.then(move |rewriter| rewriter.inline_block(id, at, &arguments));
    }

    /// Keeps ops in the order of their creation.
    fn advance(&mut self, past: OpId) {
        if let InsertionPoint::After(_) | InsertionPoint::Start(_) = self.at {
            self.at = InsertionPoint::After(past);
        }
    }

    fn describe(&self, values: &[Val]) -> Outcome {
        let Some(first) = values.first() else { return Outcome::Removed(self.root.name()) };
        match self.created.iter().rfind(|(id, _)| *id == first.id) {
            Some((_, outcome)) => outcome.clone(),
            None if values.iter().all(|value| value.id.index() < self.root.ir().value_slots()) => {
                Outcome::Values(ids(values.iter().copied()))
            }
            None => Outcome::Simpler(self.root.name()),
        }
    }
}

impl OpBuilder<'_, '_> {
    /// Appends a group of one operand.
    pub fn operand(self, value: impl Into<Val>) -> Self {
        self.group([value])
    }

    /// Appends one of the groups of operands that the op declares.
    pub fn group(mut self, values: impl IntoIterator<Item = impl Into<Val>>) -> Self {
        let before = self.operands.len();
        self = self.operands(values);
        self.segments.push((self.operands.len() - before) as i64);
        self
    }

    /// Appends operands without saying how they are grouped.
    pub fn operands(mut self, values: impl IntoIterator<Item = impl Into<Val>>) -> Self {
        self.operands.extend(ids(values));
        self
    }

    /// Sets an attribute, or removes it.
    pub fn attr(mut self, name: &str, value: impl Into<Option<Attr>>) -> Self {
        match value.into() {
            Some(value) => self.attrs.set(name, value),
            None => self.attrs.remove(name),
        };
        self
    }

    pub fn attrs(mut self, attrs: impl IntoIterator<Item = (Name, Attr)>) -> Self {
        self.attrs.extend(attrs);
        self
    }

    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.types.extend(types);
        self
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = BlockId>) -> Self {
        self.successors.extend(blocks);
        self
    }

    /// Gives the op this many empty regions.
    pub fn regions(self, count: usize) -> Self {
        OpBuilder { regions: count, ..self }
    }

    /// Creates the op with one result.
    pub fn value(self, ty: Type) -> Val {
        self.results([ty]).create().results[0]
    }

    /// Creates the op with the root's result types, and replaces the root with it.
    pub fn replace_root(self) -> Option<()> {
        let (root, name) = (self.plan.root, self.name);
        let (plan, new) = self.results(root.result_types()).finish();
        plan.outcome.get_or_insert(if name == root.name() { Outcome::Simpler(name) } else { Outcome::Op(name) });
        plan.replace(root, new.results)
    }

    pub fn create(self) -> Planned {
        self.finish().1
    }
}

impl<'p, 'a> OpBuilder<'p, 'a> {
    fn finish(self) -> (&'p mut Plan<'a>, Planned) {
        let OpBuilder { plan, name, operands, mut segments, types, mut attrs, successors, regions, location } = self;
        if let Some(def) = name.def() {
            def.populate_defaults(&mut attrs);
            if def.operand_segments == Segments::Sized && !segments.is_empty() {
                segments.resize(def.operands.len(), 0);
                attrs.set(OPERAND_SEGMENT_SIZES, Attr::int_array(32, segments));
            }
        }
        let planned = Planned {
            id: plan.fresh(OPS),
            results: plan.fresh_values(&types),
            regions: (0..regions).map(|_| plan.fresh(REGIONS)).collect(),
        };
        let outcome = if name == plan.root.name() { Outcome::Simpler(name) } else { Outcome::Op(name) };
        plan.created.extend(planned.results.first().map(|first| (first.id, outcome)));
        let at = plan.at;
        plan.then(move |rewriter| {
            let regions: Vec<_> = (0..regions).map(|_| rewriter.create_region()).collect();
            let (operands, result_types, successors, regions) = (&operands, &types, &successors, &regions);
            rewriter.create_op(NewOp { name, operands, result_types, attrs, successors, regions }, at, location);
        });
        plan.advance(planned.id);
        (plan, planned)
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

    /// Lets `copy` stand for `block`.
    pub fn insert_block(&mut self, block: Block<'_>, copy: BlockId) {
        self.blocks.insert(block.key(), copy);
    }

    /// The copy of `block`, or the block itself.
    pub fn block(&self, block: Block<'_>) -> BlockId {
        self.blocks.get(&block.key()).copied().unwrap_or(block.id())
    }
}

fn ids(values: impl IntoIterator<Item = impl Into<Val>>) -> Vec<ValueId> {
    values.into_iter().map(|value| value.into().id).collect()
}
