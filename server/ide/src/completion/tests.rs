//! What is offered where, in valid, half-typed and foreign text.

use expect_test::{Expect, expect};
use itertools::Itertools;

use crate::fixture;

/// Lists the first few items that start with what is typed, each as the text that it inserts.
fn check(marked: &str, expected: Expect) {
    let (document, at) = fixture::cursor(marked);
    let completions = document.completions(at);
    let typed = document.text().byte_slice(completions.range).to_string();
    let matching = completions.items.into_iter().filter(|item| item.label.starts_with(&typed));
    expected.assert_eq(&matching.take(4).map(|item| item.snippet.unwrap_or(item.label)).join(" | "));
}

fn check_op(op: &str, expected: Expect) {
    check(
        &format!("func.func @f(%i: index, %x: f32, %m: memref<2xf32>, %t: tensor<2xf32>) {{\n  {op}\n  return\n}}"),
        expected,
    );
}

#[test]
fn dialects_and_ops() {
    check_op("%0 = ari$0", expect!["arith."]);
    check_op(
        "%0 = arith.cmpi$0",
        expect!["arith.cmpi ${1|eq,ne,slt,sle,sgt,sge,ult,ule,ugt,uge|}, %${2:lhs}, %${3:rhs} : ${4:type}"],
    );
    check_op("%0 = arith.addf$0 %x, %x : f32", expect!["arith.addf"]);
    check_op("%0 = arith.add$0f %x, %x : f32", expect!["arith.addf | arith.addi | arith.addui_extended"]);
    check_op("%0 = math.sq$0rt // why", expect!["math.sqrt %${1:operand} : ${2:type}"]);
    check_op("%0 = tosa.rev$0", expect!["tosa.reverse %${1:input1} {axis = ${2:axis}} : (${3:type}) -> ${4:type}"]);
    check_op(
        "%0 = memref.subv$0",
        expect!["memref.subview %${1:source}[%${2:offsets}] [%${3:sizes}] [%${4:strides}] : ${5:type} to ${6:type}"],
    );
    check_op(
        "scf.for$0",
        expect![[r#"
        scf.for %${1:i} = %${2:lowerBound} to %${3:upperBound} step %${4:step} {
        	$5
        } | scf.forall (%${1:i}) in (%${2:dynamicUpperBound}) {
        	$3
        } | scf.forall.in_parallel"#]],
    );
    check_op(
        "ca$0",
        expect![
            "call @${1:callee}(%${2:operands}) : (${3:type}) -> ${4:type} | call_indirect %${1:callee}(%${2:callee_operands}) : ${3:type}"
        ],
    );
    check_op("%0 = \"math.sq$0", expect!["math.sqrt"]);
    check_op("npu.barrier\n  npu.$0", expect!["npu.barrier"]);
}

#[test]
fn values_that_fit_come_first() {
    check_op("%0 = memref.load %$0", expect!["%m | %i | %x | %t"]);
    check_op("%0 = memref.load %m[%$0] : memref<2xf32>", expect!["%i | %x | %m | %t"]);
    check_op("%0 = arith.addf %x, %$0", expect!["%x | %t | %i | %m"]);
}

#[test]
fn values_follow_scopes() {
    check_op(
        "%p:2 = npu.two\n  npu.loop (%k = %i) {\n    npu.use %$0\n  }\n  %later = npu.one",
        expect!["%k | %p#0 | %p#1 | %i"],
    );
    check_op("npu.body {\n    %inner = npu.one\n  }\n  npu.use %i$0", expect!["%i"]);
    check_op("cf.br ^b\n^a:\n  %ia = npu.one\n  cf.br ^b\n^b(%ib: i1):\n  npu.use %i$0", expect!["%ib | %i"]);
    check_op("%$0", expect![""]);
}

#[test]
fn blocks_symbols_and_aliases() {
    check_op("cf.br ^$0\n^next:", expect!["^next"]);
    check("npu.kernel @k {\n}\nfunc.func @f() {\n  call @$0\n  return\n}", expect!["@k | @f"]);
    check("module @m {\n  func.func private @g()\n}\n%0 = npu.ref @m::@$0", expect!["@g"]);
    check("#mine = 1\nnpu.op {k = #mi$0}\n#minor = 2", expect!["#mine"]);
    check("!byte = i8\nnpu.op : !by$0", expect!["!byte"]);
}

#[test]
fn attributes_and_enum_cases() {
    check_op("%0 = tosa.reverse %t {$0", expect!["axis = $0"]);
    check_op("%0 = arith.cmpi s$0", expect!["slt | sle | sgt | sge"]);
    check_op("%0 = arith.addf %x, %x fastmath<n$0> : f32", expect!["none | nnan | ninf | nsz"]);
    check_op(
        "%0 = arith.addf %x, %x {fastmath = $0} : f32",
        expect!["#arith.fastmath<none> | #arith.fastmath<reassoc> | #arith.fastmath<nnan> | #arith.fastmath<ninf>"],
    );
    check_op("npu.op #arith.over$0", expect!["#arith.overflow<$1>"]);
    check_op("npu.op #arith.overflow<$0", expect!["none | nsw | nuw"]);
    check_op("%0 = arith.addf %x, %x $0", expect!["fastmath"]);
}

#[test]
fn types() {
    check_op("npu.op : tensor<2x?xf$0", expect!["f16 | f32 | f64 | f8E4M3FN"]);
    check_op("npu.op : !llvm.p$0", expect!["!llvm.ppc_fp128 | !llvm.ptr"]);
    check("func.func private @f(%a: te$0)", expect!["tensor<$1>"]);
}

#[test]
fn signatures_follow_from_operands() {
    check_op("%0 = arith.addf %x, %x : $0", expect!["f32 | index | memref<2xf32> | tensor<2xf32>"]);
    check_op("%0 = memref.load %m[%i] : $0", expect!["memref<2xf32> | index | f32 | tensor<2xf32>"]);
    check_op(
        "%0 = tosa.add %t, %t : $0",
        expect!["(tensor<2xf32>, tensor<2xf32>) -> ${1:tensor<2xf32>} | tensor<2xf32> | index | f32"],
    );
    check_op("%0 = tensor.cast %t : $0", expect!["tensor<2xf32> to ${1:tensor<2xf32>} | tensor<2xf32> | index | f32"]);
    check_op("%0 = linalg.add ins(%t, %t : $0", expect!["tensor<2xf32>, tensor<2xf32> | tensor<2xf32> | index | f32"]);
    check_op("%0 = arith.addf %unknown, %unknown : $0", expect!["index | f32 | memref<2xf32> | tensor<2xf32>"]);
    check_op("%0 = npu.mix %unknown : $0", expect!["index | f32 | memref<2xf32> | tensor<2xf32>"]);
    check_op("%0 = npu.mix %x, %i : $0", expect!["(f32, index) -> ${1:type} | index | f32 | memref<2xf32>"]);
}

#[test]
fn nothing_in_comments_and_strings() {
    check_op("// arith.$0", expect![""]);
    check_op("npu.op \"arith.$0\"", expect![""]);
}
