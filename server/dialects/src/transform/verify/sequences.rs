//! Named sequences, and the ops that call them.

use super::*;

const CONSUMED: &str = "transform.consumed";
const READONLY: &str = "transform.readonly";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("named_sequence", named_sequence);
    rules.symbols("include", include);
    rules.require("foreach_match", "expected the same number of matchers and actions", |op| {
        op.items("matchers").len() == op.items("actions").len()
    });
    rules.symbols("foreach_match", for_each_match);
    rules.symbols("collect_matching", collect_matching);
}

fn is_marked(function: Op<'_>, argument: usize, mark: &str) -> bool {
    function.items("arg_attrs").get(argument).and_then(Attr::as_dictionary).is_some_and(|attrs| attrs.contains(mark))
}

/// The arguments of a sequence that is external, or called, must each say whether it consumes them.
fn annotations(sequence: Op<'_>, are_required: bool) -> Checked {
    for index in 0..verify::function_signature(sequence).known()?.0.len() {
        match (is_marked(sequence, index, CONSUMED), is_marked(sequence, index, READONLY)) {
            (true, true) => fail!(sequence.plain(), "argument #{index} cannot be both readonly and consumed"),
            (false, false) if are_required => {
                fail!(sequence.plain(), "must provide consumed/readonly status for arguments of external or called ops")
            }
            _ => {}
        }
    }
    Ok(())
}

fn named_sequence(op: Op<'_>) -> Checked {
    let table = parent(op)?;
    let is_allowed = table.flag(LIBRARY) || !table.has(Traits::SYMBOL_TABLE);
    ensure!(is_allowed, op.plain(), "expects the parent symbol table to have the '{LIBRARY}' attribute");
    if op.region(0).is_empty() {
        return annotations(op, true);
    }
    let (last, (_, results)) = (terminator(op.region(0))?, verify::function_signature(op).known()?);
    ensure!(last.name() == "transform.yield", op.plain(), "expected 'transform.yield' as terminator");
    ensure!(
        last.operands().len() == results.len(),
        last.plain(),
        "expected terminator to have as many operands as the parent op has results"
    );
    if let Some((index, found, wanted)) = first_mismatch(last.operand_types(), results) {
        fail!(
            last.plain().on_operand(index),
            "the type of the terminator operand #{index} must match the type of the corresponding parent op result ('{found}' vs '{wanted}')"
        );
    }
    annotations(op, false)?;
    let consumes = |user: Op<'_>, argument: Value<'_>| {
        let has_one_handle = user.operands().len() == 1 && user.block() == argument.block();
        has_one_handle && ods::Defined::def(user).is_some_and(|def| def.has_trait("FunctionalStyleTransformOpTrait"))
    };
    for (index, argument) in arguments(op.region(0))?.enumerate() {
        ensure!(
            !is_marked(op, index, READONLY) || !argument.users().any(|user| consumes(user, argument)),
            op.plain().on_value(argument),
            "argument #{index} is consumed in the body but is not marked as such"
        );
    }
    Ok(())
}

fn include(op: Op<'_>) -> Checked {
    let Some(target) = symbol_of(op, op.attr("target").known()?, "transform.named_sequence")? else {
        fail!(op.coded(Code::UndefinedSymbol), "does not reference a named transform sequence");
    };
    let (inputs, results) = verify::function_signature(target).known()?;
    ensure!(inputs.len() == op.operands().len(), op.plain(), "incorrect number of operands for callee");
    calls::operand_types(op, inputs)?;
    ensure!(results.len() == op.results().len(), op.plain(), "incorrect number of results for callee");
    if let Some(index) = first_other_kind(op.result_types(), results) {
        fail!(
            op.on_result(index),
            "type of result #{index} must implement the same transform dialect interface as the corresponding callee result"
        );
    }
    annotations(target, true)
}

fn callee<'a>(op: Op<'a>, reference: &Attr, role: &str) -> Checked<(Op<'a>, (ods::Types, ods::Types))> {
    let is_sequence = |found: &Op<'_>| found.has(Traits::FUNCTION) && may_have_trait(*found, "TransformOpInterface");
    let Some(found) = symbol(op, reference)?.filter(is_sequence) else {
        fail!(op.coded(Code::UndefinedSymbol).plain(), "unresolved {role} symbol {reference}");
    };
    Ok((found, verify::function_signature(found).known()?))
}

fn for_each_match(op: Op<'_>) -> Checked {
    let site = || op.plain();
    for (matcher, action) in op.items("matchers").iter().zip(op.items("actions")) {
        let (sequence, (inputs, matched)) = callee(op, matcher, "matcher")?;
        let (_, (taken, results)) = callee(op, action, "action")?;
        let (operands, count) = (op.operands().len(), inputs.len());
        ensure!(
            operands == count,
            site(),
            "the number of operands ({operands}) doesn't match the number of matcher arguments ({count}) for {matcher}"
        );
        if let Some(index) = (0..count).find(|&index| is_marked(sequence, index, CONSUMED)) {
            fail!(op, "does not expect matcher symbol to consume its operand #{index}");
        }
        if let Some(index) = first_other_kind(op.operand_types(), inputs) {
            fail!(site(), "mismatching type interfaces for operand and matcher argument #{index} of matcher {matcher}");
        }
        let (given, wanted) = (matched.len(), taken.len());
        ensure!(
            given == wanted,
            site(),
            "mismatching number of matcher results and action arguments between {matcher} ({given}) and {action} ({wanted})"
        );
        if let Some(index) = first_other_kind(matched, taken) {
            fail!(
                site(),
                "mismatching type interfaces for matcher result and action argument #{index}of matcher {matcher} and action {action}"
            );
        }
        let (given, wanted) = (results.len(), op.results().len() - 1);
        ensure!(
            given == wanted,
            site(),
            "the number of action results ({given}) for {action} doesn't match the number of extra op results ({wanted})"
        );
        if let Some(index) = first_other_kind(op.result_types().skip(1), results) {
            fail!(site(), "mismatching type interfaces for action result #{index} of action {action} and op result");
        }
    }
    Ok(())
}

fn collect_matching(op: Op<'_>) -> Checked {
    let (matcher, (inputs, results)) = callee(op, op.attr("matcher").known()?, "matcher")?;
    let site = || op.plain();
    ensure!(
        inputs.len() == 1 && are_same_kind(inputs[0], op.operand(0).ty()),
        site(),
        "expected the matcher to take one operation handle argument"
    );
    ensure!(is_marked(matcher, 0, READONLY), site(), "expected the matcher argument to be marked readonly");
    let (wanted, given) = (op.results().len(), results.len());
    ensure!(
        wanted == given,
        site(),
        "expected the matcher to yield as many values as op has results ({wanted}), got {given}"
    );
    match first_other_kind(op.result_types(), results) {
        Some(index) => fail!(site(), "mismatching type interfaces for matcher result and op result #{index}"),
        None => Ok(()),
    }
}
