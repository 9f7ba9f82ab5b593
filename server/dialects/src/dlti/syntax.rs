//! Data layout entries and their lists.

use crate::syntax::prelude::*;

const ENTRY: &str = "dlti.dl_entry";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.attr_syntax(ENTRY, parse_entry, print_entry);
    for name in ["dlti.dl_spec", "dlti.map", "dlti.target_device_spec", "dlti.target_system_spec"] {
        hooks.attr_syntax(name, parse_entries, print_entries);
    }
}

/// A type or a string, if one is next.
fn optional_key(parser: &mut Parser<'_>) -> Parse<Option<Attr>> {
    Ok(if parser.at_type() { Some(Attr::of_type(parser.ty()?)) } else { parser.optional_bytes()?.map(Attr::string) })
}

fn parse_entry(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let key = optional_key(parser)?.ok_or_else(|| parser.error_here("expected a type or a quoted string"))?;
    parser.expect(",")?;
    let value = parser.attr()?;
    parser.expect(">").map(|()| params([("key", Some(key)), ("value", Some(value))]))
}

fn print_entry(printer: &mut Printer, entry: &Parametric) {
    printer.delimited("<", entry.params(), ">", |printer, (_, part)| printer.attr(part));
}

fn parse_entries(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let entries = parser.list(Delimiter::Angle, |parser| {
        let Some(key) = optional_key(parser)? else {
            return parser.attr_of_kind(|entry| entry.as_named(ENTRY).is_some() || entry.is_opaque());
        };
        parser.expect("=")?;
        let value = parser.attr()?;
        Ok(dialect_attr(parser, ENTRY, params([("key", Some(key)), ("value", Some(value))])))
    })?;
    Ok(params([("entries", Some(Attr::array(entries)))]))
}

fn print_entries(printer: &mut Printer, list: &Parametric) {
    printer.delimited("<", elements(list.param("entries")), ">", |printer, entry| match entry.as_named(ENTRY) {
        Some(entry) => separated(printer, entry.params(), " = ", |printer, (_, part)| printer.attr(part)),
        None => printer.attr(entry),
    });
}
