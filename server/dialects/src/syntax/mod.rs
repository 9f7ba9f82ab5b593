//! Pieces of hand-written syntax that several dialects share.

pub(crate) mod function;
pub(crate) mod index_list;
pub(crate) mod loops;
pub(crate) mod named_values;
mod read;
pub(crate) mod shaped;
pub(crate) mod switch;

/// What nearly every file of hand-written syntax needs.
pub(crate) mod prelude {
    pub(crate) use asm::{
        Argument, Arguments, Delimiter, Hooks, OpParser, OpPrinter, OpState, Operand, Parse, Parsed, Parser, Printer,
        RegionStyle, separated,
    };
    pub(crate) use ir::{Attr, Attrs, Op, Parametric, Region, Type, Value, Values};
    pub(crate) use itertools::Itertools;

    pub(crate) use super::read::{ReadOp, Segmented};
    pub(crate) use super::{
        SEGMENTS, WriteOp, body_style, dialect_attr, dialect_type, elements, entry_arguments, enum_attr, enum_def,
        enum_keyword, integer_list, integers, named_values, params, result_names, set_arguments, shaped, syntax,
    };
}

use asm::{OpPrinter, Parser, RegionStyle, separated};
use ir::{Attr, AttrKind, Attrs, Parametric, Region, Type, TypeKind, Value, Values};
use ods::{EnumDef, Registry};

pub(crate) const SEGMENTS: &str = ods::OPERAND_SEGMENT_SIZES;

/// Registers the syntax of the op behind a typed view. The printer takes the view.
macro_rules! syntax {
    ($hooks:expr, $view:ident, $parse:expr, $print:expr) => {
        $hooks.op(&[$view::NAME], $parse, |printer, op| $view::cast(op).map_or((), |op| $print(printer, op)))
    };
}

/// Registers a fixed name for each result group of some ops.
macro_rules! result_names {
    ($hooks:expr, $($op:expr => $($name:literal)|+),+ $(,)?) => {$(
        $hooks.names(&[$op], |op, hints| {
            for (group, name) in [$($name),+].into_iter().enumerate() {
                if let Some(result) = ods::result_group(op, group).first() {
                    hints.value(result, name);
                }
            }
        });
    )+};
}

pub(crate) use {result_names, syntax};

pub(crate) fn register(hooks: &mut asm::Hooks) {
    index_list::register(hooks);
    switch::register(hooks);
}

/// Shorthands for printing ops.
pub(crate) trait WriteOp {
    /// Writes `before` and a value.
    fn value_after(&mut self, before: &str, value: Value<'_>);
    /// Writes `before` and a type.
    fn type_after(&mut self, before: &str, ty: Type);
    /// Writes `open`, values, and `close`.
    fn values_in<'a>(&mut self, open: &str, values: impl IntoIterator<Item = Value<'a>>, close: &str);
    /// Writes `open`, types, and `close`.
    fn types_in(&mut self, open: &str, types: impl IntoIterator<Item = Type>, close: &str);
    /// Writes `open`, `%a, %b : type, type` and `close`, unless there are no values.
    fn typed_values_in(&mut self, open: &str, values: Values<'_>, close: &str);
    /// Writes `open`, `%a : type, %b : type` and `close`.
    fn each_typed_in<'a>(&mut self, open: &str, values: impl IntoIterator<Item = Value<'a>>, close: &str);
    /// Writes `%value : type`.
    fn typed_value(&mut self, value: Value<'_>);
    /// Writes `before(%argument = %value, …)`, unless there are no values.
    fn assignments<'a>(&mut self, before: &str, arguments: impl IntoIterator<Item = Value<'a>>, values: Values<'a>);
    /// Writes `before` and a region.
    fn region_after(&mut self, before: &str, region: Region<'_>, style: RegionStyle);
}

impl WriteOp for OpPrinter<'_> {
    fn value_after(&mut self, before: &str, value: Value<'_>) {
        self.values_in(before, [value], "");
    }

    fn type_after(&mut self, before: &str, ty: Type) {
        self.types_in(before, [ty], "");
    }

    fn values_in<'a>(&mut self, open: &str, values: impl IntoIterator<Item = Value<'a>>, close: &str) {
        self.text(open);
        self.values(values);
        self.text(close);
    }

    fn types_in(&mut self, open: &str, types: impl IntoIterator<Item = Type>, close: &str) {
        self.delimited(open, types, close, asm::Printer::ty);
    }

    fn typed_values_in(&mut self, open: &str, values: Values<'_>, close: &str) {
        if !values.is_empty() {
            self.text(open);
            self.values_with_types(values);
            self.text(close);
        }
    }

