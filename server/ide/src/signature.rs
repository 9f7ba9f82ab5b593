//! Signature help: how the op at the cursor is written, and which operand the cursor is at.

use std::ops::Range;

use crate::{
    Document,
    excerpt::{Excerpt, word_start},
    template::Template,
};

#[derive(Debug)]
pub struct Signature {
    pub label: String,
    pub operands: Vec<SignatureOperand>,
    /// An index into `operands`.
    pub active: Option<usize>,
}

#[derive(Debug)]
pub struct SignatureOperand {
    /// Where it stands in the label.
    pub span: Range<usize>,
    /// What its type must be.
    pub constraint: String,
}

impl Document {
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let unit = self.unit_at(offset);
        let offset = unit.local(offset);
        // Unless the cursor touches a value, it is where the next one goes.
        let word = Some(word_start(unit, offset)).filter(|&start| unit.text.get_byte(start) == Some(b'%'));
        let excerpt = Excerpt::before(unit, word.unwrap_or(offset), "%");
        let name = unit
            .op_name_span(excerpt.op?)
            .filter(|name| name.end < offset || unit.slice(name.clone()).starts_with('"'))?;
        let template = Template::of_written(&excerpt)?;
        let current = template.align(&excerpt).pop().filter(|(value, _)| value.end_byte() == excerpt.text.len());

        let mut label = unit.slice(name).into_owned();
        label.extend((!label.ends_with('"')).then_some(' '));
        let (mut operands, mut active) = (Vec::new(), None);
        for (index, piece) in template.pieces.iter().enumerate() {
            let start = label.len();
            label += piece.label();
            if let Some(group) = template.operand_group(index).map(|group| &template.def.operands[group]) {
                active = active.or(current.filter(|(_, hole)| *hole == index).map(|_| operands.len()));
                operands
                    .push(SignatureOperand { span: start..label.len(), constraint: group.constraint.summary.clone() });
            }
        }
        (!operands.is_empty()).then_some(Signature { label, operands, active })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture;

    fn check(op: &str, expected: Expect) {
        let (document, at) =
            fixture::cursor(&format!("func.func @f(%a: index, %m: memref<2x2xindex>) {{\n  {op}\n  return\n}}"));
        let shown =
            document.signature(at).map(|signature| match signature.active.map(|active| &signature.operands[active]) {
                Some(operand) => {
                    format!("{} / {} / {}", signature.label, &signature.label[operand.span.clone()], operand.constraint)
                }
                None => signature.label,
            });
        expected.assert_eq(&shown.unwrap_or_default());
    }

    #[test]
    fn names_the_operand_in_valid_text() {
        check(
            "%0 = arith.subi %a$0, %a : index",
            expect!["arith.subi %lhs, %rhs : type / %lhs / signless-integer-like"],
        );
        check(
            "memref.store %a, %m[%a, %$0a] : memref<2x2xindex>",
            expect!["memref.store %value, %memref[%indices] : type / %indices / variadic of index"],
        );
        check(
            "%0 = \"arith.subi\"(%a, $0%a) : (index, index) -> index",
            expect![[r#""arith.subi"(%lhs, %rhs) : (type, type) -> (type) / %rhs / signless-integer-like"#]],
        );
    }

    #[test]
    fn names_the_next_operand_in_half_typed_text() {
        check("%0 = arith.subi %a, $0", expect!["arith.subi %lhs, %rhs : type / %rhs / signless-integer-like"]);
        check(
            "scf.for %i = %a to $0",
            expect![
                "scf.for %i = %lowerBound to %upperBound step %step { … } / %upperBound / signless integer or index"
            ],
        );
        check(
            "linalg.add ins(%m, %m : i8, i8) outs($0",
            expect![
                "linalg.add ins(%inputs : type) outs(%outputs : type) -> type / %outputs / variadic of shaped of any type values"
            ],
        );
        check("%0 = arith.subi %a, %a : $0", expect!["arith.subi %lhs, %rhs : type"]);
    }

    #[test]
    fn knows_nothing_of_unknown_ops() {
        check("npu.op %a, $0", expect![""]);
    }
}
