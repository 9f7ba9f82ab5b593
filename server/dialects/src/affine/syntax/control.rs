//! `affine.for`, `affine.if` and `affine.parallel`.

use ir::{AffineExpr, AffineMap, Dense, Int};

use super::{operands_at, parse_inputs, print_exprs, print_inputs};
use crate::syntax::{loops, prelude::*};
use crate::views::affine::*;

/// How one side of a loop's range is written and stored.
#[derive(Clone, Copy)]
struct Side {
    name: &'static str,
    /// What combines several expressions.
    keyword: &'static str,
    parallel_map: &'static str,
    parallel_groups: &'static str,
}

const LOWER: Side =
    Side { name: "lower", keyword: "max", parallel_map: "lowerBoundsMap", parallel_groups: "lowerBoundsGroups" };
const UPPER: Side =
    Side { name: "upper", keyword: "min", parallel_map: "upperBoundsMap", parallel_groups: "upperBoundsGroups" };

pub(super) fn register(hooks: &mut Hooks) {
    syntax!(hooks, AffineFor, parse_for, print_for);
    syntax!(hooks, AffineIf, parse_if, print_if);
    syntax!(hooks, AffineParallel, parse_parallel, print_parallel);
}

fn parse_for(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let induction = Argument { ty: Type::index(), ..parser.untyped_argument()? };
    parser.expect("=")?;
    let lower = parse_bound(parser, state, LOWER)?;
    let lower_count = state.operands.len();
    if !parser.eat_keyword("to") {
        return Err(parser.error_here("expected 'to' between bounds"));
    }
    let upper = parse_bound(parser, state, UPPER)?;
    let upper_count = state.operands.len() - lower_count;
    let mut step = Attr::index(1);
    if parser.eat_keyword("step") {
        let start = parser.offset();
        step = parser.attr_of_type(Type::index())?;
        match step.as_i64() {
            None => return Err(parser.error_from(start, "invalid kind of attribute specified")),
            Some(..0) => {
                return Err(parser.error_from(start, "expected step to be representable as a positive signed integer"));
            }
            Some(_) => {}
        }
    }
    state.attrs.extend([
        (ir::name!("lowerBoundMap"), lower),
        (ir::name!("upperBoundMap"), upper),
        (ir::name!("step"), step),
    ]);
    let assignments = loops::parse_carried(parser, state)?;
    if assignments.0.len() != state.result_types.len() {
        return Err(
            parser.error(state.name_span.clone(), "mismatch between the number of loop-carried values and results")
        );
    }
    let mut arguments = loops::carry(parser, state, assignments)?;
    state.set_segments(&[lower_count, upper_count, arguments.len()]);
    arguments.insert(0, induction);
    parser.body_into(state, &arguments, AffineYield::NAME)?;
    parser.attrs_into(state)
}

/// Reads `%n`, `4` or `max #map(%i)[%n]`, and returns the map.
fn parse_bound(parser: &mut OpParser<'_>, state: &mut OpState, side: Side) -> Parse<Attr> {
    let has_keyword = parser.eat_keyword(side.keyword);
    let fail = |parser: &OpParser<'_>, span, message: &str| Err(parser.error(span, message));
    let name = state.name_span.clone();
    match parser.indices_into(state, Delimiter::None)? {
        0 => {}
        1 => return Ok(Attr::affine_map(AffineMap::new(0, 1, [AffineExpr::symbol(0)]))),
        _ => return fail(parser, name, "expected only one loop bound operand"),
    }
    let start = parser.offset();
    let bound = parser.attr_of_type(Type::index())?;
    if let Some(constant) = bound.as_i64() {
        return Ok(Attr::affine_map(AffineMap::constant(constant)));
    }
    let Some(map) = bound.as_affine_map() else {
        return fail(parser, name, "expected valid affine map representation for loop bounds");
    };
    let (dims, symbols) = parse_inputs(parser, state)?;
    if dims != map.num_dims() {
        return fail(parser, name, "dim operand count and affine map dim count must match");
    }
    if symbols != map.num_symbols() {
        return fail(parser, name, "symbol operand count and affine map symbol count must match");
    }
    if map.num_results() > 1 && !has_keyword {
        let message =
            format!("{} loop bound affine map with multiple results requires '{}' prefix", side.name, side.keyword);
        return fail(parser, parser.span_from(start), &message);
    }
    Ok(bound)
}

