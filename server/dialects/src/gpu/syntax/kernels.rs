//! GPU functions, launches and warp regions.

use super::parse_async;
use crate::syntax::function::{self, Signature};
use crate::syntax::{loops, prelude::*};
use crate::views::gpu::*;

const WORKGROUP_COUNT: &str = "workgroup_attributions";
const KERNEL: &str = "gpu.kernel";
/// The keyword of each kind of attribution, and where a function keeps their attributes.
const ATTRIBUTIONS: [(&str, &str); 2] = [("workgroup", "workgroup_attrib_attrs"), ("private", "private_attrib_attrs")];
const LAUNCH_SYMBOLS: [&str; 2] = ["module", "function"];

/// `blocks(%x, %y, %z) in (%size_x = %a, …)`.
#[derive(Default)]
struct Extents {
    ids: Vec<Argument>,
    sizes: Vec<Argument>,
    operands: Vec<Operand>,
}

pub(super) fn register(hooks: &mut Hooks) {
    syntax!(hooks, GPUFunc, parse_func, print_func);
    syntax!(hooks, Launch, parse_launch, print_launch);
    syntax!(hooks, WarpExecuteOnLane0, parse_warp, print_warp);
}

/// Reads `workgroup(%a : type) private(…)` into `arguments`, and the body.
fn parse_attributions(parser: &mut OpParser<'_>, state: &mut OpState, arguments: &mut Vec<Argument>) -> Parse {
    for (keyword, attrs) in ATTRIBUTIONS {
        let own = if parser.eat_keyword(keyword) {
            Delimiter::Paren.collect(parser, OpParser::argument_with_attrs)?
        } else {
            Vec::new()
        };
        if keyword == "workgroup" {
            state.attrs.set(WORKGROUP_COUNT, Attr::i64(own.len() as i64));
        }
        function::store_attrs(state, attrs.into(), &own);
        arguments.extend(own);
    }
    Ok(())
}

/// Writes the arguments of an op's body from position `first` on.
fn print_attributions(printer: &mut OpPrinter<'_>, op: Op<'_>, first: usize) {
    let workgroup = op.attr(WORKGROUP_COUNT).and_then(Attr::as_i64).unwrap_or(0) as usize;
    let mut arguments = entry_arguments(op.region(0)).skip(first);
    for ((keyword, attrs), count) in ATTRIBUTIONS.into_iter().zip([workgroup, usize::MAX]) {
        let own = arguments.by_ref().take(count).collect_vec();
        if !own.is_empty() {
            write!(printer, " {keyword}(");
            separated(printer, own.into_iter().enumerate(), ", ", |printer, (index, argument)| {
                printer.typed_value(argument);
                printer.optional_dictionary(function::attrs_at(op, attrs, index).into_iter().flatten());
            });
            printer.text(")");
        }
    }
}

fn parse_func(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    let (start, mut signature) = (parser.offset(), Signature::parse(parser)?);
    if signature.arguments.first().is_some_and(|first| first.name.is_none()) {
        return Err(parser.error_from(start, "gpu.func requires named arguments"));
    }
    signature.store(state, signature.function_type());
    parse_attributions(parser, state, &mut signature.arguments)?;
    if parser.eat_keyword("kernel") {
        state.attrs.set(KERNEL, Attr::unit());
    }
    parser.keyword_attrs_into(state)?;
    parser.region_into(state, &signature.arguments)
}

fn print_func(printer: &mut OpPrinter<'_>, op: GPUFunc<'_>) {
    function::print_symbol(printer, *op);
    function::print_own_signature(printer, *op);
    print_attributions(printer, *op, op.function_type().as_function().map_or(0, |(inputs, _)| inputs.len()));
    printer.text(if op.attr(KERNEL).is_some() { " kernel" } else { "" });
    let elided = [
        "sym_name",
        "function_type",
        "arg_attrs",
        "res_attrs",
        WORKGROUP_COUNT,
        KERNEL,
        ATTRIBUTIONS[0].1,
        ATTRIBUTIONS[1].1,
    ];
    printer.attr_dict_with_keyword(*op, &elided);
    printer.region_after(" ", op.body(), RegionStyle::BODY);
}

