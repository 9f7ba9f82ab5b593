//! The syntax of SMT ops and bit vectors.

use ir::{Int, Sign};

use crate::syntax::prelude::*;

const BIT_VECTOR: &str = "smt.bv";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&["smt.distinct", "smt.eq"], parse_comparison, |printer, op| {
        printer.values_in(" ", op.operands(), "");
        printer.attr_dict(op, &[]);
        printer.types_in(" : ", op.operand_types().take(1), "");
    });
    hooks.op(&["smt.bv.repeat"], parse_repeat, print_repeat);
    hooks.op(&["smt.int.constant"], parse_integer, |printer, op| {
        if let Some(value) = op.attr("value").and_then(Attr::as_int) {
            write!(printer, " {value}");
        }
        printer.attr_dict(op, &["value"]);
    });
    hooks.attr_syntax(BIT_VECTOR, parse_bits, |printer, bits| {
        if let Some(value) = bits.param("value").and_then(Attr::as_int) {
            write!(printer, "<{value}>");
        }
    });
    hooks.names(&["smt.constant", "smt.int.constant", "smt.bv.constant", "smt.declare_fun"], |op, hints| {
        op.results().zip(result_name(op)).for_each(|(result, name)| hints.value(result, name));
    });
}

/// The width of a bit vector type.
pub(crate) fn width(ty: Type) -> Option<i64> {
    ty.as_named(BIT_VECTOR)?.int_param("width")
}

fn result_name(op: Op<'_>) -> Option<String> {
    let Some(value) = op.attr("value") else { return op.attr("namePrefix")?.as_str().map(str::to_owned) };
    match value.as_named(BIT_VECTOR) {
        Some(bits) => bits.param("value")?.as_int().map(|bits| format!("c{bits}_bv{}", bits.width())),
        None if op.name().as_str() == "smt.constant" => value.as_bool().map(|value| value.to_string()),
        None => value.as_int().map(|value| format!("c{value}")),
    }
}

fn parse_comparison(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.result_types.push(dialect_type(parser, "smt.bool", Attrs::new()));
    parser.same_typed_operands_into(state).map(drop)
}

/// `4 times %bits : type`.
fn parse_repeat(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (span, count) = (parser.token_span(), parse_number(parser)?);
    let count = count.to_i64().ok_or_else(|| parser.error(span.clone(), "integer must fit into 63 bits"))?;
    parser.expect_keyword("times")?;
    let input = parser.same_typed_operands_into(state)?;
    let own = width(input).ok_or_else(|| parser.error(span.clone(), "input must have bit-vector type"))?;
    let total = count.checked_mul(own).filter(|_| count > 0);
    let problem = if count > 0 {
        "result bit-width (provided integer times bit-width of the input type) must fit into 63 bits"
    } else {
        "integer must be positive"
    };
    let total = total.ok_or_else(|| parser.error(span, problem))?;
    state.result_types.push(dialect_type(parser, BIT_VECTOR, params([("width", Some(Attr::i64(total)))])));
    Ok(())
}

fn print_repeat(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let count = width(op.result(0).ty()).and_then(|total| total.checked_div(width(op.operand(0).ty())?));
    printer.value_after(&format!(" {} times ", count.unwrap_or(0)), op.operand(0));
    printer.attr_dict(op, &[]);
    printer.type_after(" : ", op.operand(0).ty());
}

fn parse_number(parser: &mut Parser<'_>) -> Parse<Int> {
    parser.optional_big_integer()?.ok_or_else(|| parser.error_here("expected integer value"))
}

fn parse_integer(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (start, value) = (parser.offset(), parse_number(parser)?);
    // MLIR takes four bits for each digit, and one more if the highest of them is set.
    let digits = parser.text()[parser.span_from(start)]
        .trim_start_matches(['-', ' '])
        .trim_start_matches("0x")
        .trim_start_matches('0');
    let width = if digits.is_empty() {
        64
    } else {
        (4 * digits.len() as u32).max(value.wrapping_abs().significant_bits(Sign::Signed))
    };
    let ty = Type::integer(width, ir::Signedness::Unsigned);
    state.attrs.set("value", Attr::integer(value.resize(width, Sign::Signed), ty));
    state.result_types.push(dialect_type(parser, "smt.int", Attrs::new()));
    parser.attrs_into(state)
}

/// `<5>`, whose width is that of the attribute's type.
fn parse_bits(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let (start, ty) = (parser.offset(), parser.attr_type());
    let value = parser.between("<", parse_number, ">")?;
    let width = ty.and_then(width).and_then(|width| u32::try_from(width).ok()).filter(|&width| width < 1 << 24);
    let Some((ty, width)) = ty.zip(width) else {
        return Err(parser.error_from(start, "explicit bit-vector type required"));
    };
    if !value.fits(width, if value.is_negative() { Sign::Signed } else { Sign::Unsigned }) {
        return Err(
            parser.error_from(start, format_args!("integer value out of range for given bit-vector type '{ty}'"))
        );
    }
    Ok(params([
        ("value", Some(Attr::integer(value.resize(width, Sign::Signed), Type::int(width)))),
        ("type", Some(Attr::of_type(ty))),
    ]))
}
