//! Reads and prints MLIR text.

mod format;
mod hooks;
mod parametric;
mod parse;
mod print;
mod read;

pub use format::{Arguments, Parsed, can_parse, generic_template, has_custom_form, template};
pub use hooks::Hooks;
pub use parametric::tensor_like;
pub use parse::{Alias, Delimiter, Directives, Environment, Parse, Parser, TypeList};
pub use print::op::{
    ModuleText, NameHints, Naming, OpPrinter, Piece, PrintOptions, RegionStyle, SOURCE_TEXT, generic_op_text,
    print_module,
};
pub use print::{HeldAliases, Printer, separated};
pub use read::{
    Argument, Change, Edit, Entity, MAX_UNIT_SIZE, OpParser, OpState, Operand, PARALLEL_BYTES, PROPERTIES, Problem,
    Program, Successor, ValueName, line_end, line_start,
};
