//! The syntax of sparse iteration.

mod encoding;

use crate::syntax::{loops, prelude::*};

const USED_LEVELS: &str = "crdUsedLvls";
const YIELD: &str = "sparse_tensor.yield";

pub(crate) fn register(hooks: &mut Hooks) {
    encoding::register(hooks);
    hooks.op(&["sparse_tensor.iterate"], parse_iterate, print_iterate);
    hooks.op(&["sparse_tensor.coiterate"], parse_coiterate, print_coiterate);
    hooks.parameter_directive(
        "sparse_tensor.LevelRange",
        |parser, arguments| parse_levels(parser).map(|levels| set_arguments(arguments, levels.map(Attr::i64))),
        |printer, arguments| print_levels(printer, arguments.iter().flatten()),
    );
    hooks.directive(
        "sparse_tensor.LevelRange",
        |parser, parsed| {
            let [low, high] = parse_levels(parser)?;
            parsed.set_attr(0, Attr::index(low));
            parsed.set_attr(1, Attr::index(high));
            Ok(())
        },
        |printer, arguments| print_levels(printer, (0..2).filter_map(|end| arguments.attr(end))),
    );
}

/// `1` or `1 to 3`.
fn parse_levels(parser: &mut Parser<'_>) -> Parse<[i64; 2]> {
    let (start, low) = (parser.offset(), parser.integer()?);
    let high = if parser.eat_keyword("to") { parser.integer()? } else { low.saturating_add(1) };
    if high <= low {
        Err(parser.error_from(start, "expect larger level upper bound than lower bound"))
    } else {
        Ok([low, high])
    }
}

fn print_levels<'a>(printer: &mut Printer, ends: impl Iterator<Item = &'a Attr>) {
    match ends.filter_map(Attr::as_i64).collect_tuple() {
        Some((low, high)) if high.checked_sub(1) == Some(low) => printer.integer(low),
        Some((low, high)) => write!(printer, "{low} to {high}"),
        None => {}
    }
}

/// Reads a list of names and `_`. Returns the names with their positions, and the set of those positions.
fn parse_defined(parser: &mut OpParser<'_>, delimiter: Delimiter) -> Parse<(Vec<(usize, Argument)>, Attr)> {
    let start = parser.offset();
    let entries = delimiter
        .collect(parser, |parser| (!parser.eat_keyword("_")).then(|| parser.untyped_argument()).transpose())?;
    if entries.len() > 64 {
        return Err(parser.error_from(start, "parsed more value than expected."));
    }
    let named = entries.into_iter().enumerate().filter_map(|(position, name)| Some((position, name?))).collect_vec();
    let set = named.iter().fold(0, |set, (position, _)| set | 1 << position);
    Ok((named, Attr::i64(set)))
}

fn print_defined<'a>(printer: &mut OpPrinter<'_>, count: usize, set: i64, mut names: impl Iterator<Item = Value<'a>>) {
    separated(printer, 0..count.min(64), ", ", |printer, position| {
        if set >> position & 1 == 1 { printer.values(names.next()) } else { printer.text("_") }
    });
}

/// The part that both loops share.
struct Header {
    coordinates: Vec<Argument>,
    carried: Vec<Argument>,
    /// The type of the iterator over each space.
    iterators: Vec<Type>,
}

/// Reads `at(%i, _) iter_args(…) : spaces -> results`, and adds the operands.
fn parse_header(
    parser: &mut OpParser<'_>,
    state: &mut OpState,
    spaces: &[Operand],
    delimiter: Delimiter,
) -> Parse<Header> {
    let (coordinates, used) =
        if parser.eat_keyword("at") { parse_defined(parser, Delimiter::Paren)? } else { (Vec::new(), Attr::i64(0)) };
    state.attrs.set(USED_LEVELS, used);
    let assignments = if parser.eat_keyword("iter_args") { parser.assignment_list()? } else { Default::default() };
    parser.expect(":")?;
    let (start, types) = (parser.offset(), parser.list(delimiter, Parser::ty)?);
    parser.resolve(state, spaces, &types, start)?;
    let iterator = |ty: &Type| {
        let space = ty.as_named("sparse_tensor.iter_space");
        let space = space.ok_or_else(|| {
            parser.error_from(start, "expected sparse_tensor.iter_space type for iteration space operands")
        })?;
        Parse::Ok(dialect_type(parser, "sparse_tensor.iterator", space.params().iter().cloned().collect()))
    };
    let iterators = types.iter().map(iterator).try_collect()?;
    if !assignments.0.is_empty() {
        state.result_types.extend(parser.arrow_type_list()?);
    }
    let coordinates = coordinates.into_iter().map(|(_, name)| Argument { ty: Type::index(), ..name }).collect();
    Ok(Header { coordinates, carried: loops::carry(parser, state, assignments)?, iterators })
}

