//! The attributes of the `nvvm` dialect, and the rules of its commoner ops.

use crate::{
    checks::{named::*, *},
    llvm::types::{address_space, fields},
};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attributes("nvvm", op_attribute);
    hooks.signature_attributes("nvvm", argument_attribute, |_, _, _, _| Ok(()));
    let rules = &mut Rules(hooks, "nvvm");
    rules.require("setmaxregister", "new register size must be multiple of 8", |op| {
        op.number("regCount").is_none_or(|count| count % 8 == 0)
    });
    rules.require("setmaxregister", "new register size must be in between 24 to 256", |op| {
        op.number("regCount").is_none_or(|count| (24..=256).contains(&count))
    });
    rules.ops("fence.proxy", |op| match (op.case("kind") == "async.shared", op.flag("space")) {
        (true, false) => fail!(op, "async_shared fence requires space attribute"),
        (false, true) => fail!(op, "only async_shared fence can have space attribute"),
        _ => Ok(()),
    });
    let one_way = "fence.proxy.acquire fence.proxy.release";
    rules.require(one_way, "uni-directional proxies only support generic for from_proxy attribute", |op| {
        op.case("fromProxy") == "generic"
    });
    rules.require(one_way, "uni-directional proxies only support tensormap for to_proxy attribute", |op| {
        op.case("toProxy") == "tensormap"
    });
    rules.require_plain("cp.async.shared.global", "expected byte size to be either 4, 8 or 16.", |op| {
        matches!(op.number("size"), Some(4 | 8 | 16))
    });
    rules.ops("st.bulk", |op| match op.number("initVal").known()? {
        0 => Ok(()),
        value => fail!(op.on_attr("initVal"), "only 0 is supported for initVal, got {value}"),
    });
    rules.require("match.sync", "match.sync 'any' returns an i32", |op| {
        op.case("kind") != "any" || op.result(0).ty().is_int(32)
    });
    rules.require(
        "match.sync",
        "match.sync 'all' returns a two element struct with first element as i32 and second element as i1",
        |op| op.case("kind") != "all" || fields(op.result(0).ty()) == Some(vec![Type::int(32), Type::int(1)]),
    );
    rules.require("wmma.load", "expected source pointer in memory space 0, 1, 3", is_in_matrix_memory);
    rules.require(
        "wmma.store",
        "expected operands to be a source pointer in memory space 0, 1, 3",
        is_in_matrix_memory,
    );
    rules.ops("wgmma.mma_async", warpgroup_product);
    rules.require("barrier", "barrier id is missing, it should be set between 0 to 15", |op| {
        op.one("numberOfThreads").is_none() || op.one("barrierId").is_some()
    });
    rules.ops("shfl.sync", shuffle);
    rules.ops("vote.sync", |op| match (op.case("kind") == "ballot", op.result(0).ty()) {
        (true, ty) if !ty.is_int(32) => fail!(op.on_result(0), "vote.sync 'ballot' returns an i32"),
        (false, ty) if !ty.is_int(1) => fail!(op.on_result(0), "vote.sync 'any', 'all' and 'uni' returns an i1"),
        _ => Ok(()),
    });
    rules.ops("redux.sync", |op| {
        for flag in ["abs", "nan"] {
            let is_set = op.number(flag).is_some_and(|set| set != 0);
            ensure!(
                !is_set || op.result(0).ty().is_float(),
                op.on_attr(flag),
                "{flag} attribute is supported only for f32 type"
            );
        }
        Ok(())
    });
    rules.ops("convert.float.to.tf32", |op| match op.case("rnd") {
        "rna" if op.number("relu").is_some_and(|relu| relu != 0) => {
            fail!(op.plain(), "Relu not supported with rna rounding mode.")
        }
        "rn" | "rz" | "rna" => Ok(()),
        _ => fail!(op.plain(), "Only {{rn,rz,rna}} rounding modes supported for ConvertFloatToTF32Op."),
    });
    rules.ops("tcgen05.cp", |op| match (op.case("shape"), op.case("multicast")) {
        ("shape_64x128b", "warpx2_01_23" | "warpx2_02_13") | ("shape_32x128b", "warpx4") => Ok(()),
        ("shape_64x128b", _) => {
            fail!(op.plain(), "Shape 64x128b requires multicast warpx2_01_23 or warpx2_02_13 for tcgen05.cp Op")
        }
        ("shape_32x128b", _) => fail!(op.plain(), "Shape 32x128b requires multicast warpx4 for tcgen05.cp Op"),
        (_, "none" | "") => Ok(()),
        _ => fail!(op.plain(), "Invalid multicast type for tcgen05.cp Op"),
    });
    rules.ops("cp.async.bulk.tensor.prefetch cp.async.bulk.tensor.reduce", tensor_coordinates);
    rules.ops("cp.async.bulk.tensor.shared.cluster.global", |op| {
        let is_cluster_wide = op.number("isCTAOnly") == Some(0) && op.one("predicate").is_none();
        let is_placed = !is_cluster_wide || address_space(op.operand(0).ty()) == Some(7);
        ensure!(is_placed, op.plain().on_operand(0), "Shared::cluster destination requires address-space 7.");
        tensor_coordinates(op)
    });
    rules.ops("prefetch", prefetch);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("nvvm.target", crate::gpu::verify::target);
}

