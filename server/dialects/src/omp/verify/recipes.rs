//! The declarations of reductions and privatizers.

use super::*;

const YIELD: &str = "omp.yield";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.regions("declare_reduction", reduction);
    rules.regions("private", privatizer);
}

fn reduction(op: Op<'_>) -> Checked {
    let ty = op.attr("type").and_then(Attr::as_type).known()?;
    let [alloc, initializer, combiner, atomic, cleanup] = [0, 1, 2, 3, 4].map(|index| op.region(index));
    let yields = |region| exits(region, YIELD).all(|exit| exit.operand_types().eq([ty]));
    ensure!(yields(alloc), op, "expects alloc region to yield a value of the reduction type");
    ensure!(!initializer.is_empty(), op, "expects non-empty initializer region");
    match (arguments(initializer)?.len(), alloc.is_empty()) {
        (1, false) => fail!(op, "expects two arguments to the initializer region when an allocation region is used"),
        (2, true) => fail!(op, "expects one argument to the initializer region when no allocation region is used"),
        (1 | 2, _) => {}
        _ => fail!(op, "expects one or two arguments to the initializer region"),
    }
    ensure!(
        arguments(initializer)?.types().all(|own| own == ty),
        op,
        "expects initializer region argument to match the reduction type"
    );
    ensure!(yields(initializer), op, "expects initializer region to yield a value of the reduction type");
    ensure!(!combiner.is_empty(), op, "expects non-empty reduction region");
    ensure!(
        arguments(combiner)?.types().eq([ty, ty]),
        op,
        "expects reduction region with two arguments of the reduction type"
    );
    ensure!(yields(combiner), op, "expects reduction region to yield a value of the reduction type");
    if !atomic.is_empty() {
        let Some((first, _)) = arguments(atomic)?.collect_tuple().filter(|(a, b)| a.ty() == b.ty()) else {
            fail!(op, "expects atomic reduction region with two arguments of the same type");
        };
        let accumulates = !first.ty().is_int_or_float() && atomics::points_to(first, ty);
        ensure!(
            accumulates,
            op,
            "expects atomic reduction region arguments to be accumulators containing the reduction type"
        );
    }
    ensure!(arguments(cleanup)?.types().eq([ty]), op, "expects cleanup region with one argument of the reduction type");
    Ok(())
}

fn privatizer(op: Op<'_>) -> Checked {
    let mut types = op.regions().filter_map(|region| region.entry()).flat_map(|block| block.arguments().types());
    let ty = types.next();
    let are_alike = types.all(|own| Some(own) == ty);
    ensure!(are_alike, op.plain(), "Region argument type mismatch");
    match (op.case("data_sharing_type"), op.region(1).is_empty()) {
        ("private", false) => fail!(op.plain(), "`private` clauses do not require a `copy` region."),
        ("firstprivate", true) => fail!(op.plain(), "`firstprivate` clauses require at least a `copy` region."),
        _ => {}
    }
    for (region, (name, count)) in
        op.regions().zip([("init", 2), ("copy", 2), ("dealloc", 1)]).filter(|(region, _)| !region.is_empty())
    {
        let found = arguments(region)?.len();
        ensure!(found == count, op.plain(), "`{name}`: expected {count} region arguments, got: {found}");
        for exit in region.blocks().filter_map(|block| block.last_op()).filter(|last| last.successors().len() == 0) {
            ensure!(exit.name() == YIELD, exit.plain(), "expected exit block terminator to be an `omp.yield` op.");
            ensure!(count == 2 || exit.operands().is_empty(), exit.plain(), "Did not expect any values to be yielded.");
            let (wanted, found) = (ty.known()?, Quoted(exit.operand_types()));
            ensure!(
                count == 1 || exit.operand_types().eq([wanted]),
                exit.plain(),
                "Invalid yielded value. Expected type: '{wanted}', got: {found}"
            );
        }
    }
    Ok(())
}
