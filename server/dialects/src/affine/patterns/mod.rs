//! Folds and simplifications of the `affine` dialect.

mod applied;
mod control;
mod indices;
mod linear;

use applied::Applied;
use ir::{AffineExpr, AffineKind, AffineMap, AffineOp, Attr, Op, Type};
use itertools::Itertools;
use linear::Linear;
use rewrite::{Fold, Folded, Hooks, Kind, Plan, Trouble, Val};

use crate::folding::shaped::check_position;
use crate::folding::{Known, Match, Mixed, dynamics, fits_any_index, propagate_poison, require};
use crate::tensor::fold::element_of;
use crate::views::affine::{AffineApply, AffineLoad, AffineMax, AffineMin};
use crate::views::memref::{GetGlobal, Global};

const EXTREMA: &str = "affine.min affine.max";
const WITH_MAP: &str = "affine.apply affine.min affine.max affine.load affine.store affine.vector_load affine.vector_store affine.prefetch";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.fold(WITH_MAP, division_by_zero);
    hooks.fold("affine.apply affine.min affine.max", evaluate);
    hooks.fold(AffineApply::NAME, propagate_poison);
    hooks.fold("affine.load affine.store", out_of_bounds);
    hooks.fold(AffineLoad::NAME, load_constant_global);
    hooks.simplify(EXTREMA, extremum_of_one);
    hooks.simplify(EXTREMA, merge_extrema);
    hooks.simplify(WITH_MAP, |op, plan| has_foldable_operand(op).then(|| simplify_map(op, plan))?);
    hooks.pattern(Kind::Normalization, WITH_MAP, simplify_map);
    hooks.pattern(Kind::Normalization, EXTREMA, order_results);
    control::register(hooks);
    indices::register(hooks);
}

/// The sum of two indices: a number, one of the two, or a new `affine.apply`. Its operands are dimensions, as the
/// variable of an affine loop may be no symbol.
pub(crate) fn add_indices(plan: &mut Plan<'_>, a: Mixed, b: Mixed) -> Mixed {
    let sum = terms(&[a, b], AffineExpr::dim).into_iter().fold(AffineExpr::constant(0), |sum, term| sum + term);
    let values = dynamics(&[a, b]);
    plan_apply(plan, &sum, values.len(), values)
}

/// As [`add_indices`], for the product of indices that may be symbols.
fn multiply_symbols(plan: &mut Plan<'_>, factors: &[Mixed]) -> Mixed {
    let product = terms(factors, AffineExpr::symbol).into_iter().reduce(|product, factor| product * factor);
    plan_apply(plan, &product.unwrap_or_else(|| AffineExpr::constant(1)), 0, dynamics(factors))
}

/// Each index as an expression, with the next `input` for each that is a value.
fn terms(indices: &[Mixed], input: fn(usize) -> AffineExpr) -> Vec<AffineExpr> {
    let mut inputs = (0..).map(input);
    indices.iter().filter_map(|index| index.number().map(AffineExpr::constant).or_else(|| inputs.next())).collect()
}

/// The value of an expression whose inputs are all dimensions or all symbols.
fn plan_apply(plan: &mut Plan<'_>, expr: &AffineExpr, dims: usize, inputs: Vec<Val>) -> Mixed {
    let result = linear::simplified(expr);
    match result.kind() {
        AffineKind::Constant(number) => Mixed::Static(number),
        AffineKind::Dim(input) | AffineKind::Symbol(input) => Mixed::Dynamic(inputs[input]),
        AffineKind::Binary(..) => {
            let map = Attr::affine_map(AffineMap::new(dims, inputs.len() - dims, [result]));
            Mixed::Dynamic(plan.build(AffineApply::NAME).attr("map", map).operands(inputs).value(Type::index()))
        }
    }
}

/// The `map` of an op, whose inputs are its last operands.
fn applied(op: Op<'_>) -> Option<Applied<'_>> {
    let map = op.attr("map")?.as_affine_map()?;
    Some(Applied::of(op, map, op.operands().skip(op.operands().len().checked_sub(map.num_inputs())?)))
}

fn store_map<'a>(plan: &mut Plan<'a>, op: Op<'a>, new: &Applied<'a>) -> Option<()> {
    let leading = op.operands().len() - applied(op)?.operands().len();
    plan.set_attr(op, "map", Attr::affine_map(new.map()));
    plan.set_operands(op, op.operands().take(leading).chain(new.operands()))
}

fn has_foldable_operand(op: Op<'_>) -> bool {
    op.operands()
        .any(|value| value.ty().is_index() && (value.i64().is_some() || value.made_by(AffineApply::NAME).is_some()))
}

