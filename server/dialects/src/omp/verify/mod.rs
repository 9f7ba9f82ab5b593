//! The rules of the OpenMP dialect. This file has those of its constructs.

mod clauses;
mod loops;
mod recipes;

use crate::checks::{atomics, named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "omp");
    atomics::register(rules);
    clauses::register(rules);
    loops::register(rules);
    recipes::register(rules);
    rules.ops("atomic.read", |op| memory_order(op, "release", "reads"));
    rules.ops("atomic.write", |op| memory_order(op, "acquire", "writes"));
    rules.ops("atomic.update", |op| memory_order(op, "acquire", "updates"));
    rules.regions("atomic.capture", |op| {
        ensure!(
            op.region(0).ops().all(|inner| inner.number("hint").is_none_or(|hint| hint == 0)),
            op,
            "operations inside capture region must not have hint clause"
        );
        ensure!(
            !op.region(0).ops().any(|inner| inner.flag("memory_order")),
            op,
            "operations inside capture region must not have memory_order clause"
        );
        Ok(())
    });
    rules.symbols("critical", |op| {
        let name = op.attr("name").known()?;
        let is_declared = symbol_of(op, name, "omp.critical.declare")?.is_some();
        ensure!(
            is_declared,
            op.coded(Code::UndefinedSymbol),
            "expected symbol reference {name} to point to a critical declaration"
        );
        Ok(())
    });
    rules.ops("teams", teams);
    rules.regions("sections", |op| {
        let are_sections = op.region(0).ops().all(|inner| is_op(inner, "omp.section omp.terminator"));
        ensure!(are_sections, op, "expected omp.section op or terminator op inside region");
        Ok(())
    });
    rules.ops("cancel", |op| cancellation(op, "cancel", "Orphaned cancel construct"));
    rules.ops("cancellation_point", |op| cancellation(op, "cancellation point", "Orphaned cancellation point"));
    rules.ops("ordered ordered.region", ordered);
    rules.ops("scan", scan);
    rules.require_plain(
        "target_data",
        "At least one of map, use_device_ptr_vars, or use_device_addr_vars operand must be present",
        |op| ["map_vars", "use_device_ptr_vars", "use_device_addr_vars"].iter().any(|name| op.one(name).is_some()),
    );
    rules.require("map.bounds", "expected extent or upperbound.", |op| {
        op.one("extent").or(op.one("upper_bound")).is_some()
    });
    rules.regions("target", host_evaluated);
    rules.regions("declare_mapper", |op| {
        ensure!(
            terminator(op.region(0))?.name() == "omp.declare_mapper.info",
            op,
            "expected terminator to be a DeclareMapperInfoOp"
        );
        Ok(())
    });
}

fn memory_order(op: Op<'_>, senseless: &str, accesses: &str) -> Checked {
    let order = op.case("memory_order");
    ensure!(
        order != senseless && order != "acq_rel",
        op.plain(),
        "memory-order must not be acq_rel or {senseless} for atomic {accesses}"
    );
    Ok(())
}

/// The constructs around an op, from the nearest outwards.
fn constructs(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    op.ancestors().filter(|outer| outer.name().dialect() == "omp")
}

fn teams(op: Op<'_>) -> Checked {
    let is_placed = parent(op)?.name() == "omp.target" || constructs(op).next().is_none();
    ensure!(
        is_placed,
        op.plain(),
        "expected to be nested inside of omp.target or not nested in any OpenMP dialect operations"
    );
    match (op.one("num_teams_lower"), op.one("num_teams_upper")) {
        (Some(_), None) => {
            fail!(op.plain(), "expected num_teams upper bound to be defined if the lower bound is defined")
        }
        (Some(lower), Some(upper)) if lower.ty() != upper.ty() => {
            fail!(op.plain(), "expected num_teams upper bound and lower bound to be the same type")
        }
        _ => Ok(()),
    }
}

