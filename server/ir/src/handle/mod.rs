//! Read-only handles, which navigate a module as one tree although it is stored in many arenas.

mod block;
mod op;
mod value;

use std::{
    fmt,
    hash::{Hash, Hasher},
};

pub use op::Walk;
pub use value::{Use, Values};

use crate::{BlockId, Ir, ItemId, Module, OpId, RegionId, ValueId};

pub type Op<'a> = Handle<'a, OpId>;
pub type Value<'a> = Handle<'a, ValueId>;
pub type Block<'a> = Handle<'a, BlockId>;
pub type Region<'a> = Handle<'a, RegionId>;

/// An entity together with the module that holds it.
#[derive(Clone, Copy)]
pub struct Handle<'a, I> {
    module: &'a Module,
    /// An arena that takes the place of the module's own, because it is being rewritten.
    focus: &'a Ir,
    item: ItemId,
    id: I,
}

/// Identifies an entity within a whole module, without borrowing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<I> {
    pub item: ItemId,
    pub id: I,
}

impl<'a, I: Copy> Handle<'a, I> {
    /// An entity of `ir`, which is one of the items of `module`, a copy of one, or taken out of it.
    pub fn new(module: &'a Module, ir: &'a Ir, id: I) -> Self {
        Handle { module, focus: ir, item: ir.item(), id }
    }

    /// The id within this entity's own arena.
    pub fn id(self) -> I {
        self.id
    }

    pub fn key(self) -> Key<I> {
        Key { item: self.item, id: self.id }
    }

    pub fn module(self) -> &'a Module {
        self.module
    }

    /// The arena that stores this entity.
    #[inline]
    pub fn ir(self) -> &'a Ir {
        if self.item == self.focus.item { self.focus } else { self.module.item(self.item) }
    }

    /// Another entity of the same arena.
    #[inline]
    pub fn with<J>(self, id: J) -> Handle<'a, J> {
        Handle { module: self.module, focus: self.focus, item: self.item, id }
    }

    /// An entity of another arena, unless that one is out being rewritten.
    fn hop<J>(self, item: ItemId, pick: impl FnOnce(&Ir) -> J) -> Option<Handle<'a, J>> {
        let ir = if item == self.focus.item { self.focus } else { self.module.try_item(item)? };
        Some(Handle { module: self.module, focus: self.focus, item, id: pick(ir) })
    }
}

impl<I: Copy + PartialEq> PartialEq for Handle<'_, I> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<I: Copy + Eq> Eq for Handle<'_, I> {}

impl<I: Copy + Hash> Hash for Handle<'_, I> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<I: fmt::Debug> fmt::Debug for Handle<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:?}", self.item, self.id)
    }
}