fn is_in_matrix_memory(op: Op<'_>) -> bool {
    address_space(op.operand(0).ty()).is_none_or(|space| matches!(space, 0 | 1 | 3))
}

fn op_attribute(op: Op<'_>, name: &str, value: &Attr) -> Checked {
    let site = || op.plain().on_attr(name);
    let has_sizes = matches!(value.kind(), ir::AttrKind::DenseArray(_, sizes) if (1..=3).contains(&sizes.len()));
    match name.trim_start_matches("nvvm.") {
        "kernel" if op.name() != "llvm.func" => fail!(site(), "'{name}' attribute attached to unexpected op"),
        "maxntid" | "reqntid" | "cluster_dim" if !has_sizes => {
            fail!(site(), "'\"{name}\"' attribute must be integer array with maximum 3 index")
        }
        "minctasm" | "maxnreg" | "cluster_max_blocks" if value.as_int().is_none() => {
            fail!(site(), "'\"{name}\"' attribute must be integer constant")
        }
        _ => Ok(()),
    }
}

fn argument_attribute(function: Op<'_>, _: Type, name: &str, _: &Attr) -> Checked {
    if name == "nvvm.grid_constant" {
        ensure!(
            function.flag("nvvm.kernel"),
            function.plain(),
            "'\"{name}\"' attribute must be present only on kernel arguments"
        );
        let mut marked =
            function.items("arg_attrs").iter().filter_map(Attr::as_dictionary).filter(|attrs| attrs.contains(name));
        let are_by_value = marked.all(|attrs| attrs.contains("llvm.byval"));
        ensure!(
            are_by_value,
            function.plain(),
            "'\"{name}\"' attribute requires the argument to also have attribute 'llvm.byval'"
        );
    }
    Ok(())
}

fn shuffle(op: Op<'_>) -> Checked {
    let members = fields(op.result(0).ty()).known()?;
    let site = || op.on_result(0);
    ensure!(
        op.flag("return_value_and_is_valid"),
        site(),
        "\"return_value_and_is_valid\" attribute must be specified when the return type is a struct type"
    );
    ensure!(members.len() == 2, site(), "expected return type to be a two-element struct");
    for (which, found, wanted) in [("first", members[0], op.operand(1).ty()), ("second", members[1], Type::int(1))] {
        ensure!(
            found == wanted,
            site(),
            "expected {which} element in the returned struct to be of type '{wanted}' but got '{found}' instead"
        );
    }
    Ok(())
}

fn tensor_coordinates(op: Op<'_>) -> Checked {
    let (rank, offsets, mode) = (op.group("coordinates").len(), op.group("im2colOffsets").len(), op.case("mode"));
    ensure!((1..=5).contains(&rank), op.plain(), "expects coordinates between 1 to 5 dimension");
    ensure!(
        !mode.starts_with("im2col") || rank >= 3,
        op.plain(),
        "to use {mode} mode, the tensor has to be at least 3-dimensional"
    );
    let wanted = match mode {
        _ if op.name() == "nvvm.cp.async.bulk.tensor.reduce" => 0,
        "im2col" => rank - 2,
        "im2col_w" | "im2col_w_128" => 2,
        _ => 0,
    };
    ensure!(offsets == wanted, op.plain(), " im2col offsets expected {wanted} (provided {offsets})");
    Ok(())
}

