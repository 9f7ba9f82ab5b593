//! The syntax of the LLVM dialect.

mod attrs;
mod calls;
mod globals;
mod instructions;
mod types;

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    attrs::register(hooks);
    calls::register(hooks);
    globals::register(hooks);
    instructions::register(hooks);
    types::register(hooks);
}

/// Sets `attribute` to the case of the enum attribute `class` that is next, or else to `default`.
fn parse_enum_or(parser: &mut OpParser<'_>, state: &mut OpState, attribute: &str, class: &str, default: &str) {
    let value = parser.optional_enum_attr(class).or_else(|| enum_attr(parser, class, default));
    state.attrs.extend(value.map(|value| (attribute, value)));
}

/// Writes a space and the keyword of an enum attribute, unless it is `default`.
fn print_enum_unless(printer: &mut OpPrinter<'_>, op: Op<'_>, attribute: &str, default: &str) {
    if let Some(keyword) = op.attr(attribute).and_then(enum_keyword).filter(|keyword| keyword != default) {
        write!(printer, " {keyword}");
    }
}

/// Writes an op's attributes except `elided`, and except empty fast-math flags.
fn print_attrs(printer: &mut OpPrinter<'_>, op: Op<'_>, elided: &[&str]) {
    let has_no_flags = op.attr("fastmathFlags").and_then(Attr::as_enum) == Some(0);
    printer.attr_dict(op, &[elided, has_no_flags.then_some("fastmathFlags").as_slice()].concat());
}
