//! Variables, pointers, and the ops that access memory through them.

use super::*;

const ATOMICS: &str = "AtomicAnd AtomicIAdd AtomicIDecrement AtomicIIncrement AtomicISub AtomicOr AtomicSMax AtomicSMin AtomicUMax \
                       AtomicUMin AtomicXor EXT.AtomicFAdd";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops(ATOMICS, |op| ordering(op, "semantics"));
    rules.ops("ControlBarrier MemoryBarrier", |op| ordering(op, "memory_semantics"));
    rules.ops("Variable", variable);
    rules.ops("AccessChain PtrAccessChain InBoundsPtrAccessChain", access_chain);
    rules.ops("Load Store", |op| {
        let value = op.operands().chain(op.results()).nth(1).known()?;
        ensure!(pointer(op.operand(0).ty()).known()?.0 == value.ty(), op, "mismatch in result type and pointer type");
        alignment(op, "memory_access", "alignment")
    });
    rules.ops("CopyMemory", |op| {
        ensure!(
            op.operand_types().filter_map(pointer).map(|(pointee, _)| pointee).all_equal(),
            op,
            "both operands must be pointers to the same type"
        );
        alignment(op, "memory_access", "alignment")?;
        alignment(op, "source_memory_access", "source_alignment")
    });
    rules.ops("KHR.CooperativeMatrixLoad", |op| cooperative_access(op, "MakePointerAvailable"));
    rules.ops("KHR.CooperativeMatrixStore", |op| cooperative_access(op, "MakePointerVisible"));
    rules.ops("PtrCastToGeneric", |op| generic_cast(op, ("pointer", op.operand(0)), ("result", op.result(0))));
    rules.ops("GenericCastToPtr GenericCastToPtrExplicit", |op| {
        generic_cast(op, ("result", op.result(0)), ("pointer", op.operand(0)))
    });
    rules.require_plain("ConvertPtrToU", "operand must be a physical pointer", |op| is_physical(op, op.operand(0)));
    rules.require_plain("ConvertUToPtr", "result must be a physical pointer", |op| is_physical(op, op.result(0)));
    rules.require(
        "EXT.EmitMeshTasks",
        "payload must be a variable with a storage class of TaskPayloadWorkgroupEXT",
        |op| {
            op.one("payload")
                .and_then(|payload| pointer(payload.ty()))
                .is_none_or(|(_, class)| class == "TaskPayloadWorkgroupEXT")
        },
    );
}

fn ordering(op: Op<'_>, attribute: &str) -> Checked {
    let orders = op
        .cases(attribute)
        .into_iter()
        .filter(|case| is_among(case, "Acquire Release AcquireRelease SequentiallyConsistent"));
    ensure!(
        orders.count() <= 1,
        op.plain().on_attr(attribute),
        "expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`"
    );
    Ok(())
}

fn alignment(op: Op<'_>, access: &str, alignment: &str) -> Checked {
    match (op.cases(access).contains(&"Aligned"), op.flag(alignment)) {
        (true, false) => fail!(op, "missing alignment value"),
        (false, true) if op.flag(access) => {
            fail!(op, "invalid alignment specification with non-aligned memory access specification")
        }
        (false, true) => fail!(op, "invalid alignment specification without aligned memory access specification"),
        _ => Ok(()),
    }
}

fn cooperative_access(op: Op<'_>, senseless: &str) -> Checked {
    let (pointee, _) = pointer(op.operand(0).ty()).known()?;
    ensure!(
        pointee.as_dialect().is_none(),
        op,
        "Pointer must point to a scalar or vector type but provided '{pointee}'"
    );
    let access = op.cases("memory_operand");
    ensure!(!access.contains(&senseless), op, "not compatible with memory operand '{senseless}'");
    match (access.contains(&"Aligned"), op.flag("alignment")) {
        (true, false) => fail!(op, "missing value for the 'Aligned' memory operand"),
        (false, true) if op.flag("memory_operand") => {
            fail!(op, "found alignment attribute for non-'Aligned' memory operand")
        }
        _ => Ok(()),
    }
}

