//! Definitions of a dialect's types and attributes.

use serde::{Deserialize, Serialize};

use super::{Constraint, Docs, EnumDef, Literal, Slot, Syntax, is_default};

/// The definition of a dialect's type.
pub type TypeDef = ParametricDef;
/// The definition of a dialect's attribute.
pub type AttrDef = ParametricDef;

/// A type or attribute: a mnemonic and parameters.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ParametricDef {
    /// `dialect.mnemonic`. Without a mnemonic, the class name takes its place.
    pub name: String,
    /// The class name without a namespace.
    pub class: String,
    /// The name of the TableGen record, which diagnostics about parameters quote.
    pub record: String,
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: Vec<ParameterDef>,
    #[serde(skip_serializing_if = "is_default")]
    pub syntax: Syntax,
    /// Class names of its traits and interfaces, without namespaces.
    #[serde(skip_serializing_if = "is_default")]
    pub interfaces: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_verifier: bool,
    /// Whether the printer makes an alias of it, named after the mnemonic.
    #[serde(skip_serializing_if = "is_default")]
    pub mnemonic_alias: bool,
    #[serde(skip)]
    pub docs: Docs,
    /// For the reader and printer.
    #[serde(skip)]
    pub format_slot: Slot,
    #[serde(skip)]
    pub(crate) info_slot: Slot,
}

/// One parameter of a type or attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterDef {
    #[serde(with = "crate::table::name")]
    pub name: ir::Name,
    pub kind: ParameterKind,
    /// The parameter's class as diagnostics quote it: ``which is to be a `unsigned` ``.
    pub class: String,
    /// Whether a format may leave it out. It is then `default`, or absent if there is none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Integers and enums are `i64` attributes, booleans `true` or `false`, lists arrays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Literal>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub constraint: Constraint,
    /// Whether the definition brings its own code to parse it, which `kind` only approximates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_written: bool,
}

/// What a parameter holds, which decides how it is spelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParameterKind {
    Bool,
    Integer {
        width: u32,
        signed: bool,
    },
    /// An integer of any width.
    BigInteger,
    Float,
    /// A quoted string.
    String,
    Enum(EnumDef),
    AffineMap,
    /// A type of this class.
    Type(Class),
    /// An attribute of this class.
    Attr(Class),
    /// The attribute's own type, written after it as `: type`.
    SelfType,
    /// A comma-separated list without brackets.
    List(Box<ParameterKind>),
    /// Something that only the dialect's code understands.
    Opaque,
}

/// A class of types or of attributes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Class {
    #[default]
    Any,
    /// The dialect type or attribute of this name. Formats spell it without its `!dialect.mnemonic` prefix.
    Defined(String),
    /// A builtin class or an interface, without its namespace: `VectorType`, `ArrayAttr`, `DINodeAttr`.
    Named(String),
}

impl ParametricDef {
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    pub fn mnemonic(&self) -> &str {
        self.name.split_once('.').map_or("", |(_, mnemonic)| mnemonic)
    }

    pub fn parameter(&self, name: &str) -> Option<&ParameterDef> {
        self.parameters.iter().find(|parameter| parameter.name.as_str() == name)
    }

    /// The enum that an attribute such as `#arith.fastmath<nnan>` wraps.
    pub fn wrapped_enum(&self) -> Option<&EnumDef> {
        match self.parameters.as_slice() {
            [ParameterDef { kind: ParameterKind::Enum(def), .. }] => Some(def),
            _ => None,
        }
    }

    /// Whether it has the trait or interface of this class name.
    pub fn implements(&self, interface: &str) -> bool {
        self.interfaces.iter().any(|name| name == interface)
    }
}
