//! The rules of the `linalg` ops.

mod contractions;
mod relayout;
mod structured;

use ods::Defined;

use super::structured::{MEMOIZED_MAPS, payload_type, reduction_loops};
use crate::{checks::*, views::linalg::*};

pub(crate) fn register(hooks: &mut Hooks) {
    structured::register(hooks);
    contractions::register(hooks);
    relayout::register(hooks);
    hooks.op::<Yield>(yielded);
    hooks.op::<Index>(|op| {
        let loops = reduction_loops(enclosing(*op)?).known()?.len();
        ensure!(
            position(op.dim(), loops).is_some(),
            op.on_attr("dim"),
            "expected dim ({}) to be lower than the number of loops ({loops}) of the enclosing LinalgOp",
            op.dim()
        );
        Ok(())
    });
    hooks.op::<Map>(map);
    hooks.op::<Reduce>(reduce);
    hooks.op::<Transpose>(transpose);
    hooks.op::<Broadcast>(broadcast);
    hooks.op::<Softmax>(|op| {
        ensure!(
            verify::compatible_shaped(op.input().ty(), op.output().ty()),
            op.on_operand(1),
            "incompatible output shape"
        );
        ensure!(
            position(op.dimension(), rank(op.input())?).is_some(),
            op.on_attr("dimension"),
            "incorrect dimension specified"
        );
        Ok(())
    });
    hooks.attributes("linalg", |op, name, _| {
        ensure!(
            name == MEMOIZED_MAPS,
            op.plain().on_attr(name),
            "attribute '{name}' not supported by the linalg dialect"
        );
        Ok(())
    });
}

fn enclosing(op: Op<'_>) -> Checked<Op<'_>> {
    let parent = parent(op)?;
    ensure!(
        parent.def().is_some_and(|def| def.has_trait("LinalgOp")),
        op,
        "expected parent op with LinalgOp interface"
    );
    Some(parent).filter(|&parent| ods::is_well_formed(parent)).known()
}

fn yielded(op: Yield<'_>) -> Checked {
    ensure!(parent(*op)?.regions().len() == 1, op, "expected single non-empty parent region");
    let owner = enclosing(*op)?;
    // The body of a fill is implied, so the fill's own failure says it all.
    if owner.name() == Fill::NAME && structured::fill(owner).is_err() {
        return Ok(());
    }
    let inits = ods::operand_group(owner, 1);
    let (count, wanted) = (op.values().len(), inits.len());
    ensure!(
        count == wanted,
        op,
        "expected number of yield values ({count}) to match the number of inits / outs operands of the enclosing LinalgOp ({wanted})"
    );
    if let Some((index, found, wanted)) = calls::first_mismatch(op.operand_types(), inits.types().map(payload_type)) {
        fail!(
            op.on_operand(index),
            "type of yield operand {} ('{found}') doesn't match the element type of the enclosing linalg.generic op ('{wanted}')",
            index + 1
        );
    }
    Ok(())
}

fn map(op: Map<'_>) -> Checked {
    let (arguments, operands) = (arguments(op.mapper())?, op.operands().len());
    let arity = arguments.len();
    ensure!(
        operands == arity,
        op,
        "expects number of operands to match the arity of mapper, but got: {operands} and {arity}"
    );
    if let Some((index, found, wanted)) = calls::first_mismatch(op.inputs().map(element), arguments.types()) {
        fail!(op.on_operand(index), "expected element type of input '{found}' to match bbArg type '{wanted}'");
    }
    let wanted = shape(op.init())?;
    for input in op.inputs() {
        let found = shape(input)?;
        let (a, b) = (found.iter().format(", "), wanted.iter().format(", "));
        ensure!(found == wanted, op.on_value(input), "expected shape of input ({a}) to match shape of output ({b})");
    }
    Ok(())
}

fn reduce(op: Reduce<'_>) -> Checked {
    for (noun, values) in [("input", op.inputs()), ("output", op.inits())] {
        let first = shape(values.first().known()?)?;
        if let Some(index) = values.types().position(|ty| ty.shape() != Some(first)) {
            fail!(
                op,
                "expects all {noun}s to have the same shapes. Shape at {noun}-index {index} is not equal to the shape at {noun}-index 0."
            );
        }
    }
    let (input, init, dims) = (shape(op.operand(0))?, shape(op.inits().first().known()?)?, op.dimensions());
    let are_inside = dims.iter().all(|&dim| position(dim, input.len()).is_some());
    ensure!(
        are_inside,
        op.on_attr("dimensions"),
        "dimensions for reduction should be in the range [0, {}].",
        input.len() as i64 - 1
    );
    let kept = (0..).zip(input).filter(|(dim, _)| !dims.contains(dim)).map(|(_, &size)| size).collect_vec();
    ensure!(
        kept.len() == init.len(),
        op,
        "number of dimensions after reduction {} doesn't match the init rank {}",
        kept.len(),
        init.len()
    );
    let (a, b) = (init.iter().format(", "), kept.iter().format(", "));
    ensure!(kept == init, op, "init dimensions [{a}] doesn't match input dimensions after reduction [{b}]");
    let arguments = arguments(op.combiner())?;
    ensure!(arguments.len() == op.operands().len(), op, "mismatching number of operands and block arguments");
    if let Some((index, found, wanted)) = calls::first_mismatch(op.operands().map(element), arguments.types()) {
        let noun = if index < op.inputs().len() { "input" } else { "output" };
        fail!(
            op.on_operand(index),
            "{noun} element type '{found}' does not match corresponding block argument type '{wanted}'"
        );
    }
    Ok(())
}

fn transpose(op: Transpose<'_>) -> Checked {
    let (order, site) = (op.permutation(), || op.on_attr("permutation"));
    ensure!(is_permutation(&order), site(), "permutation is not valid");
    let (input, init) = (shape(op.input())?, shape(op.init())?);
    let rank = input.len();
    ensure!(rank == init.len(), op, "input rank {rank} does not match init rank {}", init.len());
    ensure!(rank == order.len(), site(), "size of permutation {} does not match the argument rank {rank}", order.len());
    for (dim, (&size, from)) in init.iter().zip(order).enumerate() {
        let wanted = input[from as usize];
        ensure!(
            size == wanted,
            op.on_operand(1),
            "dim(result, {dim}) = {size} doesn't match dim(input, permutation[{dim}]) = {wanted}"
        );
    }
    Ok(())
}

fn broadcast(op: Broadcast<'_>) -> Checked {
    let (input, init, added) = (shape(op.input())?, shape(op.init())?, op.dimensions());
    let (from, count, rank) = (input.len(), added.len(), init.len());
    ensure!(
        from + count == rank,
        op,
        "input rank plus added dimensions does not match init rank. input rank: {from}, dimensions size: {count}, init rank: {rank}"
    );
    if let Some((index, dim)) = added.iter().find_position(|&&dim| position(dim, rank).is_none()) {
        fail!(
            op.on_attr("dimensions"),
            "dimension {index} is out of range. expected range: [0, {}], got: {dim}",
            rank - 1
        );
    }
    let kept = (0..).zip(init).filter(|(dim, _)| !added.contains(dim));
    for (own, (size, (dim, wanted))) in input.iter().zip(kept).enumerate() {
        ensure!(size == wanted, op, "input dim {own} should match init dim {dim}. input: {size}, init: {wanted}");
    }
    Ok(())
}
