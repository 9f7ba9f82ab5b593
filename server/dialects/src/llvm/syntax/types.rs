//! LLVM's types. Inside one another they drop the `!llvm.` prefix.

use crate::llvm::types::is_compatible;
use crate::syntax::prelude::*;

pub(super) fn register(hooks: &mut Hooks) {
    for name in ["llvm.label", "llvm.metadata", "llvm.token", "llvm.void"] {
        hooks.type_syntax(name, |_| Ok(Attrs::new()), |_, _| {});
    }
    hooks.type_syntax("llvm.struct", parse_struct, print_struct);
    hooks.unknown_type_message("llvm", "unknown LLVM type: ");
    hooks.parameter_directive(
        "llvm.PrettyLLVMType",
        |parser, arguments| parse_nested(parser).map(|ty| arguments.fill(Some(ty))),
        |printer, arguments| printer.list(arguments.iter().flatten(), print_nested),
    );
    hooks.parameter_directive("llvm.FunctionTypes", parse_function_types, print_function_types);
    hooks.parameter_directive("llvm.ExtTypeParams", parse_extension_parameters, print_extension_parameters);
}

fn parse_nested(parser: &mut Parser<'_>) -> Parse<Attr> {
    if parser.at_type() {
        return parser.ty().map(Attr::of_type);
    }
    let (span, mnemonic) = (parser.token_span(), parser.keyword()?);
    let name = format!("llvm.{mnemonic}");
    if parser.environment().registry.type_def(&name).is_none() {
        let known = parser.environment().registry.dialect("llvm").into_iter().flat_map(|llvm| llvm.type_defs());
        let failure = parser.error(span, format_args!("unknown LLVM type: {mnemonic}"));
        return Err(failure.one_of(known.map(|def| def.mnemonic())));
    }
    parser.type_body(&name).map(Attr::of_type)
}

fn print_nested(printer: &mut Printer, ty: &Attr) {
    let is_short = |own: &Parametric| {
        let leads_back = own.param("name").is_some_and(|name| printer.open_names.contains(name));
        own.dialect() == "llvm" && own.name() != "llvm.ppc_fp128" && !leads_back
    };
    match ty.as_type().filter(|&ty| ty.as_dialect().is_some_and(is_short) && is_compatible(ty)) {
        Some(ty) => printer.type_without_dialect(ty),
        None => printer.attr(ty),
    }
}

/// `<(i32, ptr)>`, `<"name", packed (i32)>`, `<"name", opaque>`, or `<"name">` inside that struct's own body.
fn parse_struct(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let start = parser.offset();
    let name = parser.optional_bytes()?.map(Attr::string);
    if let Some(own) = &name {
        let is_open = parser.is_open(own);
        if parser.eat(">") {
            let message = "struct without a body only allowed in a recursive struct";
            return if is_open { Ok(params([("name", name)])) } else { Err(parser.error_from(start, message)) };
        }
        parser.expect(",")?;
        if is_open {
            return Err(parser.error_from(start, "identifier already used for an enclosing struct"));
        }
    }
    if parser.at_keyword("opaque") && name.is_none() {
        return Err(parser.error_here("only identified structs can be opaque"));
    }
    let members = match parser.eat_one_of(&["opaque", "packed"]) {
        Some("opaque") => params([("opaque", Some(Attr::unit())), ("name", name)]),
        packed => {
            let body = parser.with_open(name.clone().unwrap_or_else(Attr::unit), |parser| {
                parser.list(Delimiter::Paren, parse_nested)
            })?;
            params([("name", name), ("packed", packed.map(|_| Attr::unit())), ("body", Some(Attr::array(body)))])
        }
    };
    parser.expect(">")?;
    if let Some(name) = members.get("name")
        && let Some(previous) = parser.redefinition(name, Attr::dictionary(members.clone()))
    {
        let was_opaque = previous.as_dictionary().is_some_and(|previous| previous.contains("opaque"));
        let is_opaque = members.contains("opaque") && !was_opaque;
        let message = if is_opaque {
            "redeclaring defined struct as opaque"
        } else {
            "identified type already used with a different body"
        };
        return Err(parser.error_from(start, message));
    }
    Ok(members)
}

fn print_struct(printer: &mut Printer, ty: &Parametric) {
    printer.delimited("<", ty.param("name"), "", Printer::attr);
    let (body, is_opaque) = (ty.param("body").and_then(Attr::as_array), ty.param("opaque").is_some());
    printer.text(if ty.param("name").is_some() && (body.is_some() || is_opaque) { ", " } else { "" });
    printer.text(if is_opaque { "opaque" } else { "" });
    if let Some(body) = body {
        // Only what LLVM can represent drops its prefix, and a reference back to this struct is as good as it is.
        let outer = printer.open_names.len();
        let is_foreign = !body.iter().filter_map(Attr::as_type).all(is_compatible);
        printer.open_names.extend(ty.param("name").filter(|_| is_foreign).cloned());
        printer.delimited(if ty.param("packed").is_some() { "packed (" } else { "(" }, body, ")", print_nested);
        printer.open_names.truncate(outer);
    }
    printer.text(">");
}

/// What follows the opening parenthesis of a function type.
fn parse_function_types(parser: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parse {
    let (mut types, mut is_variadic) = (Vec::new(), false);
    let mut goes_on = !parser.at(")");
    while goes_on {
        is_variadic = parser.eat("...");
        if !is_variadic {
            types.push(parse_nested(parser)?);
        }
        goes_on = !is_variadic && parser.eat(",");
    }
    set_arguments(arguments, [Attr::array(types), Attr::bool(is_variadic)]);
    parser.expect(")")
}

fn print_function_types(printer: &mut Printer, arguments: &[Option<Attr>]) {
    let [Some(types), Some(is_variadic)] = arguments else { return };
    let types = types.as_array().unwrap_or_default();
    printer.list(types, print_nested);
    if is_variadic.as_bool() == Some(true) {
        printer.text(if types.is_empty() { "..." } else { ", ..." });
    }
    printer.text(")");
}

/// Types, then integers.
fn parse_extension_parameters(parser: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parse {
    let (mut types, mut integers) = (Vec::new(), Vec::new());
    Delimiter::None.each(parser, "", |parser| {
        if !parser.at_number() && !integers.is_empty() {
            Err(parser.error_here("failed to parse parameter list for target extension type"))
        } else if parser.at_number() {
            parser.integer_of(32).map(|integer| integers.push(Attr::i64(integer)))
        } else {
            parse_nested(parser).map(|ty| types.push(ty))
        }
    })?;
    set_arguments(arguments, [Attr::array(types), Attr::array(integers)]);
    Ok(())
}

fn print_extension_parameters(printer: &mut Printer, arguments: &[Option<Attr>]) {
    printer.list(arguments.iter().flatten().filter_map(Attr::as_array).flatten(), Printer::attr_without_type);
}
