//! Dialect types that begin like a tensor: `<4x8xf32`. Their parameters are `shape` and `elementType`.

use super::prelude::*;

/// Reads `<4x8xf32`.
pub(crate) fn parse_start(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    Ok(params([
        ("shape", Some(integer_list(parser.dimensions()?))),
        ("elementType", Some(Attr::of_type(parser.ty()?))),
    ]))
}

/// Writes `<4x8xf32`, or `<*xf32` if there is no shape.
pub(crate) fn print_start(printer: &mut Printer, ty: &Parametric) {
    printer.text(if ty.param("shape").is_some() { "<" } else { "<*x" });
    printer.dimensions(&integers(ty.param("shape")));
    printer.list(ty.param("elementType"), Printer::attr);
}

/// Reads `<4x8xf32>`.
pub(crate) fn parse(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parse_start(parser).and_then(|ty| parser.expect(">").map(|()| ty))
}

pub(crate) fn print(printer: &mut Printer, ty: &Parametric) {
    print_start(printer, ty);
    printer.text(">");
}
