//! The rules of the `xegpu` dialect.

use ir::Parametric;

use crate::checks::{named::*, *};

const SCATTERED: &str = "xegpu.scatter_tdesc_attr";

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "xegpu");
    rules.require(
        "create_nd_tdesc load_nd prefetch_nd store_nd update_nd_offset",
        "Expects a non-scattered TensorDesc.",
        |op| descriptor(op).ok().is_none_or(|descriptor| !is_scattered(descriptor)),
    );
    rules.require("create_tdesc load prefetch store update_offset", "Expects a scattered TensorDesc.", |op| {
        descriptor(op).ok().is_none_or(is_scattered)
    });
    rules.ops("load load_nd prefetch prefetch_nd", |op| cache_hints(op, "cached uncached streaming read_invalidate"));
    rules.ops("store store_nd", |op| cache_hints(op, "cached uncached write_back write_through"));
    rules.ops("create_nd_tdesc", create_block);
    rules.ops("load_nd store_nd", block_access);
    rules.ops("load store", scattered_access);
    rules.ops("dpas", dpas);
    rules.ops("create_nd_tdesc create_tdesc", |op| {
        let source = Some(op.operand(0).ty()).filter(|ty| ty.is_memref()).known()?;
        let own = source.memory_space().map_or(Some(0), Attr::as_i64).known()?;
        let wanted = memory_space(descriptor(op)?)?;
        ensure!(own == wanted, op.on_operand(0), "Memory space mismatch. Source: {own}, TensorDesc: {wanted}");
        Ok(())
    });
    rules.require("update_nd_offset", "Invalid number of offsets.", |op| {
        descriptor(op)
            .ok()
            .is_none_or(|descriptor| list(descriptor, "shape").len() == op.numbers("const_offsets").len())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("xegpu.layout", layout);
    hooks.verify_attr(SCATTERED, |scattered| {
        require(scattered.int_param("chunk_size").is_none_or(|size| size > 0), "invalid chunk size")
    });
    hooks.verify_type("xegpu.tensor_desc", descriptor_type);
}

fn list(owner: &Parametric, name: &str) -> Vec<i64> {
    owner.param(name).and_then(Attr::to_i64s).unwrap_or_default()
}

fn descriptor(op: Op<'_>) -> Checked<&'static Parametric> {
    op.operand_types().chain(op.result_types()).find_map(|ty| ty.as_named("xegpu.tensor_desc")).known()
}

fn is_scattered(descriptor: &Parametric) -> bool {
    descriptor.param("encoding").is_some_and(|encoding| encoding.as_named(SCATTERED).is_some())
}

/// A number in the encoding of a descriptor, which is 1 by default.
fn setting(descriptor: &Parametric, name: &str) -> i64 {
    descriptor.param("encoding").and_then(|encoding| encoding.as_dialect()?.int_param(name)).unwrap_or(1)
}

fn memory_space(descriptor: &Parametric) -> Checked<i64> {
    let space = descriptor.param("encoding").and_then(|encoding| encoding.as_dialect()?.param("memory_space"));
    space.map_or(Some(0), Attr::as_enum).known()
}

fn layout(layout: &Parametric) -> Checked {
    let rank = |name| layout.param(name).and_then(Attr::to_i64s).map(|list| list.len());
    require(
        rank("sg_layout").or(rank("inst_data")).or(rank("lane_layout")).is_some(),
        "expected at least one of sg_layout, inst_data or lane_layout",
    )?;
    let same_ranks = |a, b| {
        require(
            rank(a).zip(rank(b)).is_none_or(|(x, y)| x == y),
            format_args!("expected {a} and {b} to have the same rank"),
        )
    };
    same_ranks("sg_layout", "inst_data")?;
    same_ranks("sg_layout", "lane_layout")?;
    same_ranks("inst_data", "lane_layout")?;
    for (data, grid) in [("sg_data", "sg_layout"), ("lane_data", "lane_layout")] {
        require(rank(data).is_none() || rank(grid).is_some(), format_args!("expected {grid} being used with {data}"))?;
        same_ranks(data, grid)?;
    }
    require(
        rank("order").is_none() || rank("sg_layout").or(rank("lane_layout")).is_some(),
        "expected sg_layout/lane_layout being used with order",
    )?;
    same_ranks("order", "sg_layout")?;
    same_ranks("order", "lane_layout")
}

fn descriptor_type(descriptor: &Parametric) -> Checked {
    let (shape, chunk) = (list(descriptor, "shape"), setting(descriptor, "chunk_size"));
    require(!shape.is_empty(), "expected non-zero rank tensor")?;
    if chunk > 1 {
        require(shape.len() > 1, "expected non-contiguous elements for 1D tensor")?;
        require(shape.last() == Some(&chunk), "expected last dim of tensor to match chunk size")?;
        let width = descriptor.type_param("elementType").and_then(Type::width).unwrap_or(32);
        let packed = 32 / i64::from(width.clamp(1, 32));
        require(chunk % packed == 0, format_args!("expected last dim of tensor to be a multiple of {packed}"))?;
    }
    let Some((attr, layout)) = descriptor.param("layout").and_then(|attr| Some((attr, attr.as_named("xegpu.layout")?)))
    else {
        return Ok(());
    };
    let lists = ["sg_layout", "sg_data", "inst_data", "lane_layout", "lane_data"].map(|name| list(layout, name));
    require(
        lists.iter().all(|list| list.is_empty() || list.len() == shape.len()),
        "expected layout rank to match tensor rank",
    )?;
    let is_even = shape
        .iter()
        .enumerate()
        .all(|(dim, &size)| divides_evenly(size, lists.each_ref().map(|list| list.as_slice().get(dim).copied())));
    require(is_even, format_args!("cannot distribute {shape:?} using {attr}"))
}

/// Whether one dimension can be split among subgroups, then instructions, then lanes. Subgroups may share data.
fn divides_evenly(size: i64, [subgroups, subgroup_data, instruction, lanes, lane_data]: [Option<i64>; 5]) -> bool {
    let split = |size: i64, parts: Option<i64>, data: Option<i64>, may_share: bool| {
        let parts = parts.unwrap_or(1);
        let share = (size.checked_rem(parts)? == 0).then(|| size / parts)?;
        let Some(data) = data else { return Some(share) };
        (share.checked_rem(data)? == 0 || (may_share && data.checked_rem(share)? == 0)).then_some(data)
    };
    let per_instruction =
        split(size, subgroups, subgroup_data, true).and_then(|size| split(size, None, instruction, false));
    per_instruction.and_then(|size| split(size, lanes, lane_data, false)).is_some()
}

fn cache_hints(op: Op<'_>, allowed: &str) -> Checked {
    match ["l1_hint", "l2_hint", "l3_hint"].into_iter().find(|name| op.flag(name) && !is_among(op.case(name), allowed))
    {
        Some(name) => fail!(op.on_attr(name), "invalid {name}: {}", op.attr(name).known()?),
        None => Ok(()),
    }
}

fn create_block(op: Op<'_>) -> Checked {
    let (descriptor, source) = (descriptor(op)?, op.operand(0));
    ensure!(
        list(descriptor, "shape").len() <= rank(source)?,
        op,
        "Expecting the TensorDesc rank is not greater than the ranks of shape, strides, offsets or the memref source."
    );
    let is_typed = descriptor.type_param("elementType") == Some(element(source));
    ensure!(is_typed, op, "TensorDesc should have the same element type with the source if it is a memref.");
    Ok(())
}

/// One lane takes a flat share of a block; a subgroup takes all of it.
fn block_access(op: Op<'_>) -> Checked {
    let (descriptor, value) = (descriptor(op)?, shape(op.one("value").known()?)?);
    let shape = list(descriptor, "shape");
    let blocks = setting(descriptor, "array_length");
    let is_load = op.name() == "xegpu.load_nd";
    let (role, ty) = (if is_load { "Result" } else { "Value" }, op.one("TensorDesc").known()?.ty());
    ensure!(shape.len() <= 2, op, "Expects a 1D or 2D TensorDesc.");
    ensure!(is_load || blocks == 1, op, "array length is not supported by store_nd.");
    let total = times(product(&shape), blocks);
    if let &[share] = value
        && share < total
    {
        ensure!(descriptor.param("layout").is_none(), op, "TensorDesc doesn't need LayoutAttr for SIMT code");
        ensure!(
            total % share == 0,
            op,
            "{role} shape {value:?} is not a valid distribution for tensor descriptor '{ty}'"
        );
        return Ok(());
    }
    let is_rearranged = op.flag("packed") || op.flag("transpose") || blocks > 1;
    ensure!(
        is_rearranged || value == shape,
        op,
        "{role} shape {value:?} is not consistent with tensor descriptor '{ty}'"
    );
    Ok(())
}

fn scattered_access(op: Op<'_>) -> Checked {
    let descriptor = descriptor(op)?;
    let mask = shape(op.one("mask").known()?)?;
    let value = shape(op.one("value").known()?)?;
    let (shape, chunk) = (list(descriptor, "shape"), setting(descriptor, "chunk_size"));
    ensure!(
        mask == &shape[..shape.len().saturating_sub(usize::from(chunk > 1))],
        op,
        "Mask should match TensorDesc except the chunk size dim."
    );
    let ty = op.operand_types().find(|ty| ty.as_dialect().is_some()).known()?;
    ensure!(
        value == [chunk] || value == shape,
        op,
        "Value shape {value:?} is neither a valid distribution for SIMT nor consistent with the tensor descriptor for SIMD '{ty}'"
    );
    Ok(())
}

fn dpas(op: Op<'_>) -> Checked {
    ensure!(
        op.one("acc").is_none_or(|acc| acc.ty() == op.result(0).ty()),
        op,
        "Expecting the acc type to be the same as result."
    );
    match (shape(op.operand(0))?, shape(op.operand(1))?, shape(op.result(0))?) {
        ([_], &[count], [_]) => {
            let bits = times(count, element(op.operand(1)).width().known()?.into());
            ensure!(bits % 32 == 0, op, "Expecting B operand to be a multiple of 32 bits.");
        }
        (&[m, k], &[depth, n, ref packed @ ..], &[rows, columns]) if packed.len() <= 1 => {
            ensure!(times(depth, product(packed)) == k, op, "K-dimension mismatch.");
            ensure!(m == rows, op, "M-dimension mismatch.");
            ensure!(n == columns, op, "N-dimension mismatch.");
        }
        _ => fail!(op, "expecting lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector."),
    }
    Ok(())
}
