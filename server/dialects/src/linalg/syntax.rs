//! The syntax of structured ops. A named op's region is implied, and built as the op is read.

use asm::NameHints;
use ir::{AffineMap, Name};

use super::body::{Body, ElementwiseFn};
use super::structured::{self, MEMOIZED_MAPS, maps_attr};
use crate::syntax::prelude::*;
use crate::views::linalg::*;

const MAPS: &str = "indexing_maps";
/// The attributes in the leading dictionary of `linalg.generic`.
const TRAIT_ATTRS: [&str; 4] = ["doc", MAPS, "iterator_types", "library_call"];
const ITERATOR_TYPES: [&str; 2] = ["parallel", "reduction"];

pub(crate) fn register(hooks: &mut Hooks) {
    let reductions = structured::named_reductions().collect_vec();
    let elementwise = ElementwiseFn::ALL.iter().filter_map(|function| function.named_op);
    let all = reductions.iter().map(String::as_str).chain(elementwise).chain([Copy::NAME, Fill::NAME, FillRng2D::NAME]);
    let (matmuls, named): (Vec<_>, Vec<_>) = all.partition(|name| structured::has_written_maps(name));
    hooks.op(&named, parse_named, print_named);
    hooks.op(&[&matmuls[..], &[Contract::NAME]].concat(), parse_contraction, print_contraction);
    let memoizing = named.into_iter().filter(|name| !structured::is_rank_polymorphic(name)).collect_vec();
    hooks.derived_attr(&memoizing, |op| Some((Name::new(MEMOIZED_MAPS), maps_attr(structured::indexing_maps(op)?))));
    syntax!(hooks, Elementwise, parse_elementwise, print_elementwise);
    syntax!(hooks, Generic, parse_generic, print_generic);
    syntax!(hooks, Map, parse_map, print_map);
    syntax!(hooks, Reduce, parse_reduce, print_reduce);
    hooks.op(&[Broadcast::NAME, Transpose::NAME], parse_rearrangement, print_rearrangement);
    hooks.op(&[Yield::NAME], parse_yield, print_yield);
    hooks.names(&[Generic::NAME], |op, hints| name_values(op, hints, "out", None));
    hooks.names(&[Map::NAME], |op, hints| name_values(op, hints, "init", Some("mapped")));
    hooks.names(&[Reduce::NAME], |op, hints| name_values(op, hints, "init", Some("reduced")));
    result_names!(hooks,
        Broadcast::NAME => "broadcasted",
        Pack::NAME => "pack",
        Transpose::NAME => "transposed",
        UnPack::NAME => "unpack",
    );
}

fn name_values<'a>(op: Op<'a>, hints: &mut NameHints<'a>, output: &'static str, result: Option<&'static str>) {
    let inputs = ods::operand_range(op, 0).len();
    for (index, argument) in op.regions().flat_map(entry_arguments).enumerate() {
        hints.value(argument, if index < inputs { "in" } else { output });
    }
    op.results().zip(result).for_each(|(value, name)| hints.value(value, name));
}

fn element_types(state: &OpState) -> Vec<Type> {
    state.operands.iter().map(|&(_, ty)| structured::payload_type(ty)).collect()
}

