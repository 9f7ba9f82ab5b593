//! Definitions of ops.

use ir::{Attrs, Name};
use serde::{Deserialize, Serialize};

use super::{Class, Constraint, Docs, EnumDef, Literal, Slot, Syntax, is_default};
use crate::Term;

/// Everything that an op declares.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: String,
    /// The class name without a namespace, such as `AddIOp`.
    pub class: String,
    #[serde(skip_serializing_if = "is_default")]
    pub operands: Vec<ValueDef>,
    #[serde(skip_serializing_if = "is_default")]
    pub results: Vec<ValueDef>,
    /// Inherent attributes and properties in declaration order, without the segment sizes.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<AttributeDef>,
    #[serde(skip_serializing_if = "is_default")]
    pub regions: Vec<RegionDef>,
    #[serde(skip_serializing_if = "is_default")]
    pub successors: Vec<SuccessorDef>,
    #[serde(skip_serializing_if = "is_default")]
    pub operand_segments: Segments,
    #[serde(skip_serializing_if = "is_default")]
    pub result_segments: Segments,
    /// Traits and interfaces in declaration order.
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Vec<Trait>,
    /// Conditions on the whole op, in declaration order.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<Constraint>,
    /// Which types follow from which, for formats that leave them out and for inference.
    #[serde(skip_serializing_if = "is_default")]
    pub relations: Vec<TypeRelation>,
    /// The type of each result, if all follow from the declaration.
    #[serde(skip_serializing_if = "is_default")]
    pub inferred_results: Vec<Term>,
    /// Declared memory effects. An op with `MemoryEffectOpInterface` and `None` computes them in code.
    #[serde(skip_serializing_if = "is_default")]
    pub effects: Option<Vec<Effect>>,
    #[serde(skip_serializing_if = "is_default")]
    pub syntax: Syntax,
    /// The dialect whose prefix ops inside this op's regions may leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub default_dialect: Option<String>,
    /// The name that the printer gives each result group, where the definition shows it. Empty means numbered.
    #[serde(skip_serializing_if = "is_default")]
    pub result_names: Vec<String>,
    /// Whether the definition announces a verifier in code.
    #[serde(skip_serializing_if = "is_default")]
    pub has_verifier: bool,
    #[serde(skip)]
    pub docs: Docs,
    /// For the reader and printer.
    #[serde(skip)]
    pub format_slot: Slot,
    /// For the verifier.
    #[serde(skip)]
    pub verify_slot: Slot,
    /// For the rewriter.
    #[serde(skip)]
    pub rewrite_slot: Slot,
    /// Whether its operands, results, attributes and regions are those that hand-written code expects of this name.
    #[serde(skip)]
    pub familiar: bool,
    #[serde(skip)]
    pub(crate) name_slot: std::sync::OnceLock<Name>,
}

/// A named group of operands or results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueDef {
    /// Empty for an unnamed group.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub arity: Arity,
    /// What the type of each value must satisfy.
    pub constraint: Constraint,
    /// The one type that the constraint allows, which formats need not spell.
    #[serde(skip_serializing_if = "is_default")]
    pub buildable: Option<Literal>,
    /// The class as which `type($x)` is parsed and printed.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Class,
}

/// How many values a group holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Arity {
    #[default]
    One,
    Optional,
    Variadic,
    /// A list of lists, whose lengths are in the dense `i32` array attribute of this name.
    Nested(#[serde(with = "crate::table::name")] Name),
}

/// How a flat list of values is divided among several variable groups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Segments {
    /// The variable groups, if any, are equally long.
    #[default]
    Even,
    /// By `operandSegmentSizes` or `resultSegmentSizes`.
    Sized,
}

/// An inherent attribute or a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttributeDef {
    #[serde(with = "crate::table::name")]
    pub name: Name,
    pub constraint: Constraint,
    /// The class that stores it. Another is refused as soon as it is read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: Class,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spelling: Spelling,
    /// Whether the op is valid without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// The value that it has when not written, and which formats do not print.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Literal>,
    /// Whether `default` is stored on an op that lacks the attribute, and so shows in the generic form.
    #[serde(default, skip_serializing_if = "is_default")]
    pub populated: bool,
    /// Whether it is a native property, which `attr-dict` never holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_property: bool,
    /// The keyword of an enum property that formats spell `keyword<cases>`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keyword: Option<String>,
}

/// How `$attribute` is spelled in a format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Spelling {
    /// As any attribute is.
    #[default]
    Full,
    /// A unit attribute, which as the anchor of an optional group is not spelled at all.
    Unit,
    /// An attribute of this type, without its `: type`. Plain strings have the type `none`.
    Typed(Literal),
    /// A string attribute, as `@name`.
    SymbolName,
    /// A signless integer attribute of the enum's width, as a keyword or string.
    Enum(EnumDef),
    /// The dialect attribute of this name, without its `#dialect.mnemonic` prefix.
    Stripped(String),
    /// A dense array of this element type, as `[1, 2]`.
    DenseArray(Literal),
}

/// A region, or a variable number of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RegionDef {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub constraint: Constraint,
}

