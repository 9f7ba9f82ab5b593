//! The syntax of matrix multiply-accumulate instructions.

use ir::FloatKind;

use crate::syntax::prelude::*;

const FRAGMENTS: [&str; 3] = ["A", "B", "C"];
const PTX_TYPES: [&str; 2] = ["multiplicandAPtxType", "multiplicandBPtxType"];
const DENSE: &str = "nvvm.mma.sync";
const SPARSE_SCALED: &str = "nvvm.mma.sp.block_scale";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&[DENSE, "nvvm.mma.sp.sync", "nvvm.mma.block_scale", SPARSE_SCALED], parse_mma, print_mma);
}

/// The lists after the fragments, with the widths of their integer operands.
fn extras(op: &str) -> Vec<(&'static str, &'static [u32])> {
    let sparse: [(_, &[u32]); 2] = [("sparseMetadata", &[32]), ("selector", &[32])];
    let scaled: [(_, &[u32]); 2] = [("scaleA", &[32, 16, 16]), ("scaleB", &[32, 16, 16])];
    let mut lists = Vec::new();
    if op.contains(".sp.") {
        lists.extend(sparse);
    }
    if op.ends_with("block_scale") {
        lists.extend(scaled);
    }
    lists
}

/// The PTX type that a multiplicand's registers imply. Integer registers may hold several.
fn implied_ptx_type(register: Type) -> Option<&'static str> {
    match register.element_or_self().float_kind()? {
        FloatKind::F16 if register.shape().is_none_or(|shape| shape == [2]) => Some("f16"),
        FloatKind::F32 => Some("tf32"),
        FloatKind::F64 => Some("f64"),
        _ => None,
    }
}

/// `A[%a] B[%b] C[%c] {attributes} : (type, type, type) -> type`, with one type for each fragment.
fn parse_mma(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let mut fragment =
        |keyword| parser.expect_keyword(keyword).and_then(|()| parser.operands_in(Delimiter::OptionalSquare));
    let fragments: Vec<_> = FRAGMENTS.into_iter().map(&mut fragment).try_collect()?;
    let mut others = Vec::new();
    for (keyword, widths) in extras(state.name.as_str()) {
        parser.expect_keyword(keyword)?;
        let operands = parser.counted_operands_in(Delimiter::Square, widths.len())?;
        others.extend(operands.into_iter().zip(widths.iter().copied().map(Type::int)));
    }
    parser.attrs_into(state)?;
    parser.expect(":")?;
    let ((types, results), name) = (parser.function_signature()?, state.name_span.clone());
    if types.len() != FRAGMENTS.len() {
        return Err(parser
            .error(name, format_args!("expected one type for each operand segment but got {} types", types.len())));
    }
    for (attr, &ty) in PTX_TYPES.into_iter().zip(&types) {
        let implied = || enum_attr(parser, "nvvm.mma_type", implied_ptx_type(ty)?);
        let Some(ptx_type) = state.attrs.get(attr).cloned().or_else(implied) else {
            let message = format_args!("attribute {attr} is not provided explicitly and cannot be inferred");
            return Err(parser.error(name, message));
        };
        state.attrs.set(attr, ptx_type);
    }
    if state.name.as_str() == SPARSE_SCALED {
        state.attrs.set("orderedMetadata", Attr::unit());
    }
    fragments.iter().zip(types).for_each(|(registers, ty)| state.add_operands(registers, ty));
    state.set_segments(&fragments.iter().map(Vec::len).chain(others.iter().map(|_| 1)).collect_vec());
    state.operands.extend(others);
    state.result_types.extend(results);
    Ok(())
}

fn print_mma(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let close = if op.name().as_str() == DENSE { "] " } else { "]" };
    let fragments = [0, 1, 2].map(|group| ods::operand_group(op, group));
    for (keyword, registers) in FRAGMENTS.into_iter().zip(fragments.clone()) {
        printer.values_in(&format!(" {keyword}["), registers, close);
    }
    let mut others = op.operands().skip(ods::operand_range(op, 2).end);
    for (keyword, widths) in extras(op.name().as_str()) {
        printer.values_in(&format!(" {keyword}["), others.by_ref().take(widths.len()), "]");
    }
    let types = fragments.iter().filter_map(|registers| registers.clone().types().next());
    let is_implied = |attr, ty| op.attr(attr).and_then(enum_keyword).as_deref() == implied_ptx_type(ty);
    let implied = PTX_TYPES.into_iter().zip(types.clone()).filter(|&(attr, ty)| is_implied(attr, ty));
    printer.attr_dict(op, &implied.map(|(attr, _)| attr).chain([SEGMENTS]).collect_vec());
    printer.text(" : ");
    printer.functional_type(types, op.result_types());
}
