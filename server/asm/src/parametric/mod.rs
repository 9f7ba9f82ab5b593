//! The syntax of dialects' types and attributes: by their declarative format, or by hand.

mod format;
mod parameter;
mod read;
mod write;

use std::borrow::Cow;

use format::Format;
use ir::{Attr, AttrKind, Attrs, Parametric, Type, TypeKind};
use ods::{ParameterKind, ParametricDef, Syntax};
use rustc_hash::FxHashMap;

use crate::hooks::installed;
use crate::{Hooks, Parse, Parser, Printer};

/// Reads what follows the mnemonic, and returns the parameters.
pub type ParseBody = fn(&mut Parser<'_>) -> Parse<Attrs>;
/// Writes what follows the mnemonic.
pub type PrintBody = fn(&mut Printer, &Parametric);
/// Reads a `custom<>` directive into its arguments, of which only `ref(…)` ones are set beforehand.
pub type ParseParameters = fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Parse;
/// Writes a `custom<>` directive.
pub type PrintParameters = fn(&mut Printer, &[Option<Attr>]);
/// Reads one parameter.
pub type ParseParameter = fn(&mut Parser<'_>) -> Parse<Attr>;
/// Writes one parameter.
pub type PrintParameter = fn(&mut Printer, &Attr);
/// The name of the alias that the printer makes for an attribute, if any.
pub type AliasName = fn(&Parametric) -> Option<Cow<'static, str>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Type,
    Attr,
}

#[derive(Default)]
pub(crate) struct ParametricHooks {
    bodies: FxHashMap<(Sort, &'static str), (ParseBody, PrintBody)>,
    directives: FxHashMap<&'static str, (ParseParameters, PrintParameters)>,
    parameters: FxHashMap<&'static str, (ParseParameter, PrintParameter)>,
    attr_aliases: FxHashMap<&'static str, AliasName>,
    unknown_types: FxHashMap<&'static str, &'static str>,
}

/// How one definition is read and printed.
enum Plan {
    Format(Format),
    Hook(ParseBody, PrintBody),
    /// Some of it is code that has no hook.
    Unknown,
}

impl Hooks {
    /// Gives the syntax of the type called `name`, such as `llvm.struct`.
    pub fn type_syntax(&mut self, name: &'static str, parse: ParseBody, print: PrintBody) {
        self.parametric.bodies.insert((Sort::Type, name), (parse, print));
    }

    /// Gives the syntax of the attribute called `name`.
    pub fn attr_syntax(&mut self, name: &'static str, parse: ParseBody, print: PrintBody) {
        self.parametric.bodies.insert((Sort::Attr, name), (parse, print));
    }

    /// Gives a `custom<>` directive of the formats of types and attributes. `name` is `dialect.Directive`, or
    /// `Directive` alone to serve every dialect.
    pub fn parameter_directive(&mut self, name: &'static str, parse: ParseParameters, print: PrintParameters) {
        self.parametric.directives.insert(name, (parse, print));
    }

    /// Gives the syntax of one parameter, named `dialect.mnemonic.parameter`, or of all parameters of a class.
    pub fn parameter_syntax(&mut self, name: &'static str, parse: ParseParameter, print: PrintParameter) {
        self.parametric.parameters.insert(name, (parse, print));
    }

    /// Says which attributes of a dialect are printed through aliases.
    pub fn attr_aliases(&mut self, dialect: &'static str, name: AliasName) {
        self.parametric.attr_aliases.insert(dialect, name);
    }

    /// Gives the words that precede the mnemonic in a dialect's own message about a type it does not have.
    pub fn unknown_type_message(&mut self, dialect: &'static str, message: &'static str) {
        self.parametric.unknown_types.insert(dialect, message);
    }
}

impl Sort {
    pub fn noun(self) -> &'static str {
        if self == Self::Type { "type" } else { "attribute" }
    }
}

/// Reads and verifies what follows the mnemonic; `None` if the syntax is not known. Errors of the whole begin at
/// `start`, and `ty` is the type of an attribute. A type is returned as a type attribute.
pub(crate) fn parse(
    parser: &mut Parser<'_>,
    sort: Sort,
    def: &'static ParametricDef,
    start: usize,
    ty: Option<Type>,
) -> Parse<Option<Attr>> {
    parser.attr_type = ty;
    let plan = plan(sort, def);
    let mut params = match plan {
        Plan::Format(format) => read::parameters(parser, def, format)?,
        Plan::Hook(parse, _) => parse(parser)?,
        Plan::Unknown => return Ok(None),
    };
    for parameter in &def.parameters {
        let implied = match parameter.kind {
            ParameterKind::SelfType => Some(Attr::of_type(ty.unwrap_or_else(Type::none))),
            _ if matches!(plan, Plan::Hook(..)) => None,
            _ => parameter.default.as_ref().and_then(|default| default.attr().cloned()),
        };
        if let Some(value) = implied.filter(|_| !params.contains(&parameter.name)) {
            params.set(parameter.name, value);
        }
    }
    let instance = Parametric::new(def.info(), params);
    let verified = match sort {
        Sort::Type => {
            let ty = Type::new(TypeKind::Dialect(instance));
            ods::verify_type(ty).map(|()| Attr::of_type(ty))
        }
        Sort::Attr => {
            let attr = Attr::new(AttrKind::Dialect(instance));
            ods::verify_attr(&attr).map(|()| attr)
        }
    };
    verified.map(Some).map_err(|failure| parser.locate(start, failure))
}

/// Writes `!dialect.mnemonic<…>`, or `!dialect<…>` where that could not be read back.
pub(crate) fn print(printer: &mut Printer, sort: Sort, instance: &Parametric) {
    let (dialect, mnemonic) = instance.name().split_once('.').unwrap_or_default();
    printer.text(if sort == Sort::Type { "!" } else { "#" });
    printer.text(dialect);
    let start = printer.position();
    printer.text(mnemonic);
    print_body(printer, sort, instance);
    let body = printer.take_from(start);
    if has_pretty_form(&body) { write!(printer, ".{body}") } else { write!(printer, "<{body}>") }
}

/// Writes what follows the mnemonic.
pub(crate) fn print_body(printer: &mut Printer, sort: Sort, instance: &Parametric) {
    let Some(def) = ods::parametric_def(instance.info()) else { return };
    match plan(sort, def) {
        Plan::Format(format) => write::pieces(printer, def, instance, format),
        Plan::Hook(_, print) => print(printer, instance),
        Plan::Unknown => printer.delimited("<", instance.params(), ">", |printer, (_, value)| printer.attr(value)),
    }
}

/// Whether a symbol with this mnemonic and these parameters can be written `dialect.body`.
pub(crate) fn has_pretty_form(body: &str) -> bool {
    let rest = body.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '.' || next == '_');
    body.starts_with(|first: char| first.is_ascii_alphabetic())
        && (rest.is_empty() || (rest.starts_with('<') && rest.ends_with('>')))
}

