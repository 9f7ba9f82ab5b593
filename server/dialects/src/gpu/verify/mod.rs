//! The rules of the `gpu` dialect. This file has those of its memory, and of what a subgroup does together.

mod kernels;
mod matrices;
mod targets;

use ir::Parametric;

pub(crate) use self::targets::target;
use crate::{checks::*, memref::verify::symbol_count, views::gpu::*};

pub(crate) fn register(hooks: &mut Hooks) {
    kernels::register(hooks);
    matrices::register(hooks);
    targets::register(hooks);
    hooks.regions::<AllReduce>(all_reduce);
    hooks.op::<SubgroupReduce>(subgroup_reduce);
    hooks.op::<Rotate>(|op| {
        let (offset, width) = (op.offset() as u32, op.width() as u32);
        ensure!(offset < width, op.on_attr("offset"), "offset must be in the range [0, {width})");
        Ok(())
    });
    hooks.op::<SubgroupBroadcast>(|op| match (op.broadcast_type(), op.lane()) {
        (BroadcastType::SpecificLane, None) => fail!(op, "lane must be specified for `specific_lane` broadcast"),
        (BroadcastType::FirstActiveLane, Some(_)) => {
            fail!(op, "lane can only be specified for `specific_lane` broadcast")
        }
        _ => Ok(()),
    });
    hooks.op::<Alloc>(|op| {
        dynamic_sizes(*op, op.memref().ty(), &op.dynamic_sizes())?;
        let is_matched = op.symbol_operands().len() == symbol_count(op.memref().ty())?;
        ensure!(is_matched, op, "symbol operand count does not equal memref symbol count");
        Ok(())
    });
    hooks.op::<Memcpy>(|op| {
        ensure!(element(op.src()) == element(op.dst()), op, "arguments have incompatible element type");
        ensure!(verify::compatible_shaped(op.src().ty(), op.dst().ty()), op, "arguments have incompatible shape");
        Ok(())
    });
    hooks.op::<DynamicSharedMemory>(|op| {
        let ty = op.result_memref().ty();
        let site = || op.on_result(0);
        ensure!(
            address_space(ty) == Some(AddressSpace::Workgroup),
            site(),
            "address space must be address_space<workgroup>"
        );
        ensure!(
            ty.static_shape().is_none(),
            site(),
            "result memref type must be memref<?xi8, #gpu.address_space<workgroup>>"
        );
        Ok(())
    });
    hooks.regions::<WarpExecuteOnLane0>(warp_execute);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_type("gpu.mma_matrix", matrices::matrix_type);
    targets::interfaces(hooks);
}

/// Whether a memref is in the memory of a workgroup.
pub(crate) fn is_shared(ty: Type) -> bool {
    ty.memory_space().and_then(Attr::as_i64) == Some(3) || address_space(ty) == Some(AddressSpace::Workgroup)
}

/// The address space of a memref, if it is one of this dialect's.
fn address_space(ty: Type) -> Option<AddressSpace> {
    ty.memory_space().filter(|space| space.as_named("gpu.address_space").is_some()).and_then(AddressSpace::of)
}

fn reduction_kind(op: Op<'_>, kind: AllReduceOperation, ty: Type) -> Checked {
    let fits = match kind.keyword() {
        "add" | "mul" => true,
        keyword if keyword.ends_with('f') => ty.element_or_self().is_float(),
        _ => ty.element_or_self().is_integer(),
    };
    ensure!(fits, op.plain(), "`{}` reduction operation is not compatible with type '{ty}'", kind.keyword());
    Ok(())
}

fn all_reduce(op: AllReduce<'_>) -> Checked {
    let ty = op.result().ty();
    let site = || op.plain();
    ensure!(op.body().is_empty() == op.op().is_some(), site(), "expected either an op attribute or a non-empty body");
    if let Some(kind) = op.op() {
        return reduction_kind(*op, kind, ty);
    }
    ensure!(arguments(op.body())?.len() == 2, site(), "expected two region arguments");
    ensure!(arguments(op.body())?.types().all(|own| own == ty), site(), "incorrect region argument type");
    let yields = named::exits(op.body(), Yield::NAME).collect_vec();
    for last in &yields {
        ensure!(last.operands().len() == 1, site(), "expected one gpu.yield operand");
        ensure!(last.operand(0).ty() == ty, site(), "incorrect gpu.yield type");
    }
    ensure!(!yields.is_empty(), site(), "expected gpu.yield op in region");
    Ok(())
}

fn subgroup_reduce(op: SubgroupReduce<'_>) -> Checked {
    ensure!(!op.result().ty().is_scalable(), op, "is not compatible with scalable vector types");
    reduction_kind(*op, op.op(), op.result().ty())?;
    let stride = op.cluster_stride() as u32;
    match op.cluster_size().map(|size| size as u32) {
        Some(size) if !size.is_power_of_two() => fail!(op, "cluster size {size} is not a power of two"),
        None if stride != 1 => fail!(op, "cluster stride can only be specified if cluster size is specified"),
        _ if !stride.is_power_of_two() => fail!(op, "cluster stride {stride} is not a power of two"),
        _ => Ok(()),
    }
}

fn warp_execute(op: WarpExecuteOnLane0<'_>) -> Checked {
    let (arguments, yielded) = (arguments(op.warp_region())?, terminator(op.warp_region())?.operands());
    ensure!(op.args().len() == arguments.len(), op, "expected same number op arguments and block arguments.");
    ensure!(yielded.len() == op.results().len(), op, "expected same number of yield operands and return values.");
    let pairs = arguments.types().zip(op.args().types()).chain(yielded.types().zip(op.result_types()));
    for (whole, part) in pairs.filter(|(whole, part)| whole != part) {
        ensure!(whole.is_vector() && part.is_vector(), op, "expected vector type for distributed operands.");
        let is_alike = whole.rank() == part.rank() && whole.element() == part.element();
        ensure!(is_alike, op, "expected distributed vectors to have same rank and element type.");
        let mut lanes = 1;
        for (dim, (&size, &own)) in whole.shape().known()?.iter().zip(part.shape().known()?).enumerate() {
            ensure!(
                size % own == 0,
                op,
                "expected expanded vector dimension #{dim} ({size}) to be a multipler of the distributed vector dimension ({own})"
            );
            lanes = times(lanes, size / own);
        }
        let warp = op.warp_size();
        ensure!(
            lanes == warp,
            op,
            "incompatible distribution dimensions from '{whole}' to '{part}' with warp size = {warp}"
        );
    }
    Ok(())
}
