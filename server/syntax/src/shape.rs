//! The extent and the parts of one op, read without its definition.

use std::ops::Range;

use crate::line_end;

/// What the text of an op shows without the op's definition. All ranges are offsets in the whole text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpShape {
    /// Each result name with its `%`, and how many results it stands for.
    pub results: Vec<(Range<usize>, u32)>,
    /// The op's name, with its quotes in generic syntax. Empty if it is missing.
    pub name: Range<usize>,
    /// The values used outside the regions, each with its `%` and `#n`.
    pub operands: Vec<Range<usize>>,
    pub arguments: Vec<Argument>,
    /// Block names, each with its `^`.
    pub successors: Vec<Range<usize>>,
    /// The symbol that the op defines, with its `@`.
    pub symbol: Option<Range<usize>>,
    /// From each opening brace to just after its closing brace.
    pub regions: Vec<Range<usize>>,
    /// The end of the op's last token.
    pub end: usize,
    /// The shape depends on no text at or after this offset.
    pub reach: usize,
}

/// An argument of an entry block that is declared before the region's brace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: Range<usize>,
    pub ty: Option<Range<usize>>,
    /// An index into [`OpShape::regions`].
    pub region: usize,
}

/// Reads the op that starts at `start`, which is at its first result or else its name.
pub fn op_shape(text: &str, start: usize) -> OpShape {
    let end = line_end(text, start + 1).max(start + 1);
    OpShape { name: start..start, end, reach: end + 1, ..OpShape::default() }
}
