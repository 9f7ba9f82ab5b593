//! The rules of the `tosa` ops, by the chapters of the specification.

mod control;
mod elementwise;
mod layout;
mod scaled;
mod windows;

use ods::Defined;

use super::shapes::result_shape;
use crate::{checks::*, views::tosa::*};

const REDUCTIONS: [&str; 6] =
    [ReduceAll::NAME, ReduceAny::NAME, ReduceMax::NAME, ReduceMin::NAME, ReduceProduct::NAME, ReduceSum::NAME];

pub(crate) fn register(hooks: &mut Hooks) {
    control::register(hooks);
    elementwise::register(hooks);
    layout::register(hooks);
    scaled::register(hooks);
    windows::register(hooks);
    hooks.ops(&REDUCTIONS, reduction);
    hooks.op::<ArgMax>(argmax);
    hooks.op::<Const>(constant);
    let inferring = [&REDUCTIONS[..], &[Concat::NAME, Equal::NAME, Reshape::NAME]].concat();
    hooks.interface(Stage::Regions, "InferTypeOpInterface", &inferring, inferred_result);

    hooks.with_trait(Stage::Op, "TosaResolvableShapeOperands", |op, _| resolvable_shapes(op));
    hooks.with_trait(Stage::Op, "TosaShapeOperatorWithSameRanks", |op, _| {
        let mut ranks = op.operands().map(shape_rank);
        let first = ranks.next().known()??;
        ensure!(ranks.flatten().all(|rank| rank == first), op, "operands don't have matching ranks");
        ensure!(
            op.results().flat_map(shape_rank).all(|rank| rank == first),
            op,
            "result shape has different rank than operands"
        );
        Ok(())
    });
    hooks.op::<ConstShape>(const_shape);
    hooks.op::<Dim>(dim);
    hooks.op::<ConcatShape>(|op| {
        let (sum, rank) = (op.input().map(shape_rank).sum::<Checked<i64>>()?, shape_rank(op.output())?);
        ensure!(
            sum == rank,
            op,
            "requires output shape rank to be equal to the sum of the input shape ranks ({sum}), got {rank}"
        );
        Ok(())
    });
    hooks.op::<SliceShape>(slice_shape);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("tosa.isa_tosa_shape_type", |x| x[0].as_type().map(|ty| ty.as_named("tosa.shape").is_some()).into());
    hooks.verify_type("tosa.shape", |shape| match shape.int_param("rank") {
        Some(rank @ ..0) => {
            Err(ir::Failure::new(Code::InvalidType, format_args!("invalid rank (must be >= 0): {rank}")))
        }
        _ => Ok(()),
    });
}

/// The element type, or the integer type that stores a quantized one.
fn storage(value: Value<'_>) -> Type {
    let element = element(value);
    let Some(quantized) = element.as_dialect() else { return element };
    match (quantized.type_param("storageType").and_then(Type::width), quantized.int_param("isSigned")) {
        (Some(width), Some(0)) => Type::integer(width, ir::Signedness::Unsigned),
        (Some(width), _) => Type::int(width),
        _ => element,
    }
}

fn is_integer(ty: Type, width: u32) -> bool {
    ty.is_integer() && ty.width() == Some(width)
}

/// The size of one dimension, which is dynamic if the rank is unknown.
fn size(value: Value<'_>, dim: usize) -> i64 {
    value.ty().shape().and_then(|shape| shape.get(dim).copied()).unwrap_or(DYNAMIC)
}

fn same_elements<'a>(op: Op<'a>, input: Value<'a>, output: Value<'a>) -> Checked {
    let (a, b) = (element(input), element(output));
    if a != b {
        let failure = op
            .on_value(output)
            .error(format_args!("expect input and output to have same element type, got '{a}' and '{b}'"));
        let is_result = output.defining_op() == Some(op);
        return Err(if is_result {
            failure.remedy(ir::Remedy::ResultType(output.index(), output.ty().with_element(a)))
        } else {
            failure
        });
    }
    Ok(())
}

fn zero_point_type<'a>(op: Op<'a>, name: &str, value: Value<'a>, zero_point: Value<'a>) -> Checked {
    let (a, b) = (storage(value), storage(zero_point));
    ensure!(
        a == b,
        op.on_value(zero_point),
        "expect both {name} and its zero point are the same element type, got '{a}' and '{b}'"
    );
    Ok(())
}

/// The first element of a constant, as a signed number. Any float but zero counts as -1.
fn first_element(value: Value<'_>) -> Option<i64> {
    let literal = value.literal()?;
    let elements = literal.as_dense().filter(|elements| !elements.is_empty())?;
    match literal.ty()?.element()?.float_kind() {
        Some(kind) => Some(-i64::from(elements.float(0, kind).to_f64() != 0.0)),
        None => elements.int(0).to_i64(),
    }
}

fn zero_point_value<'a>(op: Op<'a>, name: &str, zero_point: Value<'a>) -> Checked {
    ensure!(
        is_integer(element(zero_point), 8) || first_element(zero_point).is_none_or(|value| value == 0),
        op.on_value(zero_point),
        "{name} zero point must be zero for non-int8 integer types"
    );
    Ok(())
}

fn sizes(list: &[i64]) -> String {
    list.iter().join(", ")
}

fn shape_rank(value: Value<'_>) -> Checked<i64> {
    value.ty().as_named("tosa.shape").and_then(|shape| shape.int_param("rank")).known()
}

