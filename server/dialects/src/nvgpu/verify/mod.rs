//! The rules of the `nvgpu` ops that copy and multiply matrices.

mod descriptors;

use crate::{
    checks::{named::*, *},
    gpu::verify::is_shared,
    vector::verify::memory::has_unit_stride,
};

const SHARED: &str = "must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)";
const WARP_SIZE: i64 = 32;

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "nvgpu");
    descriptors::register(rules);
    rules.ops("ldmatrix", load_matrix);
    rules.ops("device_async_copy", async_copy);
    rules.require("mma.sp.sync", "sparsity selector should be 0 or 1", |op| {
        matches!(op.number("sparsitySelector"), Some(0 | 1))
    });
    rules.ops("mma.sync", |op| multiply(op, 1));
    rules.ops("mma.sp.sync", |op| multiply(op, 2));
    rules.ops("rcp", |op| {
        let rounding = op.case("rounding");
        ensure!(
            rounding == "approx" && op.flag("ftz"),
            op,
            "has a limitation. #nvgpu<rcp_rounding_mode {rounding}> or non-ftz is not supported yet."
        );
        Ok(())
    });
}

fn bits(value: Value<'_>) -> Checked<i64> {
    element(value).width().filter(|&width| width > 0).map(i64::from).known()
}

fn load_matrix(op: Op<'_>) -> Checked {
    let bits = bits(op.result(0))?;
    let site = || op.plain();
    ensure!(is_shared(op.operand(0).ty()), site(), "expected nvgpu.ldmatrix srcMemref {SHARED}");
    ensure!(bits <= 32, site(), "nvgpu.ldmatrix works for 32b or lower");
    ensure!(
        op.number("transpose") == Some(0) || bits == 16,
        site(),
        "nvgpu.ldmatrix transpose works only at 16b granularity"
    );
    let &[tiles, per_register] = shape(op.result(0))? else { fail!(site(), "results must be 2 dimensional vector") };
    ensure!(per_register == 32 / bits, site(), "expected vector register shape[1] = {}", 32 / bits);
    ensure!(op.number("numTiles") == Some(tiles), site(), "expected vector register shape[0] and numTiles to match");
    Ok(())
}

fn async_copy(op: Op<'_>) -> Checked {
    let (source, target) = (op.one("src").known()?, op.operand(0));
    let sides = [("source", source, "srcIndices"), ("destination", target, "dstIndices")];
    for (role, memref, _) in sides {
        ensure!(
            has_unit_stride(memref.ty()),
            op.plain().on_value(memref),
            "{role} memref most minor dim must have unit stride"
        );
    }
    ensure!(is_shared(target.ty()), op.plain().on_operand(0), "destination memref {SHARED}");
    ensure!(element(source) == element(target), op.plain(), "source and destination must have the same element type");
    for (role, memref, indices) in sides {
        let (rank, count) = (rank(memref)?, op.group(indices).len());
        ensure!(rank == count, op, "expected {rank} {role} indices, got {count}");
    }
    let (count, bits) = (op.number("dstElements").known()?, bits(target)?);
    let bytes = times(count, bits) / 8;
    let counts = [32, 64, 128].map(|size| size / bits).into_iter().filter(|&count| count > 0).join(", ");
    ensure!(
        matches!(bytes, 4 | 8 | 16),
        op.plain(),
        "Requested copy elements is {count} with width {bits}. But copy elements could be one of {counts}."
    );
    ensure!(
        !op.flag("bypassL1") || bytes == 16,
        op,
        "bypassL1 does not satify alignment for '{}' with destination element {count}. Unset bypassL1, or set destination element to {}",
        target.ty(),
        128 / bits
    );
    Ok(())
}

/// Each thread of a warp holds a share of every fundamental tile. Only one in `sparsity` elements of A is stored.
fn multiply(op: Op<'_>, sparsity: i64) -> Checked {
    let ([m, n, k], bits) = (op.numbers("mmaShape").try_into().ok().known()?, bits(op.operand(0))?);
    let (depth, per_register) = if bits == 64 { (4, 1) } else { (128 / bits, 32 / bits) };
    let (rows, columns, steps) = (m / 8, n / 8, k.checked_div(depth).known()?);
    let matrices = [
        ("A", times(m, k) / sparsity, [times(rows, steps) / sparsity, per_register]),
        ("B", times(k, n), [times(steps, columns), per_register]),
        ("C", times(m, n), [times(rows, columns), 2]),
    ];
    for (value, (name, ..)) in op.operands().zip(matrices) {
        ensure!(rank(value)? == 2, op.plain().on_value(value), "matrix{name} must be 2 dimensional vector");
    }
    for (value, (name, total, _)) in op.operands().zip(matrices) {
        ensure!(
            times(product(shape(value)?), WARP_SIZE) == total,
            op.on_value(value),
            "expected {total} warp-wide matrix {name} elements"
        );
    }
    ensure!(
        !op.flag("tf32Enabled") || (bits == 32 && element(op.operand(0)).is_float()),
        op,
        "expected tf32 tensor cores only for F32 operands"
    );
    for (value, (name, _, wanted)) in op.operands().zip(matrices) {
        ensure!(
            shape(value)? == wanted,
            op.on_value(value),
            "expected matrix {name} to be shaped ({} x {})",
            wanted[0],
            wanted[1]
        );
    }
    Ok(())
}
