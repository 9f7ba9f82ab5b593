//! The rules of the ops on tensors.

use ods::Defined;

use crate::{
    checks::{
        slices::{Misfit, Slice},
        *,
    },
    views::tensor::*,
};

pub(crate) fn register(hooks: &mut Hooks) {
    casts(hooks, &[Cast::NAME], |from, to| from.element() == to.element() && verify::compatible_shaped(from, to));
    casts(hooks, &[Bitcast::NAME], |from, to| {
        from.element_or_self().width() == to.element_or_self().width() && verify::compatible_shaped(from, to)
    });
    hooks.op::<Concat>(concat);
    hooks.op::<Empty>(|op| dynamic_sizes(*op, op.result().ty(), &op.dynamic_sizes()));
    hooks.op::<Splat>(|op| dynamic_sizes(*op, op.aggregate().ty(), &op.dynamic_sizes()));
    hooks.op::<Generate>(|op| dynamic_sizes(*op, op.result().ty(), &op.dynamic_extents()));
    hooks.regions::<Generate>(generate_body);
    hooks.op::<Extract>(|op| {
        ensure!(op.indices().len() == rank(op.tensor())?, op, "incorrect number of indices for extract_element");
        Ok(())
    });
    hooks.op::<Insert>(|op| {
        ensure!(op.indices().len() == rank(op.dest())?, op, "incorrect number of indices");
        Ok(())
    });
    hooks.op::<Gather>(|op| {
        selected_dims(*op, "gather", "source", op.source(), op.indices(), &op.gather_dims())?;
        selected_type(*op, "result", op.result(), op.source(), op.indices(), &op.gather_dims())
    });
    hooks.op::<Scatter>(|op| {
        selected_dims(*op, "scatter", "dest", op.dest(), op.indices(), &op.scatter_dims())?;
        ensure!(op.unique(), op, "requires 'unique' attribute to be set");
        selected_type(*op, "source", op.source(), op.dest(), op.indices(), &op.scatter_dims())
    });
    hooks.op::<Reshape>(reshape);
    hooks.op::<ExpandShape>(|op| {
        reshape::output_shape(*op, "dims")?;
        reassociation(*op, op.result().ty(), op.src().ty())
    });
    hooks.op::<CollapseShape>(|op| {
        ensure!(!reshape::reassociation(*op)?.iter().any(Vec::is_empty), op, "reassociation indices must not be empty");
        reassociation(*op, op.src().ty(), op.result().ty())
    });
    hooks.op::<Pad>(pad);
    hooks.regions::<Pad>(pad_body);
    hooks.op::<ExtractSlice>(|op| slice(*op, 1, op.source(), op.result()));
    hooks.op::<InsertSlice>(|op| slice(*op, 2, op.dest(), op.source()));
    hooks.op::<ParallelInsertSlice>(|op| {
        let parent = parent(*op)?;
        let is_parallel = parent.def().known()?.has_trait("InParallelOpInterface");
        ensure!(is_parallel, op.plain(), "expected InParallelOpInterface parent, got:{}", parent.name());
        slice(*op, 2, op.dest(), op.source())
    });
}

fn concat(op: Concat<'_>) -> Checked {
    ensure!(!op.inputs().is_empty(), op, "requires at least one input");
    let (result, wanted) = (op.result().ty(), shape(op.result())?);
    if let Some(input) = op.inputs().find(|input| input.ty().rank() != Some(wanted.len())) {
        fail!(op.on_value(input), "rank of concatenated inputs must match result rank");
    }
    if let Some(input) = op.inputs().find(|input| input.ty().element() != result.element()) {
        fail!(op.on_value(input), "inputs and result element type must match");
    }
    let Some(axis) = position(op.dim(), wanted.len()) else {
        fail!(op.on_attr("dim"), "concatenation dim must be less than the tensor rank");
    };
    let mut inferred = Vec::new();
    for dim in 0..wanted.len() {
        let sizes = op.inputs().types().filter_map(|ty| ty.shape()).map(|shape| shape[dim]);
        let mut known = sizes.clone().filter(|&size| size != DYNAMIC);
        let size = if dim == axis { sizes.fold(0, plus) } else { known.next().unwrap_or(DYNAMIC) };
        let agree = dim == axis || known.all(|other| other == size);
        ensure!(agree, op, "static concatenation size mismatch along non-concatenated dimension {dim}");
        inferred.push(size);
    }
    if !compatible_shapes(&inferred, wanted) {
        let inferred = Type::tensor(&inferred, result.element_or_self());
        let message = format_args!("result type '{result}'does not match inferred shape '{inferred}' static sizes");
        return Err(op.on_result(0).error(message).remedy(ir::Remedy::ResultType(0, inferred)));
    }
    Ok(())
}

