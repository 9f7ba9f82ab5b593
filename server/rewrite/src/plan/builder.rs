//! Describes the new ops of a plan.

use ir::{Attr, Attrs, BlockId, Name, NewOp, Op, OpId, OpName, RegionId, Type, ValueId};
use ods::{Defined, OPERAND_SEGMENT_SIZES, Registry, Segments};

use super::{OPS, Plan, REGIONS, Val, ids};
use crate::Outcome;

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

impl<'a> Plan<'a> {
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
}

impl<'p, 'a> OpBuilder<'p, 'a> {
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
