//! The syntax of shape ops.

use ir::{Dense, Int};

use crate::syntax::{function, loops, prelude::*};
use crate::views::shape::*;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax!(hooks, Assuming, parse_assuming, print_assuming);
    syntax!(hooks, ConstShape, parse_const_shape, print_const_shape);
    syntax!(hooks, FunctionLibrary, parse_library, print_library);
    syntax!(hooks, Reduce, parse_reduce, print_reduce);
    hooks.op(&[Func::NAME], function::parse, function::print);
    hooks.names(&[ConstSize::NAME], |op, hints| {
        ConstSize::cast(op).into_iter().for_each(|op| hints.value(op.result(), format!("c{}", op.value())));
    });
}

fn parse_assuming(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operand(parser.operand()?, dialect_type(parser, "shape.witness", Attrs::new()));
    loops::parse_scope(parser, state, AssumingYield::NAME)
}

fn print_assuming(printer: &mut OpPrinter<'_>, op: Assuming<'_>) {
    printer.value_after(" ", op.witness());
    loops::print_scope(printer, *op);
}

fn parse_const_shape(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.attrs_into(state)?;
    let extents = parser.attr_of_kind(|extents| extents.as_array().is_some() && extents.to_i64s().is_some())?;
    let extents = extents.to_i64s().unwrap_or_default();
    let ty = Type::tensor(&[extents.len() as i64], Type::index());
    state
        .attrs
        .set("shape", Attr::dense(ty, Dense::from_ints(64, extents.into_iter().map(|extent| Int::new(64, extent)))));
    parser.colon_type().map(|ty| state.result_types.push(ty))
}

fn print_const_shape(printer: &mut OpPrinter<'_>, op: ConstShape<'_>) {
    printer.text(" ");
    printer.attr_dict(*op, &["shape"]);
    printer.delimited("[", op.shape().to_i64s().unwrap_or_default(), "]", Printer::integer);
    printer.type_after(" : ", op.result().ty());
}

fn parse_library(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.symbol_into(state)?;
    parser.keyword_attrs_into(state)?;
    parser.region_into(state, &[])?;
    parser.expect_keyword("mapping")?;
    state.attrs.set("mapping", parser.attr_of_kind(|mapping| mapping.as_dictionary().is_some())?);
    Ok(())
}

fn print_library(printer: &mut OpPrinter<'_>, op: FunctionLibrary<'_>) {
    function::print_symbol(printer, *op);
    printer.attr_dict_with_keyword(*op, &["sym_name", "mapping"]);
    printer.region_after(" ", op.body(), body_style(false));
    printer.delimited(" mapping ", op.attr("mapping"), "", Printer::attr);
}

fn parse_reduce(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = parser.operands_in(Delimiter::Paren)?;
    let mut types = vec![parser.colon_type()?];
    state.result_types.extend(parser.optional_arrow_type_list()?);
    types.extend(&state.result_types);
    parser.resolve(state, &operands, &types, state.name_span.start)?;
    parser.region_into(state, &[])?;
    parser.attrs_into(state)
}

fn print_reduce(printer: &mut OpPrinter<'_>, op: Reduce<'_>) {
    printer.values_in("(", [op.shape()], ", ");
    printer.values_in("", op.init_vals(), ")");
    printer.type_after(" : ", op.shape().ty());
    printer.optional_arrow_type_list(op.result_types());
    printer.region_after(" ", op.region(), RegionStyle::FULL);
    printer.attr_dict(*op, &[]);
}
