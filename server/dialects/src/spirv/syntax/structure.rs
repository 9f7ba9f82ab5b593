//! Modules, functions, globals, constants and control flow.

use ir::{InsertionPoint, NewOp};

use super::{
    parse_decorations, parse_enum_keyword, parse_enum_string, parse_pointer_type, print_decorations, spelling,
};
use crate::syntax::function::{self, Signature};
use crate::syntax::prelude::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op(&["spirv.module"], parse_module, print_module);
    hooks.op(&["spirv.func"], parse_func, print_func);
    hooks.op(&["spirv.ARM.Graph"], function::parse, function::print);
    hooks.op(&["spirv.EntryPoint", "spirv.ARM.GraphEntryPoint"], parse_entry_point, print_entry_point);
    hooks.op(&["spirv.ExecutionMode"], parse_execution_mode, print_execution_mode);
    hooks.op(&["spirv.GlobalVariable"], parse_global, print_global);
    hooks.op(&["spirv.Constant"], parse_constant, print_constant);
    hooks.op(&["spirv.SpecConstant"], parse_spec_constant, print_spec_constant);
    hooks.op(
        &["spirv.SpecConstantComposite", "spirv.EXT.SpecConstantCompositeReplicate"],
        parse_composite,
        print_composite,
    );
    hooks.op(&["spirv.SpecConstantOperation"], parse_wrapped, |printer, op| {
        printer.text(" wraps ");
        op.region(0).ops().take(1).for_each(|wrapped| printer.generic_op(wrapped));
        printer.attr_dict(op, &[]);
    });
    hooks.op(&["spirv.mlir.loop", "spirv.mlir.selection"], parse_construct, print_construct);
    hooks.op(&["spirv.BranchConditional"], parse_branch, print_branch);
    hooks.names(&["spirv.Constant"], |op, hints| {
        op.results().for_each(|result| hints.value(result, constant_name(op, result.ty())))
    });
    hooks.names(&["spirv.mlir.addressof"], |op, hints| {
        let variable = op.attr("variable").and_then(Attr::as_flat_symbol);
        op.results().zip(variable).for_each(|(result, variable)| hints.value(result, format!("{variable}_addr")));
    });
}

fn parse_module(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.peek() == b'@' {
        parser.symbol_into(state)?;
    }
    parse_enum_keyword(parser, state, "addressing_model")?;
    parse_enum_keyword(parser, state, "memory_model")?;
    if parser.eat_keyword("requires") {
        state.attrs.set("vce_triple", parser.attr_of_kind(|triple| triple.as_named("spirv.vce").is_some())?);
    }
    parser.keyword_attrs_into(state)?;
    parser.block_into(state)
}

fn print_module(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if op.attr("sym_name").is_some() {
        function::print_symbol(printer, op);
    }
    write!(printer, " {} {}", spelling(op, "addressing_model"), spelling(op, "memory_model"));
    printer.attr_in(" requires ", op.attr("vce_triple"), "");
    printer.attr_dict_with_keyword(op, &["sym_name", "addressing_model", "memory_model", "vce_triple"]);
    printer.region_after(" ", op.region(0), RegionStyle::FULL);
}

fn parse_func(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    let signature = Signature::parse(parser)?;
    signature.store(state, signature.function_type());
    parse_enum_string(parser, state, "function_control")?;
    parser.keyword_attrs_into(state)?;
    parser.optional_region_into(state, &signature.arguments)
}

fn print_func(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    function::print_symbol(printer, op);
    function::print_own_signature(printer, op);
    write!(printer, " \"{}\"", spelling(op, "function_control"));
    printer.attr_dict_with_keyword(op, &["sym_name", "function_type", "arg_attrs", "res_attrs", "function_control"]);
    function::print_body(printer, op);
}

fn parse_symbol(parser: &mut Parser<'_>) -> Parse<Attr> {
    parser.attr_of_kind(|symbol| symbol.as_flat_symbol().is_some())
}

/// Reads `, element` as long as a comma is next.
fn parse_tail(parser: &mut Parser<'_>, element: fn(&mut Parser<'_>) -> Parse<Attr>) -> Parse<Attr> {
    Ok(Attr::array(if parser.eat(",") { parser.list(Delimiter::None, element)? } else { Vec::new() }))
}

fn print_tail(printer: &mut Printer, list: Option<&Attr>) {
    elements(list).iter().for_each(|element| printer.delimited(", ", [element], "", Printer::attr_without_type));
}

fn parse_entry_point(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if state.name.as_str() == "spirv.EntryPoint" {
        parse_enum_string(parser, state, "execution_model")?;
    }
    state.attrs.extend([("fn", parse_symbol(parser)?), ("interface", parse_tail(parser, parse_symbol)?)]);
    Ok(())
}

fn print_entry_point(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if let Some(model) = op.attr("execution_model").and_then(enum_keyword) {
        write!(printer, " \"{model}\"");
    }
    printer.attr_in(" ", op.attr("fn"), "");
    print_tail(printer, op.attr("interface"));
}

fn parse_execution_mode(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.attrs.set("fn", parser.attr()?);
    parse_enum_string(parser, state, "execution_mode")?;
    state.attrs.set("values", parse_tail(parser, |parser| parser.attr_of_type(Type::int(32)))?);
    Ok(())
}

fn print_execution_mode(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.attr_in(" ", op.attr("fn"), &format!(" \"{}\"", spelling(op, "execution_mode")));
    print_tail(printer, op.attr("values"));
}

