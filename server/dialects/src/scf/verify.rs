//! The rules of structured control flow, and its edges.

use ods::{Defined, Edge};

use crate::{
    checks::{calls::first_mismatch, loops::*, *},
    views::scf::*,
};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<ExecuteRegion>(|op| {
        ensure!(!op.region().is_empty(), op, "region needs to have at least one block");
        ensure!(arguments(op.region())?.is_empty(), op, "region cannot have any arguments");
        Ok(())
    });
    hooks.op::<If>(|op| {
        ensure!(
            op.results().is_empty() || !op.else_region().is_empty(),
            op,
            "must have an else block if defining values"
        );
        Ok(())
    });
    hooks.op::<For>(|op| {
        let is_matched = op.init_args().len() == op.results().len();
        ensure!(is_matched, op, "mismatch in number of loop-carried values and defined values");
        Ok(())
    });
    hooks.interface(Stage::Regions, "LoopLikeOpInterface", &[For::NAME], |op| {
        Carried::by_counted_loop(op, For::cast(op).known()?.init_args())?.check(op)
    });
    hooks.regions::<For>(|op| {
        let is_typed = arguments(op.region())?.first().is_some_and(|index| index.ty() == op.lower_bound().ty());
        ensure!(is_typed, op, "expected induction variable to be same type as bounds and step");
        Ok(())
    });
    hooks.op::<While>(while_terminators);
    hooks.interface(Stage::Regions, "LoopLikeOpInterface", &[While::NAME], |op| {
        let (iter_args, yielded) = (arguments(op.region(0))?, terminator(op.region(1))?.operands());
        Carried { inits: op.operands(), iter_args, yielded, results: None }.check(op)
    });
    hooks.op::<Forall>(forall);
    destinations(hooks, &[Forall::NAME], 3);
    hooks.op::<InParallel>(in_parallel);
    hooks.op::<Parallel>(parallel);
    hooks.regions::<Reduce>(reduce);
    hooks.op::<ReduceReturn>(|op| {
        let wanted = op.block().and_then(|block| block.arguments().first()).known()?.ty();
        ensure!(
            op.result().ty() == wanted,
            op.on_operand(0),
            "must have type '{wanted}' (the type of the reduction inputs)"
        );
        Ok(())
    });
    hooks.op::<IndexSwitch>(index_switch);
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.region_edges(&[ExecuteRegion::NAME, If::NAME, IndexSwitch::NAME], alternative_edges);
    hooks.region_edges(&[For::NAME], |op| counted_loop_edges(op, For::cast(op)?.init_args()));
    hooks.region_edges(&[While::NAME], |op| {
        let (before, after) = (op.region(0).entry()?.arguments(), op.region(1).entry()?.arguments());
        Some(vec![
            Edge::from_parent(op.operands(), Some(0), before.clone()),
            Edge::from_region(0, None, op.results()),
            Edge::from_region(0, Some(1), after),
            Edge::from_region(1, Some(0), before),
        ])
    });
    hooks.consumes_operands(Condition::NAME, 1);
    hooks.dialect_interfaces(&["DeviceMappingAttrInterface", "DeviceMaskingAttrInterface"]);
}

fn while_terminators(op: While<'_>) -> Checked {
    for (region, name, wanted) in [(op.before(), "before", Condition::NAME), (op.after(), "after", Yield::NAME)] {
        let last = terminator(region)?;
        if last.name() != wanted {
            let failure = op.error(format_args!("expects the '{name}' region to terminate with '{wanted}'"));
            return Err(failure.code(Code::Terminator).note(last, "terminator here"));
        }
    }
    Ok(())
}

fn forall(op: Forall<'_>) -> Checked {
    let (loops, outputs, results) = (op.static_lower_bound().len(), op.outputs().len(), op.results().len());
    ensure!(results == outputs, op, "produces {results} results, but has only {outputs} outputs");
    let arguments = arguments(op.region())?;
    ensure!(arguments.len() == loops + outputs, op, "region expects {loops} arguments");
    if let Some(index) = arguments.slice(0..loops).position(|argument| !argument.ty().is_index()) {
        fail!(op, "expects {index}-th block argument to be an index");
    }
    if let Some((index, ..)) = first_mismatch(arguments.skip(loops).map(Value::ty), op.outputs().types()) {
        fail!(op, "type mismatch between {index}-th output and corresponding block argument");
    }
    if let Some(mapping) = op.mapping().filter(|mapping| !mapping.is_empty() && !mapping.iter().any(Attr::is_opaque)) {
        let masks = mapping.iter().filter(|attr| ods::attr_implements(attr, "DeviceMaskingAttrInterface")).count();
        ensure!(mapping.len() - masks == loops, op.on_attr("mapping"), "mapping attribute size must match op rank");
        ensure!(masks <= 1, op.on_attr("mapping"), "\"mapping\" supports at most one device masking attribute");
    }
    for (name, list, values) in [
        ("lower bound", op.static_lower_bound(), op.dynamic_lower_bound()),
        ("upper bound", op.static_upper_bound(), op.dynamic_upper_bound()),
        ("step", op.static_step(), op.dynamic_step()),
    ] {
        ensure!(list.len() == loops, op.plain(), "expected {loops} {name} values, got {}", list.len());
        let dynamic = dynamic_count(&list);
        ensure!(values.len() == dynamic, op.plain(), "expected {dynamic} dynamic {name} values");
    }
    Ok(())
}