/// Reads `{attributes} ins(…) outs(…)`, and returns the numbers of inputs and outputs.
fn parse_operands(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<[usize; 2]> {
    if parser.eat("<") {
        state.attrs.extend(parser.dictionary()?);
        parser.expect(">")?;
    }
    parser.attrs_into(state)?;
    let mut group = |keyword| -> Parse<usize> {
        if !parser.eat_keyword(keyword) {
            return Ok(0);
        }
        parser.expect("(")?;
        let count = parser.typed_operands_into(state)?;
        parser.expect(")").map(|()| count)
    };
    Ok([group("ins")?, group("outs")?])
}

fn print_operands(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.typed_values_in(" ins(", ods::operand_group(op, 0), ")");
    printer.typed_values_in(" outs(", ods::operand_group(op, 1), ")");
}

fn add_body(parser: &mut OpParser<'_>, state: &mut OpState, body: Body) {
    let registry = parser.environment().registry;
    state.regions.push(body.build(registry, parser.ir()));
}

fn add_implied_body(parser: &mut OpParser<'_>, state: &mut OpState, start: usize) -> Parse {
    let body = Body::implied(state.name.as_str(), &state.attrs, element_types(state));
    let body = body.map_err(|message| match message.starts_with('[') {
        // MLIR reports a wrong number of operands at whatever follows the op.
        true => parser.error_here(message),
        false => parser.error_from(start, message),
    })?;
    add_body(parser, state, body);
    Ok(())
}

/// An attribute of the wrong class would otherwise be dropped, as after other hand-written syntax.
fn refuse_misfits(parser: &OpParser<'_>, state: &OpState, start: usize) -> Parse {
    for attribute in ods::Defined::def(state.name).into_iter().flat_map(|def| &def.attributes) {
        if state.attrs.get(&attribute.name).is_some_and(|value| !attribute.class.admits_attr(value)) {
            let (op, name, summary) = (state.name, attribute.name, &attribute.constraint.summary);
            let message = format_args!("'{op}' op attribute '{name}' failed to satisfy constraint: {summary}");
            return Err(parser.error_from(start, message).code(ir::Code::Constraint));
        }
    }
    Ok(())
}

fn parse_named(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let start = parser.offset();
    let segments = parse_operands(parser, state)?;
    refuse_misfits(parser, state, start)?;
    state.set_segments(&segments);
    parser.attrs_into(state)?;
    state.result_types.extend(parser.optional_arrow_type_list()?);
    add_implied_body(parser, state, start)
}

fn print_named(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_named_without(printer, op, &[]);
}

fn print_named_without(printer: &mut OpPrinter<'_>, op: Op<'_>, elided: &[&str]) {
    printer.attr_dict(op, &[elided, &[SEGMENTS, MEMOIZED_MAPS]].concat());
    print_operands(printer, op);
    printer.optional_arrow_type_list(op.result_types());
}

/// Reads `indexing_maps = […]` if it is next.
fn parse_maps(parser: &mut OpParser<'_>) -> Parse<Option<Attr>> {
    if !parser.eat_keyword(MAPS) {
        return Ok(None);
    }
    parser.expect("=")?;
    let start = parser.offset();
    let maps = parser.attr_of_kind(|maps| maps.as_array().is_some())?;
    if maps.as_array().into_iter().flatten().any(|map| map.as_affine_map().is_none()) {
        return Err(parser.error_from(start, "element of indexing_maps array is not an affine_map"));
    }
    Ok(Some(maps))
}

fn print_maps(printer: &mut OpPrinter<'_>, op: Op<'_>, default: Option<Vec<AffineMap>>) {
    if let Some(maps) = op.attr(MAPS).filter(|&maps| default.map(maps_attr).as_ref() != Some(maps)) {
        printer.delimited(" indexing_maps = ", [maps], "", Printer::attr);
    }
}

fn parse_contraction(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let maps = parse_maps(parser)?.or_else(|| structured::default_maps(state.name.as_str()).map(maps_attr));
    state.attrs.set(ir::name!(MAPS), maps.ok_or_else(|| parser.error_here("expected 'indexing_maps' attribute"))?);
    parse_named(parser, state)
}

fn print_contraction(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_maps(printer, op, structured::default_maps(op.name().as_str()));
    print_named_without(printer, op, &[MAPS]);
}

fn parse_elementwise(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.expect_keyword("kind")?;
    parser.expect("=")?;
    let (start, kind) = (parser.offset(), parser.attr()?);
    if ElementwiseFn::of_attr(&kind).is_none() {
        return Err(parser.error_from(start, "expected ElementwiseKind attribute"));
    }
    state.attrs.set("kind", kind);
    let maps = parse_maps(parser)?;
    parse_named(parser, state)?;
    let identities = || {
        let rank = state.operands.last().and_then(|(_, ty)| ty.rank());
        let rank = rank.ok_or_else(|| parser.error(state.name_span.clone(), "return type needs to be shaped type"))?;
        Ok(maps_attr(vec![AffineMap::identity(rank); state.operands.len()]))
    };
    state.attrs.set(MAPS, maps.map_or_else(identities, Parse::Ok)?);
    Ok(())
}

fn print_elementwise(printer: &mut OpPrinter<'_>, op: Elementwise<'_>) {
    printer.delimited(" kind=", op.attr("kind"), "", Printer::attr);
    let rank = op.outputs().first().and_then(|output| output.ty().rank());
    print_maps(printer, *op, rank.map(|rank| vec![AffineMap::identity(rank); op.operands().len()]));
    print_named_without(printer, *op, &[MAPS, "kind"]);
}

/// Reads a dictionary whose `iterator_types` are strings, and stores those as cases of the enum attribute `class`.
pub(crate) fn parse_trait_dictionary(parser: &mut OpParser<'_>, state: &mut OpState, class: &str) -> Parse {
    let start = parser.offset();
    let dictionary = parser.attr_of_kind(|attr| attr.as_dictionary().is_some())?;
    state.attrs.extend(dictionary.as_dictionary().into_iter().flatten().cloned());
    let written = state.attrs.get("iterator_types").and_then(Attr::as_array);
    let written = written.ok_or_else(|| parser.error_from(start, "expected \"iterator_types\" array attribute"))?;
    let [parallel, reduction] = ITERATOR_TYPES.map(|keyword| enum_attr(parser, class, keyword));
    let kind = |written: &Attr| {
        let kind = match written.as_str() {
            Some("parallel") => parallel.clone(),
            Some("reduction") => reduction.clone(),
            _ => None,
        };
        kind.ok_or_else(|| {
            let name = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
            let quoted = parser.text()[parser.span_from(start)].find(&format!("\"{name}\"")).map(|at| start + at + 1);
            let span = quoted.map_or(parser.span_from(start), |at| at..at + name.len());
            // MLIR reports this after the dictionary, so only a token on that line is underlined.
            let is_in_line = !parser.text()[span.start..parser.offset()].contains('\n');
            let message = format_args!("unexpected iterator_type ({name})");
            if is_in_line {
                parser.error(span, message).one_of(ITERATOR_TYPES)
            } else {
                parser.error(parser.token_span(), message)
            }
        })
    };
    let kinds: Vec<_> = written.iter().map(kind).try_collect()?;
    state.attrs.set(ir::name!("iterator_types"), Attr::array(kinds));
    Ok(())
}

/// Writes a space and the dictionary of the attributes called `names`. See [`parse_trait_dictionary`].
pub(crate) fn print_trait_dictionary(printer: &mut OpPrinter<'_>, op: Op<'_>, names: &[&str]) {
    let entries = op.attrs().iter().filter(|(name, _)| names.contains(&name.as_str())).map(|(name, value)| {
        let kinds = value.as_array().filter(|_| *name == "iterator_types");
        (
            *name,
            kinds.map_or_else(
                || value.clone(),
                |kinds| Attr::array(kinds.iter().filter_map(enum_keyword).map(Attr::string)),
            ),
        )
    });
    printer.optional_dictionary(&entries.collect_vec());
}

fn parse_generic(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_trait_dictionary(parser, state, "linalg.iterator_type")?;
    let segments = parse_operands(parser, state)?;
    state.set_segments(&segments);
    if parser.eat_keyword("attrs") {
        parser.expect("=")?;
        parser.attrs_into(state)?;
    }
    parser.region_into(state, &[])?;
    parser.optional_arrow_type_list().map(|types| state.result_types.extend(types))
}

fn print_generic(printer: &mut OpPrinter<'_>, op: Generic<'_>) {
    print_trait_dictionary(printer, *op, &TRAIT_ATTRS);
    print_operands(printer, *op);
    let elided = [&TRAIT_ATTRS[..], &[SEGMENTS]].concat();
    if op.attrs().iter().any(|(name, _)| !elided.contains(&name.as_str())) {
        printer.text(" attrs = ");
        printer.attr_dict(*op, &elided);
    }
    if !op.region().is_empty() {
        printer.region_after(" ", op.region(), RegionStyle::FULL);
    }
    printer.optional_arrow_type_list(op.result_types());
}

/// Reads the operands, `list = [1, 2]` if the op has one, and attributes. Tensor outputs give the result types.
fn parse_destination_style(parser: &mut OpParser<'_>, state: &mut OpState, list: Option<&str>) -> Parse {
    let [inputs, _] = parse_operands(parser, state)?;
    state.result_types.extend(
        state.operands[inputs..].iter().map(|&(_, ty)| ty).filter(|ty| ty.is_ranked_tensor() || ty.is_unknown()),
    );
    if let Some(name) = list {
        parser.expect_keyword(name)?;
        parser.expect("=")?;
        state.attrs.set(name, parser.stripped_dense_array(Type::int(64))?);
    }
    parser.attrs_into(state)
}

fn print_destination_style(printer: &mut OpPrinter<'_>, op: Op<'_>, list: Option<&str>) {
    print_operands(printer, op);
    if let Some(name) = list {
        printer.delimited(&format!(" {name} = "), op.attr(name), " ", Printer::stripped_attr);
    }
    printer.attr_dict(op, list.as_slice());
}

fn rearranged_by(name: &str) -> Option<&'static str> {
    Some(if name == Transpose::NAME { "permutation" } else { "dimensions" })
}

