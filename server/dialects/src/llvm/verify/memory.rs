//! Addresses, loads, stores and atomics.

use super::*;
use crate::llvm::DYNAMIC_INDEX;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Alloca>(|op| {
        ensure!(can_be_stored(op.elem_type()), op, "this target extension type cannot be used in alloca");
        Ok(())
    });
    hooks.op::<GEP>(element_pointer);
    hooks.op::<Load>(|op| access(*op, op.res(), op.ordering(), AtomicOrdering::Release));
    hooks.op::<Store>(|op| access(*op, op.value(), op.ordering(), AtomicOrdering::Acquire));
    hooks.op::<AtomicRMW>(read_modify_write);
    hooks.op::<AtomicCmpXchg>(|op| {
        ensure!(is_atomic(op.val().ty()), op.on_operand(2), "unexpected LLVM IR type");
        let are_ordered = is_monotonic(op.success_ordering()) && is_monotonic(op.failure_ordering());
        ensure!(are_ordered, op, "ordering must be at least 'monotonic'");
        let releases = matches!(op.failure_ordering(), AtomicOrdering::Release | AtomicOrdering::AcqRel);
        ensure!(!releases, op, "failure ordering cannot be 'release' or 'acq_rel'");
        Ok(())
    });
    hooks.op::<Fence>(|op| {
        let orders = is_monotonic(op.ordering()) && op.ordering() != AtomicOrdering::Monotonic;
        ensure!(orders, op, "can be given only acquire, release, acq_rel, and seq_cst orderings");
        Ok(())
    });
    hooks.op::<MaskedGather>(|op| pointers(*op, op.ptrs(), op.res(), 1));
    hooks.op::<MaskedScatter>(|op| pointers(*op, op.ptrs(), op.value(), 2));
    hooks.with_trait(Stage::Op, "DereferenceableOpInterface", |op, _| {
        let returns_pointer = op.result_types().exactly_one().is_ok_and(is_pointer);
        ensure!(
            returns_pointer || !op.attrs().contains("dereferenceable"),
            op,
            "expected op to return a single LLVM pointer type"
        );
        Ok(())
    });
}

fn element_pointer(op: GEP<'_>) -> Checked {
    let indices = op.raw_constant_indices();
    let is_matched = indices.iter().filter(|&&index| index == DYNAMIC_INDEX).count() == op.dynamic_indices().len();
    ensure!(is_matched, op, "expected as many dynamic indices as specified in 'rawConstantIndices'");
    let is_bare_flag = op.attr("noWrapFlags").and_then(Attr::as_enum) == Some(GEPNoWrapFlags::INBOUNDS_FLAG);
    ensure!(!is_bare_flag, op, "'inbounds_flag' cannot be used directly.");
    let mut ty = op.elem_type();
    for (at, &index) in indices.iter().enumerate().skip(1) {
        ty = if is_any(ty, &["struct"]) {
            ensure!(index != DYNAMIC_INDEX, op, "expected index {at} indexing a struct to be constant");
            give_up_unless(parameter(ty, "body").is_some())?;
            let Some(field) = field(ty, index) else { fail!(op, "index {at} indexing a struct is out of bounds") };
            field
        } else if let Some(element) = as_array(ty).map(|(_, element)| element).or(ty.element()) {
            element
        } else {
            ensure!(ty.is_opaque(), op, "type '{ty}' cannot be indexed (index #{at})");
            return Ok(());
        };
    }
    Ok(())
}

/// Whether one access can move a value of this type.
fn is_atomic(ty: Type) -> bool {
    let is_sized = |width: u32| width >= 8 && width.is_power_of_two();
    is_pointer(ty) || ty.is_opaque() || ((ty.is_integer() || is_float(ty)) && ty.width().is_none_or(is_sized))
}

fn is_monotonic(ordering: AtomicOrdering) -> bool {
    !matches!(ordering, AtomicOrdering::NotAtomic | AtomicOrdering::Unordered)
}

fn access<'a>(op: Op<'a>, value: Value<'a>, ordering: AtomicOrdering, senseless: AtomicOrdering) -> Checked {
    if ordering == AtomicOrdering::NotAtomic {
        ensure!(!op.attrs().contains("syncscope"), op, "expected syncscope to be null for non-atomic access");
        return Ok(());
    }
    ensure!(is_atomic(value.ty()), op.on_value(value), "unsupported type '{}' for atomic access", value.ty());
    ensure!(
        ordering != senseless && ordering != AtomicOrdering::AcqRel,
        op,
        "unsupported ordering '{}'",
        ordering.keyword()
    );
    ensure!(op.attrs().contains("alignment"), op, "expected alignment for atomic access");
    Ok(())
}

fn read_modify_write(op: AtomicRMW<'_>) -> Checked {
    let ty = op.val().ty();
    let site = || op.on_operand(1);
    match op.bin_op().keyword() {
        "xchg" if !is_atomic(ty) => fail!(site(), "unexpected LLVM IR type for 'xchg' bin_op"),
        "xchg" => {}
        keyword if keyword.starts_with('f') => {
            ensure!(!ty.is_scalable(), site(), "expected LLVM IR fixed vector type");
            let place = if ty.is_vector() { " for vector element" } else { "" };
            ensure!(is_float(ty.element_or_self()), site(), "expected LLVM IR floating point type{place}");
        }
        _ if ty.is_integer() && matches!(ty.width(), Some(8 | 16 | 32 | 64)) => {}
        _ => fail!(site(), "expected LLVM IR integer type"),
    }
    ensure!(is_monotonic(op.ordering()), op, "expected at least 'monotonic' ordering");
    Ok(())
}

fn pointers<'a>(op: Op<'a>, pointers: Value<'a>, data: Value<'a>, number: usize) -> Checked {
    let wanted = data.ty().with_element(element(pointers));
    ensure!(pointers.ty() == wanted, op.on_value(pointers), "expected operand #{number} type to be '{wanted}'");
    Ok(())
}

/// Only some of the types that targets define may be in memory. The same ones have a zero.
pub(super) fn can_be_stored(ty: Type) -> bool {
    target_name(ty).is_none_or(|name| name.starts_with("spirv.") || name == "aarch64.svcount")
}
