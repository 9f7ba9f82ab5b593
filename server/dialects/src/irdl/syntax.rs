//! The named lists of IRDL.

use crate::syntax::prelude::*;

const VARIADICITY: &str = "irdl.variadicity";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("irdl.SingleBlockRegion", parse_body, |printer, arguments| {
        if let Some(body) = arguments.region(0).filter(|body| body.ops().next().is_some()) {
            printer.region(body);
        }
    });
    hooks.directive("irdl.AttributesOp", named_values::parse, |printer, arguments| {
        named_values::print(printer, arguments, "{")
    });
    hooks.directive("irdl.NamedValueList", parse_list, print_list);
    hooks.directive("irdl.NamedValueListWithVariadicity", parse_list, print_list);
}

fn parse_body(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let body = parser.optional_region(&[])?.unwrap_or_else(|| parser.empty_region());
    parser.ensure_block(body);
    parsed.add_region(0, body);
    Ok(())
}

/// `(name: optional %value, …)`. The third argument, if there is one, takes how many values each stands for.
fn parse_list(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (mut names, mut variadicities) = (Vec::new(), Vec::new());
    Delimiter::OptionalParen.each(parser, "", |parser| {
        names.push(Attr::string(parser.keyword()?));
        parser.expect(":")?;
        if parsed.count() > 2 {
            variadicities
                .extend(parser.optional_enum_attr(VARIADICITY).or_else(|| enum_attr(parser, VARIADICITY, "single")));
        }
        parser.operand().map(|value| parsed.add_operand(0, value))
    })?;
    parsed.set_attr(1, Attr::array(names));
    let variadicities = params([("value", Some(Attr::array(variadicities)))]);
    parsed.set_attr(2, dialect_attr(parser, "irdl.variadicity_array", variadicities));
    Ok(())
}

fn print_list(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let variadicities = elements(arguments.attr(2).and_then(|array| array.as_dialect()?.param("value")));
    let entries = arguments.values(0).zip(elements(arguments.attr(1)));
    printer.text("(");
    separated(printer, entries.enumerate(), ", ", |printer, (index, (value, name))| {
        write!(printer, "{}: ", name.as_str().unwrap_or_default());
        if let Some(own) = variadicities.get(index).and_then(enum_keyword).filter(|own| own != "single") {
            write!(printer, "{own} ");
        }
        printer.value(value);
    });
    printer.text(")");
}
