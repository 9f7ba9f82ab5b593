//! Instructions with hand-written syntax, and the directives of the others.

use ir::TypeKind;

use super::print_attrs;
use crate::llvm::{
    DYNAMIC_INDEX,
    types::{is_compatible, member_at},
};
use crate::syntax::{prelude::*, switch};
use crate::views::llvm::*;

pub(super) fn register(hooks: &mut Hooks) {
    syntax!(hooks, Alloca, parse_alloca, print_alloca);
    syntax!(hooks, Landingpad, parse_landingpad, print_landingpad);
    hooks.op(&[FCmp::NAME, ICmp::NAME], parse_comparison, print_comparison);
    hooks.directive("llvm.GEPIndices", parse_indices, print_indices);
    hooks.directive("llvm.IndirectBrOpSucessors", parse_destinations, print_destinations);
    hooks.directive("llvm.InsertExtractValueElementType", infer_member_type, |_, _| {});
    hooks.directive("llvm.ShuffleType", infer_shuffle_type, |_, _| {});
    hooks.directive("llvm.SwitchOpCases", parse_cases, print_cases);
}

fn parse_alloca(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.attrs.extend(parser.eat_one_of(&["inalloca"]).map(|name| (name, Attr::unit())));
    let size = parser.operand()?;
    parser.expect_keyword("x")?;
    state.attrs.set("elem_type", Attr::of_type(parser.ty()?));
    parser.attrs_into(state)?;
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.ty()?);
    match state.attrs.get("alignment").map(Attr::as_i64) {
        Some(None) => return Err(parser.error(state.name_span.clone(), "expected integer alignment")),
        Some(Some(0)) => _ = state.attrs.remove("alignment"),
        _ => {}
    }
    let Some((&[input], &[result])) = ty.as_function() else {
        return Err(parser.error_from(start, "expected trailing function type with one argument and one result"));
    };
    state.add_operand(size, input);
    state.result_types.push(result);
    Ok(())
}

fn print_alloca(printer: &mut OpPrinter<'_>, op: Alloca<'_>) {
    printer.value_after(if op.inalloca() { " inalloca " } else { " " }, op.array_size());
    printer.type_after(" x ", op.elem_type());
    printer.attr_dict(*op, &["elem_type", "inalloca", if op.alignment() == Some(0) { "alignment" } else { "" }]);
    printer.text(" : ");
    printer.functional_type(op.operand_types(), op.result_types());
}

fn predicates(name: &str) -> &'static ods::EnumDef {
    enum_def("llvm", if name == ICmp::NAME { "ICmpPredicate" } else { "FCmpPredicate" })
}

fn parse_comparison(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (span, predicate) = (parser.token_span(), parser.attr_of_kind(|predicate| predicate.as_str().is_some())?);
    let operands = [parser.operand()?, parser.comma_operand()?];
    parser.attrs_into(state)?;
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.ty()?);
    let predicate = predicate.as_str().unwrap_or_default();
    let incorrect =
        || parser.error(span, format_args!("'{predicate}' is an incorrect value of the 'predicate' attribute"));
    let cases = predicates(state.name.as_str());
    let value = cases.case_value(predicate).ok_or_else(|| incorrect().one_of(cases.keywords()))?;
    if !is_compatible(ty) {
        return Err(parser.error_from(start, "expected LLVM dialect-compatible type"));
    }
    state.attrs.set("predicate", Attr::i64(value as i64));
    state.add_operands(&operands, ty);
    state.result_types.push(ty.with_element(Type::int(1)));
    Ok(())
}

fn print_comparison(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let predicate =
        op.attr("predicate").and_then(|value| predicates(op.name().as_str()).case_keyword(value.as_i64()? as u64));
    printer.delimited(" ", predicate, " ", Printer::string);
    printer.values(op.operands());
    print_attrs(printer, op, &["predicate"]);
    printer.type_after(" : ", op.operand(0).ty());
}

fn parse_landingpad(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.attrs.extend(parser.eat_one_of(&["cleanup"]).map(|name| (name, Attr::unit())));
    while parser.eat("(") && parser.eat_one_of(&["filter", "catch"]).is_some() {
        state.operands.push(parser.typed_operand()?);
        parser.expect(")")?;
    }
    parser.colon_type().map(|ty| state.result_types.push(ty))
}

fn print_landingpad(printer: &mut OpPrinter<'_>, op: Landingpad<'_>) {
    printer.text(if op.cleanup() { " cleanup " } else { " " });
    for clause in op.operands() {
        let open = if clause.ty().as_named("llvm.array").is_some() { "(filter " } else { "(catch " };
        printer.each_typed_in(open, [clause], ") ");
    }
    printer.attr_dict(*op, &["cleanup"]);
    printer.types_in(": ", op.result_types(), "");
}

fn parse_indices(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let indices = Delimiter::None.collect(parser, |parser| match parser.optional_integer_of(32)? {
        Some(index) => Ok(index),
        None => parser.operand().map(|operand| parsed.add_operand(0, operand)).map(|()| DYNAMIC_INDEX),
    })?;
    parsed.set_attr(1, Attr::int_array(32, indices));
    Ok(())
}

fn print_indices(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let mut values = arguments.values(0);
    separated(printer, integers(arguments.attr(1)), ", ", |printer, index| {
        if index == DYNAMIC_INDEX { printer.values(values.next()) } else { printer.integer(index) }
    });
}

fn parse_destinations(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    Delimiter::Square.each(parser, "", |parser| switch::parse_destination(parser, parsed, 1))
}

fn print_destinations(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.text("[");
    let destinations = arguments.successors(1).into_iter().zip(arguments.value_lists(2));
    separated(printer, destinations, ",", |printer, (block, operands)| {
        printer.newline();
        printer.successor_with_operands(block, operands);
    });
    if !arguments.successors(1).is_empty() {
        printer.newline();
    }
    printer.text("]");
}

fn infer_member_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let position = integers(parsed.attr(2));
    let member = member_at(parsed.ty(1).unwrap_or_else(Type::unknown), &position);
    parsed.add_type(0, member.map_err(|message| parser.error_here(message))?);
    Ok(())
}

fn infer_shuffle_type(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let vector = parsed.ty(0).filter(|ty| ty.is_vector() && is_compatible(*ty));
    let vector = vector.ok_or_else(|| parser.error_here("expected an LLVM compatible vector type"))?;
    let length = parsed.attr(2).and_then(Attr::to_i64s).map_or(0, |mask| mask.len() as i64);
    let kind = TypeKind::Vector {
        shape: [length].into(),
        scalable: [vector.is_scalable()].into(),
        element: vector.element_or_self(),
    };
    parsed.add_type(1, Type::new(kind));
    Ok(())
}

fn parse_cases(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let values = Delimiter::Square.collect(parser, |parser| switch::parse_case(parser, parsed, 2))?;
    switch::store_case_values(parsed, 1, &values);
    Ok(())
}

fn print_cases(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    printer.text("[");
    if arguments.attr(1).is_none() {
        printer.newline();
    }
    switch::print_cases(printer, arguments, 1, ir::Sign::Signed);
    printer.text("]");
}
