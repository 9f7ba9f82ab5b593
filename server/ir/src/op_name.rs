//! The identity of a kind of op, and the traits that every layer asks about.

use std::{
    any::Any,
    fmt,
    hash::{Hash, Hasher},
    sync::{LazyLock, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use crate::Name;

/// What all ops of one name share.
pub struct OpInfo {
    pub name: Name,
    pub traits: Traits,
    /// The definition, whose type only the layer that made it knows.
    pub definition: Option<&'static (dyn Any + Send + Sync)>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const TERMINATOR = 1 << 0;
        const NO_TERMINATOR = 1 << 1;
        const ISOLATED_FROM_ABOVE = 1 << 2;
        const SYMBOL = 1 << 3;
        const SYMBOL_TABLE = 1 << 4;
        /// Implements `FunctionOpInterface`.
        const FUNCTION = 1 << 5;
        const CONSTANT_LIKE = 1 << 6;
        const COMMUTATIVE = 1 << 7;
        /// Its regions are graph regions, where a use may precede its definition.
        const GRAPH_REGIONS = 1 << 8;
        const SINGLE_BLOCK = 1 << 9;
        const RETURN_LIKE = 1 << 10;
        const ELEMENTWISE = 1 << 11;
        const AFFINE_SCOPE = 1 << 12;
        const AUTOMATIC_ALLOCATION_SCOPE = 1 << 13;
    }
}

/// A kind of op, compared by name.
#[derive(Clone, Copy)]
pub struct OpName(&'static OpInfo);

impl OpName {
    /// Makes a kind of op that lasts as long as the process.
    pub fn new(info: OpInfo) -> OpName {
        OpName(Box::leak(Box::new(info)))
    }

    /// The kind of an op that has no definition.
    pub fn unregistered(name: &str) -> OpName {
        static KNOWN: LazyLock<Mutex<FxHashMap<Name, OpName>>> = LazyLock::new(Mutex::default);
        let name = Name::new(name);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(name).or_insert_with(|| OpName::new(OpInfo { name, traits: Traits::empty(), definition: None }))
    }

    pub fn info(self) -> &'static OpInfo {
        self.0
    }

    pub fn name(self) -> Name {
        self.0.name
    }

    pub fn as_str(self) -> &'static str {
        self.0.name.as_str()
    }

    pub fn dialect(self) -> &'static str {
        dialect_of(self.as_str())
    }

    pub fn is_registered(self) -> bool {
        self.0.definition.is_some()
    }

    pub fn has(self, traits: Traits) -> bool {
        self.0.traits.contains(traits)
    }

    /// Whether the op has `traits`, or has no definition that could tell.
    pub fn might_have(self, traits: Traits) -> bool {
        self.has(traits) || !self.is_registered()
    }
}

pub(crate) fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

impl PartialEq for OpName {
    fn eq(&self, other: &OpName) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for OpName {}

impl PartialEq<&str> for OpName {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for OpName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl fmt::Display for OpName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for OpName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
