//! The ops that make masks, and the one that applies a mask to another op.

use ods::Defined;

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<ConstantMask>(constant_mask);
    hooks.op::<CreateMask>(|op| {
        let (rank, count) = (rank(op.result(0))?, op.operands().len());
        ensure!(rank > 0 || count == 1, op, "must specify exactly one operand for 0-D create_mask");
        ensure!(rank == 0 || count == rank, op, "must specify an operand for each result vector dimension");
        Ok(())
    });
    hooks.op::<Mask>(mask);
}

fn constant_mask(op: ConstantMask<'_>) -> Checked {
    let (dims, sizes, site) = (dims(op.result(0).ty()), op.mask_dim_sizes(), || op.on_attr("mask_dim_sizes"));
    if dims.len() == 0 {
        ensure!(sizes.len() == 1, site().plain(), "array attr must have length 1 for 0-D vectors");
        ensure!(matches!(sizes[0], 0 | 1), site().plain(), "mask dim size must be either 0 or 1 for 0-D vectors");
        return Ok(());
    }
    ensure!(sizes.len() == dims.len(), site(), "must specify array attr of size equal vector result rank");
    for (&set, (size, is_scalable)) in sizes.iter().zip(dims) {
        ensure!((0..=size).contains(&set), site(), "array attr of size out of bounds of vector result dimension size");
        ensure!(
            !is_scalable || set == 0 || set == size,
            site(),
            "only supports 'none set' or 'all set' scalable dimensions"
        );
    }
    ensure!(
        sizes.iter().map(|&set| set == 0).all_equal(),
        site(),
        "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim"
    );
    Ok(())
}

fn mask(op: Mask<'_>) -> Checked {
    let ops = op.mask_region().ops().take(3).collect_vec();
    ops.iter().all(|inner| inner.is_whole()).then_some(()).known()?;
    ensure!(ops.len() <= 2, op, "expects only one operation to mask");
    let Some((last, masked)) = ops.split_last().filter(|(last, _)| last.name() == Yield::NAME) else {
        fail!(op, "expects a terminator within the mask region");
    };
    ensure!(
        last.operands().len() == op.results().len(),
        op,
        "expects number of results to match mask region yielded values"
    );
    let &[masked] = masked else { return Ok(()) };
    ensure!(
        masked.def().known()?.has_trait("MaskableOpInterface"),
        op,
        "expects a MaskableOpInterface within the mask region"
    );
    let results = masked.results();
    ensure!(
        results.len() == op.results().len(),
        op,
        "expects number of results to match maskable operation number of results"
    );
    ensure!(
        results.clone().eq(last.operands().map(Value::resolved)),
        op,
        "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
    );
    ensure!(
        masked.result_types().eq(op.result_types()),
        op,
        "expects result type to match maskable operation result type"
    );
    let wanted = wanted_mask(masked).known()?;
    ensure!(op.mask().ty() == wanted, op.on_operand(0), "expects a '{wanted}' mask for the maskable operation");
    if let Some(passthru) = op.passthru() {
        ensure!(
            masked.name() == Gather::NAME,
            op.on_operand(1),
            "doesn't expect a passthru argument for this maskable operation"
        );
        ensure!(results.types().eq([passthru.ty()]), op.on_operand(1), "expects passthru type to match result type");
    }
    Ok(())
}

fn wanted_mask(op: Op<'_>) -> Option<Type> {
    let transfer = |vector: Value<'_>| {
        crate::vector::syntax::transfer_mask_type(vector.ty(), op.attr("permutation_map")?.as_affine_map()?)
    };
    let like = match op.name().as_str() {
        Reduction::NAME | MultiDimReduction::NAME => op.operands().first()?.ty(),
        OuterProduct::NAME | Gather::NAME => op.results().first()?.ty(),
        Contraction::NAME => vector(
            contract::loop_ranges(Contraction::cast(op)?)?.into_iter().collect::<Option<Vec<_>>>()?,
            Type::int(1),
        ),
        TransferRead::NAME => transfer(op.results().first()?)?,
        TransferWrite::NAME => transfer(op.operands().first()?)?,
        _ => return None,
    };
    like.is_vector().then(|| like.with_element(Type::int(1)))
}
