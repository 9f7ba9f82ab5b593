//! The rules of the `gpu` dialect.

use ir::Parametric;

use crate::{
    checks::{calls::first_mismatch, *},
    memref::verify::symbol_count,
    vector::verify::memory::has_unit_stride,
    views::{builtin::Module, gpu::*},
};

const CONTAINER: &str = "gpu.container_module";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attributes("gpu", op_attribute);
    hooks.op::<GPUFunc>(function);
    hooks.op::<GPUModule>(|op| {
        let targets = op.attr("targets").and_then(Attr::as_array).unwrap_or_default();
        ensure!(
            targets.iter().all(may_be_target),
            op.on_attr("targets").coded(Code::Constraint),
            "attribute 'targets' failed to satisfy constraint: array of GPU target attributes with at least 1 elements"
        );
        Ok(())
    });
    hooks.op::<Return>(returns);
    hooks.op::<Launch>(|op| {
        ensure!(cluster(*op).count().is_multiple_of(3), op, "cluster size must be all present");
        Ok(())
    });
    hooks.regions::<Launch>(launch_body);
    hooks.op::<LaunchFunc>(|op| {
        let module = op.ancestors().find(|outer| outer.name() == Module::NAME && !op.module().is_fragment).known()?;
        ensure!(
            module.attrs().contains(CONTAINER),
            op,
            "expected the closest surrounding module to have the '{CONTAINER}' attribute"
        );
        ensure!(
            cluster(*op).map(Value::ty).all_equal(),
            op,
            "expects types of the cluster dimensions must be the same"
        );
        Ok(())
    });
    hooks.symbols::<LaunchFunc>(kernel);
    hooks.regions::<AllReduce>(all_reduce);
    hooks.op::<SubgroupReduce>(subgroup_reduce);
    hooks.op::<Rotate>(|op| {
        ensure!(op.offset() < op.width(), op.on_attr("offset"), "offset must be in the range [0, {})", op.width());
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
        let (ty, site) = (op.result_memref().ty(), || op.on_result(0));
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
    hooks.op::<SubgroupMmaLoadMatrix>(|op| contiguous_rows(*op, op.src_memref(), "source"));
    hooks.op::<SubgroupMmaStoreMatrix>(|op| {
        contiguous_rows(*op, op.dst_memref(), "destination")?;
        ensure!(
            matrix(op.src())?.0 == "COp",
            op.plain(),
            "expected the operand matrix being stored to have 'COp' operand type"
        );
        Ok(())
    });
    hooks.op::<SubgroupMmaCompute>(|op| {
        let ((a, [m, k]), (b, [depth, n]), (c, result)) = (matrix(op.op_a())?, matrix(op.op_b())?, matrix(op.op_c())?);
        ensure!([a, b, c] == ["AOp", "BOp", "COp"], op.plain(), "operands must be in the order AOp, BOp, COp");
        ensure!(k == depth && result == [m, n], op.plain(), "operand shapes do not satisfy matmul constraints");
        Ok(())
    });
    hooks.regions::<WarpExecuteOnLane0>(warp_execute);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_type("gpu.mma_matrix", matrix_type);
    hooks.verify_attr("gpu.kernel_metadata", |kernel| {
        require(kernel.param("name").and_then(Attr::as_str) != Some(""), "the kernel name can't be empty")?;
        let arguments = kernel.param("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
        let are_dictionaries = arguments.iter().all(|attrs| attrs.as_dictionary().is_some());
        require(are_dictionaries, "all attributes in the array must be a dictionary attribute")
    });
    hooks.dialect_interfaces(&["OffloadingTranslationAttrTrait"]);
    hooks.verify_attr("gpu.object", |object| {
        require(
            object.param("target").is_none_or(may_be_target),
            "the target attribute must implement or promise the `gpu::TargetAttrInterface`",
        )
    });
    hooks.verify_attr("gpu.kernel_table", |table| {
        let kernels = table.param("kernel_table").and_then(Attr::as_array).unwrap_or_default();
        require(
            kernels.iter().filter_map(|kernel| kernel.as_dialect()?.param("name")).all_unique(),
            "expected all kernels to be uniquely named",
        )
    });
    hooks.verify_attr("gpu.select_object", |selector| {
        require(selector.int_param("target").is_none_or(|index| index >= 0), "the object index must be positive")?;
        let is_target =
            selector.param("target").is_none_or(|target| target.as_int().is_some() || may_be_target(target));
        require(is_target, "the target attribute must be a GPU Target attribute")
    });
}

/// Dialects make their attributes targets in code, so only a builtin attribute is known not to be one.
fn may_be_target(attr: &Attr) -> bool {
    attr.as_dialect().is_some() || attr.is_opaque()
}

/// Whether a memref is in the memory of a workgroup.
pub(crate) fn is_shared(ty: Type) -> bool {
    ty.memory_space().and_then(Attr::as_i64) == Some(3) || address_space(ty) == Some(AddressSpace::Workgroup)
}

/// Checks the description of a target, as the dialects of GPU vendors have it.
pub(crate) fn target(target: &Parametric) -> Checked {
    let is_level = target.int_param("O").is_none_or(|level| (0..=3).contains(&level));
    require(is_level, "The optimization level must be a number between 0 and 3.")?;
    for name in ["triple", "chip"] {
        require(
            target.param(name).and_then(Attr::as_str) != Some(""),
            format_args!("The target {name} cannot be empty."),
        )?;
    }
    Ok(())
}

/// The address space of a memref, if it is one of this dialect's.
fn address_space(ty: Type) -> Option<AddressSpace> {
    ty.memory_space().filter(|space| space.as_named("gpu.address_space").is_some()).and_then(AddressSpace::of)
}

fn op_attribute(op: Op<'_>, name: &str, value: &Attr) -> Checked {
    if name == CONTAINER && value.is_unit() {
        ensure!(
            op.name() == Module::NAME,
            op.plain().on_attr(name),
            "expected '{CONTAINER}' attribute to be attached to 'builtin.module'"
        );
    } else if matches!(name, "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size") {
        let ir::AttrKind::DenseArray(element, sizes) = value.kind() else {
            fail!(op.on_attr(name), "{name} must be a dense i32 array")
        };
        ensure!(element.is_int(32), op.on_attr(name), "{name} must be a dense i32 array");
        ensure!(sizes.len() == 3, op.on_attr(name), "{name} must contain exactly 3 elements");
    }
    Ok(())
}

fn workgroup_count(op: Op<'_>) -> usize {
    op.attr("workgroup_attributions").and_then(Attr::as_i64).and_then(|count| count.try_into().ok()).unwrap_or(0)
}

/// The last arguments of a body are workgroup memory, then private memory.
fn attributions<'a>(op: Op<'a>, memories: Values<'a>) -> Checked {
    for (index, memory) in memories.enumerate() {
        let wanted = if index < workgroup_count(op) { AddressSpace::Workgroup } else { AddressSpace::Private };
        ensure!(memory.ty().is_ranked_memref(), op.on_value(memory), "expected memref type in attribution");
        let fits = address_space(memory.ty()).is_none_or(|space| space == wanted);
        ensure!(fits, op.on_value(memory), "expected memory space {} in attribution", wanted.keyword());
    }
    Ok(())
}

fn function(op: GPUFunc<'_>) -> Checked {
    ensure!(op.symbol_name().is_some(), op, "requires string attribute 'sym_name'");
    let (inputs, results) = op.function_type().as_function().known()?;
    ensure!(
        results.is_empty() || !op.attrs().contains("gpu.kernel"),
        op,
        "expected void return type for kernel function"
    );
    ensure!(!op.body().is_empty(), op, "expected body with at least one block");
    let (arguments, least) = (arguments(op.body())?, inputs.len().saturating_add(workgroup_count(*op)));
    ensure!(arguments.len() >= least, op, "expected at least {least} arguments to body region");
    if let Some((index, found, wanted)) = first_mismatch(arguments.clone().types(), inputs.iter().copied()) {
        fail!(op, "expected body region argument #{index} to be of type '{wanted}', got '{found}'");
    }
    attributions(*op, arguments.slice(inputs.len()..usize::MAX))
}

fn returns(op: Return<'_>) -> Checked {
    let (_, results) = verify::function_signature(parent(*op)?).known()?;
    ensure!(results.len() == op.operands().len(), op, "expected {} result operands", results.len());
    if let Some((index, found, _)) = first_mismatch(op.operand_types(), results) {
        fail!(op.on_operand(index), "unexpected type `'{found}'' for operand #{index}");
    }
    Ok(())
}

/// The cluster sizes of a launch, which follow its dependencies and its six other sizes.
fn cluster(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    (7..10).flat_map(move |group| ods::operand_group(op, group))
}

fn launch_body(op: Launch<'_>) -> Checked {
    let (arguments, sizes) = (arguments(op.body())?, 12 + 2 * cluster(*op).count());
    ensure!(
        arguments.len() >= 12usize.saturating_add(workgroup_count(*op)),
        op,
        "unexpected number of region arguments"
    );
    attributions(*op, arguments.slice(sizes..usize::MAX))?;
    for last in op.body().blocks().filter_map(|block| block.last_op()) {
        let is_allowed = last.successors().len() > 0 || last.name() == Terminator::NAME;
        ensure!(
            is_allowed,
            last.plain().coded(Code::Terminator),
            "expected 'gpu.terminator' or a terminator with successors"
        );
    }
    Ok(())
}

/// MLIR checks only the launches that stand directly in a function of the module.
fn kernel(op: LaunchFunc<'_>) -> Checked {
    let module = op.ancestors().nth(1).filter(|module| module.attrs().contains(CONTAINER)).known()?;
    let (reference, site) = (op.kernel(), || op.coded(Code::UndefinedSymbol).on_attr("kernel"));
    let name = reference.as_symbol_ref().and_then(<[_]>::first).known()?;
    let Some(container) = symbol(module, &Attr::symbol(name))? else {
        fail!(site(), "kernel container '{name}' is undefined")
    };
    if container.name() == Binary::NAME {
        return Ok(());
    }
    ensure!(container.name() == GPUModule::NAME, site(), "kernel module '{name}' is undefined");
    let Some(kernel) = symbol(module, reference)? else { fail!(site(), "kernel function '{reference}' is undefined") };
    ensure!(kernel.might_have(Traits::FUNCTION), site(), "referenced kernel '{reference}' is not a function");
    ensure!(kernel.attrs().contains("gpu.kernel"), site(), "kernel function is missing the 'gpu.kernel' attribute");
    let (inputs, _) = GPUFunc::cast(kernel).and_then(|kernel| kernel.function_type().as_function()).known()?;
    let count = op.kernel_operands().len();
    ensure!(count == inputs.len(), op, "got {count} kernel operands but expected {}", inputs.len());
    if let Some((index, ..)) = first_mismatch(op.kernel_operands().types(), inputs.iter().copied()) {
        fail!(op, "type of function argument {index} does not match");
    }
    Ok(())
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
    let (ty, site) = (op.result().ty(), || op.plain());
    ensure!(op.body().is_empty() == op.op().is_some(), site(), "expected either an op attribute or a non-empty body");
    if let Some(kind) = op.op() {
        return reduction_kind(*op, kind, ty);
    }
    ensure!(arguments(op.body())?.len() == 2, site(), "expected two region arguments");
    ensure!(arguments(op.body())?.types().all(|own| own == ty), site(), "incorrect region argument type");
    let yields =
        op.body().blocks().filter_map(|block| block.last_op()).filter(|last| last.name() == Yield::NAME).collect_vec();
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
    let stride = op.cluster_stride();
    match op.cluster_size() {
        Some(size) if size.count_ones() != 1 => fail!(op, "cluster size {size} is not a power of two"),
        None if stride != 1 => fail!(op, "cluster stride can only be specified if cluster size is specified"),
        _ if stride.count_ones() != 1 => fail!(op, "cluster stride {stride} is not a power of two"),
        _ => Ok(()),
    }
}

fn matrix_type(matrix: &Parametric) -> Checked {
    let role = matrix.param("operand").and_then(Attr::as_str);
    require(matches!(role, Some("AOp" | "BOp" | "COp")), "operand expected to be one of AOp, BOp or COp")?;
    let is_flat = matrix.param("shape").and_then(Attr::as_array).is_some_and(|shape| shape.len() == 2);
    require(is_flat, "MMAMatrixType must have exactly two dimensions")?;
    let element = matrix.type_param("elementType").map(|ty| ty.to_string());
    require(
        matches!(element.as_deref(), Some("si8" | "ui8" | "i32" | "si32" | "ui32" | "f16" | "f32" | "f64")),
        "MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64",
    )
}

/// The role and the shape of a matrix.
fn matrix(value: Value<'_>) -> Checked<(&'static str, [i64; 2])> {
    let ty = value.ty().as_named("gpu.mma_matrix").known()?;
    ty.param("operand")
        .and_then(Attr::as_str)
        .zip(ty.param("shape").and_then(|shape| shape.to_i64s()?.try_into().ok()))
        .known()
}

fn contiguous_rows<'a>(op: Op<'a>, memref: Value<'a>, role: &str) -> Checked {
    ensure!(
        has_unit_stride(memref.ty()),
        op.plain().on_value(memref),
        "expected {role} memref most minor dim must have unit stride"
    );
    Ok(())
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
