//! Finds definitions by name.

use std::sync::{Arc, LazyLock, OnceLock};

use ir::{Op, OpName};
use rustc_hash::FxHashMap;

use crate::{AttrDef, DialectDef, OpDef, TypeDef, table};

/// A set of dialects. Cloning is cheap.
#[derive(Clone)]
pub struct Registry {
    dialects: Arc<FxHashMap<&'static str, Source>>,
}

/// Something that may have an op's definition.
pub trait Defined {
    fn def(self) -> Option<&'static OpDef>;
}

#[derive(Clone, Copy)]
enum Source {
    /// Compressed table text, and where it is decoded to on first use.
    Table {
        text: &'static [u8],
        has_overlay: bool,
        decoded: &'static OnceLock<DialectDef>,
    },
    Loaded(&'static DialectDef),
}

impl Registry {
    /// The dialects of upstream MLIR, with the overlay.
    pub fn builtin() -> &'static Registry {
        static BUILTIN: LazyLock<Registry> = LazyLock::new(|| Registry::from_table(true));
        &BUILTIN
    }

    /// The dialects of upstream MLIR, exactly as in 22.1.
    pub fn exact() -> &'static Registry {
        static EXACT: LazyLock<Registry> = LazyLock::new(|| Registry::from_table(false));
        &EXACT
    }

    fn from_table(has_overlay: bool) -> Registry {
        let source = |text| Source::Table { text, has_overlay, decoded: Box::leak(Box::default()) };
        Registry { dialects: Arc::new(table::BUILTIN.iter().map(|&(name, text)| (name, source(text))).collect()) }
    }

    /// The dialect of this name, unless it is built in.
    pub fn loaded_dialect(&self, name: &str) -> Option<&'static DialectDef> {
        if let Source::Loaded(dialect) = self.dialects.get(name)? { Some(dialect) } else { None }
    }

    /// These dialects and some more, which replace those of the same name.
    pub fn with_dialects(&self, added: Vec<&'static DialectDef>) -> Registry {
        let mut dialects = FxHashMap::clone(&self.dialects);
        dialects.extend(added.iter().map(|&dialect| (dialect.name.as_str(), Source::Loaded(dialect))));
        let registry = Registry { dialects: Arc::new(dialects) };
        // A literal may name a type that only this registry has.
        for literal in added.iter().flat_map(|dialect| dialect.literals()) {
            literal.read_with(&registry);
        }
        registry
    }

    pub fn dialect(&self, name: &str) -> Option<&'static DialectDef> {
        Some(match *self.dialects.get(name)? {
            Source::Table { text, has_overlay, decoded } => decoded.get_or_init(|| table::decode(text, has_overlay)),
            Source::Loaded(dialect) => dialect,
        })
    }

    /// The names of all dialects, sorted.
    pub fn dialect_names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.dialects.keys().copied().collect();
        names.sort_unstable();
        names
    }

    /// All dialects, sorted by name.
    pub fn dialects(&self) -> impl Iterator<Item = &'static DialectDef> {
        self.dialect_names().into_iter().filter_map(|name| self.dialect(name))
    }

    /// The op of this full name.
    pub fn op(&self, name: &str) -> Option<OpName> {
        self.dialect(&name[..name.bytes().position(|byte| byte == b'.')?])?.op(name)
    }

    /// The type of this full name, such as `llvm.ptr`.
    pub fn type_def(&self, name: &str) -> Option<&'static TypeDef> {
        let (dialect, mnemonic) = name.split_once('.')?;
        self.dialect(dialect)?.type_def(mnemonic)
    }

    /// The attribute of this full name, such as `arith.fastmath`.
    pub fn attr_def(&self, name: &str) -> Option<&'static AttrDef> {
        let (dialect, mnemonic) = name.split_once('.')?;
        self.dialect(dialect)?.attr_def(mnemonic)
    }
}

impl Defined for OpName {
    #[inline]
    fn def(self) -> Option<&'static OpDef> {
        self.info().definition?.downcast_ref()
    }
}

impl Defined for Op<'_> {
    #[inline]
    fn def(self) -> Option<&'static OpDef> {
        self.name().def()
    }
}
