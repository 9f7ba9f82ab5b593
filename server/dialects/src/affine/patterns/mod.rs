//! Folds and simplifications of the `affine` dialect.

mod applied;
mod indices;
mod linear;

use applied::Applied;
use ir::{AffineConstraint, AffineExpr, AffineKind, AffineMap, AffineOp, Attr, AttrKind, IntegerSet, Op, Type, Value};
use itertools::Itertools;
use linear::Linear;
use rewrite::{Fold, Folded, Hooks, Kind, Plan, Trouble, Val};

use crate::folding::regions::{is_bare, is_inside, replace_with_region};
use crate::folding::shaped::check_position;
use crate::folding::{Known, Match, Mixed, dynamics, propagate_poison, require};
use crate::tensor::fold::element_of;
use crate::views::affine::{AffineApply, AffineFor, AffineIf, AffineLoad, AffineMax, AffineMin, AffineParallel};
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
    hooks.simplify(AffineFor::NAME, trivial_loop);
    hooks.pattern(Kind::Normalization, AffineFor::NAME, simplify_bounds);
    hooks.pattern(Kind::Normalization, AffineParallel::NAME, simplify_parallel_bounds);
    hooks.simplify(AffineIf::NAME, decided_condition);
    hooks.pattern(Kind::Normalization, AffineIf::NAME, simplify_condition);
    hooks.speculation(AffineFor::NAME, |op| AffineFor::cast(op).is_some_and(|op| op.step() == 1));
    indices::register(hooks);
}

/// The sum of two indices: a number, one of the two, or a new `affine.apply`.
pub(crate) fn add_indices(plan: &mut Plan<'_>, a: Mixed, b: Mixed) -> Mixed {
    combine_indices(plan, &[a, b], |a, b| a + b)
}

