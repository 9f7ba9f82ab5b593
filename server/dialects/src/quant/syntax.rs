//! Quantized types: their syntax, and the checks on their numbers.

use std::fmt::Display;

use ir::{Code, Failure, Float, FloatKind};

use crate::syntax::prelude::*;

const MAX_STORAGE_WIDTH: u32 = 32;

/// Scales with their zero points.
#[derive(Default)]
struct Scales {
    scales: Vec<Attr>,
    zero_points: Vec<Attr>,
}

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_syntax("quant.any", parse_any, print_any);
    hooks.type_syntax("quant.calibrated", parse_calibrated, print_calibrated);
    hooks.type_syntax("quant.uniform", parse_uniform, print_uniform);
    hooks.unknown_type_message("quant", "unknown quantized type ");
}

fn invalid(parser: &Parser<'_>, start: usize, message: impl Display) -> Failure {
    parser.error_from(start, message).code(Code::InvalidType)
}

fn storage_range(width: u32, is_signed: bool) -> (i64, i64) {
    if is_signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}

/// Reads `<i8<-8:7>`.
fn parse_storage(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let start = parser.offset();
    let (ty, is_signed) = if parser.at_type() {
        let ty = parser.type_of_kind("builtin.integer", Type::is_integer)?;
        (ty, !ty.is_unsigned_integer())
    } else {
        let digits =
            parser.keyword()?.strip_prefix('u').ok_or_else(|| invalid(parser, start, "illegal storage type prefix"))?;
        (Type::int(digits.parse().map_err(|_| invalid(parser, start, "expected storage type width"))?), false)
    };
    let width = ty.width().unwrap_or(0);
    if !(1..=MAX_STORAGE_WIDTH).contains(&width) {
        return Err(invalid(parser, start, format_args!("illegal storage type size: {width}")));
    }
    let (least, greatest) = storage_range(width, is_signed);
    let (mut min, mut max) = (least, greatest);
    if parser.eat("<") {
        min = parser.integer()?;
        parser.expect(":")?;
        max = parser.integer()?;
        parser.expect(">")?;
    }
    if min < least {
        return Err(invalid(parser, start, format_args!("illegal storage type minimum: {min}")));
    }
    if max > greatest {
        return Err(invalid(parser, start, format_args!("illegal storage type maximum: {max}")));
    }
    if min >= max {
        return Err(invalid(parser, start, format_args!("illegal storage min and storage max: ({min}:{max})")));
    }
    let values = [Attr::of_type(ty), Attr::bool(is_signed), Attr::i64(min), Attr::i64(max)];
    Ok(["storageType", "isSigned", "storageTypeMin", "storageTypeMax"].into_iter().zip(values).collect())
}

fn print_storage(printer: &mut Printer, ty: &Parametric) {
    let width = ty.type_param("storageType").and_then(Type::width).unwrap_or(8).clamp(1, MAX_STORAGE_WIDTH);
    let is_signed = ty.int_param("isSigned") != Some(0);
    write!(printer, "<{}{width}", if is_signed { 'i' } else { 'u' });
    let range = ty.int_param("storageTypeMin").zip(ty.int_param("storageTypeMax"));
    if let Some((min, max)) = range.filter(|&range| range != storage_range(width, is_signed)) {
        write!(printer, "<{min}:{max}>");
    }
    printer.attr_in(":", ty.param("expressedType"), "");
}

fn parse_expressed(parser: &mut Parser<'_>, params: &mut Attrs) -> Parse<FloatKind> {
    let ty = parser.type_of_kind("", Type::is_float)?;
    params.set("expressedType", Attr::of_type(ty));
    Ok(ty.float_kind().unwrap_or(FloatKind::F64))
}

fn parse_any(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let mut params = parse_storage(parser)?;
    if parser.eat(":") {
        parse_expressed(parser, &mut params)?;
    }
    parser.expect(">").map(|()| params)
}

fn print_any(printer: &mut Printer, ty: &Parametric) {
    print_storage(printer, ty);
    printer.text(">");
}

fn parse_calibrated(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let (start, mut params) = (parser.offset(), Attrs::new());
    parser.expect("<")?;
    parse_expressed(parser, &mut params)?;
    parser.expect("<")?;
    let min = parser.float(FloatKind::F64)?;
    parser.expect(":")?;
    let max = parser.float(FloatKind::F64)?;
    parser.expect(">")?;
    parser.expect(">")?;
    if max.to_f64() <= min.to_f64() {
        return Err(invalid(
            parser,
            start,
            format_args!("illegal min and max: ({}:{})", scientific(min), scientific(max)),
        ));
    }
    params.extend([("min", Attr::float(min)), ("max", Attr::float(max))]);
    Ok(params)
}

fn print_calibrated(printer: &mut Printer, ty: &Parametric) {
    printer.delimited("<", ty.type_param("expressedType"), "<", Printer::ty);
    separated(printer, ["min", "max"].into_iter().filter_map(|name| ty.param(name)), ":", Printer::attr_without_type);
    printer.text(">>");
}

