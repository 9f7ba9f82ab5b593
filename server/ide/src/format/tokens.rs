//! The pieces of text between which the formatter may change the space.

use std::ops::Range;

use ir::Cancellation;
use rustc_hash::FxHashSet;
use syntax::{Kind, Walk};
use tree_sitter::Node;

/// A leaf of the tree, or a node whose text must stay as it is.
pub(super) struct Token<'a> {
    pub span: Range<usize>,
    pub text: &'a str,
    pub kind: Kind,
    pub parent: Kind,
    pub follows_keyword: bool,
    /// Whether this is a whole statement that does not parse.
    pub is_broken: bool,
    /// Whether it stands directly in the parameters of a block or a function.
    pub in_parameters: bool,
}

/// Calls `visit` with each token and the nodes around it.
pub(super) fn for_each<'a, 't>(
    text: &'a str,
    root: Node<'t>,
    cancellation: &Cancellation,
    mut visit: impl FnMut(Token<'a>, &[Node<'t>]),
) {
    let broken = broken_statements(text, root, cancellation);
    let mut parameters = FxHashSet::default();
    let mut previous = Kind::SourceFile;
    let mut walk = Walk::new(root);
    while let Some(node) = walk.next() {
        cancellation.check();
        let (Some(&parent), kind) = (walk.ancestors().last(), Kind::of(node)) else { continue };
        let is_broken = broken.contains(&node.id());
        parameters.extend(parameter_list(text, node).map(|list| list.id()));
        if is_broken || node.child_count() == 0 || is_verbatim(text, node, Kind::of(parent)) {
            walk.skip_children();
            let (span, in_parameters) = (node.byte_range(), parameters.contains(&parent.id()));
            let follows_keyword = std::mem::replace(&mut previous, kind) == Kind::Keyword;
            let token = Token {
                follows_keyword,
                text: &text[span.clone()],
                span,
                kind,
                parent: Kind::of(parent),
                is_broken,
                in_parameters,
            };
            visit(token, walk.ancestors());
        }
    }
}

/// The text of an unknown dialect's type or attribute is its identity, blanks included.
fn is_verbatim(text: &str, node: Node, parent: Kind) -> bool {
    match Kind::of(node) {
        Kind::DenseLiteral | Kind::Blob => true,
        Kind::Angles => {
            let is_properties = parent == Kind::Operation && text[node.byte_range()].starts_with("<{");
            !is_properties && !matches!(parent, Kind::BuiltinType | Kind::BuiltinAttribute)
        }
        _ => false,
    }
}

fn parameter_list<'t>(text: &str, node: Node<'t>) -> Option<Node<'t>> {
    match Kind::of(node) {
        Kind::BlockLabel => node.child_by_field_name("arguments"),
        Kind::Operation => {
            let mut children = syntax::code_children(node);
            let name = &text[children.next()?.byte_range()];
            let is_function = name.ends_with("func") && !name.ends_with("launch_func");
            is_function.then(|| children.find(|child| Kind::of(*child) == Kind::Parentheses))?
        }
        _ => None,
    }
}

/// The ids of the innermost statements around text that does not parse.
fn broken_statements(text: &str, root: Node, cancellation: &Cancellation) -> FxHashSet<usize> {
    let mut broken = FxHashSet::default();
    // The statements around the node, each with its depth.
    let mut statements: Vec<(usize, usize)> = Vec::new();
    let mut walk = Walk::new(root);
    while let Some(node) = walk.next() {
        cancellation.check();
        let depth = walk.ancestors().len();
        statements.truncate(statements.partition_point(|&(outer, _)| outer < depth));
        let is_fault = match Kind::of(node) {
            Kind::Operation | Kind::AliasDefinition | Kind::FileMetadata | Kind::BlockLabel => {
                statements.push((depth, node.id()));
                Kind::of(node) == Kind::Operation && node.child_by_field_name("name").is_none()
            }
            Kind::String | Kind::GenericOpName | Kind::Blob => {
                !text[node.start_byte() + 1..node.end_byte()].ends_with('"')
            }
            kind => matches!(kind, Kind::Unclosed | Kind::Stray),
        };
        if is_fault {
            broken.extend(statements.last().map(|&(_, statement)| statement));
        }
    }
    broken
}
