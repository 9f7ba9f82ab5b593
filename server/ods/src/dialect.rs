//! A dialect: catalogs of definitions, each decoded when it is first asked for.

use std::sync::OnceLock;

use ir::{Name, OpInfo, OpName, Traits};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    AttrDef, Docs, EnumDef, Literal, OpDef, ParametricDef, Registry, Spelling, TypeDef, ValueDef, is_default, overlay,
    table::Pool,
};

/// The ops, types, attributes and enums of one dialect.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DialectDef {
    pub name: String,
    /// The namespace of its classes, without a leading `mlir`.
    pub namespace: String,
    /// Whether an op of this dialect may be missing from its definitions.
    #[serde(skip_serializing_if = "is_default")]
    pub allows_unknown_ops: bool,
    /// As `allows_unknown_ops`, but only in generic form.
    #[serde(skip_serializing_if = "is_default")]
    pub allows_unknown_generic_ops: bool,
    #[serde(skip)]
    pub docs: Docs,
    #[serde(skip)]
    pub(crate) ops: Catalog<OpDef>,
    #[serde(skip)]
    pub(crate) types: Catalog<TypeDef>,
    #[serde(skip)]
    pub(crate) attrs: Catalog<AttrDef>,
    #[serde(skip)]
    pub(crate) enums: Catalog<EnumDef>,
    #[serde(skip)]
    pub(crate) pool: Pool,
}

/// Definitions of one kind, by key.
#[derive(Default)]
pub(crate) struct Catalog<T> {
    entries: FxHashMap<&'static str, Entry<T>>,
}

struct Entry<T> {
    text: &'static str,
    def: OnceLock<Box<T>>,
    op_name: OnceLock<OpName>,
}

/// What a catalog can hold.
pub(crate) trait Definition: DeserializeOwned {
    /// Finishes a definition that comes from the built-in table.
    fn decoded(&mut self) {}
    /// Applies the overlay.
    fn amend(&mut self);
}

const TRAIT_FLAGS: [(&str, Traits); 14] = [
    ("IsTerminator", Traits::TERMINATOR),
    ("NoTerminator", Traits::NO_TERMINATOR),
    ("IsIsolatedFromAbove", Traits::ISOLATED_FROM_ABOVE),
    ("SymbolOpInterface", Traits::SYMBOL),
    ("SymbolTable", Traits::SYMBOL_TABLE),
    ("FunctionOpInterface", Traits::FUNCTION),
    ("ConstantLike", Traits::CONSTANT_LIKE),
    ("IsCommutative", Traits::COMMUTATIVE),
    ("RegionKindInterface", Traits::GRAPH_REGIONS),
    ("SingleBlock", Traits::SINGLE_BLOCK),
    ("ReturnLike", Traits::RETURN_LIKE),
    ("Elementwise", Traits::ELEMENTWISE),
    ("AffineScope", Traits::AFFINE_SCOPE),
    ("AutomaticAllocationScope", Traits::AUTOMATIC_ALLOCATION_SCOPE),
];

impl DialectDef {
    /// The op of this full name.
    pub fn op(&'static self, name: &str) -> Option<OpName> {
        let entry = self.ops.entries.get(name)?;
        Some(*entry.op_name.get_or_init(|| {
            let def = entry.get(&self.pool);
            let mut traits: Traits =
                TRAIT_FLAGS.iter().filter(|(name, _)| def.has_trait(name)).map(|&(_, flag)| flag).collect();
            if def.has_trait("OrderedRegions") {
                traits.remove(Traits::GRAPH_REGIONS);
            }
            OpName::new(OpInfo { name: Name::new(name), traits, definition: Some(def) })
        }))
    }

