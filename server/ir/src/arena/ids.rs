//! The typed ids of an arena's entities.

use cranelift_entity::entity_impl;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// One arena of a module: the outline or a function's body.
    ItemId "item";
    OpId "op";
    ValueId "value";
    BlockId "block";
    RegionId "region";
    /// One operand of one op.
    UseId "use";
}

impl ItemId {
    /// The item that holds everything outside function bodies.
    pub const OUTLINE: ItemId = ItemId(0);
}

impl ValueId {
    /// An operand that [`crate::Ir::set_operand`] fills in later.
    pub const UNBOUND: ValueId = ValueId(u32::MAX);
}

impl BlockId {
    /// A successor that [`crate::Ir::set_successors`] fills in later.
    pub const UNBOUND: BlockId = BlockId(u32::MAX - 1);
}
