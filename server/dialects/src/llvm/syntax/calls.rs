//! Calls, invocations and operand bundles.

use super::{parse_enum_or, print_attrs, print_enum_unless};
use crate::syntax::function::{self, Signature};
use crate::syntax::prelude::*;
use crate::views::llvm::*;

const SPELLED: [&str; 10] = [
    "callee",
    "intrin",
    "CConv",
    "TailCallKind",
    "var_callee_type",
    "op_bundle_sizes",
    "op_bundle_tags",
    "arg_attrs",
    "res_attrs",
    SEGMENTS,
];

/// Operands with their types.
type Typed = Vec<(Operand, Type)>;

pub(super) fn register(hooks: &mut Hooks) {
    syntax!(hooks, Call, parse_call, print_call);
    syntax!(hooks, CallIntrinsic, parse_intrinsic_call, print_intrinsic_call);
    syntax!(hooks, Invoke, parse_invoke, print_invoke);
    hooks.directive("llvm.OpBundles", parse_bundles_directive, |printer, arguments| {
        print_bundles(printer, "", arguments.op)
    });
}

/// Reads `(%a, %b : type, type)`, which may be empty, as the operands of the bundle at `index`.
fn parse_bundle(parser: &mut OpParser<'_>, index: usize) -> Parse<Typed> {
    let start = parser.offset();
    parser.expect("(")?;
    let operands = parser.operand_list()?;
    let types = if operands.is_empty() { asm::TypeList::new() } else { parser.colon_type_list()? };
    parser.expect(")")?;
    if operands.len() != types.len() {
        let expected =
            format!("expected {} types for operand bundle operands for operand bundle #{index}", operands.len());
        return Err(parser.error_from(start, format_args!("{expected}, but actually got {}", types.len())));
    }
    Ok(operands.into_iter().zip(types).collect())
}

/// Reads `["tag"(%a : type), …]` if it is next, stores the tags, and returns the operands of each bundle.
fn parse_bundles(parser: &mut OpParser<'_>, attrs: &mut Attrs) -> Parse<Vec<Typed>> {
    let mut count = 0;
    let bundle = |parser: &mut OpParser<'_>| {
        count += 1;
        let tag = parser.optional_bytes()?.ok_or_else(|| parser.error_here("expect operand bundle tag"))?;
        Ok((Attr::string(tag), parse_bundle(parser, count - 1)?))
    };
    let (tags, bundles): (Vec<_>, Vec<_>) = Delimiter::OptionalSquare.collect(parser, bundle)?.into_iter().unzip();
    if !tags.is_empty() {
        attrs.set("op_bundle_tags", Attr::array(tags));
    }
    Ok(bundles)
}

fn parse_bundles_directive(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    for bundle in parse_bundles(parser, parsed.attrs())? {
        let (operands, types): (Vec<_>, Vec<_>) = bundle.into_iter().unzip();
        parsed.add_operand_list(0, &operands);
        parsed.add_types(1, types);
    }
    Ok(())
}

/// The bundles' operands are an op's last ones.
fn print_bundles(printer: &mut OpPrinter<'_>, lead: &str, op: Op<'_>) {
    let sizes = integers(op.attr("op_bundle_sizes"));
    let Some(tags) = op.attr("op_bundle_tags").and_then(Attr::as_array).filter(|_| !sizes.is_empty()) else { return };
    let mut operands = op.operands().skip(op.operands().len().saturating_sub(sizes.iter().sum::<i64>() as usize));
    write!(printer, "{lead}[");
    separated(printer, tags.iter().zip(sizes), ", ", |printer, (tag, size)| {
        printer.delimited("", [tag], "(", Printer::attr);
        if size > 0 {
            printer.values_with_types(operands.by_ref().take(size as usize).collect_vec());
        }
        printer.text(")");
    });
    printer.text("]");
}

