//! The contents of OpenMP clauses.

use crate::syntax::prelude::*;

/// The synchronization hints, from the lowest bit up.
const HINTS: [&str; 4] = ["uncontended", "contended", "nonspeculative", "speculative"];
/// The words of `map_clauses` in the order in which they are printed, with the flags they stand for.
const MAP_WORDS: [(&str, &str); 21] = [
    ("always", "always"),
    ("implicit", "implicit"),
    ("ompx_hold", "ompx_hold"),
    ("close", "close"),
    ("present", "present"),
    ("tofrom", "to|from"),
    ("from", "from"),
    ("to", "to"),
    ("delete", "del"),
    ("return_param", "return_param"),
    ("storage", "storage"),
    ("private", "priv"),
    ("literal", "literal"),
    ("attach", "attach"),
    ("attach_always", "attach_always"),
    ("attach_none", "attach_none"),
    ("attach_auto", "attach_auto"),
    ("ref_ptr", "ref_ptr"),
    ("ref_ptee", "ref_ptee"),
    ("ref_ptr_ptee", "ref_ptr_ptee"),
    ("is_device_ptr", "is_device_ptr"),
];

pub(super) fn register(hooks: &mut Hooks) {
    for name in ["omp.ClauseAttr", "omp.CaptureType"] {
        hooks.directive(
            name,
            |parser, parsed| parse_case(parser, parsed, 0),
            |printer, arguments| print_case(printer, "", arguments.attr(0), ""),
        );
    }
    hooks.directive("omp.AlignedClause", parse_aligned, print_aligned);
    hooks.directive("omp.AllocateAndAllocator", parse_allocators, print_allocators);
    hooks.directive("omp.Copyprivate", parse_copy_private, print_copy_private);
    hooks.directive("omp.DependVarList", parse_dependences, print_dependences);
    hooks.directive("omp.GrainsizeClause", parse_granularity, print_granularity);
    hooks.directive("omp.NumTasksClause", parse_granularity, print_granularity);
    hooks.directive("omp.LinearClause", parse_linear, print_linear);
    hooks.directive("omp.LoopTransformClis", parse_transformed, print_transformed);
    hooks.directive("omp.MapClause", parse_map_flags, print_map_flags);
    hooks.directive("omp.MembersIndex", parse_members, |printer, arguments| {
        printer.list(elements(arguments.attr(0)), Printer::attr)
    });
    hooks.directive("omp.OrderClause", parse_order, |printer, arguments| {
        print_case(printer, "", arguments.attr(1), ":");
        print_case(printer, "", arguments.attr(0), "");
    });
    hooks.directive("omp.ScheduleClause", parse_schedule, print_schedule);
    hooks.directive("omp.SynchronizationHint", parse_hints, print_hints);
}

/// Reads a keyword as the enum attribute at `argument`.
pub(super) fn parse_case(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>, argument: usize) -> Parse {
    let (span, keyword) = (parser.token_span(), parser.keyword()?);
    let case = parsed.attr_class(argument).and_then(|class| enum_attr(parser, class, keyword));
    let case = case.ok_or_else(|| parser.error(span, format_args!("invalid clause value: '{keyword}'")))?;
    parsed.set_attr(argument, case);
    Ok(())
}

fn print_case(printer: &mut Printer, before: &str, case: Option<&Attr>, after: &str) {
    if let Some(keyword) = case.and_then(enum_keyword) {
        write!(printer, "{before}{keyword}{after}");
    }
}

/// Reads a list whose entries each give one element of the array at the directive's third argument.
fn parse_entries(
    parser: &mut OpParser<'_>,
    parsed: &mut Parsed<'_>,
    entry: fn(&mut OpParser<'_>, &mut Parsed<'_>) -> Parse<Attr>,
) -> Parse {
    let attrs = Delimiter::None.collect(parser, |parser| entry(parser, parsed))?;
    parsed.set_attr(2, Attr::array(attrs));
    Ok(())
}

fn print_entries(
    printer: &mut OpPrinter<'_>,
    arguments: &Arguments<'_>,
    entry: fn(&mut OpPrinter<'_>, Value<'_>, Option<&Attr>),
) {
    let attrs = elements(arguments.attr(2));
    separated(printer, arguments.values(0).enumerate(), ", ", |printer, (index, value)| {
        entry(printer, value, attrs.get(index))
    });
}

