//! The syntax of OpenACC's data operands and loops.

mod devices;

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    devices::register(hooks);
    hooks.directive("acc.Var", parse_variable, |printer, arguments| {
        print_variable(printer, arguments, ["varPtr(", "var("])
    });
    hooks.directive("acc.VarPtrType", parse_variable_type, print_variable_type);
    hooks.directive("acc.AccVar", parse_device_variable, |printer, arguments| {
        print_variable(printer, arguments, ["accPtr(", "accVar("]);
        printer.types_in(" : ", arguments.ty(1), ")");
    });
    hooks.directive(
        "acc.RecipeSym",
        |parser, parsed| parser.symbol_ref().map(|recipe| parsed.set_attr(0, recipe)),
        |printer, arguments| printer.list(arguments.attr(0), Printer::attr),
    );
    for name in ["acc.OperandWithKeywordOnly", "acc.OperandsWithKeywordOnly"] {
        hooks.directive(name, parse_optional_operands, |printer, arguments| {
            printer.typed_values_in("(", arguments.values(0), ")")
        });
    }
    hooks.directive("acc.CombinedConstructsLoop", parse_combined, |printer, arguments| {
        printer.text(arguments.attr(0).and_then(enum_keyword).unwrap_or_default().trim_end_matches("_loop"));
    });
    hooks.directive("acc.LoopControl", parse_loop_control, print_loop_control);
}

fn is_pointer_like(ty: Type) -> bool {
    ty.is_memref() || ty.as_named("llvm.ptr").is_some() || ods::type_implements(ty, "PointerLikeType")
}

/// The type of a variable where none is written.
fn implied_type(ty: Type) -> Type {
    ty.element().filter(|_| ty.is_memref()).unwrap_or(ty)
}

/// `varPtr(%a`, up to where the format goes on with the type.
fn parse_variable(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.eat_keyword("varPtr") {
        parser.expect_keyword("var")?;
    }
    parser.expect("(")?;
    parser.operand().map(|variable| parsed.add_operand(0, variable))
}

fn print_variable(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>, [pointer, other]: [&str; 2]) {
    for value in arguments.values(0) {
        printer.value_after(if is_pointer_like(value.ty()) { pointer } else { other }, value);
    }
}

/// `type) varType(type)`.
fn parse_variable_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = parser.ty()?;
    parser.expect(")")?;
    parsed.add_type(0, ty);
    let variable = if parser.eat_keyword("varType") { parser.between("(", Parser::ty, ")")? } else { implied_type(ty) };
    parsed.set_attr(1, Attr::of_type(variable));
    Ok(())
}

fn print_variable_type(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.types_in("", arguments.ty(0), ")");
    let implied = arguments.ty(0).map(implied_type);
    printer.attr_in(" varType(", arguments.attr(1).filter(|own| own.as_type() != implied), ")");
}

fn parse_device_variable(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.eat_keyword("accPtr") {
        parser.expect_keyword("accVar")?;
    }
    parser.typed_list_into(parsed, 0)
}

/// `(%a : type)`, or nothing, which sets the unit attribute.
fn parse_optional_operands(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parser.at("(") {
        return parser.typed_list_into(parsed, 0);
    }
    parsed.set_attr(2, Attr::unit());
    Ok(())
}

fn parse_combined(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let construct = parser.eat_one_of(&["kernels", "parallel", "serial"]).zip(parsed.attr_class(0));
    let combined = construct.and_then(|(construct, class)| enum_attr(parser, class, &format!("{construct}_loop")));
    parsed.set_attr(0, combined.ok_or_else(|| parser.error_here("expected compute construct name"))?);
    Ok(())
}

/// `control(%i : type) = (%lower : type) to (…) step (…) {…}`, where all before the region is optional.
fn parse_loop_control(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let mut arguments = Vec::new();
    if parser.eat_keyword("control") {
        arguments = Delimiter::Paren.collect(parser, OpParser::argument)?;
        for (lead, bounds) in [("=", 1), ("to", 3), ("step", 5)] {
            parser.expect_literal(lead)?;
            parser.typed_list_into(parsed, bounds)?;
        }
    }
    parser.region(&arguments).map(|region| parsed.add_region(0, region))
}

fn print_loop_control(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let Some(region) = arguments.region(0) else { return };
    if entry_arguments(region).next().is_some() {
        printer.each_typed_in("control(", entry_arguments(region), ")");
        for (lead, bounds) in [(" = (", 1), (" to (", 3), ("  step (", 5)] {
            printer.typed_values_in(lead, arguments.values(bounds), ")");
        }
        printer.text(" ");
    }
    printer.region_with(region, RegionStyle::BODY);
}
