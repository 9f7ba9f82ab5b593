//! SPIR-V's types, and what they may be made of.

use ir::{Code, DYNAMIC, FloatKind};

use super::{case_keyword, parse_case};
use crate::syntax::prelude::*;

/// The parameters of an image after its element type, with their enums.
const IMAGE_TRAITS: [(&str, &str); 6] = [
    ("dim", "Dim"),
    ("depthInfo", "ImageDepthInfo"),
    ("arrayedInfo", "ImageArrayedInfo"),
    ("samplingInfo", "ImageSamplingInfo"),
    ("samplerUseInfo", "ImageSamplerUseInfo"),
    ("imageFormat", "ImageFormat"),
];
const MATRIX_TRAITS: [(&str, &str); 2] = [("scope", "Scope"), ("use", "CooperativeMatrixUseKHR")];

/// Puts decorations, each a case and perhaps a value, in their stored order.
type Arrange = fn(&mut [(Attr, Option<Attr>)]);

pub(super) fn register(hooks: &mut Hooks) {
    hooks.type_syntax("spirv.arm.tensor", parse_tensor, shaped::print);
    hooks.type_syntax("spirv.array", parse_array, print_array);
    hooks.type_syntax("spirv.coopmatrix", parse_cooperative_matrix, print_cooperative_matrix);
    hooks.type_syntax("spirv.image", parse_image, print_image);
    hooks.type_syntax("spirv.matrix", parse_matrix, print_array);
    hooks.type_syntax("spirv.ptr", parse_pointer, print_pointer);
    hooks.type_syntax("spirv.rtarray", parse_runtime_array, print_array);
    hooks.type_syntax("spirv.sampled_image", parse_sampled_image, |printer, ty| {
        printer.attr_in("<", ty.param("imageType"), ">")
    });
    hooks.type_syntax("spirv.struct", parse_struct, print_struct);
    hooks.unknown_type_message("spirv", "unknown SPIR-V type: ");
}

/// Reads a type, unless `problem` finds fault with it.
fn parse_checked(parser: &mut Parser<'_>, problem: fn(Type) -> Option<String>) -> Parse<Option<Attr>> {
    let (start, ty) = (parser.offset(), parser.ty()?);
    match problem(ty).filter(|_| !ty.is_opaque()) {
        Some(message) => Err(parser.error_from(start, message).code(Code::InvalidType)),
        None => Ok(Some(Attr::of_type(ty))),
    }
}

fn element_problem(ty: Type) -> Option<String> {
    match (ty.width(), ty.shape()) {
        _ if ty.as_dialect().is_some_and(|own| own.dialect() == "spirv") || ty.is_float() => None,
        (Some(1 | 8 | 16 | 32 | 64), _) => None,
        (Some(_), _) => Some(format!("only 1/8/16/32/64-bit integer type allowed but found '{ty}'")),
        (_, Some([..=4])) if ty.is_vector() => None,
        (_, Some([length])) if ty.is_vector() => {
            Some(format!("vector length has to be less than or equal to 4 but found {length}"))
        }
        _ if ty.is_vector() => Some(format!("only 1-D vector allowed but found '{ty}'")),
        _ => Some(format!("cannot use '{ty}' to compose SPIR-V types")),
    }
}

fn column_problem(ty: Type) -> Option<String> {
    let element = ty.element_or_self();
    match ty.shape().filter(|_| ty.is_vector()) {
        None => Some(format!("matrix must be composed using vector type, got '{ty}'")),
        Some([2..=4]) if element.float_kind().is_some_and(|kind| kind != FloatKind::TF32) => None,
        Some([2..=4]) => Some(format!("matrix columns' elements must be of Float type, got '{element}'")),
        Some([size]) => Some(format!(
            "matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found {size}"
        )),
        Some(_) => Some(format!("only 1-D vector allowed but found '{ty}'")),
    }
}

/// Reads `<4 x`, and fails with what `problem` says of the dimensions.
fn parse_shape(parser: &mut Parser<'_>, problem: fn(&[i64]) -> Option<&'static str>) -> Parse<Vec<i64>> {
    parser.expect("<")?;
    let (start, shape) = (parser.offset(), parser.dimensions()?);
    problem(&shape).map_or(Ok(shape), |message| Err(parser.error_from(start, message)))
}

fn parse_array(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let shape = parse_shape(parser, |shape| match shape {
        [1..=i64::MAX] => None,
        [0] => Some("expected array length greater than 0"),
        _ => Some("expected single integer for array element count"),
    })?;
    let mut array = parse_element_and_stride(parser)?;
    array.set("numElements", Attr::i64(shape[0]));
    Ok(array)
}

fn parse_runtime_array(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    parse_element_and_stride(parser)
}

