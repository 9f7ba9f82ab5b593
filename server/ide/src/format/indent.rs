//! How deeply each line is indented.

use syntax::Kind;
use tree_sitter::Node;

use super::tokens::Token;

const STEP: usize = 2;

/// Keywords that `mlir-opt` puts level with their op when they start a line.
const LEVEL_KEYWORDS: [&str; 4] = ["case", "default", "else", "do"];

/// Follows the tokens of a unit in order.
#[derive(Default)]
pub(super) struct Indenter {
    /// One for each node around the current token.
    frames: Vec<Frame>,
    line: Indent,
}

#[derive(Clone, Copy, Default)]
struct Indent {
    written: usize,
    wanted: usize,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    node: usize,
    /// Of the first line of the innermost statement.
    statement: Indent,
    /// What the node's closing bracket is level with, and its contents are a step deeper than.
    level: usize,
    /// For an op, the level of its next region.
    region_level: usize,
    /// For a region or block, where its statements start.
    body: Option<usize>,
}

impl Indenter {
    /// The indentation of the line of `token`. `written` is the present one, if the token starts the line.
    pub(super) fn place(&mut self, token: &Token, ancestors: &[Node], written: Option<usize>) -> usize {
        // Only the innermost frames can be out of date, so the search starts from them.
        let mut kept = self.frames.len().min(ancestors.len());
        while kept > 0 && self.frames[kept - 1].node != ancestors[kept - 1].id() {
            kept -= 1;
        }
        self.frames.truncate(kept);
        if let Some(written) = written {
            self.line = Indent { written, wanted: self.wanted(token, &ancestors[kept..], written) };
            // `linalg.map` and `linalg.reduce` nest their region under a line with its arguments.
            if let Some(op) = self.frames.last_mut().filter(|frame| frame.body.is_none()) {
                let has_arguments =
                    token.text == "(" && ancestors.get(kept).is_some_and(|&group| precedes_region(group));
                op.region_level = if has_arguments { self.line.wanted } else { op.statement.wanted };
            }
        }
        ancestors[kept..].iter().for_each(|&node| self.enter(node));
        self.line.wanted
    }

    /// `opening` are the nodes that begin with the token.
    fn wanted(&self, token: &Token, opening: &[Node], written: usize) -> usize {
        let Some(outer) = self.frames.last() else { return 0 };
        let is_closer = opening.is_empty() && matches!(token.text, "}" | ")" | "]" | "#-}");
        let is_level = is_closer
            || token.parent == Kind::BlockLabel && token.kind == Kind::BlockId
            || token.parent == Kind::Region && token.text == "{"
            || token.parent == Kind::Operation && token.kind == Kind::Keyword && LEVEL_KEYWORDS.contains(&token.text);
        match outer.body {
            _ if is_level => outer.level,
            Some(body) => body,
            // The author lined this up with something, so it moves with its statement.
            None if written > outer.statement.written => outer.statement.wanted + written - outer.statement.written,
            None => outer.level + STEP,
        }
    }

    fn enter(&mut self, node: Node) {
        let outer = self.frames.last().copied().unwrap_or_default();
        let inner = Frame { node: node.id(), body: None, ..outer };
        let level = self.line.wanted;
        self.frames.push(match Kind::of(node) {
            Kind::SourceFile => Frame { body: Some(0), ..inner },
            Kind::Region => Frame { level: outer.region_level, body: Some(outer.region_level + STEP), ..inner },
            Kind::Block => Frame { body: outer.body, ..inner },
            Kind::Operation | Kind::AliasDefinition | Kind::FileMetadata | Kind::BlockLabel => {
                Frame { statement: self.line, level, region_level: level, ..inner }
            }
            _ => Frame { level, ..inner },
        });
    }
}

fn precedes_region(group: Node) -> bool {
    group.next_sibling().is_some_and(|next| Kind::of(next) == Kind::Region)
}
