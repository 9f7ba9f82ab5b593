//! MLIR's types, attributes, ops, blocks and regions in memory.

mod dense;
mod number;

pub use dense::Dense;
pub use number::{Float, FloatKind, Int, Rounding, Sign};
pub mod affine;
