//! The rules of the ops that show a memref under another type.

use ir::Remedy;

use super::{Strided, has_foreign_layout, has_identity_layout};
use crate::{
    checks::{
        slices::{Misfit, Slice, is_rank_reduced},
        *,
    },
    views::memref::*,
};

pub(super) fn register(hooks: &mut Hooks) {
    casts(hooks, &[Cast::NAME], is_castable);
    casts(hooks, &[MemorySpaceCast::NAME], |from, to| {
        from.element() == to.element() && from.shape() == to.shape() && from.layout() == to.layout()
    });
    hooks.op::<ReinterpretCast>(reinterpret_cast);
    hooks.op::<Reshape>(reshape);
    hooks.op::<ExpandShape>(expand_shape);
    hooks.op::<CollapseShape>(collapse_shape);
    hooks.op::<SubView>(subview);
    hooks.op::<Transpose>(transpose);
    hooks.op::<View>(view);
}

fn is_castable(from: Type, to: Type) -> bool {
    let are_layouts_compatible = || match (Strided::of(from), Strided::of(to)) {
        (Some(a), Some(b)) => compatible_dims(a.offset, b.offset) && compatible_shapes(&a.strides, &b.strides),
        _ => has_foreign_layout(from) || has_foreign_layout(to),
    };
    from.element() == to.element()
        && from.memory_space() == to.memory_space()
        && match (from.shape(), to.shape()) {
            (Some(a), Some(b)) => compatible_shapes(a, b) && (from.layout() == to.layout() || are_layouts_compatible()),
            (a, b) => a.is_some() || b.is_some(),
        }
}

/// The layout of a memref; the check gives up on one that only its dialect understands.
fn strided(ty: Type) -> Checked<Option<Strided>> {
    (!has_foreign_layout(ty)).then(|| Strided::of(ty)).known()
}

fn reinterpret_cast(op: ReinterpretCast<'_>) -> Checked {
    let (source, result, shape) = (op.source().ty(), op.result().ty(), shape(op.result())?);
    Slice::check_lists(*op, 1, 1, shape.len())?;
    let site = || op.plain().on_result(0);
    for (is_same, what) in [
        (source.memory_space() == result.memory_space(), "memory spaces"),
        (source.element() == result.element(), "element types"),
    ] {
        ensure!(
            is_same,
            site(),
            "different {what} specified for source type '{source}' and result memref type '{result}'"
        );
    }
    let compare = |what: &str, written: &[i64], wanted: &[i64]| {
        let Some(dim) = written.iter().zip(wanted).position(|(&a, &b)| a != DYNAMIC && a != b) else { return Ok(()) };
        let place = if what == "offset" { String::new() } else { format!(" in dim = {dim}") };
        fail!(
            site(),
            "expected result type with {what} = {} instead of {}{place}",
            Size(wanted[dim], "dynamic"),
            written[dim]
        )
    };
    compare("size", shape, &op.static_sizes())?;
    let Some(layout) = strided(result)? else {
        fail!(site(), "expected result type to have strided layout but found '{result}'")
    };
    compare("offset", &[layout.offset], &op.static_offsets())?;
    compare("stride", &layout.strides, &op.static_strides())
}

fn reshape(op: Reshape<'_>) -> Checked {
    let (source, result) = (op.source().ty(), op.result().ty());
    ensure!(
        source.element() == result.element(),
        op,
        "element types of source and destination memref types should be the same"
    );
    ensure!(has_identity_layout(source), op.on_operand(0), "source memref type should have identity affine map");
    ensure!(has_identity_layout(result), op.on_result(0), "result memref type should have identity affine map");
    reshape::shape_operand(*op, "memref")
}

