//! Kernels, and the ops that launch them.

use super::*;
use crate::{checks::calls::first_mismatch, views::builtin::Module};

const CONTAINER: &str = "gpu.container_module";
/// The body of a launch starts with the ids and sizes of blocks and threads, in three dimensions each.
const LAUNCH_INDICES: usize = 12;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attributes("gpu", op_attribute);
    hooks.op::<GPUFunc>(function);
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
    let (arguments, sizes) = (arguments(op.body())?, LAUNCH_INDICES + 2 * cluster(*op).count());
    ensure!(
        arguments.len() >= LAUNCH_INDICES.saturating_add(workgroup_count(*op)),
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
    let reference = op.kernel();
    let site = || op.coded(Code::UndefinedSymbol).on_attr("kernel");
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
