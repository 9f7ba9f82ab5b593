//! The syntax of OpenMP.

mod clauses;
mod regions;

use asm::NameHints;

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    clauses::register(hooks);
    regions::register(hooks);
    hooks.op(&["omp.target_allocmem"], parse_allocation, print_allocation);
    hooks.op(&["omp.loop_nest"], parse_loop_nest, print_loop_nest);
    hooks.op(&["omp.canonical_loop"], parse_canonical_loop, print_canonical_loop);
    hooks.op(&["omp.unroll_heuristic"], parse_unroll, |printer, op| {
        printer.values_in("(", op.operands(), ")");
        printer.attr_dict(op, &[]);
    });
    hooks.names(&["omp.canonical_loop"], |op, hints| {
        for induction in op.regions().flat_map(entry_arguments) {
            let suffix = nesting_suffix(hints, op);
            hints.value(induction, format!("iv{suffix}"));
        }
    });
    hooks.names(&["omp.new_cli"], |op, hints| {
        for info in op.results() {
            let name = loop_info_name(hints, info);
            hints.value(info, name);
        }
    });
}

fn is_canonical_loop(op: &Op<'_>) -> bool {
    op.name().as_str() == "omp.canonical_loop"
}

/// What tells a loop from the others of its function: `_s1` for the second of its siblings, `_d2` for its depth.
fn nesting_suffix(hints: &mut NameHints<'_>, op: Op<'_>) -> String {
    let depth_suffix = |depth: usize| if depth > 1 { format!("_d{}", depth - 1) } else { String::new() };
    let (mut suffix, mut depth) = (String::new(), 0);
    for own in op.self_and_ancestors().filter(is_canonical_loop).collect_vec().into_iter().rev() {
        if let Some(position) = hints.sibling_position(own) {
            suffix += &format!("{}_s{position}", depth_suffix(depth));
            depth = 0;
        }
        depth += 1;
    }
    suffix + &depth_suffix(depth)
}

fn loop_info_name(hints: &mut NameHints<'_>, info: Value<'_>) -> String {
    let tiled = |user: Op<'_>| {
        let generated = Some(ods::operand_group(user, 0)).filter(|_| user.name().as_str() == "omp.tile")?;
        let (position, rank) = (generated.clone().position(|own| own == info)?, (generated.len() / 2).max(1));
        Some(format!("{}{}", if position < rank { "grid" } else { "intratile" }, position % rank + 1))
    };
    let named = |user: Op<'_>| {
        if is_canonical_loop(&user) { Some(format!("canonloop{}", nesting_suffix(hints, user))) } else { tiled(user) }
    };
    info.users().find_map(named).unwrap_or_else(|| "cli".into())
}

/// `(%i) : type = (%lower) to (%upper) inclusive step (%step) collapse(2) tiles(4) {…}`.
fn parse_loop_nest(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let mut arguments = parser.arguments_of_type(Delimiter::Paren, Type::unknown())?;
    let ty = parser.colon_type()?;
    arguments.iter_mut().for_each(|argument| argument.ty = ty);
    for lead in ["=", "to", "step"] {
        if lead == "step" && parser.eat_keyword("inclusive") {
            state.attrs.set("loop_inclusive", Attr::unit());
        }
        parser.expect_literal(lead)?;
        state.add_operands(&parser.counted_operands_in(Delimiter::Paren, arguments.len())?, ty);
    }
    if parser.eat_keyword("collapse") {
        let count = parser.between("(", Parser::integer, ")")?;
        state.attrs.extend((count > 1).then(|| ("collapse_num_loops", Attr::i64(count))));
    }
    if parser.eat_keyword("tiles") {
        state.attrs.set("tile_sizes", Attr::int_array(64, parser.list(Delimiter::Paren, Parser::integer)?));
    }
    parser.region_into(state, &arguments)?;
    parser.attrs_into(state)
}

fn print_loop_nest(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" (", entry_arguments(op.region(0)), ")");
    printer.types_in(" : ", entry_arguments(op.region(0)).take(1).map(Value::ty), "");
    let step = if op.attr("loop_inclusive").is_some() { " inclusive step (" } else { " step (" };
    for (group, lead) in [" = (", " to (", step].into_iter().enumerate() {
        printer.values_in(lead, ods::operand_group(op, group), ")");
    }
    if let Some(count) = op.attr("collapse_num_loops").and_then(Attr::as_i64).filter(|&count| count > 1) {
        write!(printer, " collapse({count})");
    }
    if let Some(sizes) = op.attr("tile_sizes").and_then(Attr::to_i64s) {
        printer.delimited(" tiles(", sizes, ")", Printer::integer);
    }
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
    printer.attr_dict(op, &["loop_inclusive", "collapse_num_loops", "tile_sizes"]);
}

/// Adds `(%info)`.
fn parse_loop_info(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let ty = dialect_type(parser, "omp.cli", Attrs::new());
    parser.counted_operands_in(Delimiter::Paren, 1).map(|info| state.add_operands(&info, ty))
}

/// `(%info) %i : type in range(%count) {…}`.
fn parse_canonical_loop(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.at("(") {
        parse_loop_info(parser, state)?;
    }
    let induction = parser.argument()?;
    parser.expect_keyword("in")?;
    parser.expect_keyword("range")?;
    state.operands.insert(0, (parser.counted_operands_in(Delimiter::Paren, 1)?[0], induction.ty));
    parser.region_into(state, &[induction])?;
    parser.attrs_into(state)
}

fn print_canonical_loop(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    op.operands().skip(1).for_each(|info| printer.values_in("(", [info], ")"));
    printer.each_typed_in(" ", entry_arguments(op.region(0)), " in range(");
    printer.value(op.operand(0));
    printer.region_after(") ", op.region(0), RegionStyle::BODY);
    printer.attr_dict(op, &[]);
}

fn parse_unroll(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_loop_info(parser, state)?;
    if parser.eat("->") {
        parser.counted_operands_in(Delimiter::Paren, 0)?;
    }
    parser.attrs_into(state)
}

/// `%device : type, allocated(%parameter : type), %extent {attributes}`.
fn parse_allocation(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.operands.push(parser.typed_operand()?);
    parser.expect(",")?;
    state.attrs.set("in_type", Attr::of_type(parser.ty()?));
    let mut parameters = 0;
    if parser.eat("(") {
        parameters = parser.typed_operands_into(state)?;
        parser.expect(")")?;
    }
    let extents = if parser.eat(",") { parser.indices_into(state, Delimiter::None)? } else { 0 };
    state.set_segments(&[1, parameters, extents]);
    state.result_types.push(Type::int(64));
    parser.attrs_into(state)
}

fn print_allocation(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.typed_values_in(" ", ods::operand_group(op, 0), "");
    printer.attr_in(", ", op.attr("in_type"), "");
    printer.typed_values_in("(", ods::operand_group(op, 1), ")");
    ods::operand_group(op, 2).for_each(|extent| printer.value_after(", ", extent));
    printer.attr_dict(op, &["in_type", SEGMENTS]);
}
