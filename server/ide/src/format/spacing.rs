//! How many spaces go between two tokens of a line.

use syntax::Kind;

use super::tokens::Token;

/// Where no rule applies, tokens that touch keep touching, and any other gap becomes one space.
pub(super) fn between(left: &Token, right: &Token, written: usize) -> usize {
    if right.kind == Kind::Comment {
        return written.max(1);
    }
    if left.is_broken || right.is_broken {
        return written;
    }
    let hugs = |token: &Token, brackets: [&str; 2], angle: &str| {
        brackets.contains(&token.text) || (token.text == angle && token.parent == Kind::Angles)
    };
    if right.text == "," || hugs(left, ["(", "["], "<") || hugs(right, [")", "]"], ">") {
        return 0;
    }
    let is_tight_colon = |token: &Token| token.text == ":" && matches!(token.parent, Kind::Result | Kind::BlockLabel);
    if is_tight_colon(right) || (is_tight_colon(left) && left.parent == Kind::Result) {
        return 0;
    }
    if right.text == ":" && right.in_parameters && left.kind == Kind::ValueId {
        return 0;
    }
    // `mlir-opt` itself writes both `kind=…` and `dimensions = …`.
    let is_option = |token: &Token| token.text == "=" && token.parent == Kind::Operation && token.follows_keyword;
    if is_option(left) || is_option(right) {
        return written.min(1);
    }
    let is_spaced = left.text == ","
        || is_infix(left)
        || is_infix(right)
        || (left.text == ":" && (left.in_parameters || left.parent == Kind::Operation) && right.kind != Kind::Number)
        || (right.text == ":" && right.parent == Kind::Operation && !matches!(left.kind, Kind::Keyword | Kind::Number))
        || (right.text == "{" && right.parent == Kind::Region);
    usize::from(is_spaced || written > 0)
}

fn is_infix(token: &Token) -> bool {
    match token.text {
        "->" => true,
        "=" => matches!(token.parent, Kind::Operation | Kind::AliasDefinition | Kind::NamedAttribute),
        ":" => token.parent == Kind::NamedAttribute,
        _ => false,
    }
}