fn print_for(printer: &mut OpPrinter<'_>, op: AffineFor<'_>) {
    if let Some(induction) = entry_arguments(op.region()).next() {
        printer.value_after(" ", induction);
        printer.location_of_argument(induction);
        printer.text(" = ");
    }
    print_bound(printer, op.lower_bound_map(), op.lower_bound_operands(), LOWER);
    printer.text(" to ");
    print_bound(printer, op.upper_bound_map(), op.upper_bound_operands(), UPPER);
    if op.step() != 1 {
        write!(printer, " step {}", op.step());
    }
    printer.assignments(" iter_args", entry_arguments(op.region()).skip(1), op.inits());
    loops::print_result_types(printer, *op);
    printer.region_after(" ", op.region(), body_style(!op.inits().is_empty()));
    printer.attr_dict(*op, &["lowerBoundMap", "upperBoundMap", "step", SEGMENTS]);
}

fn print_bound(printer: &mut OpPrinter<'_>, map: &AffineMap, inputs: Values<'_>, side: Side) {
    match (map.results(), map.num_dims(), map.num_symbols()) {
        ([only], 0, 0) if only.as_constant().is_some() => return write!(printer, "{only}"),
        ([only], 0, 1) if only.as_symbol().is_some() => return printer.values(inputs),
        ([_], ..) => {}
        _ => write!(printer, "{} ", side.keyword),
    }
    printer.attr(&Attr::affine_map(map.clone()));
    print_inputs(printer, inputs, map.num_dims());
}

fn parse_if(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let condition = parser.attr_of_kind(|attr| attr.as_integer_set().is_some())?;
    let (dims, symbols) = parse_inputs(parser, state)?;
    if let Some(set) = condition.as_integer_set().filter(|set| (set.num_dims(), set.num_symbols()) != (dims, symbols)) {
        let input = if set.num_dims() == dims { "symbol" } else { "dim" };
        let message = format_args!("{input} operand count and integer set {input} count must match");
        return Err(parser.error(state.name_span.clone(), message));
    }
    state.attrs.set("condition", condition);
    state.result_types.extend(parser.optional_arrow_type_list()?);
    loops::parse_branches(parser, state, AffineYield::NAME)
}

fn print_if(printer: &mut OpPrinter<'_>, op: AffineIf<'_>) {
    let condition = op.attr("condition");
    printer.delimited(" ", condition, "", Printer::attr);
    print_inputs(printer, op.operands(), condition.and_then(Attr::as_integer_set).map_or(0, ir::IntegerSet::num_dims));
    printer.optional_arrow_type_list(op.result_types());
    loops::print_branches(printer, *op, body_style(!op.results().is_empty()));
    printer.attr_dict(*op, &["condition"]);
}

fn parse_parallel(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let arguments = parser.arguments_of_type(Delimiter::Paren, Type::index())?;
    for (lead, side) in [("=", LOWER), ("to", UPPER)] {
        parser.expect_literal(lead)?;
        parse_parallel_bounds(parser, state, side)?;
    }
    let mut steps = vec![1; arguments.len()];
    if parser.eat_keyword("step") {
        let (map, _) = parser.affine_map_of_values(Delimiter::Paren)?;
        let constants: Option<_> = map.results().iter().map(AffineExpr::as_constant).collect();
        steps = constants.ok_or_else(|| parser.error(state.name_span.clone(), "steps must be constant integers"))?;
    }
    let reduction = |parser: &mut OpParser<'_>| {
        let (start, kind) = (parser.offset(), parser.attr_of_type(Type::none())?);
        let value = kind.as_str().and_then(|kind| enum_def("arith", "AtomicRMWKind").case_value(kind));
        value
            .map(|value| Attr::i64(value as i64))
            .ok_or_else(|| parser.error_from(start, format_args!("invalid reduction value: {kind}")))
    };
    let reductions =
        if parser.eat_keyword("reduce") { Delimiter::Paren.collect(parser, reduction)? } else { Vec::new() };
    state
        .attrs
        .extend([("steps", Attr::array(steps.into_iter().map(Attr::i64))), ("reductions", Attr::array(reductions))]);
    state.result_types.extend(parser.optional_arrow_type_list()?);
    parser.body_into(state, &arguments, AffineYield::NAME)?;
    parser.attrs_into(state)
}

