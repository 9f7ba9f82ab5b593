//! Checks MLIR's structure, constraints, traits and symbols, one op at a time.
//!
//! The result for an op depends on the IR alone, and is the first failure that MLIR would report for it.
//! Ops that are broken or opaque are not checked, and cause no failure of another op.

mod blame;
mod declared;
mod hooks;
mod structure;
mod traits;
mod twins;

pub use blame::{Blame, Known, Quoted, Site};
pub use hooks::{Hooks, Stage, checked_ops, has_own_checks};
use hooks::{Plan, installed};
use ir::{Dominance, Failure, Op};
use ods::{Defined, OpDef};
pub use traits::{broadcast_shapes, compatible_shaped, entry_arguments, function_signature};
use twins::{Twins, ValueTypes};

/// The result of a check.
pub type Checked<T = ()> = Result<T, Failure>;

/// Verifies ops. It keeps dominator trees, so it must be dropped when blocks or branches change.
#[derive(Default)]
pub struct Verifier {
    dominance: Dominance,
    twins: Twins,
}

impl Verifier {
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
            Some(def) => self.defined(op, def)?,
            None => structure::blocks(op)?,
        }
        structure::unique_symbol(op)?;
        structure::operands_in_reach(op, &mut self.dominance)
    }

    fn defined(&mut self, op: Op<'_>, def: &'static OpDef) -> Checked {
        let plan = def.verify_slot.get_or_init(|| Plan::new(def));
        let (types, is_simple) = (ValueTypes::of(op), op.regions().len() == 0 && op.successors().len() == 0);
        if is_simple && self.twins.has_passed(op, &types) {
            plan.beyond_signature.run(Stage::Structure, op)?;
            declared::conditions(op, def, &types)?;
            let rest = [Stage::Op, Stage::Regions, Stage::Symbols];
            return rest.into_iter().try_for_each(|stage| plan.beyond_signature.run(stage, op));
        }
        declared::counts(op, def)?;
        plan.all.run(Stage::Structure, op)?;
        declared::constraints(op, def, &types)?;
        if types.all.iter().any(|ty| ty.is_unknown()) {
            return structure::blocks(op);
        }
        plan.all.run(Stage::Op, op)?;
        structure::blocks(op)?;
        if structure::are_terminators_understood(op) {
            plan.all.run(Stage::Regions, op)?;
        }
        plan.all.run(Stage::Symbols, op)?;
        if is_simple {
            self.twins.add(op, types);
        }
        Ok(())
    }
}

/// A check that gave up, see [`Known`], has passed.
fn judged(result: Checked) -> Checked {
    result.or_else(|failure| if failure.already_reported { Ok(()) } else { Err(failure) })
}