fn in_parallel(op: InParallel<'_>) -> Checked {
    let forall = Forall::cast(parent(*op)?).known()?;
    let outputs = arguments(forall.region())?.slice(forall.static_lower_bound().len()..usize::MAX);
    for inner in op.region().ops().filter(|inner| inner.is_whole()) {
        let is_combining = inner.def().known()?.has_trait("ParallelCombiningOpInterface");
        ensure!(is_combining, op, "expected only ParallelCombiningOpInterface ops");
        let destination = inner.operands().nth(1).filter(|value| !value.is_placeholder()).known()?;
        ensure!(
            outputs.clone().contains(&destination),
            inner.on_operand(1),
            "may only insert into an output block argument"
        );
    }
    Ok(())
}

fn parallel(op: Parallel<'_>) -> Checked {
    let loops = op.step().len();
    ensure!(loops > 0, op, "needs at least one tuple element for lowerBound, upperBound and step");
    if let Some(step) = op.step().find(|&step| literal_int(step).is_some_and(|step| step <= 0)) {
        fail!(op.on_value(step), "constant step operand must be positive");
    }
    let indices = arguments(op.region())?;
    let count = indices.len();
    ensure!(
        count == loops,
        op,
        "expects the same number of induction variables: {count} as bound and step values: {loops}"
    );
    ensure!(
        indices.types().all(Type::is_index),
        op,
        "expects arguments for the induction variable to be of index type"
    );
    let reduce = terminator(op.region())?;
    ensure!(reduce.name() == Reduce::NAME, op, "expects body to terminate with 'scf.reduce'");
    let results = op.results().len();
    for (count, noun) in [(reduce.regions().len(), "reductions"), (op.init_vals().len(), "initial values")] {
        ensure!(
            results == count,
            op,
            "expects number of results: {results} to be the same as number of {noun}: {count}"
        );
    }
    if let Some((i, found, wanted)) = first_mismatch(reduce.operand_types(), op.result_types()) {
        fail!(
            reduce.on_operand(i),
            "expects type of {i}-th reduction operand: '{found}' to be the same as the {i}-th result type: '{wanted}'"
        );
    }
    Ok(())
}

fn reduce(op: Reduce<'_>) -> Checked {
    let (regions, operands) = (op.regions().len(), op.operands().len());
    ensure!(
        regions == operands,
        op,
        "expects number of reduction regions: {regions} to be the same as number of reduction operands: {operands}"
    );
    for (i, (region, ty)) in op.regions().zip(op.operand_types()).enumerate() {
        let is_binary = arguments(region)?.types().eq([ty, ty]);
        ensure!(is_binary, op, "expected two block arguments with type '{ty}' in the {i}-th reduction region");
        let returns = terminator(region)?.name() == ReduceReturn::NAME;
        ensure!(returns, op, "reduction bodies must be terminated with an 'scf.reduce.return' op");
    }
    Ok(())
}

fn index_switch(op: IndexSwitch<'_>) -> Checked {
    let (regions, cases) = (op.regions().len() - 1, op.cases());
    ensure!(regions == cases.len(), op, "has {regions} case regions but {} case values", cases.len());
    if let Some(case) = cases.iter().duplicates().next() {
        fail!(op.on_attr("cases"), "has duplicate case value: {case}");
    }
    for (index, region) in op.regions().enumerate() {
        let name = || index.checked_sub(1).map_or("default region".to_owned(), |case| format!("case region #{case}"));
        let last = terminator(region)?;
        ensure!(last.name() == Yield::NAME, op, "expected region to end with scf.yield, but got {}", last.name());
        let (wanted, found) = (op.results().len(), last.operands().len());
        ensure!(wanted == found, op, "expected each region to return {wanted} values, but {} returns {found}", name());
        if let Some((result, found, wanted)) = first_mismatch(last.operand_types(), op.result_types()) {
            let failure = op.error(format_args!("expected result #{result} of each region to be '{wanted}'"));
            return Err(failure.note(last, format_args!("{} returns '{found}' here", name())));
        }
    }
    Ok(())
}
