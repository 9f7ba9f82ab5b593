//! The extent and the parts of one op, read without its definition.

mod finding;
mod parts;
mod region_ends;
#[cfg(test)]
mod tests;
mod window;

use std::ops::Range;

pub use self::region_ends::RegionEnds;
use self::{finding::Finding, window::Window};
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
    /// From each opening brace to just after its closing brace, or to the end of the text if there is none.
    pub regions: Vec<Range<usize>>,
    /// The ends of long regions, which were only searched for their closing braces.
    pub skipped: Vec<Range<usize>>,
    /// A string outside the regions that its line does not close.
    pub unclosed_string: Option<Range<usize>>,
    /// The end of the op's last token.
    pub end: usize,
    /// The shape depends on no text at or after this offset. It is past the text's end if that end matters.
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
///
/// The shape depends only on `text[start..reach]` and on the indentation of the first line, and `end > start`.
/// The tree sees a window of the text that doubles until the op ends inside it. Region bodies are skipped, not parsed.
/// `ends` must have seen no other text.
pub fn op_shape(text: &str, start: usize, ends: &mut RegionEnds) -> OpShape {
    let mut window = Window::new(text, start);
    loop {
        window.grow();
        match *Finding::of(window.text()) {
            Finding::NoOp => return rest_of_line(text, start, window.reach()),
            Finding::OpenRegion(open) if window.has_settled(open + 1) => {
                let (end, reach) = ends.find(text, window.to_source(open), window.indent());
                window.skip_region(open, end, reach);
            }
            Finding::Op(ref shape) if window.has_settled(shape.end) => return in_source(shape, window),
            _ => {}
        }
    }
}

/// Moves a shape from the offsets of its window to those of the whole text.
fn in_source(shape: &OpShape, window: Window) -> OpShape {
    let span = |span: &Range<usize>| window.span_in_source(span);
    let spans = |spans: &[Range<usize>]| spans.iter().map(span).collect::<Vec<_>>();
    let argument = |it: &Argument| Argument { name: span(&it.name), ty: it.ty.as_ref().map(span), region: it.region };
    let (regions, end) = (spans(&shape.regions), span(&(0..shape.end)).end);
    let is_own = |string: &Range<usize>| string.start < end && !regions.iter().any(|it| it.contains(&string.start));
    OpShape {
        results: shape.results.iter().map(|(name, count)| (span(name), *count)).collect(),
        name: span(&shape.name),
        operands: spans(&shape.operands),
        arguments: shape.arguments.iter().map(argument).collect(),
        successors: spans(&shape.successors),
        symbol: shape.symbol.as_ref().map(span),
        unclosed_string: window.unclosed_string.clone().filter(is_own),
        regions,
        end,
        reach: window.reach(),
        skipped: window.skipped,
    }
}

/// The shape of text that is no op at all.
fn rest_of_line(text: &str, start: usize, reach: usize) -> OpShape {
    let end = line_end(&text[..reach.min(text.len())], start).max(start + 1);
    OpShape { name: start..start, end, reach: reach.max(end), ..OpShape::default() }
}
