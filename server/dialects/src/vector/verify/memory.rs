//! The ops that move vectors from and to memrefs and tensors.

use ir::AffineMap;

use super::*;
use crate::memref::layout::{Strided, has_foreign_layout};
use crate::vector::syntax::transfer_mask_type;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Load>(|op| plain_access(*op, op.base(), op.indices(), op.result()));
    hooks.op::<Store>(|op| plain_access(*op, op.base(), op.indices(), op.value_to_store()));
    hooks.op::<MaskedLoad>(|op| masked_access(*op, op.base(), op.indices(), op.mask(), op.result()));
    hooks.op::<ExpandLoad>(|op| masked_access(*op, op.base(), op.indices(), op.mask(), op.result()));
    hooks.op::<MaskedStore>(|op| masked_access(*op, op.base(), op.indices(), op.mask(), op.value_to_store()));
    hooks.op::<CompressStore>(|op| masked_access(*op, op.base(), op.indices(), op.mask(), op.value_to_store()));
    hooks.op::<Gather>(|op| indexed_access(*op, op.offsets(), op.indices(), op.mask(), op.result()));
    hooks.op::<Scatter>(|op| indexed_access(*op, op.offsets(), op.indices(), op.mask(), op.value_to_store()));
    hooks.op::<TransferRead>(transfer_read);
    hooks.op::<TransferWrite>(transfer_write);
    destinations(hooks, &[TransferWrite::NAME], 1);
    hooks.op::<TypeCast>(type_cast);
}

/// Whether the innermost dimension is contiguous, or may be.
pub(crate) fn has_unit_stride(ty: Type) -> bool {
    has_foreign_layout(ty)
        || Strided::of(ty).is_some_and(|layout| layout.strides.last().is_none_or(|&stride| stride == 1))
}

/// How messages name the vector that an op loads or stores.
fn role(op: Op<'_>, vector: Value<'_>) -> &'static str {
    if vector.defining_op() == Some(op) { "result" } else { "valueToStore" }
}

fn index_count(op: Op<'_>, base: Value<'_>, indices: &Values<'_>) -> Checked {
    let rank = rank(base)?;
    ensure!(indices.len() == rank, op, "requires {rank} indices");
    Ok(())
}

fn plain_access<'a>(op: Op<'a>, base: Value<'a>, indices: Values<'a>, vector: Value<'a>) -> Checked {
    let (ty, role) = (vector.ty(), role(op, vector));
    let is_one_element = !ty.is_scalable() && ty.element_count() == Some(1);
    ensure!(
        is_one_element || has_unit_stride(base.ty()),
        op.on_value(base),
        "most minor memref dim must have unit stride"
    );
    if base.ty().rank() < ty.rank() {
        let (memref, vector) =
            if role == "result" { ("destination", "result vector") } else { ("source", "vector to store") };
        fail!(op.on_value(base), "{memref} memref has lower rank than the {vector}");
    }
    let stored = element(base);
    ensure!(
        !stored.is_vector() || stored == ty,
        op.on_value(vector),
        "base memref and {role} vector types should match"
    );
    let plural = if role == "result" { "s" } else { "" };
    ensure!(
        stored.element_or_self() == element(vector),
        op.on_value(vector),
        "base and {role} element type{plural} should match"
    );
    index_count(op, base, &indices)
}

fn base_and_indices<'a>(op: Op<'a>, base: Value<'a>, indices: &Values<'a>, vector: Value<'a>) -> Checked {
    ensure!(
        element(base) == element(vector),
        op.on_value(vector),
        "base and {} element type should match",
        role(op, vector)
    );
    index_count(op, base, indices)
}

/// The last operand of a load gives the elements that are masked off.
fn pass_thru(op: Op<'_>, vector: Value<'_>) -> Checked {
    let last = op.operands().len() - 1;
    ensure!(
        op.operand(last).ty() == vector.ty(),
        op.on_operand(last),
        "expected pass_thru of same type as result type"
    );
    Ok(())
}

fn masked_access<'a>(op: Op<'a>, base: Value<'a>, indices: Values<'a>, mask: Value<'a>, vector: Value<'a>) -> Checked {
    base_and_indices(op, base, &indices, vector)?;
    let (role, own, masked) = (role(op, vector), shape(vector)?, shape(mask)?);
    if matches!(op.name().as_str(), ExpandLoad::NAME | CompressStore::NAME) {
        ensure!(own.first() == masked.first(), op.on_value(mask), "expected {role} dim to match mask dim");
    } else {
        ensure!(own == masked, op.on_value(mask), "expected {role} shape to match mask shape");
    }
    pass_thru(op, vector)
}

fn indexed_access<'a>(
    op: Op<'a>,
    offsets: Values<'a>,
    indices: Value<'a>,
    mask: Value<'a>,
    vector: Value<'a>,
) -> Checked {
    let base = op.operand(0);
    ensure!(
        base.ty().is_ranked_memref() || base.ty().is_ranked_tensor(),
        op.on_operand(0),
        "requires base to be a memref or ranked tensor type"
    );
    base_and_indices(op, base, &offsets, vector)?;
    for (name, other) in [("indices", indices), ("mask", mask)] {
        ensure!(
            shape(vector)? == shape(other)?,
            op.on_value(other),
            "expected {} dim to match {name} dim",
            role(op, vector)
        );
    }
    pass_thru(op, vector)
}

