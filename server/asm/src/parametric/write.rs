//! Prints parameters by a compiled format.

use ir::{Attr, Parametric};
use ods::{ParameterDef, ParameterKind, ParametricDef};

use super::format::{Custom, Piece};
use crate::Printer;

pub(super) fn pieces(printer: &mut Printer, def: &ParametricDef, instance: &Parametric, format: &[Piece]) {
    for piece in format {
        match piece {
            Piece::Space => printer.text(" "),
            Piece::Newline => printer.newline(),
            Piece::Literal(literal) => printer.text(literal),
            Piece::Parameter(parameter, has_space) => {
                if let Some(value) = shown(instance, parameter.def) {
                    printer.text(if *has_space { " " } else { "" });
                    parameter.print(printer, value);
                }
            }
            Piece::List(parameters) => {
                let shown =
                    parameters.iter().filter_map(|parameter| Some((parameter, shown(instance, parameter.def)?)));
                printer.list(shown, |printer, (parameter, value)| parameter.print(printer, value));
            }
            Piece::Struct(fields, has_space) => {
                let shown = fields.iter().filter_map(|field| Some((field, shown(instance, field.0.def)?)));
                printer.text(if *has_space && shown.clone().next().is_some() { " " } else { "" });
                printer.list(shown, |printer, ((parameter, directive), value)| {
                    write!(printer, "{} = ", parameter.def.name);
                    match directive {
                        Some(directive) => custom(printer, def, instance, directive),
                        None => parameter.print(printer, value),
                    }
                });
            }
            Piece::Custom(directive) => custom(printer, def, instance, directive),
            Piece::Group { then, otherwise, anchors, is_anchor_in_then } => {
                let is_present = anchors.iter().any(|&index| shown(instance, &def.parameters[index]).is_some());
                pieces(printer, def, instance, if is_present == *is_anchor_in_then { then } else { otherwise });
            }
        }
    }
}

fn custom(printer: &mut Printer, def: &ParametricDef, instance: &Parametric, custom: &Custom) {
    let value = |index: &Option<usize>| instance.param(&def.parameters[(*index)?].name).cloned();
    (custom.print)(printer, &custom.arguments.iter().map(value).collect::<Vec<_>>());
}

/// The value of a parameter, unless it is optional and has its default.
fn shown<'a>(instance: &'a Parametric, parameter: &ParameterDef) -> Option<&'a Attr> {
    let value = instance.param(&parameter.name)?;
    let is_default = match &parameter.default {
        Some(default) => default.attr() == Some(value),
        None => matches!(parameter.kind, ParameterKind::List(_)) && value.as_array().is_some_and(<[Attr]>::is_empty),
    };
    (!parameter.optional || !is_default).then_some(value)
}