fn parse_uniform(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let start = parser.offset();
    let mut params = parse_storage(parser)?;
    parser.expect(":")?;
    let expressed = parse_expressed(parser, &mut params)?;
    let (mut axes, mut block_sizes) = (Vec::new(), None);
    if parser.eat(":") {
        if parser.at("{") {
            let block = |parser: &mut Parser<'_>| {
                Ok((parser.integer_of(32)?, parser.expect(":").and_then(|()| parser.integer())?))
            };
            let (blocked, sizes): (Vec<_>, Vec<_>) = parser.list(Delimiter::Braces, block)?.into_iter().unzip();
            (axes, block_sizes) = (blocked, Some(sizes));
        } else {
            axes.push(parser.integer_of(32)?);
        }
    }
    parser.expect(",")?;
    let mut scales = Scales::default();
    if axes.is_empty() && block_sizes.is_none() {
        scales.parse_one(parser, expressed)?;
    } else {
        let mut shape = scales.parse_nested(parser, expressed)?;
        shape.reverse();
        if block_sizes.is_some() {
            params.set("scalesShape", integer_list(shape));
            let rounded = |scale: &Attr| Some(Attr::float(Float::from_f64(expressed, scale.as_float()?.to_f64())));
            scales.scales = scales.scales.iter().filter_map(rounded).collect();
        }
    }
    parser.expect(">")?;
    if let Some(axis) = axes.iter().find(|&&axis| axis < 0) {
        return Err(invalid(parser, start, format_args!("illegal quantized dimension: {axis}")));
    }
    if let Some(size) = block_sizes.iter().flatten().find(|&&size| size <= 0) {
        return Err(invalid(parser, start, format_args!("illegal block size: {size}")));
    }

    match block_sizes {
        Some(sizes) => {
            params.extend([("quantizedDimensions", integer_list(axes)), ("blockSizes", integer_list(sizes))])
        }
        None => params.extend(axes.first().map(|&axis| ("quantizedDimension", Attr::i64(axis)))),
    }
    params.extend([("scales", Attr::array(scales.scales)), ("zeroPoints", Attr::array(scales.zero_points))]);
    Ok(params)
}

fn print_uniform(printer: &mut Printer, ty: &Parametric) {
    let integers = |name| ty.param(name).and_then(Attr::to_i64s);
    let scales = elements(ty.param("scales"));
    let pairs = scales.iter().zip(integers("zeroPoints").unwrap_or_default()).collect_vec();
    print_storage(printer, ty);
    let mut shape = integers("scalesShape").unwrap_or_default();
    if let Some(axis) = ty.int_param("quantizedDimension") {
        write!(printer, ":{axis}");
        shape.push(pairs.len() as i64);
    } else if let Some((axes, sizes)) = integers("quantizedDimensions").zip(integers("blockSizes")) {
        printer.delimited(":{", axes.iter().zip(sizes), "}", |printer, (axis, size)| write!(printer, "{axis}:{size}"));
    }
    printer.text(", ");
    print_scales(printer, &pairs, &shape, if ty.param("blockSizes").is_some() { ", " } else { "," });
    printer.text(">");
}

fn print_scales(printer: &mut Printer, pairs: &[(&Attr, i64)], shape: &[i64], separator: &str) {
    if let [size, inner @ ..] = shape {
        printer.text("{");
        let rows = pairs.chunks((pairs.len() / (*size).max(1) as usize).max(1));
        separated(printer, rows, separator, |printer, row| print_scales(printer, row, inner, separator));
        printer.text("}");
    } else if let [(scale, zero_point), ..] = pairs {
        printer.attr_without_type(scale);
        if *zero_point != 0 {
            write!(printer, ":{zero_point}");
        }
    }
}

impl Scales {
    fn parse_one(&mut self, parser: &mut Parser<'_>, expressed: FloatKind) -> Parse {
        let start = parser.offset();
        let scale = parser.float(FloatKind::F64)?;
        let (least, greatest) = (Float::from_bits(expressed, expressed.has_zero().into()), Float::largest(expressed));
        if scale.to_f64() < least.to_f64() || scale.to_f64() > greatest.to_f64() {
            let [scale, least, greatest] = [scale, least, greatest].map(scientific);
            return Err(invalid(
                parser,
                start,
                format_args!("scale {scale} out of expressed type range [{least}, {greatest}]"),
            ));
        }
        self.scales.push(Attr::float(scale));
        self.zero_points.push(Attr::i64(if parser.eat(":") { parser.integer()? } else { 0 }));
        Ok(())
    }

    /// Reads scales in nested braces, and returns their shape, innermost size first.
    fn parse_nested(&mut self, parser: &mut Parser<'_>, expressed: FloatKind) -> Parse<Vec<i64>> {
        let (mut shape, mut size) = (Vec::new(), 0);
        parser.expect("{")?;
        Delimiter::None.each(parser, "", |parser| {
            let inner = match parser.at("{") {
                true => parser.nested(|parser| self.parse_nested(parser, expressed))?,
                false => self.parse_one(parser, expressed).map(|()| Vec::new())?,
            };
            if size > 0 && inner != shape {
                return Err(parser.error_here("tensor literal is invalid; ranks are not consistent between elements"));
            }
            (shape, size) = (inner, size + 1);
            Ok(())
        })?;
        shape.push(size);
        parser.expect("}").map(|()| shape)
    }
}

/// A number as C's `%e` shows it.
fn scientific(value: Float) -> String {
    let text = format!("{:.6e}", value.to_f64());
    let Some((mantissa, Ok(exponent))) =
        text.split_once('e').map(|(mantissa, exponent)| (mantissa, exponent.parse::<i32>()))
    else {
        return text;
    };
    format!("{mantissa}e{exponent:+03}")
}
