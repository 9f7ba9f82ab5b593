//! Clauses whose entries may each name a device type, as in `async([#acc.device_type<host>], %a : i32)`.
//!
//! The directives take the operands and their types first.

use crate::syntax::prelude::*;

const DEVICE_TYPE: &str = "acc.device_type";
/// The keywords of a gang's operands, with the cases of `acc.gang_arg_type`.
const GANG_ARGUMENTS: [(&str, &str); 3] = [("num", "Num"), ("dim", "Dim"), ("static", "Static")];

/// Which of a directive's arguments take what.
#[derive(Default)]
struct Layout {
    devices: usize,
    /// The number of operands in each pair of braces. Without it, an entry is one operand.
    segments: Option<usize>,
    has_device_number: Option<usize>,
    gang_kinds: Option<usize>,
    /// The devices for which the clause has no operands. With it, the directive includes the parentheses.
    keyword_only: Option<usize>,
}

pub(super) fn register(hooks: &mut Hooks) {
    macro_rules! entries {
        ($name:literal, $($field:ident: $value:expr),*) => {
            hooks.directive(
                $name,
                |parser, parsed| parse_clause(parser, parsed, &Layout { $($field: $value,)* ..Layout::default() }),
                |printer, arguments| print_clause(printer, arguments, &Layout { $($field: $value,)* ..Layout::default() }),
            )
        };
    }
    entries!("acc.DeviceTypeOperands", devices: 2);
    entries!("acc.DeviceTypeOperandsWithKeywordOnly", devices: 2, keyword_only: Some(3));
    entries!("acc.DeviceTypeOperandsWithSegment", devices: 2, segments: Some(3));
    entries!("acc.NumGangs", devices: 2, segments: Some(3));
    entries!("acc.WaitClause", devices: 2, segments: Some(3), has_device_number: Some(4), keyword_only: Some(5));
    entries!("acc.GangClause", gang_kinds: Some(2), devices: 3, segments: Some(4), keyword_only: Some(5));
    hooks.directive("acc.DeviceTypeArrayAttr", parse_devices, |printer, arguments| {
        printer.attr_in("(", arguments.attr(0).filter(|&devices| !is_only_default(Some(devices))), ")");
    });
    hooks.directive("acc.BindName", parse_bound_names, print_bound_names);
    hooks.directive("acc.RoutineGangClause", parse_routine_gang, print_routine_gang);
}

fn default_device(parser: &Parser<'_>) -> Attr {
    enum_attr(parser, DEVICE_TYPE, "none").unwrap_or_else(Attr::unit)
}

fn is_default(device: &Attr) -> bool {
    enum_keyword(device).is_some_and(|device| device == "none")
}

fn is_only_default(devices: Option<&Attr>) -> bool {
    matches!(elements(devices), [only] if is_default(only))
}

/// Reads `[#acc.device_type<host>]` if it is next.
fn parse_device(parser: &mut Parser<'_>) -> Parse<Attr> {
    if parser.at("[") { parser.between("[", Parser::attr, "]") } else { Ok(default_device(parser)) }
}

fn print_device(printer: &mut Printer, device: &Attr) {
    printer.attr_in(" [", Some(device).filter(|device| !is_default(device)), "]");
}

/// Reads `(`, or nothing for the default device, and then the devices that have no entries. Returns whether entries
/// follow, which end with `)`.
fn parse_keyword_only(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, argument: usize) -> Parse<bool> {
    if !parser.eat("(") {
        parsed.set_attr(argument, Attr::array([default_device(parser)]));
        return Ok(false);
    }
    if !parser.at("[") {
        return Ok(true);
    }
    parsed.set_attr(argument, parser.attr()?);
    if parser.eat(")") { Ok(false) } else { parser.expect(",").map(|()| true) }
}

/// Writes what [`parse_keyword_only`] reads, and returns whether `)` must follow.
fn print_keyword_only(printer: &mut Printer, devices: Option<&Attr>, has_entries: bool) -> bool {
    if !has_entries && is_only_default(devices) {
        return false;
    }
    printer.text("(");
    let devices = devices.filter(|&devices| !elements(Some(devices)).is_empty());
    printer.attr_in("", devices, if has_entries { ", " } else { "" });
    true
}

