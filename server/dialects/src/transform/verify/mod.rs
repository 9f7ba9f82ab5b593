//! The rules of the `transform` dialect. This file has those of its control flow, handles and options.

mod sequences;
mod structured;

use crate::checks::{calls::first_mismatch, named::*, *};

const KINDS: [&str; 3] =
    ["TransformHandleTypeInterface", "TransformValueHandleTypeInterface", "TransformParamTypeInterface"];
const LIBRARY: &str = "transform.with_named_sequence";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attributes("transform", |op, name, _| {
        let site = || op.plain().on_attr(name);
        let others = "transform.target_tag transform.consumed transform.readonly transform.silence_tracking_failures";
        ensure!(name == LIBRARY || is_among(name, others), site(), "unknown attribute: \"{name}\"");
        ensure!(
            name != LIBRARY || op.might_have(Traits::SYMBOL_TABLE),
            site(),
            "\"{name}\" attribute can only be attached to operations with symbol tables"
        );
        Ok(())
    });
    let rules = &mut Rules(hooks, "transform");
    sequences::register(rules);
    structured::register(rules);
    rules.ops("alternatives sequence with_pdl_patterns", possibly_top_level);
    rules.ops("sequence", |op| {
        let last = terminator(op.region(0))?;
        let are_transforms =
            op.region(0).ops().all(|inner| inner == last || may_have_trait(inner, "TransformOpInterface"));
        ensure!(are_transforms, op, "expected children ops to implement TransformOpInterface");
        ensure!(
            last.operand_types().eq(op.result_types()),
            op,
            "expects the types of the terminator operands to match the types of the result"
        );
        Ok(())
    });
    rules.require(
        "alternatives",
        "expects terminator operands to have the same type as results of the operation",
        |op| op.regions().flat_map(terminator).all(|last| last.operand_types().eq(op.result_types())),
    );
    rules.ops("with_pdl_patterns", with_patterns);
    rules.ops("foreach", for_each);
    rules.require("apply_patterns", "expected children ops to implement PatternDescriptorOpInterface", |op| {
        op.region(0).ops().all(|inner| may_have_trait(inner, "PatternDescriptorOpInterface"))
    });
    rules.require(
        "split_handle",
        "expects result types to implement the same transform interface as the operand type",
        |op| op.result_types().all(|ty| are_same_kind(ty, op.operand(0).ty())),
    );
    rules.ops("get_operand get_result", |op| structured::positions(op, "raw_position_list"));
    rules.ops("num_associations", |op| {
        let ty = op.result(0).ty().as_named("transform.param").and_then(|param| param.type_param("type")).known()?;
        let site = op.plain().on_result(0);
        ensure!(
            ty.is_int(64),
            site,
            "expected the type of the parameter attribute ('i64') to match the parameter type ('{ty}')"
        );
        Ok(())
    });
    rules.ops("apply_conversion_patterns", conversion_patterns);
    rules.ops("apply_registered_pass", dynamic_options);
    rules.ops("affine.simplify_bounded_affine_ops", |op| {
        for side in ["lower", "upper"] {
            let (wanted, found) = (op.group("bounded_values").len(), op.numbers(&format!("{side}_bounds")).len());
            ensure!(wanted == found, op, "incorrect number of {side} bounds, expected {wanted} but found {found}");
        }
        Ok(())
    });
    rules.require("gpu.map_forall_to_blocks", "transform requires empty or size-3 grid_dims", |op| {
        matches!(op.numbers("grid_dims").len(), 0 | 3)
    });
    rules.require(
        "tune.knob",
        "provided `selected` attribute is not an element of `options` array of attributes",
        |op| {
            let options = op.attr("options").and_then(Attr::as_array);
            op.attr("selected").zip(options).is_none_or(|(selected, options)| options.contains(selected))
        },
    );
    rules.require("split_handle", "overflow_result is not a valid result index", |op| {
        op.number("overflow_result").is_none_or(|index| index < op.results().len() as i64)
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    // The handles of PDL get their interfaces in code.
    hooks.function(KINDS[0], |x| x[0].as_type().map(|ty| ty.as_named("pdl.operation").is_some()).into());
    hooks.closed_interfaces(&KINDS[1..]);
    hooks.verify_type("transform.param", |param| {
        let is_small = param.type_param("type").is_none_or(|ty| ty.is_integer() && ty.width() <= Some(64));
        require(is_small, "only supports integer types with width <=64")
    });
}

/// Whether two types are both handles to ops, both handles to values, or both parameters.
fn are_same_kind(a: Type, b: Type) -> bool {
    let kind = |ty| KINDS.iter().position(|kind| ods::type_implements(ty, kind));
    kind(a).zip(kind(b)).is_none_or(|(a, b)| a == b)
}

fn first_other_kind(a: impl IntoIterator<Item = Type>, b: impl IntoIterator<Item = Type>) -> Option<usize> {
    a.into_iter().zip(b).position(|(a, b)| !are_same_kind(a, b))
}

fn possibly_top_level(op: Op<'_>) -> Checked {
    let arguments = arguments(op.regions().next().known()?)?;
    let Some(root) = arguments.first() else { fail!(op, "expects the entry block to have at least one argument") };
    let is_typed = op.operands().first().is_none_or(|operand| operand.ty() == root.ty());
    ensure!(is_typed, op, "expects the type of the block argument to match the type of the operand");
    let is_nested = op
        .ancestors()
        .any(|outer| is_op(outer, "transform.sequence transform.alternatives transform.with_pdl_patterns"));
    ensure!(
        !is_nested || op.operands().len() == arguments.len(),
        op,
        "expects operands to be provided for a nested op"
    );
    Ok(())
}

fn with_patterns(op: Op<'_>) -> Checked {
    let others = op.region(0).ops().filter(|inner| inner.name() != "pdl.pattern").collect_vec();
    let are_top_level = others.iter().all(|&inner| may_have_trait(inner, "PossibleTopLevelTransformOpTrait"));
    ensure!(are_top_level, op, "expects only pattern and top-level transform ops in its body");
    ensure!(others.len() <= 1, op, "expects only one non-pattern op in its body");
    ensure!(op.ancestors().all(|outer| outer.name() != op.name()), op, "cannot be nested");
    ensure!(!others.is_empty(), op, "expects at least one non-pattern op");
    Ok(())
}

fn conversion_patterns(op: Op<'_>) -> Checked {
    let are_patterns = op.region(0).ops().all(|inner| may_have_trait(inner, "ConversionPatternDescriptorOpInterface"));
    ensure!(are_patterns, op, "expected pattern children ops to implement ConversionPatternDescriptorOpInterface");
    let Ok(converter) = op.regions().nth(1).known()?.ops().exactly_one() else {
        fail!(op, "expected exactly one op in default type converter region");
    };
    ensure!(
        may_have_trait(converter, "TypeConverterBuilderOpInterface"),
        op,
        "expected default converter child op to implement TypeConverterBuilderOpInterface"
    );
    Ok(())
}

/// Each operand after the target gives the value of exactly one option, or of one element of an option.
fn dynamic_options(op: Op<'_>) -> Checked {
    let options = op.attr("options").and_then(Attr::as_dictionary).into_iter().flatten();
    let mut indices = Vec::new();
    for (_, option) in options {
        operand_markers(option, &mut indices);
    }
    let count = op.group("dynamic_options").len();
    let mut is_used = vec![false; count];
    for index in indices {
        let Some(at) = position(index, count) else {
            fail!(op, "dynamic option index {index} is out of bounds for the number of dynamic options: {count}");
        };
        ensure!(
            !std::mem::replace(&mut is_used[at], true),
            op,
            "dynamic option index {index} is already used in options"
        );
    }
    ensure!(
        !is_used.contains(&false),
        op,
        "a param operand does not have a corresponding param_operand attr in the options dict"
    );
    Ok(())
}

/// Adds the positions of the operands that an option refers to, at any depth of lists.
fn operand_markers(option: &Attr, indices: &mut Vec<i64>) {
    indices.extend(option.as_named("transform.param_operand").and_then(|marker| marker.int_param("index")));
    for element in option.as_array().unwrap_or_default() {
        operand_markers(element, indices);
    }
}

fn for_each(op: Op<'_>) -> Checked {
    let (arguments, yielded) = (arguments(op.region(0))?.types(), terminator(op.region(0))?.operand_types());
    ensure!(
        arguments.len() == op.operands().len(),
        op,
        "expects the same number of targets as the body has block arguments"
    );
    let are_alike = first_mismatch(arguments, op.operand_types()).is_none();
    ensure!(
        are_alike,
        op,
        "expects co-indexed targets and the body's block arguments to have the same op/value/param type"
    );
    ensure!(
        yielded.len() == op.results().len(),
        op,
        "expects the same number of results as the yield terminator has operands"
    );
    let are_alike = first_mismatch(yielded, op.result_types()).is_none();
    ensure!(are_alike, op, "expects co-indexed results and yield operands to have the same op/value/param type");
    Ok(())
}
