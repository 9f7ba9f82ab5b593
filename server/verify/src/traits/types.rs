//! Traits that relate the types of an op's operands and results.

use ir::{Code, DYNAMIC, Failure, Op, Remedy, Type, compatible_shapes};
use itertools::Itertools;
use ods::{Defined, Signature, Trait, Types};
use smallvec::SmallVec;

use crate::{Blame, Checked, Hooks, Known, Quoted, Site, Stage, ensure, fail};

/// Whether two types are both scalars, or shaped in ways that could be the same at run time.
pub fn compatible_shaped(a: Type, b: Type) -> bool {
    a.is_shaped() == b.is_shaped() && a.shape().zip(b.shape()).is_none_or(|(a, b)| compatible_shapes(a, b))
}

/// The shape that two shapes broadcast to, by NumPy's rule; `None` if they conflict.
pub fn broadcast_shapes(a: &[i64], b: &[i64]) -> Option<Vec<i64>> {
    let sizes = a.iter().rev().zip_longest(b.iter().rev()).map(|pair| match pair.or(&1, &1) {
        (&1, &size) | (&size, &1) => Some(size),
        (&DYNAMIC, &size) | (&size, &DYNAMIC) => Some(if size == 0 { DYNAMIC } else { size }),
        (a, b) => (a == b).then_some(*a),
    });
    sizes.rev().collect()
}

pub(super) fn register(hooks: &mut Hooks) {
    hooks.with_signature_trait(Stage::Op, "SameOperandsAndResultType", same_type);
    hooks.with_signature_trait(Stage::Op, "SameTypeOperands", |op, _| {
        let odd = op.operand_types().position(|ty| ty != op.operand(0).ty());
        odd.map_or(Ok(()), |odd| Err(site(op).on_operand(odd).error("requires all operands to have the same type")))
    });
    hooks.with_signature_trait(Stage::Op, "SameOperandsShape", |op, _| same_shape(op, Among::Operands));
    hooks.with_signature_trait(Stage::Op, "SameOperandsAndResultShape", |op, _| same_shape(op, Among::All));
    hooks.with_signature_trait(Stage::Op, "SameOperandsElementType", |op, _| same_element_type(op, Among::Operands));
    hooks
        .with_signature_trait(Stage::Op, "SameOperandsAndResultElementType", |op, _| same_element_type(op, Among::All));
    hooks.with_signature_trait(Stage::Op, "SameOperandsAndResultRank", same_rank);
    hooks.with_signature_trait(Stage::Op, "Elementwise", elementwise);
    hooks.with_signature_trait(Stage::Op, "ResultsBroadcastableShape", broadcastable);
    hooks.with_signature_trait(Stage::Op, "ResultsAreFloatLike", |op, _| {
        all_elements(op, op.result_types(), Type::is_float, "requires a floating point type")
    });
    hooks.with_signature_trait(Stage::Op, "ResultsAreBoolLike", |op, _| {
        all_elements(op, op.result_types(), |ty| ty.is_int(1), "requires a bool result type")
    });
    hooks.with_signature_trait(Stage::Op, "OperandsAreFloatLike", |op, _| {
        all_elements(op, op.operand_types(), Type::is_float, "requires a float type")
    });
    hooks.with_signature_trait(Stage::Regions, "InferTypeOpInterface", inferred_results);
}

/// Offers to give a result the type that follows from the operands, if there is one and it differs.
pub(crate) fn with_inferred_remedy(op: Op<'_>, failure: Failure) -> Failure {
    let inferred = infer(op).ok().flatten().unwrap_or_default();
    match inferred.into_iter().zip(op.result_types()).find_position(|(inferred, written)| inferred != written) {
        Some((index, (ty, _))) => failure.remedy(Remedy::ResultType(index, ty)),
        None => failure,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Among {
    Operands,
    All,
}

impl Among {
    /// The types to compare, of which there must be some.
    fn types<'a>(self, op: Op<'a>) -> Checked<impl Iterator<Item = Type> + Clone + 'a> {
        ensure!(!op.operands().is_empty(), site(op), "expected 1 or more operands, but found 0");
        ensure!(self == Among::Operands || !op.results().is_empty(), site(op), "expected 1 or more results");
        Ok(op.operand_types().chain(op.result_types().take(if self == Among::All { usize::MAX } else { 0 })))
    }

    /// Blames the type at `index` among [`Self::types`]. A result can be fixed by giving it the type `fixed`.
    fn error(self, op: Op<'_>, index: usize, what: &str, fixed: impl FnOnce(Type) -> Type) -> Failure {
        let message = format!(
            "requires the same {what} for all operands{}",
            if self == Among::All { " and results" } else { "" }
        );
        match index.checked_sub(op.operands().len()) {
            Some(result) => site(op)
                .on_result(result)
                .error(message)
                .remedy(Remedy::ResultType(result, fixed(op.result(result).ty()))),
            None => site(op).on_operand(index).error(message),
        }
    }
}

