//! The formatter. It changes only the blank space within lines, so comments, names and line breaks stay.

mod indent;
mod spacing;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

use syntax::{Kind, Walk, code_children};
use tree_sitter::Node;

use self::{indent::Indenter, tokens::Token};
use crate::TextEdit;

/// The edits that format the lines of `text` that `range` touches. An op that does not parse is left as it is.
pub fn format(text: &str, range: Range<usize>) -> Vec<TextEdit> {
    let last = if range.end > range.start { range.end - 1 } else { range.end };
    let lines = syntax::line_start(text, range.start)..syntax::line_end(text, last);
    let mut edits = Vec::new();
    for unit in syntax::units(text).into_iter().filter(|unit| unit.start <= lines.end && lines.start < unit.end) {
        let mut unit_edits = UnitEdits { text: &text[unit.clone()], base: unit.start, edits: &mut edits };
        unit_edits.format();
    }
    edits.retain(|edit| lines.start <= edit.range.start && edit.range.end <= lines.end);
    edits
}

struct UnitEdits<'a> {
    text: &'a str,
    base: usize,
    edits: &'a mut Vec<TextEdit>,
}

impl UnitEdits<'_> {
    fn format(&mut self) {
        let tree = syntax::parse(self.text);
        let root = tree.root_node();
        // After a brace too many, there is no telling which ops are nested in which.
        if root.has_error() || code_children(root).any(|node| Kind::of(node) == Kind::Stray) || is_too_deep(root) {
            return;
        }
        let mut indenter = Indenter::default();
        let mut previous: Option<Token> = None;
        tokens::for_each(self.text, root, |token, ancestors| {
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
            self.edits.push(TextEdit { range: self.base + gap.start..self.base + gap.end, text: " ".repeat(count) });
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
