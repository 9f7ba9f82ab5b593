//! The names of an item's values and blocks, each stored once.

use std::hash::BuildHasher;

use cranelift_entity::{EntityRef, entity_impl};
use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

/// A name, with its `%` or `^`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NameId(u32);
entity_impl!(NameId, "name");

#[derive(Default)]
pub(super) struct Names {
    text: String,
    ends: Vec<u32>,
}

/// Finds a name by its text. It is needed only while reading, so it is apart from [`Names`].
#[derive(Default)]
pub(super) struct NameIndex(HashTable<NameId>);

impl Names {
    pub fn text(&self, name: NameId) -> &str {
        let start = name.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[name.index()] as usize]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (NameId, &str)> {
        (0..self.len()).map(NameId::new).map(|name| (name, self.text(name)))
    }

    fn hash(&self, name: NameId) -> u64 {
        FxBuildHasher.hash_one(self.text(name))
    }
}

impl NameIndex {
    /// An index of `names`, with room for `more`.
    pub fn new(names: &Names, more: usize) -> NameIndex {
        let mut table = HashTable::with_capacity(names.len() + more);
        for (name, _) in names.iter() {
            table.insert_unique(names.hash(name), name, |&other| names.hash(other));
        }
        NameIndex(table)
    }

    pub fn intern(&mut self, names: &mut Names, text: &str) -> NameId {
        match self.0.entry(FxBuildHasher.hash_one(text), |&name| names.text(name) == text, |&name| names.hash(name)) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                names.text.push_str(text);
                names.ends.push(names.text.len() as u32);
                *entry.insert(NameId::new(names.len() - 1)).get()
            }
        }
    }
}