fn prefetch(op: Op<'_>) -> Checked {
    let (level, space) = (op.case("cacheLevel"), address_space(op.operand(0).ty()).known()?);
    if op.flag("tensormap") {
        ensure!(level.is_empty(), op, "cannot specify both tensormap and cache level");
        ensure!(matches!(space, 0 | 4), op, "prefetch tensormap requires a generic or constant pointer");
        return Ok(());
    }
    ensure!(!level.is_empty(), op, "requires specification of either cache level or tensormap");
    ensure!(matches!(space, 0 | 1 | 5), op, "prefetch to cache level requires a generic, global, or local pointer");
    if op.flag("uniform") {
        ensure!(level == "L1", op, "unsupported cache level, the only supported uniform cache level is L1");
        ensure!(space == 0, op, "prefetch to uniform cache requires a generic pointer");
    }
    if op.flag("evictPriority") {
        ensure!(level == "L2", op, "cache eviction priority supported only for cache level L2");
        ensure!(space == 1, op, "cache eviction priority requires a global pointer");
        let is_supported = is_among(op.case("evictPriority"), "evict_last evict_normal");
        ensure!(
            is_supported,
            op,
            "unsupported cache eviction priority, only evict_last and evict_normal are supported"
        );
    }
    Ok(())
}

fn warpgroup_product(op: Op<'_>) -> Checked {
    let results = fields(op.result(0).ty()).known()?;
    if let Some(odd) = results.iter().find(|&ty| Some(ty) != results.first()) {
        fail!(op.on_result(0), "all elements in struct must be same type but there is '{odd}'");
    }
    let [a, b, sum] = ["typeA", "typeB", "typeD"].map(|name| op.case(name));
    let (partners, sums) = match a {
        "f16" => (a, "f16 f32"),
        "tf32" | "bf16" => (a, "f32"),
        "e4m3" | "e5m2" => ("e4m3 e5m2", "f16 f32"),
        "u8" | "s8" => ("u8 s8", "s32"),
        _ => (a, "s32"),
    };
    ensure!(
        is_among(b, partners) && (is_among(sum, sums) || a == "bf16"),
        op,
        "{sum} += {a} * {b}, it is not supported."
    );
    let rows = op.attr("shape").and_then(|shape| shape.as_dialect()?.int_param("m"));
    ensure!(rows.is_none_or(|rows| rows == 64), op.on_attr("shape"), "shape 'm' must be 64");
    let depth = match a {
        "tf32" => 8,
        "f16" | "bf16" => 16,
        "b1" => 256,
        _ => 32,
    };
    let size = |name| op.attr("shape").and_then(|shape| shape.as_dialect()?.int_param(name)).known();
    ensure!(size("k")? == depth, op.on_attr("shape"), "shape 'k' must be {depth} for input type {a}");
    let columns = size("n")?;
    let is_supported = (8..=256).contains(&columns) && columns % 8 == 0;
    ensure!(is_supported, op.on_attr("shape"), "has input type {a} n is set to {columns}, it is not supported.");
    let (layout_a, layout_b) = (op.case("layoutA"), op.case("layoutB"));
    ensure!(
        depth == 16 || (layout_a, layout_b) == ("row", "col"),
        op,
        "given layouts layout_a = {layout_a} and layout_b = {layout_b} for input types {a} and {b} requires transpose. \
         However, this is only supported for: f16 and bf16"
    );
    let wanted = columns / if sum == "f16" { 4 } else { 2 };
    ensure!(
        results.len() as i64 == wanted,
        op.on_result(0),
        "results {wanted}, however output struct has {} elements",
        results.len()
    );
    let may_saturate = sum == "s32" || op.case("satfinite") != "satfinite";
    ensure!(
        may_saturate,
        op,
        " `satfinite` can be only used with s32 accumulator, however the current accumulator is {sum}"
    );
    Ok(())
}