fn parse_clause(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, layout: &Layout) -> Parse {
    if let Some(argument) = layout.keyword_only {
        if !parse_keyword_only(parser, parsed, argument)? {
            return Ok(());
        }
        // Waits and gangs store their devices without operands even if there are none.
        if layout.segments.is_some() && parsed.attr(argument).is_none() {
            parsed.set_attr(argument, Attr::array([]));
        }
    }
    let (mut sizes, mut numbered, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    let devices = Delimiter::None.collect(parser, |parser| {
        if layout.segments.is_none() {
            parser.typed_operand_into(parsed, 0)?;
            return parse_device(parser);
        }
        parser.expect("{")?;
        let is_numbered = layout.has_device_number.is_some() && parser.eat_keyword("devnum");
        if is_numbered {
            parser.expect(":")?;
        }
        numbered.push(Attr::bool(is_numbered));
        let operands = Delimiter::None.collect(parser, |parser| {
            if layout.gang_kinds.is_some() {
                kinds.push(parse_gang_kind(parser)?);
            }
            parser.typed_operand_into(parsed, 0)
        })?;
        sizes.push(operands.len() as i64);
        parser.expect("}")?;
        parse_device(parser)
    })?;
    parsed.set_attr(layout.devices, Attr::array(devices));
    for (argument, value) in [
        (layout.segments, Attr::int_array(32, sizes)),
        (layout.has_device_number, Attr::array(numbered)),
        (layout.gang_kinds, Attr::array(kinds)),
    ] {
        if let Some(argument) = argument {
            parsed.set_attr(argument, value);
        }
    }
    if layout.keyword_only.is_some() { parser.expect(")") } else { Ok(()) }
}

fn parse_gang_kind(parser: &mut OpParser<'_>) -> Parse<Attr> {
    let kind = GANG_ARGUMENTS.into_iter().find(|(keyword, _)| parser.eat_keyword(keyword));
    let kind = kind.and_then(|(_, case)| enum_attr(parser, "acc.gang_arg_type", case));
    let kind = kind.ok_or_else(|| parser.error_here("expect at least one of num, dim or static values"))?;
    parser.expect("=").map(|()| kind)
}

fn print_clause(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>, layout: &Layout) {
    let attr = |argument: Option<usize>| arguments.attr(argument?);
    let (devices, sizes) = (elements(arguments.attr(layout.devices)), integers(attr(layout.segments)));
    let is_open =
        layout.keyword_only.is_some() && print_keyword_only(printer, attr(layout.keyword_only), !devices.is_empty());
    let mut values = arguments.values(0).enumerate();
    separated(printer, devices.iter().enumerate(), ", ", |printer, (entry, device)| {
        let is_numbered = elements(attr(layout.has_device_number)).get(entry).and_then(Attr::as_bool) == Some(true);
        let (open, close) = if layout.segments.is_some() { ("{", "}") } else { ("", "") };
        write!(printer, "{open}{}", if is_numbered { "devnum: " } else { "" });
        let size = sizes.get(entry).map_or(1, |&size| size as usize);
        separated(printer, values.by_ref().take(size), ", ", |printer, (index, value)| {
            if let Some(kind) = elements(attr(layout.gang_kinds)).get(index).and_then(enum_keyword) {
                write!(printer, "{}=", kind.to_lowercase());
            }
            printer.typed_value(value);
        });
        printer.text(close);
        print_device(printer, device);
    });
    printer.text(if is_open { ")" } else { "" });
}

fn parse_devices(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parse_keyword_only(parser, parsed, 0)? { parser.expect(")") } else { Ok(()) }
}

/// `@symbol [device], "name" [device]`. Symbols and strings, and their devices, are stored apart.
fn parse_bound_names(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let entries = parser.list(Delimiter::None, |parser| Ok((parser.attr()?, parse_device(parser)?)))?;
    let (symbols, strings): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|(name, _)| name.as_symbol_ref().is_some());
    for (argument, entries) in [symbols, strings].into_iter().enumerate() {
        let (names, devices): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        parsed.set_attr(argument, Attr::array(names));
        parsed.set_attr(argument + 2, Attr::array(devices));
    }
    Ok(())
}

fn print_bound_names(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let entries =
        (0..2).flat_map(|names| elements(arguments.attr(names)).iter().zip(elements(arguments.attr(names + 2))));
    printer.list(entries, |printer, (name, device)| {
        printer.attr(name);
        print_device(printer, device);
    });
}

/// `([devices], dim: 1 [device])`.
fn parse_routine_gang(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parse_keyword_only(parser, parsed, 0)? {
        return Ok(());
    }
    if parsed.attr(0).is_none() {
        parsed.set_attr(0, Attr::array([]));
    }
    let entry = |parser: &mut Parser<'_>| {
        parser.expect_keyword("dim")?;
        parser.expect(":")?;
        Ok((parser.attr()?, parse_device(parser)?))
    };
    let (dims, devices): (Vec<_>, Vec<_>) = parser.list(Delimiter::None, entry)?.into_iter().unzip();
    parsed.set_attr(1, Attr::array(dims));
    parsed.set_attr(2, Attr::array(devices));
    parser.expect(")")
}

fn print_routine_gang(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let dims = elements(arguments.attr(1));
    if print_keyword_only(printer, arguments.attr(0), !dims.is_empty()) {
        printer.delimited("", dims.iter().zip(elements(arguments.attr(2))), ")", |printer, (dim, device)| {
            printer.attr_in("dim: ", Some(dim), "");
            print_device(printer, device);
        });
    }
}
