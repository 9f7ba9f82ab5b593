//! Semantic tokens: the tree says what each token is, and the IR what kind of value a name stands for.

use std::ops::Range;

use ir::Value;
use rustc_hash::FxHashMap;
use syntax::{Kind, Walk};

use crate::{Document, Unit, filecheck, navigation::target::defined_values};

/// A token within one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub range: Range<usize>,
    pub class: TokenClass,
    pub is_definition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Op,
    Symbol,
    Result,
    Constant,
    Argument,
    Block,
    Type,
    Attribute,
    Property,
    Keyword,
    Number,
    String,
    Comment,
    /// `RUN:`, `CHECK:` or `expected-error`.
    Directive,
    /// A FileCheck variable.
    Variable,
}

/// About this much text is parsed at a time, so that an edit never waits long. The rest of a longer line is skipped.
const WINDOW: usize = 32 << 10;

impl Document {
    /// The tokens of the lines that `range` touches, in order.
    pub fn tokens(&self, range: Range<usize>) -> Vec<Token> {
        let mut tokens = Vec::new();
        for unit in self.units_in(&range) {
            let lines = whole_lines(unit, unit.local(range.start)..unit.local(range.end));
            let values = value_tokens(unit, lines.clone());
            let mut start = lines.start;
            while start < lines.end {
                unit.check_cancelled();
                let end = unit.line_span((start + WINDOW).min(lines.end)).end.min(lines.end);
                let text = unit.slice(start..end.min(start + 2 * WINDOW));
                tokens.extend(window_tokens(&text).into_iter().map(|token| {
                    let (class, is_definition) =
                        values.get(&(start + token.range.start)).copied().unwrap_or((token.class, false));
                    Token {
                        range: unit.place(start + token.range.start..start + token.range.end),
                        class,
                        is_definition,
                    }
                }));
                start = end + 1;
            }
        }
        tokens
    }
}

/// The lines that `span` touches. Of a very long one, only the part from the op at the span's start to its end.
fn whole_lines(unit: Unit<'_>, span: Range<usize>) -> Range<usize> {
    let (start, end) = (unit.line_span(span.start).start, unit.line_span(span.end).end);
    let op_start = || unit.program.op_span(unit.program.op_before(span.start)?).map(|op| op.start.max(start));
    let start = (span.start - start > WINDOW).then(op_start).flatten().unwrap_or(start);
    start..if end - span.end > WINDOW { span.end } else { end }
}

/// The class of each value's name by its offset, and whether it is the definition.
fn value_tokens(unit: Unit<'_>, span: Range<usize>) -> FxHashMap<usize, (TokenClass, bool)> {
    let class = |value: Value<'_>| match value.resolved() {
        value if value.owner_block().is_some() => TokenClass::Argument,
        value if value.literal().is_some() => TokenClass::Constant,
        _ => TokenClass::Result,
    };
    let mut tokens = FxHashMap::default();
    for op in unit.ops_in(span.clone()) {
        let defined = defined_values(op).map(|value| (unit.program.value_span(value), value, true));
        let used = op.operands().enumerate().map(|(index, value)| (unit.program.operand_span(op, index), value, false));
        let names = defined.chain(used).filter_map(|(name, value, defines)| Some((name?.start, value, defines)));
        let shown = names.filter(|(start, ..)| span.contains(start));
        tokens.extend(shown.map(|(start, value, defines)| (start, (class(value), defines))));
    }
    tokens
}

fn window_tokens(text: &str) -> Vec<Token> {
    let tree = syntax::parse(text);
    let mut tokens = Vec::new();
    let mut add = |range: Range<usize>, class| tokens.push(Token { range, class, is_definition: false });
    let mut walk = Walk::new(tree.root_node());
    while let Some(node) = walk.next() {
        let (range, parent) = (node.byte_range(), walk.outer_kind(0));
        let class = match Kind::of(node) {
            Kind::Comment => {
                filecheck::highlight(text, range, &mut add);
                continue;
            }
            Kind::OpName | Kind::GenericOpName => TokenClass::Op,
            Kind::SymbolId => TokenClass::Symbol,
            Kind::ValueId => TokenClass::Result,
            Kind::BlockId => TokenClass::Block,
            Kind::TypeId => TokenClass::Type,
            Kind::AttributeId => TokenClass::Attribute,
            Kind::AttributeName => TokenClass::Property,
            Kind::Number | Kind::Dimensions => TokenClass::Number,
            Kind::String | Kind::Blob => TokenClass::String,
            Kind::Keyword if parent == Some(Kind::Dictionary) => TokenClass::Property,
            Kind::Keyword if parent == Some(Kind::Operation) => TokenClass::Keyword,
            Kind::Boolean => TokenClass::Keyword,
            kind @ (Kind::BuiltinType
            | Kind::BuiltinAttribute
            | Kind::DenseLiteral
            | Kind::Location
            | Kind::AttributesClause) => {
                let word = text[range.clone()].bytes().take_while(|&byte| syntax::is_word_byte(byte)).count();
                let class = match kind {
                    Kind::BuiltinType => TokenClass::Type,
                    Kind::Location | Kind::AttributesClause => TokenClass::Keyword,
                    _ => TokenClass::Attribute,
                };
                add(range.start..range.start + word, class);
                continue;
            }
            _ => continue,
        };
        add(range.start..range.start + text[range].trim_end().len(), class);
    }
    tokens
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use itertools::Itertools;

    use crate::fixture;

    fn check(text: &str, expected: Expect) {
        let tokens = fixture::document(text).tokens(0..text.len()).into_iter();
        let mut tokens = tokens.map(|token| {
            format!("{}={:?}{}", &text[token.range], token.class, if token.is_definition { "!" } else { "" })
        });
        expected.assert_eq(&tokens.join(" "));
    }

    #[test]
    fn tells_kinds_of_values_apart() {
        check(
            "func.func @f(%a: i8) {\n  %c = arith.constant 1 : i8\n  %s = arith.addi %a, %c : i8\n  return\n}",
            expect![
                "func.func=Op @f=Symbol %a=Argument! i8=Type %c=Constant! arith.constant=Op 1=Number i8=Type %s=Result! arith.addi=Op %a=Argument %c=Constant i8=Type return=Op"
            ],
        );
    }

    #[test]
    fn reads_unknown_and_half_typed_ops() {
        check(
            "%0 = npu.op fast {k = #npu.a<\"s\">} : tensor<2x!npu.t>\n%1 = arith.addi %0,\ncf.br ^b",
            expect![[
                r#"%0=Result! npu.op=Op fast=Keyword k=Property #npu.a=Attribute "s"=String tensor=Type 2x=Number !npu.t=Type %1=Result! arith.addi=Op %0=Result cf.br=Op ^b=Block"#
            ]],
        );
    }

    #[test]
    fn highlights_test_comments() {
        check(
            "// CHECK-NEXT: [[A:.*]] = [[B]]\n// expected-error @+1 {{x}}\n// Prose",
            expect![
                "// =Comment CHECK-NEXT:=Directive  [[=Comment A=Variable :.*]] = [[=Comment B=Variable ]]=Comment // =Comment expected-error=Directive  @+1 {{x}}=Comment // Prose=Comment"
            ],
        );
    }

    #[test]
    fn a_range_covers_only_its_lines() {
        let text = "npu.a\n".repeat(20_000);
        let document = fixture::document(&text);
        assert_eq!(document.tokens(8..14).len(), 2);
        assert_eq!(document.tokens(0..text.len()).len(), 20_000);
    }
}
