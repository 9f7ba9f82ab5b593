//! What the verifiers of several dialects have in common. Each of them imports all of this module.

pub(crate) mod atomics;
pub(crate) mod calls;
pub(crate) mod loops;
pub(crate) mod named;
pub(crate) mod reshape;
pub(crate) mod slices;

use std::fmt::{self, Display};

pub(crate) use ir::{Attr, Code, DYNAMIC, Op, Traits, Type, Value, Values, compatible_dims, compatible_shapes};
pub(crate) use itertools::Itertools;
pub(crate) use verify::{Blame, Checked, Hooks, Known, Quoted, Stage, ensure, fail};

/// A size, offset or stride, with the word that a message has for a dynamic one.
pub(crate) struct Size(pub i64, pub &'static str);

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == DYNAMIC { f.write_str(self.1) } else { self.0.fmt(f) }
    }
}

/// The dimensions of a value; the check gives up if it has none.
pub(crate) fn shape(value: Value<'_>) -> Checked<&'static [i64]> {
    value.ty().shape().known()
}

pub(crate) fn rank(value: Value<'_>) -> Checked<usize> {
    shape(value).map(<[i64]>::len)
}

/// The element type of a shaped value, or the type of any other.
pub(crate) fn element(value: Value<'_>) -> Type {
    value.ty().element_or_self()
}

pub(crate) fn dynamic_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

/// A product that is dynamic if a factor is, unless the other is zero.
pub(crate) fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.wrapping_mul(b),
    }
}

/// A sum that is dynamic if a term is.
pub(crate) fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.wrapping_add(b) }
}

/// The product of sizes, dynamic if any is.
pub(crate) fn product(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, times) }
}

/// `index` as a position among `count` things, if it is one.
pub(crate) fn position(index: i64, count: usize) -> Option<usize> {
    usize::try_from(index).ok().filter(|&index| index < count)
}

/// Whether the numbers are `0..n` in some order.
pub(crate) fn is_permutation(numbers: &[i64]) -> bool {
    numbers.iter().all(|&number| position(number, numbers.len()).is_some()) && numbers.iter().all_unique()
}

/// The integer of a constant op.
pub(crate) fn literal_int(value: Value<'_>) -> Option<i64> {
    value.literal()?.as_i64()
}

/// The terminator of a region's first block; the check gives up if there is none.
pub(crate) fn terminator(region: ir::Region<'_>) -> Checked<Op<'_>> {
    region.entry().and_then(|block| block.last_op()).filter(|last| last.is_whole()).known()
}

/// The arguments of a region's first block; the check gives up if there is no block, or a type is unknown.
pub(crate) fn arguments(region: ir::Region<'_>) -> Checked<Values<'_>> {
    region.entry().map(|block| block.arguments()).filter(|all| !all.clone().any(|x| x.ty().is_unknown())).known()
}

/// The op around this one; the check gives up if it is not understood, or not part of the text.
pub(crate) fn parent(op: Op<'_>) -> Checked<Op<'_>> {
    op.parent().filter(|parent| parent.is_whole() && !(op.module().is_fragment && parent.parent().is_none())).known()
}

/// The op that a symbol reference leads to, if any; the check gives up if that cannot be told.
pub(crate) fn symbol<'a>(user: Op<'a>, reference: &Attr) -> Checked<Option<Op<'a>>> {
    match user.lookup_symbol(reference) {
        ir::Lookup::Found(op) => Ok(Some(op)),
        ir::Lookup::Missing => Ok(None),
        ir::Lookup::Unsure => None.known(),
    }
}

/// As [`symbol`], where only an op called `name` counts.
pub(crate) fn symbol_of<'a>(user: Op<'a>, reference: &Attr, name: &str) -> Checked<Option<Op<'a>>> {
    Ok(symbol(user, reference)?.filter(|found| found.name() == name))
}

/// Gives up, and so accepts the op, unless it can be judged.
pub(crate) fn give_up_unless(can_judge: bool) -> Checked {
    can_judge.then_some(()).known()
}

