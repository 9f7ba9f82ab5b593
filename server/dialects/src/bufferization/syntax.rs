//! The syntax of `bufferization.alloc_tensor`.

use crate::syntax::prelude::*;
use crate::views::bufferization::AllocTensor;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax!(hooks, AllocTensor, parse_alloc_tensor, print_alloc_tensor);
}

fn parse_alloc_tensor(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let sizes = parser.indices_into(state, Delimiter::Paren)?;
    let copy = if parser.eat_keyword("copy") { parser.counted_operands_in(Delimiter::Paren, 1)? } else { Vec::new() };
    let hint =
        parser.eat_keyword("size_hint").then(|| parser.expect("=").and_then(|()| parser.operand())).transpose()?;
    parser.attrs_into(state)?;
    parser.expect(":")?;
    let ty = parser.type_of_kind("", Type::is_tensor)?;
    state.add_operands(&copy, ty);
    state.add_operands(hint.as_slice(), Type::index());
    state.set_segments(&[sizes, copy.len(), hint.is_some().into()]);
    state.result_types.push(ty);
    Ok(())
}

fn print_alloc_tensor(printer: &mut OpPrinter<'_>, op: AllocTensor<'_>) {
    printer.values_in("(", op.dynamic_sizes(), ")");
    op.copy().into_iter().for_each(|copy| printer.values_in(" copy(", [copy], ")"));
    op.size_hint().into_iter().for_each(|hint| printer.value_after(" size_hint=", hint));
    printer.attr_dict(*op, &[SEGMENTS]);
    printer.type_after(" : ", op.result().ty());
}
