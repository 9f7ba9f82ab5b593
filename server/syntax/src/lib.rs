//! The structure of MLIR text, whether valid, broken or foreign.

mod names;
mod shape;
mod split;
mod tree;

pub use names::{alias_names, is_word_byte, name_length, names};
pub use shape::{Argument, OpShape, RegionEnds, op_shape};
pub use split::{
    BodyEnd, BraceBalance, MAX_COLUMN, body_end_by_indent, brace_balance, comments, indent_at, is_balanced_alike,
    is_unit_marker, line_end, line_start, matching_brace, string_end, units,
};
pub use tree::{Kind, Walk, code_children, parse, parse_unless};
