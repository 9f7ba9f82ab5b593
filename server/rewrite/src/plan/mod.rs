//! Rewrites as plans: a pattern reads unchanged IR and records the changes that it wants.
//!
//! An arena hands out ids in sequence, so a plan knows the ids of what it will create. It is therefore valid only for
//! the arena that it was made on, or a copy, until that changes.

mod builder;
mod changes;
mod copy;

use cranelift_entity::EntityRef;
use ir::{Attr, BlockId, InsertionPoint, Op, OpId, RegionId, Type, Value, ValueId};

pub use self::builder::{OpBuilder, Planned};
pub use self::copy::Substitution;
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

pub(crate) type Step = Box<dyn FnOnce(&mut Rewriter<'_>) + Send + Sync>;

impl From<Value<'_>> for Val {
    fn from(value: Value<'_>) -> Val {
        Val { id: value.id(), ty: value.ty() }
    }
}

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

    /// Keeps ops in the order of their creation.
    fn advance(&mut self, past: OpId) {
        if let InsertionPoint::After(_) | InsertionPoint::Start(_) = self.at {
            self.at = InsertionPoint::After(past);
        }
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

fn ids(values: impl IntoIterator<Item = impl Into<Val>>) -> Vec<ValueId> {
    values.into_iter().map(|value| value.into().id).collect()
}
