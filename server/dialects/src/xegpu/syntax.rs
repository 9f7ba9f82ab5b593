//! XeGPU's descriptor types and offsets.

use crate::syntax::index_list::{self, IndexList};
use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_syntax("xegpu.tensor_desc", parse_tensor_descriptor, print_tensor_descriptor);
    hooks.type_syntax("xegpu.mem_desc", parse_memory_descriptor, |printer, ty| {
        shaped::print_start(printer, ty);
        printer.attr_in(", ", ty.param("mem_layout"), "");
        printer.text(">");
    });
    hooks.attr_syntax("xegpu.mem_layout", parse_memory_layout, |printer, layout| {
        let entries = layout.param("attrs").and_then(Attr::as_dictionary).into_iter().flatten();
        printer.delimited("<", entries, ">", |printer, (name, value)| {
            printer.attr_in(&format!("{name} = "), Some(value), "")
        });
    });
    hooks.directive("xegpu.OptionalDynamicIndexList", parse_offsets, |printer, arguments| {
        if let Some(offsets) = arguments.attr(1).and_then(Attr::to_i64s).filter(|offsets| !offsets.is_empty()) {
            index_list::print(printer, Delimiter::Square, &offsets, arguments.values(0));
        }
    });
}

/// A descriptor without an encoding has that of a block, with all its defaults.
fn parse_tensor_descriptor(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let mut ty = shaped::parse_start(parser)?;
    while parser.eat(",") {
        let attr = parser.attr()?;
        let is_encoding = attr.as_dialect().is_some_and(|own| own.name().ends_with("tdesc_attr"));
        ty.set(if is_encoding { "encoding" } else { "layout" }, attr);
    }
    if ty.get("encoding").is_some_and(is_default_block) {
        ty.remove("encoding");
    }
    parser.expect(">").map(|()| ty)
}

fn is_default_block(encoding: &Attr) -> bool {
    encoding.as_named("xegpu.block_tdesc_attr").is_some_and(|block| {
        let is = |name, default| block.param(name).is_none_or(|value| value.as_enum() == Some(default));
        is("memory_space", 0) && is("array_length", 1) && is("boundary_check", 1)
    })
}

fn print_tensor_descriptor(printer: &mut Printer, ty: &Parametric) {
    shaped::print_start(printer, ty);
    for name in ["encoding", "layout"] {
        printer.attr_in(", ", ty.param(name), "");
    }
    printer.text(">");
}

fn parse_memory_descriptor(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let mut ty = shaped::parse_start(parser)?;
    ty.extend(parser.eat(",").then(|| parser.attr()).transpose()?.map(|layout| ("mem_layout", layout)));
    parser.expect(">").map(|()| ty)
}

fn parse_memory_layout(parser: &mut Parser<'_>) -> Parse<Attrs> {
    let entries = parser
        .list(Delimiter::Angle, |parser| Ok((parser.keyword()?, parser.expect("=").and_then(|()| parser.attr())?)))?;
    Ok(params([("attrs", Some(Attr::dictionary(entries.into_iter().collect())))]))
}

fn parse_offsets(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if parser.at("[") {
        let list = IndexList::parse(parser, Delimiter::Square)?;
        parsed.set_attr(1, list.integers_attr());
        parsed.add_operands(0, list.operands);
    }
    Ok(())
}
