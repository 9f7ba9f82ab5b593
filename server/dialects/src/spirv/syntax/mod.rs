//! The syntax of the SPIR-V dialect.

mod attrs;
mod instructions;
mod structure;
mod types;

use ods::{Class, Defined};

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    attrs::register(hooks);
    instructions::register(hooks);
    structure::register(hooks);
    types::register(hooks);
}

/// Reads the keyword of a case of the enum `class`. `unknown` precedes one that is none.
fn parse_case(parser: &mut Parser<'_>, class: &str, unknown: &str) -> Parse<Attr> {
    let (span, keyword) = (parser.token_span(), parser.keyword()?);
    let def = enum_def("spirv", class);
    let failure = || parser.error(span, format_args!("{unknown}{keyword}")).one_of(def.keywords());
    let value = def.case_value(keyword).ok_or_else(failure)?;
    Ok(Attr::i64(value as i64))
}

fn case_keyword(class: &str, value: Option<&Attr>) -> &'static str {
    value.and_then(|value| enum_def("spirv", class).case_keyword(value.as_enum()? as u64)).unwrap_or_default()
}

/// Sets the enum attribute `name` from its spelling, which began at `start`.
fn set_enum(parser: &OpParser<'_>, state: &mut OpState, name: &str, spelling: &str, start: usize) -> Parse {
    let value = match state.name.def().and_then(|def| def.attribute(name)).map(|attribute| &attribute.class) {
        Some(Class::Defined(class)) => enum_attr(parser, class, spelling),
        _ => None,
    };
    let written = &parser.text()[parser.span_from(start)];
    let invalid = || parser.error_from(start, format_args!("invalid {name} attribute specification: {written}"));
    state.attrs.set(name, value.ok_or_else(invalid)?);
    Ok(())
}

/// Reads the enum attribute `name` as a string.
fn parse_enum_string(parser: &mut OpParser<'_>, state: &mut OpState, name: &str) -> Parse {
    let (start, spelling) = (parser.offset(), parser.attr_of_type(Type::none())?);
    let spelling = spelling
        .as_str()
        .ok_or_else(|| parser.error_from(start, format_args!("expected {name} attribute specified as string")))?;
    set_enum(parser, state, name, spelling, start)
}

/// Reads the enum attribute `name` as a keyword.
fn parse_enum_keyword(parser: &mut OpParser<'_>, state: &mut OpState, name: &str) -> Parse {
    let (start, keyword) = (parser.offset(), parser.keyword()?);
    set_enum(parser, state, name, keyword, start)
}

fn spelling(op: Op<'_>, name: &str) -> String {
    op.attr(name).and_then(enum_keyword).unwrap_or_default()
}

/// Reads `bind(0, 1)` or `built_in("Name")` if one is next, and attributes.
fn parse_decorations(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.eat_keyword("bind") {
        for (lead, name) in [("(", "descriptor_set"), (",", "binding")] {
            parser.expect(lead)?;
            state.attrs.set(name, parser.attr_of_type(Type::int(32))?);
        }
        parser.expect(")")?;
    } else if parser.eat_keyword("built_in") {
        state.attrs.set("built_in", parser.between("(", Parser::attr, ")")?);
    }
    parser.attrs_into(state)
}

fn print_decorations(printer: &mut OpPrinter<'_>, op: Op<'_>, elided: &[&str]) {
    let mut elided = [elided, &["built_in"]].concat();
    if let Some((set, binding)) = op.attr("descriptor_set").zip(op.attr("binding")) {
        printer.delimited(" bind(", [set, binding], ")", Printer::attr_without_type);
        elided.extend(["descriptor_set", "binding"]);
    }
    printer.attr_in(" built_in(", op.attr("built_in"), ")");
    printer.attr_dict(op, &elided);
}

/// Reads `: !spirv.ptr<…>`.
fn parse_pointer_type(parser: &mut OpParser<'_>) -> Parse<(Type, &'static Parametric)> {
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.ty()?);
    Ok((ty, ty.as_named("spirv.ptr").ok_or_else(|| parser.error_from(start, "expected spirv.ptr type"))?))
}
