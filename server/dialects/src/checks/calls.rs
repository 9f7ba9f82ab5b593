//! Calls and returns against the signature of their function.

use super::*;

/// Checks a call whose `callee` must be an op named `function`.
pub(crate) fn call(op: Op<'_>, function: &str) -> Checked {
    let reference = op.attr("callee").known()?;
    let Some(callee) = symbol_of(op, reference, function)? else {
        let site = op.coded(Code::UndefinedSymbol).on_attr("callee");
        let noun = if function == "async.func" { "async function" } else { "function" };
        fail!(site, "'{}' does not reference a valid {noun}", reference.as_flat_symbol().known()?);
    };
    signature(op, callee).map_err(|failure| failure.note(callee, "the callee is defined here"))
}

fn signature(op: Op<'_>, callee: Op<'_>) -> Checked {
    let (inputs, results) = verify::function_signature(callee).known()?;
    ensure!(inputs.len() == op.operands().len(), op, "incorrect number of operands for callee");
    operand_types(op, inputs)?;
    ensure!(results.len() == op.results().len(), op, "incorrect number of results for callee");
    if let Some((index, _, wanted)) = first_mismatch(op.result_types(), results) {
        let failure = op.on_result(index).error(format_args!("result type mismatch at index {index}"));
        return Err(failure.remedy(ir::Remedy::ResultType(index, wanted)));
    }
    Ok(())
}

/// Checks the types of a call's operands against the inputs of its callee.
pub(crate) fn operand_types(op: Op<'_>, inputs: ods::Types) -> Checked {
    if let Some((index, ty, wanted)) = first_mismatch(op.operand_types(), inputs) {
        fail!(
            op.on_operand(index),
            "operand type mismatch: expected operand type '{wanted}', but provided '{ty}' for operand number {index}"
        );
    }
    Ok(())
}

/// Checks a terminator that returns from its parent. `verb` is what the function does with its results.
pub(crate) fn returns(op: Op<'_>, verb: &str) -> Checked {
    let function = parent(op)?;
    let (_, results) = verify::function_signature(function).known()?;
    let name = function.symbol_name().known()?;
    let (count, wanted) = (op.operands().len(), results.len());
    ensure!(count == wanted, op, "has {count} operands, but enclosing function (@{name}) {verb} {wanted}");
    if let Some((index, ty, wanted)) = first_mismatch(op.operand_types(), results) {
        fail!(
            op.plain().on_operand(index),
            "type of return operand {index} ('{ty}') doesn't match function result type ('{wanted}') in function @{name}"
        );
    }
    Ok(())
}

/// The first position at which two lists have different known types, with those types.
pub(crate) fn first_mismatch(
    found: impl IntoIterator<Item = Type>,
    wanted: impl IntoIterator<Item = Type>,
) -> Option<(usize, Type, Type)> {
    let pairs = found.into_iter().zip(wanted);
    let (index, (found, wanted)) =
        pairs.enumerate().find(|(_, (a, b))| a != b && !a.is_unknown() && !b.is_unknown())?;
    Some((index, found, wanted))
}