/// The value of each of a map's results that is constant.
fn evaluated<'a>(fold: &Fold<'a>, applied: &Applied<'a>) -> impl Iterator<Item = Option<i64>> {
    fn wraps(expr: &AffineExpr) -> bool {
        let AffineKind::Binary(op, a, b) = expr.kind() else { return true };
        matches!(op, AffineOp::Add | AffineOp::Mul) && wraps(a) && wraps(b)
    }
    // The low bits of a sum or a product depend on no others, unlike those of a quotient or a minimum.
    let ignores_width = fold.op.name() == AffineApply::NAME && applied.results.iter().all(wraps);
    let known = move |expr: &AffineExpr| {
        fold.i64(applied.value_of(expr)?).filter(|it| ignores_width || fits_any_index(it)).map(AffineExpr::constant)
    };
    applied.results.iter().map(move |result| result.substitute(&mut |expr| known(expr)).as_constant())
}

fn out_of_bounds<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let memref = fold.op.operand(usize::from(fold.op.name() != AffineLoad::NAME));
    check_position(memref.ty(), evaluated(fold, &applied(fold.op)?))
}

fn division_by_zero<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    fn divides_by(expr: &AffineExpr, is_zero: &impl Fn(&AffineExpr) -> bool) -> bool {
        let AffineKind::Binary(op, a, b) = expr.kind() else { return false };
        (!matches!(op, AffineOp::Add | AffineOp::Mul) && is_zero(b)) || divides_by(a, is_zero) || divides_by(b, is_zero)
    }
    let is_zero = |divisor: &AffineExpr| {
        divisor.as_constant().or_else(|| fold.i64(applied(fold.op)?.value_of(divisor)?)) == Some(0)
    };
    let results = fold.op.attr("map")?.as_affine_map()?.results();
    results
        .iter()
        .any(|result| divides_by(result, &is_zero))
        .then(|| Trouble::DivisionByZero.because("division by zero"))
}

fn evaluate<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let applied = applied(fold.op)?;
    if let Some(value) = applied.results.iter().all_equal_value().ok().and_then(|only| applied.value_of(only)) {
        return Some(value.into());
    }
    let values = evaluated(fold, &applied).collect::<Option<Vec<_>>>()?.into_iter();
    fold.to_number(if fold.op.name() == AffineMax::NAME { values.max() } else { values.min() }?)
}

/// A load from a constant global is the element that it was initialized with.
fn load_constant_global<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let address = GetGlobal::cast(fold.op.operand(0).made_by(GetGlobal::NAME)?)?;
    let global = Global::cast(address.find_symbol(address.name())?).filter(|global| global.constant())?;
    let position: Option<Vec<_>> = evaluated(fold, &applied(fold.op)?).collect();
    element_of(fold, global.initial_value()?, position.as_deref()).map(Folded::Constant)
}

fn simplify_map<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let old = applied(op)?;
    plan.title("Simplify the map");
    store_map(plan, op, &Some(old.clone().simplified()).filter(|new| *new != old)?)
}

/// min(x) -> x
fn extremum_of_one<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(applied(op)?.results.len() == 1)?;
    plan.build(AffineApply::NAME).attrs(op.attrs().clone()).operands(op.operands()).replace_root()
}

/// min(a, a, min(b, c)) -> min(a, b, c)
fn merge_extrema<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    const MAX_RESULTS: usize = 64;
    let old = applied(op)?;
    let inner =
        |result: &AffineExpr| applied(old.value_of(result)?.made_by(op.name().as_str()).filter(|&inner| inner != op)?);
    let mut new = Applied {
        results: old.results.iter().filter(|result| inner(result).is_none()).unique().cloned().collect(),
        ..old.clone()
    };
    for nested in old.results.iter().unique().filter_map(inner) {
        let results = new.absorb(nested);
        new.results.extend(results);
    }
    require(new.results != old.results && new.results.len() <= MAX_RESULTS)?;
    plan.title(if op.name() == AffineMin::NAME { "Merge the minima" } else { "Merge the maxima" });
    store_map(plan, op, &new)
}

/// Sorts the results by their coefficients.
fn order_results<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let old = applied(op)?;
    let keys = old.results.iter().map(|result| Linear::of(result)?.coefficients(old.dims.len(), old.symbols.len()));
    let keys = keys.collect::<Option<Vec<_>>>().filter(|keys| !keys.is_sorted())?;
    let results = keys.into_iter().zip(&old.results).sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, result)| result.clone());
    plan.title("Sort the expressions");
    plan.set_attr(op, "map", Attr::affine_map(old.map().with_results(results)))
}
