//! The ops that match and transform structured ops.

use super::*;

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("match.structured", |op| {
        let Ok(current) = arguments(op.region(0))?.types().exactly_one() else {
            fail!(op, "expected one body argument")
        };
        let is_handle = !current.is_int_or_float() && are_same_kind(current, op.operand(0).ty());
        ensure!(is_handle, op, "expected body argument to implement TransformHandleTypeInterface");
        Ok(())
    });
    rules.0.with_trait(Stage::Op, "StructuredOpPredicateOpTrait", |op, _| {
        let matcher = parent(op)?;
        ensure!(
            matcher.name() == "transform.match.structured",
            op,
            "expects parent op to be 'transform.match.structured'"
        );
        let current = op.block().and_then(|block| block.arguments().first()).known()?;
        ensure!(
            op.operands().first().map(Value::resolved) == Some(current),
            op,
            "expected predicate to apply to the surrounding structured op"
        );
        Ok(())
    });
    rules.require(
        "match.structured.body",
        r#"only one of {"reduction_position", "passthrough", "elementwise", "contraction"} is allowed"#,
        |op| at_most_one(op, "reduction_position passthrough elementwise contraction"),
    );
    rules.require(
        "match.structured.dim",
        "cannot request the same dimension to be both parallel and reduction",
        |op| at_most_one(op, "parallel reduction"),
    );
    rules.ops("match.structured.dim", |op| positions(op, "raw_dim_list"));
    let operands = "match.structured.input match.structured.init";
    rules.require(operands, r#""permutation" and "projected_permutation" are mutually exclusive"#, |op| {
        at_most_one(op, "permutation projected_permutation")
    });
    rules.require(operands, "cannot bind multiple inputs/inits to the same value", |op| {
        op.results().is_empty() || op.numbers("raw_position_list").len() <= 1
    });
    rules.ops(operands, |op| positions(op, "raw_position_list"));
    rules.require(
        "match.structured.result",
        "expects either the any/single keyword or the type value handle result type",
        |op| (op.flag("any") || op.flag("single")) != ods::type_implements(op.result(0).ty(), KINDS[1]),
    );
    rules.require("match.structured.result", "'any' and 'single' are mutually exclusive", |op| {
        at_most_one(op, "any single")
    });
    rules.ops("structured.pack_transpose", |op| permutations(op, &["inner_perm", "outer_perm"]));
    rules.ops("structured.pack_greedily", |op| permutations(op, &["matmul_inner_dims_order"]));
    rules.ops("structured.hoist_pad structured.hoist_pad.build_packing_loop_nest", |op| {
        let order = op.numbers("transpose");
        ensure!(
            is_permutation(&order),
            op.on_attr("transpose"),
            "expects transpose to be a permutation, found {order:?}"
        );
        Ok(())
    });
    rules.require(
        "structured.pack_greedily",
        "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero for the matmul strategy",
        |op| {
            let mut sizes = op
                .numbers("static_matmul_packed_sizes")
                .into_iter()
                .zip(op.numbers("matmul_padded_sizes_next_multiple_of"));
            sizes.all(|(packed, padded)| packed == 0 || packed == DYNAMIC || padded == 0)
        },
    );
    rules.require("structured.bufferize_to_allocation", "unsupported memcpy op", |op| {
        op.text("memcpy_op")
            .is_none_or(|name| is_among(name, "bufferization.materialize_in_destination memref.copy linalg.copy"))
    });
    rules.require("structured.bufferize_to_allocation", "unsupported alloc op", |op| {
        op.text("alloc_op").is_none_or(|name| is_among(name, "memref.alloc memref.alloca"))
    });
    rules.require(
        "structured.multitile_sizes structured.continuous_tile_sizes",
        "expects all results type to be the same",
        |op| op.result_types().all_equal(),
    );
    rules.ops("structured.replace", |op| {
        let Ok(replacement) = op.region(0).ops().exactly_one() else { fail!(op, "expected one operation in block") };
        ensure!(replacement.operands().is_empty(), replacement, "expected replacement without operands");
        Ok(())
    });
    rules.ops("structured.vectorize", |op| scalable_sizes(op, "static_vector_sizes", "vector sizes"));
    rules.ops("structured.tile_using_for", |op| scalable_sizes(op, "static_sizes", "sizes"));
    rules.ops("structured.interchange", |op| {
        let order = op.numbers("iterator_interchange");
        ensure!(
            is_permutation(&order),
            op,
            "expects iterator_interchange to be a permutation, found {}",
            order.iter().join(", ")
        );
        Ok(())
    });
    rules.require("structured.split", "expects either a dynamic or a static split point to be provided", |op| {
        (op.number("static_chunk_sizes") == Some(DYNAMIC)) == op.one("dynamic_chunk_sizes").is_some()
    });
    rules.ops("structured.tile_using_for", |op| {
        let (wanted, found) = (tiled_loops(op, "static_sizes"), op.group("loops").len());
        ensure!(
            wanted == found,
            op,
            "expected number of loops to tile ({wanted}) to match number of `loops` results ({found})"
        );
        Ok(())
    });
    rules.ops("structured.fuse", |op| {
        let wanted = if op.flag("use_forall") { 1 } else { tiled_loops(op, "static_tile_sizes") };
        ensure!(wanted == op.group("loops").len(), op, "expects {wanted} loop results");
        Ok(())
    });
    rules.ops("structured.pad", pad);
}

