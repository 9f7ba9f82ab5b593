//! The formatter. It changes only the blank space within lines, so comments, names and line breaks stay.

mod indent;
mod piece;
mod spacing;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use rayon::prelude::*;
use syntax::{Kind, Walk, code_children};
use tree_sitter::Node;

use self::{indent::Indenter, piece::Piece, tokens::Token};
use crate::{Cancellation, Document, TextEdit, Unit};

/// A longer text is parsed in pieces, in parallel.
const PIECE_BYTES: usize = 64 << 10;
/// Each piece repeats the headers of the ops around it, so there must not be many.
const MAX_PIECES: usize = 64;

impl Document {
    /// The edits that format the lines that `range` touches. An op that does not parse is left as it is.
    pub fn format(&self, range: Range<usize>) -> Vec<TextEdit> {
        let last = if range.end > range.start { range.end - 1 } else { range.end };
        let text = self.text().slice(..);
        let lines = asm::line_start(text, range.start)..asm::line_end(text, last);
        let step = PIECE_BYTES.max(lines.len() / MAX_PIECES);
        let in_unit = |unit| Piece::covering(unit, Unit::local(unit, lines.start)..Unit::local(unit, lines.end), step);
        let pieces: Vec<_> = self.units_in(&lines).flat_map(in_unit).collect();
        let mut edits: Vec<_> = pieces
            .into_par_iter()
            .flat_map_iter(|piece| piece.edits(|text| edits(text, self.cancellation())))
            .collect();
        edits.retain(|edit| lines.start <= edit.range.start && edit.range.end <= lines.end);
        edits
    }
}

fn edits(text: &str, cancellation: &Cancellation) -> Vec<TextEdit> {
    let tree = syntax::parse_unless(text, || cancellation.is_due()).unwrap_or_else(|| Cancellation::unwind());
    let mut formatter = Formatter { text, edits: Vec::new() };
    formatter.format(tree.root_node(), cancellation);
    formatter.edits
}

struct Formatter<'a> {
    text: &'a str,
    edits: Vec<TextEdit>,
}

impl Formatter<'_> {
    fn format(&mut self, root: Node, cancellation: &Cancellation) {
        // After a brace too many, there is no telling which ops are nested in which.
        if root.has_error() || code_children(root).any(|node| Kind::of(node) == Kind::Stray) || is_too_deep(root) {
            return;
        }
        let mut indenter = Indenter::default();
        let mut previous: Option<Token> = None;
        tokens::for_each(self.text, root, cancellation, |token, ancestors| {
            let gap = previous.as_ref().map_or(0, |previous| previous.span.end)..token.span.start;
            let line = self.text[gap.clone()].rfind('\n').map(|newline| gap.start + newline + 1);
            let starts_line = line.or(previous.is_none().then_some(0));
            let indent = indenter.place(&token, ancestors, starts_line.map(|line| gap.end - line));
            match (starts_line, &previous) {
                (Some(line), _) => {
                    let is_after_broken = previous.as_ref().is_some_and(|previous| previous.is_broken);
                    self.trim_line_ends(
                        if is_after_broken { syntax::line_end(self.text, gap.start) } else { gap.start }..line,
                    );
                    if !token.is_broken {
                        self.set_spaces(line..gap.end, indent);
                    }
                }
                (None, Some(previous)) => self.set_spaces(gap.clone(), spacing::between(previous, &token, gap.len())),
                (None, None) => {}
            }
            previous = Some(token);
        });
        self.trim_line_ends(previous.map_or(0, |last| last.span.end)..self.text.len());
    }

    fn trim_line_ends(&mut self, gap: Range<usize>) {
        let mut start = gap.start;
        for line in self.text[gap].split('\n') {
            self.set_spaces(start..start + line.trim_end_matches('\r').len(), 0);
            start += line.len() + 1;
        }
    }

    fn set_spaces(&mut self, gap: Range<usize>, count: usize) {
        let old = &self.text[gap.clone()];
        let is_blank = old.bytes().all(|byte| matches!(byte, b' ' | b'\t'));
        if is_blank && (old.len() != count || old.contains('\t')) {
            self.edits.push(TextEdit { range: gap, text: " ".repeat(count) });
        }
    }
}

/// Whether the nesting is past the reader's limit. Indentation grows with its square.
fn is_too_deep(root: Node) -> bool {
    // An op, its parentheses, a region and a block.
    const NODES_PER_LEVEL: usize = 4;
    let mut walk = Walk::new(root);
    while let Some(node) = walk.next() {
        let depth = walk.ancestors().len();
        if depth > NODES_PER_LEVEL * ir::MAX_NESTING {
            return true;
        }
        if depth + node.descendant_count() <= NODES_PER_LEVEL * ir::MAX_NESTING {
            walk.skip_children();
        }
    }
    false
}