    /// The full names of all ops, sorted. This decodes none of them.
    pub fn op_names(&self) -> Vec<&'static str> {
        self.ops.keys()
    }

    pub fn ops(&self) -> impl Iterator<Item = &OpDef> {
        self.ops.all(&self.pool)
    }

    pub fn type_def(&self, mnemonic: &str) -> Option<&TypeDef> {
        self.types.get(&self.pool, mnemonic)
    }

    pub fn type_defs(&self) -> impl Iterator<Item = &TypeDef> {
        self.types.all(&self.pool)
    }

    pub fn attr_def(&self, mnemonic: &str) -> Option<&AttrDef> {
        self.attrs.get(&self.pool, mnemonic)
    }

    pub fn attr_defs(&self) -> impl Iterator<Item = &AttrDef> {
        self.attrs.all(&self.pool)
    }

    /// The enum of this class name.
    pub fn enum_def(&self, name: &str) -> Option<&EnumDef> {
        self.enums.get(&self.pool, name)
    }

    pub fn enum_defs(&self) -> impl Iterator<Item = &EnumDef> {
        self.enums.all(&self.pool)
    }

    /// Readies a lowered dialect for [`Registry::with_dialects`]. It then lasts as long as the process.
    pub fn leak(mut self) -> &'static DialectDef {
        let builtin = Registry::builtin().dialect(&self.name);
        for op in self.ops.defs_mut() {
            let known = builtin.and_then(|dialect| dialect.ops.get(&dialect.pool, &op.name));
            op.familiar = known.is_some_and(|known| have_same_parts(known, op));
        }
        Box::leak(Box::new(self))
    }

    /// The defaults and buildable types of all its definitions.
    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        let values = self.ops().flat_map(|op| op.operands.iter().chain(&op.results));
        let attributes = self.ops().flat_map(|op| &op.attributes).flat_map(|attribute| {
            let ty = if let Spelling::Typed(ty) = &attribute.spelling { Some(ty) } else { None };
            attribute.default.iter().chain(ty)
        });
        let parameters = self.type_defs().chain(self.attr_defs()).flat_map(|def| &def.parameters);
        (values.filter_map(|value| value.buildable.as_ref()).chain(attributes))
            .chain(parameters.filter_map(|parameter| parameter.default.as_ref()))
    }
}

fn have_same_parts(a: &OpDef, b: &OpDef) -> bool {
    let same_groups = |a: &[ValueDef], b: &[ValueDef]| a.iter().map(|x| &x.arity).eq(b.iter().map(|x| &x.arity));
    let attributes = |op: &'_ OpDef| -> Vec<_> {
        op.attributes.iter().filter(|x| !x.optional).map(|x| (x.name, x.class.clone())).collect()
    };
    same_groups(&a.operands, &b.operands)
        && same_groups(&a.results, &b.results)
        && attributes(a) == attributes(b)
        && a.regions.iter().map(|x| x.variadic).eq(b.regions.iter().map(|x| x.variadic))
        && a.successors.iter().map(|x| x.variadic).eq(b.successors.iter().map(|x| x.variadic))
}

impl<T: Definition> Catalog<T> {
    /// Adds a definition, unless one has this key.
    pub(crate) fn add(&mut self, key: &str, def: T) {
        let entry = Entry { text: "", def: Box::new(def).into(), op_name: OnceLock::new() };
        self.entries.entry(Name::new(key).as_str()).or_insert(entry);
    }

    pub(crate) fn add_encoded(&mut self, key: &'static str, text: &'static str) {
        self.entries.insert(key, Entry { text, def: OnceLock::new(), op_name: OnceLock::new() });
    }

    pub(crate) fn contains(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub(crate) fn keys(&self) -> Vec<&'static str> {
        let mut keys: Vec<_> = self.entries.keys().copied().collect();
        keys.sort_unstable();
        keys
    }

    pub(crate) fn get(&self, pool: &Pool, key: &str) -> Option<&T> {
        Some(self.entries.get(key)?.get(pool))
    }

    fn all<'a>(&'a self, pool: &'a Pool) -> impl Iterator<Item = &'a T> {
        self.keys().into_iter().filter_map(|key| self.get(pool, key))
    }

    fn defs_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.values_mut().filter_map(|entry| entry.def.get_mut().map(Box::as_mut))
    }
}

impl<T: Definition> Entry<T> {
    fn get(&self, pool: &Pool) -> &T {
        self.def.get_or_init(|| {
            let mut def: Box<T> = pool.decode(self.text);
            def.decoded();
            if pool.has_overlay {
                def.amend();
            }
            def
        })
    }
}

impl Definition for OpDef {
    fn decoded(&mut self) {
        self.familiar = true;
    }

    fn amend(&mut self) {
        overlay::amend_op(self);
    }
}

impl Definition for ParametricDef {
    fn amend(&mut self) {
        overlay::amend_parametric(self);
    }
}

impl Definition for EnumDef {
    fn amend(&mut self) {
        overlay::amend_enum(self);
    }
}