fn generate_body(op: Generate<'_>) -> Checked {
    let indices = arguments(op.body())?;
    ensure!(indices.clone().types().all(Type::is_index), op.plain(), "all body arguments must be index");
    ensure!(indices.len() == rank(op.result())?, op.plain(), "must have one body argument per input dimension");
    let yields_element = Yield::cast(terminator(op.body())?).known()?.value().ty() == element(op.result());
    ensure!(yields_element, op, "body must be terminated with a `yield` operation of the tensor element type");
    Ok(())
}

fn selected_dims(op: Op<'_>, verb: &str, noun: &str, whole: Value<'_>, indices: Value<'_>, dims: &[i64]) -> Checked {
    let rank = rank(whole)?;
    ensure!(!dims.is_empty(), op, "{verb}_dims must be non-empty");
    ensure!(dims.len() <= rank, op, "{verb}_dims overflow {noun} rank");
    let fits_indices = shape(indices)?.last() == Some(&(dims.len() as i64));
    ensure!(fits_indices, op, "{verb}_dims length must match the size of last dimension of indices");
    for &dim in dims {
        ensure!(dim >= 0, op, "{verb}_dims value must be non-negative");
        ensure!(dim < rank as i64, op, "{verb}_dims value must be smaller than {noun} rank");
    }
    ensure!(dims.is_sorted_by(|a, b| a < b), op, "{verb}_dims values must be strictly increasing");
    Ok(())
}

/// The selected part has the batch dimensions of the indices, then those of the whole with the indexed ones 1 or gone.
fn selected_type<'a>(
    op: Op<'a>,
    noun: &str,
    part: Value<'a>,
    whole: Value<'_>,
    indices: Value<'_>,
    dims: &[i64],
) -> Checked {
    let (batch, sizes) = (shape(indices)?.split_last().known()?.1, shape(whole)?);
    let [full, reduced] = [Some(1), None].map(|indexed| {
        let rest = (0..).zip(sizes).filter_map(|(dim, &size)| if dims.contains(&dim) { indexed } else { Some(size) });
        whole.ty().with_shape(&batch.iter().copied().chain(rest).collect_vec())
    });
    let ty = part.ty();
    ensure!(
        ty == full || ty == reduced,
        op.on_value(part),
        "{noun} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{ty}')"
    );
    Ok(())
}

fn reshape(op: Reshape<'_>) -> Checked {
    let (source, result) = (op.source().ty(), op.result().ty());
    ensure!(
        source.element() == result.element(),
        op,
        "element types of source and destination tensor types should be the same"
    );
    if let Some((from, to)) = source.element_count().zip(result.element_count()) {
        ensure!(from == to, op, "source and destination tensor should have the same number of elements");
    }
    reshape::shape_operand(*op, "tensor")
}

