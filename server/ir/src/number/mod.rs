//! Exact integers of any width, and exact floats of every builtin format.

mod float;
mod float_format;
mod float_text;
mod int;
#[cfg(test)]
mod tests;

pub use float::{Float, Rounding};
pub use float_format::FloatKind;
pub use int::{Int, Sign};
