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
        for (rows, bits) in op.operand_types().chain(op.result_types()).filter_map(tile) {
            ensure!(rows <= MAX_ROWS, op, "bad row height: {rows}");
            ensure!(bits <= MAX_ROW_BITS && bits % 32 == 0, op, "bad column width: {}", bits / 8);
        }
        Ok(())
    });
    // The factors pack their elements into words of 32 bits.
    rules.ops("tile_mulf tile_muli", |op| {
        let in_words = op.operand_types().filter_map(tile).map(|(rows, bits)| (rows, bits / 32));
        let ((m, k), (depth, n), (rows, columns)) = in_words.collect_tuple().known()?;
        ensure!((m, n, k) == (rows, columns, depth), op, "bad mult shape: {rows} x {columns} x {k}");
        Ok(())
    });
}

/// The number of rows of a tile, and the bits in each.
fn tile(ty: Type) -> Option<(i64, i64)> {
    let tile = ty.as_named("amx.tile")?;
    let [rows, columns] = tile.param("shape")?.to_i64s()?.try_into().ok()?;
    Some((rows, times(columns, tile.type_param("elementType")?.width()?.into())))
}
