//! The syntax of memref ops, and the names of their results.

use ir::AttrKind;

use crate::syntax::{loops, prelude::*};
use crate::views::memref::*;

/// The attributes that [`parse_prefetch_hints`] reads.
pub(crate) const PREFETCH_HINTS: [&str; 3] = ["isWrite", "localityHint", "isDataCache"];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("memref.GlobalMemrefOpTypeAndInitialValue", parse_global_value, print_global_value);
    hooks.op(
        &[AllocaScope::NAME],
        |parser, state| loops::parse_scope(parser, state, AllocaScopeReturn::NAME),
        |printer, op| {
            printer.text(" ");
            loops::print_scope(printer, op);
        },
    );
    hooks.op(&[DmaStart::NAME], parse_dma_start, print_dma_start);
    syntax!(hooks, GenericAtomicRMW, parse_generic_atomic_rmw, print_generic_atomic_rmw);
    syntax!(hooks, Prefetch, parse_prefetch, print_prefetch);
    syntax!(hooks, Transpose, parse_transpose, print_transpose);
    result_names!(hooks,
        Alloc::NAME => "alloc",
        Alloca::NAME => "alloca",
        AssumeAlignment::NAME => "assume_align",
        Cast::NAME => "cast",
        CollapseShape::NAME => "collapse_shape",
        Dim::NAME => "dim",
        ExpandShape::NAME => "expand_shape",
        ExtractAlignedPointerAsIndex::NAME => "intptr",
        ExtractStridedMetadata::NAME => "base_buffer" | "offset" | "sizes" | "strides",
        MemorySpaceCast::NAME => "memspacecast",
        ReinterpretCast::NAME => "reinterpret_cast",
        Reshape::NAME => "reshape",
        SubView::NAME => "subview",
        Transpose::NAME => "transpose",
        View::NAME => "view",
    );
}

/// Reads `, read, locality<3>, data`.
pub(crate) fn parse_prefetch_hints(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let choice = |parser: &mut OpParser<'_>, yes: &str, no: &str, message: &str| {
        parser.expect(",")?;
        let keyword = parser.keyword()?;
        let is_known = keyword == yes || keyword == no;
        if is_known { Ok(Attr::bool(keyword == yes)) } else { Err(parser.error(state.name_span.clone(), message)) }
    };
    let is_write = choice(parser, "write", "read", "rw specifier has to be 'read' or 'write'")?;
    [",", "locality", "<"].into_iter().try_for_each(|literal| parser.expect_literal(literal))?;
    let locality = parser.attr_of_type(Type::int(32))?;
    parser.expect(">")?;
    let is_data = choice(parser, "data", "instr", "cache type has to be 'data' or 'instr'")?;
    state.attrs.extend(PREFETCH_HINTS.into_iter().zip([is_write, locality, is_data]));
    Ok(())
}

pub(crate) fn print_prefetch_hints(printer: &mut OpPrinter<'_>, is_write: bool, locality: i64, is_data: bool) {
    let (access, cache) = (if is_write { "write" } else { "read" }, if is_data { "data" } else { "instr" });
    write!(printer, ", {access}, locality<{locality}>, {cache}");
}

/// Reads `: memref<…>`.
pub(crate) fn parse_memref_type(parser: &mut OpParser<'_>) -> Parse<Type> {
    parser.expect(":")?;
    parser.type_of_kind("builtin.memref", Type::is_ranked_memref)
}

