//! Each case applies one action to the body of a function. `$0` marks the cursor.

use expect_test::{Expect, expect};

use crate::{TextEdit, fixture};

const HEADER: &str = "func.func @f(%a: i32, %b: i32, %n: index, %flag: i1) -> i32 {\n";

fn apply(marked: &str, title: &str) -> String {
    let (document, at) = fixture::cursor(marked);
    let mut actions = document.actions(at..at);
    let titles: Vec<_> = actions.iter().map(|action| action.title.clone()).collect();
    let index = titles.iter().position(|own| own == title).unwrap_or_else(|| panic!("only {titles:?}"));
    let result = TextEdit::apply_all(&document.text().to_string(), &actions.swap_remove(index).edits());
    assert_eq!(fixture::document(&result).errors(), [], "{result}");
    result
}

#[track_caller]
fn check(title: &str, body: &str, expected: Expect) {
    let marked = format!("{HEADER}{}}}\n", body.strip_prefix('\n').unwrap());
    let result = apply(&marked, title);
    expected.assert_eq(result.strip_prefix(HEADER).unwrap());
    let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    assert_eq!(apply(&saved(&marked), title), saved(&result), "with a BOM, CRLF and no final line end");
}

#[test]
fn a_fold_keeps_the_name_the_comments_and_the_location() {
    check(
        "Fold to 12",
        r#"
  %six = arith.constant 6 : i32
  // Twice.
  %twelve = $0arith.addi %six, // left
      %six : i32 loc("x.py":1:2) // right
  return %twelve : i32
"#,
        expect![[r#"
              %six = arith.constant 6 : i32
              // Twice.
              // left
              %twelve = arith.constant 12 : i32 loc("x.py":1:2) // right
              return %twelve : i32
            }
        "#]],
    );
}

#[test]
fn a_replacement_renames_the_uses_in_unknown_ops_too() {
    check(
        "Replace with %a",
        "
  %zero = arith.constant 0 : i32
  %same = $0arith.addi %a, %zero : i32
  npu.trace   %same : i32
  return %same : i32
",
        expect![[r#"
              %zero = arith.constant 0 : i32
              npu.trace   %a : i32
              return %a : i32
            }
        "#]],
    );
}

#[test]
fn ops_that_leave_a_region_take_their_comments_and_avoid_clashes() {
    check(
        "Canonicalize the file",
        "
  %true = arith.constant true
  %r = scf.if %true -> i32 {
    // The product.
    %t = arith.muli %a, %b : i32 // kept
    scf.yield %t : i32 // yields
  } else {
    // Never.
    scf.yield %b : i32
  }
  %t = arith.subi %r, %n32 : i32
  return %t : i32
}$0
func.func private @g() {
  return
"
        .replace("%n32", "%b")
        .as_str(),
        expect![[r#"
              // yields
              // Never.
              // The product.
              // kept
              %t_1 = arith.muli %a, %b : i32
              %t = arith.subi %t_1, %b : i32
              return %t : i32
            }
            func.func private @g() {
              return
            }
        "#]],
    );
}

#[test]
fn hoisting_moves_the_text_as_it_is() {
    check(
        "Hoist out of the loop",
        "
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %a) -> i32 {
    %k = $0arith.muli  %a,%b : i32
    %next = arith.addi %sum, %k : i32
    scf.yield %next : i32
  }
  return %r : i32
",
        expect![[r#"
              %k = arith.muli  %a,%b : i32
              %r = scf.for %i = %n to %n step %n iter_args(%sum = %a) -> i32 {
                %next = arith.addi %sum, %k : i32
                scf.yield %next : i32
              }
              return %r : i32
            }
        "#]],
    );
}

#[test]
fn an_identical_op_is_reused() {
    check(
        "Reuse the identical earlier arith.muli",
        "
  %x = arith.muli %a, %b : i32
  %y = $0arith.muli %b, %a : i32
  %z = arith.addi %x, %y : i32
  return %z : i32
",
        expect![[r#"
              %x = arith.muli %a, %b : i32
              %z = arith.addi %x, %x : i32
              return %z : i32
            }
        "#]],
    );
}

#[test]
fn a_call_with_branches_is_inlined() {
    check(
        "Inline @pick",
        "
  %r = $0call @pick(%flag, %a) : (i1, i32) -> i32
  %s = arith.addi %r, %b : i32
  return %s : i32
}
func.func private @pick(%c: i1, %v: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  return %v : i32
^no:
  %one = arith.constant 1 : i32
  return %one : i32
",
        expect![[r#"
              cf.cond_br %flag, ^bb1, ^bb2
            ^bb1:
              cf.br ^bb3(%a : i32)
            ^bb2:
              %one = arith.constant 1 : i32
              cf.br ^bb3(%one : i32)
            ^bb3(%r: i32):
              %s = arith.addi %r, %b : i32
              return %s : i32
            }
            func.func private @pick(%c: i1, %v: i32) -> i32 {
              cf.cond_br %c, ^yes, ^no
            ^yes:
              return %v : i32
            ^no:
              %one = arith.constant 1 : i32
              return %one : i32
            }
        "#]],
    );
}

#[test]
fn syntax_switches_both_ways() {
    let custom = "
  scf.$0if %flag {
    // Nothing.
    func.call @f(%a, %b, %n, %flag) : (i32, i32, index, i1) -> i32
  }
  return %a : i32
";
    check(
        "Write in generic syntax",
        custom,
        expect![[r#"
              "scf.if"(%flag) ({
                // Nothing.
                func.call @f(%a, %b, %n, %flag) : (i32, i32, index, i1) -> i32
                scf.yield
              }, {
              }) : (i1) -> ()
              return %a : i32
            }
        "#]],
    );
    check(
        "Write in custom syntax",
        "\n  %x = \"arith.$0addi\"(%a, %b) : (i32, i32) -> i32\n  return %x : i32\n",
        expect![[r#"
              %x = arith.addi %a, %b : i32
              return %x : i32
            }
        "#]],
    );
}

#[test]
fn misspellings_are_corrected() {
    check(
        "Change to arith.addi",
        "\n  %x = arith.$0adid %a, %b : i32\n  return %x : i32\n",
        expect![[r#"
              %x = arith.addi %a, %b : i32
              return %x : i32
            }
        "#]],
    );
    check(
        "Change to %flag",
        "\n  %x = arith.select %$0falg, %a, %b : i32\n  return %x : i32\n",
        expect![[r#"
              %x = arith.select %flag, %a, %b : i32
              return %x : i32
            }
        "#]],
    );
    check(
        "Change to ^exit",
        "\n  cf.br ^$0exot\n^exit:\n  return %a : i32\n",
        expect![[r#"
              cf.br ^exit
            ^exit:
              return %a : i32
            }
        "#]],
    );
    check(
        "Change to @f",
        "\n  %x = call @$0ff(%a, %b, %n, %flag) : (i32, i32, index, i1) -> i32\n  return %x : i32\n",
        expect![[r#"
              %x = call @f(%a, %b, %n, %flag) : (i32, i32, index, i1) -> i32
              return %x : i32
            }
        "#]],
    );
    check(
        "Change to slt",
        "\n  %x = arith.cmpi $0lst, %a, %b : i32\n  return %a : i32\n",
        expect![[r#"
              %x = arith.cmpi slt, %a, %b : i32
              return %a : i32
            }
        "#]],
    );
}

#[test]
fn every_kind_of_name_is_corrected() {
    for (line, meant) in [
        ("%x = $0airth.addi %a, %b : i32", "arith.addi"),
        ("%x = $0addi %a, %b : i32", "arith.addi"),
        ("%x = $0llvm.ad %a, %b : i32", "llvm.add"),
        ("%x = arith.cmpi $0\"stl\", %a, %b : i32", "slt"),
        ("%x = llvm.icmp $0\"stl\" %a, %b : i32", "slt"),
        ("%x = gpu.all_reduce $0mull %a {} : (i32) -> i32", "mul"),
        ("%x = arith.extsi %a : i32 $0too i64", "to"),
        ("%x = tensor.empty() : $0tensr<2xi8>", "tensor"),
        ("%x = llvm.mlir.zero : !llvm.struct<($0prt)>", "ptr"),
    ] {
        apply(&format!("{HEADER}  {line}\n  return %a : i32\n}}\n"), &format!("Change to {meant}"));
    }
}

#[test]
fn a_message_says_what_was_meant() {
    let body = "  %0 = arith.select %falg, %a, %b : i32\n  call @ff() : () -> ()\n  return %1 : i32\n}\n";
    let text = format!("{HEADER}{body}");
    let errors = fixture::document(&text).errors();
    let lines: String =
        errors.iter().map(|error| format!("{}: {}\n", &text[error.range.clone()], error.message)).collect();
    expect![[r#"
        %falg: use of undeclared SSA value name '%falg'; did you mean '%flag'?
        @ff: 'func.call' op 'ff' does not reference a valid function; did you mean '@f'?
        %1: use of undeclared SSA value name '%1'
    "#]]
    .assert_eq(&lines);
}

#[test]
fn an_added_terminator_passes_on_what_its_parent_needs() {
    apply("llvm.func @f(%a: i32) -> i32 {\n  %x = $0llvm.add %a, %a : i32\n}\n", "Add llvm.return");
    let branches = "{\n    %x = arith.addi %a, %b : i32\n  } else {\n    scf.yield %a : i32\n  }";
    apply(&format!("{HEADER}  %r = $0scf.if %flag -> i32 {branches}\n  return %r : i32\n}}\n"), "Add scf.yield");
    apply(
        r#"func.func @f(%m: memref<2xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<2xf32>) {
  ^body(%old: f32):
    %new = $0arith.negf %old : f32
  }
  return
}"#,
        "Add linalg.yield",
    );
}

#[test]
fn types_and_terminators_are_corrected() {
    check(
        "Change the type to i32",
        "\n  %x = arith.extsi $0%a : i16 to i64\n  return %a : i32\n",
        expect![[r#"
              %x = arith.extsi %a : i32 to i64
              return %a : i32
            }
        "#]],
    );
    check(
        "Add func.return",
        "\n  %x = $0arith.addi %a, %b : i32 // last\n",
        expect![[r#"
              %x = arith.addi %a, %b : i32 // last
              return %x : i32
            }
        "#]],
    );
    check(
        "Change the result type to tensor<2xf32>",
        "
  %t = tensor.empty() : tensor<2xf32>
  %x = $0tosa.abs %t
      : (tensor<2xf32>) -> tensor<3xf32>
  return %a : i32
",
        expect![[r#"
              %t = tensor.empty() : tensor<2xf32>
              %x = tosa.abs %t
                  : (tensor<2xf32>) -> tensor<2xf32>
              return %a : i32
            }
        "#]],
    );
}

#[test]
fn an_error_elsewhere_leaves_actions_on() {
    let text = format!("{HEADER}  %x = arith.subi %a, %a : i32\n  %y = arith.addi %x,\n  return %x : i32\n}}\n");
    let document = fixture::document(&text);
    let at = text.find("subi").unwrap();
    let edits = document.actions(at..at).swap_remove(0).edits();
    assert_eq!(TextEdit::apply_all(&text, &edits), text.replace("subi %a, %a", "constant 0"));
}

#[test]
fn fixing_all_spares_tests_and_what_the_text_still_uses() {
    let dead = "func.func @f(%a: i32) {\n  %x = arith.addi %a, %a : i32\n  return\n}\n";
    assert_eq!(fixture::document(dead).fix_all().len(), 1);
    assert_eq!(fixture::document(&format!("// CHECK: addi\n{dead}")).fix_all(), []);
    assert_eq!(fixture::document(&dead.replace("return", "%y = arith.addi %x, %x : i64\n  return")).fix_all(), []);
}