fn combine_indices(plan: &mut Plan<'_>, indices: &[Mixed], combine: fn(AffineExpr, AffineExpr) -> AffineExpr) -> Mixed {
    let (values, mut symbols) = (dynamics(indices), (0..).map(AffineExpr::symbol));
    let terms = indices.iter().filter_map(|index| index.number().map(AffineExpr::constant).or_else(|| symbols.next()));
    let result = linear::simplified(&terms.reduce(combine).unwrap_or_else(|| AffineExpr::constant(1)));
    match result.kind() {
        AffineKind::Constant(number) => Mixed::Static(number),
        AffineKind::Symbol(symbol) => Mixed::Dynamic(values[symbol]),
        _ => {
            let map = Attr::affine_map(AffineMap::new(0, values.len(), [result]));
            Mixed::Dynamic(plan.build(AffineApply::NAME).attr("map", map).operands(values).value(Type::index()))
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
    let known = |expr: &AffineExpr| fold.i64(applied.value_of(expr)?).map(AffineExpr::constant);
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

/// A loop that never runs, or that only passes values on, is those values.
fn trivial_loop<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineFor::cast(op).filter(|view| view.step() > 0)?;
    let length = view
        .upper_bound_map()
        .as_constant()
        .zip(view.lower_bound_map().as_constant())
        .map(|(high, low)| i128::from(high) - i128::from(low));
    if length.is_some_and(|length| length <= 0) {
        return plan.replace(op, view.inits());
    }
    let body = view.region().single_block().filter(|&body| is_bare(body))?;
    let is_once = length.is_some_and(|length| length <= view.step().into());
    let result = |(index, value): (usize, Value<'a>)| match is_inside(value, op) {
        true => view.inits().nth(value.index().checked_sub(1)?).filter(|_| is_once || value.index() == index + 1),
        false => length.map(|_| value),
    };
    plan.replace(op, body.last_op()?.operands().enumerate().map(result).collect::<Option<Vec<_>>>()?)
}

/// Simplifies both bounds, and keeps only the deciding one of constant results.
fn simplify_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineFor::cast(op)?;
    let old = [
        Applied::of(op, view.lower_bound_map(), view.lower_bound_operands()),
        Applied::of(op, view.upper_bound_map(), view.upper_bound_operands()),
    ];
    let [low, high] = [0, 1].map(|side| {
        let mut bound = old[side].clone().simplified();
        // A result that can never be the deciding one goes. `side` orders the ends of a range.
        let ranges = bound
            .results
            .iter()
            .map(|result| bound.range(result).map(|[low, high]| if side == 0 { [low, high] } else { [!high, !low] }))
            .collect_vec();
        let best = ranges.iter().position_max_by_key(|range| range.map(|range| range[0]));
        let is_beaten = |at: usize| {
            best.filter(|&best| best != at)
                .and_then(|best| ranges[best].zip(ranges[at]))
                .is_some_and(|(best, own)| own[1] <= best[0])
        };
        bound.results = bound
            .results
            .iter()
            .enumerate()
            .filter(|&(at, _)| !is_beaten(at))
            .map(|(_, result)| result.clone())
            .unique()
            .collect();
        bound.simplified()
    });
    require([&low, &high] != [&old[0], &old[1]])?;
    plan.title("Simplify the bounds");
    plan.set_attr(op, "lowerBoundMap", Attr::affine_map(low.map()));
    plan.set_attr(op, "upperBoundMap", Attr::affine_map(high.map()));
    let groups = [low.operands(), high.operands(), view.inits().collect()];
    plan.set_attr(op, ods::OPERAND_SEGMENT_SIZES, Attr::int_array(32, groups.iter().map(|group| group.len() as i64)));
    plan.set_operands(op, groups.concat())
}

fn simplify_parallel_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineParallel::cast(op)?;
    let count = view.lower_bounds_map().num_inputs();
    let old = [
        Applied::of(op, view.lower_bounds_map(), op.operands().take(count)),
        Applied::of(op, view.upper_bounds_map(), op.operands().skip(count)),
    ];
    let [low, high] = Some(old.clone().map(Applied::simplified)).filter(|new| *new != old)?;
    plan.title("Simplify the bounds");
    plan.set_attr(op, "lowerBoundsMap", Attr::affine_map(low.map()));
    plan.set_attr(op, "upperBoundsMap", Attr::affine_map(high.map()));
    plan.set_operands(op, [low.operands(), high.operands()].concat())
}

fn constraints(op: AffineIf<'_>) -> Applied<'_> {
    let set = op.condition();
    Applied::new(
        *op,
        &set.constraints().iter().map(|constraint| constraint.expr.clone()).collect_vec(),
        set.num_dims(),
        op.operands(),
    )
}

fn simplify_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineIf::cast(op)?;
    let new = Some(constraints(view).simplified()).filter(|new| *new != constraints(view))?;
    let all = view
        .condition()
        .constraints()
        .iter()
        .zip(&new.results)
        .map(|(old, expr)| AffineConstraint { expr: expr.clone(), ..*old });
    plan.title("Simplify the condition");
    plan.set_attr(
        op,
        "condition",
        Attr::new(AttrKind::IntegerSet(IntegerSet::new(new.dims.len(), new.symbols.len(), all))),
    );
    plan.set_operands(op, new.operands().into_iter().map(Val::from))
}

/// Keeps the branch that constant constraints decide on, or drops an empty else branch.
fn decided_condition<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = AffineIf::cast(op)?;
    let holds = |constraint: &AffineConstraint| {
        constraint.expr.as_constant().map(|value| value == 0 || (value > 0 && !constraint.is_equality))
    };
    let outcomes = view.condition().constraints().iter().map(holds).collect_vec();
    if outcomes.contains(&Some(false)) || !outcomes.contains(&None) {
        plan.title("Keep only the branch that is taken");
        return replace_with_region(plan, op, op.region(usize::from(outcomes.contains(&Some(false)))), &[]);
    }
    crate::scf::patterns::remove_empty_else(op, plan)
}
