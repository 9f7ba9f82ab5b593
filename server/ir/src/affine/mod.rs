//! Affine expressions, maps and integer sets.

mod build;
mod display;
mod expr;
mod map;
mod set;

pub use display::AffineDisplay;
pub use expr::{AffineExpr, AffineKind, AffineOp};
pub use map::AffineMap;
pub use set::{AffineConstraint, IntegerSet};
