//! LLVM's attributes. DWARF constants are kept by name.

use ir::{Int, Sign};

use crate::syntax::prelude::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attr_syntax("llvm.constant_range", parse_range, print_range);
    for parameter in [
        "llvm.di_basic_type.tag",
        "llvm.di_composite_type.tag",
        "llvm.di_derived_type.tag",
        "llvm.di_imported_entity.tag",
        "llvm.di_string_type.tag",
    ] {
        hooks.parameter_syntax(parameter, |parser| parse_dwarf(parser, "DW_TAG_", "tag"), print_dwarf);
    }
    for parameter in ["llvm.di_basic_type.encoding", "llvm.di_string_type.encoding"] {
        hooks.parameter_syntax(parameter, |parser| parse_dwarf(parser, "DW_ATE_", "encoding"), print_dwarf);
    }
    hooks.parameter_syntax(
        "llvm.di_compile_unit.sourceLanguage",
        |parser| parse_dwarf(parser, "DW_LANG_", "language"),
        print_dwarf,
    );
    let convention = |parser: &mut Parser<'_>| parse_dwarf(parser, "DW_CC_", "calling convention");
    hooks.parameter_syntax("llvm.di_subroutine_type.callingConvention", convention, print_dwarf);
    hooks.parameter_syntax(
        "llvm.di_expression_elem.opcode",
        |parser| parse_dwarf(parser, "DW_OP_", "operation"),
        print_dwarf,
    );
    hooks.parameter_directive("llvm.ExpressionArg", parse_expression_arguments, print_expression_arguments);
    hooks.parameter_syntax(
        "llvm.tbaa_type_desc.members",
        |parser| parser.list(Delimiter::Braces, |parser| parser.stripped_attr("llvm.tbaa_member")).map(Attr::array),
        |printer, members| printer.delimited("{", members.as_array().unwrap_or_default(), "}", Printer::stripped_attr),
    );
}

fn parse_dwarf(parser: &mut Parser<'_>, prefix: &str, what: &str) -> Parse<Attr> {
    let (span, name) = (parser.token_span(), parser.keyword()?);
    if !name.starts_with(prefix) {
        return Err(parser.error(span, format_args!("invalid debug info debug info {what} name: {name}")));
    }
    Ok(Attr::string(name))
}

fn print_dwarf(printer: &mut Printer, constant: &Attr) {
    match constant.as_str() {
        Some(name) => printer.text(name),
        None => write!(printer, "{}", constant.as_i64().unwrap_or(0) as u64),
    }
}

fn parse_expression_arguments(parser: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parse {
    let operands = parser.list(Delimiter::None, |parser| match parser.peek_keyword() {
        Some(_) => parse_dwarf(parser, "DW_ATE_", "encoding"),
        None => parser.integer().map(Attr::i64),
    })?;
    set_arguments(arguments.get_mut(1..).unwrap_or_default(), [Attr::array(operands)]);
    Ok(())
}

fn print_expression_arguments(printer: &mut Printer, arguments: &[Option<Attr>]) {
    printer.list(arguments.iter().flatten().filter_map(Attr::as_array).flatten(), print_dwarf);
}

/// `<i32, 0, 8>`.
fn parse_range(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let ty = parser.type_of_kind("builtin.integer", Type::is_integer)?;
    let mut bound = || {
        parser.expect(",")?;
        let value: Int = parser.optional_big_integer()?.ok_or_else(|| parser.error_here("expected integer value"))?;
        let width = ty.width().unwrap_or(64);
        Parse::Ok(Some(Attr::integer(value.resize(width, Sign::Signed), Type::int(width))))
    };
    let range = params([("lower", bound()?), ("upper", bound()?)]);
    parser.expect(">").map(|()| range)
}

fn print_range(printer: &mut Printer, range: &Parametric) {
    let bounds = range.params().iter().filter_map(|(_, bound)| bound.as_int());
    write!(printer, "<i{}, {}>", bounds.clone().next().map_or(0, Int::width), bounds.format(", "));
}