/// The tensor with the `shape` and `elementType` of a dialect's shaped type; any other type as it is.
pub fn tensor_like(ty: Type) -> Type {
    let parts = |own: &Parametric| Some(Type::tensor(&own.param("shape")?.to_i64s()?, own.type_param("elementType")?));
    ty.as_dialect().and_then(parts).unwrap_or(ty)
}

/// The type that is written after an attribute.
pub(crate) fn self_type(instance: &Parametric) -> Option<Type> {
    let parameters = &ods::parametric_def(instance.info())?.parameters;
    match parameters.iter().find(|parameter| parameter.kind == ParameterKind::SelfType) {
        Some(parameter) => instance.type_param(&parameter.name),
        // Hand-written syntax may keep a type that the definition does not declare.
        None => instance.type_param("type").filter(|_| parameters.iter().all(|parameter| parameter.name != "type")),
    }
}

pub(crate) fn alias_name(sort: Sort, instance: &Parametric) -> Option<Cow<'static, str>> {
    let def = ods::parametric_def(instance.info())?;
    if def.mnemonic_alias {
        return Some(def.mnemonic().into());
    }
    installed().parametric.attr_aliases.get(def.dialect()).filter(|_| sort == Sort::Attr)?(instance)
}

pub(crate) fn unknown_type_message(dialect: &str, mnemonic: &str) -> String {
    match installed().parametric.unknown_types.get(dialect) {
        Some(message) => format!("{message}{mnemonic}"),
        None => format!("unknown  type `{mnemonic}` in dialect `{dialect}`"),
    }
}

fn plan(sort: Sort, def: &'static ParametricDef) -> &'static Plan {
    def.format_slot.get_or_init(|| match (installed().parametric.bodies.get(&(sort, def.name.as_str())), &def.syntax) {
        (Some(&(parse, print)), _) => Plan::Hook(parse, print),
        (None, Syntax::None) => Plan::Format(Vec::new()),
        (None, Syntax::Format(text)) => format::compile(def, text).map_or(Plan::Unknown, Plan::Format),
        (None, Syntax::HandWritten) => Plan::Unknown,
    })
}
