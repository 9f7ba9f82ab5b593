//! Simplifications of `scf.parallel` and `scf.forall`.

use ir::{Attr, DYNAMIC, Op, Value};
use itertools::{Itertools, izip};
use rewrite::{Hooks, OpBuilder, Plan, Val};

use super::loops::trips;
use crate::folding::regions::{is_inside, splice, substituted, terminator};
use crate::folding::shaped::{retype_for, uncast};
use crate::folding::{Mixed, WithMixed, require};
use crate::views::scf::{Forall, Parallel};
use crate::views::tensor::ParallelInsertSlice;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify(Parallel::NAME, short_parallel);
    hooks.simplify(Parallel::NAME, merge_nested);
    hooks.simplify(Forall::NAME, constant_bounds);
    hooks.simplify(Forall::NAME, short_forall);
    hooks.simplify(Forall::NAME, remove_idle_outputs);
    hooks.simplify(Forall::NAME, absorb_casts);
}

/// One dimension of a loop nest.
#[derive(Clone, Copy, PartialEq)]
struct Range<'a> {
    bounds: [Mixed; 3],
    variable: Value<'a>,
}

impl<'a> Range<'a> {
    fn all(op: Op<'a>, [low, high, step]: [Vec<Mixed>; 3]) -> Option<Vec<Range<'a>>> {
        let ranges = izip!(low, high, step, op.region(0).entry()?.arguments());
        Some(ranges.map(|(low, high, step, variable)| Range { bounds: [low, high, step], variable }).collect())
    }

    fn of_parallel(op: Parallel<'a>) -> Option<Vec<Range<'a>>> {
        Range::all(*op, [op.lower_bound(), op.upper_bound(), op.step()].map(|values| values.map(Mixed::from).collect()))
    }

    fn of_forall(op: Forall<'a>) -> Option<Vec<Range<'a>>> {
        let low = Mixed::list(&op.static_lower_bound(), op.dynamic_lower_bound());
        let high = Mixed::list(&op.static_upper_bound(), op.dynamic_upper_bound());
        Range::all(*op, [low, high, Mixed::list(&op.static_step(), op.dynamic_step())])
    }

    fn folded(self) -> Range<'a> {
        let fold = |bound| {
            if let Mixed::Dynamic(value) = bound { Mixed::folded(self.variable.with(value.id), DYNAMIC) } else { bound }
        };
        Range { bounds: self.bounds.map(fold), ..self }
    }

    fn trips(self) -> Option<i128> {
        let [low, high, step] = self
            .folded()
            .bounds
            .map(|bound| bound.number().and_then(|number| i32::try_from(number).ok()).map(i128::from));
        if self.bounds[0] == self.bounds[1] { Some(0) } else { trips(high? - low?, step) }
    }
}

fn column(ranges: &[Range<'_>], bound: usize) -> Vec<Mixed> {
    ranges.iter().map(|range| range.bounds[bound]).collect()
}

fn with_parallel_ranges<'p, 'a>(new: OpBuilder<'p, 'a>, ranges: &[Range<'a>]) -> OpBuilder<'p, 'a> {
    (0..3).fold(new, |new, bound| new.group(crate::folding::dynamics(&column(ranges, bound))))
}

/// Fixes the variables of the dimensions that run once, and returns the other dimensions.
fn fix_single_trips<'a>(plan: &mut Plan<'a>, ranges: &[Range<'a>]) -> Vec<Range<'a>> {
    let (single, others): (Vec<_>, Vec<_>) = ranges.iter().partition(|range: &&Range<'a>| range.trips() == Some(1));
    for range in single {
        let Range { bounds: [low, ..], variable } = range;
        let low = low.value(plan);
        plan.replace_uses(variable, low);
        plan.remove_argument(variable);
    }
    others
}

/// A loop that is mapped to processors names one for each dimension, and so keeps its dimensions.
fn is_mapped(op: Op<'_>) -> bool {
    op.attr("mapping").and_then(Attr::as_array).is_some_and(|mapping| !mapping.is_empty())
}

/// Removes a loop that never runs, and the dimensions that run once.
fn short_parallel<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Parallel::cast(op)?;
    let ranges = Range::of_parallel(view)?;
    if ranges.iter().any(|range| range.trips() == Some(0)) {
        return plan.replace(op, view.init_vals());
    }
    require(ranges.iter().any(|range| range.trips() == Some(1)))?;
    plan.title("Unroll the dimensions that run once");
    if ranges.iter().all(|range| range.trips() == Some(1)) {
        let (body, reduce) = (view.region().single_block()?, terminator(view.region())?);
        let lows = view.lower_bound().map(Val::from).collect_vec();
        body.arguments().zip(&lows).for_each(|(variable, &low)| plan.replace_uses(variable, low));
        body.ops().filter(|&inner| inner != reduce).for_each(|inner| plan.move_op(inner));
        let reductions = izip!(reduce.regions(), view.init_vals(), reduce.operands());
        let results = reductions.map(|(region, init, value)| {
            splice(plan, region.single_block()?, &[init.into(), substituted(value, body, &lows)])?.first().copied()
        });
        let results = results.collect::<Option<Vec<_>>>()?;
        return plan.replace(op, results);
    }
    require(!is_mapped(op))?;
    let others = fix_single_trips(plan, &ranges);
    let new = with_parallel_ranges(plan.build_like(op), &others)
        .group(view.init_vals())
        .results(op.result_types())
        .regions(1)
        .create();
    plan.adopt_regions(op, &new);
    plan.replace(op, new.results)
}

/// parallel (i) { parallel (j) } -> parallel (i, j), if the inner bounds do not depend on `i`
fn merge_nested<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let body = op.region(0).single_block()?;
    let inner = body.first_op().filter(|&inner| inner.next() == body.last_op() && rewrite::is_valid(inner))?;
    let (outer_ranges, inner_ranges) =
        (Range::of_parallel(Parallel::cast(op)?)?, Range::of_parallel(Parallel::cast(inner)?)?);
    require(
        op.results().is_empty() && inner.results().is_empty() && inner.operands().all(|bound| !is_inside(bound, op)),
    )?;
    require(!is_mapped(op) && !is_mapped(inner))?;
    plan.title("Merge with the nested loop");
    let ranges = [outer_ranges, inner_ranges].concat();
    let new = with_parallel_ranges(plan.build(Parallel::NAME), &ranges).regions(1).create();
    let (_, variables) = plan.block(new.regions[0], ranges.iter().map(|range| range.variable.ty()));
    let (first, second) = variables.split_at(body.arguments().len());
    body.arguments().zip(first).for_each(|(old, &new)| plan.replace_uses(old, new));
    plan.inline_block(inner.region(0).single_block()?, second.iter().copied());
    plan.erase(op)
}

/// Plans a loop like `op`, with its body, over other ranges and outputs.
fn rebuild_forall<'a>(plan: &mut Plan<'a>, op: Op<'a>, ranges: &[Range<'a>], outputs: &[Value<'a>]) -> Vec<Val> {
    let names = ["staticLowerBound", "staticUpperBound", "staticStep"].into_iter().enumerate();
    let new = names.fold(plan.build_like(op), |new, (bound, name)| new.mixed(name, &column(ranges, bound)));
    let new = new.group(outputs.iter().copied()).results(outputs.iter().map(|output| output.ty())).regions(1).create();
    plan.adopt_regions(op, &new);
    new.results
}

fn constant_bounds<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Forall::cast(op)?;
    let ranges = Range::of_forall(view)?;
    let folded = ranges.iter().map(|range| range.folded()).collect_vec();
    require(folded != ranges)?;
    plan.title("Write the constant bounds in place");
    let results = rebuild_forall(plan, op, &folded, &view.outputs().collect_vec());
    plan.replace(op, results)
}

/// The block arguments that stand for the outputs.
fn shared_outputs(op: Forall<'_>) -> Option<ir::Values<'_>> {
    Some(op.region().entry()?.arguments().slice(op.static_step().len()..usize::MAX))
}

/// The ops that write the outputs, if they are all understood.
fn writes(op: Forall<'_>) -> Option<Vec<ParallelInsertSlice<'_>>> {
    terminator(op.region())?.regions().next()?.ops().map(ParallelInsertSlice::cast).collect()
}

/// As [`short_parallel`].
fn short_forall<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Forall::cast(op)?;
    let (ranges, is_mapped) = (Range::of_forall(view)?, is_mapped(op));
    if !is_mapped && ranges.iter().any(|range| range.trips() == Some(0)) {
        return plan.replace(op, view.outputs());
    }
    let single = ranges.iter().find(|range| range.trips() == Some(1) && !(is_mapped && range.variable.is_unused()))?;
    plan.title("Unroll the dimensions that run once");
    if is_mapped {
        let low = single.bounds[0].value(plan);
        plan.replace_uses(single.variable, low);
        return Some(());
    }
    if ranges.iter().any(|range| range.trips() != Some(1)) {
        let others = fix_single_trips(plan, &ranges);
        let results = rebuild_forall(plan, op, &others, &view.outputs().collect_vec());
        return plan.replace(op, results);
    }
    let (body, shared) = (view.region().single_block()?, shared_outputs(view)?);
    let lows = ranges.iter().map(|range| range.bounds[0].value(plan)).collect_vec();
    let mut results = view.outputs().map(Val::from).collect_vec();
    body.ops().filter(|&inner| Some(inner) != body.last_op()).for_each(|inner| plan.move_op(inner));
    for write in writes(view)? {
        let result = &mut results[shared.clone().position(|argument| argument == write.dest())?];
        let operands =
            write.operands().enumerate().map(|(index, value)| if index == 1 { *result } else { value.into() });
        *result =
            plan.build("tensor.insert_slice").attrs(write.attrs().clone()).operands(operands).value(write.dest().ty());
    }
    ranges.iter().zip(lows).for_each(|(range, low)| plan.replace_uses(range.variable, low));
    shared.zip(view.outputs()).for_each(|(argument, output)| plan.replace_uses(argument, output));
    plan.replace(op, results)
}

/// An output that is never written, or whose result is unused, need not be shared.
fn remove_idle_outputs<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Forall::cast(op)?;
    let writes = writes(view)?;
    let (idle, kept): (Vec<_>, Vec<_>) = izip!(view.outputs(), shared_outputs(view)?, op.results())
        .partition(|&(_, argument, result)| result.is_unused() || writes.iter().all(|write| write.dest() != argument));
    require(!idle.is_empty())?;
    plan.title("Remove the idle outputs");
    for (output, argument, result) in idle {
        writes.iter().filter(|write| write.dest() == argument).for_each(|&write| _ = plan.erase(*write));
        plan.replace_uses(argument, output);
        plan.replace_uses(result, output);
        plan.remove_argument(argument);
    }
    let results =
        rebuild_forall(plan, op, &Range::of_forall(view)?, &kept.iter().map(|&(output, ..)| output).collect_vec());
    kept.into_iter().zip(results).for_each(|((_, _, old), new)| plan.replace_uses(old, new));
    plan.erase(op)
}

/// Shares the more static source of a cast output.
fn absorb_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let view = Forall::cast(op)?;
    let (index, source) = view.outputs().enumerate().find_map(|(index, output)| Some((index, uncast(output)?)))?;
    let (argument, result, writes) = (shared_outputs(view)?.nth(index)?, op.result(index), writes(view)?);
    plan.title("Share the more static type");
    plan.set_operand(op, op.operands().len() - op.results().len() + index, source);
    for value in [argument, result] {
        let is_read = |at: &ir::Use<'a>| at.index != 1 || writes.iter().all(|write| **write != at.user);
        retype_for(plan, value, [source.ty(), value.ty()], is_read);
    }
    Some(())
}
