//! For the dialects without views, whose rules mostly span families of ops: parts by their declared names.

use ir::Parametric;
use ods::{Defined, EnumDef, Part, Spelling};

use super::*;

/// Registers checks for the ops of one dialect, given as names without the prefix, separated by spaces.
pub(crate) struct Rules<'h>(pub &'h mut Hooks, pub &'static str);

/// A pointer rather than a closure type, so that registering is compiled once and not for each of hundreds of rules.
type Check = fn(Op<'_>) -> Checked;

/// Reads an op by the names in its definition. What it does not have reads as empty.
pub(crate) trait Named<'a> {
    /// An operand group or a result group.
    fn group(self, name: &str) -> Values<'a>;
    /// Whether the attribute is there, whatever its kind and value.
    fn flag(self, name: &str) -> bool;
    fn number(self, name: &str) -> Option<i64>;
    fn numbers(self, name: &str) -> Vec<i64>;
    fn items(self, name: &str) -> &'a [Attr];
    fn text(self, name: &str) -> Option<&'a str>;
    /// The keywords of an enum attribute: its case, or the cases in a set.
    fn cases(self, name: &str) -> Vec<&'static str>;

    /// The first value of a group.
    fn one(self, name: &str) -> Option<Value<'a>>
    where
        Self: Sized,
    {
        self.group(name).first()
    }

    /// The keyword of an enum attribute, or nothing.
    fn case(self, name: &str) -> &'static str
    where
        Self: Sized,
    {
        self.cases(name).first().copied().unwrap_or("")
    }
}

impl Rules<'_> {
    pub(crate) fn ops(&mut self, names: &str, check: Check) {
        self.0.staged(Stage::Op, &full_names(self.1, names), check);
    }

    pub(crate) fn regions(&mut self, names: &str, check: Check) {
        self.0.staged(Stage::Regions, &full_names(self.1, names), check);
    }

    pub(crate) fn symbols(&mut self, names: &str, check: Check) {
        self.0.staged(Stage::Symbols, &full_names(self.1, names), check);
    }

    /// Requires a condition of ops, and says `message` where it fails.
    pub(crate) fn require(&mut self, names: &str, message: &'static str, holds: fn(Op<'_>) -> bool) {
        self.0.ops(&full_names(self.1, names), move |op| if holds(op) { Ok(()) } else { Err(op.error(message)) });
    }

    /// As [`Self::require`], without the op's name in front of the message.
    pub(crate) fn require_plain(&mut self, names: &str, message: &'static str, holds: fn(Op<'_>) -> bool) {
        self.0.ops(&full_names(self.1, names), move |op| if holds(op) { Ok(()) } else { Err(op.plain_error(message)) });
    }
}

fn full_names(dialect: &str, names: &str) -> Vec<&'static str> {
    names.split_whitespace().map(|name| &*[dialect, ".", name].concat().leak()).collect()
}

impl<'a> Named<'a> for Op<'a> {
    fn group(self, name: &str) -> Values<'a> {
        match self.def().and_then(|def| def.part(name)) {
            Some(Part::Operand(group)) => ods::operand_group(self, group),
            Some(Part::Result(group)) => ods::result_group(self, group),
            _ => self.operands().slice(0..0),
        }
    }

    fn flag(self, name: &str) -> bool {
        self.attrs().contains(name)
    }

    fn number(self, name: &str) -> Option<i64> {
        ods::attr_or_default(self, name)?.as_i64()
    }

    fn numbers(self, name: &str) -> Vec<i64> {
        ods::attr_or_default(self, name).and_then(Attr::to_i64s).unwrap_or_default()
    }

    fn items(self, name: &str) -> &'a [Attr] {
        self.attr(name).and_then(Attr::as_array).unwrap_or_default()
    }

    fn text(self, name: &str) -> Option<&'a str> {
        self.attr(name).and_then(|attr| attr.as_str().or(attr.as_flat_symbol()))
    }

    fn cases(self, name: &str) -> Vec<&'static str> {
        let Some(attr) = ods::attr_or_default(self, name) else { return Vec::new() };
        match self.def().and_then(|def| def.attribute(name)).map(|attribute| &attribute.spelling) {
            Some(Spelling::Enum(def)) => keywords(def, attr),
            _ => cases(attr),
        }
    }
}

/// The keywords of a dialect's enum attribute.
pub(crate) fn cases(attr: &Attr) -> Vec<&'static str> {
    let def = attr.as_dialect().and_then(|own| ods::parametric_def(own.info())?.wrapped_enum());
    def.map_or_else(Vec::new, |def| keywords(def, attr))
}

/// The keyword of a parameter that holds a value of a dialect's enum, or nothing.
pub(crate) fn parameter_case(owner: &Parametric, parameter: &str, class: &str) -> &'static str {
    let def = ods::Registry::builtin().dialect(owner.dialect()).and_then(|dialect| dialect.enum_def(class));
    def.zip(owner.param(parameter)).and_then(|(def, value)| keywords(def, value).pop()).unwrap_or("")
}

fn keywords(def: &'static EnumDef, attr: &Attr) -> Vec<&'static str> {
    let Some(value) = attr.as_enum().map(|value| value as u64) else { return Vec::new() };
    let has = |case: u64| if def.bits.is_some() { case.count_ones() == 1 && value & case != 0 } else { case == value };
    def.cases.iter().filter(|case| has(case.value)).map(|case| case.keyword.as_str()).collect()
}

/// Whether a word is one of several that are separated by spaces.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

/// Whether an op has one of these full names, which are separated by spaces.
pub(crate) fn is_op(op: Op<'_>, names: &str) -> bool {
    is_among(op.name().as_str(), names)
}

/// Whether an op declares a trait, or has no definition that could tell.
pub(crate) fn may_have_trait(op: Op<'_>, name: &str) -> bool {
    op.def().is_none_or(|def| def.has_trait(name))
}

/// Whether `test` accepts the op that defines a value, or that op is not known.
pub(crate) fn may_come_from<'a>(value: Value<'a>, test: impl FnOnce(Op<'a>) -> bool) -> bool {
    value.is_placeholder() || value.defining_op().is_some_and(test)
}

/// The last ops of those blocks of a region that are terminators of this name.
pub(crate) fn exits<'a>(region: ir::Region<'a>, name: &'static str) -> impl Iterator<Item = Op<'a>> {
    region.blocks().filter_map(|block| block.last_op()).filter(move |last| last.name() == name)
}
