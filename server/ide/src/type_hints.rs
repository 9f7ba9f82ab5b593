//! Inlay hints for the types that an op's syntax leaves out.

use std::ops::Range;

use asm::{Parser, Printer};
use ir::{Op, Type};
use itertools::Itertools;

use crate::{Document, Unit, navigation::target::defined_values};

/// Text to show after the name of a value.
#[derive(Debug, PartialEq, Eq)]
pub struct TypeHint {
    pub offset: usize,
    pub label: String,
}

/// Types come last, so only this much of the end of a long op is searched for them.
const TAIL: usize = 4 << 10;

impl Document {
    pub fn type_hints(&self, range: Range<usize>) -> Vec<TypeHint> {
        let mut hints = Vec::new();
        for unit in self.units_in(&range) {
            let shown = unit.local(range.start)..unit.local(range.end);
            unit.ops_in(shown.clone())
                .filter(|op| op.is_whole())
                .for_each(|op| add_hints(unit, op, &shown, &mut hints));
        }
        hints.retain(|hint| (range.start..=range.end).contains(&hint.offset));
        hints
    }
}

fn add_hints(unit: Unit<'_>, op: Op<'_>, shown: &Range<usize>, hints: &mut Vec<TypeHint>) {
    unit.check_cancelled();
    let named = defined_values(op).filter_map(|value| Some((unit.program.value_span(value)?, value)));
    let named = named.filter(|(span, _)| (shown.start..=shown.end).contains(&span.end));
    let mut written = None;
    for (span, group) in &named.chunk_by(|(span, _)| span.clone()) {
        let types: Vec<_> = group.map(|(_, value)| value.ty()).collect();
        let after = unit.slice(span.end..span.end + 16);
        let is_result = unit.program.op_name_start(op).is_some_and(|name| span.start < name);
        let count = after
            .strip_prefix(':')
            .filter(|_| is_result)
            .map(|rest| 1 + rest.bytes().take_while(u8::is_ascii_digit).count());
        if !is_result && after.trim_start().starts_with(':') {
            continue;
        }
        let written = written.get_or_insert_with(|| written_types(unit, op));
        if types.iter().any(|ty| !written.contains(ty)) && !types.iter().any(|ty| ty.is_unknown()) {
            let label = types.iter().take(8).map(|&ty| unit.type_text(ty, span.start)).join(", ");
            hints.push(TypeHint {
                offset: unit.start + span.end + count.unwrap_or(0),
                label: crate::shorten(format!(": {label}")),
            });
        }
    }
}

/// The types that stand in an op's text as such, not as parts of other types.
fn written_types(unit: Unit<'_>, op: Op<'_>) -> Vec<Type> {
    let mut types = Vec::new();
    for span in unit.own_spans(op) {
        let start = span.start.max(span.end.saturating_sub(TAIL));
        let text = unit.slice(start..span.end);
        let mut parser = Parser::within(&text, unit.program.environment(), start, 0);
        while !parser.at_end() {
            let at = parser.offset();
            // Reading into parentheses finds the parts of a signature. The whole of it may be a result's type too.
            let opens_list = parser.at("(");
            let ty = parser.attempt(|parser| parser.at_type().then(|| parser.ty().ok())?);
            types.extend(ty);
            if ty.is_none() || opens_list {
                parser.seek(at);
                parser.skip_token();
            }
        }
    }
    types
}

impl Unit<'_> {
    /// A type as one would write it at `offset`, with the aliases that are defined by then.
    pub(crate) fn type_text(self, ty: Type, offset: usize) -> String {
        let mut printer = Printer::reusing(self.program.environment(), offset).limited(4 << 10);
        printer.ty(ty);
        printer.into_text()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::{TextEdit, fixture};

    #[test]
    fn shows_only_hidden_types() {
        let text = "\
!byte = i8
func.func @f(%t: tensor<2xi8>, %i: index) {
  %e = tensor.extract %t[%i] : tensor<2xi8>
  %s = arith.addi %e, %e : !byte
  %sum:2 = arith.addui_extended %e, %e : i8, i1
  %c = arith.cmpi eq, %e, %s : i8
  %u = npu.op %e
  %half = arith.cmpi eq, %e,
  scf.for %j = %i to %i step %i {
  }
  return
}";
        let hints = fixture::document(text).type_hints(0..text.len()).into_iter();
        let edits: Vec<_> =
            hints.map(|hint| TextEdit { range: hint.offset..hint.offset, text: format!("‹{}›", hint.label) }).collect();
        expect![[r#"
            !byte = i8
            func.func @f(%t: tensor<2xi8>, %i: index) {
              %e‹: !byte› = tensor.extract %t[%i] : tensor<2xi8>
              %s = arith.addi %e, %e : !byte
              %sum:2 = arith.addui_extended %e, %e : i8, i1
              %c‹: i1› = arith.cmpi eq, %e, %s : i8
              %u = npu.op %e
              %half = arith.cmpi eq, %e,
              scf.for %j‹: index› = %i to %i step %i {
              }
              return
            }"#]]
        .assert_eq(&TextEdit::apply_all(text, &edits));
    }
}