fn parse_rearrangement(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_destination_style(parser, state, rearranged_by(state.name.as_str()))?;
    let arguments = element_types(state);
    if arguments.is_empty() {
        state.regions.push(parser.empty_region());
    } else {
        add_body(parser, state, Body { arguments, steps: Vec::new(), yielded: 0 });
    }
    Ok(())
}

fn print_rearrangement(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_destination_style(printer, op, rearranged_by(op.name().as_str()));
}

/// The arguments that the payload of `linalg.map` takes: all but the last.
fn mapped(count: usize) -> Vec<usize> {
    (0..count.saturating_sub(1)).collect()
}

/// The arguments that the payload of `linalg.reduce` takes: the last, then the others.
fn reduced(count: usize) -> Vec<usize> {
    count.checked_sub(1).into_iter().chain(mapped(count)).collect()
}

fn parse_map(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_with_payload(parser, state, None, mapped)
}

fn print_map(printer: &mut OpPrinter<'_>, op: Map<'_>) {
    print_with_payload(printer, *op, None, mapped);
}

fn parse_reduce(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_with_payload(parser, state, Some("dimensions"), reduced)
}

fn print_reduce(printer: &mut OpPrinter<'_>, op: Reduce<'_>) {
    print_with_payload(printer, *op, Some("dimensions"), reduced);
}

