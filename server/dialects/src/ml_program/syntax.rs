//! The syntax of ML programs.

use crate::syntax::{function, prelude::*};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["ml_program.func", "ml_program.subgraph"], function::parse, function::print);
    hooks.directive("ml_program.SymbolVisibility", parse_visibility, |printer, arguments| {
        printer.text(arguments.attr(0).and_then(Attr::as_str).unwrap_or("public"));
    });
    hooks.directive("ml_program.TypedInitialValue", parse_initial_value, |printer, arguments| {
        printer.attr_in("(", arguments.attr(1), ")");
        printer.attr_in(" : ", arguments.attr(0), "");
    });
    hooks.directive("ml_program.TokenOrdering", parse_ordering, print_ordering);
    hooks.names(&["ml_program.global_load", "ml_program.global_load_const"], |op, hints| {
        let global = op.attr("global").and_then(|global| global.as_symbol_ref()?.last());
        op.results().zip(global).for_each(|(result, global)| hints.value(result, &**global));
    });
}

fn parse_visibility(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let visibility = parser.eat_one_of(&["public", "private", "nested"]);
    let visibility = visibility.ok_or_else(|| parser.error_here("expected 'public', 'private', or 'nested'"))?;
    parsed.set_attr(0, Attr::string(visibility));
    Ok(())
}

fn parse_initial_value(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parser.at("(") {
        parsed.set_attr(1, parser.between("(", Parser::attr, ")")?);
    }
    parser.colon_type().map(|ty| parsed.set_attr(0, Attr::of_type(ty)))
}

/// `ordering(%a, %b -> type)`, with `()` for no tokens.
fn parse_ordering(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parser.expect_keyword("ordering")?;
    parser.expect("(")?;
    parsed.add_operands(0, parser.operands_in(if parser.at("(") { Delimiter::Paren } else { Delimiter::None })?);
    parser.between("->", Parser::ty, ")").map(|token| parsed.add_type(1, token))
}

fn print_ordering(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let tokens = arguments.values(0);
    printer.values_in(if tokens.is_empty() { " ordering(()" } else { " ordering(" }, tokens, "");
    printer.types_in(" -> ", arguments.ty(1), ")");
}
