//! Loops and conditionals that several dialects spell alike.

use super::prelude::*;

/// Reads `(%a = %init, …) : (types) -> types { … } do { … } attributes {…}`.
pub(crate) fn parse_while(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let (mut arguments, operands) = parser.optional_assignment_list()?;
    parse_assigned_types(parser, state, &operands, |parser| parser.expect(":"))?;
    arguments.iter_mut().zip(&state.operands).for_each(|(argument, &(_, ty))| argument.ty = ty);
    parser.region_into(state, &arguments)?;
    parser.expect_keyword("do")?;
    parser.region_into(state, &[])?;
    parser.keyword_attrs_into(state)
}

pub(crate) fn print_while(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.assignments(" ", entry_arguments(op.region(0)), op.operands());
    printer.text(" : ");
    printer.functional_type(op.operand_types(), op.result_types());
    printer.region_after(" ", op.region(0), RegionStyle::BODY);
    printer.region_after(" do ", op.region(1), RegionStyle::FULL);
    printer.attr_dict_with_keyword(op, &[]);
}

/// Reads what `lead` reads and a function type, which gives the types of `operands` and of the results.
pub(crate) fn parse_assigned_types(
    parser: &mut OpParser<'_>,
    state: &mut OpState,
    operands: &[Operand],
    lead: fn(&mut OpParser<'_>) -> Parse,
) -> Parse {
    let start = parser.offset();
    lead(parser)?;
    let (inputs, results) = parser.function_signature()?;
    if inputs.len() != operands.len() {
        let counts = format!("expected {} got {}", operands.len(), inputs.len());
        return Err(parser.error_from(start, format_args!("expected as many input types as operands ({counts})")));
    }
    state.result_types.extend(results);
    parser.resolve(state, operands, &inputs, start)
}

/// Gives loop-carried values the types of the op's results: adds the operands and returns the arguments.
pub(crate) fn carry(
    parser: &OpParser<'_>,
    state: &mut OpState,
    (arguments, operands): (Vec<Argument>, Vec<Operand>),
) -> Parse<Vec<Argument>> {
    if operands.len() != state.result_types.len() {
        return Err(
            parser.error(state.name_span.clone(), "mismatch in number of loop-carried values and defined values")
        );
    }
    state.operands.extend(operands.into_iter().zip(state.result_types.iter().copied()));
    Ok(arguments.into_iter().zip(&state.result_types).map(|(argument, &ty)| Argument { ty, ..argument }).collect())
}

/// Reads `iter_args(%a = %init, …) -> (types)` if it is next, and adds the results. See [`carry`].
pub(crate) fn parse_carried(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse<(Vec<Argument>, Vec<Operand>)> {
    if !parser.eat_keyword("iter_args") {
        return Ok(Default::default());
    }
    let assignments = parser.assignment_list()?;
    state.result_types.extend(parser.arrow_type_list()?);
    Ok(assignments)
}

/// Reads `{ … } else { … } {attributes}`, where the second region and each `terminator` may be left out.
pub(crate) fn parse_branches(parser: &mut OpParser<'_>, state: &mut OpState, terminator: &str) -> Parse {
    parser.body_into(state, &[], terminator)?;
    if parser.eat_keyword("else") {
        parser.body_into(state, &[], terminator)?;
    } else {
        state.regions.push(parser.empty_region());
    }
    parser.attrs_into(state)
}

/// Writes ` { … } else { … }`.
pub(crate) fn print_branches(printer: &mut OpPrinter<'_>, op: Op<'_>, style: RegionStyle) {
    printer.region_after(" ", op.region(0), style);
    if !op.region(1).is_empty() {
        printer.region_after(" else ", op.region(1), style);
    }
}

/// Writes ` -> (types)`, unless the op has no results.
pub(crate) fn print_result_types(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if !op.results().is_empty() {
        printer.types_in(" -> (", op.result_types(), ")");
    }
}

/// Reads `-> types { … } {attributes}`, where the types and `terminator` may be left out.
pub(crate) fn parse_scope(parser: &mut OpParser<'_>, state: &mut OpState, terminator: &str) -> Parse {
    state.result_types.extend(parser.optional_arrow_type_list()?);
    parser.body_into(state, &[], terminator)?;
    parser.attrs_into(state)
}

pub(crate) fn print_scope(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    print_result_types(printer, op);
    printer.region_after(" ", op.region(0), body_style(!op.results().is_empty()));
    printer.attr_dict(op, &[]);
}

/// Reads `%i = %lower to %upper step %step`.
pub(crate) fn parse_range(parser: &mut OpParser<'_>) -> Parse<(Argument, [Operand; 3])> {
    let induction = Argument::new(parser.argument_name()?, Type::index());
    let mut bound = |lead| parser.expect_literal(lead).and_then(|()| parser.operand());
    Ok((induction, [bound("=")?, bound("to")?, bound("step")?]))
}

/// Writes the range of a loop whose first three operands give it.
pub(crate) fn print_range(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", entry_arguments(op.region(0)).take(1), "");
    for (lead, bound) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        printer.value_after(lead, bound);
    }
}

/// Writes the type of a loop's range unless that is `index`, and the body.
pub(crate) fn print_range_body(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    if let Some(ty) = entry_arguments(op.region(0)).map(Value::ty).next().filter(|ty| !ty.is_index()) {
        printer.type_after("  : ", ty);
    }
    printer.region_after(" ", op.region(0), body_style(!op.results().is_empty()));
}
