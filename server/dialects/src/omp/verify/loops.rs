//! Loop nests, and the constructs that wrap them.

use super::*;

const WRAPPERS: &str = "distribute loop simd taskloop workshare.loop_wrapper wsloop";
const COMPOSITE: &str = "omp.composite";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops("loop_nest", nest);
    rules.regions(WRAPPERS, |op| {
        let Ok(inner) = op.region(0).ops().exactly_one() else {
            fail!(op, "loop wrapper does not contain exactly one nested op")
        };
        ensure!(
            is_wrapper(inner) || inner.name() == "omp.loop_nest",
            op,
            "nested in loop wrapper is not another loop wrapper or `omp.loop_nest`"
        );
        Ok(())
    });
    rules.ops("simd", simd);
    rules.require("distribute", "chunk size set without dist_schedule_static being present", |op| {
        op.flag("dist_schedule_static") || op.one("dist_schedule_chunk_size").is_none()
    });
    rules.regions("simd", |op| {
        ensure!(nested_wrapper(op).is_none(), op, "must wrap an 'omp.loop_nest' directly");
        composite(op, is_wrapper(parent(op)?))
    });
    rules.regions("wsloop taskloop", |op| {
        let nested = nested_wrapper(op);
        composite(op, nested.is_some() || (op.name() == "omp.wsloop" && is_wrapper(parent(op)?)))?;
        ensure!(
            nested.is_none_or(|nested| nested.name() == "omp.simd"),
            op.plain(),
            "only supported nested wrapper is 'omp.simd'"
        );
        Ok(())
    });
    rules.regions("distribute", distribute);
    rules.regions("loop workshare.loop_wrapper", |op| {
        ensure!(
            nested_wrapper(op).is_none() && !is_wrapper(parent(op)?),
            op,
            "expected to be a standalone loop wrapper"
        );
        Ok(())
    });
    rules.require("workshare.loop_wrapper", "must be nested in an omp.workshare", |op| {
        constructs(op).any(|outer| outer.name() == "omp.workshare")
    });
    rules.regions("parallel", parallel);
    rules.require_plain(
        "taskloop",
        "if a reduction clause is present on the taskloop directive, the nogroup clause must not be specified",
        |op| op.one("reduction_vars").is_none() || !op.flag("nogroup"),
    );
    rules.require_plain(
        "taskloop",
        "the same list item cannot appear in both a reduction and an in_reduction clause",
        |op| op.group("reduction_vars").unique().chain(op.group("in_reduction_vars").unique()).all_unique(),
    );
    rules.require_plain(
        "taskloop",
        "the grainsize clause and num_tasks clause are mutually exclusive and may not appear on the same taskloop directive",
        |op| op.one("grainsize").and(op.one("num_tasks")).is_none(),
    );
}

fn is_wrapper(op: Op<'_>) -> bool {
    op.name().as_str().strip_prefix("omp.").is_some_and(|name| is_among(name, WRAPPERS))
}

fn nested_wrapper(op: Op<'_>) -> Option<Op<'_>> {
    op.region(0).ops().next().filter(|&inner| is_wrapper(inner))
}

fn composite(op: Op<'_>, is_composite: bool) -> Checked {
    let noun = if is_wrapper(op) { "wrapper" } else { "operation" };
    ensure!(!is_composite || op.flag(COMPOSITE), op.plain(), "'{COMPOSITE}' attribute missing from composite {noun}");
    ensure!(
        is_composite || !op.flag(COMPOSITE),
        op.plain().on_attr(COMPOSITE),
        "'{COMPOSITE}' attribute present in non-composite {noun}"
    );
    Ok(())
}

fn nest(op: Op<'_>) -> Checked {
    let (bounds, indices) = (op.group("loop_lower_bounds"), arguments(op.region(0))?);
    ensure!(!bounds.is_empty(), op, "must represent at least one loop");
    ensure!(bounds.len() == indices.len(), op, "number of range arguments and IVs do not match");
    ensure!(bounds.clone().types().eq(indices.types()), op, "range argument type does not match corresponding IV type");
    ensure!(
        op.number("collapse_num_loops").unwrap_or(1) <= bounds.len() as i64,
        op,
        "collapse value is larger than the number of loops"
    );
    ensure!(op.numbers("tile_sizes").len() <= bounds.len(), op, "too few canonical loops for tile dimensions");
    ensure!(is_wrapper(parent(op)?), op, "expects parent op to be a loop wrapper");
    Ok(())
}

fn simd(op: Op<'_>) -> Checked {
    ensure!(
        op.number("simdlen").zip(op.number("safelen")).is_none_or(|(length, safe)| length <= safe),
        op,
        "simdlen clause and safelen clause are both present, but the simdlen value is not less than or equal to safelen value"
    );
    let (aligned, alignments) = (op.group("aligned_vars"), op.items("alignments"));
    ensure!(!aligned.is_empty() || !op.flag("alignments"), op, "unexpected alignment values attribute");
    ensure!(aligned.len() == alignments.len(), op, "expected as many alignment values as aligned variables");
    ensure!(aligned.into_iter().all_unique(), op, "aligned variable used more than once");
    ensure!(op.numbers("alignments").iter().all(|&alignment| alignment > 0), op, "alignment should be greater than 0");
    ensure!(op.group("nontemporal_vars").all_unique(), op, "nontemporal variable used more than once");
    let mut privatizers = op.items("private_syms").iter().filter_map(|reference| op.find_symbol(reference));
    ensure!(
        privatizers.all(|found| found.case("data_sharing_type") != "firstprivate"),
        op.plain(),
        "FIRSTPRIVATE cannot be used with SIMD"
    );
    Ok(())
}

fn distribute(op: Op<'_>) -> Checked {
    let nested = nested_wrapper(op);
    composite(op, nested.is_some())?;
    match nested.map(|nested| nested.name().as_str()) {
        Some("omp.wsloop") if !(parent(op)?.name() == "omp.parallel" && parent(op)?.flag(COMPOSITE)) => {
            fail!(
                op.plain(),
                "an 'omp.wsloop' nested wrapper is only allowed when a composite 'omp.parallel' is the direct parent"
            )
        }
        None | Some("omp.wsloop" | "omp.simd") => Ok(()),
        _ => fail!(op.plain(), "only supported nested wrappers are 'omp.simd' and 'omp.wsloop'"),
    }
}

fn parallel(op: Op<'_>) -> Checked {
    let distributes = op.region(0).ops().filter(|inner| inner.name() == "omp.distribute").count();
    ensure!(distributes <= 1, op.plain(), "multiple 'omp.distribute' nested inside of 'omp.parallel'");
    composite(op, distributes == 1)?;
    let is_stray = |inner: &Op<'_>| {
        inner.name().dialect() == "omp" && inner.name() != "omp.distribute" && !inner.has(Traits::TERMINATOR)
    };
    match op.region(0).ops().find(is_stray).filter(|_| distributes == 1) {
        Some(stray) => {
            fail!(op.plain(), "unexpected OpenMP operation inside of composite 'omp.parallel': {}", stray.name())
        }
        None => Ok(()),
    }
}
