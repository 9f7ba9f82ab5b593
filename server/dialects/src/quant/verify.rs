//! The rules of the casts to and from quantized types.

use ir::Parametric;

use crate::{checks::*, views::quant::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<QuantizeCast>(|op| cast(*op, op.result(), op.input(), "expressed", "float"));
    hooks.op::<DequantizeCast>(|op| cast(*op, op.input(), op.result(), "expressed", "float"));
    hooks.op::<StorageCast>(|op| {
        let (quantized, stored) =
            if element(op.input()).is_integer() { (op.result(), op.input()) } else { (op.input(), op.result()) };
        cast(*op, quantized, stored, "storage", "integer")
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.closed_interfaces(&["QuantizedType"]);
    hooks.function("storage_type_integral_width", |arguments| {
        let storage = arguments[0].as_type().and_then(|ty| ty.as_dialect()?.type_param("storageType"));
        storage.and_then(Type::width).map(i64::from).into()
    });
}

/// Whether a type is uniformly quantized with one scale for a whole tensor.
pub(crate) fn is_per_tensor(ty: Type) -> bool {
    ty.as_named("quant.uniform").is_some_and(|ty| ty.param("quantizedDimension").or(ty.param("blockSizes")).is_none())
}

fn cast<'a>(op: Op<'a>, quantized: Value<'a>, plain: Value<'a>, role: &str, kind: &str) -> Checked {
    let ty = element(quantized).as_dialect().known()?;
    let wanted = ty.type_param(if role == "storage" { "storageType" } else { "expressedType" }).known()?;
    ensure!(
        wanted == element(plain),
        op.plain().on_value(plain),
        "{role} type in quantized type expected to match {kind} type"
    );
    let container = op.operand(0).ty();
    if let Some(axis) = ty.int_param("quantizedDimension") {
        per_axis(op, ty, axis, container)
    } else if ty.param("blockSizes").is_some() {
        sub_channel(op, ty, container)
    } else {
        Ok(())
    }
}

fn per_axis(op: Op<'_>, ty: &Parametric, axis: i64, container: Type) -> Checked {
    ensure!(container.is_tensor(), op.plain(), "scalar types may not use per-axis quantization");
    let shape = container.shape().known()?;
    let Some(axis) = position(axis, shape.len()) else {
        fail!(op.plain(), "quantized dimension must be less than tensor rank")
    };
    let scales = ty.param("scales").and_then(Attr::as_array).known()?.len();
    ensure!(
        compatible_dims(shape[axis], scales as i64),
        op.plain(),
        "quantized dimension size does not match number of scales"
    );
    Ok(())
}

fn sub_channel(op: Op<'_>, ty: &Parametric, container: Type) -> Checked {
    let list = |name| ty.param(name).and_then(Attr::to_i64s).known();
    let site = || op.plain();
    ensure!(container.is_tensor(), site(), "scalar types may not use sub-channel quantization");
    let Some(shape) = container.shape() else {
        fail!(site(), "tensor containing the sub-channel quantized type must be ranked")
    };
    let rank = shape.len();
    let mut wanted = vec![1; rank];
    for (axis, block) in list("quantizedDimensions")?.into_iter().zip(list("blockSizes")?) {
        let Some(dim) = position(axis, rank) else {
            fail!(site(), "quantized dimension {axis} must be less than tensor rank {rank}")
        };
        let size = shape[dim];
        ensure!(
            size == DYNAMIC || size % block == 0,
            site(),
            "tensor dimension size {size} at axis {axis} must be divisible by the corresponding block size {block}"
        );
        wanted[dim] = if size == DYNAMIC { size } else { size / block };
    }
    ensure!(!shape.contains(&0), site(), "tensor dimension size of zero is not allowed with sub-channel quantization");
    let scales = list("scalesShape")?;
    ensure!(scales.len() == rank, site(), "Rank of scales {} must match the rank of the tensor {rank}", scales.len());
    for (axis, (found, wanted)) in scales.into_iter().zip(wanted).enumerate() {
        ensure!(
            compatible_dims(found, wanted),
            site(),
            // MLIR gives the wanted size twice.
            "dimension size {wanted} of scales tensor at axis {axis} should match \
             (tensor dimension at axis / block sizes at axis) = {wanted}, but is {found}"
        );
    }
    Ok(())
}