/// Reads `@callee(%a)` or `%pointer(%a)`, and returns the operands.
fn parse_callee(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<Vec<Operand>> {
    let pointer = parser.optional_operand()?;
    if pointer.is_none() {
        state.attrs.set("callee", parser.attr_of_kind(|callee| callee.as_symbol_ref().is_some())?);
    }
    Ok(pointer.into_iter().chain(parser.operands_in(Delimiter::Paren)?).collect())
}

fn print_callee(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let mut operands = ods::operand_group(op, 0);
    match op.attr("callee").or(op.attr("intrin")) {
        Some(callee) => printer.delimited(" ", [callee], "", Printer::attr),
        None => printer.values_in(" ", operands.next(), ""),
    }
    printer.values_in("(", operands, ")");
}

/// Reads from `vararg(type)` to the signature, and adds all operands: `callee`, then the `passed` lists, then bundles.
fn parse_end(parser: &mut OpParser<'_>, state: &mut OpState, callee: &[Operand], passed: &[Typed]) -> Parse {
    if parser.eat_keyword("vararg") {
        parser.expect("(")?;
        state.attrs.set("var_callee_type", Attr::of_type(parser.ty()?));
        parser.expect(")")?;
    }
    let is_direct = state.attrs.contains("callee") || state.attrs.contains("intrin");
    let bundles = parse_bundles(parser, &mut state.attrs)?;
    parser.attrs_into(state)?;
    let start = parser.offset();
    parser.expect(":")?;
    let pointer = if is_direct { None } else { Some(parser.ty()?) };
    if !is_direct && !parser.eat(",") {
        return Err(parser.error_from(start, "expected indirect call to have 2 trailing types"));
    }
    let signature = Signature::parse_call(parser)?;
    match signature.result_types()[..] {
        [_, _, ..] => return Err(parser.error_from(start, "expected function with 0 or 1 result")),
        [result] if result.as_named("llvm.void").is_some() => {
            return Err(parser.error_from(start, "expected a non-void result type"));
        }
        ref results => state.result_types.extend_from_slice(results),
    }
    signature.store_attrs(state);
    let types = pointer.into_iter().chain(signature.input_types()).collect_vec();
    parser.resolve(state, callee, &types, state.name_span.start)?;
    state.operands.extend(passed.iter().chain(&bundles).flatten().copied());
    state.attrs.set("op_bundle_sizes", Attr::int_array(32, bundles.iter().map(|bundle| bundle.len() as i64)));
    let groups =
        [callee.len()].into_iter().chain(passed.iter().map(Vec::len)).chain([bundles.iter().map(Vec::len).sum()]);
    state.set_segments(&groups.collect_vec());
    Ok(())
}

fn print_end(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.attr_in(" vararg(", op.attr("var_callee_type"), ")");
    print_bundles(printer, " ", op);
    print_attrs(printer, op, &SPELLED);
    printer.text(" : ");
    let mut arguments = ods::operand_group(op, 0);
    if op.attr("callee").or(op.attr("intrin")).is_none() {
        printer.types_in("", arguments.next().map(Value::ty), ", ");
    }
    function::print_call_signature(printer, op, arguments);
}

fn parse_call(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_enum_or(parser, state, "CConv", "llvm.cconv", "ccc");
    parse_enum_or(parser, state, "TailCallKind", "llvm.tailcallkind", "none");
    let callee = parse_callee(parser, state)?;
    parse_end(parser, state, &callee, &[])
}

fn print_call(printer: &mut OpPrinter<'_>, op: Call<'_>) {
    print_enum_unless(printer, *op, "CConv", "ccc");
    print_enum_unless(printer, *op, "TailCallKind", "none");
    print_callee(printer, *op);
    print_end(printer, *op);
}

fn parse_intrinsic_call(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    state.attrs.set("intrin", parser.attr_of_kind(|name| name.as_bytes().is_some())?);
    let arguments = parser.operands_in(Delimiter::Paren)?;
    parse_end(parser, state, &arguments, &[])
}

fn print_intrinsic_call(printer: &mut OpPrinter<'_>, op: CallIntrinsic<'_>) {
    print_callee(printer, *op);
    print_end(printer, *op);
}

fn parse_invoke(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    parse_enum_or(parser, state, "CConv", "llvm.cconv", "ccc");
    let callee = parse_callee(parser, state)?;
    let mut destination = |keyword| {
        parser.expect_keyword(keyword)?;
        state.successors.push(parser.successor()?);
        if parser.eat("(") {
            parser.typed_operands().and_then(|typed| parser.expect(")").map(|()| typed))
        } else {
            Ok(Vec::new())
        }
    };
    let passed = [destination("to")?, destination("unwind")?];
    parse_end(parser, state, &callee, &passed)
}

fn print_invoke(printer: &mut OpPrinter<'_>, op: Invoke<'_>) {
    print_enum_unless(printer, *op, "CConv", "ccc");
    print_callee(printer, *op);
    for (index, keyword) in [" to ", " unwind "].into_iter().enumerate() {
        printer.text(keyword);
        printer.successor_with_operands(op.successor(index), ods::operand_group(*op, index + 1));
    }
    print_end(printer, *op);
}
