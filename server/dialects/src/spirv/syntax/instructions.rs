//! Memory accesses, composites and arithmetic.

use super::{case_keyword, parse_decorations, parse_enum_string, parse_pointer_type, print_decorations};
use crate::spirv::types::{members, part_at};
use crate::syntax::prelude::*;

/// The attributes of an access: its flags, and its alignment.
type Access = [&'static str; 2];
const ACCESS: Access = ["memory_access", "alignment"];
const SOURCE_ACCESS: Access = ["source_memory_access", "source_alignment"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op(&["spirv.Load", "spirv.Store"], parse_transfer, print_transfer);
    hooks.op(&["spirv.CopyMemory"], parse_copy, print_copy);
    hooks.op(&["spirv.INTEL.SubgroupBlockWrite"], parse_block_write, |printer, op| {
        printer.values_in(" ", op.operands(), "");
        printer.type_after(" : ", op.operand(1).ty());
    });
    hooks.op(&["spirv.Variable"], parse_variable, print_variable);
    hooks.op(&["spirv.CompositeExtract"], parse_extract, print_composite_access);
    hooks.op(&["spirv.CompositeInsert"], parse_insert, print_composite_access);
    hooks.op(
        &["spirv.GL.FClamp", "spirv.GL.Fma", "spirv.GL.SClamp", "spirv.GL.UClamp"],
        parse_same_types,
        print_with_result_type,
    );
    hooks.op(
        &["spirv.IAddCarry", "spirv.ISubBorrow", "spirv.SMulExtended", "spirv.UMulExtended"],
        parse_extended,
        |printer, op| {
            printer.text(" ");
            printer.attr_dict(op, &[]);
            printer.values(op.operands());
            printer.types_in(" : ", op.result_types(), "");
        },
    );
    hooks.directive("spirv.ImageOperands", parse_image_operands, |printer, arguments| {
        if let Some(flags) = arguments.attr(0).and_then(enum_keyword) {
            write!(printer, "[\"{flags}\"]");
        }
    });
}

fn parse_storage_class(parser: &mut OpParser<'_>) -> Parse<Attr> {
    let (start, class) = (parser.offset(), parser.attr_of_type(Type::none())?);
    let Some(name) = class.as_str() else {
        return Err(parser.error_from(start, "expected storage_class attribute specified as string"));
    };
    match enum_def("spirv", "StorageClass").case_value(name) {
        Some(value) => Ok(Attr::i64(value as i64)),
        None => Err(parser.error_from(start, format_args!("invalid storage_class attribute specification: {class}"))),
    }
}

fn pointer_to(parser: &Parser<'_>, pointee: Type, class: Attr) -> Type {
    dialect_type(
        parser,
        "spirv.ptr",
        params([("pointeeType", Some(Attr::of_type(pointee))), ("storageClass", Some(class))]),
    )
}

/// Writes ` "StorageClass" %pointer`, and returns the type pointed to.
fn print_pointer(printer: &mut OpPrinter<'_>, pointer: Value<'_>) -> Option<Type> {
    let ty = pointer.ty().as_named("spirv.ptr");
    let class = case_keyword("StorageClass", ty.and_then(|ty| ty.param("storageClass")));
    printer.value_after(&format!(" \"{class}\" "), pointer);
    ty?.type_param("pointeeType")
}

fn is_aligned(flags: &str) -> bool {
    flags.split('|').any(|flag| flag == "Aligned")
}

/// Reads `["Aligned", 4]` if it is next.
fn parse_access(parser: &mut OpParser<'_>, state: &mut OpState, [flags, alignment]: Access) -> Parse {
    if !parser.eat("[") {
        return Ok(());
    }
    parse_enum_string(parser, state, flags)?;
    if state.attrs.get(flags).and_then(enum_keyword).is_some_and(|flags| is_aligned(&flags)) {
        parser.expect(",")?;
        state.attrs.set(alignment, parser.attr_of_type(Type::int(32))?);
    }
    parser.expect("]")
}

fn print_access(printer: &mut OpPrinter<'_>, op: Op<'_>, [flags, alignment]: Access) {
    // The source of a copy shows the target's access where it has none of its own.
    if let Some(flags) = op.attr(flags).or(op.attr(ACCESS[0])).and_then(enum_keyword) {
        let alignment = op.attr(alignment).or(op.attr(ACCESS[1])).filter(|_| is_aligned(&flags));
        let alignment = alignment.and_then(Attr::as_i64).map(|alignment| format!(", {alignment}"));
        write!(printer, " [\"{flags}\"{}]", alignment.unwrap_or_default());
    }
}

fn parse_transfer(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (class, is_load) = (parse_storage_class(parser)?, state.name.as_str() == "spirv.Load");
    let operands = if is_load { vec![parser.operand()?] } else { parser.counted_operands_in(Delimiter::None, 2)? };
    parse_access(parser, state, ACCESS)?;
    parser.attrs_into(state)?;
    let ty = parser.colon_type()?;
    state.operands.extend(operands.into_iter().zip([pointer_to(parser, ty, class), ty]));
    state.result_types.extend(is_load.then_some(ty));
    Ok(())
}

fn print_transfer(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_pointer(printer, op.operand(0));
    op.operands().skip(1).for_each(|value| printer.value_after(", ", value));
    print_access(printer, op, ACCESS);
    printer.attr_dict(op, &ACCESS);
    printer.types_in(" : ", op.operand_types().skip(1).chain(op.result_types()), "");
}

fn parse_copy(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let target = (parse_storage_class(parser)?, parser.operand()?);
    parser.expect(",")?;
    let source = (parse_storage_class(parser)?, parser.operand()?);
    parse_access(parser, state, ACCESS)?;
    if parser.eat(",") {
        parse_access(parser, state, SOURCE_ACCESS)?;
    }
    let ty = parser.colon_type()?;
    state.operands.extend([target, source].map(|(class, pointer)| (pointer, pointer_to(parser, ty, class))));
    parser.attrs_into(state)
}

fn print_copy(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.text(" ");
    let pointee = print_pointer(printer, op.operand(0));
    printer.text(", ");
    print_pointer(printer, op.operand(1));
    print_access(printer, op, ACCESS);
    printer.text(", ");
    print_access(printer, op, SOURCE_ACCESS);
    printer.types_in(" : ", pointee, "");
    printer.attr_dict(op, &[ACCESS, SOURCE_ACCESS].concat());
}

fn parse_block_write(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (class, operands) = (parse_storage_class(parser)?, parser.counted_operands_in(Delimiter::None, 2)?);
    let ty = parser.colon_type()?;
    state.operands.extend(operands.into_iter().zip([pointer_to(parser, ty.element_or_self(), class), ty]));
    Ok(())
}

fn parse_variable(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let initializer =
        if parser.eat_keyword("init") { parser.counted_operands_in(Delimiter::Paren, 1)? } else { Vec::new() };
    parse_decorations(parser, state)?;
    let (ty, pointer) = parse_pointer_type(parser)?;
    state.add_operands(&initializer, pointer.type_param("pointeeType").unwrap_or_else(Type::unknown));
    state.result_types.push(ty);
    let class = case_keyword("StorageClass", pointer.param("storageClass"));
    super::set_enum(parser, state, "storage_class", class, parser.offset())
}

fn print_variable(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    op.operands().for_each(|initializer| printer.values_in(" init(", [initializer], ")"));
    print_decorations(printer, op, &["storage_class"]);
    printer.types_in(" : ", op.result_types(), "");
}

fn parse_extract(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let composite = parser.operand()?;
    let (start, indices) = (parser.offset(), parser.attr()?);
    let ty = parser.colon_type()?;
    let Some(path) = indices.to_i64s() else {
        return Err(parser.error_from(start, "expected a 32-bit integer array attribute for 'indices'"));
    };
    state.add_operand(composite, ty);
    state.attrs.set("indices", indices);
    state.result_types.push(part_at(ty, &path).map_err(|message| parser.error_from(start, message))?);
    Ok(())
}

fn parse_insert(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = parser.counted_operands_in(Delimiter::None, 2)?;
    state.attrs.set("indices", parser.attr()?);
    let (object, composite) = (parser.colon_type()?, parser.expect_keyword("into").and_then(|()| parser.ty())?);
    state.operands.extend(operands.into_iter().zip([object, composite]));
    state.result_types.push(composite);
    Ok(())
}

fn print_composite_access(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands(), "");
    printer.attr_in("", op.attr("indices"), " : ");
    separated(&mut **printer, op.operand_types(), " into ", Printer::ty);
}

fn parse_same_types(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    if parser.at("(") {
        let operands = parser.operands_in(Delimiter::Paren)?;
        parser.attrs_into(state)?;
        return parser.functional_type_into(state, &operands);
    }
    let ty = parser.same_typed_operands_into(state)?;
    state.result_types.push(ty);
    Ok(())
}

fn print_with_result_type(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands(), "");
    printer.attr_dict(op, &[]);
    printer.types_in(" : ", op.result_types(), "");
}

fn parse_extended(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parser.attrs_into(state)?;
    let operands = parser.operand_list()?;
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.ty()?);
    let Some(&[member, _]) = members(ty).as_deref() else {
        return Err(parser.error_from(start, "expected spirv.struct type with two members"));
    };
    state.result_types.push(ty);
    parser.resolve(state, &operands, &[member; 2], start)
}

fn parse_image_operands(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    if !parser.eat("[") {
        return Ok(());
    }
    parse_enum_string(parser, parsed.state(), "image_operands")?;
    parser.expect("]")
}
