//! Functions, globals and aliases.

use super::{parse_enum_or, print_enum_unless};
use crate::checks::types_in;
use crate::llvm::types::is_compatible;
use crate::syntax::function::{self, Signature};
use crate::syntax::prelude::*;
use crate::views::llvm::*;

/// What the words before a symbol's name spell.
const QUALIFIERS: [&str; 6] = ["linkage", "visibility_", "thread_local_", "unnamed_addr", "sym_name", "comdat"];

pub(super) fn register(hooks: &mut Hooks) {
    syntax!(hooks, LLVMFunc, parse_func, print_func);
    syntax!(hooks, Global, parse_global, print_global);
    syntax!(hooks, Alias, parse_alias, print_alias);
    hooks.directive(
        "llvm.LLVMLinkage",
        |parser, parsed| {
            parse_enum_or(parser, parsed.state(), "linkage", "llvm.linkage", "external");
            Ok(())
        },
        |printer, arguments| printer.text(&arguments.attr(0).and_then(enum_keyword).unwrap_or_default()),
    );
}

fn parse_qualifiers(parser: &mut OpParser<'_>, state: &mut OpState) {
    parse_enum_or(parser, state, "linkage", "llvm.linkage", "external");
    let case = |parser: &mut OpParser<'_>, class| Attr::i64(parser.optional_case(enum_def("llvm", class)).unwrap_or(0));
    state.attrs.set("visibility_", case(parser, "Visibility"));
    if state.name.as_str() != LLVMFunc::NAME && parser.eat_keyword("thread_local") {
        state.attrs.set("thread_local_", Attr::unit());
    }
    state.attrs.set("unnamed_addr", case(parser, "UnnamedAddr"));
}

fn print_qualifiers(printer: &mut OpPrinter<'_>, op: Op<'_>, default_linkage: &str) {
    let case =
        |name, class| enum_def("llvm", class).case_keyword(op.attr(name)?.as_i64().filter(|&value| value != 0)? as u64);
    print_enum_unless(printer, op, "linkage", default_linkage);
    let thread_local = op.attr("thread_local_").map(|_| "thread_local");
    for keyword in
        [case("visibility_", "Visibility"), thread_local, case("unnamed_addr", "UnnamedAddr")].into_iter().flatten()
    {
        write!(printer, " {keyword}");
    }
}

fn parse_comdat(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.eat_keyword("comdat") {
        parser.expect("(")?;
        state.attrs.set("comdat", parser.attr_of_kind(|symbol| symbol.as_symbol_ref().is_some())?);
        parser.expect(")")?;
    }
    Ok(())
}

fn parse_func(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_qualifiers(parser, state);
    parse_enum_or(parser, state, "CConv", "llvm.cconv", "ccc");
    let start = parser.offset();
    parser.symbol_into(state)?;
    let signature = Signature::parse_variadic(parser)?;
    let ty = function_type(parser, &signature).map_err(|expected| {
        parser.error_from(start, format_args!("failed to construct function type: expected {expected}"))
    })?;
    signature.store(state, ty);
    if parser.eat_keyword("vscale_range") {
        let mut bound =
            |lead| parser.expect(lead).and_then(|()| parser.integer()).map(|bound| Some(Attr::i32(bound as i32)));
        let bounds = params([("minRange", bound("(")?), ("maxRange", bound(",")?)]);
        parser.expect(")")?;
        state.attrs.set("vscale_range", dialect_attr(parser, "llvm.vscale_range", bounds));
    }
    parse_comdat(parser, state)?;
    parser.keyword_attrs_into(state)?;
    parser.optional_region_into(state, &signature.arguments)
}

/// The function type, or what it would have taken.
fn function_type(parser: &Parser<'_>, signature: &Signature) -> Result<Type, String> {
    let result = match signature.result_types()[..] {
        [] => dialect_type(parser, "llvm.void", Attrs::new()),
        [result] => result,
        _ => return Err("zero or one function result".into()),
    };
    if !signature.input_types().into_iter().all(is_compatible) {
        return Err("LLVM type for function arguments".into());
    }
    if !is_compatible(result) {
        return Err(format!("LLVM type for function results'{result}'"));
    }
    let inputs = Attr::array(signature.input_types().into_iter().map(Attr::of_type));
    let parts = [
        ("returnType", Attr::of_type(result)),
        ("params", inputs),
        ("varArg", Attr::bool(signature.ellipsis.is_some())),
    ];
    Ok(dialect_type(parser, "llvm.func", parts.into_iter().collect()))
}

