//! Checks MLIR's structure, constraints, traits and symbols, one op at a time.
//!
//! The result for an op depends on the IR alone, and is the first failure that MLIR would report for it.
//! Ops that are broken or opaque are not checked, and cause no failure of another op.

mod blame;
mod declared;
mod hooks;
mod structure;
mod traits;

pub use blame::{Blame, Known, Quoted, Site};
pub use hooks::{Hooks, Stage, checked_ops, has_own_checks};
use hooks::{Plan, installed};
use ir::{Dominance, Failure, Op};
use ods::{Defined, OpDef};
pub use traits::{broadcast_shapes, compatible_shaped, entry_arguments, function_signature};

/// The result of a check.
pub type Checked<T = ()> = Result<T, Failure>;

/// Verifies ops. It keeps dominator trees, so it must be dropped when blocks or branches change.
#[derive(Default)]
pub struct Verifier {
    dominance: Dominance,
}

impl Verifier {
    pub fn new() -> Self {
        Self::default()
    }

    /// The first failure of this op. The ops in its regions are not verified.
    pub fn op(&mut self, op: Op<'_>) -> Checked {
        if !op.is_whole() {
            return Ok(());
        }
        structure::successors(op)?;
        if !op.attrs().is_empty() {
            judged(installed().dialect_attributes(op))?;
        }
        match op.def() {
            Some(def) => defined(op, def)?,
            None => structure::blocks(op)?,
        }
        structure::unique_symbol(op)?;
        structure::operands_in_reach(op, &mut self.dominance)
    }

    /// The first failure of this op or of one inside it.
    pub fn tree(&mut self, op: Op<'_>) -> Checked {
        op.walk().try_for_each(|op| self.op(op))
    }
}

fn defined(op: Op<'_>, def: &'static OpDef) -> Checked {
    let plan = def.verify_slot.get_or_init(|| Plan::new(def));
    declared::counts(op, def)?;
    plan.run(Stage::Structure, op)?;
    let are_types_known = declared::constraints(op, def)?;
    if are_types_known {
        plan.run(Stage::Op, op)?;
    }
    structure::blocks(op)?;
    if are_types_known && structure::are_terminators_understood(op) {
        plan.run(Stage::Regions, op)?;
    }
    if are_types_known { plan.run(Stage::Symbols, op) } else { Ok(()) }
}

/// A check that gave up, see [`Known`], has passed.
fn judged(result: Checked) -> Checked {
    result.or_else(|failure| if failure.already_reported { Ok(()) } else { Err(failure) })
}
