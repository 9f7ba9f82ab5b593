//! Tells whether an op with the same signature has passed: the same name, attributes, and types of its values.
//!
//! Programs that a compiler wrote have few signatures, and most checks look at nothing else.

use std::hash::BuildHasher;

use ir::{Attrs, Op, OpName, Type};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// The types of an op's operands, and then those of its results.
pub(crate) struct ValueTypes {
    pub all: SmallVec<[Type; 8]>,
    operands: usize,
}

/// The signatures that have passed lately, each in the slot of its hash.
#[derive(Default)]
pub(crate) struct Twins(Vec<Option<Box<Passed>>>);

struct Passed {
    name: OpName,
    attrs: Attrs,
    types: ValueTypes,
}

const SLOTS: usize = 1 << 9;

impl ValueTypes {
    #[inline]
    pub fn of(op: Op<'_>) -> ValueTypes {
        let mut all = SmallVec::new();
        op.operand_types().for_each(|ty| all.push(ty));
        let operands = all.len();
        op.result_types().for_each(|ty| all.push(ty));
        ValueTypes { all, operands }
    }

    pub fn operands(&self) -> &[Type] {
        &self.all[..self.operands]
    }

    pub fn results(&self) -> &[Type] {
        &self.all[self.operands..]
    }
}

impl Twins {
    #[inline]
    pub fn has_passed(&self, op: Op<'_>, types: &ValueTypes) -> bool {
        self.0.get(slot(op, types)).and_then(Option::as_deref).is_some_and(|passed| {
            (passed.name, passed.types.operands) == (op.name(), types.operands)
                && passed.types.all == types.all
                && passed.attrs == *op.attrs()
        })
    }

    pub fn add(&mut self, op: Op<'_>, types: ValueTypes) {
        self.0.resize_with(SLOTS, || None);
        let slot = slot(op, &types);
        self.0[slot] = Some(Box::new(Passed { name: op.name(), attrs: op.attrs().clone(), types }));
    }
}

#[inline]
fn slot(op: Op<'_>, types: &ValueTypes) -> usize {
    FxBuildHasher.hash_one((op.name(), op.attrs(), &types.all)) as usize % SLOTS
}
