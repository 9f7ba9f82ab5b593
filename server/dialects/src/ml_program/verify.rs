//! The rules of the `ml_program` dialect.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "ml_program");
    rules.ops("return", |op| calls::returns(op, "returns"));
    rules.ops("output", |op| calls::returns(op, "outputs"));
    rules.require("global", "immutable global must have an initial value", |op| {
        op.flag("is_mutable") || op.flag("value")
    });
    rules.symbols("global_load global_load_const global_load_graph global_store global_store_graph", access);
}

fn access(op: Op<'_>) -> Checked {
    let reference = op.attr("global").known()?;
    let mut found = None;
    for table in op.ancestors().filter(|outer| outer.might_have(Traits::SYMBOL_TABLE)) {
        found = found.or(symbol_of(table, reference, "ml_program.global")?);
    }
    let Some(global) = found else {
        fail!(op.coded(Code::UndefinedSymbol).on_attr("global"), "undefined global: {reference}")
    };
    let (wanted, is_mutable) = (global.attr("type").and_then(Attr::as_type).known()?, global.flag("is_mutable"));
    if let Some(stored) = op.one("value").map(Value::ty) {
        ensure!(is_mutable, op, "cannot store to an immutable global {reference}");
        ensure!(stored == wanted, op.on_operand(0), "cannot store to a global typed '{wanted}' from '{stored}'");
    } else {
        ensure!(
            !is_mutable || op.name() != "ml_program.global_load_const",
            op,
            "cannot load as const from mutable global {reference}"
        );
        ensure!(
            op.result(0).ty() == wanted,
            op.on_result(0),
            "cannot load from global typed '{wanted}' as '{}'",
            op.result(0).ty()
        );
    }
    Ok(())
}
