//! The values that branches and regions pass on must fit where they go.

use ir::{Code, Fault, Op, Type, Values};
use ods::{Defined, Edge, EdgeSource, Trait};

use crate::{Blame, Checked, Hooks, Stage, ensure};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.with_trait(Stage::Op, "BranchOpInterface", branch);
    hooks.with_trait(Stage::Op, "WeightedBranchOpInterface", weights);
    hooks.with_trait(Stage::Regions, "RegionBranchOpInterface", region_branch);
}

fn fits(a: Type, b: Type) -> bool {
    a == b || a.is_unknown() || b.is_unknown()
}

fn branch(op: Op<'_>, _: &Trait) -> Checked {
    for (index, successor) in op.successors().enumerate() {
        let Some(passed) = ods::successor_operands(op, index) else { continue };
        let (count, arguments) = (passed.produced + passed.forwarded.len(), successor.arguments());
        ensure!(
            count == arguments.len(),
            op.coded(Code::ControlFlow).plain().on(Fault::Successor(index)),
            "branch has {count} operands for successor #{index}, but target block has {}",
            arguments.len()
        );
        let operands = passed.forwarded.clone().zip(op.operands().slice(passed.forwarded));
        for ((position, operand), argument) in operands.zip(arguments.skip(passed.produced)) {
            if !fits(operand.ty(), argument.ty()) {
                let site = op.coded(Code::ControlFlow).plain().on_operand(position);
                let number = argument.index();
                let failure = site.error(format_args!("type mismatch for bb argument #{number} of successor #{index}"));
                return Err(failure.note_value(argument, format_args!("the argument has type '{}'", argument.ty())));
            }
        }
    }
    Ok(())
}

fn weights(op: Op<'_>, _: &Trait) -> Checked {
    let weights = op.attr("branch_weights").and_then(ir::Attr::to_i64s).unwrap_or_default();
    let (count, successors) = (weights.len(), op.successors().len());
    let site = || op.coded(Code::Trait).plain().on_attr("branch_weights");
    if count > 0 {
        ensure!(
            count == successors,
            site(),
            "expects number of branch weights to match number of successors: {count} vs {successors}"
        );
        ensure!(weights.iter().any(|&weight| weight != 0), site(), "branch weights cannot all be zero");
    }
    Ok(())
}

fn region_branch(op: Op<'_>, _: &Trait) -> Checked {
    for edge in ods::region_edges(op).unwrap_or_default() {
        match edge.from {
            EdgeSource::Parent(ref operands) => check_edge(op, None, operands.clone(), &edge)?,
            EdgeSource::Region(index) => {
                let is_exit =
                    |last: &Op<'_>| last.def().is_some_and(|x| x.has_trait("RegionBranchTerminatorOpInterface"));
                for exit in op.region(index).blocks().filter_map(|block| block.last_op()).filter(is_exit) {
                    check_edge(op, Some(exit), ods::region_exit_operands(exit), &edge)
                        .map_err(|failure| failure.note(exit, "region branch point"))?;
                }
            }
        }
    }
    Ok(())
}

fn check_edge(op: Op<'_>, exit: Option<Op<'_>>, operands: Values<'_>, edge: &Edge<'_>) -> Checked {
    let along = || {
        let from = exit.map_or("parent".to_owned(), |exit| format!("Operation {}", exit.name()));
        let to = edge.to.map_or("parent".to_owned(), |region| format!("Region #{region}"));
        format!("along control flow edge from {from} to {to}")
    };
    let (count, wanted) = (operands.len(), edge.inputs.len());
    ensure!(
        count == wanted,
        op.coded(Code::ControlFlow),
        "{}: region branch point has {count} operands, but region successor needs {wanted} inputs",
        along()
    );
    for (index, (ty, input)) in operands.types().zip(edge.inputs.clone().types()).enumerate() {
        ensure!(
            fits(ty, input),
            op.coded(Code::ControlFlow),
            "{}: successor operand type #{index} '{ty}' should match successor input type #{index} '{input}'",
            along()
        );
    }
    Ok(())
}