fn parse_element_and_stride(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let (element, mut stride) = (parse_checked(parser, element_problem)?, None);
    if parser.eat(",") {
        parser.expect_keyword("stride")?;
        parser.expect("=")?;
        let (start, value) = (parser.offset(), parser.integer_of(32)?);
        if value == 0 {
            return Err(parser.error_from(start, "ArrayStride must be greater than zero"));
        }
        stride = Some(Attr::i64(value));
    }
    parser.expect(">").map(|()| params([("elementType", element), ("arrayStride", stride)]))
}

fn parse_matrix(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let shape = parse_shape(parser, |shape| match shape {
        [2..=4] => None,
        [_] => Some("matrix is expected to have 2, 3, or 4 columns"),
        _ => Some("expected single unsigned integer for number of columns"),
    })?;
    let column = parse_checked(parser, column_problem)?;
    let element = column.as_ref().and_then(Attr::as_type).map(|column| Attr::of_type(column.element_or_self()));
    parser
        .expect(">")
        .map(|()| params([("numColumns", Some(Attr::i64(shape[0]))), ("columnType", column), ("elementType", element)]))
}

/// Writes an array, a runtime array or a matrix.
fn print_array(printer: &mut Printer, ty: &Parametric) {
    printer.text("<");
    if let Some(count) = ty.int_param("numElements").or(ty.int_param("numColumns")) {
        write!(printer, "{count} x ");
    }
    printer.list(ty.param("columnType").or(ty.param("elementType")), Printer::attr);
    if let Some(stride) = ty.int_param("arrayStride") {
        write!(printer, ", stride={stride}");
    }
    printer.text(">");
}

/// Reads `, Case` for each of `traits`, and the closing bracket.
fn parse_traits(
    parser: &mut Parser<'_>,
    mut ty: Attrs,
    traits: &[(&str, &str)],
    unknown: fn(&str) -> String,
) -> Parse<Attrs> {
    for &(name, class) in traits {
        parser.expect(",")?;
        ty.set(name, parse_case(parser, class, &unknown(name))?);
    }
    parser.expect(">").map(|()| ty)
}

fn print_traits(printer: &mut Printer, ty: &Parametric, traits: &[(&str, &str)]) {
    traits.iter().for_each(|&(name, class)| write!(printer, ", {}", case_keyword(class, ty.param(name))));
    printer.text(">");
}

fn parse_pointer(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let pointee = params([("pointeeType", parse_checked(parser, element_problem)?)]);
    parse_traits(parser, pointee, &[("storageClass", "StorageClass")], |_| "unknown storage class: ".into())
}

fn print_pointer(printer: &mut Printer, ty: &Parametric) {
    printer.attr_in("<", ty.param("pointeeType"), "");
    print_traits(printer, ty, &[("storageClass", "StorageClass")]);
}

fn parse_image(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let element =
        params([("elementType", parse_checked(parser, |ty| element_problem(ty).filter(|_| ty != Type::none()))?)]);
    parse_traits(parser, element, &IMAGE_TRAITS, |_| "unknown attribute: ".into())
}

fn print_image(printer: &mut Printer, ty: &Parametric) {
    printer.attr_in("<", ty.param("elementType"), "");
    print_traits(printer, ty, &IMAGE_TRAITS);
}

fn parse_sampled_image(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let problem = |ty: Type| match ty.as_named("spirv.image").map(|image| case_keyword("Dim", image.param("dim"))) {
        None => Some(format!("sampled image must be composed using image type, got '{ty}'")),
        Some(dim @ ("SubpassData" | "Buffer")) => {
            Some(format!("sampled image Dim must not be SubpassData or Buffer, got {dim}"))
        }
        Some(_) => None,
    };
    Ok(params([("imageType", parser.between("<", |parser| parse_checked(parser, problem), ">")?)]))
}

fn parse_cooperative_matrix(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let shape = parse_shape(parser, |shape| (shape.len() != 2).then_some("expected row and column count"))?;
    let matrix =
        params([("shape", Some(integer_list(shape))), ("elementType", parse_checked(parser, element_problem)?)]);
    parse_traits(parser, matrix, &MATRIX_TRAITS, |name| format!("invalid {name} <id> attribute specification: "))
}

fn print_cooperative_matrix(printer: &mut Printer, ty: &Parametric) {
    shaped::print_start(printer, ty);
    print_traits(printer, ty, &MATRIX_TRAITS);
}

/// An unranked tensor has no `shape`.
fn parse_tensor(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let shape = match parser.attempt(|parser| (parser.eat("<") && parser.eat("*")).then_some(())) {
        Some(()) => parser.dimension_separator().map(|()| None)?,
        None => Some(integer_list(parse_shape(parser, |shape| match shape {
            [] => Some("arm.tensors do not support rank zero"),
            _ if shape.contains(&0) => Some("arm.tensors do not support zero dimensions"),
            _ if shape.iter().map(|&size| size == DYNAMIC).all_equal() => None,
            _ => Some("arm.tensor shape dimensions must be either fully dynamic or completed shaped"),
        })?)),
    };
    let element = parse_checked(parser, element_problem)?;
    parser.expect(">").map(|()| params([("shape", shape), ("elementType", element)]))
}

