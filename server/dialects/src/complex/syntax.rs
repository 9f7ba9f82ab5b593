//! `#complex.number<:f64 1.0, 0.0>`, and the names of constants.

use ir::{Float, FloatKind, TypeKind};

use crate::syntax::prelude::*;
use crate::views::complex::Constant;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attr_syntax("complex.number", parse_number, print_number);
    result_names!(hooks, Constant::NAME => "cst");
}

fn parse_number(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    parser.expect(":")?;
    let element = parser.type_of_kind("", Type::is_float)?;
    let kind = element.float_kind().unwrap_or(FloatKind::F64);
    let part = |parser: &mut Parser<'_>, end| {
        let value = Float::from_f64(kind, parser.float(FloatKind::F64)?.to_f64());
        parser.expect(end).map(|()| Some(Attr::float(value)))
    };
    let ty = Attr::of_type(Type::new(TypeKind::Complex(element)));
    Ok(params([("real", part(parser, ",")?), ("imag", part(parser, ">")?), ("type", Some(ty))]))
}

fn print_number(printer: &mut Printer, number: &Parametric) {
    printer.delimited("<:", number.type_param("type").and_then(Type::complex_element), " ", Printer::ty);
    printer.delimited(
        "",
        ["real", "imag"].into_iter().filter_map(|part| number.param(part)),
        ">",
        Printer::attr_without_type,
    );
}
