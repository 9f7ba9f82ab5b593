//! The traits and interfaces of MLIR's core, each checked once for every op that declares it.

mod flow;
mod nesting;
mod symbols;
mod types;

pub use symbols::{entry_arguments, function_signature};
pub(crate) use types::with_inferred_remedy;
pub use types::{broadcast_shapes, compatible_shaped};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    flow::register(hooks);
    nesting::register(hooks);
    symbols::register(hooks);
    types::register(hooks);
}