fn print_func(printer: &mut OpPrinter<'_>, op: LLVMFunc<'_>) {
    print_qualifiers(printer, *op, "external");
    print_enum_unless(printer, *op, "CConv", "ccc");
    function::print_symbol(printer, *op);
    if let Some(ty) = op.function_type().as_named("llvm.func") {
        let ellipsis = if ty.int_param("varArg") == Some(1) { "..." } else { "" };
        let result = ty.type_param("returnType").filter(|result| result.as_named("llvm.void").is_none());
        function::print_arguments(printer, *op, &types_in(ty, "params"), ellipsis);
        function::print_results(printer, *op, result.as_slice());
    }
    if let Some(range) = op.vscale_range().and_then(Attr::as_dialect) {
        let bounds = ["minRange", "maxRange"].into_iter().filter_map(|bound| range.param(bound));
        printer.delimited(" vscale_range(", bounds, ")", Printer::attr_without_type);
    }
    printer.attr_in(" comdat(", op.comdat(), ")");
    printer.attr_dict_with_keyword(
        *op,
        &[&QUALIFIERS[..], &["function_type", "arg_attrs", "res_attrs", "CConv", "vscale_range"]].concat(),
    );
    function::print_body(printer, *op);
}

fn parse_global(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_qualifiers(parser, state);
    state.attrs.extend(parser.eat_one_of(&["constant"]).map(|name| (name, Attr::unit())));
    parser.symbol_into(state)?;
    parser.expect("(")?;
    if !parser.eat(")") {
        state.attrs.set("value", parser.attr()?);
        parser.expect(")")?;
    }
    parse_comdat(parser, state)?;
    parser.attrs_into(state)?;
    let (types, string) = (parser.optional_colon_type_list()?, state.attrs.get("value").and_then(Attr::as_bytes));
    let ty = match (&types[..], string) {
        (&[ty], _) => ty,
        ([], Some(string)) => {
            let parts = [("elementType", Attr::of_type(Type::int(8))), ("numElements", Attr::i64(string.len() as i64))];
            dialect_type(parser, "llvm.array", parts.into_iter().collect())
        }
        ([], None) => return Err(parser.error(state.name_span.clone(), "type can only be omitted for string globals")),
        _ => return Err(parser.error(state.name_span.clone(), "expected zero or one type")),
    };
    state.attrs.set("global_type", Attr::of_type(ty));
    parser.optional_region_into(state, &[])
}

fn print_global(printer: &mut OpPrinter<'_>, op: Global<'_>) {
    print_qualifiers(printer, *op, "");
    printer.text(if op.constant() { " constant" } else { "" });
    function::print_symbol(printer, *op);
    printer.delimited("(", op.value(), ")", Printer::attr);
    printer.attr_in(" comdat(", op.comdat(), ")");
    printer.attr_dict(*op, &[&QUALIFIERS[..], &["global_type", "constant", "value"]].concat());
    if op.value().and_then(Attr::as_bytes).is_none() {
        printer.type_after(" : ", op.global_type());
        function::print_body(printer, *op);
    }
}

fn parse_alias(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_qualifiers(parser, state);
    parser.symbol_into(state)?;
    parser.attrs_into(state)?;
    state.attrs.set("alias_type", Attr::of_type(parser.colon_type()?));
    parser.region_into(state, &[])
}

fn print_alias(printer: &mut OpPrinter<'_>, op: Alias<'_>) {
    print_qualifiers(printer, *op, "");
    function::print_symbol(printer, *op);
    printer.attr_dict(*op, &[&QUALIFIERS[..], &["alias_type"]].concat());
    printer.type_after(" : ", op.alias_type());
    function::print_body(printer, *op);
}
