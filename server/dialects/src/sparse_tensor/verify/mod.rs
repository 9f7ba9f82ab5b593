//! The rules of the `sparse_tensor` dialect. This file has those of the ops on storage.

mod encodings;
mod regions;

pub(crate) use self::encodings::interfaces;
use self::encodings::*;
use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "sparse_tensor");
    regions::register(rules);
    rules.ops("positions", |op| storage(op, "posWidth", "positions"));
    rules.ops("coordinates", |op| storage(op, "crdWidth", "coordinates"));
    rules.require_plain("values", "unexpected mismatch in element types", |op| {
        element(op.operand(0)) == element(op.result(0))
    });
    rules.require_plain("coordinates_buffer", "expected sparse tensor with a COO region", |op| {
        encoding(op.operand(0)).ok().is_none_or(|encoding| coo_start(&levels(encoding)).is_some())
    });
    rules.require_plain("slice.offset slice.stride", "requested dimension out of bound", |op| {
        op.number("dim").zip(op.operand(0).ty().rank()).is_none_or(|(dim, rank)| position(dim, rank).is_some())
    });
    rules.require_plain("lvl", "Level index exceeds the rank of the input sparse tensor", |op| {
        literal_int(op.operand(1))
            .zip(encoding(op.operand(0)).ok())
            .is_none_or(|(level, encoding)| position(level, levels(encoding).len()).is_some())
    });
    rules.require("push_back", "n must be not less than 1", |op| {
        op.one("n").and_then(literal_int).is_none_or(|count| count >= 1)
    });
    rules.require("compress", "incorrect number of coordinates", |op| {
        encoding(op.operand(4)).ok().is_none_or(|encoding| levels(encoding).len() == 1 + op.group("lvlCoords").len())
    });
    rules.ops("storage_specifier.get storage_specifier.set", specifier_field);
    rules.ops("assemble", |op| fields(op, op.result(0), op.group("levels"), op.one("values").known()?));
    rules.ops("disassemble", |op| fields(op, op.operand(0), op.group("ret_levels"), op.one("ret_values").known()?));
    rules.ops("convert", convert);
    rules.ops("concatenate", concatenate);
    rules.ops("sort", sort);
    rules.ops("crd_translate", |op| {
        let map = op.attr("encoder").and_then(Attr::as_dialect).and_then(dims_to_levels).known()?;
        let (dims, levels) = (map.num_dims(), map.num_results());
        let wanted = if op.case("direction") == "dim_to_lvl" { (dims, levels) } else { (levels, dims) };
        ensure!(
            (op.operands().len(), op.results().len()) == wanted,
            op.plain(),
            "Coordinate rank mismatch with encoding"
        );
        Ok(())
    });
    rules.ops("reinterpret_map", |op| {
        let from = encoding(op.operand(0))?;
        let to = encoding(op.result(0))?;
        let site = || op.plain();
        ensure!(levels(from).len() == levels(to).len(), site(), "Level rank mismatch between source/dest tensors");
        ensure!(levels(from) == levels(to), site(), "Level type mismatch between source/dest tensors");
        ensure!(have_same_widths(from, to), site(), "Crd/Pos width mismatch between source/dest tensors");
        ensure!(
            element(op.operand(0)) == element(op.result(0)),
            site(),
            "Element type mismatch between source/dest tensors"
        );
        Ok(())
    });
    rules.ops("reorder_coo", |op| {
        let from = encoding(op.operand(0))?;
        let to = encoding(op.result(0))?;
        let site = || op.plain();
        ensure!(
            dims_to_levels(from) == dims_to_levels(to),
            site(),
            "Unmatched dim2lvl map between input and result COO"
        );
        let is_alike = have_same_widths(from, to) && element(op.operand(0)) == element(op.result(0));
        ensure!(is_alike, site(), "Unmatched storage format between input and result COO");
        Ok(())
    });
    rules.ops("extract_iteration_space", iteration_space);
    rules.ops("extract_value", |op| {
        let own = encoding(op.operand(0))?;
        ensure!(own == encoding(op.operand(1))?, op, "mismatch in tensor encoding and iterator encoding.");
        ensure!(
            level_bound(op.operand(1), "hiLvl")? == levels(own).len() as i64,
            op,
            "must use last-level iterator to extract values. "
        );
        Ok(())
    });
}

fn level_bound(iterator: Value<'_>, bound: &str) -> Checked<i64> {
    iterator.ty().as_dialect().and_then(|ty| ty.int_param(bound)).known()
}

fn storage(op: Op<'_>, width: &str, noun: &str) -> Checked {
    let encoding = encoding(op.operand(0))?;
    ensure!(
        position(op.number("level").known()?, levels(encoding).len()).is_some(),
        op.plain(),
        "requested level is out of bounds"
    );
    ensure!(
        element(op.result(0)) == overhead_type(encoding, width),
        op.plain().on_result(0),
        "unexpected type for {noun}"
    );
    Ok(())
}

fn specifier_field(op: Op<'_>) -> Checked {
    let encoding = encoding(op.operand(0))?;
    let kind = op.case("specifierKind");
    let site = || op.plain();
    let Some(level) = op.number("level") else {
        ensure!(kind == "val_mem_sz", site(), "missing level argument");
        return Ok(());
    };
    ensure!(kind != "val_mem_sz", site(), "redundant level argument for querying value memory size");
    ensure!(!kind.starts_with("dim_") || is_slice(encoding), site(), "requested slice data on non-slice tensor");
    let levels = levels(encoding);
    let Some(level) = position(level, levels.len()) else { fail!(site(), "requested level is out of bounds") };
    ensure!(
        kind != "pos_mem_sz" || !levels[level].starts_with("singleton"),
        site(),
        "requested position memory size on a singleton level"
    );
    Ok(())
}

