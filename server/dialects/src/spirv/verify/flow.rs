//! Calls, returns, and structured selections and loops.

use ir::Block;

use super::*;

const MERGE: &str = "spirv.mlir.merge";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.symbols("FunctionCall", call);
    rules.ops("Return ReturnValue", returns);
    rules.require("Unreachable", "cannot be used in reachable block", |op| {
        op.block().is_none_or(|block| !block.is_entry())
    });
    rules.ops("BranchConditional", |op| {
        let weights = op.numbers("branch_weights");
        ensure!(!op.flag("branch_weights") || weights.len() == 2, op, "must have exactly two branch weights");
        ensure!(weights != [0, 0], op, "branch weights cannot both be zero");
        Ok(())
    });
    rules.regions("mlir.selection", |op| {
        ensure!(merging_blocks(op)?.len() > 1, op, "must have a selection header block");
        Ok(())
    });
    rules.regions("mlir.loop", structured_loop);
}

fn call(op: Op<'_>) -> Checked {
    let Some(callee) = symbol_of(op, op.attr("callee").known()?, "spirv.func")? else {
        fail!(
            op.coded(Code::UndefinedSymbol),
            "callee function '{}' not found in nearest symbol table",
            op.text("callee").known()?
        );
    };
    let (inputs, results) = verify::function_signature(callee).known()?;
    let (wanted, found) = (inputs.len(), op.operands().len());
    ensure!(
        wanted == found,
        op,
        "has incorrect number of operands for callee: expected {wanted}, but provided {found}"
    );
    calls::operand_types(op, inputs)?;
    let (wanted, found) = (results.len(), op.results().len());
    ensure!(
        wanted == found,
        op,
        "has incorrect number of results has for callee: expected {wanted}, but provided {found}"
    );
    if let Some((_, found, wanted)) = calls::first_mismatch(op.result_types(), results) {
        fail!(op.on_result(0), "result type mismatch: expected '{wanted}', but provided '{found}'");
    }
    Ok(())
}

fn returns(op: Op<'_>) -> Checked {
    let function = op.ancestors().find(|outer| outer.name() == "spirv.func").known()?;
    let (_, results) = verify::function_signature(function).known()?;
    match (op.operand_types().next(), results.as_slice()) {
        (None, []) => Ok(()),
        (None, _) => fail!(op, "cannot be used in functions returning value"),
        (Some(found), &[wanted]) if found == wanted => Ok(()),
        (Some(found), [wanted]) => {
            fail!(op, " return value's type ('{found}') mismatch with function's result type ('{wanted}')")
        }
        (Some(_), _) => fail!(op, "returns 1 value but enclosing function requires {} results", results.len()),
    }
}

/// The blocks of a construct, which end in its merge block. An empty construct is valid.
fn merging_blocks(op: Op<'_>) -> Checked<Vec<Block<'_>>> {
    let blocks = op.region(0).blocks().collect_vec();
    let (last, others) = blocks.split_last().known()?;
    let is_merge = last.ops().exactly_one().is_ok_and(|only| only.name() == MERGE);
    ensure!(is_merge, op, "last block must be the merge block with only one '{MERGE}' op");
    let merges_early = others.iter().filter_map(|block| block.last_op()).any(|last| last.name() == MERGE);
    ensure!(!merges_early, op, "should not have '{MERGE}' op outside the merge block");
    Ok(blocks)
}

fn structured_loop(op: Op<'_>) -> Checked {
    let blocks = merging_blocks(op)?;
    ensure!(blocks.len() > 1, op, "must have an entry block branching to the loop header block");
    ensure!(blocks.len() > 2, op, "must have a loop header block branched from the entry block");
    let enters = |block: &Block<'_>| block.successors().contains(&blocks[1]);
    let only_jumps = blocks[0].ops().exactly_one().is_ok_and(|only| only.name() == "spirv.Branch");
    ensure!(
        only_jumps && enters(&blocks[0]),
        op,
        "entry block must only have one 'spirv.Branch' op to the second block"
    );
    let [_, _, body @ .., continuing, _] = blocks.as_slice() else {
        fail!(op, "requires a loop continue block branching to the loop header block")
    };
    ensure!(
        enters(continuing),
        op,
        "second to last block must be the loop continue block that branches to the loop header block"
    );
    ensure!(
        !body.iter().any(enters),
        op,
        "can only have the entry and loop continue block branching to the loop header block"
    );
    Ok(())
}
