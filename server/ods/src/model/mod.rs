//! What a dialect declares, as plain data. The built-in table and a workspace's `.td` files both end up here.

mod enums;
mod op;
mod parametric;
mod shared;

pub use enums::*;
pub use op::*;
pub use parametric::*;
pub use shared::*;
