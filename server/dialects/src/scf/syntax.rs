//! The syntax of structured control flow.

use crate::syntax::index_list::{self, IndexList};
use crate::syntax::{loops, prelude::*};
use crate::views::scf::*;

const FORALL_BOUNDS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

pub(crate) fn register(hooks: &mut Hooks) {
    syntax!(hooks, ExecuteRegion, parse_execute_region, print_execute_region);
    syntax!(hooks, For, parse_for, print_for);
    syntax!(hooks, Forall, parse_forall, print_forall);
    syntax!(hooks, If, parse_if, print_if);
    syntax!(hooks, InParallel, parse_in_parallel, print_in_parallel);
    syntax!(hooks, Parallel, parse_parallel, print_parallel);
    hooks.op(&[While::NAME], loops::parse_while, loops::print_while);
}

fn parse_execute_region(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.result_types.extend(parser.optional_arrow_type_list()?);
    state.attrs.extend(parser.eat_one_of(&["no_inline"]).map(|name| (name, Attr::unit())));
    parser.region_into(state, &[])?;
    parser.attrs_into(state)
}

fn print_execute_region(printer: &mut OpPrinter<'_>, op: ExecuteRegion<'_>) {
    printer.optional_arrow_type_list(op.result_types());
    printer.region_after(if op.no_inline() { " no_inline " } else { " " }, op.region(), RegionStyle::BODY);
    printer.attr_dict(*op, &["no_inline"]);
}

fn parse_for(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.eat_keyword("unsigned") {
        state.attrs.set("unsignedCmp", Attr::unit());
    }
    let (induction, bounds) = loops::parse_range(parser)?;
    let assignments = loops::parse_carried(parser, state)?;
    let ty = if parser.eat(":") { parser.ty()? } else { Type::index() };
    state.add_operands(&bounds, ty);
    let mut arguments = loops::carry(parser, state, assignments)?;
    arguments.insert(0, Argument { ty, ..induction });
    parser.body_into(state, &arguments, Yield::NAME)?;
    parser.attrs_into(state)
}

fn print_for(printer: &mut OpPrinter<'_>, op: For<'_>) {
    printer.text(if op.unsigned_cmp() { " unsigned" } else { "" });
    loops::print_range(printer, *op);
    printer.assignments(" iter_args", entry_arguments(op.region()).skip(1), op.init_args());
    loops::print_result_types(printer, *op);
    loops::print_range_body(printer, *op);
    printer.attr_dict(*op, &["unsignedCmp"]);
}

fn parse_if(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operand(parser.operand()?, Type::int(1));
    state.result_types.extend(parser.optional_arrow_type_list()?);
    loops::parse_branches(parser, state, Yield::NAME)
}

fn print_if(printer: &mut OpPrinter<'_>, op: If<'_>) {
    printer.value_after(" ", op.condition());
    loops::print_result_types(printer, *op);
    loops::print_branches(printer, *op, body_style(!op.results().is_empty()));
    printer.attr_dict(*op, &[]);
}

fn parse_parallel(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let arguments = parser.arguments_of_type(Delimiter::Paren, Type::index())?;
    let rank = arguments.len();
    for lead in ["=", "to", "step"] {
        parser.expect_literal(lead)?;
        state.add_operands(&parser.counted_operands_in(Delimiter::Paren, rank)?, Type::index());
    }
    let inits = if parser.eat_keyword("init") { parser.operands_in(Delimiter::Paren)? } else { Vec::new() };
    let types = parser.optional_arrow_type_list()?;
    parser.body_into(state, &arguments, Reduce::NAME)?;
    parser.attrs_into(state)?;
    state.set_segments(&[rank, rank, rank, inits.len()]);
    state.result_types.extend(types.iter().copied());
    parser.resolve(state, &inits, &types, state.name_span.start)
}

fn print_parallel(printer: &mut OpPrinter<'_>, op: Parallel<'_>) {
    printer.values_in(" (", entry_arguments(op.region()), ")");
    printer.values_in(" = (", op.lower_bound(), ")");
    printer.values_in(" to (", op.upper_bound(), ")");
    printer.values_in(" step (", op.step(), ")");
    if !op.init_vals().is_empty() {
        printer.values_in(" init (", op.init_vals(), ")");
    }
    printer.optional_arrow_type_list(op.result_types());
    printer.region_after(" ", op.region(), RegionStyle::BODY);
    printer.attr_dict(*op, &[SEGMENTS]);
}

fn parse_forall(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let mut arguments = parser.arguments_of_type(Delimiter::Paren, Type::index())?;
    let all = |value| IndexList { integers: vec![value; arguments.len()], ..IndexList::default() };
    let is_normalized = parser.at_keyword("in");
    let mut list = |lead| parser.expect_literal(lead).and_then(|()| IndexList::parse(parser, Delimiter::Paren));
    let bounds = if is_normalized { [all(0), list("in")?, all(1)] } else { [list("=")?, list("to")?, list("step")?] };
    for (name, list) in FORALL_BOUNDS.into_iter().zip(&bounds) {
        state.attrs.set(name, list.integers_attr());
        state.add_operands(&list.operands, Type::index());
    }
    let start = parser.offset();
    if parser.eat_keyword("shared_outs") {
        let (shared, outputs) = parser.assignment_list()?;
        let types = parser.optional_arrow_type_list()?;
        parser.resolve(state, &outputs, &types, start)?;
        arguments.extend(shared.into_iter().zip(&types).map(|(argument, &ty)| Argument { ty, ..argument }));
        state.result_types.extend(types);
    }
    let [lower, upper, step] = bounds.map(|list| list.operands.len());
    state.set_segments(&[lower, upper, step, state.result_types.len()]);
    parser.body_into(state, &arguments, InParallel::NAME)?;
    parser.attrs_into(state)
}

fn print_forall(printer: &mut OpPrinter<'_>, op: Forall<'_>) {
    let (lower, upper, step) = (op.static_lower_bound(), op.static_upper_bound(), op.static_step());
    let rank = upper.len();
    printer.values_in(" (", entry_arguments(op.region()).take(rank), ")");
    let is = |integers: &[i64], values: Values<'_>, wanted| {
        integers.iter().all(|&integer| integer == wanted || integer == ir::DYNAMIC)
            && values.into_iter().all(|value| value.resolved().literal().and_then(Attr::as_i64) == Some(wanted))
    };
    let lists = match is(&lower, op.dynamic_lower_bound(), 0) && is(&step, op.dynamic_step(), 1) {
        true => vec![(" in ", upper, op.dynamic_upper_bound())],
        false => vec![
            (" = ", lower, op.dynamic_lower_bound()),
            (" to ", upper, op.dynamic_upper_bound()),
            (" step ", step, op.dynamic_step()),
        ],
    };
    for (lead, integers, values) in lists {
        printer.text(lead);
        index_list::print(printer, Delimiter::Paren, &integers, values);
    }
    printer.assignments(" shared_outs", entry_arguments(op.region()).skip(rank), op.outputs());
    loops::print_result_types(printer, *op);
    printer.region_after(" ", op.region(), body_style(!op.results().is_empty()));
    printer.attr_dict(*op, &[&FORALL_BOUNDS[..], &[SEGMENTS]].concat());
}

fn parse_in_parallel(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.block_into(state)?;
    parser.attrs_into(state)
}

fn print_in_parallel(printer: &mut OpPrinter<'_>, op: InParallel<'_>) {
    printer.region_after(" ", op.region(), body_style(false));
    printer.attr_dict(*op, &[]);
}
