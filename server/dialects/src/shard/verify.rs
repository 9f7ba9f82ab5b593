//! The rules of device grids, and of the ops that name their axes.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "shard");
    rules.ops("grid", |op| {
        let sizes = op.numbers("shape");
        let site = || op.on_attr("shape");
        ensure!(!sizes.is_empty(), site(), "rank of grid is expected to be a positive integer");
        let are_sizes = sizes.iter().all(|&size| size >= 0 || size == DYNAMIC);
        ensure!(are_sizes, site(), "dimension size of a grid is expected to be non-negative or dynamic");
        Ok(())
    });
    rules.require("sharding", "halo sizes and shard offsets are mutually exclusive", |op| {
        op.numbers("static_halo_sizes").is_empty() || op.numbers("static_sharded_dims_offsets").is_empty()
    });
    rules.symbols(
        "all_gather all_reduce all_slice all_to_all broadcast gather grid_shape process_linear_index process_multi_index \
         recv reduce reduce_scatter scatter send sharding shift update_halo",
        grid_axes,
    );
}

fn grid_axes(op: Op<'_>) -> Checked {
    let name = op.text("grid").known()?;
    let Some(grid) = symbol_of(op, op.attr("grid").known()?, "shard.grid")? else {
        fail!(op.plain().coded(Code::UndefinedSymbol).on_attr("grid"), "Undefined required grid symbol \"{name}\".");
    };
    let (axes, rank) = ([op.numbers("grid_axes"), op.numbers("axes")].concat(), grid.numbers("shape").len());
    ensure!(axes.iter().all_unique(), op.plain(), "Grid axes contains duplicate elements.");
    match axes.into_iter().find(|&axis| position(axis, rank).is_none()) {
        Some(axis) => fail!(
            op.plain(),
            "0-based grid axis index {axis} is out of bounds. The referenced grid \"{name}\" is of rank {rank}."
        ),
        None => Ok(()),
    }
}
