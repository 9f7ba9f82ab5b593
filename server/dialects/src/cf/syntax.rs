//! The cases of `cf.switch`, which SPIR-V spells alike.

use crate::syntax::{prelude::*, switch};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("cf.SwitchOpCases", parse_cases, print_cases);
    hooks.directive("spirv.SwitchOpCases", parse_cases, print_cases);
}

fn parse_cases(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parser.expect_keyword("default")?;
    parser.expect(":")?;
    switch::parse_destination(parser, parsed, 1)?;
    let mut values = Vec::new();
    while parser.eat(",") {
        values.push(switch::parse_case(parser, parsed, 5)?);
    }
    switch::store_case_values(parsed, 4, &values);
    Ok(())
}

fn print_cases(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.text("  default: ");
    arguments.successors(1).into_iter().for_each(|block| printer.successor_with_operands(block, arguments.values(2)));
    if arguments.attr(4).is_some() {
        printer.text(",");
        switch::print_cases(printer, arguments, 4, ir::Sign::Unsigned);
    }
}
