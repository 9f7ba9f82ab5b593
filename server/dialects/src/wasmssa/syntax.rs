//! The syntax of WebAssembly's functions, globals and conditionals.

use crate::syntax::function::{self, Signature};
use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["wasmssa.func"], parse_func, print_func);
    hooks.op(&["wasmssa.global"], parse_global, print_global);
    hooks.op(&["wasmssa.import_global"], parse_import, print_import);
    hooks.directive("wasmssa.ElseRegion", parse_else, |printer, arguments| {
        if let Some(region) = arguments.region(0).filter(|region| !region.is_empty()) {
            printer.region_after("else ", region, RegionStyle::FULL);
        }
    });
}

fn parse_flag(parser: &mut OpParser<'_>, state: &mut OpState, keyword: &str, name: &str) {
    state.attrs.extend(parser.eat_keyword(keyword).then(|| (name, Attr::unit())));
}

fn parse_name(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_flag(parser, state, "exported", "exported");
    parser.symbol_into(state)
}

fn print_name(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.text(if op.attr("exported").is_some() { " exported" } else { "" });
    function::print_symbol(printer, op);
}

/// The arguments are references to locals, and the function's type holds the types of their values.
fn parse_func(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_name(parser, state)?;
    let signature = Signature::parse(parser)?;
    let value_type =
        |ty: Type| ty.as_named("wasmssa.local").and_then(|local| local.type_param("elementType")).unwrap_or(ty);
    state.attrs.set(
        "functionType",
        Attr::of_type(Type::function(signature.input_types().into_iter().map(value_type), signature.result_types())),
    );
    signature.store_attrs(state);
    parser.keyword_attrs_into(state)?;
    parser.optional_region_into(state, &signature.arguments)
}

fn print_func(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (inputs, results) = op.attr("functionType").and_then(|ty| ty.as_type()?.as_function()).unwrap_or_default();
    print_name(printer, op);
    function::print_arguments(printer, op, inputs, "");
    function::print_results(printer, op, results);
    printer.attr_dict_with_keyword(op, &["sym_name", "exported", "functionType", "arg_attrs", "res_attrs"]);
    function::print_body(printer, op);
}

/// `exported @name type mutable : {…}`.
fn parse_global(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_name(parser, state)?;
    state.attrs.set("type", Attr::of_type(parser.ty()?));
    parse_flag(parser, state, "mutable", "isMutable");
    parser.expect(":")?;
    parser.region_into(state, &[])
}

fn print_global(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_name(printer, op);
    printer.attr_in(" ", op.attr("type"), if op.attr("isMutable").is_some() { " mutable :" } else { " :" });
    function::print_body(printer, op);
}

/// `"name" from "module" as @name mutable : type`.
fn parse_import(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    for (name, next) in [("importName", "from"), ("moduleName", "as")] {
        state.attrs.set(name, Attr::string(&*parser.string()?));
        parser.expect_keyword(next)?;
    }
    parser.symbol_into(state)?;
    // MLIR takes any keyword here, and its documentation has a visibility.
    state.attrs.extend((parser.optional_keyword() == Some("mutable")).then(|| ("isMutable", Attr::unit())));
    state.attrs.set("type", Attr::of_type(parser.colon_type()?));
    Ok(())
}

fn print_import(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.attr_in(" ", op.attr("importName"), " from ");
    printer.attr_in("", op.attr("moduleName"), " as");
    function::print_symbol(printer, op);
    printer.attr_in(if op.attr("isMutable").is_some() { " mutable : " } else { " : " }, op.attr("type"), "");
}

fn parse_else(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parser.eat_keyword("else") {
        parsed.add_region(0, parser.region(&[])?);
    }
    Ok(())
}
