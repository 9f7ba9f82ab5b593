//! The attributes of the `nvvm` dialect, and the rules of its commoner ops.

use crate::{
    checks::{named::*, *},
    llvm::verify::{address_space, fields},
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
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("nvvm.target", crate::gpu::verify::target);
}

fn is_in_matrix_memory(op: Op<'_>) -> bool {
    address_space(op.operand(0).ty()).is_none_or(|space| matches!(space, 0 | 1 | 3))
}

fn op_attribute(op: Op<'_>, name: &str, value: &Attr) -> Checked {
    let site = || op.plain().on_attr(name);
    match name.trim_start_matches("nvvm.") {
        "kernel" if op.name() != "llvm.func" => fail!(site(), "'{name}' attribute attached to unexpected op"),
        "maxntid" | "reqntid" | "cluster_dim" if !matches!(value.kind(), ir::AttrKind::DenseArray(_, sizes) if (1..=3).contains(&sizes.len())) =>
        {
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
    let may_saturate = sum == "s32" || op.case("satfinite") != "satfinite";
    ensure!(
        may_saturate,
        op,
        " `satfinite` can be only used with s32 accumulator, however the current accumulator is {sum}"
    );
    Ok(())
}