/// The extents of a shape that a `tosa.const_shape` gives.
fn extents(value: Value<'_>) -> Option<Vec<i64>> {
    value.literal()?.to_i64s()
}

fn resolvable_shapes(op: Op<'_>) -> Checked {
    for shape in op.operands().filter(|value| value.ty().as_named("tosa.shape").is_some() && !value.is_placeholder()) {
        let is_resolvable = |source: Op<'_>| source.def().is_none_or(|def| def.has_trait("TosaShapeOperator"));
        ensure!(
            shape.defining_op().is_some_and(is_resolvable),
            op.on_value(shape),
            "shape operand is not compile time resolvable"
        );
    }
    Ok(())
}

fn inferred_result(op: Op<'_>) -> Checked {
    let (written, input) = (op.result(0).ty(), op.operands().first().known()?);
    let element = if op.name() == Equal::NAME { Type::int(1) } else { element(input) };
    let shape = result_shape(op);
    let fits = shape.as_deref().zip(written.shape()).is_none_or(|(a, b)| compatible_shapes(a, b));
    if fits && written.element() == Some(element) {
        return Ok(());
    }
    let inferred = shape.map_or_else(|| Type::unranked_tensor(element), |shape| Type::tensor(&shape, element));
    let message =
        format_args!("inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{written}'");
    Err(op.coded(Code::InferredType).on_result(0).error(message).remedy(ir::Remedy::ResultType(0, inferred)))
}

fn reduction(op: Op<'_>) -> Checked {
    let (axis, site) = (op.attr("axis").and_then(Attr::as_i64).known()?, || op.on_attr("axis"));
    ensure!(axis >= 0, site(), "reduce axis must not be negative");
    let is_inside = |rank: usize| axis < rank.max(1) as i64;
    let input_rank = op.operand(0).ty().rank();
    if let Some(rank) = input_rank {
        ensure!(is_inside(rank), site(), "expect input tensor rank ({rank}) to be larger than reduce axis ({axis})");
    }
    let rank = rank(op.result(0))?;
    ensure!(
        input_rank.is_none_or(|own| own == rank),
        op.on_result(0),
        "expect output tensor rank to be equal to input tensor rank"
    );
    ensure!(is_inside(rank), site(), "expect output tensor rank ({rank}) to be larger than reduce axis ({axis})");
    let reduced = size(op.result(0), axis as usize);
    ensure!(compatible_dims(reduced, 1), op.on_result(0), "expect reduced dimension size to be 1, got {reduced}");
    Ok(())
}

fn argmax(op: ArgMax<'_>) -> Checked {
    ensure!(element(op.output()).is_int_or_index(), op.on_result(0), "result tensor is not of integer type");
    let mut wanted = shape(op.input())?.to_vec();
    let Some(axis) = position(op.axis(), wanted.len()) else {
        fail!(op.on_attr("axis"), "specified axis is outside the rank of the tensor");
    };
    wanted.remove(axis);
    let found = shape(op.output())?;
    ensure!(
        compatible_shapes(&wanted, found),
        op.on_result(0),
        "expected output shape '{}', got '{}'",
        sizes(&wanted),
        sizes(found)
    );
    Ok(())
}

fn constant(op: Const<'_>) -> Checked {
    let own = op.values().ty().known()?;
    ensure!(own.is_tensor(), op.on_attr("values"), "expected tensors for attr/result type");
    let (own, result) = (own.element_or_self(), element(op.output()));
    let is_storage =
        result.as_dialect().is_some_and(|ty| own == storage(op.output()) || ty.type_param("storageType") == Some(own));
    ensure!(own == result || is_storage, op.on_result(0), "expected same attr/result element types");
    Ok(())
}

fn const_shape(op: ConstShape<'_>) -> Checked {
    let (values, rank) = (op.values().ty().and_then(Type::shape).known()?, shape_rank(op.output())?);
    let &[count] = values else { fail!(op.on_attr("values"), "expect elements in attribute values with rank 1") };
    ensure!(
        count == rank || (count, rank) == (1, 0),
        op.on_attr("values"),
        "expect number of elements in attribute values ({count}) to be equal to the rank ({rank}) for the result shape type"
    );
    Ok(())
}

fn dim(op: Dim<'_>) -> Checked {
    let count = shape_rank(op.output())?;
    ensure!(count == 1, op.on_result(0), "expect output shape type to contain one element, got '{}'", op.output().ty());
    let (rank, axis) = (rank(op.input1())?, op.axis());
    ensure!(
        position(axis, rank).is_some(),
        op.on_attr("axis"),
        "expect axis to be in the range [0, {rank}), got {axis}"
    );
    Ok(())
}

fn slice_shape(op: SliceShape<'_>) -> Checked {
    let start = first_element(op.start());
    if let Some(start @ ..0) = start {
        fail!(op.on_operand(1), "expected non-negative start index, got {start}");
    }
    let (size, rank, input) = (first_element(op.size()).known()?, shape_rank(op.output())?, shape_rank(op.input())?);
    ensure!(size > 0, op.on_operand(2), "expected positive size, got {size}");
    ensure!(
        size == rank,
        op.on_result(0),
        "expected output type size to be equal to size attribute, got {rank} vs {size}"
    );
    let end = start.known()?.saturating_add(size);
    ensure!(
        end <= input,
        op,
        "expected start + size to be less than or equal to input shape rank ({input}), got {end}"
    );
    Ok(())
}