fn transfer_read(op: TransferRead<'_>) -> Checked {
    index_count(*op, op.base(), &op.indices())?;
    transfer(*op, op.base(), op.vector(), op.mask(), op.permutation_map(), op.in_bounds())?;
    let (stored, padding, site) = (element(op.base()), op.padding().ty(), || op.on_value(op.padding()));
    if stored.is_vector() {
        ensure!(stored == padding, site(), "requires source element type and padding type to match.");
    } else {
        ensure!(
            !padding.is_shaped() && padding.complex_element().is_none(),
            site(),
            "requires valid padding vector elemental type"
        );
        ensure!(stored == padding, site(), "requires formal padding and source of the same elemental type");
    }
    permutation(*op, op.permutation_map())
}

fn transfer_write(op: TransferWrite<'_>) -> Checked {
    index_count(*op, op.base(), &op.indices())?;
    let broadcasts = op.permutation_map().results().iter().any(|index| index.as_constant() == Some(0));
    ensure!(!broadcasts, op.on_attr("permutation_map"), "should not have broadcast dimensions");
    transfer(*op, op.base(), op.value_to_store(), op.mask(), op.permutation_map(), op.in_bounds())?;
    permutation(*op, op.permutation_map())
}

fn transfer<'a>(
    op: Op<'a>,
    base: Value<'a>,
    vector: Value<'a>,
    mask: Option<Value<'a>>,
    map: &AffineMap,
    in_bounds: &[Attr],
) -> Checked {
    ensure!(
        !op.attrs().contains("masked"),
        op.on_attr("masked"),
        "masked attribute has been removed. Use in_bounds instead."
    );
    let (ty, stored, site) = (vector.ty(), element(base), || op.on_attr("permutation_map"));
    ensure!(
        base.ty().is_ranked_memref() || base.ty().is_ranked_tensor(),
        op.on_value(base),
        "requires source to be a memref or ranked tensor type"
    );
    let minor_bits = |ty: Type| {
        Some(times(ty.element_or_self().storage_width()?.into(), dims(ty).next_back().map_or(1, |dim| dim.0)))
    };
    if let Some((whole, part @ 1..)) = minor_bits(ty).zip(minor_bits(stored)) {
        let unit = if stored.is_vector() { "minor 1-D vector of the source" } else { "source element type" };
        ensure!(
            whole % part == 0,
            op,
            "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the {unit}"
        );
    }
    let Some(outer_rank) = dims(ty).len().checked_sub(dims(stored).len()) else {
        fail!(op, "requires source vector element and vector result ranks to match.");
    };
    ensure!(
        map.num_results() == outer_rank,
        site(),
        "requires a permutation_map with result dims of the same rank as the vector type"
    );
    ensure!(mask.is_none() || !stored.is_vector(), op, "does not support masks with vector element type");
    ensure!(map.num_symbols() == 0, site(), "requires permutation_map without symbols");
    ensure!(
        map.num_inputs() == rank(base)?,
        site(),
        "requires a permutation_map with input dims of the same rank as the source type"
    );
    if let Some((mask, wanted)) = mask.zip(transfer_mask_type(ty, map)) {
        ensure!(
            mask.ty() == wanted,
            op.on_value(mask),
            "inferred mask type ('{wanted}') and mask operand type ('{}') don't match",
            mask.ty()
        );
    }
    ensure!(
        in_bounds.len() == outer_rank,
        op.on_attr("in_bounds"),
        "expects the in_bounds attr of same rank as permutation_map results: affine_map<{map}> vs inBounds of size: {}",
        in_bounds.len()
    );
    Ok(())
}

fn permutation(op: Op<'_>, map: &AffineMap) -> Checked {
    let site = || op.on_attr("permutation_map");
    ensure!(
        map.results().iter().all(|index| index.as_dim().is_some() || index.as_constant() == Some(0)),
        site(),
        "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)"
    );
    let are_distinct = map.results().iter().filter_map(ir::AffineExpr::as_dim).all_unique();
    ensure!(
        are_distinct,
        site(),
        "requires a permutation_map that is a permutation (found one dim used more than once)"
    );
    Ok(())
}

fn type_cast(op: TypeCast<'_>) -> Checked {
    let (source, result) = (op.memref().ty(), op.result().ty());
    let is_contiguous = source.layout().is_none() || Strided::of(source) == source.shape().map(Strided::contiguous);
    ensure!(is_contiguous, op.on_operand(0), "expects operand to be a memref with identity layout");
    ensure!(result.layout().is_none(), op.on_result(0), "expects result to be a memref with identity layout");
    ensure!(source.memory_space() == result.memory_space(), op.on_result(0), "expects result in same memory space");
    let scalar = |ty: Type| ty.element_or_self().element_or_self();
    ensure!(
        scalar(source) == scalar(result),
        op.on_result(0),
        "expects result and operand with same underlying scalar type: '{result}'"
    );
    let sizes = |ty: Type| [ty.shape(), ty.element_or_self().shape()].into_iter().flatten().flatten();
    ensure!(
        sizes(source).eq(sizes(result)),
        op.on_result(0),
        "expects concatenated result and operand shapes to be equal: '{result}'"
    );
    Ok(())
}
