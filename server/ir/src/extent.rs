//! How large a type or an attribute would be if its shared parts were written out.

use crate::{Attr, Element, Type};

/// Aliases let a short text describe an enormous tree, so limits are checked on this summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The longest path to a leaf, which has depth 1.
    pub depth: u32,
    /// The number of nodes, saturating.
    pub nodes: u32,
}

impl Extent {
    pub(crate) const LEAF: Extent = Extent { depth: 1, nodes: 1 };

    pub(crate) fn include(&mut self, child: Element<'_>) {
        let child = match child {
            Element::Type(ty) => Type::extent(ty),
            Element::Attr(attr) => Attr::extent(attr),
        };
        self.depth = self.depth.max(child.depth.saturating_add(1));
        self.nodes = self.nodes.saturating_add(child.nodes);
    }
}
