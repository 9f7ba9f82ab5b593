//! The syntax of transform ops.

use ir::DYNAMIC;

use crate::syntax::index_list::{self, IndexList};
use crate::syntax::{function, prelude::*};

const PARAM_OPERAND: &str = "transform.param_operand";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["transform.named_sequence"], function::parse, function::print);
    hooks.op(&["transform.structured.split"], parse_split, print_split);
    hooks.directive("transform.AlternativesOpSelectedRegion", parse_selected_region, print_selected_region);
    hooks.directive("transform.ApplyRegisteredPassOptions", parse_options, print_options);
    hooks.directive("transform.ContinuousTileSizeTypes", parse_size_types, print_size_types);
    hooks.directive("transform.MultitileSizesTypes", parse_size_types, print_size_types);
    hooks.directive("transform.ForeachMatchSymbols", parse_match_symbols, print_match_symbols);
    hooks.directive("transform.SequenceOpOperands", parse_sequence_operands, print_sequence_operands);
    // Dialects that extend the transform dialect use these too.
    hooks.directive("PackedOrDynamicIndexList", parse_packed_or_list, print_packed_or_list);
    hooks.directive("SemiFunctionType", parse_semi_function_type, print_semi_function_type);
    hooks.directive("TransformMatchDims", parse_dims, print_dims);
    result_names!(hooks, "transform.foreach_match" => "updated_root" | "yielded");
}

fn parse_split(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let target = parser.operand()?;
    parser.expect_keyword("after")?;
    let point = parser.optional_operand()?;
    state.attrs.set("static_chunk_sizes", Attr::i64(if point.is_some() { DYNAMIC } else { parser.integer()? }));
    parser.attrs_into(state)?;
    let ty = parser.colon_type()?;
    state.add_operand(target, ty);
    state.result_types.push(ty);
    if let Some(point) = point {
        parser.expect(",")?;
        state.add_operand(point, parser.ty()?);
    }
    Ok(())
}

fn print_split(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands().take(1), " after ");
    match op.operands().nth(1) {
        Some(point) => printer.value(point),
        None => printer.list(op.attr("static_chunk_sizes"), Printer::attr_without_type),
    }
    printer.text(" ");
    printer.attr_dict(op, &["static_chunk_sizes"]);
    printer.types_in(" : ", op.operand_types(), "");
}

fn parse_selected_region(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    match parser.optional_integer()? {
        Some(index) => parsed.set_attr(0, Attr::index(index)),
        None => parsed.add_operand(1, parser.operand()?),
    }
    Ok(())
}

fn print_selected_region(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.list(arguments.attr(0), Printer::attr_without_type);
    printer.values(arguments.values(1));
}

fn parse_options(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (mut options, mut operands) = (Attrs::new(), Vec::new());
    Delimiter::Braces.each(parser, " in options dictionary", |parser| {
        let start = parser.offset();
        let key = parser.optional_keyword_or_string()?;
        let key = key.ok_or_else(|| parser.error_here("expected key to either be an identifier or a string"))?;
        if !parser.eat("=") {
            return Err(parser.error_here("expected '=' after key in key-value pair"));
        }
        match options.set(&*key, parse_option(parser, &mut operands)?) {
            Some(_) => Err(parser.error_from(start, "duplicate keys found in options dictionary")),
            None => Ok(()),
        }
    })?;
    parsed.set_attr(0, Attr::dictionary(options));
    parsed.add_operands(1, operands);
    Ok(())
}

/// An attribute, a value, or a list of those. A value is stored as its position among `operands`.
fn parse_option(parser: &mut OpParser<'_>, operands: &mut Vec<Operand>) -> Parse<Attr> {
    if parser.at("[") {
        parser.enter()?;
        let elements = Delimiter::Square.collect(parser, |parser| parse_option(parser, operands));
        parser.leave();
        return elements.map(Attr::array);
    }
    if let Some(operand) = parser.optional_operand()? {
        let marker = params([("index", Some(Attr::i64(operands.len() as i64)))]);
        operands.push(operand);
        return Ok(dialect_attr(parser, PARAM_OPERAND, marker));
    }
    let start = parser.offset();
    let Some(value) = parser.optional_attr()? else {
        return Err(parser.error_here("expected a valid attribute or operand as value associated to key"));
    };
    if value.as_named(PARAM_OPERAND).is_some() {
        let message = "the param_operand attribute is a marker reserved for indicating a value will be passed via \
                       params and is only used in the generic print format";
        return Err(parser.error_from(start, message));
    }
    Ok(value)
}

fn print_options(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let Some(options) = arguments.attr(0).and_then(Attr::as_dictionary).filter(|options| !options.is_empty()) else {
        return;
    };
    printer.text("{");
    separated(printer, options, ", ", |printer, (key, value)| {
        printer.string(key.as_str());
        printer.text(" = ");
        print_option(printer, value, &arguments.values(1));
    });
    printer.text("}");
}