/// `%a : type -> 32`.
fn parse_aligned(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parse_entries(parser, parsed, |parser, parsed| {
        parser.typed_operand_into(parsed, 0)?;
        parser.expect("->")?;
        parser.attr()
    })
}

fn print_aligned(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    print_entries(printer, arguments, |printer, value, alignment| {
        printer.typed_value(value);
        printer.attr_in(" -> ", alignment, "");
    });
}

/// `%a -> @copy : type`.
fn parse_copy_private(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parse_entries(parser, parsed, |parser, parsed| {
        parsed.add_operand(0, parser.operand()?);
        let function = parser.between("->", Parser::attr, ":")?;
        parser.ty().map(|ty| parsed.add_type(1, ty)).map(|()| function)
    })
}

fn print_copy_private(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    print_entries(printer, arguments, |printer, value, function| {
        printer.value(value);
        printer.attr_in(" -> ", function, "");
        printer.type_after(" : ", value.ty());
    });
}

/// `taskdependin -> %a : type`.
fn parse_dependences(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parse_entries(parser, parsed, |parser, parsed| {
        let kind = parser
            .optional_enum_attr("omp.clause_task_depend")
            .ok_or_else(|| parser.error_here("expected a kind of dependence"))?;
        parser.expect("->")?;
        parser.typed_operand_into(parsed, 0).map(|()| kind)
    })
}

fn print_dependences(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    print_entries(printer, arguments, |printer, value, kind| {
        print_case(printer, "", kind, " -> ");
        printer.typed_value(value);
    });
}

/// `%allocator : type -> %a : type`.
fn parse_allocators(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    Delimiter::None.each(parser, "", |parser| {
        parser.typed_operand_into(parsed, 2)?;
        parser.expect("->")?;
        parser.typed_operand_into(parsed, 0)
    })
}

fn print_allocators(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    separated(printer, arguments.values(2).zip(arguments.values(0)), ", ", |printer, (allocator, value)| {
        separated(printer, [allocator, value], " -> ", OpPrinter::typed_value);
    });
}

/// `strict, %n : type`.
fn parse_granularity(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parser.peek_keyword().is_some() {
        let clause = if parsed.position("grainsize").is_some() { "grainsize" } else { "num_tasks" };
        let written = parser.token();
        let invalid = parser.error_here(format_args!("invalid {clause} modifier : '{written}'"));
        parse_case(parser, parsed, 0).map_err(|_| invalid)?;
        parser.expect(",")?;
    }
    parser.typed_operand_into(parsed, 1)
}

fn print_granularity(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    print_case(printer, "", arguments.attr(0), ", ");
    printer.values(arguments.values(1));
    printer.types_in(": ", arguments.ty(2), "");
}

/// `%a = %step : type`.
fn parse_linear(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    Delimiter::None.each(parser, "", |parser| {
        parsed.add_operand(0, parser.operand()?);
        parser.expect("=")?;
        parsed.add_operand(2, parser.operand()?);
        parser.colon_type().map(|ty| parsed.add_type(1, ty))
    })
}

fn print_linear(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let mut steps = arguments.values(2);
    separated(printer, arguments.values(0), ", ", |printer, value| {
        separated(printer, [value].into_iter().chain(steps.next()), " = ", OpPrinter::value);
        printer.type_after(" : ", value.ty());
    });
}

/// `(%generated) <- (%applied)`.
fn parse_transformed(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    parsed.add_operands(0, parser.operands_in(Delimiter::OptionalParen)?);
    parser.expect("<")?;
    parser.expect("-")?;
    parser.operands_in(Delimiter::Paren).map(|applied| parsed.add_operands(1, applied))
}

fn print_transformed(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    if !arguments.values(0).is_empty() {
        printer.values_in("(", arguments.values(0), ")");
    }
    printer.values_in(" <- (", arguments.values(1), ")");
}

fn map_flags(spelling: &str) -> u64 {
    enum_def("omp", "ClauseMapFlags").parse(spelling).unwrap_or(0)
}

