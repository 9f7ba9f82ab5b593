//! The rules of the ops that allocate and access memrefs.

mod views;

use ods::Datum;

use super::layout::{Strided, has_foreign_layout, has_identity_layout};
use crate::{
    checks::*,
    views::{arith::AtomicRMWKind, memref::*},
};

pub(crate) fn register(hooks: &mut Hooks) {
    views::register(hooks);
    hooks.op::<Alloc>(|op| allocation(*op));
    hooks.op::<Alloca>(|op| {
        let is_scoped = op.ancestors().any(|outer| outer.might_have(Traits::AUTOMATIC_ALLOCATION_SCOPE));
        ensure!(
            is_scoped || op.module().is_fragment,
            op,
            "requires an ancestor op with AutomaticAllocationScope trait"
        );
        allocation(*op)
    });
    hooks.op::<Realloc>(realloc);
    hooks.op::<AssumeAlignment>(|op| {
        ensure!((op.alignment() as u32).is_power_of_two(), op.on_attr("alignment"), "alignment must be power of 2");
        Ok(())
    });
    hooks.op::<DistinctObjects>(|op| {
        ensure!(op.operand_types().eq(op.result_types()), op, "operand types and result types must match");
        ensure!(!op.operands().is_empty(), op, "expected at least one operand");
        Ok(())
    });
    hooks.op::<Load>(|op| {
        let (rank, count) = (rank(op.memref())?, op.indices().len());
        ensure!(count == rank, op, "incorrect number of indices for load, expected {rank} but got {count}");
        Ok(())
    });
    hooks.op::<Store>(|op| {
        ensure!(op.indices().len() == rank(op.memref())?, op, "store index operand count not equal to memref rank");
        Ok(())
    });
    hooks.op::<Prefetch>(|op| {
        ensure!(op.indices().len() == rank(op.memref())?, op, "too few indices");
        Ok(())
    });
    hooks.op::<AtomicRMW>(atomic_rmw);
    hooks.op::<GenericAtomicRMW>(generic_atomic_rmw);
    hooks.op::<AtomicYield>(|op| {
        let (found, wanted) = (op.result().ty(), parent(*op)?.results().first().known()?.ty());
        ensure!(
            found == wanted,
            op.on_operand(0),
            "types mismatch between yield op: '{found}' and its parent: '{wanted}'"
        );
        Ok(())
    });
    hooks.op::<DmaStart>(dma_start);
    hooks.op::<DmaWait>(|op| {
        let (rank, count) = (rank(op.tag_mem_ref())?, op.tag_indices().len());
        ensure!(
            count == rank,
            op,
            "expected tagIndices to have the same number of elements as the tagMemRef rank, expected {rank}, but got {count}"
        );
        Ok(())
    });
    hooks.op::<Global>(global);
    hooks.symbols::<GetGlobal>(get_global);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("is_strided", |arguments| match arguments[0].as_type() {
        Some(ty) if ty.is_ranked_memref() && !has_foreign_layout(ty) => Strided::of(ty).is_some().into(),
        _ => Datum::Unknown,
    });
    hooks.region_edges(&[AllocaScope::NAME], loops::alternative_edges);
    hooks.infer(&[DistinctObjects::NAME], |op| Ok(Some(op.operands.into())));
    hooks.infer(&[ExtractStridedMetadata::NAME], |op| {
        let source = op.operand("source").known()?;
        let base = Type::memref(&[], source.element_or_self(), None, source.memory_space().cloned());
        let indices = std::iter::repeat_n(Type::index(), 1 + 2 * source.rank().known()?);
        Ok(Some([base].into_iter().chain(indices).collect()))
    });
}

/// The number of values that the layout of a memref needs.
pub(crate) fn symbol_count(ty: Type) -> Checked<usize> {
    match ty.layout().map(Attr::kind) {
        None => Ok(0),
        Some(ir::AttrKind::Strided { offset, strides }) => Ok(dynamic_count(strides) + dynamic_count(&[*offset])),
        _ => ty.layout().and_then(Attr::as_affine_map).map(ir::AffineMap::num_symbols).known(),
    }
}

fn allocation(op: Op<'_>) -> Checked {
    let ty = op.result(0).ty();
    dynamic_sizes(op, ty, &ods::operand_group(op, 0))?;
    let (wanted, found) = (symbol_count(ty)?, ods::operand_range(op, 1).len());
    ensure!(
        found == wanted,
        op,
        "symbol operand count does not equal memref symbol count: expected {wanted}, got {found}"
    );
    Ok(())
}

