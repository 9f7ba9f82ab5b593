//! `{"name" = %value, …}`, as a directive over the values and an array of their names.

use super::prelude::*;

pub(crate) fn parse(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let names = Delimiter::OptionalBraces.collect(parser, |parser| {
        let name = parser.attr()?;
        parser.expect("=")?;
        parsed.add_operand(0, parser.operand()?);
        Ok(name)
    })?;
    parsed.set_attr(1, Attr::array(names));
    Ok(())
}

/// Writes nothing for an empty list.
pub(crate) fn print(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>, open: &str) {
    if !arguments.values(0).is_empty() {
        printer.text(open);
        let entries = elements(arguments.attr(1)).iter().zip(arguments.values(0));
        separated(printer, entries, ", ", |printer, (name, value)| {
            printer.attr(name);
            printer.value_after(" = ", value);
        });
        printer.text("}");
    }
}
