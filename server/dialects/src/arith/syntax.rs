//! The syntax of `arith.select`, and the names of constants.

use crate::syntax::prelude::*;
use crate::views::arith::{Constant, MulI, Select};
use crate::views::vector::VectorScale;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax!(hooks, Select, parse_select, print_select);
    hooks.names(&[Constant::NAME], |op, hints| {
        Constant::cast(op).into_iter().for_each(|op| hints.value(op.result(), constant_name(op.value())));
    });
    hooks.names(&[MulI::NAME], |op, hints| {
        if let Some(name) = MulI::cast(op).and_then(scalable_name) {
            hints.value(op.result(0), name);
        }
    });
}

fn parse_select(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = parser.counted_operands_in(Delimiter::None, 3)?;
    parser.attrs_into(state)?;
    let first = parser.colon_type()?;
    let (condition, result) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::int(1), first) };
    state.result_types.push(result);
    state.operands.extend(operands.into_iter().zip([condition, result, result]));
    Ok(())
}

fn print_select(printer: &mut OpPrinter<'_>, op: Select<'_>) {
    printer.values_in(" ", op.operands(), "");
    printer.attr_dict(*op, &[]);
    let condition = Some(op.condition().ty()).filter(|ty| ty.is_shaped());
    printer.types_in(" : ", condition.into_iter().chain([op.result().ty()]), "");
}

/// `%c1_i32`, `%c0`, `%true` or `%cst`.
fn constant_name(value: &Attr) -> String {
    match (value.as_int(), value.ty()) {
        (Some(value), Some(ty)) if ty.width() == Some(1) => (!value.is_zero()).to_string(),
        (Some(value), Some(ty)) if ty.is_integer() => format!("c{value}_{ty}"),
        (Some(value), _) => format!("c{value}"),
        _ => "cst".into(),
    }
}

/// `%c4_vscale`.
fn scalable_name(op: MulI<'_>) -> Option<String> {
    let is_scale = |value: Value<'_>| value.defining_op().and_then(VectorScale::cast).is_some();
    let (lhs, rhs) = (op.lhs().resolved(), op.rhs().resolved());
    let factor = if is_scale(rhs) { lhs } else { is_scale(lhs).then_some(rhs)? };
    Some(format!("c{}_vscale", factor.literal()?.as_i64()?))
}