/// Checks the reassociation, and gives the range of expanded dimensions of each group.
fn groups(op: Op<'_>, collapsed: &[i64], expanded: &[i64]) -> Checked<Vec<std::ops::Range<usize>>> {
    let groups = reshape::reassociation(op)?;
    let (found, wanted) = (groups.len(), collapsed.len());
    ensure!(found == wanted, op, "invalid number of reassociation groups: found {found}, expected {wanted}");
    let mut ranges = Vec::new();
    let mut next = 0;
    for (dim, (group, &size)) in groups.iter().zip(collapsed).enumerate() {
        let start = next;
        for &index in group {
            ensure!(index == next as i64, op, "reassociation indices must be contiguous");
            ensure!(next < expanded.len(), op, "reassociation index {index} is out of bounds");
            next += 1;
        }
        let total = product(&expanded[start..next]);
        ensure!(
            (size == DYNAMIC) == (total == DYNAMIC),
            op,
            "collapsed dim ({dim}) must be dynamic if and only if reassociation group is dynamic"
        );
        ensure!(size == total, op, "collapsed dim size ({size}) must equal reassociation group size ({total})");
        ranges.push(start..next);
    }
    if collapsed.is_empty() {
        ensure!(
            expanded.iter().all(|&size| size == 1),
            op,
            "rank 0 memrefs can only be extended/collapsed with/from ones"
        );
    } else {
        let rank = expanded.len();
        ensure!(next == rank, op, "expanded rank ({rank}) inconsistent with number of reassociation indices ({next})");
    }
    Ok(ranges)
}

fn contiguous(like: Type, shape: &[i64]) -> Type {
    Type::memref(shape, like.element_or_self(), None, like.memory_space().cloned())
}

fn reshaped_result(op: Op<'_>, participle: &str, wanted: Type) -> Checked {
    let found = op.result(0).ty();
    if found == wanted {
        return Ok(());
    }
    let failure =
        op.on_result(0).error(format_args!("expected {participle} type to be '{wanted}' but found '{found}'"));
    Err(failure.remedy(Remedy::ResultType(0, wanted)))
}

fn expand_shape(op: ExpandShape<'_>) -> Checked {
    let (source, from, to) = (op.src().ty(), shape(op.src())?, shape(op.result())?);
    let (a, b) = (from.len(), to.len());
    ensure!(a <= b, op, "has source rank {a} and result rank {b}. This is not an expansion ({a} > {b}).");
    let groups = groups(*op, from, to)?;
    let wanted = if has_identity_layout(source) {
        contiguous(source, to)
    } else {
        let Some(layout) = strided(source)? else { fail!(op, "invalid source layout map") };
        let mut strides = vec![1; to.len()];
        for (group, mut stride) in groups.into_iter().zip(layout.strides) {
            for dim in group.rev() {
                strides[dim] = stride;
                stride = times(stride, to[dim]);
            }
        }
        Strided { strides, ..layout }.memref(to, source)
    };
    reshaped_result(*op, "expanded", wanted)?;
    match to
        .iter()
        .zip(reshape::output_shape(*op, "bounds")?)
        .position(|(&size, given)| size != DYNAMIC && size != given)
    {
        Some(dim) => fail!(op, "invalid output shape provided at pos {dim}"),
        None => Ok(()),
    }
}

fn collapse_shape(op: CollapseShape<'_>) -> Checked {
    let (source, from, to) = (op.src().ty(), shape(op.src())?, shape(op.result())?);
    let (a, b) = (from.len(), to.len());
    ensure!(a >= b, op, "has source rank {a} and result rank {b}. This is not a collapse ({a} < {b}).");
    let groups = groups(*op, to, from)?;
    if has_identity_layout(source) {
        return reshaped_result(*op, "collapsed", contiguous(source, to));
    }
    let collapse = |layout: Strided| {
        let strides = groups.iter().map(|group| collapsed_stride(&from[group.clone()], &layout.strides[group.clone()]));
        Some(Strided { offset: layout.offset, strides: strides.collect::<Option<_>>()? })
    };
    match strided(source)?.and_then(collapse) {
        Some(layout) => reshaped_result(*op, "collapsed", layout.memref(to, source)),
        None => fail!(op, "invalid source layout map or collapsing non-contiguous dims"),
    }
}

/// The stride of a group of dimensions, unless they are known not to be contiguous. Unit dimensions have any stride.
fn collapsed_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    let last = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    let collapsed = if last > 0 && sizes[last] == DYNAMIC { DYNAMIC } else { *strides.get(last)? };
    let mut stride = collapsed;
    let is_contiguous = (1..sizes.len()).rev().all(|dim| {
        stride = times(stride, sizes[dim]);
        sizes[dim - 1] == 1 || compatible_dims(stride, strides[dim - 1])
    });
    is_contiguous.then_some(collapsed)
}

