//! Ever larger ranges around the cursor, for "expand selection".

use std::ops::Range;

use crate::{Document, excerpt::Excerpt};

impl Document {
    /// The ranges around `offset`, each containing the one before.
    pub fn selections(&self, offset: usize) -> Vec<Range<usize>> {
        let unit = self.unit_at(offset);
        let offset = unit.local(offset);
        let mut spans = Excerpt::around(unit, offset).spans_around(offset);
        for op in unit.program.op_at(offset).into_iter().flat_map(ir::Op::self_and_ancestors) {
            for region in op.regions() {
                spans.extend(region.blocks().filter_map(|block| unit.block_extent(block)));
                spans.extend(unit.program.region_span(region));
            }
            spans.extend(unit.program.op_span(op));
        }
        spans.push(0..unit.text.len_bytes());

        let mut nested: Vec<Range<usize>> = Vec::new();
        for span in spans {
            let inner = nested.last().cloned().unwrap_or(offset..offset);
            if span.start <= inner.start && inner.end <= span.end && span != inner {
                nested.push(span);
            }
        }
        nested.into_iter().map(|span| unit.place(span)).collect()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::fixture;

    fn check(marked: &str, expected: Expect) {
        let (document, at) = fixture::cursor(marked);
        let texts: Vec<_> =
            document.selections(at).into_iter().map(|range| document.text().byte_slice(range).to_string()).collect();
        expected.assert_eq(&texts.join(" | "));
    }

    #[test]
    fn grows_from_a_token_to_the_unit() {
        check(
            "module { npu.op {k = [tensor<2xf$032>]} npu }",
            expect![
                "f32 | <2xf32> | tensor<2xf32> | [tensor<2xf32>] | k = [tensor<2xf32>] | {k = [tensor<2xf32>]} | npu.op {k = [tensor<2xf32>]} npu | { npu.op {k = [tensor<2xf32>]} npu } | module { npu.op {k = [tensor<2xf32>]} npu }"
            ],
        );
        check(
            "func.func @f(%a: i8) { return %$0a : i8 }",
            expect!["%a | return %a : i8 | { return %a : i8 } | func.func @f(%a: i8) { return %a : i8 }"],
        );
        check("%0 = arith.addi (%$0a,", expect!["%a | (%a, | %0 = arith.addi (%a,"]);
    }
}
