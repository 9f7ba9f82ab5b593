//! Actions for lit tests: correct a directive, announce an error, and write `CHECK` lines.

use super::{Action, ActionKind, Cursor};
use crate::{
    Document, TextEdit,
    filecheck::{Run, Script, misspellings},
};

pub(super) fn offer<'a>(document: &'a Document, cursor: &Cursor<'a>, actions: &mut Vec<Action<'a>>) {
    let unit = cursor.unit;
    let line = unit.place(unit.line_span(cursor.span.start));
    let is_on_line = |offset: usize| (line.start..=line.end).contains(&offset);
    if !document.is_lit_test() {
        return;
    }
    let whole = document.flat_text();
    let script = Script::read(&whole);
    for mistake in misspellings(&script, line.clone()) {
        let Some(text) = mistake.correction else { continue };
        let title = format!("Change to '{text}'");
        actions.push(
            Action::new(ActionKind::QuickFix, title, || Some(vec![TextEdit { range: mistake.range, text }]))
                .answering(mistake.code),
        );
    }

    let mut errors = unit.shown_errors().into_iter().filter(|error| error.severity == crate::Severity::Error);
    if let Some(error) = errors.find(|error| is_on_line(error.range.start)) {
        let text = unit.slice(unit.line_span(cursor.span.start));
        let (indent, line_end) =
            (&text[..syntax::indent_at(&text, 0)], if text.ends_with('\r') { "\r\n" } else { "\n" });
        // An expectation is one line, and ends at the first double brace.
        let message = error
            .message
            .split('\n')
            .next()
            .and_then(|first| first.split("}}").next())
            .unwrap_or_default()
            .trim_end_matches('}');
        let edit = TextEdit {
            range: line.start..line.start,
            text: format!("{indent}// expected-error @+1 {{{{{message}}}}}{line_end}"),
        };
        actions.push(
            Action::new(ActionKind::Acknowledgement, "Add an expected-error line", || Some(vec![edit]))
                .answering(error.code),
        );
    } else if let Some(function) = unit.function_at(cursor.span.start).filter(|_| unit.errors().is_empty())
        && let Some(run) = Run::find(&script).filter(|run| !run.is_checked(unit, function))
    {
        actions.push(Action::new(ActionKind::Refactor, "Write CHECK lines from the RUN pipeline", move || {
            Some(vec![run.checks(unit, function)?])
        }));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use crate::{TextEdit, fixture};

    fn check(marked: &str, title: &str, expected: Expect) {
        let (document, at) = fixture::cursor(marked);
        let action = document.actions(at..at).into_iter().find(|action| action.title.starts_with(title));
        expected.assert_eq(
            &action.map(|action| TextEdit::apply_all(&document.flat_text(), &action.edits())).unwrap_or_default(),
        );
    }

    const FUNCTION: &str = "\
func.func @f$0(%a: tensor<1x2xi8>) -> tensor<1x2xi8> {
  %c = arith.constant dense<[[1, 2]]> : tensor<1x2xi8>
  %same = arith.andi %a, %a : tensor<1x2xi8>
  %sum = arith.addi %same, %c : tensor<1x2xi8>
  return %sum : tensor<1x2xi8>
}";

    #[test]
    fn writes_check_lines() {
        check(
            &format!("// RUN: mlir-opt %s -canonicalize | FileCheck %s\n{FUNCTION}"),
            "Write CHECK",
            expect![[r#"
                // RUN: mlir-opt %s -canonicalize | FileCheck %s
                // CHECK-LABEL: func.func @f(
                //  CHECK-SAME: %[[ARG0:.*]]: tensor<1x2xi8>) -> tensor<1x2xi8> {
                //  CHECK-NEXT:   %[[CST:.*]] = arith.constant dense<{{\[\[}}1, 2]]> : tensor<1x2xi8>
                //  CHECK-NEXT:   %[[V0:.*]] = arith.addi %[[ARG0]], %[[CST]] : tensor<1x2xi8>
                //  CHECK-NEXT:   return %[[V0]] : tensor<1x2xi8>
                //  CHECK-NEXT: }
                func.func @f(%a: tensor<1x2xi8>) -> tensor<1x2xi8> {
                  %c = arith.constant dense<[[1, 2]]> : tensor<1x2xi8>
                  %same = arith.andi %a, %a : tensor<1x2xi8>
                  %sum = arith.addi %same, %c : tensor<1x2xi8>
                  return %sum : tensor<1x2xi8>
                }"#]],
        );
    }

    #[test]
    fn writes_none_that_exist_or_need_a_missing_pass() {
        check(&format!("// RUN: mlir-opt %s -magic | FileCheck %s\n{FUNCTION}"), "Write CHECK", expect![""]);
        check(&format!("// RUN: mlir-opt %s | FileCheck %s\n// CHECK: @f\n{FUNCTION}"), "Write CHECK", expect![""]);
    }

    #[test]
    fn writes_check_lines_for_unknown_ops_but_not_for_half_typed_ones() {
        let test = |op| format!("// RUN: mlir-opt %s | FileCheck %s\nfunc.func @f$0() {{\n  {op}\n  return\n}}");
        check(&test("%0 = arith.addi %"), "Write CHECK", expect![""]);
        check(
            &test("%0 = npu.one"),
            "Write CHECK",
            expect![[r#"
            // RUN: mlir-opt %s | FileCheck %s
            // CHECK-LABEL: func.func @f(
            //  CHECK-SAME: ) {
            //  CHECK-NEXT:   %[[V0:.*]] = npu.one
            //  CHECK-NEXT:   return
            //  CHECK-NEXT: }
            func.func @f() {
              %0 = npu.one
              return
            }"#]],
        );
    }

    #[test]
    fn announces_an_error() {
        check(
            "// RUN: mlir-opt %s\nnpu.body {\n  %0 = arith.addi$0 : i8\n}",
            "Add an expected",
            expect![[r#"
            // RUN: mlir-opt %s
            npu.body {
              // expected-error @+1 {{expected SSA operand}}
              %0 = arith.addi : i8
            }"#]],
        );
    }

    #[test]
    fn corrects_a_directive() {
        check(
            "// RUN: FileCheck %s\n// CHECK-N$0XT: a",
            "Change to",
            expect![[r#"
            // RUN: FileCheck %s
            // CHECK-NEXT: a"#]],
        );
    }
}