/// Reads `(0, max(%i, symbol(%n)))` as one map, whose inputs are the distinct values, and the size of each group.
fn parse_parallel_bounds(parser: &mut OpParser<'_>, state: &mut OpState, side: Side) -> Parse {
    let (mut dims, mut symbols, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let positions = |known: &mut Vec<Operand>, operands: &[Operand], input: fn(usize) -> AffineExpr| {
        let position = |&operand: &Operand| {
            input(known.iter().position(|known| known.is_same(operand)).unwrap_or_else(|| {
                known.push(operand);
                known.len() - 1
            }))
        };
        operands.iter().map(position).collect_vec()
    };
    let sizes = Delimiter::Paren.collect(parser, |parser| {
        let (map, offsets) = if parser.eat_keyword(side.keyword) {
            parser.affine_map_of_values(Delimiter::Paren)
        } else {
            parser.affine_expr_of_values()
        }?;
        let operands = operands_at(parser, &offsets)?;
        let (own_dims, own_symbols) = operands.split_at(map.num_dims());
        let inputs =
            (positions(&mut dims, own_dims, AffineExpr::dim), positions(&mut symbols, own_symbols, AffineExpr::symbol));
        results.extend(map.results().iter().map(|result| result.replace(&inputs.0, &inputs.1)));
        Ok(Int::new(32, map.num_results() as i64))
    })?;
    state.attrs.set(side.parallel_map, Attr::affine_map(AffineMap::new(dims.len(), symbols.len(), results)));
    let ty = Type::tensor(&[sizes.len() as i64], Type::int(32));
    state.attrs.set(side.parallel_groups, Attr::dense(ty, Dense::from_ints(32, sizes)));
    state.add_operands(&[dims, symbols].concat(), Type::index());
    Ok(())
}

fn print_parallel(printer: &mut OpPrinter<'_>, op: AffineParallel<'_>) {
    let operands = op.map_operands();
    let split = op.lower_bounds_map().num_inputs().min(operands.len());
    printer.values_in(" (", entry_arguments(op.region()), ") = (");
    print_parallel_bounds(printer, op.lower_bounds_map(), op.lower_bounds_groups(), operands.slice(0..split), LOWER);
    printer.text(") to (");
    print_parallel_bounds(
        printer,
        op.upper_bounds_map(),
        op.upper_bounds_groups(),
        operands.slice(split..operands.len()),
        UPPER,
    );
    printer.text(")");
    if op.steps().iter().any(|step| step.as_i64() != Some(1)) {
        printer.delimited(" step (", op.steps(), ")", Printer::attr_without_type);
    }
    if !op.results().is_empty() {
        let kinds = op
            .reductions()
            .iter()
            .filter_map(|kind| enum_def("arith", "AtomicRMWKind").case_keyword(kind.as_i64()? as u64));
        printer.delimited(" reduce (", kinds, ")", Printer::string);
    }
    loops::print_result_types(printer, *op);
    printer.region_after(" ", op.region(), body_style(!op.results().is_empty()));
    let bounds = [LOWER, UPPER].into_iter().flat_map(|side| [side.parallel_map, side.parallel_groups]);
    printer.attr_dict(*op, &bounds.chain(["reductions", "steps"]).collect_vec());
}

fn print_parallel_bounds(printer: &mut OpPrinter<'_>, map: &AffineMap, groups: &Attr, inputs: Values<'_>, side: Side) {
    let mut rest = map.results();
    separated(printer, groups.to_i64s().unwrap_or_default(), ", ", |printer, size| {
        let group = rest.split_off(..size as usize).unwrap_or_default();
        if size != 1 {
            write!(printer, "{}(", side.keyword);
        }
        print_exprs(printer, map, group, inputs.clone());
        printer.text(if size == 1 { "" } else { ")" });
    });
}
