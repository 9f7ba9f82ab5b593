//! MLIR's types, attributes, ops, blocks and regions in memory.

mod affine;
mod arena;
mod attr;
mod attrs;
mod cancellation;
mod dense;
mod display;
mod dominance;
mod extent;
mod failure;
mod handle;
mod module;
mod name;
mod number;
mod op_name;
mod parametric;
mod spelling;
mod symbols;
mod types;

pub use affine::*;
pub use arena::{
    BlockId, InsertionPoint, Ir, ItemId, NewOp, OpId, OpStatus, RegionId, Renumbering, UseId, ValueDef, ValueId,
};
pub use attr::{Attr, AttrKind, Element, Location};
pub use attrs::Attrs;
pub use cancellation::{Cancellation, Interrupted, catch};
pub use dense::*;
pub use display::{ElementPrinter, install_printer};
pub use dominance::{Dominance, DominatorTree, predecessors};
pub use extent::Extent;
pub use failure::{Code, Failure, FailureData, Fault, Note, Remedy};
pub use handle::{Block, Handle, Key, Op, Region, Use, Value, Values, Walk};
pub use module::{Module, Resource, ResourceValue};
pub use name::Name;
pub use number::*;
pub use op_name::{OpInfo, OpName, Traits};
pub use parametric::{Parametric, ParametricInfo};
pub use spelling::Spelling;
pub use symbols::{Lookup, SYMBOL_NAME, SYMBOL_VISIBILITY};
pub use types::{DYNAMIC, Signedness, Type, TypeKind, compatible_dims, compatible_shapes};

/// How deeply regions, types, attributes and affine expressions may nest.
pub const MAX_NESTING: usize = 2048;

/// A thread's stack that is enough for any recursion up to [`MAX_NESTING`].
pub const STACK_SIZE: usize = 256 << 20;