    fn each_typed_in<'a>(&mut self, open: &str, values: impl IntoIterator<Item = Value<'a>>, close: &str) {
        self.text(open);
        separated(self, values, ", ", Self::typed_value);
        self.text(close);
    }

    fn typed_value(&mut self, value: Value<'_>) {
        self.values_with_types([value]);
    }

    fn assignments<'a>(&mut self, before: &str, arguments: impl IntoIterator<Item = Value<'a>>, values: Values<'a>) {
        if !values.is_empty() {
            write!(self, "{before}(");
            separated(self, arguments.into_iter().zip(values), ", ", |printer, (argument, value)| {
                printer.value(argument);
                printer.value_after(" = ", value);
            });
            self.text(")");
        }
    }

    fn region_after(&mut self, before: &str, region: Region<'_>, style: RegionStyle) {
        self.text(before);
        self.region_with(region, style);
    }
}

/// The style of a region whose arguments the op declares, and whose terminator shows if `terminators` says so.
pub(crate) fn body_style(terminators: bool) -> RegionStyle {
    RegionStyle { terminators, ..RegionStyle::BODY }
}

pub(crate) fn entry_arguments(region: Region<'_>) -> impl Iterator<Item = Value<'_>> + Clone {
    region.entry().into_iter().flat_map(|entry| entry.arguments())
}

/// The elements of an array attribute; none if it is missing.
pub(crate) fn elements(array: Option<&Attr>) -> &[Attr] {
    array.and_then(Attr::as_array).unwrap_or_default()
}

/// The integers of an array attribute, dense or not; none if it is missing.
pub(crate) fn integers(array: Option<&Attr>) -> Vec<i64> {
    array.and_then(Attr::to_i64s).unwrap_or_default()
}

/// `[1, 2]`.
pub(crate) fn integer_list(integers: impl IntoIterator<Item = i64>) -> Attr {
    Attr::array(integers.into_iter().map(Attr::i64))
}

/// The parameters of a type or attribute, from those that are there.
pub(crate) fn params<const N: usize>(entries: [(&str, Option<Attr>); N]) -> Attrs {
    entries.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Fills the arguments of a directive over parameters, from the first on.
pub(crate) fn set_arguments(arguments: &mut [Option<Attr>], values: impl IntoIterator<Item = Attr>) {
    arguments.iter_mut().zip(values).for_each(|(argument, value)| *argument = Some(value));
}

/// The dialect attribute called `name`, which the parser's definitions should have.
pub(crate) fn dialect_attr(parser: &Parser<'_>, name: &str, params: Attrs) -> Attr {
    let instance = parser.environment().registry.attr_def(name).map(|def| Parametric::new(def.info(), params));
    Attr::new(instance.map_or_else(|| AttrKind::Opaque(format!("#{name}").into(), None), AttrKind::Dialect))
}

/// The dialect type called `name`, which the parser's definitions should have.
pub(crate) fn dialect_type(parser: &Parser<'_>, name: &str, params: Attrs) -> Type {
    let instance = parser.environment().registry.type_def(name).map(|def| Parametric::new(def.info(), params));
    Type::new(instance.map_or(TypeKind::Unknown, TypeKind::Dialect))
}

/// The case `keyword` of the enum attribute called `name`, if it has such a case.
pub(crate) fn enum_attr(parser: &Parser<'_>, name: &str, keyword: &str) -> Option<Attr> {
    let def = parser.environment().registry.attr_def(name)?;
    let value = Attr::i64(def.wrapped_enum()?.parse(keyword)? as i64);
    Some(Attr::new(AttrKind::Dialect(Parametric::new(def.info(), [(def.parameters.first()?.name, value)]))))
}

/// The keywords that [`enum_attr`] takes.
pub(crate) fn enum_attr_keywords(parser: &Parser<'_>, name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let def = parser.environment().registry.attr_def(name).and_then(|def| def.wrapped_enum());
    def.into_iter().flat_map(EnumDef::keywords)
}

/// The spelling of a dialect's enum attribute.
pub(crate) fn enum_keyword(attr: &Attr) -> Option<String> {
    let instance = attr.as_dialect()?;
    ods::parametric_def(instance.info())?.wrapped_enum()?.spell(instance.params().first()?.1.as_i64()? as u64)
}

/// An enum of an upstream dialect, by its class name.
pub(crate) fn enum_def(dialect: &str, name: &str) -> &'static EnumDef {
    let def = Registry::builtin().dialect(dialect).and_then(|dialect| dialect.enum_def(name));
    def.unwrap_or_else(|| panic!("the built-in table has no enum {name} in {dialect}"))
}
