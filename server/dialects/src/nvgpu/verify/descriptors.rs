//! The ops that reach tiles through descriptors: bulk transfers, and the products of a warpgroup.

use super::*;

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("tma.async.load tma.async.store", tensor_transfer);
    rules.ops("tma.create.descriptor", |op| tensor_map(op, op.result(0)).map(drop));
    rules.ops("warpgroup.generate.descriptor", |op| tensor_map(op, op.operand(1)).map(drop));
    rules.ops("warpgroup.mma", warpgroup_product);
}

/// The type that a descriptor or an accumulator wraps.
fn described(value: Value<'_>) -> Checked<Type> {
    value.ty().as_dialect().and_then(|own| own.type_param("tensor").or(own.type_param("fragmented"))).known()
}

/// Checks the descriptor of a tensor map, and gives the type of its tile.
fn tensor_map<'a>(op: Op<'a>, descriptor: Value<'a>) -> Checked<Type> {
    let (own, tile) = (descriptor.ty().as_dialect().known()?, described(descriptor)?);
    let site = || op.plain().on_value(descriptor);
    let is_interleaved = parameter_case(own, "interleave", "TensorMapInterleaveKind").starts_with("interleave");
    ensure!(!is_interleaved, site(), "Interleave options are not supported yet.");
    ensure!(
        is_shared(tile),
        site(),
        "the tensor map descriptor has incorrect address space, it must be shared memory address space."
    );
    let Some(sizes) = tile.static_shape() else { fail!(site(), "the tensor map descriptor must be static shaped") };
    if let Some(size) = sizes.iter().find(|size| !(1..=256).contains(*size)) {
        fail!(site(), "the tensor map descriptor must have dimensions between 1 and 256 but it is {size}");
    }
    let swizzle =
        parameter_case(own, "swizzle", "TensorMapSwizzleKind").trim_matches(|letter: char| !letter.is_ascii_digit());
    if let ([_, .., last], Ok(wanted)) = (sizes, swizzle.parse::<i64>()) {
        let found = last * i64::from(tile.element_or_self().width().known()?) / 8;
        ensure!(
            found == wanted,
            site(),
            "the tensormap descriptor must have last dimension of {wanted} bytes but it is {found} bytes"
        );
    }
    Ok(tile)
}

fn tensor_transfer(op: Op<'_>) -> Checked {
    let (tile, memref) = (tensor_map(op, op.one("tensorMapDescriptor").known()?)?, op.operand(0).ty());
    let site = || op.plain().on_operand(0);
    ensure!(
        tile.element() == memref.element(),
        site(),
        "the element type of tensor map descriptor and memref must be same"
    );
    ensure!(
        is_shared(memref),
        site(),
        "the destination memref has incorrect address space, it must be shared memory address space."
    );
    ensure!(memref.static_shape().is_some(), site(), "the destination memref must be static shaped");
    ensure!(tile.rank() == memref.rank(), site(), "the shape of tensor map descriptor and memref must have same rank");
    ensure!(tile.shape() == memref.shape(), site(), "memref and tensor map shapes mismatch '{tile}' != '{memref}'");
    let count = op.group("coordinates").len();
    ensure!(count <= 5, op.plain(), "Maximum 5 coordinates are supported.");
    ensure!(
        Some(count) == tile.rank(),
        op.plain(),
        "number of coordinates do not match with the rank of tensor descriptor map."
    );
    Ok(())
}

fn warpgroup_product(op: Op<'_>) -> Checked {
    let [a, b, c, d] = [op.operand(0), op.operand(1), op.operand(2), op.result(0)].map(described);
    let (a, b, c) = (a?, b?, c?);
    ensure!(c == d?, op.on_result(0), "type of matrix C and matrix D must be the same");
    let (Some(&[m, k]), Some(&[depth, n]), Some(&[rows, columns])) = (a.shape(), b.shape(), c.shape()) else {
        fail!(op, "has matrices A, B, C and D, they must be 2 dimensional");
    };
    ensure!(k == depth, op, "2nd dim matrix-A ({k})!= 1st dim matrix-B ({depth} )");
    ensure!(m == rows, op, "1st dim matrix-A ( {m} )!= 1st dim matrix-C ( {rows} )");
    ensure!(n == columns, op, "2nd dim matrix-B ( {n} ) != 2nd dim matrix-C ( {columns} )");
    Ok(())
}