/// Reads an op whose body is either `{ arith.addf }` before its operands, or a region after them.
fn parse_with_payload(
    parser: &mut OpParser<'_>,
    state: &mut OpState,
    list: Option<&str>,
    operands: fn(usize) -> Vec<usize>,
) -> Parse {
    if !parser.eat("{") {
        parse_destination_style(parser, state, list)?;
        let arguments = Delimiter::Paren.collect(parser, OpParser::argument_with_attrs)?;
        return parser.region_into(state, &arguments);
    }
    let name = parser.optional_keyword().ok_or_else(|| parser.unexpected("expected bare identifier or keyword"))?;
    let attrs = parser.optional_dictionary()?;
    parser.expect("}")?;
    parse_destination_style(parser, state, list)?;
    let body = Body::of_payload(Name::new(name).as_str(), attrs, element_types(state), &operands(state.operands.len()));
    add_body(parser, state, body);
    Ok(())
}

fn print_with_payload(printer: &mut OpPrinter<'_>, op: Op<'_>, list: Option<&str>, operands: fn(usize) -> Vec<usize>) {
    let (region, arguments) = (op.region(0), entry_arguments(op.region(0)).collect_vec());
    let payload = region.ops().collect_tuple().filter(|(payload, terminator): &(Op<'_>, Op<'_>)| {
        !payload.operands().is_empty()
            && payload.operands().eq(operands(arguments.len()).into_iter().map(|index| arguments[index]))
            && terminator.operands().map(Value::defining_op).eq([Some(*payload)])
    });
    if let Some((payload, _)) = payload {
        write!(printer, " {{ {}", payload.name());
        let is_default = |value: &Attr| value.as_named("arith.fastmath").is_some() && value.as_enum() == Some(0);
        printer.optional_dictionary(payload.attrs().iter().filter(|(_, value)| !is_default(value)));
        printer.text(" }");
        return print_destination_style(printer, op, list);
    }
    print_destination_style(printer, op, list);
    printer.indent += printer.indent_step;
    printer.newline();
    printer.text("(");
    separated(printer, arguments, ", ", |printer, argument| printer.argument(argument, None));
    printer.region_after(") ", region, RegionStyle::BODY);
    printer.indent -= printer.indent_step;
}

fn parse_yield(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let start = parser.offset();
    let operands = parser.operand_list()?;
    parser.attrs_into(state)?;
    let types = if operands.is_empty() { asm::TypeList::new() } else { parser.colon_type_list()? };
    parser.resolve(state, &operands, &types, start)
}

fn print_yield(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (lead, colon) = if op.operands().is_empty() { ("", "") } else { (" ", " : ") };
    printer.values_in(lead, op.operands(), "");
    printer.attr_dict(op, &[]);
    printer.types_in(colon, op.operand_types(), "");
}
