//! The rules of the `smt` dialect.

use super::syntax::width;
use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "smt");
    rules.ops("eq distinct", |op| {
        ensure!(op.operands().len() >= 2, op, "'inputs' must have at least size 2, but got {}", op.operands().len());
        Ok(())
    });
    rules.ops("bv.extract", |op| {
        let (input, length, start) = (width(op.operand(0).ty()).known()?, width(op.result(0).ty()).known()?, op.number("lowBit").known()?);
        let end = plus(start, length);
        ensure!(
            end <= input,
            op,
            "range to be extracted is too big, expected range starting at index {start} of length {length} requires input width of \
             at least {end}, but the input width is only {input}"
        );
        Ok(())
    });
    rules.require("bv.repeat", "result bit-vector width must be a multiple of the input bit-vector width", |op| {
        width(op.result(0).ty())
            .zip(width(op.operand(0).ty()))
            .is_none_or(|(whole, part)| whole.checked_rem(part) == Some(0))
    });
    rules.regions("solver", |op| {
        ensure!(
            terminator(op.region(0))?.operand_types().eq(op.result_types()),
            op,
            "types of yielded values must match return values"
        );
        ensure!(
            arguments(op.region(0))?.types().eq(op.operand_types()),
            op,
            "block argument types must match the types of the 'inputs'"
        );
        Ok(())
    });
    rules.regions("check", |op| {
        for (region, name) in op.regions().zip(["sat", "unknown", "unsat"]) {
            ensure!(
                terminator(region)?.operand_types().eq(op.result_types()),
                op,
                "types of yielded values in '{name}' region must match return values"
            );
        }
        Ok(())
    });
    rules.require(
        "exists forall",
        "patterns and the no_pattern attribute must not be specified at the same time",
        |op| op.regions().len() == 1 || !op.flag("noPattern"),
    );
    rules.regions("exists forall", quantifier);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("smt.is_any_smt_value_type", |x| x[0].as_type().map(is_value).into());
    hooks.function("smt.is_any_non_func_smt_value_type", |x| x[0].as_type().map(is_first_order).into());
    hooks.verify_type("smt.bv", |ty| {
        require(ty.int_param("width").is_none_or(|width| width > 0), "bit-vector must have at least a width of one")
    });
    hooks.verify_type("smt.array", |ty| {
        require(ty.type_param("domainType").is_none_or(is_value), "domain must be any SMT value type")?;
        require(ty.type_param("rangeType").is_none_or(is_value), "range must be any SMT value type")
    });
    hooks.verify_type("smt.func", |ty| {
        require(
            types_in(ty, "domainTypes").into_iter().all(is_first_order),
            "domain types must be any non-function SMT type",
        )?;
        require(ty.type_param("rangeType").is_none_or(is_first_order), "range type must be any non-function SMT type")
    });
    hooks.verify_type("smt.sort", |ty| {
        require(
            types_in(ty, "sortParams").into_iter().all(is_first_order),
            "sort parameter types must be any non-function SMT type",
        )
    });
}

fn is_value(ty: Type) -> bool {
    ty.as_dialect().is_some_and(|ty| ty.dialect() == "smt")
}

fn is_first_order(ty: Type) -> bool {
    is_value(ty) && ty.as_named("smt.func").is_none()
}

fn quantifier(op: Op<'_>) -> Checked {
    let bound = arguments(op.region(0))?.types();
    let are_named = !op.flag("boundVarNames") || op.items("boundVarNames").len() == bound.len();
    ensure!(are_named, op, "number of bound variable names must match number of block arguments");
    ensure!(bound.clone().all(is_first_order), op, "bound variables must by any non-function SMT value");
    let Ok(yielded) = terminator(op.region(0))?.operand_types().exactly_one() else {
        fail!(op, "must have exactly one yielded value")
    };
    ensure!(yielded.as_named("smt.bool").is_some(), op, "yielded value must be of '!smt.bool' type");
    for (index, pattern) in op.regions().skip(1).enumerate() {
        let is_alike = arguments(pattern)?.types().eq(bound.clone());
        ensure!(
            is_alike,
            op,
            "block argument number and types of the 'body' and 'patterns' region #{index} must match"
        );
        ensure!(
            !terminator(pattern)?.operands().is_empty(),
            op,
            "'patterns' region #{index} must have at least one yielded value"
        );
        for inner in pattern.ops() {
            ensure!(
                inner.name().dialect() == "smt",
                op,
                "the 'patterns' region #{index} may only contain SMT dialect operations"
            );
            ensure!(
                !is_op(inner, "smt.exists smt.forall"),
                op,
                "the 'patterns' region #{index} must not contain any variable binding operations"
            );
        }
    }
    Ok(())
}
