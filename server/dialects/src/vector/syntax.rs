//! The syntax of contractions, transfers and masks.

use ir::{AffineMap, InsertionPoint, NewOp, RegionId};

use crate::linalg::syntax::{parse_trait_dictionary, print_trait_dictionary};
use crate::syntax::prelude::*;
use crate::views::vector::*;

type TypedMask = (Operand, Type);

const CONTRACTION_ATTRS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

pub(crate) fn register(hooks: &mut Hooks) {
    syntax!(hooks, Contraction, parse_contraction, print_contraction);
    syntax!(hooks, Mask, parse_mask, print_mask);
    syntax!(hooks, OuterProduct, parse_outer_product, print_outer_product);
    syntax!(hooks, TransferRead, parse_transfer_read, print_transfer_read);
    syntax!(hooks, TransferWrite, parse_transfer_write, print_transfer_write);
}

/// The permutation map of a transfer that states none. `None` if the ranks do not allow one.
pub(crate) fn default_permutation(shaped: Type, vector: Type) -> Option<AffineMap> {
    if shaped.rank()? == 0 && vector.shape()? == [1] {
        return Some(AffineMap::constant(0));
    }
    let rank = vector.rank()?.checked_sub(shaped.element()?.rank().unwrap_or(0))?;
    (rank <= shaped.rank()?).then(|| AffineMap::minor_identity(shaped.rank().unwrap_or(0), rank))
}

/// The type of a transfer's mask, whose dimensions are in the order of the memory that is accessed.
pub(crate) fn transfer_mask_type(vector: Type, permutation: &AffineMap) -> Option<Type> {
    let accessed = permutation.results().iter().enumerate().filter_map(|(axis, result)| Some((result.as_dim()?, axis)));
    let axes = accessed.sorted().dedup_by(|a, b| a.0 == b.0).map(|(_, axis)| axis);
    let dims = axes.map(|axis| Some((*vector.shape()?.get(axis)?, *vector.scalable_dims().get(axis)?)));
    let dims: Vec<_> = dims.collect::<Option<_>>()?;
    Some(super::verify::vector(if dims.is_empty() { vec![(1, false)] } else { dims }, Type::int(1)))
}

fn add_default_kind(parser: &OpParser<'_>, state: &mut OpState) {
    if !state.attrs.contains("kind") {
        state.attrs.extend(enum_attr(parser, "vector.kind", "add").map(|kind| ("kind", kind)));
    }
}

fn parse_contraction(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_trait_dictionary(parser, state, "vector.iterator_type")?;
    let (start, factors) = (parser.offset(), [parser.operand()?, parser.comma_operand()?]);
    let accumulator = parser.comma_operand()?;
    if parser.eat(",") {
        let problem = if parser.operand_list()?.len() == 2 {
            "masks are no longer operands: use vector.mask"
        } else {
            "expected zero or exactly 2 vector mask operands"
        };
        return Err(parser.error(state.name_span.clone(), problem));
    }
    parser.attrs_into(state)?;
    let types = parser.colon_type_list()?;
    parser.expect_keyword("into")?;
    let result = parser.ty()?;
    parser.resolve(state, &factors, &types[..types.len().min(2)], start)?;
    state.add_operand(accumulator, result);
    state.result_types.push(result);
    add_default_kind(parser, state);
    Ok(())
}

fn print_contraction(printer: &mut OpPrinter<'_>, op: Contraction<'_>) {
    print_trait_dictionary(printer, *op, &CONTRACTION_ATTRS);
    printer.values_in(" ", op.operands(), "");
    printer.attr_dict(*op, &CONTRACTION_ATTRS);
    printer.types_in(" : ", [op.lhs().ty(), op.rhs().ty()], "");
    printer.types_in(" into ", op.result_types(), "");
}

fn parse_outer_product(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = parser.operand_list()?;
    parser.attrs_into(state)?;
    let lhs = parser.colon_type()?;
    parser.expect(",")?;
    let rhs = parser.ty()?;
    if operands.len() < 2 || !lhs.is_vector() {
        let message =
            if operands.len() < 2 { "expected at least 2 operands" } else { "expected vector type for operand #1" };
        return Err(parser.error(state.name_span.clone(), message));
    }
    let leading = |ty: Type| Some((*ty.shape()?.first()?, *ty.scalable_dims().first()?));
    let result =
        super::verify::vector([lhs, rhs].into_iter().filter_map(leading).collect::<Vec<_>>(), lhs.element_or_self());
    state.operands.extend(operands.into_iter().zip([lhs, rhs, result]));
    state.result_types.push(result);
    add_default_kind(parser, state);
    Ok(())
}

fn print_outer_product(printer: &mut OpPrinter<'_>, op: OuterProduct<'_>) {
    printer.values_in(" ", op.operands(), "");
    if op.acc().is_some() {
        printer.attr_dict(*op, &[]);
    }
    printer.types_in(" : ", [op.lhs().ty(), op.rhs().ty()], "");
}