/// The buffers that a tensor is assembled from, or taken apart into.
fn fields<'a>(op: Op<'a>, tensor: Value<'a>, buffers: Values<'a>, values: Value<'a>) -> Checked {
    let encoding = encoding(tensor)?;
    let site = || op.plain();
    let levels = levels(encoding);
    let shared = coo_start(&levels);
    if let Some(start) = shared {
        let width = shape(buffers.clone().next_back().known()?)?;
        ensure!(
            width.len() == 2 && width[1] == (levels.len() - start) as i64,
            site(),
            "input/output trailing COO level-ranks don't match"
        );
    }
    let with_buffers = &levels[..shared.map_or(levels.len(), |start| start + 1)];
    let widths = with_buffers.iter().flat_map(|level| {
        if level.contains("compressed") {
            &["posWidth", "crdWidth"][..]
        } else if level.starts_with("dense") || level.starts_with("batch") {
            &[][..]
        } else {
            &["crdWidth"]
        }
    });
    let wanted = widths.map(|width| overhead_type(encoding, width)).chain([element(tensor)]).collect_vec();
    ensure!(wanted.len() == buffers.len() + 1, site(), "inconsistent number of fields between input/output");
    ensure!(buffers.chain([values]).map(element).eq(wanted), site(), "input/output element-types don't match");
    Ok(())
}

fn convert(op: Op<'_>) -> Checked {
    let (from, to) = (shape(op.operand(0))?, shape(op.result(0))?);
    ensure!(from.len() == to.len(), op.plain(), "unexpected conversion mismatch in rank");
    ensure!(!encoding(op.result(0)).is_ok_and(is_slice), op.plain(), "cannot convert to a sparse tensor slice");
    match from.iter().zip(to).position(|(a, &b)| *a != b && b != DYNAMIC) {
        Some(dim) => fail!(op.plain(), "unexpected conversion mismatch in dimension {dim}"),
        None => Ok(()),
    }
}

fn concatenate(op: Op<'_>) -> Checked {
    let result = shape(op.result(0))?;
    let site = || op.plain();
    let (axis, rank) = (op.number("dimension").known()?, result.len());
    ensure!(op.operands().len() > 1, site(), "Need at least two tensors to concatenate.");
    let Some(axis) = position(axis, rank) else {
        fail!(site(), "Concat-dimension is out of bounds for dimension-rank ({axis} >= {rank})")
    };
    let inputs: Vec<_> = op.operands().map(shape).try_collect()?;
    for (index, input) in inputs.iter().enumerate() {
        ensure!(!input.contains(&DYNAMIC), site(), "Input tensor ${index} has dynamic shape");
        ensure!(
            input.len() == rank,
            site(),
            "Input tensor ${index} has a different rank (rank={}) from the output tensor (rank={rank}).",
            input.len()
        );
    }
    for (dim, &size) in result.iter().enumerate() {
        let sizes = inputs.iter().map(|input| input[dim]);
        if dim == axis {
            ensure!(
                compatible_dims(size, sizes.fold(0, plus)),
                site(),
                "The concatenation dimension of the output tensor should be the sum of all the concatenation dimensions of the input tensors."
            );
        } else {
            let agree = sizes.chain([size]).filter(|&size| size != DYNAMIC).all_equal();
            ensure!(agree, site(), "All dimensions (expect for the concatenating one) should be equal.");
        }
    }
    Ok(())
}

fn sort(op: Op<'_>) -> Checked {
    let map = op.attr("perm_map").and_then(Attr::as_affine_map).known()?;
    ensure!(map.num_dims() >= 1, op.plain(), "Expected rank(perm_map) > 1, got {}", map.num_dims());
    ensure!(map.is_permutation(), op.plain(), "Expected a permutation map, got {map}");
    let count = literal_int(op.operand(0)).known()?;
    let keys = (
        op.operand(1),
        times(count, plus(map.num_dims() as i64, op.number("ny").unwrap_or(0))),
        "(xy) >= n * (rank(perm_map) + ny)",
    );
    for (buffer, least, rule) in [keys].into_iter().chain(op.group("ys").map(|buffer| (buffer, count, "(y) >= n"))) {
        let size = *shape(buffer)?.first().known()?;
        ensure!(
            size == DYNAMIC || size >= least,
            op.plain().on_value(buffer),
            "Expected dimension{rule} got {size} < {least}"
        );
    }
    Ok(())
}

fn iteration_space(op: Op<'_>) -> Checked {
    let (low, high, parent) = (op.number("loLvl").known()?, op.number("hiLvl").known()?, op.one("parentIter"));
    ensure!(low < high, op, "expected smaller level low than level high");
    ensure!(parent.is_some() == (low != 0), op, "parent iterator should be specified iff level lower bound equals 0");
    let parent = parent.known()?;
    ensure!(
        encoding(parent)? == encoding(op.result(0))?,
        op,
        "mismatch in parent iterator encoding and iteration space encoding."
    );
    ensure!(
        level_bound(parent, "hiLvl")? == low,
        op,
        "parent iterator should be used to extract an iteration space from a consecutive level."
    );
    Ok(())
}