fn print_option(printer: &mut OpPrinter<'_>, option: &Attr, values: &Values<'_>) {
    if let Some(position) = option.as_named(PARAM_OPERAND).and_then(|marker| marker.int_param("index")) {
        printer.values(values.clone().nth(position as usize));
    } else if let Some(elements) = option.as_array() {
        printer.text("[");
        separated(printer, elements, ", ", |printer, element| print_option(printer, element, values));
        printer.text("]");
    } else {
        printer.attr(option);
    }
}

/// `(target) -> size`, where all results have the type of the size.
fn parse_size_types(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (start, (inputs, results)) = (parser.offset(), parser.function_signature()?);
    let (&[target], &[size]) = (&inputs[..], &results[..]) else {
        return Err(parser.error_from(start, "expects a trailing functional type with one argument and one result"));
    };
    parsed.add_type(0, target);
    (1..parsed.count()).for_each(|result| parsed.add_type(result, size));
    Ok(())
}

fn print_size_types(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.functional_type(arguments.ty(0), arguments.ty(1));
}

fn parse_match_symbols(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let pair = |parser: &mut Parser<'_>| {
        let matcher = Attr::symbol(&parser.symbol_name()?);
        parser.expect("->")?;
        Ok((matcher, Attr::symbol(&parser.symbol_name()?)))
    };
    let (matchers, actions): (Vec<_>, Vec<_>) = parser.list(Delimiter::None, pair)?.into_iter().unzip();
    parsed.set_attr(0, Attr::array(matchers));
    parsed.set_attr(1, Attr::array(actions));
    Ok(())
}

fn print_match_symbols(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.indent += 2 * printer.indent_step;
    printer.list(elements(arguments.attr(0)).iter().zip(elements(arguments.attr(1))), |printer, (matcher, action)| {
        printer.newline();
        separated(printer, [matcher, action], " -> ", Printer::attr);
    });
    printer.indent -= 2 * printer.indent_step;
}

fn parse_sequence_operands(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let Some(root) = parser.optional_operand()? else { return Ok(()) };
    parsed.add_operand(0, root);
    if parser.eat(",") {
        parsed.add_operands(2, parser.operand_list()?);
    }
    parser.expect(":")?;
    let types = if parser.at("(") { parser.paren_type_list()? } else { parser.type_list()? };
    if types.len() != 1 + parsed.operands(2).len() {
        return Err(parser.error(root.span(), "expected types to be provided for all operands"));
    }
    parsed.add_types(1, types.first().copied());
    parsed.add_types(3, types.into_iter().skip(1));
    Ok(())
}

fn print_sequence_operands(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let operands = arguments.op.operands();
    if !operands.is_empty() {
        printer.values(operands.clone());
        let (open, close) = if operands.len() > 1 { (" : (", ")") } else { (" : ", "") };
        printer.types_in(open, operands.types(), close);
    }
}

/// `*(%packed)` or `[1, %a]`. The arguments are the packed value, the values and the integers.
fn parse_packed_or_list(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let mut list = IndexList::default();
    if parser.eat("*") {
        parsed.add_operands(0, parser.counted_operands_in(Delimiter::Paren, 1)?);
    } else {
        list = IndexList::parse(parser, Delimiter::Square)?;
    }
    parsed.set_attr(2, list.integers_attr());
    parsed.add_operands(1, list.operands);
    Ok(())
}

fn print_packed_or_list(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    match arguments.value(0) {
        Some(packed) => printer.values_in("*(", [packed], ")"),
        None => index_list::print(printer, Delimiter::Square, &integers(arguments.attr(2)), arguments.values(1)),
    }
}

/// `type`, or `(type) -> results`. A third argument of `false` says that the results are required.
fn parse_semi_function_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.at("(") && parsed.text(2) != "false" {
        return parser.ty().map(|ty| parsed.add_type(0, ty));
    }
    parser.expect("(")?;
    parsed.add_type(0, parser.ty()?);
    parser.expect(")")?;
    parser.arrow_type_list().map(|results| parsed.add_types(1, results))
}

fn print_semi_function_type(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    match arguments.types(1) {
        results if results.is_empty() => printer.type_list(arguments.ty(0)),
        results => printer.functional_type(arguments.ty(0), results),
    }
}

/// `all`, `except(1, 2)` or `1, 2`.
fn parse_dims(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let dims = if parser.eat_keyword("all") {
        parsed.set_attr(2, Attr::unit());
        Vec::new()
    } else if parser.eat_keyword("except") {
        parsed.set_attr(1, Attr::unit());
        parser.list(Delimiter::Paren, Parser::integer)?
    } else {
        parser.list(Delimiter::None, Parser::integer)?
    };
    parsed.set_attr(0, Attr::int_array(64, dims));
    Ok(())
}

fn print_dims(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let (open, close) = if arguments.attr(1).is_some() { ("except(", ")") } else { ("", "") };
    match arguments.attr(2) {
        Some(_) => printer.text("all"),
        None => printer.delimited(open, integers(arguments.attr(0)), close, Printer::integer),
    }
}
