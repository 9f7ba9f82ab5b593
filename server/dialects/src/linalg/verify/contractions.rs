//! The maps that matrix products and contractions may be given.

use ir::{AffineExpr, AffineMap};

use super::*;
use crate::linalg::structured::{default_maps, indexing_maps};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&[Matmul::NAME], matmul);
    hooks.ops(&[BatchMatmul::NAME, BatchReduceMatmul::NAME], batch_matmul);
    hooks.op::<Contract>(contract);
    hooks.with_trait(Stage::Regions, "ContractionOpInterface", |op, _| contraction(op));
}

fn contraction(op: Op<'_>) -> Checked {
    let is_judged = ods::is_well_formed(op) && op.operands().len() == 3;
    is_judged.then_some(()).known()?;
    let maps = op.attr("indexing_maps").or(op.attr(MEMOIZED_MAPS)).and_then(Attr::as_array).unwrap_or_default();
    let are_projections = maps.iter().filter_map(Attr::as_affine_map).all(AffineMap::is_projected_permutation);
    ensure!(are_projections, op.plain(), "expected indexing maps to be projected permutations");
    let (arguments, body) = (arguments(op.region(0))?, op.region(0));
    let is_understood = !arguments.clone().types().any(Type::is_opaque)
        && body.ops().all(|inner| inner.def().is_some() && inner.is_whole());
    let yielded = terminator(body)?.operands().first().filter(|_| is_understood).known()?;
    ensure!(multiply_add(yielded, arguments).is_some(), op.plain(), "expected add/mul op in the body");
    Ok(())
}

/// Matches the last of three arguments plus the product of the others, apart from casts.
fn multiply_add<'a>(sum: Value<'a>, arguments: Values<'a>) -> Option<()> {
    const RINGS: [(&str, &str); 4] = [
        ("arith.mulf", "arith.addf"),
        ("arith.muli", "arith.addi"),
        ("complex.mul", "complex.add"),
        ("arith.andi", "arith.ori"),
    ];
    let (lhs, rhs, accumulator) = arguments.collect_tuple()?;
    // The other operand of the binary op that takes `one`.
    let beside = |op: Op<'a>, one: Value<'a>| {
        let (a, b) = op.operands().map(before_casts).collect_tuple()?;
        if a == one { Some(b) } else { (b == one).then_some(a) }
    };
    let add = before_casts(sum).defining_op()?;
    let multiply = beside(add, accumulator)?.defining_op()?;
    (beside(multiply, lhs)? == rhs && RINGS.contains(&(multiply.name().as_str(), add.name().as_str()))).then_some(())
}

/// Looks through unary ops. Each must precede the next, as text may have them in a cycle.
fn before_casts(mut value: Value<'_>) -> Value<'_> {
    while let Some(cast) = value.defining_op().filter(|&op| op.operands().len() == 1 && !has_effects(op)) {
        value = cast.operand(0).resolved();
        if value.defining_op().is_some_and(|source| source.block() != cast.block() || !source.is_before(cast)) {
            break;
        }
    }
    value
}

fn written_and_default(op: Op<'_>) -> Checked<(Vec<AffineMap>, Vec<AffineMap>)> {
    indexing_maps(op).zip(default_maps(op.name().as_str())).known()
}

fn uses_only(map: &AffineMap, default: &AffineMap) -> bool {
    map.results().iter().all(|index| default.results().contains(index))
}

fn loops_of(map: &AffineMap) -> Vec<usize> {
    map.results().iter().filter_map(AffineExpr::as_dim).collect()
}

fn matmul(op: Op<'_>) -> Checked {
    let ((maps, defaults), site) = (written_and_default(op)?, || op.on_attr("indexing_maps"));
    for (map, default) in maps.iter().zip(&defaults).take(2) {
        ensure!(uses_only(map, default), site(), "Unexpected dim expression in map result.");
        ensure!(map.num_results() >= 2 || loops_of(map) == [2], site(), "Invalid broadcast requested, should be (d2).");
    }
    Ok(())
}

/// The loops are batch, m, n and k.
fn batch_matmul(op: Op<'_>) -> Checked {
    let ((maps, defaults), site) = (written_and_default(op)?, || op.on_attr("indexing_maps"));
    ensure!(maps.len() == 3, site(), "Indexing_map attribute must have 3 affine maps.");
    for (operand, (map, default)) in maps.iter().zip(&defaults).enumerate() {
        let (count, wanted) = (map.num_results(), default.num_results());
        if operand == 2 {
            ensure!(count == wanted, site(), "expects {wanted} dims, but got ({count}).");
            ensure!(map.results() == default.results(), site(), "Invalid output map result dimension.");
            continue;
        }
        ensure!(
            uses_only(map, default),
            site(),
            "Unexpected result dim expression (outside the set of default result dims)."
        );
        ensure!(count <= 3, site(), "no. of result dim expressions exceeds 3.");
        match (operand, loops_of(map).as_slice()) {
            (_, [3] | [0, 3] | [0, _, _]) | (0, [1, 3]) | (1, [3, 2]) => {}
            (_, [_, _, _]) => fail!(site(), "Invalid batch dimension expression."),
            _ => fail!(site(), "Invalid broadcast requested."),
        }
    }
    Ok(())
}

fn contract(op: Contract<'_>) -> Checked {
    let (maps, site) = (indexing_maps(*op).known()?, || op.plain().on_attr("indexing_maps"));
    let loops = maps.first().known()?.num_dims();
    for (map, ty) in maps.iter().zip(op.operand_types()) {
        ensure!(map.is_projected_permutation(), site(), "provided affine_map is not a projected permutation");
        match ty.rank() {
            Some(rank) if rank != map.num_results() => {
                fail!(site(), "ranks of shaped operand and results of corresponding affine_map differ")
            }
            None if map.num_results() > 0 => {
                fail!(site(), "affine_map specifies shaped access while operand has non-shaped type")
            }
            _ => {}
        }
        ensure!(map.num_dims() == loops, site(), "iteration spaces of provided affine_maps differ");
    }
    let [left, right, output] = maps.as_slice() else { return Ok(()) };
    let uses = (0..loops).map(|dim| (dim, [left, right, output].map(|map| map.uses_dim(dim))));
    for (dim, used) in uses.clone() {
        match used {
            [false, false, false] => fail!(site(), "iteration space dim at index {dim} not used to access any operand"),
            [true, false, false] | [false, true, false] => {
                fail!(
                    site(),
                    "iteration space dim at index {dim} is neither a contracting dim nor of parallel iteration type"
                )
            }
            _ => {}
        }
    }
    let contracts = uses.into_iter().any(|(_, used)| used == [true, true, false]);
    ensure!(contracts, site(), "'indexing_maps' do not specify a contracting dimension");
    Ok(())
}
