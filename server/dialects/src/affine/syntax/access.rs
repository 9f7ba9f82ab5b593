//! Loads, stores, prefetches and DMA, whose subscripts are affine expressions.

use ir::Name;

use super::{operands_at, print_exprs};
use crate::memref::syntax as memref;
use crate::syntax::prelude::*;
use crate::views::affine::*;

const DMA_MAPS: [&str; 3] = ["src_map", "dst_map", "tag_map"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op(
        &[AffineLoad::NAME, AffineStore::NAME, AffineVectorLoad::NAME, AffineVectorStore::NAME],
        parse_transfer,
        print_transfer,
    );
    syntax!(hooks, AffinePrefetch, parse_prefetch, print_prefetch);
    hooks.op(&["affine.dma_start"], parse_dma_start, print_dma_start);
    hooks.op(&["affine.dma_wait"], parse_dma_wait, print_dma_wait);
}

/// Adds `%memref[%i + 1]`. The memref's type is left for the caller to set, at the returned position.
fn parse_access(parser: &mut OpParser<'_>, state: &mut OpState, map_name: Name) -> Parse<usize> {
    let position = state.operands.len();
    state.add_operand(parser.operand()?, Type::unknown());
    let (map, offsets) = parser.affine_map_of_values(Delimiter::Square)?;
    state.add_operands(&operands_at(parser, &offsets)?, Type::index());
    state.attrs.set(map_name, Attr::affine_map(map));
    Ok(position)
}

/// Writes `lead` and the access at `position` of the operands, and returns the position after it.
fn print_access(printer: &mut OpPrinter<'_>, lead: &str, op: Op<'_>, position: usize, map_name: &str) -> usize {
    let Some(map) = op.attr(map_name).and_then(Attr::as_affine_map) else { return position };
    let end = op.operands().len().min(position + 1 + map.num_inputs());
    printer.values_in(lead, op.operands().nth(position), "[");
    print_exprs(printer, map, map.results(), op.operands().slice(end.min(position + 1)..end));
    printer.text("]");
    end
}

fn parse_transfer(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let name = state.name.as_str();
    let is_store = matches!(name, AffineStore::NAME | AffineVectorStore::NAME);
    if is_store {
        state.add_operand(parser.operand()?, Type::unknown());
        parser.expect(",")?;
    }
    let position = parse_access(parser, state, ir::name!("map"))?;
    parser.attrs_into(state)?;
    let ty = memref::parse_memref_type(parser)?;
    state.operands[position].1 = ty;
    let value = match name {
        AffineLoad::NAME | AffineStore::NAME => ty.element_or_self(),
        _ => parser.expect(",").and_then(|()| parser.type_of_kind("builtin.vector", Type::is_vector))?,
    };
    if is_store {
        state.operands[0].1 = value
    } else {
        state.result_types.push(value)
    }
    Ok(())
}

fn print_transfer(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let stored = op.results().is_empty().then(|| op.operand(0));
    let position = usize::from(stored.is_some());
    printer.values_in(" ", stored, "");
    print_access(printer, if stored.is_some() { ", " } else { "" }, op, position, "map");
    printer.attr_dict(op, &["map"]);
    let vector = stored
        .or(op.results().first())
        .filter(|_| matches!(op.name().as_str(), AffineVectorLoad::NAME | AffineVectorStore::NAME));
    printer.types_in(" : ", [op.operand(position)].into_iter().chain(vector).map(Value::ty), "");
}

fn parse_prefetch(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let position = parse_access(parser, state, ir::name!("map"))?;
    memref::parse_prefetch_hints(parser, state)?;
    parser.attrs_into(state)?;
    state.operands[position].1 = memref::parse_memref_type(parser)?;
    Ok(())
}

fn print_prefetch(printer: &mut OpPrinter<'_>, op: AffinePrefetch<'_>) {
    print_access(printer, " ", *op, 0, "map");
    memref::print_prefetch_hints(printer, op.is_write(), op.locality_hint(), op.is_data_cache());
    printer.attr_dict(*op, &[&memref::PREFETCH_HINTS[..], &["map"]].concat());
    printer.type_after(" : ", op.memref().ty());
}

fn parse_dma_start(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let mut positions = [0; 3];
    for (position, name) in positions.iter_mut().zip(DMA_MAPS) {
        *position = parse_access(parser, state, name.into())?;
        parser.expect(",")?;
    }
    state.add_operand(parser.operand()?, Type::index());
    memref::parse_dma_stride(parser, state)?;
    memref::parse_dma_types(parser, state, positions)
}

fn print_dma_start(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_dma(printer, op, &DMA_MAPS);
}

fn parse_dma_wait(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let position = parse_access(parser, state, "tag_map".into())?;
    state.add_operand(parser.comma_operand()?, Type::index());
    state.operands[position].1 = parser.colon_type()?;
    if !state.operands[position].1.is_ranked_memref() {
        return Err(parser.error(state.name_span.clone(), "expected tag to be of memref type"));
    }
    Ok(())
}

fn print_dma_wait(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_dma(printer, op, &["tag_map"]);
}

fn print_dma(printer: &mut OpPrinter<'_>, op: Op<'_>, maps: &[&str]) {
    let (mut position, mut types) = (0, Vec::new());
    for name in maps {
        types.extend(op.operand_types().nth(position));
        position = print_access(printer, if position == 0 { " " } else { ", " }, op, position, name);
    }
    printer.values_in(", ", op.operands().skip(position), "");
    printer.types_in(" : ", types, "");
}
