//! The shape of a grid, and the names of results.

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("DimensionList", parse_shape, |printer, arguments| match &integers(arguments.attr(0))[..] {
        [] => printer.text("[]"),
        shape => printer.bare_dimensions(shape),
    });
    result_names!(hooks,
        "shard.all_gather" => "all_gather",
        "shard.all_reduce" => "all_reduce",
        "shard.all_slice" => "all_slice",
        "shard.all_to_all" => "all_to_all",
        "shard.broadcast" => "broadcast",
        "shard.gather" => "gather",
        "shard.grid_shape" => "grid_shape",
        "shard.neighbors_linear_indices" => "down_linear_idx" | "up_linear_idx",
        "shard.process_linear_index" => "proc_linear_idx",
        "shard.process_multi_index" => "proc_linear_idx",
        "shard.recv" => "recv",
        "shard.reduce" => "reduce",
        "shard.reduce_scatter" => "reduce_scatter",
        "shard.scatter" => "scatter",
        "shard.send" => "send",
        "shard.shard" => "sharding_annotated",
        "shard.shard_shape" => "shard_shape",
        "shard.sharding" => "sharding",
        "shard.shift" => "shift",
    );
}

/// `4x?`, or `[]` for no dimensions.
fn parse_shape(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let is_empty = parser.eat("[");
    let shape = if is_empty { parser.expect("]").map(|()| Vec::new()) } else { parser.bare_dimensions() }?;
    if shape.is_empty() && !is_empty {
        return Err(parser
            .error_here("Failed parsing dimension list. Did you mean an empty list? It must be denoted by \"[]\"."));
    }
    parsed.set_attr(0, Attr::int_array(64, shape));
    Ok(())
}
