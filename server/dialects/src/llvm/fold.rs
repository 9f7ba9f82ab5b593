//! Effects, folds and simplifications of the `llvm` dialect.

use ir::{
    Attr, Attrs, Op,
    Sign::{Signed, Unsigned},
    Type, Value,
};

use rewrite::{Effects, Fold, Folded, Hooks, Kind, Plan};

use super::{DYNAMIC_INDEX, types::lengths};
use crate::folding::chains::Chain;
use crate::folding::integer::{self, Binary, Predicate, Spellings};
use crate::folding::{Known, Match, either_order, flags, on_ints, operands, require};
use crate::tensor::fold::element_of;
use crate::views::llvm::{Constant, ExtractValue, GEP, InsertValue};

const BINARY: Spellings = &[("llvm.shl", Binary::ShiftLeft), ("llvm.or", Binary::Or)];

const CHAIN: Chain = Chain {
    insert: InsertValue::NAME,
    extract: ExtractValue::NAME,
    aggregate: 0,
    position: |op| op.attr("position")?.to_i64s(),
};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("llvm", materialize);
    // A load that is volatile, or ordered with others, must stay.
    hooks.effects("llvm.load", |op| Effects {
        writes: op.attr("volatile_").is_some() || flags(op, "ordering") > 1,
        ..Effects::READS
    });
    hooks.effects("llvm.inline_asm", |op| {
        // A constraint with a star is an operand in memory.
        let constraints = op.attr("constraints").and_then(Attr::as_str).unwrap_or_default();
        if op.attr("has_side_effects").is_some() || constraints.contains('*') || constraints.contains("{memory}") {
            Effects::UNKNOWN
        } else {
            Effects::NONE
        }
    });
    integer::register(hooks, BINARY);
    hooks.fold("llvm.mlir.zero", |fold| fold.op.result(0).ty().is_int_or_float().then(|| fold.to_number(0))?);
    for (name, sign) in [("llvm.zext", Unsigned), ("llvm.sext", Signed)] {
        hooks.fold(name, move |fold| on_ints(fold, |[value], width| Ok(value.resize(width, sign))));
    }
    hooks.fold("llvm.icmp", compare);
    hooks.fold("llvm.bitcast llvm.addrspacecast", |fold| Some(fold.op.operand(0).into()));
    hooks.simplify("llvm.bitcast llvm.addrspacecast", merge_casts);
    hooks.fold(ExtractValue::NAME, extract_from_constant);
    hooks.simplify(ExtractValue::NAME, extract_from_source);
    hooks.pattern(Kind::Normalization, ExtractValue::NAME, |op, plan| CHAIN.skip(op, plan));
    // A step of zero stays in place.
    hooks.fold(GEP::NAME, |fold| (folded_indices(GEP::cast(fold.op)?).0 == [0]).then(|| fold.op.operand(0).into()));
    hooks.simplify(GEP::NAME, constant_indices);
}

fn materialize(value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
    (value.ty() == Some(ty) && (ty.is_int_or_float() || ty.is_vector()))
        .then(|| (Constant::NAME, [("value", value.clone())].into_iter().collect()))
}

/// Also, memory on the stack is never null.
fn compare<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let predicate = Predicate::from_number(flags(fold.op, "predicate"))?;
    let is_null_test =
        either_order(operands(fold.op)?, |a, b| a.made_by("llvm.alloca").and(b.made_by("llvm.mlir.zero"))).is_some();
    if is_null_test && predicate.is_equality() {
        fold.to_splat(predicate == Predicate::NOT_EQUAL)
    } else {
        predicate.fold(fold)
    }
}

fn merge_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of(op.name().as_str())?;
    plan.title("Merge the casts");
    plan.set_operand(op, 0, source)
}

/// A constant need only have as many elements as its type. In another shape, a position means another element.
fn extract_from_constant<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (op, constant) = (ExtractValue::cast(fold.op)?, fold.constant(0)?);
    let has_same_shape = lengths(op.container().ty()).eq(constant.ty()?.shape()?.iter().copied());
    element_of(fold, constant, has_same_shape.then(|| op.position()).as_deref()).map(Folded::Constant)
}

/// Extracts from the aggregate that the part was extracted from, inserted from, or left alone in.
fn extract_from_source<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (container, position) = (op.operand(0), ExtractValue::cast(op)?.position());
    let (source, position) = match container.made_by(InsertValue::NAME).and_then(InsertValue::cast) {
        Some(insert) if position == insert.position() => return plan.replace_with(insert.value()),
        Some(insert) => match position.strip_prefix(&insert.position()[..]) {
            Some(rest) => (insert.value(), rest.to_vec()),
            None if insert.position().starts_with(&position) || CHAIN.is_far(op) => return None,
            None => (insert.container(), position),
        },
        None => {
            let outer = ExtractValue::cast(container.made_by(ExtractValue::NAME)?)?;
            (outer.container(), [outer.position(), position].concat())
        }
    };
    plan.title("Extract from the source");
    plan.set_attr(op, "position", Attr::int_array(64, position));
    plan.set_operand(op, 0, source)
}

/// The indices with small constants written in place, and the operands that remain.
fn folded_indices(op: GEP<'_>) -> (Vec<i64>, Vec<Value<'_>>) {
    // MLIR keeps a constant index in 29 bits.
    let is_small = |index: &i64| (-(1 << 28)..1 << 28).contains(index);
    let (mut indices, mut kept) = (op.raw_constant_indices(), Vec::new());
    for (index, operand) in indices.iter_mut().filter(|index| **index == DYNAMIC_INDEX).zip(op.dynamic_indices()) {
        match operand.i64().filter(|constant| operand.ty().is_integer() && is_small(constant)) {
            Some(constant) => *index = constant,
            None => kept.push(operand),
        }
    }
    (indices, kept)
}

fn constant_indices<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (indices, kept) = folded_indices(GEP::cast(op)?);
    require(kept.len() + 1 < op.operands().len())?;
    plan.title("Write the constants in place");
    plan.set_attr(op, "rawConstantIndices", Attr::int_array(32, indices));
    plan.set_operands(op, [op.operand(0)].into_iter().chain(kept))
}
