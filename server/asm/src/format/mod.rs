//! The custom syntax of ops: declarative formats, and the hooks for what they leave to code.

mod assemble;
mod compile;
mod hooks;
mod parsed;
mod print;
mod program;
mod read;
mod template;
pub(crate) mod text;
mod typing;

use ir::Op;
use ods::{Defined, OpDef, Syntax};

pub(crate) use hooks::OpHooks;
pub use parsed::Parsed;
pub use print::Arguments;
use program::Program;
pub use template::{generic_template, template};

use crate::{OpParser, OpPrinter, OpState, Parse, hooks::installed};

/// How one kind of op is read and printed.
enum Form {
    /// It has no custom form.
    Generic,
    /// It has one, which is left to code that is not there.
    Unknown,
    HandWritten(hooks::OpSyntax),
    Declared(Program),
}

/// What is worked out once for each definition.
pub(crate) struct Compiled {
    form: Form,
    pub names: Option<hooks::NamesFn>,
    pub derived_attr: Option<hooks::DerivedAttrFn>,
}

impl Compiled {
    pub fn of(def: &'static OpDef) -> &'static Compiled {
        def.format_slot.get_or_init(|| {
            let hooks = &installed().ops;
            let form = match (hooks.syntax_for(def), &def.syntax) {
                (Some(syntax), _) => Form::HandWritten(syntax),
                (None, Syntax::None) => Form::Generic,
                (None, Syntax::HandWritten) => Form::Unknown,
                (None, Syntax::Format(text)) => compile::compile(def, text).map_or(Form::Unknown, Form::Declared),
            };
            Compiled { form, names: hooks.names_for(def), derived_attr: hooks.derived_attr_for(def) }
        })
    }
}

/// Whether [`parse`] can judge the op's custom form. If not, it has to be read leniently.
pub fn can_parse(def: &'static OpDef) -> bool {
    !matches!(Compiled::of(def).form, Form::Unknown)
}

/// Whether the op has a custom form that can be printed.
pub fn has_custom_form(def: &'static OpDef) -> bool {
    matches!(Compiled::of(def).form, Form::HandWritten(_) | Form::Declared(_))
}

/// Reads what follows an op's name, and adds the default attributes.
pub(crate) fn parse(parser: &mut OpParser<'_>, def: &'static OpDef, state: &mut OpState) -> Parse {
    match &Compiled::of(def).form {
        Form::Declared(program) => {
            read::read(parser, def, program, state).map(|()| def.populate_defaults(&mut state.attrs))
        }
        Form::HandWritten(syntax) => (syntax.parse)(parser, state).map(|()| {
            def.populate_defaults(&mut state.attrs);
            drop_misfits(def, state);
        }),
        Form::Generic | Form::Unknown => Err(parser.error(state.name_span.clone(), "has no custom assembly form")),
    }
}

/// Whether [`print`] can be trusted with this op. Hand-written printers count on the parts that it declares.
pub(crate) fn is_printable(op: Op<'_>) -> bool {
    op.def().is_some_and(|def| match Compiled::of(def).form {
        Form::HandWritten(_) => ods::is_well_formed(op),
        Form::Declared(_) => op.is_whole(),
        Form::Generic | Form::Unknown => false,
    })
}

/// After hand-written syntax, MLIR forgets an inherent attribute that is of the wrong class, and its default too.
fn drop_misfits(def: &OpDef, state: &mut OpState) {
    let is_misfit = |(name, value): &(ir::Name, ir::Attr)| {
        def.attributes.iter().any(|attribute| attribute.name == *name && !attribute.class.admits_attr(value))
    };
    if state.attrs.iter().any(is_misfit) {
        state.attrs = std::mem::take(&mut state.attrs).into_iter().filter(|entry| !is_misfit(entry)).collect();
    }
}

/// Prints what follows the name of an op that [`has_custom_form`].
pub(crate) fn print(printer: &mut OpPrinter<'_>, op: Op<'_>) {
    let Some(def) = op.def() else { return };
    match &Compiled::of(def).form {
        Form::Declared(program) => print::print(printer, op, def, program),
        Form::HandWritten(syntax) => (syntax.print)(printer, op),
        Form::Generic | Form::Unknown => {}
    }
}
