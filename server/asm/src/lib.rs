//! Reads and prints MLIR text.

mod hooks;
mod parametric;
mod parse;
mod print;

pub use hooks::Hooks;
pub use parse::{Alias, Delimiter, Environment, Parse, Parser, TypeList};
pub use print::{HeldAliases, Printed, Printer, attr_text, separated};
