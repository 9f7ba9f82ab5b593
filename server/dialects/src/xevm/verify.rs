//! The rules of the `xevm` ops on blocks of matrices.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "xevm");
    rules.require("mma", "type of C operand must match result type", |op| {
        op.one("c").is_none_or(|c| c.ty() == op.result(0).ty())
    });
    rules.require(
        "blockload2d blockprefetch2d blockstore2d",
        "4th operand (base pitch) should be >= 2nd operand (base width)",
        |op| literal_int(op.operand(1)).zip(literal_int(op.operand(3))).is_none_or(|(width, pitch)| pitch >= width),
    );
    rules.ops("blockload2d", |op| {
        const LANES: i64 = 16;
        let found = times(product(shape(op.result(0))?), element(op.result(0)).width().known()?.into());
        let factors =
            ["elem_size_in_bits", "tile_height", "tile_width", "v_blocks"].map(|name| op.number(name).unwrap_or(1));
        let wanted = product(&factors) / LANES;
        ensure!(
            found == wanted,
            op.on_result(0),
            "result size of {found} bits does not match the expected size of {wanted} bits"
        );
        let is_one = op.number("transpose") == Some(0) || op.number("pack_register") == Some(0);
        ensure!(is_one, op, "transpose and pack_register are mutually exclusive");
        Ok(())
    });
    rules.require("blockstore2d", "expecting tile_height to be between 1 and 8", |op| {
        matches!(op.number("tile_height"), Some(1..=8))
    });
    rules.ops("blockstore2d", |op| {
        let (least, most) = match op.number("elem_size_in_bits").known()? {
            8 => (4, 64),
            16 => (2, 32),
            32 => (1, 16),
            64 => (1, 8),
            _ => fail!(op, "expecting elem_size_in_bits to be 8, 16, 32, or 64"),
        };
        let fits = (least..=most).contains(&op.number("tile_width").known()?);
        ensure!(fits, op.on_attr("tile_width"), "expecting tile_width to be between {least} and {most}");
        Ok(())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("xevm.target", crate::gpu::verify::target);
}