/// Reads the end of a transfer, from its mask on. Returns the shaped type, the vector type, and the typed mask.
fn parse_transfer_end(
    parser: &mut OpParser<'_>,
    state: &mut OpState,
    shaped_at: usize,
) -> Parse<(Type, Type, Option<TypedMask>)> {
    let mask = parser.optional_comma_operand()?;
    parser.attrs_into(state)?;
    let (start, types) = (parser.offset(), parser.colon_type_list()?);
    let fail = |message: &str| {
        let failure = parser.error_from(start, message);
        if types.iter().any(|ty| ty.is_unknown()) { failure.silenced() } else { failure }
    };
    if types.len() != 2 {
        return Err(fail("requires two types"));
    }
    let (shaped, vector) = (types[shaped_at], types[1 - shaped_at]);
    let has_shape = shaped.is_ranked_memref() || shaped.is_ranked_tensor();
    if !vector.is_vector() && (has_shape || shaped_at == 1) {
        return Err(fail("requires vector type"));
    }
    if !has_shape {
        return Err(fail("requires memref or ranked tensor type"));
    }
    let permutation = match state.attrs.get("permutation_map") {
        Some(written) => {
            written.as_affine_map().cloned().ok_or_else(|| fail("expected 'permutation_map' to be an affine map"))?
        }
        None => default_permutation(shaped, vector)
            .filter(|map| map.num_dims() >= map.num_results())
            .ok_or_else(|| fail("expected a custom permutation_map when rank(source) != rank(destination)"))?,
    };
    if !state.attrs.contains("in_bounds") {
        state.attrs.set("in_bounds", Attr::array(vec![Attr::bool(false); permutation.num_results()]));
    }
    state.attrs.set("permutation_map", Attr::affine_map(permutation.clone()));
    let Some(mask) = mask else { return Ok((shaped, vector, None)) };
    if shaped.element_or_self().is_vector() {
        return Err(parser.error(mask.span(), "does not support masks with vector element type"));
    }
    let mask_type =
        transfer_mask_type(vector, &permutation).filter(|_| vector.rank() == Some(permutation.num_results()));
    let mask_type = mask_type
        .ok_or_else(|| fail("expected the same rank for the vector and the results of the permutation map"))?;
    Ok((shaped, vector, Some((mask, mask_type))))
}

fn print_transfer_attrs(printer: &mut OpPrinter<'_>, op: Op<'_>, permutation: &AffineMap, in_bounds: &[Attr]) {
    let mut elided = vec![SEGMENTS];
    elided.extend(permutation.is_minor_identity().then_some("permutation_map"));
    elided.extend(in_bounds.iter().all(|flag| flag.as_bool() == Some(false)).then_some("in_bounds"));
    printer.attr_dict(op, &elided);
}

fn parse_transfer_read(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operand(parser.operand()?, Type::unknown());
    let (indices, padding) = (parser.indices_into(state, Delimiter::Square)?, parser.comma_operand()?);
    let (shaped, vector, mask) = parse_transfer_end(parser, state, 0)?;
    state.operands[0].1 = shaped;
    state.add_operand(padding, shaped.element_or_self());
    state.operands.extend(mask);
    state.set_segments(&[1, indices, 1, mask.is_some().into()]);
    state.result_types.push(vector);
    Ok(())
}

fn print_transfer_read(printer: &mut OpPrinter<'_>, op: TransferRead<'_>) {
    printer.value_after(" ", op.base());
    printer.values_in("[", op.indices(), "]");
    printer.values_in(", ", [op.padding()].into_iter().chain(op.mask()), "");
    print_transfer_attrs(printer, *op, op.permutation_map(), op.in_bounds());
    printer.types_in(" : ", [op.base().ty(), op.vector().ty()], "");
}

fn parse_transfer_write(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.add_operands(&[parser.operand()?, parser.comma_operand()?], Type::unknown());
    let indices = parser.indices_into(state, Delimiter::Square)?;
    let (shaped, vector, mask) = parse_transfer_end(parser, state, 1)?;
    (state.operands[0].1, state.operands[1].1) = (vector, shaped);
    state.operands.extend(mask);
    state.set_segments(&[1, 1, indices, mask.is_some().into()]);
    state.result_types.extend(shaped.is_tensor().then_some(shaped));
    Ok(())
}

fn print_transfer_write(printer: &mut OpPrinter<'_>, op: TransferWrite<'_>) {
    printer.values_in(" ", [op.value_to_store(), op.base()], "");
    printer.values_in("[", op.indices(), "]");
    op.mask().into_iter().for_each(|mask| printer.value_after(", ", mask));
    print_transfer_attrs(printer, *op, op.permutation_map(), op.in_bounds());
    printer.types_in(" : ", [op.value_to_store().ty(), op.base().ty()], "");
}

fn parse_mask(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (mask, passthru) = (parser.operand()?, parser.optional_comma_operand()?);
    let region = parser.region(&[])?;
    yield_masked_results(parser, region);
    state.regions.push(region);
    parser.attrs_into(state)?;
    state.add_operand(mask, parser.colon_type()?);
    state.result_types.extend(parser.optional_arrow_type_list()?);
    if let Some(passthru) = passthru {
        let missing = || parser.error(state.name_span.clone(), "expects a result if passthru operand is provided");
        state.add_operand(passthru, state.result_types.first().copied().ok_or_else(missing)?);
    }
    Ok(())
}

/// Ends a mask's region by yielding the results of its one op.
fn yield_masked_results(parser: &mut OpParser<'_>, region: RegionId) {
    let (name, block) = (parser.op_name(Yield::NAME), parser.ensure_block(region));
    let ir = parser.ir();
    let Some(masked) = ir.ops_in(block).exactly_one().ok().filter(|&masked| ir.op_name(masked) != name) else {
        return parser.ensure_terminator(region, Yield::NAME);
    };
    let terminator = ir.create_op(NewOp { operands: &ir.results(masked).collect_vec(), ..NewOp::named(name) });
    ir.insert_op(terminator, InsertionPoint::End(block));
}

fn print_mask(printer: &mut OpPrinter<'_>, op: Mask<'_>) {
    printer.values_in(" ", op.operands(), " { ");
    op.mask_region().ops().take(1).for_each(|masked| printer.op_without_results(masked));
    printer.text(" }");
    printer.attr_dict(*op, &[]);
    printer.type_after(" : ", op.mask().ty());
    if !op.results().is_empty() {
        printer.types_in(" -> ", op.result_types(), "");
    }
}