/// Whether an op is known to read, write or allocate, or not to say.
pub(crate) fn has_effects(op: Op<'_>) -> bool {
    ods::Defined::def(op).is_some_and(|def| match &def.effects {
        Some(effects) => !effects.is_empty(),
        None => !def.has_trait("HasRecursiveMemoryEffects") && !def.has_trait("MemoryEffectOpInterface"),
    })
}

/// As [`ensure!`], for a type or attribute.
pub(crate) fn require(holds: bool, message: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(ir::Failure::new(Code::Constraint, message)) }
}

/// The elements of a parameter that holds an array; none if it is missing.
pub(crate) fn items_in<'a>(owner: &'a ir::Parametric, parameter: &str) -> &'a [Attr] {
    owner.param(parameter).and_then(Attr::as_array).unwrap_or_default()
}

/// The types in a parameter that holds one, or a list.
pub(crate) fn types_in(owner: &ir::Parametric, parameter: &str) -> Vec<Type> {
    let parts = owner.param(parameter).map_or(&[][..], |part| part.as_array().unwrap_or(std::slice::from_ref(part)));
    parts.iter().filter_map(Attr::as_type).collect()
}

/// Requires one operand for each dynamic dimension of a type.
pub(crate) fn dynamic_sizes(op: Op<'_>, ty: Type, sizes: &Values<'_>) -> Checked {
    let (found, wanted) = (sizes.len(), dynamic_count(ty.shape().known()?));
    ensure!(found == wanted, op, "incorrect number of dynamic sizes, has {found}, expected {wanted}");
    Ok(())
}

/// Says which types an op can cast between.
pub(crate) fn casts(hooks: &mut Hooks, ops: &[&'static str], is_possible: fn(Type, Type) -> bool) {
    hooks.interface(Stage::Op, "CastOpInterface", ops, move |op| {
        let (from, to) = (op.operand(0).ty(), op.result(0).ty());
        let is_foreign = |ty: Type| ty.element_or_self().is_opaque() && from.element_or_self() != to.element_or_self();
        ensure!(
            is_possible(from, to) || is_foreign(from) || is_foreign(to),
            op.on_result(0),
            "operand type{} {} and result type '{to}' are cast incompatible",
            if op.operands().len() == 1 { "" } else { "s" },
            Quoted(op.operand_types())
        );
        Ok(())
    });
}

/// Says which operand group holds the destinations that an op's tensor results are tied to.
pub(crate) fn destinations(hooks: &mut Hooks, ops: &[&'static str], group: usize) {
    hooks.interface(Stage::Regions, "DestinationStyleOpInterface", ops, move |op| destination(op, group));
}

/// Checks that the tensors in an operand group have the types of the results.
pub(crate) fn destination(op: Op<'_>, group: usize) -> Checked {
    let inits = ods::operand_range(op, group).map(|index| (index, op.operand(index).ty()));
    if let Some((index, ty)) = inits.clone().find(|(_, ty)| !ty.is_tensor() && !ty.is_memref()) {
        ensure!(ty.is_opaque(), op.on_operand(index), "expected that operand #{index} is a tensor or a memref");
        return Ok(());
    }
    let tensors = inits.filter(|(_, ty)| ty.is_tensor());
    let (results, outputs) = (op.results().len(), tensors.clone().count());
    ensure!(
        results == outputs,
        op,
        "expected the number of tensor results ({results}) to be equal to the number of output tensors ({outputs})"
    );
    let Some(((index, ty), result)) = tensors.zip(op.results()).find(|((_, ty), result)| *ty != result.ty()) else {
        return Ok(());
    };
    let failure = op.on_value(result).error(format_args!(
        "expected type of operand #{index} ('{ty}') to match type of corresponding result ('{}')",
        result.ty()
    ));
    Err(failure.remedy(ir::Remedy::ResultType(result.index(), ty)))
}