fn site(op: Op<'_>) -> Site<'_> {
    op.coded(Code::Trait)
}

/// Whether the type has elements that only its dialect can tell.
fn is_foreign_shaped(ty: Type) -> bool {
    ods::type_implements(ty, "ShapedType")
}

fn same_type(op: Op<'_>, _: &Trait) -> Checked {
    let types = Among::All.types(op)?;
    if types.clone().all_equal() || types.clone().any(is_foreign_shaped) {
        return Ok(());
    }
    let (first, result) = (op.operand(0).ty(), op.result(0).ty());
    let differs = |a: Type, b: Type| a.element_or_self() != b.element_or_self() || !compatible_shaped(a, b);
    if let Some(odd) = types.clone().position(|ty| differs(ty, result)) {
        // Where the operands agree, the result is what is wrong.
        let odd = types.clone().position(|ty| differs(ty, first)).unwrap_or(odd);
        return Err(Among::All.error(op, odd, "type", |_| first));
    }
    if result.encoding().is_some() && types.clone().any(|ty| ty.encoding() != result.encoding()) {
        let odd = types.clone().position(|ty| ty.encoding() != first.encoding()).unwrap_or(0);
        return Err(Among::All.error(op, odd, "encoding", |_| first));
    }
    Ok(())
}

/// The first type whose shape cannot be that of those before it.
fn odd_shape(types: impl Iterator<Item = Type> + Clone) -> Option<usize> {
    let first = types.clone().next()?;
    if types.clone().all(|ty| ty.shape() == first.shape() && ty.is_shaped() == first.is_shaped() && !ty.is_scalable())
        || types.clone().any(|ty| ty.is_opaque() || is_foreign_shaped(ty))
    {
        return None;
    }
    let mut known: Option<SmallVec<[i64; 6]>> = None;
    types.into_iter().position(|ty| {
        let is_odd = ty.is_shaped() != first.is_shaped() || ty.is_scalable() != first.is_scalable();
        let Some(shape) = ty.shape() else { return is_odd };
        let known = known.get_or_insert_with(|| shape.into());
        let is_odd = is_odd || !compatible_shapes(known, shape);
        known.iter_mut().zip(shape).for_each(|(known, &size)| *known = size.max(*known));
        is_odd
    })
}

fn same_shape(op: Op<'_>, among: Among) -> Checked {
    let fixed = |result: Type| op.operand(0).ty().with_element(result.element_or_self());
    odd_shape(among.types(op)?).map_or(Ok(()), |odd| Err(among.error(op, odd, "shape", fixed)))
}

fn same_element_type(op: Op<'_>, among: Among) -> Checked {
    let types = among.types(op)?;
    let element = op.operand(0).ty().element_or_self();
    match types.clone().position(|ty| ty.element_or_self() != element) {
        Some(odd) if !types.into_iter().any(is_foreign_shaped) => {
            Err(among.error(op, odd, "element type", |result| result.with_element(element)))
        }
        _ => Ok(()),
    }
}

fn same_rank(op: Op<'_>, _: &Trait) -> Checked {
    ensure!(!op.operands().is_empty(), site(op), "expected 1 or more operands, but found 0");
    let Some(rank) = op.operand_types().chain(op.result_types()).find_map(Type::rank) else { return Ok(()) };
    let differs = |ty: Type| ty.rank().is_some_and(|own| own != rank);
    if let Some(odd) = op.operand_types().position(differs) {
        fail!(site(op).on_operand(odd), "operands don't have matching ranks");
    }
    if let Some(odd) = op.result_types().position(differs) {
        fail!(site(op).on_result(odd), "result type has different rank than operands");
    }
    Ok(())
}

fn all_elements(op: Op<'_>, mut types: impl Iterator<Item = Type>, test: fn(Type) -> bool, message: &str) -> Checked {
    ensure!(types.all(|ty| ty.element_or_self().is_opaque() || test(ty.element_or_self())), site(op), "{message}");
    Ok(())
}

fn elementwise(op: Op<'_>, _: &Trait) -> Checked {
    let is_mapped = |ty: &Type| ty.is_vector() || ty.is_tensor();
    let (operands, results) = (op.operand_types().filter(is_mapped), op.result_types().filter(is_mapped));
    match (operands.clone().count(), results.clone().count()) {
        (0, 0) => return Ok(()),
        (0, _) => {
            fail!(site(op).on_result(0), "if a result is non-scalar, then at least one operand must be non-scalar")
        }
        (_, 0) => fail!(site(op), "if an operand is non-scalar, then there must be at least one non-scalar result"),
        (_, count) if count != op.results().len() => {
            fail!(site(op), "if an operand is non-scalar, then all results must be non-scalar")
        }
        _ => {}
    }
    let types = operands.chain(results);
    ensure!(
        types.clone().map(|ty| (ty.is_vector(), ty.is_unranked())).all_equal() && odd_shape(types).is_none(),
        site(op),
        "all non-scalar operands/results must have the same shape and base type"
    );
    Ok(())
}

fn broadcastable(op: Op<'_>, _: &Trait) -> Checked {
    let types = op.operand_types().chain(op.result_types());
    if types.clone().all_equal() {
        return Ok(());
    }
    let is_mixed = types.clone().any(Type::is_tensor) && types.clone().any(Type::is_vector);
    ensure!(!is_mixed, site(op).plain(), "cannot broadcast vector with tensor");
    let shapes = |ty: Type| ty.shape().filter(|_| ty.is_ranked_tensor());
    let mut operands = op.operand_types().filter_map(shapes);
    let Some(first) = operands.next() else { return Ok(()) };
    let Some(shape) = operands.try_fold(first.to_vec(), |all, shape| broadcast_shapes(&all, shape)) else {
        fail!(site(op), "operands don't have broadcast-compatible shapes");
    };
    let spell =
        |shape: &[i64]| shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }).join("x");
    for (index, ty) in op.result_types().enumerate() {
        let Some(actual) = shapes(ty) else { continue };
        if !compatible_shapes(&shape, &actual[actual.len().saturating_sub(shape.len())..]) {
            let failure = site(op).on_result(index).error(format_args!(
                "result type '{}' not broadcast compatible with broadcasted operands's shapes '{}'",
                spell(actual),
                spell(&shape)
            ));
            return Err(failure.remedy(Remedy::ResultType(index, ty.with_shape(&shape))));
        }
    }
    Ok(())
}

fn infer(op: Op<'_>) -> Checked<Option<Types>> {
    let operands: SmallVec<[Type; 8]> = op.operand_types().collect();
    ods::infer_result_types(&Signature { def: op.def().known()?, operands: &operands, attrs: op.attrs() })
}

fn inferred_results(op: Op<'_>, _: &Trait) -> Checked {
    let inferred = infer(op).map_err(|failure| match failure.message.as_str() {
        _ if failure.already_reported => failure,
        "" => op.coded(Code::InferredType).error("failed to infer returned types"),
        message => op.coded(Code::InferredType).plain().error(message),
    })?;
    let Some(inferred) = inferred else { return Ok(()) };
    let written: Types = op.result_types().collect();
    if ods::are_compatible_results(op.name(), &inferred, &written) {
        return Ok(());
    }
    let odd = inferred.iter().zip(&written).position(|(inferred, written)| inferred != written);
    let site = odd.map_or(op.site(), |odd| op.on_result(odd)).coded(Code::InferredType);
    let (inferred, written) = (Quoted(inferred.iter().copied()), Quoted(op.result_types()));
    let message =
        format_args!("inferred type(s) {inferred} are incompatible with return type(s) of operation {written}");
    Err(with_inferred_remedy(op, site.error(message)))
}
