//! The syntax of EmitC.

use crate::syntax::{function, loops, prelude::*};

const YIELD: &str = "emitc.yield";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["emitc.func"], function::parse, function::print);
    hooks.op(&["emitc.do"], parse_do, print_do);
    hooks.op(&["emitc.expression"], parse_expression, print_expression);
    hooks.op(&["emitc.for"], parse_for, print_for);
    hooks.op(&["emitc.if"], parse_if, print_if);
    hooks.op(&["emitc.include"], parse_include, print_include);
    hooks.type_syntax("emitc.array", shaped::parse, shaped::print);
    for directive in ["emitc.EmitCFieldOpTypeAndInitialValue", "emitc.EmitCGlobalOpTypeAndInitialValue"] {
        hooks.directive(directive, parse_initialized, print_initialized);
    }
}

fn parse_do(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.block_into(state)?;
    parser.expect_keyword("while")?;
    parser.region_into(state, &[])?;
    parser.keyword_attrs_into(state)
}

fn print_do(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
    printer.region_after(" while ", op.region(1), RegionStyle::FULL);
    printer.attr_dict_with_keyword(op, &[]);
}

/// `%a, %b noinline : (types) -> type {…}`. Inside, the operands' names stand for the region's arguments.
fn parse_expression(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = parser.operand_list()?;
    if parser.eat_keyword("noinline") {
        state.attrs.set("do_not_inline", Attr::unit());
    }
    let (start, ty) = (parser.offset(), parser.colon_type()?);
    let (inputs, results) = ty.as_function().ok_or_else(|| parser.error_here("expected function type"))?;
    parser.resolve(state, &operands, inputs, start)?;
    state.result_types.extend_from_slice(results);
    if state.result_types.len() != 1 {
        return Err(parser.error_here("expected single return type"));
    }
    let arguments = state.operands.iter().map(|&(name, ty)| Argument::new(name, ty)).collect_vec();
    parser.isolated_region(&arguments).map(|region| state.regions.push(region))
}

fn print_expression(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands(), if op.attr("do_not_inline").is_some() { " noinline : " } else { " : " });
    printer.functional_type(op.operand_types(), op.result_types());
    entry_arguments(op.region(0)).zip(op.operands()).for_each(|(argument, operand)| printer.shadow(argument, operand));
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
}

fn parse_for(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (induction, bounds) = loops::parse_range(parser)?;
    let ty = if parser.eat(":") { parser.ty()? } else { Type::index() };
    state.add_operands(&bounds, ty);
    parser.body_into(state, &[Argument { ty, ..induction }], YIELD)?;
    parser.attrs_into(state)
}

fn print_for(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    loops::print_range(printer, op);
    loops::print_range_body(printer, op);
    printer.attr_dict(op, &[]);
}

fn parse_if(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operand(parser.operand()?, Type::int(1));
    loops::parse_branches(parser, state, YIELD)
}

fn print_if(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands(), "");
    loops::print_branches(printer, op, body_style(false));
    printer.attr_dict(op, &[]);
}

fn parse_include(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (name, is_standard) = (state.name_span.clone(), parser.eat("<"));
    let file = parser.optional_bytes()?.ok_or_else(|| parser.error(name.clone(), "expected string attribute"))?;
    if is_standard && !parser.eat(">") {
        return Err(parser.error(name, "expected trailing '>' for standard include"));
    }
    state.attrs.set("include", Attr::string(file));
    if is_standard {
        state.attrs.set("is_standard_include", Attr::unit());
    }
    Ok(())
}

fn print_include(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (open, close) = if op.attr("is_standard_include").is_some() { (" <", ">") } else { (" ", "") };
    printer.attr_in(open, op.attr("include"), close);
}

/// `type = value`. The value of an array is written as that of a tensor.
fn parse_initialized(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = parser.ty()?;
    parsed.set_attr(0, Attr::of_type(ty));
    if parser.eat("=") {
        parsed.set_attr(1, parser.attr_of_type(asm::tensor_like(ty))?);
    }
    Ok(())
}

fn print_initialized(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.list(arguments.attr(0), Printer::attr);
    if let Some(value) = arguments.attr(1) {
        printer.delimited(" = ", [value], "", Printer::attr_without_type);
    }
}
