//! The rules of the `pdl` dialect and of its interpreter's.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "pdl");
    rules.require("apply_native_constraint", "expected at least one argument", |op| !op.operands().is_empty());
    rules.require("apply_native_rewrite", "expected at least one argument or result", |op| {
        op.operands().len() + op.results().len() > 0
    });
    rules.require("attribute", "expected only one of [`type`, `value`] to be set", |op| {
        !op.flag("value") || op.operands().is_empty()
    });
    rules.require("attribute", "expected constant value when specified within a `pdl.rewrite`", |op| {
        op.flag("value") || !is_rewriting(op)
    });
    rules.require("operation", "must have an operation name when nested within a `pdl.rewrite`", |op| {
        op.flag("opName") || !is_rewriting(op)
    });
    rules.ops("operation", |op| {
        let (names, values) = (op.items("attributeValueNames").len(), op.group("attributeValues").len());
        ensure!(
            names == values,
            op,
            "expected the same number of attribute values and attribute names, got {names} names and {values} values"
        );
        Ok(())
    });
    rules.require(
        "attribute operand operands operation type types",
        "expected a bindable user when defined in the matcher body of a `pdl.pattern`",
        |op| {
            let is_constant = ["value", "constantType", "constantTypes"].iter().any(|name| op.flag(name));
            let binds = |user: Op<'_>| !is_op(user, "pdl.result pdl.results") || !user.is_unused();
            is_constant
                || op.parent().is_none_or(|parent| parent.name() != "pdl.pattern")
                || op.result(0).users().any(binds)
        },
    );
    rules.regions("pattern", |op| {
        ensure!(terminator(op.region(0))?.name() == "pdl.rewrite", op, "expected body to terminate with `pdl.rewrite`");
        ensure!(
            op.region(0).ops().all(|inner| inner.name().dialect() == "pdl"),
            op,
            "expected only `pdl` operations within the pattern body"
        );
        ensure!(
            op.region(0).ops().any(|inner| inner.name() == "pdl.operation"),
            op,
            "the pattern must contain at least one `pdl.operation`"
        );
        connected(op)
    });
    rules.require(
        "replace",
        "expected no replacement values to be provided when the replacement operation is present",
        |op| op.one("replOperation").and(op.one("replValues")).is_none(),
    );
    rules.ops("results", |op| {
        let ty = op.result(0).ty();
        ensure!(
            op.flag("index") || range_element(ty) != ty,
            op,
            "expected `pdl.range<value>` result type when no index is specified, but got: '{ty}'"
        );
        Ok(())
    });
    rules.regions("rewrite", |op| match (op.flag("name"), op.region(0).is_empty()) {
        (true, false) => fail!(op, "expected rewrite region to be empty when rewrite is external"),
        (false, true) => fail!(op, "expected rewrite region to be non-empty if external name is not specified"),
        (false, false) if op.one("externalArgs").is_some() => {
            fail!(op, "expected no external arguments when the rewrite is specified inline")
        }
        _ => Ok(()),
    });
    rules.ops("range", range);

    let rules = &mut Rules(hooks, "pdl_interp");
    rules.ops("create_range", range);
    rules.ops(
        "switch_attribute switch_operand_count switch_operation_name switch_result_count switch_type switch_types",
        |op| {
            let cases = op.successors().len() - 1;
            let values = op.items("caseValues").len().max(op.numbers("caseValues").len());
            ensure!(
                cases == values,
                op,
                "expected number of cases to match the number of case values, got {cases} but expected {values}"
            );
            Ok(())
        },
    );
    rules.ops("foreach", |op| {
        let Ok(current) = arguments(op.region(0))?.exactly_one() else { fail!(op, "requires exactly one argument") };
        ensure!(
            range_element(op.operand(0).ty()) == current.ty(),
            op.on_operand(0),
            "operand must be a range of loop variable type"
        );
        Ok(())
    });
    rules.require("create_operation", "with inferred results cannot also have explicit result types", |op| {
        !op.flag("inferredResultTypes") || op.one("inputResultTypes").is_none()
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.closed_interfaces(&["PDLType"]);
}

fn is_rewriting(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.name() == "pdl.rewrite")
}

fn range_element(ty: Type) -> Type {
    ty.as_named("pdl.range").and_then(|range| range.type_param("elementType")).unwrap_or(ty)
}

fn range(op: Op<'_>) -> Checked {
    let wanted = range_element(op.result(0).ty());
    match op.operand_types().map(range_element).find_position(|&ty| ty != wanted) {
        Some((index, found)) => {
            fail!(op.on_operand(index), "expected operand to have element type '{wanted}', but got '{found}'")
        }
        None => Ok(()),
    }
}

/// What the rewrite of a pattern uses must all be reachable from one match.
fn connected(pattern: Op<'_>) -> Checked {
    let is_matching = |op: &Op<'_>| op.parent() == Some(pattern) && op.name() != "pdl.rewrite";
    let is_node = |op: &Op<'_>| is_op(*op, "pdl.operand pdl.operands pdl.result pdl.results pdl.operation");
    let is_rewritten = |op: &Op<'_>| op.results().flat_map(Value::users).any(|user| !is_matching(&user));
    give_up_unless(pattern.walk().all(|op| op.is_whole() && !op.operands().any(Value::is_placeholder)))?;
    let mut used = pattern.region(0).ops().filter(is_node).filter(is_rewritten);
    let (mut pending, mut reached) = (Vec::from_iter(used.next()), rustc_hash::FxHashSet::default());
    while let Some(op) = pending.pop() {
        if reached.insert(op.key()) {
            let sources = op.operands().filter_map(Value::defining_op).filter(|source| is_node(&op) && is_node(source));
            pending.extend(sources.chain(op.results().flat_map(Value::users)).filter(is_matching));
        }
    }
    match used.find(|op| !reached.contains(&op.key())) {
        Some(apart) => Err(pattern
            .error("the operations must form a connected component")
            .note(apart, "see a disconnected value / operation here")),
        None => Ok(()),
    }
}
