//! Symbol tables, built on first use and dropped when a named op changes.

use std::sync::OnceLock;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::{Attr, BlockId, Ir, Op, OpId, Traits};

/// The attribute that names a symbol.
pub const SYMBOL_NAME: &str = "sym_name";
/// The attribute that says who may refer to a symbol.
pub const SYMBOL_VISIBILITY: &str = "sym_visibility";

/// By block. A block that was made later holds no symbol.
pub(crate) type SymbolTables = Box<[OnceLock<SymbolTable>]>;
/// The first op of each name.
type SymbolTable = FxHashMap<Box<str>, OpId>;

/// Where a symbol reference leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup<'a> {
    Found(Op<'a>),
    Missing,
    /// The symbol is, or may be, an op that is not understood, so nothing can be checked.
    Unsure,
}

impl<'a> Op<'a> {
    pub fn symbol_name(self) -> Option<&'a str> {
        self.attr(SYMBOL_NAME)?.as_str()
    }

    /// `public`, `private` or `nested`.
    pub fn visibility(self) -> &'a str {
        self.attr(SYMBOL_VISIBILITY).and_then(Attr::as_str).unwrap_or("public")
    }

    /// The first op of this name directly inside this one.
    pub fn child_symbol(self, name: &str) -> Option<Op<'a>> {
        let block = self.regions().next()?.entry()?;
        let ir = block.ir();
        let tables = ir.symbols.get_or_init(|| vec![OnceLock::new(); ir.block_slots()].into());
        tables.get(block.id().index())?.get_or_init(|| build_table(ir, block.id())).get(name).map(|&op| block.with(op))
    }

    /// The nearest op, starting from this one, that is or may be a symbol table.
    pub fn nearest_symbol_table(self) -> Option<Op<'a>> {
        self.self_and_ancestors()
            .find(|op| op.has(Traits::SYMBOL_TABLE) || (!op.name().is_registered() && op.regions().len() == 1))
    }

    /// The op that a symbol reference, or a string that names a symbol, means when written here.
    /// The op may be broken or opaque, and unknown ops that turn out not to hold the name are looked through.
    pub fn find_symbol(self, reference: &Attr) -> Option<Op<'a>> {
        let mut table = self.nearest_symbol_table()?;
        loop {
            match table.find_symbol_inside(reference) {
                None if !table.name().is_registered() => table = table.parent()?.nearest_symbol_table()?,
                found => return found,
            }
        }
    }

    /// As [`Op::find_symbol`], with this op as the table.
    pub fn find_symbol_inside(self, reference: &Attr) -> Option<Op<'a>> {
        match reference.as_symbol_ref() {
            Some(path) => path.iter().try_fold(self, |table, name| {
                table.might_have(Traits::SYMBOL_TABLE).then(|| table.child_symbol(name))?
            }),
            None => self.child_symbol(reference.as_str()?),
        }
    }

    /// As [`Op::find_symbol`], for checks: it tells a missing symbol from one that cannot be judged.
    pub fn lookup_symbol(self, reference: &Attr) -> Lookup<'a> {
        let is_sure = |table: Op<'a>| table.name().is_registered() && !table.module().is_fragment;
        match self.find_symbol(reference) {
            Some(op) if op.is_whole() => Lookup::Found(op),
            None if self.nearest_symbol_table().is_some_and(is_sure) => Lookup::Missing,
            _ => Lookup::Unsure,
        }
    }
}

fn build_table(ir: &Ir, block: BlockId) -> SymbolTable {
    let mut table = SymbolTable::default();
    for op in ir.ops_in(block) {
        if let Some(name) = ir.attrs(op).get(SYMBOL_NAME).and_then(Attr::as_str) {
            table.entry(name.into()).or_insert(op);
        }
    }
    table
}