fn cancellation(op: Op<'_>, noun: &str, orphaned: &str) -> Checked {
    let Some(inner) = constructs(op).next() else { fail!(op, "{orphaned}") };
    let (kind, outer) = (op.case("cancel_directive"), inner.parent().known()?);
    let (is_placed, place) = match kind {
        "parallel" => (inner.name() == "omp.parallel", "a parallel region"),
        "loop" => (outer.name() == "omp.wsloop", "a worksharing-loop region"),
        "sections" => (outer.name() == "omp.sections", "a sections region"),
        _ => (inner.name() == "omp.task" || outer.name() == "omp.taskloop", "a task region"),
    };
    ensure!(is_placed, op, "{noun} {kind} must appear inside {place}");
    if op.name() == "omp.cancel" && is_among(kind, "loop sections") {
        let construct = if kind == "loop" { "worksharing" } else { "sections" };
        ensure!(
            !outer.flag("nowait"),
            op.plain(),
            "A {construct} construct that is canceled must not have a nowait clause"
        );
        ensure!(
            !outer.flag("ordered"),
            op.plain(),
            "A {construct} construct that is canceled must not have an ordered clause"
        );
    }
    Ok(())
}

fn ordered(op: Op<'_>) -> Checked {
    let has_region = op.regions().len() > 0;
    let Some(nest) = constructs(op).find(|outer| outer.name() == "omp.loop_nest") else {
        ensure!(has_region, op, "must be nested inside of a loop");
        return Ok(());
    };
    let wrapper = parent(nest)?;
    if wrapper.name() == "omp.wsloop" {
        let Some(loops) = wrapper.number("ordered") else {
            fail!(op, "the enclosing worksharing-loop region must have an ordered clause")
        };
        ensure!(!has_region || loops == 0, op, "the enclosing loop's ordered clause must not have a parameter present");
        ensure!(has_region || loops != 0, op, "the enclosing loop's ordered clause must have a parameter present");
    } else {
        ensure!(
            wrapper.name() == "omp.simd",
            op,
            "must be nested inside of a worksharing, simd or worksharing simd loop"
        );
    }
    ensure!(
        has_region || (wrapper.name() == "omp.wsloop" && wrapper.number("ordered") == op.number("doacross_num_loops")),
        op,
        "number of variables in depend clause does not match number of iteration variables in the doacross loop"
    );
    Ok(())
}

fn scan(op: Op<'_>) -> Checked {
    let is_one = op.one("inclusive_vars").is_some() != op.one("exclusive_vars").is_some();
    ensure!(is_one, op.plain(), "Exactly one of EXCLUSIVE or INCLUSIVE clause is expected");
    ensure!(
        constructs(op).any(|outer| is_op(outer, "omp.wsloop omp.simd") && outer.case("reduction_mod") == "inscan"),
        op.plain(),
        "SCAN directive needs to be enclosed within a parent worksharing loop construct or SIMD construct with INSCAN reduction modifier"
    );
    Ok(())
}

/// The arguments for `host_eval` follow those for `has_device_addr`.
fn host_evaluated(op: Op<'_>) -> Checked {
    let start = op.group("has_device_addr_vars").len();
    for argument in arguments(op.region(0))?.slice(start..start + op.group("host_eval_vars").len()) {
        for user in argument.users().filter(|user| user.is_whole()) {
            let is_in = |groups: &str| groups.split_whitespace().any(|group| user.group(group).contains(&argument));
            match user.name().as_str() {
                "omp.teams" if !is_in("num_teams_lower num_teams_upper thread_limit") => {
                    fail!(op, "host_eval argument only legal as 'num_teams' and 'thread_limit' in 'omp.teams'")
                }
                "omp.parallel" if !is_in("num_threads") => {
                    fail!(
                        op,
                        "host_eval argument only legal as 'num_threads' in 'omp.parallel' when representing target SPMD"
                    )
                }
                "omp.teams" | "omp.parallel" | "omp.loop_nest" => {}
                name => fail!(op, "host_eval argument illegal use in '{name}' operation"),
            }
        }
    }
    Ok(())
}
