//! The rules of the `spirv` dialect.

mod arithmetic;
mod composites;
mod flow;
mod images;
mod memory;
mod structure;

use ods::Datum;

use super::types::*;
use crate::checks::{named::*, *};

const REDUCTIONS: &str = "GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor GroupNonUniformFAdd \
    GroupNonUniformFMax GroupNonUniformFMin GroupNonUniformFMul GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformLogicalAnd \
    GroupNonUniformLogicalOr GroupNonUniformLogicalXor GroupNonUniformSMax GroupNonUniformSMin GroupNonUniformUMax \
    GroupNonUniformUMin GroupNonUniformRotateKHR";
const SHUFFLES: &str =
    "GroupNonUniformShuffle GroupNonUniformShuffleDown GroupNonUniformShuffleUp GroupNonUniformShuffleXor";
const OTHER_GROUP_OPS: &str = "GroupBroadcast GroupFAdd GroupFMax GroupFMin GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin \
    KHR.GroupFMul KHR.GroupIMul GroupNonUniformBallot GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB \
    GroupNonUniformBroadcast GroupNonUniformElect";

pub(crate) fn register(hooks: &mut Hooks) {
    structure::attributes(hooks);
    let rules = &mut Rules(hooks, "spirv");
    arithmetic::register(rules);
    composites::register(rules);
    flow::register(rules);
    images::register(rules);
    memory::register(rules);
    structure::register(rules);
    for ops in [REDUCTIONS, SHUFFLES, OTHER_GROUP_OPS] {
        rules.require(ops, "execution scope must be 'Workgroup' or 'Subgroup'", |op| {
            is_among(op.case("execution_scope"), "Workgroup Subgroup")
        });
    }
    rules.ops(REDUCTIONS, cluster_size);
    rules.require(SHUFFLES, "second operand must be a singless/unsigned integer", |op| {
        op.operand(1).ty().signedness() != Some(ir::Signedness::Signed)
    });
    rules.require("GroupBroadcast", "localid is a vector and can be with only  2 or 3 components", |op| {
        count(op.operand(1).ty()) <= 3
    });
    rules.require("GroupNonUniformBroadcast", "id must be the result of a constant op", |op| {
        version(op) >= "v1.5"
            || may_come_from(op.operand(1), |source| is_op(source, "spirv.Constant spirv.mlir.referenceof"))
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    use crate::cf::verify::{conditional_operands, jump_operands, switch_operands};
    hooks.branch(&["spirv.Branch"], jump_operands);
    hooks.branch(&["spirv.BranchConditional"], conditional_operands);
    hooks.branch(&["spirv.Switch"], switch_operands);
    hooks.function("is_direct_in_module_like_op", |x| match x[0] {
        Datum::Op(parent) => parent.might_have(Traits::SYMBOL_TABLE).into(),
        _ => Datum::Unknown,
    });
    hooks.function("is_nested_in_function_op_interface", |x| match x[0] {
        Datum::Op(parent) if !parent.module().is_fragment => {
            let mut inside = parent.self_and_ancestors().take_while(|outer| !outer.has(Traits::SYMBOL_TABLE));
            inside.any(|outer| outer.might_have(Traits::FUNCTION)).into()
        }
        _ => Datum::Unknown,
    });
}

fn cluster_size(op: Op<'_>) -> Checked {
    let Some(size) = op.one("cluster_size") else {
        let is_clustered = op.case("group_operation") == "ClusteredReduce";
        ensure!(!is_clustered, op, "cluster size operand must be provided for 'ClusteredReduce' group operation");
        return Ok(());
    };
    let is_constant = may_come_from(size, |source| source.name() == "spirv.Constant");
    ensure!(is_constant, op.on_value(size), "cluster size operand must come from a constant op");
    ensure!(
        (literal_int(size).known()? as u32).is_power_of_two(),
        op.on_value(size),
        "cluster size operand must be a power of two"
    );
    Ok(())
}

/// The version that an op is compiled for, such as `v1.3`.
fn version(op: Op<'_>) -> &'static str {
    let target = op.self_and_ancestors().find_map(|outer| outer.attr("spirv.target_env"));
    let triple = target.and_then(|target| target.as_dialect()?.param("triple")?.as_dialect());
    triple.map_or("v1.0", |triple| parameter_case(triple, "version", "Version"))
}