fn used_levels(op: Op<'_>) -> i64 {
    op.attr(USED_LEVELS).and_then(Attr::as_i64).unwrap_or(0)
}

/// Writes ` at(…) iter_args(…)`, whose names are arguments of the first region: the carried values come first.
fn print_header(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let arguments = op.regions().take(1).flat_map(entry_arguments);
    let space = op.operand_types().next().and_then(Type::as_dialect);
    let levels = space.and_then(|space| space.int_param("hiLvl")?.checked_sub(space.int_param("loLvl")?)).unwrap_or(0);
    if used_levels(op) != 0 {
        printer.text(" at(");
        print_defined(printer, levels as usize, used_levels(op), arguments.clone().skip(op.results().len()));
        printer.text(")");
    }
    printer.assignments(" iter_args", arguments, ods::operand_group(op, 1));
}

fn parse_iterate(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let iterator = parser.untyped_argument()?;
    parser.expect_keyword("in")?;
    let space = parser.operand()?;
    let Header { coordinates, carried, iterators } = parse_header(parser, state, &[space], Delimiter::None)?;
    let iterator = Argument { ty: iterators[0], ..iterator };
    parser.body_into(state, &[carried, coordinates, vec![iterator]].concat(), YIELD)?;
    parser.attrs_into(state)
}

fn print_iterate(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", entry_arguments(op.region(0)).last(), "");
    printer.value_after(" in ", op.operand(0));
    print_header(printer, op);
    printer.types_in(" : ", [op.operand(0).ty()], " ");
    printer.optional_arrow_type_list(op.result_types());
    printer.region_after(" ", op.region(0), body_style(!op.results().is_empty()));
    printer.attr_dict(op, &[USED_LEVELS]);
}

fn parse_coiterate(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let spaces = parser.operands_in(Delimiter::Paren)?;
    let Header { coordinates, carried, iterators } = parse_header(parser, state, &spaces, Delimiter::Paren)?;
    state.set_segments(&[spaces.len(), carried.len()]);
    let mut cases = Vec::new();
    while parser.eat_keyword("case") {
        let (named, set) = parse_defined(parser, Delimiter::None)?;
        let own = named
            .into_iter()
            .map(|(space, name)| Argument { ty: iterators.get(space).copied().unwrap_or_else(Type::unknown), ..name });
        parser.body_into(state, &[carried.clone(), coordinates.clone(), own.collect()].concat(), YIELD)?;
        cases.push(set);
    }
    state.attrs.set("cases", Attr::array(cases));
    parser.attrs_into(state)
}

fn print_coiterate(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (spaces, coordinates) = (ods::operand_group(op, 0), used_levels(op).count_ones() as usize);
    printer.values_in(" (", spaces.clone(), ")");
    print_header(printer, op);
    printer.types_in(" : (", spaces.clone().types(), ")");
    printer.optional_arrow_type_list(op.result_types());
    for (region, set) in op.regions().zip(integers(op.attr("cases"))) {
        printer.newline();
        printer.text("case ");
        print_defined(printer, spaces.len(), set, entry_arguments(region).skip(coordinates + op.results().len()));
        printer.region_after(" ", region, body_style(!op.results().is_empty()));
    }
    printer.attr_dict(op, &[USED_LEVELS, "cases", SEGMENTS]);
}