/// `<name, (f32 [0, Decoration=1], …), Decoration>`, or `<name>` inside that struct's own body.
fn parse_struct(parser: &mut Parser<'_>) -> Parse<Attrs> {
    parser.expect("<")?;
    let (start, name) = (parser.offset(), parser.optional_keyword().map(Attr::symbol));
    if let Some(own) = &name {
        let is_open = parser.is_open(own);
        if parser.eat(">") {
            let message = "recursive struct reference not nested in struct definition";
            return if is_open { Ok(params([("identifier", name)])) } else { Err(parser.error_from(start, message)) };
        }
        parser.expect(",")?;
        if is_open {
            return Err(parser.error_from(start, "identifier already used for an enclosing struct"));
        }
    }
    // Only a struct without a name has its decorations sorted.
    let arrange: Arrange = if name.is_some() { |_| {} } else { |all| all.sort_by_key(|(case, _)| case.as_i64()) };
    let members = parser.with_open(name.clone().unwrap_or_else(Attr::unit), |parser| {
        parser.list(Delimiter::Paren, |parser| parse_member(parser, arrange))
    })?;
    let (types, offsets, decorations): (Vec<_>, Vec<_>, Vec<_>) = members.into_iter().multiunzip();
    if !offsets.iter().map(Option::is_some).all_equal() {
        return Err(parser.error_from(start, "offset specification must be given for all members"));
    }
    let own = if parser.eat(",") { parse_decorations(parser, arrange)? } else { Attr::array([]) };
    parser.expect(">")?;
    let lists = [Attr::array(types), integer_list(offsets.into_iter().flatten()), Attr::array(decorations), own];
    let names = ["elementTypes", "offsets", "memberDecorations", "structDecorations"];
    Ok(names.into_iter().zip(lists).chain(name.map(|name| ("identifier", name))).collect())
}

fn parse_member(parser: &mut Parser<'_>, arrange: Arrange) -> Parse<(Attr, Option<i64>, Attr)> {
    let (ty, mut offset, mut decorations) = (Attr::of_type(parser.ty()?), None, Attr::array([]));
    if parser.eat("[") {
        offset = parser.optional_integer_of(32)?;
        if !parser.at("]") {
            if offset.is_some() {
                parser.expect(",")?;
            }
            decorations = parse_decorations(parser, arrange)?;
        }
        parser.expect("]")?;
    }
    Ok((ty, offset, decorations))
}

/// Each decoration is a list of its case and, if it has one, its value.
fn parse_decorations(parser: &mut Parser<'_>, arrange: Arrange) -> Parse<Attr> {
    let mut decorations = parser.list(Delimiter::None, |parser| {
        let case = parse_case(parser, "Decoration", "unknown attribute: ")?;
        Ok((case, parser.eat("=").then(|| parser.attr()).transpose()?))
    })?;
    arrange(&mut decorations);
    Ok(Attr::array(decorations.into_iter().map(|(case, value)| Attr::array([case].into_iter().chain(value)))))
}

fn print_decoration(printer: &mut Printer, decoration: &Attr) {
    let parts = elements(Some(decoration));
    printer.text(case_keyword("Decoration", parts.first()));
    parts.iter().skip(1).for_each(|value| printer.delimited("=", [value], "", Printer::attr_without_type));
}

fn print_struct(printer: &mut Printer, ty: &Parametric) {
    let name = ty.param("identifier").and_then(Attr::as_flat_symbol);
    write!(printer, "<{}", name.unwrap_or_default());
    if let Some(types) = ty.param("elementTypes").and_then(Attr::as_array) {
        let (offsets, decorations) = (elements(ty.param("offsets")), elements(ty.param("memberDecorations")));
        printer.text(if name.is_some() { ", " } else { "" });
        printer.delimited("(", types.iter().enumerate(), ")", |printer, (index, member)| {
            print_member(printer, member, offsets.get(index), elements(decorations.get(index)));
        });
    }
    for decoration in elements(ty.param("structDecorations")) {
        printer.text(", ");
        print_decoration(printer, decoration);
    }
    printer.text(">");
}

fn print_member(printer: &mut Printer, ty: &Attr, offset: Option<&Attr>, decorations: &[Attr]) {
    printer.attr(ty);
    if offset.is_some() || !decorations.is_empty() {
        let separator = if offset.is_some() && !decorations.is_empty() { ", " } else { "" };
        printer.delimited(" [", offset, separator, Printer::attr_without_type);
        printer.delimited("", decorations, "]", print_decoration);
    }
}
