//! The syntax of TOSA's control flow and variables, and of the ops whose enums are written bare.

use ir::{DYNAMIC, Dense, Int};
use ods::{Class, Defined};

use crate::syntax::{loops, prelude::*};
use crate::views::tosa::*;

const WITH_ENUMS: [&str; 13] = [
    ApplyScale::NAME,
    ArgMax::NAME,
    CastFromBlockScaled::NAME,
    CastToBlockScaled::NAME,
    Clamp::NAME,
    MatmulTBlockScaled::NAME,
    MaxPool2d::NAME,
    Maximum::NAME,
    Minimum::NAME,
    ReduceMax::NAME,
    ReduceMin::NAME,
    Rescale::NAME,
    Resize::NAME,
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&WITH_ENUMS, parse_with_enums, print_with_enums);
    hooks.op(&[While::NAME], loops::parse_while, loops::print_while);
    syntax!(hooks, If, parse_if, print_if);
    hooks.directive("tosa.VariableOpTypeOrInitialValue", parse_variable, print_variable);
}

/// `%a, %b {nan_mode = IGNORE} : (type, type) -> type`.
fn parse_with_enums(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let operands = Delimiter::None.collect(parser, OpParser::operand)?;
    Delimiter::OptionalBraces.each(parser, "", |parser| {
        let name = parser.keyword()?;
        parser.expect("=")?;
        let class = state.name.def().and_then(|def| def.attribute(name)).map(|attribute| &attribute.class);
        let value = match (class, parser.peek_keyword()) {
            (Some(Class::Defined(class)), Some(keyword)) => {
                let invalid = || {
                    parser
                        .error_here(format_args!("invalid {name} value: {keyword}"))
                        .one_of(crate::syntax::enum_attr_keywords(parser, class))
                };
                enum_attr(parser, class, keyword).ok_or_else(invalid).inspect(|_| parser.skip_token())?
            }
            _ => parser.attr()?,
        };
        state.attrs.set(name, value);
        Ok(())
    })?;
    parser.functional_type_into(state, &operands)
}

fn print_with_enums(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    printer.values_in(" ", op.operands(), "");
    let default = |name: &str| op.def()?.attribute(name)?.default.as_ref()?.attr();
    let shown = op.attrs().iter().filter(|(name, value)| default(name) != Some(value)).collect_vec();
    if !shown.is_empty() {
        printer.delimited(" {", shown, "}", |printer, (name, value)| {
            write!(printer, "{name} = ");
            match enum_keyword(value).filter(|_| op.def().is_some_and(|def| def.is_inherent(*name))) {
                Some(keyword) => printer.text(&keyword),
                None => printer.attr(value),
            }
        });
    }
    printer.text(" : ");
    printer.functional_type(op.operand_types(), op.result_types());
}

fn parse_if(parser: &mut OpParser<'_>, state: &mut OpState) -> Parse {
    let condition = parser.operand()?;
    let has_inputs = parser.at("(");
    let (_, inputs) = parser.optional_assignment_list()?;
    state.add_operand(condition, parser.colon_type()?);
    if has_inputs {
        loops::parse_assigned_types(parser, state, &inputs, |_| Ok(()))?;
    } else {
        state.result_types.extend(parser.optional_arrow_type_list()?);
    }
    parser.region_into(state, &[])?;
    let otherwise = if parser.eat_keyword("else") { parser.region(&[])? } else { parser.empty_region() };
    state.regions.push(otherwise);
    parser.attrs_into(state)
}

fn print_if(printer: &mut OpPrinter<'_>, op: If<'_>) {
    printer.value_after(" ", op.condition());
    printer.assignments(" ", entry_arguments(op.then_graph()), op.input_list());
    printer.type_after(" : ", op.condition().ty());
    if !op.input_list().is_empty() {
        printer.types_in(" (", op.input_list().types(), ")");
    }
    printer.arrow_type_list(op.result_types());
    loops::print_branches(printer, *op, RegionStyle::FULL);
    printer.attr_dict(*op, &[]);
}

/// `= value` or `: type`. The shape is stored with -1 for a dynamic size.
fn parse_variable(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let ty = if parser.eat("=") {
        let value = parser.attr()?;
        let ty = value.ty().ok_or_else(|| parser.error_here("expected Typed attr"))?;
        parsed.set_attr(2, value);
        ty
    } else {
        parser.colon_type()?
    };
    let shape = ty.shape().ok_or_else(|| {
        parser.error_here(if ty.is_shaped() { "expected ranked type" } else { "expected shaped type" })
    })?;
    let sizes = shape.iter().map(|&size| Int::new(64, if size == DYNAMIC { -1 } else { size }));
    parsed.set_attr(0, Attr::dense(Type::tensor(&[shape.len() as i64], Type::index()), Dense::from_ints(64, sizes)));
    parsed.set_attr(1, Attr::of_type(ty.element_or_self()));
    Ok(())
}

fn print_variable(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    if let Some(value) = arguments.attr(2).filter(|value| value.ty().is_some()) {
        return printer.delimited("= ", [value], "", Printer::attr);
    }
    let shape = arguments.attr(0).and_then(Attr::to_i64s).unwrap_or_default();
    let shape = shape.into_iter().map(|size| if size < 0 { DYNAMIC } else { size }).collect_vec();
    printer.types_in(": ", arguments.attr(1).and_then(Attr::as_type).map(|element| Type::tensor(&shape, element)), "");
}
