//! Named attributes, as an op or a dictionary holds them.

use smallvec::SmallVec;

use crate::{Attr, Name};

/// Attributes sorted by name, each name once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(SmallVec<[(Name, Attr); 1]>);

/// Up to this many entries, a scan beats a binary search.
const SHORT: usize = 16;

impl Attrs {
    pub fn new() -> Attrs {
        Attrs::default()
    }

    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.position(name).map(|at| &self.0[at].1)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Adds or replaces an attribute, and returns the one it replaced.
    pub fn set(&mut self, name: impl Into<Name>, value: Attr) -> Option<Attr> {
        let name = name.into();
        match self.0.binary_search_by_key(&name, |(own, _)| *own) {
            Ok(at) => Some(std::mem::replace(&mut self.0[at].1, value)),
            Err(at) => {
                self.0.insert(at, (name, value));
                None
            }
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Attr> {
        self.position(name).map(|at| self.0.remove(at).1)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (Name, Attr)> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn position(&self, name: &str) -> Option<usize> {
        if self.0.len() <= SHORT {
            // A name from a definition is the interned text itself.
            self.0.iter().position(|(own, _)| std::ptr::eq(own.as_str(), name) || *own == name)
        } else {
            self.0.binary_search_by_key(&name, |(own, _)| own.as_str()).ok()
        }
    }
}

/// A later entry replaces an earlier one of the same name.
impl<N: Into<Name>> Extend<(N, Attr)> for Attrs {
    fn extend<I: IntoIterator<Item = (N, Attr)>>(&mut self, entries: I) {
        for (name, value) in entries {
            self.set(name, value);
        }
    }
}

impl<N: Into<Name>> FromIterator<(N, Attr)> for Attrs {
    fn from_iter<I: IntoIterator<Item = (N, Attr)>>(entries: I) -> Attrs {
        let mut attrs = Attrs::new();
        attrs.extend(entries);
        attrs
    }
}

impl IntoIterator for Attrs {
    type Item = (Name, Attr);
    type IntoIter = smallvec::IntoIter<[(Name, Attr); 1]>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Attrs {
    type Item = &'a (Name, Attr);
    type IntoIter = std::slice::Iter<'a, (Name, Attr)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
