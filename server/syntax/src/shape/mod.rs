//! The extent and the parts of one op, read without its definition.

mod parts;
#[cfg(test)]
mod tests;
mod window;

use std::ops::Range;

use tree_sitter::Node;

use crate::{Kind, body_end_by_indent, code_children, line_end, matching_brace, parse};
use window::Window;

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
pub fn op_shape(text: &str, start: usize) -> OpShape {
    let mut window = Window::new(text, start);
    loop {
        window.grow();
        let tree = parse(window.text());
        let first = code_children(tree.root_node()).next();
        let Some(op) = first.filter(|node| matches!(Kind::of(*node), Kind::Operation | Kind::AliasDefinition)) else {
            return rest_of_line(text, start, window.reach());
        };
        match open_region(op) {
            Some(region) if window.has_settled(region.start_byte() + 1) => {
                let open = window.to_source(region.start_byte());
                let (end, reach) = region_end(text, open, window.indent());
                window.skip_region(region.start_byte(), end, reach);
            }
            None if window.has_settled(op.end_byte()) => return parts::read(&window, op),
            _ => {}
        }
    }
}

/// The outermost region of `op` that the window cuts off.
fn open_region(op: Node) -> Option<Node> {
    let mut node = op;
    loop {
        let mut last = None;
        let mut is_unclosed = false;
        for child in code_children(node) {
            is_unclosed = Kind::of(child) == Kind::Unclosed;
            if !is_unclosed {
                last = Some(child);
            }
        }
        match Kind::of(node) {
            Kind::Region => return is_unclosed.then_some(node),
            Kind::Operation | Kind::Parentheses | Kind::Brackets => node = last?,
            _ => return None,
        }
    }
}

/// The end of the region that opens at `open`, and how far the text was examined to find it.
fn region_end(text: &str, open: usize, indent: usize) -> (usize, usize) {
    if let Some(close) = matching_brace(text, open) {
        return (close + 1, close + 1);
    }
    let body = body_end_by_indent(text, open, indent, "");
    (body.end + usize::from(body.closed), text.len() + 1)
}

/// The shape of text that is no op at all.
fn rest_of_line(text: &str, start: usize, reach: usize) -> OpShape {
    let end = line_end(&text[..reach.min(text.len())], start).max(start + 1);
    OpShape { name: start..start, end, reach: reach.max(end), ..OpShape::default() }
}
