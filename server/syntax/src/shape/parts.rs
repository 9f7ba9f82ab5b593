//! Tells the parts of an op from its tree. Only convention says which values a header declares and which it uses.

use tree_sitter::Node;

use super::{Argument, OpShape};
use crate::{Kind, code_children};

/// Brackets nested deeper than this are not searched for values.
const MAX_DEPTH: usize = 32;

pub(super) fn read(window: &str, op: Node) -> OpShape {
    let mut reader = Reader { window, shape: OpShape::default() };
    let children: Vec<Node> = code_children(op).collect();
    let elements = reader.read_head(op, &children);
    reader.read_elements(elements, Values::Used, 0);
    reader.find_symbol(elements);
    reader.settle_arguments();
    OpShape { end: op.end_byte(), ..reader.shape }
}

/// What the values directly inside a pair of brackets are, unless their own neighbours say otherwise.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    Used,
    Declared,
    /// Declared if a type follows, as in `@f(%a : i32)`.
    Parameters,
}

struct Reader<'a> {
    window: &'a str,
    shape: OpShape,
}

impl Reader<'_> {
    /// Reads the results and the name, and returns what follows them.
    fn read_head<'n, 't>(&mut self, op: Node, mut children: &'n [Node<'t>]) -> &'n [Node<'t>] {
        let mut name_at = op.start_byte();
        if let [results, equals, rest @ ..] = children
            && Kind::of(*results) == Kind::Results
        {
            for result in code_children(*results).filter(|node| Kind::of(*node) == Kind::Result) {
                let count = result.child_by_field_name("count").and_then(|count| self.text(count).parse().ok());
                let name = result.child(0).unwrap_or(result);
                self.shape.results.push((name.byte_range(), count.unwrap_or(1)));
            }
            name_at = equals.end_byte();
            children = rest;
        }
        self.shape.name = name_at..name_at;
        match children {
            [name, rest @ ..] if matches!(Kind::of(*name), Kind::OpName | Kind::GenericOpName) => {
                self.shape.name = name.byte_range();
                rest
            }
            _ => children,
        }
    }

    fn read_elements(&mut self, elements: &[Node], values: Values, depth: usize) {
        for (index, &node) in elements.iter().enumerate() {
            let (before, after) = (&elements[..index], &elements[index + 1..]);
            match Kind::of(node) {
                Kind::ValueId if self.declares(node, before, after, values, depth) => {
                    let ty = self.declared_type(after).map(|ty| ty.byte_range());
                    self.shape.arguments.push(Argument {
                        name: node.byte_range(),
                        ty,
                        region: self.shape.regions.len(),
                    });
                }
                Kind::ValueId => self.shape.operands.push(node.byte_range()),
                Kind::BlockId => self.shape.successors.push(node.byte_range()),
                Kind::Region => self.shape.regions.push(node.byte_range()),
                _ if depth < MAX_DEPTH && self.text(node).contains(['%', '^', '{']) => {
                    let children: Vec<Node> = code_children(node).collect();
                    self.read_elements(&children, self.values_in(node, before, after), depth + 1);
                }
                _ => {}
            }
        }
    }

    fn values_in(&self, group: Node, before: &[Node], after: &[Node]) -> Values {
        if !matches!(Kind::of(group), Kind::Parentheses | Kind::Brackets) {
            return Values::Used;
        }
        if matches!(self.word(after.first()), "=" | "in") || self.word(before.last()) == "as" {
            return Values::Declared;
        }
        let is_template_or_group = |node: &&Node| matches!(Kind::of(**node), Kind::Angles | Kind::Parentheses);
        match before.iter().rev().take(3).find(|node| !is_template_or_group(node)) {
            Some(node) if Kind::of(*node) != Kind::SymbolId => Values::Used,
            _ => Values::Parameters,
        }
    }

    fn declares(&self, value: Node, before: &[Node], after: &[Node], values: Values, depth: usize) -> bool {
        if self.text(value).contains('#') {
            return false;
        }
        let (previous, next) = (self.word(before.last()), self.word(after.first()));
        if previous == "=" {
            return false;
        }
        // People write `%a: i32` to declare a value and `%a : i32` to use it.
        let hugs_colon = after.first().is_some_and(|colon| colon.start_byte() == value.end_byte());
        let is_typed_declaration = next == ":"
            && (self.word(after.get(2)) == "=" || (depth > 0 && (hugs_colon || values == Values::Parameters)));
        values == Values::Declared || next == "=" || previous == "as" || is_typed_declaration
    }

    fn declared_type<'t>(&self, after: &[Node<'t>]) -> Option<Node<'t>> {
        let [colon, ty, ..] = after else { return None };
        (self.text(*colon) == ":" && matches!(Kind::of(*ty), Kind::BuiltinType | Kind::DialectType)).then_some(*ty)
    }

    /// An op without results defines the symbol that leads its header, unless it looks like a use.
    fn find_symbol(&mut self, elements: &[Node]) {
        let Some(&symbol) = elements.iter().find(|node| Kind::of(**node) != Kind::Keyword) else { return };
        let shape = &self.shape;
        let is_call = symbol.parent().and_then(|op| op.child(0)).is_some_and(|name| self.text(name).contains("call"));
        let is_nested = self.window[symbol.end_byte()..].starts_with("::");
        let is_use = is_call
            || is_nested
            || !shape.results.is_empty()
            || (shape.regions.is_empty() && !shape.operands.is_empty());
        if Kind::of(symbol) == Kind::SymbolId && !is_use {
            self.shape.symbol = Some(symbol.byte_range());
        }
    }

    /// Values after the last region declare nothing: they are uses, or the parameter names of a mere declaration.
    fn settle_arguments(&mut self) {
        let shape = &mut self.shape;
        let declared = shape.arguments.partition_point(|argument| argument.region < shape.regions.len());
        let rest = shape.arguments.split_off(declared);
        if shape.symbol.is_none() {
            shape.operands.extend(rest.into_iter().map(|argument| argument.name));
            shape.operands.sort_by_key(|operand| operand.start);
        }
    }

    fn word(&self, node: Option<&Node>) -> &str {
        node.map_or("", |node| self.text(*node))
    }

    fn text(&self, node: Node) -> &str {
        &self.window[node.byte_range()]
    }
}
