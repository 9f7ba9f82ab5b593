//! Pieces that every kind of definition has.

use std::any::Any;
use std::sync::OnceLock;

use ir::{Attr, Type};
use serde::{Deserialize, Serialize};

use crate::{Registry, Term, term::Memo};

/// How the custom syntax of an op, type or attribute is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Syntax {
    /// An op has the generic form only; a type or attribute is its bare mnemonic.
    #[default]
    None,
    /// A declarative `assemblyFormat`.
    Format(String),
    /// The dialect parses and prints it in code.
    HandWritten,
}

/// A condition on a type or attribute, with the phrase that diagnostics quote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Constraint {
    #[serde(skip_serializing_if = "is_default")]
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub predicate: Term,
    #[serde(skip)]
    pub(crate) accepted: Memo,
}

/// Prose and position of a definition. Only dialects read from `.td` files at run time have them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Docs {
    pub summary: String,
    pub description: String,
    pub position: Option<tablegen::Position>,
}

/// A type or attribute written as MLIR text, and read on first use.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Literal {
    pub text: String,
    #[serde(skip)]
    value: OnceLock<Option<Attr>>,
}

/// Reads the text of one attribute; a type is read as a type attribute.
pub type LiteralReader = fn(&Registry, &str) -> Option<Attr>;

/// Room for one value that a higher layer derives from a definition, such as its parsed format.
#[derive(Debug, Default)]
pub struct Slot(OnceLock<Box<dyn Any + Send + Sync>>);

static READER: OnceLock<LiteralReader> = OnceLock::new();

impl Constraint {
    pub fn new(summary: impl Into<String>, predicate: Term) -> Self {
        Self { summary: summary.into(), predicate, accepted: Memo::default() }
    }
}

impl Literal {
    /// Says how literals are read. Until then, none has a value.
    pub fn install_reader(reader: LiteralReader) {
        READER.get_or_init(|| reader);
    }

    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), value: OnceLock::new() }
    }

    /// The attribute that the text spells.
    pub fn attr(&self) -> Option<&Attr> {
        self.read_with(Registry::builtin())
    }

    /// The type that the text spells.
    pub fn ty(&self) -> Option<Type> {
        self.attr()?.as_type()
    }

    pub(crate) fn read_with(&self, registry: &Registry) -> Option<&Attr> {
        let reader = READER.get()?;
        self.value.get_or_init(|| reader(registry, &self.text)).as_ref()
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Slot {
    /// The slot's value, computed on first use. Every caller must ask for the same `T`.
    pub fn get_or_init<T: Any + Send + Sync>(&self, init: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Box::new(init())).downcast_ref().expect("a slot holds values of one type")
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
