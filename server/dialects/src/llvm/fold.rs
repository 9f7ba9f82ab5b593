//! Effects, folds and simplifications of the `llvm` dialect.

use ir::{
    Attr, Attrs, Op,
    Sign::{Signed, Unsigned},
    Type, Value,
};

use rewrite::{Effects, Fold, Folded, Hooks, Kind, Plan};
use rustc_hash::FxHashMap;

use super::{DYNAMIC_INDEX, types::lengths};
use crate::folding::integer::{self, Binary, Predicate, Spellings};
use crate::folding::{Known, Match, either_order, flags, on_ints, operands, require};
use crate::tensor::fold::element_of;
use crate::views::llvm::{Constant, ExtractValue, GEP, InsertValue};

const BINARY: Spellings = &[("llvm.shl", Binary::ShiftLeft), ("llvm.or", Binary::Or)];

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
    hooks.pattern(Kind::Normalization, ExtractValue::NAME, skip_insertions);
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
            None if insert.position().starts_with(&position) || is_far(container, &position) => return None,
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

/// The insertions that built an aggregate, last first.
fn insertions<'a>(aggregate: Value<'a>) -> impl Iterator<Item = InsertValue<'a>> {
    let maker = |value: Value<'a>| InsertValue::cast(value.made_by(InsertValue::NAME)?);
    std::iter::successors(maker(aggregate), move |insert| maker(insert.container()))
}

/// Whether so many insertions leave a part alone that passing them one by one would take quadratic time.
fn is_far(aggregate: Value<'_>, position: &[i64]) -> bool {
    const MAX_STEPS: usize = 16;
    let is_apart = |insert: &InsertValue<'_>| insert.position().iter().zip(position).any(|(a, b)| a != b);
    insertions(aggregate).take_while(is_apart).nth(MAX_STEPS).is_some()
}

/// Lets every extraction from a tree of insertions read the last one that touches its part, in one walk over the tree.
fn skip_insertions<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(is_far(op.operand(0), &ExtractValue::cast(op)?.position()))?;
    // In a graph region, the insertions may form a cycle.
    let first = insertions(op.operand(0)).take(op.ir().op_slots()).last()?;
    require(insertions(first.container()).next().is_none())?;
    // The insertions on the way from the first, with their depths: by their position, and by each prefix of it.
    let [mut at, mut below] = <[FxHashMap<Vec<i64>, Vec<(usize, Value<'a>)>>; 2]>::default();
    let mut pending = vec![(first, Some(0))];
    while let Some((insert, depth)) = pending.pop() {
        let (position, result) = (insert.position(), Op::result(*insert, 0));
        let update = |stack: &mut Vec<_>| match depth {
            Some(depth) => stack.push((depth, result)),
            None => _ = stack.pop(),
        };
        (0..position.len()).for_each(|end| update(below.entry(position[..end].to_vec()).or_default()));
        update(at.entry(position).or_default());
        let Some(depth) = depth else { continue };
        pending.push((insert, None));
        for user in result.uses().filter(|it| it.index == 0 && rewrite::is_valid(it.user)).map(|it| it.user) {
            pending.extend(InsertValue::cast(user).map(|next| (next, Some(depth + 1))));
            let Some(part) = ExtractValue::cast(user).map(ExtractValue::position) else { continue };
            let touching = (0..=part.len()).filter_map(|end| at.get(&part[..end])).chain(below.get(&part));
            let last = touching.filter_map(|stack| stack.last()).max_by_key(|(depth, _)| depth);
            plan.set_operand(user, 0, last.map_or(first.container(), |&(_, source)| source));
        }
    }
    plan.title("Skip the insertions of other parts");
    Some(())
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
