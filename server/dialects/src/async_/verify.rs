//! The rules of the `async` dialect.

use super::payload;
use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "async");
    rules.ops("func", function);
    rules.symbols("call", |op| calls::call(op, "async.func"));
    rules.ops("return", |op| {
        let (_, results) = verify::function_signature(parent(op)?).known()?;
        let fits = results.into_iter().filter_map(payload).eq(op.operand_types());
        ensure!(fits, op, "operand types do not match the types returned from the parent FuncOp");
        Ok(())
    });
    rules.ops("await", |op| match (payload(op.operand(0).ty()), op.result_types().next()) {
        (None, Some(_)) if op.operand(0).ty().as_named("async.token").is_some() => {
            fail!(op, "awaiting on a token must have empty result")
        }
        (Some(wanted), Some(found)) if found != wanted => {
            fail!(op.on_result(0), "result type '{found}' does not match async value type '{wanted}'")
        }
        _ => Ok(()),
    });
    rules.regions("execute", |op| {
        let fits = op.group("bodyOperands").types().filter_map(payload).eq(arguments(op.region(0))?.types());
        ensure!(fits, op, "async body region argument types do not match the execute operation arguments types");
        Ok(())
    });
}

fn function(op: Op<'_>) -> Checked {
    let (_, results) = verify::function_signature(op).known()?;
    ensure!(!results.is_empty(), op, "result is expected to be at least of size 1, but got 0");
    for (index, ty) in results.into_iter().enumerate().filter(|&(_, ty)| payload(ty).is_none()) {
        ensure!(
            ty.as_named("async.token").is_some(),
            op,
            "result type must be async value type or async token type, but got '{ty}'"
        );
        ensure!(
            index == 0,
            op,
            " results' (optional) async token type is expected to appear as the 1st return value, but got {}",
            index + 1
        );
    }
    Ok(())
}