fn realloc(op: Realloc<'_>) -> Checked {
    let (source, result) = (op.source().ty(), op.result(0).ty());
    ensure!(
        has_identity_layout(source),
        op.plain().on_operand(0),
        "unsupported layout for source memref type '{source}'"
    );
    ensure!(
        has_identity_layout(result),
        op.plain().on_result(0),
        "unsupported layout for result memref type '{result}'"
    );
    for (is_same, what) in [
        (source.memory_space() == result.memory_space(), "memory spaces"),
        (source.element() == result.element(), "element types"),
    ] {
        ensure!(
            is_same,
            op.plain(),
            "different {what} specified for source memref type '{source}' and result memref type '{result}'"
        );
    }
    match (result.static_shape(), op.dynamic_result_size()) {
        (None, None) => fail!(op.plain(), "missing dimension operand for result type '{result}'"),
        (Some(_), Some(size)) => {
            fail!(op.plain().on_value(size), "unnecessary dimension operand for result type '{result}'")
        }
        _ => Ok(()),
    }
}

/// Whether a kind of reduction works on floats, or on integers; `None` if on either.
pub(crate) fn is_float_kind(kind: AtomicRMWKind) -> Option<bool> {
    (kind != AtomicRMWKind::Assign).then(|| kind.keyword().ends_with('f'))
}

fn atomic_rmw(op: AtomicRMW<'_>) -> Checked {
    ensure!(
        op.indices().len() == rank(op.memref())?,
        op,
        "expects the number of subscripts to be equal to memref rank"
    );
    let (kind, ty) = (op.attr("kind").and_then(AtomicRMWKind::of).known()?, op.value().ty());
    match is_float_kind(kind) {
        Some(true) if !ty.is_float() => fail!(op, "with kind '{}' expects a floating-point type", kind.keyword()),
        Some(false) if !ty.is_integer() => fail!(op, "with kind '{}' expects an integer type", kind.keyword()),
        _ => Ok(()),
    }
}

fn generic_atomic_rmw(op: GenericAtomicRMW<'_>) -> Checked {
    let Ok(current) = arguments(op.atomic_body())?.exactly_one() else {
        fail!(op, "expected single number of entry block arguments");
    };
    ensure!(
        current.ty() == op.result().ty(),
        op.on_value(current),
        "expected block argument of the same type result type"
    );
    match op.atomic_body().walk().find(|&inner| has_effects(inner)) {
        Some(inner) => {
            fail!(
                inner.plain(),
                "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects"
            )
        }
        None => Ok(()),
    }
}

/// The operands are a source and a destination with their indices, a count, a tag with its indices, and two strides.
fn dma_start(op: DmaStart<'_>) -> Checked {
    let count = op.operands().len();
    ensure!(count >= 4, op, "expected at least 4 operands");
    let (mut next, mut least) = (0, 4);
    for noun in ["source", "destination", "tag"] {
        if noun == "tag" {
            ensure!(op.operand(next).ty().is_index(), op.on_operand(next), "expected num elements to be of index type");
            next += 1;
        }
        ensure!(op.operand(next).ty().is_ranked_memref(), op.on_operand(next), "expected {noun} to be of memref type");
        let rank = rank(op.operand(next))?;
        least += rank;
        ensure!(count >= least, op, "expected at least {least} operands");
        let are_indices = op.operands().slice(next + 1..next + 1 + rank).types().all(Type::is_index);
        ensure!(are_indices, op, "expected {noun} indices to be of index type");
        next += 1 + rank;
    }
    ensure!(count == next || count == next + 2, op, "incorrect number of operands");
    ensure!(
        op.operand_types().skip(next).all(Type::is_index),
        op,
        "expected stride and num elements per stride to be of type index"
    );
    Ok(())
}

fn global(op: Global<'_>) -> Checked {
    let ty = op.type_();
    let Some(shape) = ty.static_shape() else { fail!(op, "type should be static shaped memref, but got '{ty}'") };
    let Some(value) = op.initial_value().filter(|value| !value.is_unit() && !value.is_opaque()) else { return Ok(()) };
    let site = || op.on_attr("initial_value");
    let Some(own) = value.ty().filter(|ty| ty.is_shaped()) else {
        fail!(site(), "initial value should be a unit or elements attribute, but got {value}");
    };
    let (wanted, found) = (ty.element_or_self(), own.element_or_self());
    ensure!(
        wanted == found,
        site(),
        "initial value element expected to be of type '{wanted}', but was of type '{found}'"
    );
    let found = own.shape().known()?;
    ensure!(
        found == shape,
        site(),
        "initial value shape expected to be {} but was {}",
        shape.iter().join(", "),
        found.iter().join(", ")
    );
    Ok(())
}

fn get_global(op: GetGlobal<'_>) -> Checked {
    let name = op.name().as_flat_symbol().known()?;
    let Some(global) = symbol(*op, op.name())?.filter(|global| global.name() == Global::NAME) else {
        fail!(op.coded(Code::UndefinedSymbol).on_attr("name"), "'{name}' does not reference a valid global memref");
    };
    let (ty, wanted) = (op.result().ty(), Global::cast(global).known()?.type_());
    if ty != wanted {
        let message = format_args!("result type '{ty}' does not match type '{wanted}' of the global memref @{name}");
        return Err(op
            .on_result(0)
            .error(message)
            .note(global, "defined here")
            .remedy(ir::Remedy::ResultType(0, wanted)));
    }
    Ok(())
}
