//! The syntax of asynchronous regions and values.

use super::payload;
use crate::syntax::{function, prelude::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["async.func"], function::parse, function::print);
    hooks.op(&["async.execute"], parse_execute, print_execute);
    hooks.type_syntax(
        "async.value",
        |parser| Ok(params([("valueType", Some(Attr::of_type(parser.between("<", Parser::ty, ">")?)))])),
        |printer, ty| printer.attr_in("<", ty.param("valueType"), ">"),
    );
    hooks.directive("async.AwaitResultType", parse_awaited, |printer, arguments| printer.type_list(arguments.ty(0)));
}

fn parse_awaited(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = parser.ty()?;
    parsed.add_type(0, ty);
    parsed.add_types(1, payload(ty));
    Ok(())
}

/// `[%token] (%value as %payload: type) -> types attributes {…} {…}`.
fn parse_execute(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let token = dialect_type(parser, "async.token", Attrs::new());
    let dependencies = parser.operands_in(Delimiter::OptionalSquare)?;
    state.add_operands(&dependencies, token);
    let arguments = Delimiter::OptionalParen.collect(parser, |parser| {
        let value = parser.operand()?;
        parser.expect_keyword("as")?;
        let argument = parser.argument()?;
        state.add_operand(value, argument.ty);
        Ok(Argument { ty: payload(argument.ty).unwrap_or_else(Type::unknown), ..argument })
    })?;
    state.set_segments(&[dependencies.len(), arguments.len()]);
    state.result_types.extend([token].into_iter().chain(parser.optional_arrow_type_list()?));
    parser.keyword_attrs_into(state)?;
    parser.region_into(state, &arguments)
}

fn print_execute(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (dependencies, values) = (ods::operand_group(op, 0), ods::operand_group(op, 1));
    if !dependencies.is_empty() {
        printer.values_in(" [", dependencies, "]");
    }
    if !values.is_empty() {
        printer.text(" (");
        separated(printer, values.zip(entry_arguments(op.region(0))), ", ", |printer, (value, argument)| {
            separated(printer, [value, argument], " as ", OpPrinter::value);
            printer.type_after(": ", value.ty());
        });
        printer.text(")");
    }
    printer.optional_arrow_type_list(op.result_types().skip(1));
    printer.attr_dict_with_keyword(op, &[SEGMENTS]);
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
}