fn at_most_one(op: Op<'_>, attributes: &str) -> bool {
    attributes.split_whitespace().filter(|name| op.flag(name)).count() <= 1
}

fn scalable_sizes(op: Op<'_>, sizes: &str, noun: &str) -> Checked {
    let (count, flags) = (op.numbers(sizes).len(), op.numbers("scalable_sizes").len());
    ensure!(count == flags, op, "expected same number of {noun} ({count}) and scalable sizes ({flags})");
    Ok(())
}

fn tiled_loops(op: Op<'_>, sizes: &str) -> usize {
    op.numbers(sizes).into_iter().filter(|&size| size != 0).count()
}

pub(super) fn positions(op: Op<'_>, list: &str) -> Checked {
    let list = op.numbers(list);
    if op.flag("is_all") {
        ensure!(!op.flag("is_inverted"), op, "cannot request both 'all' and 'inverted' values in the list");
        ensure!(list.is_empty(), op, "cannot both request 'all' and specific values in the list");
    } else {
        ensure!(!list.is_empty(), op, "must request specific values in the list if 'all' is not specified");
    }
    ensure!(list.iter().dedup().count() == list.len(), op, "expected the listed values to be unique");
    Ok(())
}

fn permutations(op: Op<'_>, attributes: &[&str]) -> Checked {
    match attributes.iter().find(|name| !is_permutation(&op.numbers(name))) {
        Some(name) => fail!(op.on_attr(name), "\"{name}\" is not a valid permutation"),
        None => Ok(()),
    }
}

fn pad(op: Op<'_>) -> Checked {
    let (flags, dims) = (op.numbers("nofold_flags"), op.numbers("padding_dimensions"));
    ensure!(
        flags.iter().all(|flag| matches!(flag, 0 | 1)),
        op,
        "expects nofold_flags to contain booleans (0/1), found {flags:?}"
    );
    ensure!(
        dims.iter().all(|&dim| dim >= 0),
        op,
        "expects padding_dimensions to contain positive integers, found {dims:?}"
    );
    let copies = "bufferization.materialize_in_destination linalg.copy none";
    ensure!(
        op.text("copy_back_op").is_none_or(|name| is_among(name, copies)),
        op.on_attr("copy_back_op"),
        "invalid copy_back_op"
    );
    match op.items("transpose_paddings").iter().filter_map(Attr::to_i64s).find(|order| !is_permutation(order)) {
        Some(order) => fail!(op, "expects transpose_paddings to be a permutation, found {order:?}"),
        None => Ok(()),
    }
}