fn parse_global(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    if parser.eat_keyword("initializer") {
        state.attrs.set("initializer", parser.between("(", parse_symbol, ")")?);
    }
    parse_decorations(parser, state)?;
    state.attrs.set("type", Attr::of_type(parse_pointer_type(parser)?.0));
    Ok(())
}

fn print_global(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    function::print_symbol(printer, op);
    printer.attr_in(" initializer(", op.attr("initializer"), ")");
    print_decorations(printer, op, &["sym_name", "initializer", "type", "storage_class"]);
    printer.attr_in(" : ", op.attr("type"), "");
}

fn parse_constant(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let value = parser.attr()?;
    let own = value.ty().filter(|&ty| ty != Type::none() && !ty.is_tensor() && !parser.at(":"));
    state.result_types.push(own.map_or_else(|| parser.colon_type(), Ok)?);
    state.attrs.set("value", value);
    Ok(())
}

fn print_constant(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.attr_in(" ", op.attr("value"), "");
    op.result_types().filter(|ty| ty.as_named("spirv.array").is_some()).for_each(|ty| printer.type_after(" : ", ty));
}

/// `%cst4_i32`, `%cst_f32`, `%cst_vec_2xi32` or `%true`.
fn constant_name(op: Op<'_>, ty: Type) -> String {
    let sign = if ty.is_unsigned_integer() { ir::Sign::Unsigned } else { ir::Sign::Signed };
    match (op.attr("value").and_then(Attr::as_int), ty.shape()) {
        (Some(value), _) if ty.width() == Some(1) => (!value.is_zero()).to_string(),
        (value, None) if ty.is_int_or_float() => {
            format!("cst{}_{ty}", value.map(|value| value.to_decimal(sign)).unwrap_or_default())
        }
        (_, Some([length, ..])) if ty.is_vector() => format!("cst_vec_{length}x{}", ty.element_or_self()),
        _ => "cst".into(),
    }
}

fn parse_spec_constant(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    if parser.eat_keyword("spec_id") {
        state.attrs.set("spec_id", parser.between("(", Parser::attr, ")")?);
    }
    parser.expect("=")?;
    state.attrs.set("default_value", parser.attr()?);
    Ok(())
}

fn print_spec_constant(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    function::print_symbol(printer, op);
    if let Some(id) = op.attr("spec_id").and_then(Attr::as_i64) {
        write!(printer, " spec_id({id})");
    }
    printer.attr_in(" = ", op.attr("default_value"), "");
}

fn parse_composite(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    if state.name.as_str().ends_with("Replicate") {
        state.attrs.set("constituent", parser.between("(", parse_symbol, ")")?);
    } else {
        state.attrs.set("constituents", Attr::array(parser.list(Delimiter::Paren, parse_symbol)?));
    }
    state.attrs.set("type", Attr::of_type(parser.colon_type()?));
    Ok(())
}

fn print_composite(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    function::print_symbol(printer, op);
    printer.delimited(" (", elements(op.attr("constituents")).iter().chain(op.attr("constituent")), ")", Printer::attr);
    printer.attr_in(" : ", op.attr("type"), "");
}

/// `wraps "spirv.IAdd"(%a, %b) : …`.
fn parse_wrapped(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.expect_keyword("wraps")?;
    let (region, wrapped) = parser.inline_generic_op()?;
    let (name, block) = (parser.op_name("spirv.mlir.yield"), parser.ensure_block(region));
    let ir = parser.ir();
    let results = ir.results(wrapped).take(1).collect_vec();
    state.result_types.extend(results.iter().map(|&result| ir.ty(result)));
    let terminator = ir.create_op(NewOp { operands: &results, ..NewOp::named(name) });
    ir.insert_op(terminator, InsertionPoint::End(block));
    state.regions.push(region);
    parser.attrs_into(state)
}

fn control_name(op: &str) -> &'static str {
    if op.ends_with("loop") { "loop_control" } else { "selection_control" }
}

fn parse_construct(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let name = control_name(state.name.as_str());
    if parser.eat_keyword("control") {
        parser.expect("(")?;
        parse_enum_keyword(parser, state, name)?;
        parser.expect(")")?;
    } else {
        super::set_enum(parser, state, name, "None", parser.offset())?;
    }
    if parser.eat("->") {
        state.result_types.extend(parser.type_list()?);
    }
    parser.region_into(state, &[])
}

fn print_construct(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let control = spelling(op, control_name(op.name().as_str()));
    if control != "None" {
        write!(printer, " control({control})");
    }
    printer.types_in(if op.results().is_empty() { "" } else { " -> " }, op.result_types(), "");
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
}

fn parse_branch(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operand(parser.operand()?, Type::int(1));
    if parser.at("[") {
        let weight = |parser: &mut Parser<'_>| parser.attr_of_type(Type::int(32));
        let weights = [parser.between("[", weight, ",")?, weight(parser)?];
        parser.expect("]")?;
        state.attrs.set("branch_weights", Attr::array(weights));
    }
    let mut target = || parser.expect(",").and_then(|()| parser.successor_into(state));
    let sizes = [1, target()?, target()?];
    state.set_segments(&sizes);
    Ok(())
}

fn print_branch(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.value_after(" ", op.operand(0));
    if let Some(weights) = op.attr("branch_weights").and_then(Attr::as_array) {
        printer.delimited(" [", weights, "]", Printer::attr_without_type);
    }
    for (index, block) in op.successors().enumerate() {
        printer.text(", ");
        printer.successor_with_operands(block, ods::operand_group(op, index + 1));
    }
}
