//! Folds and simplifications of the `bufferization` dialect.

use ir::{Op, Traits, Type, Value};
use itertools::{Itertools, izip};
use ods::{Defined, EffectKind};
use rewrite::{Effects, Hooks, Plan, Val};

use crate::folding::shaped::{make_sizes_static, replace_with_cast, retype, size_of, uncast};
use crate::folding::{Build, Match, dynamics, require};
use crate::memref::layout::Strided;
use crate::memref::patterns::can_cast;
use crate::views::bufferization::{AllocTensor, Clone as CloneOp, Dealloc, ToBuffer, ToTensor};
use crate::views::memref::ExtractAlignedPointerAsIndex;

pub(crate) fn register(hooks: &mut Hooks) {
    // to_tensor(to_buffer(t)) -> t, if nothing comes between that could write the buffer
    hooks.fold(ToTensor::NAME, |fold| {
        fold.op
            .operand(0)
            .made_by(ToBuffer::NAME)
            .filter(|inner| inner.next() == Some(fold.op))
            .map(|inner| inner.operand(0).into())
    });
    hooks.simplify(ToBuffer::NAME, buffer_of_tensor);
    hooks.simplify(ToBuffer::NAME, buffer_of_cast);
    hooks.simplify("tensor.dim", |op, plan| {
        let [buffer] = op.operand(0).operands_of(ToTensor::NAME)?;
        buffer.ty().is_memref().then(|| plan.build("memref.dim").operands([buffer, op.operand(1)]).replace_root())?
    });
    hooks.simplify("memref.dim memref.load", |op, plan| {
        let [tensor] = op.operand(0).operands_of(ToBuffer::NAME)?;
        let name = if op.name() == "memref.dim" { "tensor.dim" } else { "tensor.extract" };
        require(tensor.ty().is_tensor() && (name == "tensor.dim" || is_never_written(op.operand(0))))?;
        plan.build(name).operand(tensor).operands(op.operands().skip(1)).replace_root()
    });
    hooks
        .simplify(AllocTensor::NAME, |op, plan| make_sizes_static(plan, op, 0, AllocTensor::cast(op)?.dynamic_sizes()));
    hooks.simplify(CloneOp::NAME, needless_clone);
    hooks.simplify(Dealloc::NAME, simplify_dealloc);
}

/// Whether a buffer is declared read-only, or has only users that neither write nor pass it on.
fn is_never_written(buffer: Value<'_>) -> bool {
    /// Looking at all users for each of very many loads would take quadratic time.
    const MAX_USERS: usize = 256;
    let only_reads = |user: Op<'_>| {
        !Effects::of(user).writes
            && !user.might_have(Traits::TERMINATOR)
            && user.name() != ExtractAlignedPointerAsIndex::NAME
            && user.result_types().all(|ty| ty.is_int_or_float() || ty.is_index() || ty.is_vector())
    };
    buffer.defining_op().and_then(ToBuffer::cast).is_some_and(ToBuffer::read_only)
        || (buffer.users().nth(MAX_USERS).is_none() && buffer.users().all(only_reads))
}

/// to_buffer(to_tensor(m)) -> m, through a cast if that cannot fail, and else through a copy
fn buffer_of_tensor<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let ([source], ty) = (op.operand(0).operands_of(ToTensor::NAME)?, op.result(0).ty());
    let layouts = Strided::of(source.ty()).zip(Strided::of(ty));
    let cannot_fail = layouts.is_some_and(|(from, to)| {
        izip!(from.strides, to.strides)
            .chain([(from.offset, to.offset)])
            .all(|(from, to)| from == to || to == ir::DYNAMIC)
    });
    if source.ty() == ty || (cannot_fail && can_cast(source.ty(), ty)) {
        return replace_with_cast(plan, op, source);
    }
    require(
        source.ty().is_memref()
            && source.ty().shape()? == ty.shape()?
            && crate::memref::verify::symbol_count(ty).ok()? == 0,
    )?;
    let sizes = (0..ty.rank()?).map(|dimension| size_of(plan, source, dimension)).collect::<Option<Vec<_>>>()?;
    let copy = plan.build("memref.alloc").group(dynamics(&sizes)).value(ty);
    plan.build("memref.copy").operand(source).operand(copy).create();
    plan.replace_with(copy)
}