/// A successor, or a variable number of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuccessorDef {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub variadic: bool,
}

/// A trait or interface.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trait {
    /// The class name without a namespace: `IsTerminator`, `HasParent`, `LoopLikeOpInterface`.
    pub name: String,
    /// Its parameters. The class of a known op is replaced by its name, which has a dot in it.
    #[serde(skip_serializing_if = "is_default")]
    pub arguments: Vec<String>,
    /// Whether it is verified before the constraints on operands, results and attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub structural: bool,
}

/// Something of an op that has a type, by its position in the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    Operand(usize),
    Result(usize),
    Attribute(usize),
}

/// A rule by which one type follows from another. `SameOperandsAndResultType` and `SameTypeOperands` are traits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TypeRelation {
    /// `AllTypesMatch`.
    Same(Vec<Part>),
    /// `TypesMatchWith`; see [`Term::apply`].
    Derived { from: Part, to: Part, transform: Term },
}

/// A declared effect on memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub kind: EffectKind,
    /// What it acts on; `None` is anything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<Part>,
    /// The resource's class name; empty for the default resource.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resource: String,
}

/// What an effect does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EffectKind {
    Allocate,
    Free,
    Read,
    Write,
}

impl OpDef {
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// The trait or interface of this class name. It compares strings: look once, and keep the answer in a slot.
    pub fn find_trait(&self, name: &str) -> Option<&Trait> {
        self.traits.iter().find(|found| found.name == name)
    }

    /// Whether [`Self::find_trait`] finds it.
    pub fn has_trait(&self, name: &str) -> bool {
        self.find_trait(name).is_some()
    }

    /// The name of the terminator that the custom syntax may leave out.
    pub fn implicit_terminator(&self) -> Option<&str> {
        self.find_trait("SingleBlockImplicitTerminator")?
            .arguments
            .first()
            .map(String::as_str)
            .filter(|name| name.contains('.'))
    }

    /// The names of the ops that may be its parent; empty if any may.
    pub fn parents(&self) -> &[String] {
        self.find_trait("HasParent").map_or(&[], |found| &found.arguments)
    }

    /// Whether result types follow from operands and attributes; see [`crate::infer_result_types`].
    pub fn infers_results(&self) -> bool {
        self.has_trait("InferTypeOpInterface")
    }

    /// Adds the defaults that MLIR stores on every op.
    pub fn populate_defaults(&self, attrs: &mut Attrs) {
        for attribute in self.attributes.iter().filter(|attribute| attribute.populated) {
            if !attrs.contains(&attribute.name)
                && let Some(value) = attribute.default.as_ref().and_then(Literal::attr)
            {
                attrs.set(attribute.name, value.clone());
            }
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&AttributeDef> {
        self.attributes.iter().find(|attribute| attribute.name.as_str() == name)
    }

    /// The operand group, result group or attribute of this name.
    pub fn part(&self, name: &str) -> Option<Part> {
        let position = |groups: &[ValueDef]| groups.iter().position(|group| group.name == name);
        let attribute = || self.attributes.iter().position(|attribute| attribute.name.as_str() == name);
        (position(&self.operands).map(Part::Operand))
            .or_else(|| position(&self.results).map(Part::Result))
            .or_else(|| attribute().map(Part::Attribute))
    }

    /// Whether an attribute of this name belongs to the op, and so is printed in `<{...}>`.
    pub fn is_inherent(&self, name: Name) -> bool {
        self.attributes.iter().any(|attribute| attribute.name == name)
            || (self.operand_segments == Segments::Sized && name.as_str() == OPERAND_SEGMENT_SIZES)
            || (self.result_segments == Segments::Sized && name.as_str() == RESULT_SEGMENT_SIZES)
    }
}

/// The attribute that divides the operands of an op with [`Segments::Sized`].
pub const OPERAND_SEGMENT_SIZES: &str = "operandSegmentSizes";
/// The attribute that divides the results of an op with [`Segments::Sized`].
pub const RESULT_SEGMENT_SIZES: &str = "resultSegmentSizes";

impl AttributeDef {
    /// What the generic form shows of a native property that may be missing: a flag is `false` then, and an option is
    /// a list of at most one element. `None` for anything else, which shows as it is stored.
    pub fn generic_form(&self, stored: Option<&ir::Attr>) -> Option<ir::Attr> {
        match self.spelling {
            _ if !self.is_property || !self.optional || self.default.is_some() => None,
            Spelling::Unit => Some(stored.cloned().unwrap_or_else(|| ir::Attr::bool(false))),
            _ => Some(ir::Attr::array(stored.cloned())),
        }
    }

    /// The reverse of [`Self::generic_form`].
    pub fn stored_form<'a>(&self, written: &'a ir::Attr) -> Option<&'a ir::Attr> {
        match (self.generic_form(None), written.as_array()) {
            (Some(missing), _) if missing == *written => None,
            (Some(_), Some([only])) => Some(only),
            _ => Some(written),
        }
    }
}

impl ValueDef {
    /// Whether the group holds anything but exactly one value.
    pub fn is_variable(&self) -> bool {
        self.arity != Arity::One
    }
}
