//! The rules of calls, returns and function constants.

use crate::{checks::*, views::func::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<Return>(|op| calls::returns(*op, "returns"));
    hooks.symbols::<Call>(|op| calls::call(*op, Func::NAME));
    hooks.symbols::<Constant>(constant);
}

fn constant(op: Constant<'_>) -> Checked {
    let Some(function) = symbol(*op, op.value())?.and_then(Func::cast) else {
        let name = op.value().as_flat_symbol().known()?;
        fail!(op.coded(Code::UndefinedSymbol).on_attr("value"), "reference to undefined function '{name}'");
    };
    if function.function_type() != op.result(0).ty() {
        let failure = op.on_result(0).error("reference to function with mismatched type");
        return Err(failure.remedy(ir::Remedy::ResultType(0, function.function_type())));
    }
    Ok(())
}
