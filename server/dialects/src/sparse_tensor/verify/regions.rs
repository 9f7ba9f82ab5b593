//! The ops whose regions compute on stored elements.

use ir::Region;

use super::*;
use crate::checks::{calls::first_mismatch, loops::Carried};

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("binary", binary);
    rules.ops("unary", unary);
    rules.ops("reduce", |op| computation(op, "reduce", op.region(0), &[op.operand(0).ty(); 2], op.operand(0).ty()));
    rules.ops("select", |op| computation(op, "select", op.region(0), &[op.operand(0).ty()], Type::int(1)));
    rules.ops("foreach", for_each);
    rules.regions("iterate", |op| {
        let (inits, yielded) = (op.group("initArgs"), terminator(op.region(0))?.operands());
        Carried {
            iter_args: arguments(op.region(0))?.slice(0..inits.len()),
            inits,
            yielded,
            results: Some(op.results()),
        }
        .check(op)
    });
    rules.regions("coiterate", |op| {
        for (case, region) in op.regions().enumerate() {
            if let Some((index, ..)) = first_mismatch(terminator(region)?.operand_types(), op.result_types()) {
                fail!(op, "types mismatch between {index}th yield value and defined value on {case}th region");
            }
        }
        ensure!(op.items("cases").iter().all_unique(), op, "contains duplicated cases.");
        Ok(())
    });
}

/// A region may be empty. Otherwise it computes one value from some others.
fn computation(op: Op<'_>, name: &str, region: Region<'_>, inputs: &[Type], output: Type) -> Checked {
    if region.is_empty() {
        return Ok(());
    }
    let arguments = arguments(region)?;
    let last = terminator(region)?;
    let site = || op.plain();
    ensure!(arguments.len() == inputs.len(), site(), "{name} region must have exactly {} arguments", inputs.len());
    if let Some((index, ..)) = first_mismatch(arguments.types(), inputs.iter().copied()) {
        fail!(site(), "{name} region argument {} type mismatch", index + 1);
    }
    ensure!(last.name() == "sparse_tensor.yield", site(), "{name} region must end with sparse_tensor.yield");
    ensure!(last.operand_types().eq([output]), site(), "{name} region yield type mismatch");
    Ok(())
}

fn binary(op: Op<'_>) -> Checked {
    let (inputs, output) = ([op.operand(0).ty(), op.operand(1).ty()], op.result(0).ty());
    computation(op, "overlap", op.region(0), &inputs, output)?;
    for (index, (side, ordinal)) in [("left", "first"), ("right", "second")].into_iter().enumerate() {
        computation(op, side, op.region(1 + index), &inputs[index..=index], output)?;
        let is_identity = op.flag(&format!("{side}_identity")) && op.region(1 + index).is_empty();
        ensure!(
            !is_identity || inputs[index] == output,
            op.plain(),
            "{side}=identity requires {ordinal} argument to have the same type as the output"
        );
    }
    Ok(())
}

fn unary(op: Op<'_>) -> Checked {
    computation(op, "present", op.region(0), &[op.operand(0).ty()], op.result(0).ty())?;
    computation(op, "absent", op.region(1), &[], op.result(0).ty())?;
    let absent = terminator(op.region(1))?.operand(0);
    match absent.defining_op() {
        None if absent.owner_block() == op.block() => fail!(op.plain(), "absent region cannot yield linalg argument"),
        Some(source)
            if source.name() != "arith.constant" && [op.block(), op.region(1).entry()].contains(&source.block()) =>
        {
            fail!(op.plain(), "absent region cannot yield locally computed value")
        }
        _ => Ok(()),
    }
}

fn for_each(op: Op<'_>) -> Checked {
    let arguments = arguments(op.region(0))?.types().collect_vec();
    let inits = op.group("initArgs");
    let site = || op.plain();
    let rank = rank(op.operand(0))?;
    ensure!(arguments.len() == rank + 1 + inits.len(), site(), "Unmatched number of arguments in the block");
    ensure!(op.results().len() == inits.len(), site(), "Mismatch in number of init arguments and results");
    ensure!(op.result_types().eq(inits.types()), site(), "Mismatch in types of init arguments and results");
    ensure!(
        op.result_types().eq(terminator(op.region(0))?.operand_types()),
        site(),
        "Mismatch in types of yield values and results"
    );
    if let Some(index) = arguments[..rank].iter().position(|ty| !ty.is_index()) {
        fail!(site(), "Expecting Index type for argument at index {index}");
    }
    let (wanted, found) = (element(op.operand(0)), arguments[rank]);
    ensure!(
        wanted == found,
        site(),
        "Unmatched element type between input tensor and block argument, expected:{wanted}, got: {found}"
    );
    Ok(())
}
