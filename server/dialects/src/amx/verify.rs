//! The sizes of `amx` tiles, and the indices of the ops that move them.

use crate::checks::{named::*, *};

const MAX_ROWS: i64 = 16;
const MAX_ROW_BITS: i64 = 512;

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "amx");
    rules.ops("tile_load tile_store", |op| {
        let rank = rank(op.operand(0))?;
        ensure!(op.group("indices").len() == rank, op, "requires {rank} indices");
        Ok(())
    });
    rules.ops("tile_load tile_store tile_zero tile_mulf tile_muli", |op| {
        for tile in op.operand_types().chain(op.result_types()).filter_map(|ty| ty.as_named("amx.tile")) {
            let [rows, columns] = tile.param("shape").and_then(|shape| shape.to_i64s()?.try_into().ok()).known()?;
            let bits = times(columns, tile.type_param("elementType").and_then(Type::width).known()?.into());
            ensure!(rows <= MAX_ROWS, op, "bad row height: {rows}");
            ensure!(bits <= MAX_ROW_BITS && bits % 32 == 0, op, "bad column width: {}", bits / 8);
        }
        Ok(())
    });
}
