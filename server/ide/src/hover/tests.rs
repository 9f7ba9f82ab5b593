//! Hover on ops, types, aliases, symbols and blocks.

use expect_test::{Expect, expect};

use crate::fixture;

fn hover(marked: &str) -> String {
    let (document, at) = fixture::cursor(marked);
    document.hover(at).map(|hover| hover.markdown).unwrap_or_default()
}

fn check(marked: &str, expected: Expect) {
    expected.assert_eq(&hover(marked));
}

#[test]
fn ops() {
    check(
        "%0 = memref.lo$0ad %m[",
        expect![[r#"
        ```mlir
        memref.load %memref[%indices] : type
        ```

        - operand `memref`: memref of any type values
        - operand `indices`: variadic of index
        - optional attribute `nontemporal`: bool attribute
        - optional attribute `alignment`: 64-bit signless integer attribute whose value is positive and whose value is a power of two \> 0
        - result `result`: any type

        Traits: MemRefsNormalizable, AlignmentAttrOpInterface, MemorySpaceCastConsumerOpInterface, PromotableMemOpInterface, DestructurableAccessorOpInterface, InferTypeOpInterface"#]],
    );
    check("npu.o$0p", expect!["`npu.op` has no definition here, so it is not checked."]);
}

#[test]
fn types() {
    check(
        "npu.op : tensor<32x64xf$032>",
        expect![[r#"
        ```mlir
        tensor<32x64xf32>
        ```

        Rank 2, 2048 elements, 8192 bytes (8.0 KiB)"#]],
    );
    check(
        "%0 = arith.addi %a, : vec$0tor<[4]xi1>",
        expect![[r#"
        ```mlir
        vector<[4]xi1>
        ```

        Rank 1, 4 elements, 1 byte, times vscale"#]],
    );
    check(
        "func.func private @f(mem$0ref<?x2xindex>)",
        expect![[r#"
        ```mlir
        memref<?x2xindex>
        ```

        Rank 2, dynamic size"#]],
    );
}

#[test]
fn aliases_expand() {
    check(
        "!e = i16\n!t = tensor<3x!e>\nnpu.op : !$0t",
        expect![[r#"
        ```mlir
        !t = tensor<3xi16>
        ```

        Rank 1, 3 elements, 6 bytes"#]],
    );
}

#[test]
fn symbols_and_blocks() {
    check(
        "// Does nothing.\nfunc.func @f(%a: i8) {\n  return\n}\n%0 = npu.ref @$0f",
        expect![[r#"
        ```mlir
        // Does nothing.
        func.func @f(%a: i8)
        ```"#]],
    );
    check(
        "npu.body {\n  npu.br ^$0b\n^b(%a: i8):\n  npu.br ^b\n}",
        expect![[r#"
        ```mlir
        ^b(%a: i8):
        ```

        Reached from the entry, `^b`."#]],
    );
}

/// Checks the second block of code in the hover on a linalg op.
fn check_formula(op: &str, expected: Expect) {
    let text = format!(
        "func.func @f(%a: memref<2x3xf32>, %b: memref<3x?xf32>, %c: memref<2x?xf32>, %s: f32) {{\n{op}\nreturn\n}}"
    );
    expected
        .assert_eq(hover(&text).split("```mlir\n").nth(2).and_then(|rest| rest.split("\n```").next()).unwrap_or(""));
}

#[test]
fn linalg_ops_show_their_formula() {
    check_formula(
        "linalg.mat$0mul ins(%a, %b : memref<2x3xf32>, memref<3x?xf32>) outs(%c : memref<2x?xf32>)",
        expect![[r#"
        for i in 0..2
        for j in 0..?
        for k in 0..3  // reduction
          %c[i, j] = %c[i, j] + %a[i, k] * %b[k, j]"#]],
    );
    check_formula(
        "linalg.gen$0eric {indexing_maps = [affine_map<(x, y) -> (y, x)>], iterator_types = [\"parallel\", \"parallel\"]}
           outs(%a : memref<2x3xf32>) {
         ^body(%e: f32):
           %sum = arith.addf %e, %s : f32
           %exp = math.exp %e : f32
           %product = arith.mulf %sum, %exp : f32
           linalg.yield %product : f32
         }",
        expect![[r#"
            for i in 0..3
            for j in 0..2
              %a[j, i] = (%a[j, i] + %s) * exp(%a[j, i])"#]],
    );
}
