//! What hover says of `%v`, at the end of a function's body.

use crate::fixture;

#[track_caller]
fn hover(body: &str) -> String {
    let text = format!("func.func @f(%n: i32, %i: index, %flag: i1) {{\n{body}\nreturn\n}}");
    fixture::document(&text).hover(text.rfind("%v").unwrap()).unwrap().markdown
}

#[track_caller]
fn check(body: &str, expected: &str) {
    let shown = hover(body);
    assert!(shown.contains(expected), "{shown}");
}

#[track_caller]
fn check_unknown(body: &str) {
    let shown = hover(body);
    assert!(!shown.contains("= ") && !shown.contains("Always"), "{shown}");
}

#[test]
fn scalars() {
    check("%v = arith.constant -1 : i8", "= -1  (unsigned 255, 0xFF)");
    check("%v = arith.cmpi eq, %n, %n : i32", "= true");
    check("%a = arith.constant 0.1 : f32\n%v = arith.negf %a : f32", "= -0.1\n");
    check("%v = arith.constant 3.0e+00 : bf16", "= 3.0\n");
}

#[test]
fn tensors() {
    check(
        "%v = arith.constant dense<\"0x01FF\"> : tensor<2xi8>",
        "= [1, -1]\n```\n\n2 elements, minimum -1, maximum 1.",
    );
    check("%v = arith.constant dense<[[200, 1], [2, 3]]> : tensor<2x2xui8>", "= [[200, 1],\n   [2, 3]]");
    check("%v = arith.constant dense<7> : tensor<100000x100000xi32>", "= all 7\n```\n\n10000000000 equal elements.");
    let long = format!("%v = arith.constant dense<{:?}> : tensor<1000xi32>", (0..1000).collect::<Vec<_>>());
    check(&long, "6, 7, …, 992, 993");
}

#[test]
fn constants_flow_through_branches_and_loops() {
    check("%k = arith.constant 4 : i32\ncf.cond_br %flag, ^j(%k : i32), ^j(%k : i32)\n^j(%v: i32):", "= 4");
    let looped = "%k = arith.constant 4 : i32
        %v = scf.for %j = %i to %i step %i iter_args(%x = %k) -> i32 { %y = arith.STEP %x, %k : i32 scf.yield %y : i32 }";
    check(&looped.replace("STEP", "andi"), "= 4");
    check_unknown(&looped.replace("STEP", "addi"));
}

#[test]
fn ranges() {
    check("%b = arith.extui %flag : i1 to i32\n%v = arith.addi %b, %b : i32", "[0, 2]");
    check(
        "%0 = arith.constant 0 : index\n%4 = arith.constant 4 : index\n%9 = arith.constant 9 : index\nscf.for %v = %0 to %9 step %4 {}",
        "[0, 8]",
    );
}

#[test]
fn nothing_is_claimed_past_what_is_not_understood() {
    check_unknown("%k = arith.constant 4 : i32\nnpu.branch %flag, ^j, ^o\n^o:\ncf.br ^j(%k : i32)\n^j(%v: i32):");
    check_unknown(
        "%k = arith.constant 4 : i32\n%v = scf.if %flag -> i32 { scf.yield %k : i32 } else { scf.yield %k : }",
    );
    check_unknown("%k = arith.constant 4 : i64\n%v = arith.addi %k, %k : i32");
    check_unknown("%k = arith.constant 33 : index\n%v = arith.shrui %i, %k : index");
}

#[test]
fn a_refused_fold_says_why() {
    check("%z = arith.constant 0 : i32\n%v = arith.divui %n, %z : i32", "Not folded: ");
}
