//! The cases of switches, which lead to blocks or hold regions.

use ir::{Dense, Int, Sign};

use super::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("SwitchCases", parse_region_cases, print_region_cases);
}

/// Reads `^block(%a, %b : type, type)` into a directive's successors at `first`, and the two arguments after that.
pub(crate) fn parse_destination(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, first: usize) -> Parse {
    parsed.add_successor(first, parser.successor()?);
    let mut operands = Vec::new();
    if parser.eat("(") {
        operands = parser.operands_in(Delimiter::None)?;
        parsed.add_types(first + 2, parser.colon_type_list()?);
        parser.expect(")")?;
    }
    parsed.add_operand_list(first + 1, &operands);
    Ok(())
}

/// Reads `42: ^block(…)`, and returns the value. See [`parse_destination`].
pub(crate) fn parse_case(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, first: usize) -> Parse<i64> {
    let value = parser.integer()?;
    parser.expect(":")?;
    parse_destination(parser, parsed, first).map(|()| value)
}

/// Stores the values of the cases, if there are any, as a vector of the type that is the directive's first argument.
pub(crate) fn store_case_values(parsed: &mut Parsed<'_>, argument: usize, values: &[i64]) {
    if let Some(ty) = parsed.ty(0).filter(|ty| ty.is_integer() && !values.is_empty()) {
        let width = ty.width().unwrap_or(64);
        let elements = Dense::from_ints(width, values.iter().map(|&value| Int::new(width, value)));
        parsed.set_attr(argument, Attr::dense(Type::vector(&[values.len() as i64], ty), elements));
    }
}

/// Writes one line for each case, from a directive's values at `first` and the two arguments after that.
pub(crate) fn print_cases(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>, first: usize, sign: Sign) {
    let Some(values) = arguments.attr(first).and_then(Attr::as_dense).filter(|values| !values.is_empty()) else {
        return;
    };
    let cases = arguments.successors(first + 1).into_iter().zip(arguments.value_lists(first + 2)).enumerate();
    separated(printer, cases, ",", |printer, (index, (block, operands))| {
        printer.newline();
        write!(printer, "  {}: ", values.int(index).to_decimal(sign));
        printer.successor_with_operands(block, operands);
    });
    printer.newline();
}

fn parse_region_cases(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let mut values = Vec::new();
    while parser.eat_keyword("case") {
        values.push(parser.integer()?);
        parsed.add_region(1, parser.region(&[])?);
    }
    parsed.set_attr(0, Attr::int_array(64, values));
    Ok(())
}

fn print_region_cases(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    for (value, region) in arguments.attr(0).and_then(Attr::to_i64s).into_iter().flatten().zip(arguments.regions(1)) {
        printer.newline();
        printer.region_after(&format!("case {value} "), region, RegionStyle::BODY);
    }
}