/// Adds the operands of `%memref[%i, %j]`. The memref's type is left for the caller to set, at the returned position.
fn parse_access(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<usize> {
    let position = state.operands.len();
    state.add_operand(parser.operand()?, Type::unknown());
    parser.indices_into(state, Delimiter::Square).map(|_| position)
}

fn parse_global_value(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (name, ty) = (parsed.state().name_span.clone(), parser.ty()?);
    let Some(shape) = ty.static_shape().filter(|_| ty.is_memref()) else {
        let failure = parser.error(name, format_args!("type should be static shaped memref, but got '{ty}'"));
        return Err(if ty.is_unknown() { failure.silenced() } else { failure });
    };
    parsed.set_attr(0, Attr::of_type(ty));
    if !parser.eat("=") {
        return Ok(());
    }
    let value = if parser.eat_keyword("uninitialized") {
        Attr::unit()
    } else {
        use AttrKind::{Dense, DenseResource, DenseStrings, Opaque, Sparse};
        Some(parser.attr_of_type(Type::tensor(shape, ty.element_or_self()))?)
            .filter(|value| {
                matches!(value.kind(), Dense(..) | DenseStrings(..) | DenseResource(..) | Sparse { .. } | Opaque(..))
            })
            .ok_or_else(|| parser.error(name, "initial value should be a unit or elements attribute"))?
    };
    parsed.set_attr(1, value);
    Ok(())
}

fn print_global_value(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.list(arguments.attr(0), Printer::attr);
    match arguments.attr(1) {
        Some(value) if value.is_unit() => printer.text(" = uninitialized"),
        Some(value) => printer.delimited(" = ", [value], "", Printer::attr_without_type),
        None => {}
    }
}

fn parse_dma_start(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let source = parse_access(parser, state)?;
    parser.expect(",")?;
    let target = parse_access(parser, state)?;
    state.add_operand(parser.comma_operand()?, Type::index());
    parser.expect(",")?;
    let tag = parse_access(parser, state)?;
    parse_dma_stride(parser, state)?;
    parse_dma_types(parser, state, [source, target, tag])
}

/// Reads `, %stride, %elements` if a comma is next.
pub(crate) fn parse_dma_stride(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.eat(",") && !matches!(parser.indices_into(state, Delimiter::None)?, 0 | 2) {
        return Err(parser.error(state.name_span.clone(), "expected two stride related operands"));
    }
    Ok(())
}

/// Reads the types of the operands at `positions`.
pub(crate) fn parse_dma_types(parser: &mut OpParser<'_>, state: &mut OpState, positions: [usize; 3]) -> Parse {
    let types = parser.colon_type_list()?;
    if types.len() != 3 {
        let message =
            if state.name.dialect() == "affine" { "expected three types" } else { "fewer/more types expected" };
        return Err(parser.error(state.name_span.clone(), message));
    }
    positions.into_iter().zip(types).for_each(|(position, ty)| state.operands[position].1 = ty);
    Ok(())
}

fn print_dma_start(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let (mut operands, mut types) = (op.operands(), Vec::new());
    for (lead, is_access) in [(" ", true), (", ", true), (", ", false), (", ", true)] {
        let Some(value) = operands.next() else { return };
        printer.value_after(lead, value);
        if is_access {
            printer.values_in("[", operands.by_ref().take(value.ty().rank().unwrap_or(0)), "]");
            types.push(value.ty());
        }
    }
    operands.for_each(|stride| printer.value_after(", ", stride));
    printer.attr_dict(op, &[]);
    printer.types_in(" : ", types, "");
}

fn parse_generic_atomic_rmw(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let memref = parse_access(parser, state)?;
    let ty = parse_memref_type(parser)?;
    state.operands[memref].1 = ty;
    state.result_types.push(ty.element_or_self());
    parser.region_into(state, &[])?;
    parser.attrs_into(state)
}

fn print_generic_atomic_rmw(printer: &mut OpPrinter<'_>, op: GenericAtomicRMW<'_>) {
    printer.value_after(" ", op.memref());
    printer.values_in("[", op.indices(), "]");
    printer.type_after(" : ", op.memref().ty());
    printer.region_after(" ", op.atomic_body(), RegionStyle::FULL);
    printer.attr_dict(*op, &[]);
}

fn parse_prefetch(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let memref = parse_access(parser, state)?;
    parse_prefetch_hints(parser, state)?;
    state.operands[memref].1 = parse_memref_type(parser)?;
    Ok(())
}

fn print_prefetch(printer: &mut OpPrinter<'_>, op: Prefetch<'_>) {
    printer.value_after(" ", op.memref());
    printer.values_in("[", op.indices(), "]");
    print_prefetch_hints(printer, op.is_write(), op.locality_hint(), op.is_data_cache());
    printer.attr_dict(*op, &PREFETCH_HINTS);
    printer.type_after(" : ", op.memref().ty());
}

fn parse_transpose(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let source = parser.operand()?;
    state.attrs.set("permutation", Attr::affine_map(parser.affine_map()?));
    parser.attrs_into(state)?;
    state.add_operand(source, parse_memref_type(parser)?);
    parser.expect_keyword("to")?;
    state.result_types.push(parser.ty()?);
    Ok(())
}

fn print_transpose(printer: &mut OpPrinter<'_>, op: Transpose<'_>) {
    printer.value_after(" ", op.in_());
    write!(printer, " {}", op.permutation());
    printer.attr_dict(*op, &["permutation"]);
    printer.type_after(" : ", op.in_().ty());
    printer.types_in(" to ", op.result_types(), "");
}
