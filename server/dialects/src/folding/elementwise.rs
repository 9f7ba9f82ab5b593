//! Evaluates an op on constants, element by element.

use ir::{Attr, Float, Int, Sign, Type};
use rewrite::{Fold, Folded, Trouble, Warning};

use super::{Elements, Scalar, generate};

/// An element of a result. The error is the trouble that the op runs into, or `None` if the value is not known.
pub(crate) type Evaluated<T> = Result<T, Option<Warning>>;

/// The error of an evaluation that certainly misbehaves.
pub(crate) fn trouble<T>(trouble: Trouble, message: impl Into<String>) -> Evaluated<T> {
    Err(Some(Warning { trouble, message: message.into() }))
}

/// Folds an op's first result from its first `N` operands, whose dimensions of size one broadcast.
pub(crate) fn elementwise<'a, const N: usize>(
    fold: &Fold<'a>,
    evaluate: impl Fn([Scalar; N]) -> Evaluated<Scalar>,
) -> Option<Folded<'a>> {
    elementwise_as(fold, fold.op.results().first()?.ty(), evaluate)
}

/// As [`elementwise`], for a result of type `ty`. Where that is dynamic, the constant has the shape that it would have.
pub(crate) fn elementwise_as<'a, const N: usize>(
    fold: &Fold<'a>,
    ty: Type,
    evaluate: impl Fn([Scalar; N]) -> Evaluated<Scalar>,
) -> Option<Folded<'a>> {
    (0..N).try_for_each(|index| fold.constant(index).map(drop))?;
    let operands: Vec<_> = (0..N).map(|index| Elements::of_operand(fold, index)).collect::<Option<_>>()?;
    let ty = if ty.is_shaped() { with_broadcast_shape(ty, &operands)? } else { ty };
    let mut refusal = None;
    let mut element = |position: &[i64]| {
        let scalars = std::array::from_fn(|index| {
            let steps = operands[index].shape().iter().zip(position);
            operands[index].get(steps.fold(0, |at, (&size, &step)| at * size + step.min(size - 1)) as usize)
        });
        evaluate(scalars).map_err(|why| refusal = why).ok()
    };
    let is_uniform = operands.iter().all(|operand| operand.splat().is_some()) && ty.element_count() != Some(0);
    let result =
        if is_uniform { element(&[]).and_then(|all| all.splat(ty)) } else { generate(ty, fold.effort, element) };
    result.map(Folded::Constant).or(refusal.map(Folded::Trouble))
}

/// Folds an op on floats.
pub(crate) fn on_floats<'a, const N: usize, T: Into<Scalar>>(
    fold: &Fold<'a>,
    evaluate: impl Fn([Float; N]) -> Option<T>,
) -> Option<Folded<'a>> {
    elementwise(fold, |scalars| all(scalars.map(Scalar::float)).and_then(&evaluate).map(Into::into).ok_or(None))
}

/// Folds an op from integers to an integer, whose width `evaluate` is given.
///
/// An `index` has 32 or 64 bits, so a result counts only if it is the same for both.
pub(crate) fn on_ints<'a, const N: usize>(
    fold: &Fold<'a>,
    evaluate: impl Fn([Int; N], u32) -> Evaluated<Int>,
) -> Option<Folded<'a>> {
    let result = fold.op.results().first()?.ty().element_or_self();
    let width = result.storage_width()?;
    let is_index: [bool; N] = std::array::from_fn(|at| {
        fold.op.operands().get(at).is_some_and(|value| value.ty().element_or_self().is_index())
    });
    elementwise(fold, |scalars| {
        let wide = all(scalars.map(Scalar::int)).ok_or(None)?;
        if !result.is_index() && !is_index.contains(&true) {
            return evaluate(wide, width).map(Scalar::Int);
        }
        let narrow =
            std::array::from_fn(|at| if is_index[at] { wide[at].resize(32, Sign::Signed) } else { wide[at].clone() });
        match (evaluate(wide, width), evaluate(narrow, if result.is_index() { 32 } else { width })) {
            (Ok(wide), Ok(narrow)) if wide.resize(narrow.width(), Sign::Signed) == narrow => Ok(wide.into()),
            (Err(wide), Err(Some(_))) => Err(wide),
            _ => Err(None),
        }
    })
}

/// An op with a poison operand gives poison.
pub(crate) fn propagate_poison<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let poison = (0..fold.op.operands().len()).find_map(|index| fold.constant(index).filter(|attr| is_poison(attr)))?;
    Some(Folded::Each(vec![poison.clone().into(); fold.op.results().len()]))
}

/// Whether a constant is poison throughout.
pub(crate) fn is_poison(attr: &Attr) -> bool {
    attr.as_named("ub.poison").is_some()
}

fn with_broadcast_shape(ty: Type, operands: &[Elements]) -> Option<Type> {
    let mut shaped = operands.iter().filter(|operand| operand.ty.is_shaped()).map(Elements::shape);
    let mut shape = shaped.next()?.to_vec();
    for other in shaped {
        if other.len() != shape.len() || shape.iter().zip(other).any(|(&a, &b)| a != b && a != 1 && b != 1) {
            return None;
        }
        shape.iter_mut().zip(other).filter(|(size, _)| **size == 1).for_each(|(size, &other)| *size = other);
    }
    ty.shape().is_none_or(|own| ir::compatible_shapes(own, &shape)).then(|| ty.with_shape(&shape))
}

fn all<T, const N: usize>(options: [Option<T>; N]) -> Option<[T; N]> {
    options.into_iter().flatten().collect::<smallvec::SmallVec<[T; N]>>().into_inner().ok()
}