fn reassociation(op: Op<'_>, expanded: Type, collapsed: Type) -> Checked {
    let (groups, from, to) = (reshape::reassociation(op)?, expanded.shape().known()?, collapsed.shape().known()?);
    ensure!(
        from.len() >= to.len(),
        op,
        "expected the expanded type, '{expanded}' to have a higher (or same) rank than the collapsed type, '{collapsed}'."
    );
    let (rank, count) = (to.len(), groups.len());
    ensure!(rank == count, op, "expected collapsed rank ({rank}) to equal the number of reassociation maps ({count}).");
    let (rank, dims) = (from.len(), groups.iter().flatten().max().map_or(1, |last| last.saturating_add(1)));
    ensure!(
        groups.is_empty() || dims == rank as i64,
        op,
        "expected reassociation map #0 to have size equal to the expanded rank ({rank}), but it is  {dims}."
    );
    let mut next = 0..;
    if let Some(index) = groups.iter().position(|group| group.iter().any(|&dim| Some(dim) != next.next())) {
        fail!(op, "expected reassociation map #{index} to be valid and contiguous.");
    }
    let mut rest = from;
    for (dim, (group, &size)) in groups.iter().zip(to).enumerate() {
        match product(rest.split_off(..group.len()).known()?) {
            wanted if wanted == size => {}
            DYNAMIC => fail!(
                op,
                "expected dimension {dim} of collapsed type to be dynamic since one or more of the corresponding \
                 dimensions in the expanded type is dynamic"
            ),
            wanted => fail!(op, "expected dimension {dim} of collapsed type to be static value of {wanted}"),
        }
    }
    let wanted = || Type::tensor(to, expanded.element_or_self());
    ensure!(
        expanded.element() == collapsed.element(),
        op,
        "expected collapsed type to be '{}', but got '{collapsed}'",
        wanted()
    );
    Ok(())
}

fn pad(op: Pad<'_>) -> Checked {
    let (source, result, low, high) = (op.source().ty(), op.result().ty(), op.static_low(), op.static_high());
    let sizes = shape(op.source())?;
    ensure!(
        low.len() == sizes.len() && high.len() == sizes.len(),
        op.plain(),
        "failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'"
    );
    let inferred =
        itertools::izip!(sizes, low, high).map(|(&size, low, high)| plus(size, plus(low, high))).collect_vec();
    let written = shape(op.result())?;
    if written.len() != inferred.len() || inferred.iter().zip(written).any(|(&a, &b)| a != b && a != DYNAMIC) {
        let inferred = Type::tensor(&inferred, source.element_or_self());
        let message = format_args!("specified type '{result}' does not match the inferred type '{inferred}'");
        return Err(op.plain().on_result(0).error(message).remedy(ir::Remedy::ResultType(0, inferred)));
    }
    Ok(())
}

fn pad_body(op: Pad<'_>) -> Checked {
    let (mut indices, rank) = (arguments(op.region())?, rank(op.result())?);
    ensure!(indices.len() == rank, op.plain(), "expected the block to have {rank} arguments");
    if let Some(odd) = indices.find(|index| !index.ty().is_index()) {
        fail!(op.on_value(odd), "expected block argument {} to be an index", odd.index() + 1);
    }
    let yields_element = Yield::cast(terminator(op.region())?).known()?.value().ty() == element(op.result());
    ensure!(yields_element, op, "expected yield type to match shape element type");
    Ok(())
}

fn slice<'a>(op: Op<'a>, first_group: usize, whole: Value<'a>, part: Value<'a>) -> Checked {
    let shape = shape(whole)?;
    Slice::check_lists(op, first_group, shape.len(), shape.len())?;
    let (slice, site) = (Slice::of(op)?, || op.plain().on_value(part));
    match slice.misfit(element(whole), part.ty()) {
        Some(Misfit::Rank) => fail!(site(), "expected rank to be smaller or equal to the other rank. "),
        Some(Misfit::Sizes) => {
            let wanted = whole.ty().with_shape(&slice.sizes);
            let failure = site()
                .error(format_args!("expected type to be '{wanted}' or a rank-reduced version. (size mismatch) "));
            Err(if part.defining_op() == Some(op) {
                failure.remedy(ir::Remedy::ResultType(0, wanted))
            } else {
                failure
            })
        }
        Some(Misfit::Element) => fail!(site(), "expected element type to be '{}'", element(whole)),
        None => slice.check_bounds(op, shape),
    }
}
