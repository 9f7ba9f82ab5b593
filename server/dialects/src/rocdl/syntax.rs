//! The syntax of raw buffer accesses.

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    let accesses = ["load", "store", "atomic.fadd", "atomic.fmax", "atomic.smax", "atomic.umin"]
        .map(|name| format!("rocdl.raw.buffer.{name}"));
    hooks.op(&accesses.each_ref().map(String::as_str), parse_access, |printer, op| {
        printer.values_in(" ", op.operands(), "");
        printer.types_in(" : ", op.result_types().chain(op.operand_types()).take(1), "");
    });
}

/// `%data, %resource, %offset, %soffset, %aux : type`, where a load has no data.
fn parse_access(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let is_load = state.name.as_str().ends_with("load");
    let operands = parser.counted_operands_in(Delimiter::None, if is_load { 4 } else { 5 })?;
    let data = parser.colon_type()?;
    let int = Type::int(32);
    let types = [data, Type::vector(&[4], int), int, int, int].into_iter().skip(is_load.into());
    state.operands.extend(operands.into_iter().zip(types));
    state.result_types.extend(is_load.then_some(data));
    Ok(())
}