/// A word that is no flag, such as `exit_release_or_enter_alloc`, sets none.
fn parse_map_flags(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let words = parser.list(Delimiter::None, Parser::keyword)?;
    let flags =
        MAP_WORDS.iter().filter(|(word, _)| words.contains(word)).fold(0, |all, (_, flags)| all | map_flags(flags));
    let class = parsed.attr_class(0).unwrap_or_default();
    parsed.set_attr(0, dialect_attr(parser, class, params([("value", Some(Attr::i64(flags as i64)))])));
    Ok(())
}

fn print_map_flags(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let mut rest = arguments.attr(0).and_then(Attr::as_enum).unwrap_or(0) as u64;
    if rest == 0 {
        return printer.text("none");
    }
    let words = MAP_WORDS.into_iter().filter(|(_, flags)| {
        let flags = map_flags(flags);
        let is_set = flags != 0 && rest & flags == flags;
        if is_set {
            rest &= !flags;
        }
        is_set
    });
    printer.list(words, |printer, (word, _)| printer.text(word));
}

/// `[0, 1], [2]`.
fn parse_members(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let paths =
        parser.list(Delimiter::None, |parser| parser.list(Delimiter::Square, Parser::integer).map(integer_list))?;
    parsed.set_attr(0, Attr::array(paths));
    Ok(())
}

/// `reproducible:concurrent`.
fn parse_order(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if let Some(modifier) = parsed.attr_class(1).and_then(|class| parser.optional_enum_attr(class)) {
        parsed.set_attr(1, modifier);
        parser.expect(":")?;
    }
    parse_case(parser, parsed, 0)
}

/// `dynamic = %chunk : type, monotonic, simd`.
fn parse_schedule(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let start = parser.offset();
    let kind = parsed.attr_class(0).and_then(|class| parser.optional_enum_attr(class));
    parsed.set_attr(0, kind.ok_or_else(|| parser.error_here(" expected schedule kind"))?);
    if parser.eat("=") {
        parser.typed_operand_into(parsed, 3)?;
    }
    let modifiers = if parser.eat(",") { parser.list(Delimiter::None, Parser::keyword)? } else { Vec::new() };
    let class = parsed.attr_class(1).unwrap_or_default();
    if let Some(unknown) = modifiers.iter().find(|modifier| enum_attr(parser, class, modifier).is_none()) {
        return Err(parser.error_from(start, format_args!(" unknown modifier type: {unknown}")));
    }
    let modifier = match modifiers[..] {
        [] => return Ok(()),
        ["simd"] => "none",
        [modifier] | [modifier, "simd"] if modifier != "simd" => modifier,
        [_, _] => return Err(parser.error_from(start, " incorrect modifier order")),
        _ => return Err(parser.error_from(start, " unexpected modifier(s)")),
    };
    if let Some(modifier) = enum_attr(parser, class, modifier) {
        parsed.set_attr(1, modifier);
    }
    if modifiers.contains(&"simd") {
        parsed.set_attr(2, Attr::unit());
    }
    Ok(())
}

fn print_schedule(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    print_case(printer, "", arguments.attr(0), "");
    printer.typed_values_in(" = ", arguments.values(3), "");
    print_case(printer, ", ", arguments.attr(1), "");
    printer.text(if arguments.attr(2).is_some() { ", simd" } else { "" });
}

fn parse_hints(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let hint = |parser: &mut Parser<'_>| {
        let (span, hint) = (parser.token_span(), parser.keyword()?);
        HINTS
            .iter()
            .position(|&known| known == hint)
            .ok_or_else(|| parser.error(span, format_args!("{hint} is not a valid hint")))
    };
    let bits = if parser.eat_keyword("none") { Vec::new() } else { parser.list(Delimiter::None, hint)? };
    parsed.set_attr(0, Attr::i64(bits.into_iter().fold(0, |all, bit| all | 1 << bit)));
    Ok(())
}

fn print_hints(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    match arguments.attr(0).and_then(Attr::as_i64).unwrap_or(0) {
        0 => printer.text("none"),
        bits => {
            printer.list((0..HINTS.len()).filter(|bit| bits >> bit & 1 == 1), |printer, bit| printer.text(HINTS[bit]))
        }
    }
}
