//! Reads a unit of text into a [`Program`], and keeps the two in step as the text is edited.

mod body;
mod definitions;
mod edit;
mod item;
mod lenient;
mod locate;
mod names;
mod op;
mod op_parser;
mod outline;
mod parts;
mod places;
mod problems;
mod region;
mod scopes;
mod source;
mod splice;
mod state;
mod update;

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use ir::{Ir, ItemId, Key, Module, OpId};

use self::source::{Offset, Source};
pub use self::{
    edit::{Edit, line_end, line_start},
    locate::{Entity, ValueName},
    op::PROPERTIES,
    op_parser::OpParser,
    outline::PARALLEL_BYTES,
    problems::Problem,
    state::{Argument, OpState, Operand, Successor},
    update::Change,
};
use crate::Environment;

/// The longest unit that can be read, in bytes.
pub const MAX_UNIT_SIZE: usize = Offset::MAX as usize - (1 << 20);

/// The IR of one unit, together with where it stands in the text. All offsets count from the unit's start.
///
/// Reading never fails: what is wrong is in [`Program::problems`], and the IR holds what was understood.
pub struct Program {
    module: Module,
    environment: Environment,
    sources: Sources,
    /// How many more braces open than close.
    open_braces: isize,
}

#[derive(Default)]
struct Sources {
    by_item: Vec<Source>,
    /// The items that may have problems.
    troubled: BTreeSet<ItemId>,
    /// Whether each body's end depends on whether braces are trusted.
    ambiguous: SecondaryMap<ItemId, bool>,
}

impl Program {
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Records the verifier's verdict on an op.
    pub fn set_rejected(&mut self, op: Key<OpId>, is_rejected: bool) {
        self.module.set_rejected(op, is_rejected);
    }

    /// The IR alone, for rewriting.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// The definitions and the unit's aliases.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Whether as many braces open as close.
    pub fn has_paired_braces(&self) -> bool {
        self.open_braces == 0
    }

    /// Says that this is a dump of part of a program, whose other symbols are not at hand.
    pub fn mark_as_fragment(&mut self) {
        self.module.is_fragment = true;
    }

    fn source(&self, item: ItemId) -> &Source {
        &self.sources.by_item[item.as_u32() as usize]
    }

    /// Where an item starts.
    fn base(&self, item: ItemId) -> usize {
        let owner = self.module.try_item(item).and_then(Ir::owner);
        owner.map_or(0, |region| self.source(ItemId::OUTLINE).regions.get(region).start as usize)
    }

    fn put(&mut self, ir: Box<Ir>, source: Source) {
        self.sources.put(ir.item(), source);
        self.module.put(ir);
    }
}

impl Sources {
    fn put(&mut self, item: ItemId, source: Source) {
        if source.errors.is_empty() && source.placeholders.is_empty() {
            self.troubled.remove(&item);
        } else {
            self.troubled.insert(item);
        }
        self.ambiguous[item] = source.header.as_ref().is_some_and(|header| header.ambiguous);
        let index = item.as_u32() as usize;
        if self.by_item.len() <= index {
            self.by_item.resize_with(index + 1, Source::default);
        }
        self.by_item[index] = source;
    }

    fn take(&mut self, item: ItemId) -> Source {
        std::mem::take(&mut self.by_item[item.as_u32() as usize])
    }
}

/// How many more braces open than close in `text`.
fn open_braces(text: &str) -> isize {
    let balance = syntax::brace_balance(text);
    balance.unmatched_opens as isize - balance.unmatched_closes as isize
}
