//! The rules of the `bufferization` ops and attributes.

use ods::{Defined, EffectKind, Types};

use crate::{checks::*, views::bufferization::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<AllocTensor>(|op| {
        let Some(copy) = op.copy() else { return dynamic_sizes(*op, op.result().ty(), &op.dynamic_sizes()) };
        ensure!(op.dynamic_sizes().is_empty(), op.plain(), "dynamic sizes not needed when copying a tensor");
        ensure!(copy.ty() == op.result().ty(), op.plain().on_value(copy), "expected that `copy` and return type match");
        Ok(())
    });
    hooks.op::<Dealloc>(|op| {
        ensure!(
            op.memrefs().len() == op.conditions().len(),
            op,
            "must have the same number of conditions as memrefs to deallocate"
        );
        let is_matched = op.retained().len() == op.updated_conditions().len();
        ensure!(is_matched, op, "must have the same number of updated conditions (results) as retained operands");
        Ok(())
    });
    hooks.op::<MaterializeInDestination>(materialize);
    hooks.staged(Stage::Structure, &[ToBuffer::NAME, ToTensor::NAME], conversion);
    hooks.attributes("bufferization", op_attribute);
    hooks.signature_attributes("bufferization", argument_attribute, |_, _, _, _| Ok(()));
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.infer(&[Dealloc::NAME], |op| Ok(Some(Types::from_elem(Type::int(1), op.operands_of("retained").len()))));
    hooks.function("TensorLikeType", |x| x[0].as_type().map(Type::is_tensor).into());
    hooks.function("BufferLikeType", |x| x[0].as_type().map(Type::is_memref).into());
}

/// MLIR reports the difference and the unmet condition as two errors, and tests quote either.
fn conversion(op: Op<'_>) -> Checked {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    if !from.is_shaped() || !to.is_shaped() || (from.shape(), from.element()) == (to.shape(), to.element()) {
        return Ok(());
    }
    let difference = if from.shape() == to.shape() { "element types" } else { "shapes" };
    fail!(op.on_result(0), "failed to verify that specified tensor and buffer types match: {difference} do not match")
}

fn materialize(op: MaterializeInDestination<'_>) -> Checked {
    let (source, dest) = (op.source().ty(), op.dest().ty());
    ensure!(dest.is_tensor() || dest.is_memref(), op.on_operand(1), "'dest' must be a tensor or a memref");
    match op.result() {
        None if dest.is_tensor() => fail!(op, "tensor 'dest' implies exactly one tensor result"),
        Some(_) if dest.is_memref() => fail!(op, "memref 'dest' implies zero results"),
        Some(result) if result.ty() != dest => fail!(op.on_result(0), "result and 'dest' types must match"),
        _ => {}
    }
    ensure!(
        !op.restrict() || dest.is_memref(),
        op.on_attr("restrict"),
        "'restrict' is valid only for memref destinations"
    );
    ensure!(
        op.writable() == dest.is_memref(),
        op,
        "'writable' must be specified if and only if the destination is of memref type"
    );
    ensure!(source.is_unranked() == dest.is_unranked(), op, "source/destination shapes are incompatible");
    ensure!(source.rank() == dest.rank(), op, "rank mismatch between source and destination shape");
    ensure!(verify::compatible_shaped(source, dest), op, "source/destination shapes are incompatible");
    Ok(())
}

fn op_attribute(op: Op<'_>, name: &str, _: &Attr) -> Checked {
    let is_known = name == "bufferization.manual_deallocation";
    ensure!(
        is_known,
        op.plain().on_attr(name),
        "attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect"
    );
    let def = op.def().known()?;
    let may_allocate = def.effects.as_ref().map_or(def.has_trait("MemoryEffectOpInterface"), |effects| {
        effects.iter().any(|effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free))
    });
    ensure!(
        may_allocate,
        op.on_attr(name),
        "attribute '{name}' can be used only on ops that have an allocation and/or free side effect"
    );
    Ok(())
}

fn argument_attribute(function: Op<'_>, _: Type, name: &str, value: &Attr) -> Checked {
    let site = || function.plain();
    match name {
        "bufferization.writable" => {
            ensure!(value.as_bool().is_some(), site(), "'{name}' is expected to be a boolean attribute");
            ensure!(
                function.regions().all(|body| !body.is_empty()),
                site(),
                "'{name}' is invalid on external functions"
            );
        }
        "bufferization.access" => {
            let Some(access) = value.as_str() else { fail!(site(), "'{name}' is expected to be a string attribute") };
            ensure!(["none", "read", "write", "read-write"].contains(&access), site(), "invalid value for '{name}'");
        }
        "bufferization.buffer_layout" => {
            use ir::AttrKind::{AffineMap, Dialect, Opaque, Strided};
            let may_be_layout = matches!(value.kind(), AffineMap(_) | Strided { .. } | Dialect(_) | Opaque(..));
            ensure!(may_be_layout, site(), "'{name}' is expected to be a memref layout attribute");
        }
        _ => fail!(site(), "attribute '{name}' not supported as a region arg attribute by the bufferization dialect"),
    }
    Ok(())
}
