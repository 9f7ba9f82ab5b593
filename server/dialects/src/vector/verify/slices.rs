//! The ops that extract and insert parts of vectors.

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Extract>(extract);
    hooks.op::<Insert>(insert);
    hooks.op::<ExtractStridedSlice>(extract_slice);
    hooks.op::<InsertStridedSlice>(insert_slice);
}

/// The first index, counted from 1, that is neither dynamic, poison nor inside the shape.
fn stray_index(position: &[i64], shape: &[i64]) -> Option<usize> {
    position
        .iter()
        .zip(shape)
        .position(|(&index, &size)| index != DYNAMIC && !(-1..size).contains(&index))
        .map(|at| at + 1)
}

fn extract(op: Extract<'_>) -> Checked {
    let (position, shape, site) = (op.static_position(), shape(op.source())?, || op.on_attr("static_position"));
    let is_rankless = op.result().ty().is_vector() && op.result().ty().rank() == Some(0);
    ensure!(!is_rankless, op.plain().on_result(0), "expected a scalar instead of a 0-d vector as the result type");
    ensure!(
        dynamic_count(&position) == op.dynamic_position().len(),
        op,
        "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this can \
         only happen due to an incorrect fold/rewrite"
    );
    ensure!(position.len() <= shape.len(), site(), "expected position attribute of rank no greater than vector rank");
    if let Some(at) = stray_index(&position, shape) {
        fail!(
            site(),
            "expected position attribute #{at} to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)"
        );
    }
    Ok(())
}

fn insert(op: Insert<'_>) -> Checked {
    let (position, shape, site) = (op.static_position(), shape(op.dest())?, || op.on_attr("static_position"));
    let source = op.value_to_store().ty();
    let source_rank = source.rank().filter(|_| source.is_vector());
    ensure!(
        source_rank != Some(0),
        op.plain().on_operand(0),
        "expected a scalar instead of a 0-d vector as the source operand"
    );
    let Some(rest) = shape.len().checked_sub(position.len()) else {
        fail!(site(), "expected position attribute of rank no greater than dest vector rank");
    };
    match source_rank {
        Some(rank) if rank != rest => {
            fail!(site(), "expected position attribute rank + source rank to match dest vector rank")
        }
        None if rest != 0 => fail!(site(), "expected position attribute rank to match the dest vector rank"),
        _ => {}
    }
    if let Some(at) = stray_index(&position, shape) {
        fail!(
            site(),
            "expected position attribute #{at} to be a non-negative integer smaller than the corresponding dest vector dimension"
        );
    }
    Ok(())
}

fn list(op: Op<'_>, name: &str) -> Checked<Vec<i64>> {
    op.attr(name).and_then(Attr::to_i64s).known()
}

/// Each value lies from `least` up to, but without, `least` plus the size of its dimension.
fn confined(op: Op<'_>, name: &str, values: impl IntoIterator<Item = i64>, shape: &[i64], least: i64) -> Checked {
    for (dim, (value, &size)) in values.into_iter().zip(shape).enumerate() {
        let end = plus(least, size);
        ensure!(
            (least..end).contains(&value),
            op,
            "expected {name} dimension {dim} to be confined to [{least}, {end})"
        );
    }
    Ok(())
}

fn unit_strides(op: Op<'_>, strides: &[i64], end: i64) -> Checked {
    ensure!(
        strides.iter().all(|&stride| stride == 1),
        op.on_attr("strides"),
        "expected strides to be confined to [1, {end})"
    );
    Ok(())
}

fn whole_if_scalable(op: Op<'_>, index: usize, (size, is_scalable): Dim, taken: i64) -> Checked {
    ensure!(
        !is_scalable || taken == size,
        op,
        "expected size at idx={index} to match the corresponding base size from the input vector ({taken} vs {size})"
    );
    Ok(())
}

fn extract_slice(op: ExtractStridedSlice<'_>) -> Checked {
    let (offsets, sizes, strides) = (list(*op, "offsets")?, list(*op, "sizes")?, list(*op, "strides")?);
    let (source, shape) = (op.source().ty(), shape(op.source())?);
    let count = offsets.len();
    ensure!(
        count == sizes.len() && count == strides.len(),
        op,
        "expected offsets, sizes and strides attributes of same size"
    );
    ensure!(
        count <= shape.len(),
        op.on_attr("offsets"),
        "expected offsets attribute of rank no greater than vector rank"
    );
    confined(*op, "offsets", offsets.iter().copied(), shape, 0)?;
    confined(*op, "sizes", sizes.iter().copied(), shape, 1)?;
    unit_strides(*op, &strides, 2)?;
    confined(*op, "sum(offsets, sizes)", offsets.iter().zip(&sizes).map(|(&a, &b)| plus(a, b)), shape, 1)?;
    let wanted = source.with_shape(&[&sizes, &shape[count..]].concat());
    if op.result(0).ty() != wanted {
        let failure = op.on_result(0).error(format_args!("expected result type to be '{wanted}'"));
        return Err(failure.remedy(ir::Remedy::ResultType(0, wanted)));
    }
    dims(source).zip(sizes).enumerate().try_for_each(|(index, (dim, taken))| whole_if_scalable(*op, index, dim, taken))
}

fn insert_slice(op: InsertStridedSlice<'_>) -> Checked {
    let (offsets, strides) = (list(*op, "offsets")?, list(*op, "strides")?);
    let (source, dest) = (shape(op.value_to_store())?, shape(op.dest())?);
    ensure!(
        offsets.len() == dest.len(),
        op.on_attr("offsets"),
        "expected offsets of same size as destination vector rank"
    );
    ensure!(
        strides.len() == source.len(),
        op.on_attr("strides"),
        "expected strides of same size as source vector rank"
    );
    let Some(leading) = dest.len().checked_sub(source.len()) else {
        fail!(op, "expected source rank to be no greater than destination rank");
    };
    confined(*op, "offsets", offsets.iter().copied(), dest, 0)?;
    unit_strides(*op, &strides, 2)?;
    let ends = offsets.iter().zip(std::iter::repeat_n(&1, leading).chain(source)).map(|(&a, &b)| plus(a, b));
    confined(*op, "sum(offsets, source vector shape)", ends, dest, 1)?;
    for (index, (own, dim)) in dims(op.value_to_store().ty()).zip(dims(op.dest().ty()).skip(leading)).enumerate() {
        ensure!(own.1 == dim.1, op.on_operand(0), "mismatching scalable flags (at source vector idx={index})");
        whole_if_scalable(*op, index, dim, own.0)?;
    }
    Ok(())
}