fn parse_extents(parser: &mut OpParser<'_>, keyword: &str) -> Parse<Extents> {
    parser.expect_keyword(keyword)?;
    let start = parser.offset();
    let ids = parser.arguments_of_type(Delimiter::Paren, Type::index())?;
    if ids.len() != 3 {
        return Err(parser.error_from(start, format_args!("{keyword} expects 3 arguments, but got {}", ids.len())));
    }
    parser.expect_keyword("in")?;
    let mut extents = Extents { ids, ..Extents::default() };
    for lead in ["(", ",", ","] {
        parser.expect(lead)?;
        extents.sizes.push(Argument::new(parser.argument_name()?, Type::index()));
        parser.expect("=")?;
        extents.operands.push(parser.operand()?);
    }
    parser.expect(")").map(|()| extents)
}

fn parse_launch(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (is_async, dependencies, token) = parse_async(parser)?;
    state.add_operands(&dependencies, token);
    state.result_types.extend(is_async.then_some(token));
    let clusters = if parser.at_keyword("clusters") { parse_extents(parser, "clusters")? } else { Extents::default() };
    let (blocks, threads) = (parse_extents(parser, "blocks")?, parse_extents(parser, "threads")?);
    let has_clusters = usize::from(!clusters.ids.is_empty());
    state.add_operands(&[blocks.operands, threads.operands, clusters.operands].concat(), Type::index());
    let memory = parser.eat_keyword("dynamic_shared_memory_size").then(|| parser.operand()).transpose()?;
    state.add_operands(memory.as_slice(), Type::int(32));
    let groups = [&[dependencies.len()][..], &[1; 6], &[has_clusters; 3], &[memory.is_some().into()]];
    state.set_segments(&groups.concat());
    for name in LAUNCH_SYMBOLS {
        if parser.eat_keyword(name) {
            parser.expect("(")?;
            state.attrs.set(name, parser.attr_of_kind(|symbol| symbol.as_flat_symbol().is_some())?);
            parser.expect(")")?;
        }
    }
    let mut arguments = [blocks.ids, threads.ids, blocks.sizes, threads.sizes, clusters.ids, clusters.sizes].concat();
    parse_attributions(parser, state, &mut arguments)?;
    parser.region_into(state, &arguments)?;
    parser.attrs_into(state)
}

fn print_launch(printer: &mut OpPrinter<'_>, op: Launch<'_>) {
    let dependencies = op.async_dependencies();
    printer.text(if op.async_token().is_some() { " async" } else { "" });
    if !dependencies.is_empty() {
        printer.values_in(" [", dependencies.clone(), "]");
    }
    let (arguments, has_clusters) = (entry_arguments(op.body()), op.cluster_size_z().is_some());
    // The positions of each level's ids and sizes among the arguments, and of its sizes among the operands.
    let levels = [("clusters", 12, 15, 6), ("blocks", 0, 6, 0), ("threads", 3, 9, 3)];
    for (keyword, ids, sizes, operands) in levels.into_iter().skip(usize::from(!has_clusters)) {
        let first = dependencies.len() + operands;
        printer.values_in(&format!(" {keyword}("), arguments.clone().skip(ids).take(3), ")");
        printer.assignments(
            " in ",
            arguments.clone().skip(sizes).take(3),
            op.operands().slice(first..op.operands().len()),
        );
    }
    if let Some(size) = op.dynamic_shared_memory_size() {
        printer.value_after(" dynamic_shared_memory_size ", size);
    }
    for name in LAUNCH_SYMBOLS {
        printer.attr_in(&format!(" {name}("), op.attr(name), ")");
    }
    print_attributions(printer, *op, if has_clusters { 18 } else { 12 });
    printer.region_after(" ", op.body(), RegionStyle::BODY);
    printer.attr_dict(*op, &[&LAUNCH_SYMBOLS[..], &[SEGMENTS, WORKGROUP_COUNT]].concat());
}

fn parse_warp(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operands(&parser.counted_operands_in(Delimiter::Paren, 1)?, Type::index());
    parser.expect("[")?;
    state.attrs.set("warp_size", Attr::i64(parser.integer()?));
    parser.expect("]")?;
    if parser.eat_keyword("args") {
        parser.expect("(")?;
        parser.typed_operands_into(state)?;
        parser.expect(")")?;
    }
    loops::parse_scope(parser, state, Yield::NAME)
}

fn print_warp(printer: &mut OpPrinter<'_>, op: WarpExecuteOnLane0<'_>) {
    printer.values_in("(", [op.laneid()], &format!(")[{}]", op.warp_size()));
    printer.typed_values_in(" args(", op.args(), ")");
    loops::print_result_types(printer, *op);
    let style = RegionStyle { terminators: !op.results().is_empty(), ..RegionStyle::FULL };
    printer.region_after(" ", op.warp_region(), style);
    printer.attr_dict(*op, &["warp_size"]);
}