fn variable(op: Op<'_>) -> Checked {
    let (pointee, class) = pointer(op.result(0).ty()).known()?;
    ensure!(
        op.case("storage_class") == "Function",
        op,
        "can only be used to model function-level variables. Use spirv.GlobalVariable for module-level variables."
    );
    ensure!(class == "Function", op, "storage class must match result pointer's storage class");
    let is_constant = |source| is_op(source, "spirv.Constant spirv.mlir.referenceof spirv.mlir.addressof");
    ensure!(
        op.operands().all(|value| may_come_from(value, is_constant)),
        op,
        "initializer must be the result of a constant or spirv.GlobalVariable op"
    );
    if let Some(name) = ["descriptor_set", "binding", "built_in"].into_iter().find(|name| op.flag(name)) {
        fail!(op.on_attr(name), "cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)");
    }
    if pointer(component(pointee)).is_some_and(|(_, class)| class == "PhysicalStorageBuffer") {
        match (op.flag("aliased_pointer"), op.flag("restrict_pointer")) {
            (false, false) => fail!(
                op,
                " with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'"
            ),
            (true, true) => fail!(op, " with physical buffer pointer must have exactly one aliasing decoration"),
            _ => {}
        }
    }
    Ok(())
}

fn access_chain(op: Op<'_>) -> Checked {
    let (mut ty, class) = pointer(op.operand(0).ty()).known()?;
    let mut index = 0;
    for value in op.group("indices") {
        ensure!(part(ty, 0).is_some(), op, "cannot extract from non-composite type '{ty}' with index {index}");
        index = 0;
        if members(ty).is_some() {
            let is_constant = may_come_from(value, |source| source.name() == "spirv.Constant");
            ensure!(
                is_constant,
                op.on_value(value),
                "index must be an integer spirv.Constant to access element of spirv.struct"
            );
            index = literal_int(value).known()?;
            ensure!(
                (0..length(ty).known()?).contains(&index),
                op.on_value(value),
                "index {index} out of bounds for '{ty}'"
            );
        }
        ty = part(ty, index).filter(|ty| !ty.is_unknown()).known()?;
    }
    // A struct that is named inside itself is spelled without its members.
    let (result, own_class) = pointer(op.result(0).ty()).known()?;
    let fits = own_class == class && (result == ty || ty.as_dialect().is_some());
    ensure!(
        fits,
        op.on_result(0),
        "invalid result type: expected '!spirv.ptr<{ty}, {class}>', but provided '{}'",
        op.result(0).ty()
    );
    Ok(())
}

fn generic_cast(
    op: Op<'_>,
    (specific_name, specific): (&str, Value<'_>),
    (generic_name, generic): (&str, Value<'_>),
) -> Checked {
    let is_specific = is_among(pointer(specific.ty()).known()?.1, "Workgroup CrossWorkgroup Function");
    ensure!(
        is_specific,
        op.plain(),
        "{specific_name} must point to the Workgroup, CrossWorkgroup, or Function Storage Class"
    );
    ensure!(
        pointer(generic.ty()).known()?.1 == "Generic",
        op.plain(),
        "{generic_name} type must be of storage class Generic"
    );
    let (from, to) = (pointer(op.operand(0).ty()).known()?.0, pointer(op.result(0).ty()).known()?.0);
    ensure!(
        from == to,
        op,
        "pointer operand's pointee type must have the same as the op result type, but found '{from}' vs '{to}'"
    );
    Ok(())
}

fn is_physical(op: Op<'_>, value: Value<'_>) -> bool {
    match op.ancestors().find(|outer| outer.name() == "spirv.module").map(|module| module.case("addressing_model")) {
        Some("Logical") => false,
        Some("PhysicalStorageBuffer64") => {
            pointer(value.ty()).is_none_or(|(_, class)| class == "PhysicalStorageBuffer")
        }
        _ => true,
    }
}