fn subview(op: SubView<'_>) -> Checked {
    let (base, result, shape) = (op.source().ty(), op.result().ty(), shape(op.source())?);
    Slice::check_lists(*op, 1, shape.len(), shape.len())?;
    let site = || op.plain().on_result(0);
    ensure!(
        base.memory_space() == result.memory_space(),
        site(),
        "different memory spaces specified for base memref type '{base}' and subview memref type '{result}'"
    );
    let Some(layout) = strided(base)? else { fail!(op.plain().on_operand(0), "base type '{base}' is not strided") };
    let slice = Slice::of(*op)?;
    let scaled = |list: &[i64]| list.iter().zip(&layout.strides).map(|(&a, &b)| times(a, b)).collect_vec();
    let wanted = Strided {
        offset: scaled(&slice.offsets).into_iter().fold(layout.offset, plus),
        strides: scaled(&slice.strides),
    };
    let has_layout = |own: Strided| {
        let sizes = result.shape().unwrap_or_default().iter().copied();
        own.offset == wanted.offset
            && is_rank_reduced(slice.sizes.iter().copied().zip(&wanted.strides), sizes.zip(&own.strides))
    };
    let mismatch = match slice.misfit(base.element_or_self(), result) {
        Some(Misfit::Rank) => {
            fail!(site(), "expected result rank to be smaller or equal to the source rank, but got '{result}'")
        }
        Some(Misfit::Element) => {
            fail!(site(), "expected result element type to be '{}', but got '{result}'", base.element_or_self())
        }
        Some(Misfit::Sizes) => "sizes",
        None if strided(result)?.is_some_and(has_layout) => return slice.check_bounds(*op, shape),
        None => "layout",
    };
    let wanted = wanted.memref(&slice.sizes, base);
    let failure = site().error(format_args!(
        "expected result type to be '{wanted}' or a rank-reduced version. (mismatch of result {mismatch}), but got '{result}'"
    ));
    Err(failure.remedy(Remedy::ResultType(0, wanted)))
}

fn transpose(op: Transpose<'_>) -> Checked {
    let (source, result, shape) = (op.in_().ty(), op.result(0).ty(), shape(op.in_())?);
    let Some(order) = op.permutation().dim_positions().filter(|_| op.permutation().is_permutation()) else {
        fail!(op.on_attr("permutation"), "expected a permutation map");
    };
    ensure!(
        order.len() == shape.len(),
        op.on_attr("permutation"),
        "expected a permutation map of same rank as the input"
    );
    let layout = Strided::of(source).known()?;
    let permute = |list: &[i64]| order.iter().map(|&dim| list[dim]).collect_vec();
    let wanted = Strided { offset: layout.offset, strides: permute(&layout.strides) }.memref(&permute(shape), source);
    let canonical = canonical_type(wanted)?;
    if canonical_type(result)? != canonical {
        let message = format_args!(
            "result type '{result}' is not equivalent to the canonical transposed input type '{canonical}'"
        );
        return Err(op.on_result(0).error(message).remedy(Remedy::ResultType(0, wanted)));
    }
    Ok(())
}

/// The same memref with its layout as a map, or with none if it is contiguous.
fn canonical_type(ty: Type) -> Checked<Type> {
    let (layout, shape) = (Strided::of(ty).known()?, ty.shape().known()?);
    let mut symbols = 0;
    let mut term = |value| {
        symbols += usize::from(value == DYNAMIC);
        if value == DYNAMIC { ir::AffineExpr::symbol(symbols - 1) } else { ir::AffineExpr::constant(value) }
    };
    let offset = term(layout.offset);
    let terms =
        layout.strides.iter().enumerate().map(|(dim, &stride)| ir::AffineExpr::dim(dim) * term(stride)).collect_vec();
    let address = terms.into_iter().fold(offset, |sum, term| sum + term);
    let map = Attr::affine_map(ir::AffineMap::new(shape.len(), symbols, [address]));
    let map = Some(map).filter(|_| layout != Strided::contiguous(shape));
    Ok(Type::memref(shape, ty.element_or_self(), map, ty.memory_space().cloned()))
}

fn view(op: View<'_>) -> Checked {
    let (base, result) = (op.source().ty(), op.result(0).ty());
    ensure!(has_identity_layout(base), op.plain().on_operand(0), "unsupported map for base memref type '{base}'");
    ensure!(has_identity_layout(result), op.plain().on_result(0), "unsupported map for result memref type '{result}'");
    ensure!(
        base.memory_space() == result.memory_space(),
        op.plain(),
        "different memory spaces specified for base memref type '{base}' and view memref type '{result}'"
    );
    dynamic_sizes(*op, result, &op.sizes())
}
