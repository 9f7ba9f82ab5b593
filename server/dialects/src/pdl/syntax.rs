//! The syntax of PDL and of its interpreter's ops.

use crate::syntax::{function, prelude::*};

const RANGE: &str = "pdl.range";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_syntax(RANGE, parse_range, |printer, range| {
        printer.delimited("<", range.type_param("elementType"), ">", Printer::type_without_dialect)
    });
    for directive in ["pdl.OperationOpAttributes", "pdl_interp.CreateOperationOpAttributes"] {
        hooks.directive(directive, named_values::parse, |printer, arguments| {
            named_values::print(printer, arguments, " {")
        });
    }
    for directive in ["pdl.RangeType", "pdl_interp.RangeType"] {
        hooks.directive(directive, parse_range_type, |printer, arguments| {
            if arguments.types(0).is_empty() {
                printer.types_in(": ", arguments.ty(1), "");
            }
        });
    }
    hooks.directive("pdl.ResultsValueType", parse_results_type, |printer, arguments| {
        if arguments.attr(0).is_some() {
            printer.types_in(" -> ", arguments.ty(1), "");
        }
    });
    hooks.directive("pdl_interp.CreateOperationOpResults", parse_created_results, print_created_results);
    hooks.op(&["pdl_interp.func"], function::parse, function::print);
    hooks.op(&["pdl_interp.foreach"], parse_foreach, print_foreach);
}

fn range_of(parser: &Parser<'_>, element: Type) -> Type {
    dialect_type(parser, RANGE, params([("elementType", Some(Attr::of_type(element)))]))
}

fn parse_range(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let (start, element) = (parser.offset(), parser.keyword()?);
    let element = parser.type_body(&format!("pdl.{element}"))?;
    if element.as_named(RANGE).is_some() {
        return Err(
            parser.error_from(start, format_args!("element of pdl.range cannot be another range, but got'{element}'"))
        );
    }
    parser.expect(">").map(|()| params([("elementType", Some(Attr::of_type(element)))]))
}

/// The type of a range follows from its first argument, and is written only if there is none.
fn parse_range_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = match parsed.ty(0) {
        Some(first) if first.as_named(RANGE).is_some() => first,
        Some(first) => range_of(parser, first),
        None => parser.colon_type()?,
    };
    parsed.add_type(1, ty);
    Ok(())
}

fn parse_results_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = match parsed.attr(0) {
        Some(_) => parser.expect("->").and_then(|()| parser.ty())?,
        None => range_of(parser, dialect_type(parser, "pdl.value", Attrs::new())),
    };
    parsed.add_type(1, ty);
    Ok(())
}

fn parse_created_results(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.eat("->") {
        return Ok(());
    }
    if parser.at("<") {
        parsed.set_attr(2, Attr::unit());
        return parser.between("<", |parser| parser.expect_keyword("inferred"), ">");
    }
    parser.typed_list_into(parsed, 0)
}

fn print_created_results(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    match arguments.attr(2) {
        Some(_) => printer.text(" -> <inferred>"),
        None => printer.typed_values_in(" -> (", arguments.values(0), ")"),
    }
}

/// `%element : type in %range {…} -> ^next`.
fn parse_foreach(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let element = parser.argument()?;
    parser.expect_keyword("in")?;
    state.add_operand(parser.operand()?, range_of(parser, element.ty));
    parser.region_into(state, &[element])?;
    parser.attrs_into(state)?;
    parser.expect("->")?;
    parser.successor().map(|next| state.successors.push(next))
}

fn print_foreach(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.each_typed_in(" ", entry_arguments(op.region(0)), " in ");
    printer.value(op.operand(0));
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
    printer.attr_dict(op, &[]);
    printer.text(" -> ");
    printer.successor(op.successor(0));
}