/// to_buffer(cast(t)) -> cast(to_buffer(t))
fn buffer_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, ty) = (uncast(op.operand(0))?, op.result(0).ty());
    let precise = Some(ty.with_shape(source.ty().shape()?)).filter(|&precise| can_cast(precise, ty))?;
    plan.title("Take the buffer before casting");
    plan.set_operand(op, 0, source);
    retype(plan, op.result(0), precise);
    Some(())
}

fn frees(op: Op<'_>) -> bool {
    op.def()
        .and_then(|def| def.effects.as_ref())
        .is_some_and(|effects| effects.iter().any(|effect| effect.kind == EffectKind::Free))
}

/// A clone and the freeing of one of the two copies cancel, since neither may be written after cloning.
fn needless_clone<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_DISTANCE: usize = 1024;
    let (source, clone) = (op.operand(0), op.result(0));
    if clone.is_unused() {
        return plan.erase(op);
    }
    if let Some([inner]) = source
        .operands_of("memref.cast")
        .filter(|[inner]| inner.ty().is_ranked_memref() && can_cast(inner.ty(), clone.ty()))
    {
        plan.title("Use the source of the cast");
        return plan.set_operand(op, 0, inner);
    }
    let viewed = |view: &Value<'a>| {
        view.defining_op()
            .filter(|op| op.def().is_some_and(|def| def.has_trait("ViewLikeOpInterface")))?
            .operands()
            .first()
    };
    let owner = std::iter::successors(Some(source), viewed).take(MAX_DISTANCE).last()?;
    let dealloc =
        std::iter::successors(op.next(), |op| op.next()).take(MAX_DISTANCE).find(|later| later.walk().any(frees))?;
    require(dealloc.name() == "memref.dealloc" && [owner, clone].contains(&dealloc.operands().first()?))?;
    require([owner, clone].iter().all(|buffer| buffer.users().filter(|&user| frees(user)).count() <= 1))?;
    require(source.ty() == clone.ty() || can_cast(source.ty(), clone.ty()))?;
    plan.erase(dealloc);
    replace_with_cast(plan, op, source)
}

/// Merges repeated operands, and drops those that are never freed or that nothing else uses.
fn simplify_dealloc<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Dealloc::cast(op)?;
    let allocation = |buffer: Value<'a>| {
        let base = buffer.operands_of("memref.extract_strided_metadata").map(|[whole]| whole);
        base.filter(|whole| whole.made_by("memref.alloc").is_some()).unwrap_or(buffer)
    };
    let is_pointless = |(buffer, condition): &(Value<'a>, Value<'a>)| {
        condition.i64() == Some(0) || (buffer.has_one_use() && buffer.made_by("memref.alloc").is_some())
    };
    let mut freed: Vec<(Value<'a>, Val)> = Vec::new();
    for (buffer, condition) in izip!(view.memrefs(), view.conditions()).filter(|pair| !is_pointless(pair)) {
        match freed.iter_mut().find(|(own, _)| *own == allocation(buffer)) {
            Some((_, own)) if *own == condition.into() => {}
            Some((_, own)) => *own = plan.op("arith.ori", [*own, condition.into()], Type::int(1)),
            None => freed.push((allocation(buffer), condition.into())),
        }
    }
    let retained = view.retained().unique().collect_vec();
    if freed.is_empty() {
        let never = op.result_types().map(|ty| plan.splat(false, ty)).collect::<Option<Vec<_>>>()?;
        return plan.replace(op, never);
    }
    require(retained.len() < view.retained().len() || !view.memrefs().eq(freed.iter().map(|&(buffer, _)| buffer)))?;
    let (buffers, conditions): (Vec<_>, Vec<_>) = freed.into_iter().unzip();
    let new = plan.build(Dealloc::NAME).group(buffers).group(conditions).group(retained.iter().copied());
    let results = new.results(vec![Type::int(1); retained.len()]).create().results;
    plan.replace(
        op,
        view.retained().filter_map(|buffer| Some(results[retained.iter().position(|&own| own == buffer)?])),
    )
}
