//! The syntax of affine ops, whose operands are the inputs of maps and sets.

mod access;
mod control;

use ir::{AffineExpr, AffineMap};

use crate::syntax::prelude::*;
use crate::views::affine::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&[AffineApply::NAME], parse_apply, print_application);
    hooks.op(&[AffineMax::NAME, AffineMin::NAME], parse_extremum, print_application);
    access::register(hooks);
    control::register(hooks);
}

fn parse_apply(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (map, counts) = parse_application(parser, state)?;
    if counts != (map.num_dims(), map.num_symbols()) {
        return Err(parser.error(state.name_span.clone(), "dimension or symbol index mismatch"));
    }
    state.result_types.extend(map.results().iter().map(|_| Type::index()));
    Ok(())
}

fn parse_extremum(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.result_types.push(Type::index());
    parse_application(parser, state).map(drop)
}

/// Reads `#map(%i)[%n] {attributes}`, and returns the map with the numbers of dimensions and symbols given to it.
fn parse_application(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<(AffineMap, (usize, usize))> {
    let attr = parser.attr_of_kind(|attr| attr.as_affine_map().is_some())?;
    let map = attr.as_affine_map().cloned().unwrap_or_else(|| AffineMap::identity(0));
    state.attrs.set(ir::name!("map"), attr);
    let counts = parse_inputs(parser, state)?;
    parser.attrs_into(state).map(|()| (map, counts))
}

fn print_application(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.delimited(" ", op.attr("map"), "", Printer::attr);
    print_inputs(printer, op.operands(), op.attr("map").and_then(Attr::as_affine_map).map_or(0, AffineMap::num_dims));
    printer.attr_dict(op, &["map"]);
}

/// Adds `(%i)[%n]`, and returns the numbers of dimensions and symbols.
fn parse_inputs(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<(usize, usize)> {
    Ok((parser.indices_into(state, Delimiter::Paren)?, parser.indices_into(state, Delimiter::OptionalSquare)?))
}

fn print_inputs(printer: &mut OpPrinter<'_>, inputs: Values<'_>, dims: usize) {
    printer.values_in("(", inputs.clone().take(dims), ")");
    if inputs.len() > dims {
        printer.values_in("[", inputs.skip(dims), "]");
    }
}

/// The operands that stand at `offsets` of the text that was just read.
fn operands_at(parser: &mut OpParser<'_>, offsets: &[usize]) -> Parse<Vec<Operand>> {
    let end = parser.last_end();
    let operand = |&offset: &usize| {
        parser.seek(offset);
        parser.operand()
    };
    let operands = offsets.iter().map(operand).collect();
    parser.seek(end);
    operands
}

/// Writes expressions in which the `inputs` of `map` stand for its dimensions and symbols.
fn print_exprs(printer: &mut OpPrinter<'_>, map: &AffineMap, exprs: &[AffineExpr], inputs: Values<'_>) {
    let mut dims = inputs.map(|input| printer.value_text(input)).collect_vec();
    let symbols =
        dims.split_off(map.num_dims().min(dims.len())).iter().map(|name| format!("symbol({name})")).collect_vec();
    write!(printer, "{}", exprs.iter().map(|expr| expr.display_with(&dims, &symbols)).format(", "));
}
