//! Parses text with the tree-sitter grammar, and names the kinds of its nodes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::{Language, Node, ParseOptions, Parser, Tree, TreeCursor};

/// Parses any text. This takes about 0.1 s for each megabyte, so give it an item or a window, not a large document.
pub fn parse(text: &str) -> Tree {
    parse_unless(text, || false).expect("nothing stops the parser")
}

/// As [`parse`], but gives up soon after `is_unwanted` holds.
pub fn parse_unless(text: &str, is_unwanted: impl Fn() -> bool) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new({
            let mut parser = Parser::new();
            parser.set_language(&grammar::LANGUAGE.into()).expect("the grammar's ABI is supported");
            parser
        });
    }
    // Tree-sitter's lexer takes a zero byte for the end, and recovers slowly. Strings and comments may hold one.
    let text = if text.contains('\0') { Cow::from(text.replace('\0', "\u{1}")) } else { Cow::from(text) };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    PARSER.with_borrow_mut(|parser| {
        // It would otherwise go on with the last text that it gave up.
        parser.reset();
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut |_| is_unwanted())))
    })
}

/// The children of a node, without comments.
pub fn code_children(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let mut has_next = cursor.goto_first_child();
    let children = std::iter::from_fn(move || {
        let child = has_next.then(|| cursor.node())?;
        has_next = cursor.goto_next_sibling();
        Some(child)
    });
    children.filter(|child| Kind::of(*child) != Kind::Comment)
}

/// Visits a node and all below it in source order, without recursion.
pub struct Walk<'t> {
    cursor: TreeCursor<'t>,
    ancestors: Vec<Node<'t>>,
    next: Step,
}

enum Step {
    First,
    Children,
    Sibling,
}

impl<'t> Walk<'t> {
    pub fn new(root: Node<'t>) -> Self {
        Walk { cursor: root.walk(), ancestors: Vec::new(), next: Step::First }
    }

    /// The nodes around the one visited last, outermost first. `Node::parent` would search for them from the root.
    pub fn ancestors(&self) -> &[Node<'t>] {
        &self.ancestors
    }

    /// The kind of the parent of the node visited last, or of an ancestor that many `levels` above the parent.
    pub fn outer_kind(&self, levels: usize) -> Option<Kind> {
        self.ancestors.iter().nth_back(levels).map(|node| Kind::of(*node))
    }

    /// Leaves out what is below the node visited last.
    pub fn skip_children(&mut self) {
        self.next = Step::Sibling;
    }
}

impl<'t> Iterator for Walk<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        let node = self.cursor.node();
        match std::mem::replace(&mut self.next, Step::Children) {
            Step::First => {}
            Step::Children if self.cursor.goto_first_child() => self.ancestors.push(node),
            _ => {
                while !self.cursor.goto_next_sibling() {
                    self.skip_children();
                    self.ancestors.pop()?;
                    self.cursor.goto_parent();
                }
                self.next = Step::Children;
            }
        }
        Some(self.cursor.node())
    }
}

macro_rules! kinds {
    ($($kind:ident = $name:literal,)*) => {
        /// The kind of a node, as grammar.js names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind,)*
            /// Punctuation, or a word that the grammar spells out.
            Anonymous,
        }

        const NAMED_KINDS: &[(&str, Kind)] = &[$(($name, Kind::$kind),)*];
    };
}

kinds! {
    AliasDefinition = "alias_definition",
    Angles = "angles",
    AttributeId = "attribute_id",
    AttributeName = "attribute_name",
    AttributesClause = "attributes_clause",
    Blob = "blob",
    Block = "block",
    BlockId = "block_id",
    BlockLabel = "block_label",
    Boolean = "boolean",
    Brackets = "brackets",
    BuiltinAttribute = "builtin_attribute",
    BuiltinType = "builtin_type",
    Comment = "comment",
    DenseLiteral = "dense_literal",
    DialectAttribute = "dialect_attribute",
    DialectType = "dialect_type",
    Dictionary = "dictionary",
    Dimensions = "dimensions",
    FileMetadata = "file_metadata",
    GenericOpName = "generic_op_name",
    Keyword = "keyword",
    Location = "location",
    NamedAttribute = "named_attribute",
    Number = "number",
    OpName = "op_name",
    Operation = "operation",
    Operator = "operator",
    Parentheses = "parentheses",
    Payload = "payload",
    Region = "region",
    Result = "result",
    Results = "results",
    SourceFile = "source_file",
    Stray = "stray",
    String = "string",
    SymbolId = "symbol_id",
    TypeId = "type_id",
    Unclosed = "unclosed",
    Unnamed = "unnamed",
    ValueId = "value_id",
}

impl Kind {
    /// The kind of `node`. An error node counts as stray text.
    pub fn of(node: Node) -> Kind {
        static BY_ID: LazyLock<Vec<Kind>> = LazyLock::new(|| {
            let language = Language::from(grammar::LANGUAGE);
            let kind = |id| {
                let name = language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id));
                NAMED_KINDS.iter().find(|(known, _)| Some(*known) == name).map_or(Kind::Anonymous, |(_, kind)| *kind)
            };
            (0..language.node_kind_count() as u16).map(kind).collect()
        });
        BY_ID.get(usize::from(node.kind_id())).copied().unwrap_or(Kind::Stray)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_are_those_of_the_grammar() {
        let language = Language::from(grammar::LANGUAGE);
        let ids = (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_named(id));
        let mut names: Vec<_> = ids.filter_map(|id| language.node_kind_for_id(id)).collect();
        names.sort_unstable();
        names.dedup();
        assert_eq!(names, NAMED_KINDS.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    }
}
