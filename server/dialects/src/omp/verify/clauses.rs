//! The clauses that several constructs have.

use super::*;

const WITH_REGION_ARGUMENTS: &str =
    "distribute loop parallel section sections simd single target target_data task taskgroup taskloop teams wsloop";
/// The operand groups for whose values a construct's region has arguments.
const PASSED_IN: &str = "has_device_addr_vars host_eval_vars in_reduction_vars private_vars reduction_vars task_reduction_vars \
                         use_device_addr_vars use_device_ptr_vars";

pub(super) fn register(rules: &mut Rules<'_>) {
    rules.ops(WITH_REGION_ARGUMENTS, |op| {
        let owner = if op.name() == "omp.section" { parent(op)? } else { op };
        let maps = if op.name() == "omp.target" { op.group("map_vars").len() } else { 0 };
        let wanted = maps + PASSED_IN.split_whitespace().map(|group| owner.group(group).len()).sum::<usize>();
        ensure!(arguments(op.region(0))?.len() >= wanted, op, "expected at least {wanted} entry block argument(s)");
        Ok(())
    });
    rules.require_plain(
        "distribute parallel sections single taskloop teams",
        "expected equal sizes for allocate and allocator variables",
        |op| op.group("allocate_vars").len() == op.group("allocator_vars").len(),
    );
    rules.symbols("parallel", privates);
    rules.symbols("loop parallel sections taskloop teams wsloop", |op| reductions(op, "reduction"));
    rules.symbols("task taskloop", |op| reductions(op, "in_reduction"));
    rules.symbols("taskgroup", |op| reductions(op, "task_reduction"));
    rules.ops("single", copied_privates);
    rules.ops("target target_enter_data target_exit_data target_update task", |op| {
        let (values, kinds) = (op.group("depend_vars").len(), op.items("depend_kinds").len());
        ensure!(values > 0 || kinds == 0, op, "unexpected depend values");
        ensure!(values == kinds, op, "expected as many depend values as depend variables");
        Ok(())
    });
    rules.ops("target target_data target_enter_data target_exit_data target_update", maps);
    rules.ops("atomic.capture atomic.read atomic.update atomic.write critical.declare", |op| {
        let hint = op.number("hint").unwrap_or(0);
        ensure!(
            hint & 3 != 3,
            op,
            "the hints omp_sync_hint_uncontended and omp_sync_hint_contended cannot be combined"
        );
        ensure!(
            hint & 12 != 12,
            op,
            "the hints omp_sync_hint_nonspeculative and omp_sync_hint_speculative cannot be combined."
        );
        Ok(())
    });
}

fn reductions(op: Op<'_>, clause: &str) -> Checked {
    let (values, references) = (op.group(&format!("{clause}_vars")), op.items(&format!("{clause}_syms")));
    ensure!(!values.is_empty() || references.is_empty(), op, "unexpected reduction symbol references");
    ensure!(
        values.len() == references.len(),
        op,
        "expected as many reduction symbol references as reduction variables"
    );
    ensure!(values.clone().all_unique(), op, "accumulator variable used more than once");
    for (value, reference) in values.zip(references) {
        let Some(declaration) = symbol_of(op, reference, "omp.declare_reduction")? else {
            fail!(
                op.coded(Code::UndefinedSymbol),
                "expected symbol reference {reference} to point to a reduction declaration"
            );
        };
        let atomic = declaration.regions().nth(3).and_then(|region| region.entry()?.arguments().first());
        let (ty, wanted) = (value.ty(), atomic.unwrap_or(value).ty());
        ensure!(
            ty == wanted,
            op.on_value(value),
            "expected accumulator ('{ty}') to be the same type as reduction declaration ('{wanted}')"
        );
    }
    Ok(())
}

fn privates(op: Op<'_>) -> Checked {
    let (values, references) = (op.group("private_vars"), op.items("private_syms"));
    ensure!(
        values.len() == references.len(),
        op.plain(),
        "inconsistent number of private variables and privatizer op symbols, private vars: {} vs. privatizer op symbols: {}",
        values.len(),
        references.len()
    );
    for (value, reference) in values.zip(references) {
        let Some(privatizer) = symbol_of(op, reference, "omp.private")? else {
            fail!(op.coded(Code::UndefinedSymbol).plain(), "failed to lookup privatizer op with symbol: '{reference}'");
        };
        let ty = value.ty();
        let wanted = privatizer.regions().find_map(|region| region.entry()?.arguments().first()).unwrap_or(value).ty();
        let kind = privatizer.case("data_sharing_type");
        ensure!(
            ty == wanted,
            op.plain(),
            "type mismatch between a {kind} variable and its privatizer op, var type: '{ty}' vs. privatizer op type: '{wanted}'"
        );
    }
    Ok(())
}

fn copied_privates(op: Op<'_>) -> Checked {
    let (values, references) = (op.group("copyprivate_vars"), op.items("copyprivate_syms"));
    let (count, functions) = (values.len(), references.len());
    ensure!(
        count == functions,
        op,
        "inconsistent number of copyprivate vars (= {count}) and functions (= {functions}), both must be equal"
    );
    for (ty, reference) in values.types().zip(references) {
        let Some(function) = symbol(op, reference)?.filter(|&found| is_op(found, "func.func llvm.func")) else {
            fail!(op.coded(Code::UndefinedSymbol), "expected symbol reference {reference} to point to a copy function");
        };
        let [a, b] = verify::function_signature(function).known()?.0[..] else {
            fail!(op, "expected copy function {reference} to have 2 operands")
        };
        ensure!(a == b, op, "expected copy function {reference} arguments to have the same type");
        ensure!(
            a == ty,
            op,
            "expected copy function arguments' type ('{a}') to be the same as copyprivate variable's type ('{ty}')"
        );
    }
    Ok(())
}

fn maps(op: Op<'_>) -> Checked {
    let mut directions = rustc_hash::FxHashMap::default();
    for value in op.group("map_vars").filter(|value| !value.is_placeholder()) {
        let Some(map) = value.defining_op() else { fail!(op.plain().on_value(value), "missing map operation") };
        ensure!(map.name() == "omp.map.info", op.plain().on_value(value), "map argument is not a map entry operation");
        give_up_unless(ods::is_well_formed(map))?;
        let kinds = map.cases("map_type");
        let [to, from, deletes] = ["to", "from", "del"].map(|kind| kinds.contains(&kind));
        let site = || op.plain().on_value(value);
        match op.name().as_str() {
            "omp.target" | "omp.target_data" if deletes => {
                fail!(site(), "to, from, tofrom and alloc map types are permitted")
            }
            "omp.target_enter_data" if from || deletes => fail!(site(), "to and alloc map types are permitted"),
            "omp.target_exit_data" if to => fail!(site(), "from, release and delete map types are permitted"),
            "omp.target_update" => {
                ensure!(
                    !deletes && (to || from),
                    site(),
                    "at least one of to or from map types must be specified, other map types are not permitted"
                );
                let is_one_way = to != from && *directions.entry(map.operand(0)).or_insert(to) == to;
                ensure!(is_one_way, site(), "either to or from map types can be specified, not both");
                let is_modified = kinds.iter().any(|kind| is_among(kind, "always close implicit"));
                ensure!(!is_modified, site(), "present, mapper and iterator map type modifiers are permitted");
            }
            _ => {}
        }
    }
    Ok(())
}
