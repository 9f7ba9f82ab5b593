//! Warnings about the comments of lit tests.

use expect_test::{Expect, expect};
use itertools::Itertools;

use crate::fixture;

fn check_warnings(text: &str, expected: Expect) {
    let warnings = fixture::document(text).filecheck_warnings().into_iter();
    expected.assert_eq(&warnings.map(|warning| format!("{}: {}", &text[warning.range], warning.message)).join("\n"));
}

#[test]
fn warns_of_ignored_directives() {
    check_warnings(
        "// RUN: mlir-opt %s | FileCheck %s \\\n// RUN: --check-prefixes=CHECK,TILED\n// CHECK-NXT: a\n// CHECK-SAME b\n// CHECK : c\n// TILED_NOT: d\n// CHCEK: e\n%0 = npu.op(",
        expect![[r#"
            CHECK-NXT: FileCheck ignores 'CHECK-NXT:'; did you mean 'CHECK-NEXT:'?
            CHECK-SAME: FileCheck ignores 'CHECK-SAME' unless a colon follows it directly
            CHECK :: FileCheck ignores 'CHECK' unless a colon follows it directly
            TILED_NOT: FileCheck ignores 'TILED_NOT:'; did you mean 'TILED-NOT:'?
            CHCEK: FileCheck ignores 'CHCEK:'; did you mean 'CHECK:'?"#]],
    );
}

#[test]
fn warns_of_undefined_variables() {
    check_warnings(
        "// RUN: FileCheck %s -DN=1\n// CHECK: [[A]] [[A:.*]] [[A]] [[N]] [[#M + 1]] [[@LINE]]",
        expect![[r#"
        A: undefined FileCheck variable 'A'
        M: undefined FileCheck variable 'M'"#]],
    );
}

#[test]
fn accepts_what_filecheck_does() {
    let text = "// RUN: FileCheck %s\n// CHECK-COUNT-2: [[1, 2]]\n// CHECK{LITERAL}: [[A]]\n// CHECK-GPU: [[B]]\n// CHECK2: a\n// Check: this\n// TODO: that";
    check_warnings(text, expect![""]);
    check_warnings("// CHECK-NXT: not a test", expect![""]);
}
