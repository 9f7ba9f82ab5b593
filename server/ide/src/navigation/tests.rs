//! Navigation and renaming in valid, half-typed and foreign text.

use expect_test::{Expect, expect};

use crate::{TextEdit, fixture};

/// The text marks the definition as `«name»` and each use as `‹name›`. The search starts from each of them.
#[track_caller]
fn check_references(marked: &str) {
    let text = marked.replace(['«', '»', '‹', '›'], "");
    let document = fixture::document(&text);
    let start = marked.find(['«', '‹']).expect("a name is marked");
    let references = document.references(start);
    let marks = references.iter().map(|reference| {
        let name = &text[reference.range.clone()];
        let text = if reference.is_definition { format!("«{name}»") } else { format!("‹{name}›") };
        TextEdit { range: reference.range.clone(), text }
    });
    assert_eq!(TextEdit::apply_all(&text, &marks.collect::<Vec<_>>()), marked);
    let definition =
        references.iter().find(|reference| reference.is_definition).map(|reference| reference.range.clone());
    for reference in references.iter().filter(|reference| !text[reference.range.clone()].starts_with('"')) {
        assert_eq!(document.references(reference.range.end), references);
        assert_eq!(document.definition(reference.range.start), definition);
    }
}

fn check_rename(marked: &str, new: &str, expected: Expect) {
    let (document, at) = fixture::cursor(marked);
    let text = document.text().to_string();
    expected
        .assert_eq(&document.rename(at, new).map_or_else(|reason| reason, |edits| TextEdit::apply_all(&text, &edits)));
}

#[test]
fn values() {
    check_references("npu.while («%i» = %x) {\n  npu.use ‹%i›\n} do {\n  npu.use ‹%i›\n}");
    check_references(
        "func.func @f(«%a»: i8) {\n  %b = arith.addi ‹%a›, ‹%a› : i8 // %a\n  %h = arith.subi ‹%a›,\n  return\n}\nfunc.func @g(%a: i8) { return }",
    );
    check_references("«%r»:2 = npu.two\nnpu.use ‹%r›#0, ‹%r›#1");
    check_references("%s = npu.one\nnpu.loop («%s» = %s) {\n  npu.use ‹%s›\n}\nnpu.use %s");
    check_references(
        "func.func @f(%m: memref<2x2xi8>, «%i»: index) {\n  %0 = affine.load %m[‹%i›, ‹%i›] : memref<2x2xi8>\n  return\n}",
    );
}

#[test]
fn blocks() {
    check_references(
        "func.func @f() {\n  cf.br ‹^b›\n«^b»:\n  npu.branch ‹^b›\n}\nfunc.func @g() {\n  cf.br ^b\n^b:\n  return\n}",
    );
}

#[test]
fn symbols() {
    check_references(
        "module @m {\n  func.func private «@f»()\n  %0 = npu.ref ‹@f›\n}\nfunc.func private @f()\n%0 = npu.ref @m::‹@f›, @f",
    );
    check_references("npu.kernel «@k» {\n}\nfunc.func @f() {\n  call ‹@\"k\"›(\n  return\n}");
    check_references(
        "%0 = npu.ref ‹@f›\n\"func.func\"() <{function_type = () -> (), sym_name = «\"f\"»}> ({}) : () -> ()",
    );
}

#[test]
fn aliases() {
    check_references("«#a» = 1\n#b = [‹#a›]\n!a = i8\nnpu.op ‹#a›, #a<1> {k = #npu.x<‹#a›>} : !a\n// -----\n#a = 2");
}

#[test]
fn filecheck_variables() {
    check_references(
        "// CHECK: %[[«A»:[a-z]+]] = {{[[A]]}}\n// CHECK-NEXT: [[[‹A›]]] [[#‹A› + 1]]\n// CHECK: [[A:.*]] [[A]]",
    );
}

#[test]
fn renames_with_or_without_the_sigil() {
    check_rename(
        "%r$0:2 = npu.two\nnpu.use %r#1",
        "pair",
        expect![[r#"
        %pair:2 = npu.two
        npu.use %pair#1"#]],
    );
    check_rename(
        "npu.body {\n  npu.br ^$0a\n^a:\n  npu.br ^a(\n}",
        "^loop",
        expect![[r#"
        npu.body {
          npu.br ^loop
        ^loop:
          npu.br ^loop(
        }"#]],
    );
    check_rename(
        "func.func private @$0f()\n%0 = npu.ref @f",
        "two words",
        expect![[r#"
        func.func private @"two words"()
        %0 = npu.ref @"two words""#]],
    );
    check_rename(
        "!$0t = i8\n%0 = npu.op : !t",
        "byte",
        expect![[r#"
        !byte = i8
        %0 = npu.op : !byte"#]],
    );
    check_rename(
        "// CHECK: [[$0A:.*]] [[A]]\n// CHECK: [[B:.*]]",
        "B",
        expect![[r#"
        // CHECK: [[B:.*]] [[B]]
        // CHECK: [[B:.*]]"#]],
    );
}

#[test]
fn a_region_frees_its_names() {
    check_rename(
        "npu.body {\n  %x = npu.one\n}\n%$0y = npu.one",
        "x",
        expect![[r#"
        npu.body {
          %x = npu.one
        }
        %x = npu.one"#]],
    );
}

#[test]
fn refuses_clashes() {
    check_rename("%$0y = npu.one\nnpu.body {\n  %x = npu.one\n}", "x", expect!["'%x' is already defined on line 3"]);
    check_rename("%y = npu.one\nnpu.body {\n  %$0x = npu.one\n}", "y", expect!["'%y' is already defined on line 1"]);
    check_rename(
        "npu.body {\n^$0a:\n  npu.br ^b\n^b:\n  npu.stop\n}",
        "b",
        expect!["'^b' is already defined on line 4"],
    );
    check_rename("func.func private @$0f()\nfunc.func private @g()", "g", expect!["'@g' is already defined on line 2"]);
    check_rename("#$0a = 1\n#b = 2", "b", expect!["'#b' is already defined on line 2"]);
    check_rename(
        "// CHECK: [[$0A:.*]] [[B:.*]]\n// CHECK: [[A]]",
        "B",
        expect!["the FileCheck variable 'B' is already in use here"],
    );
}

#[test]
fn refuses_illegal_names() {
    check_rename(
        "%$0a = npu.one",
        "1st",
        expect!["'%1st' is no legal name: use only digits, or else letters, digits and '_$.-' with no digit first"],
    );
    check_rename("#$0a = 1", "npu.a", expect!["'#npu.a' is no legal alias: names with a '.' belong to dialects"]);
    check_rename("%$0a = npu.one", "%", expect!["the name is empty"]);
    check_rename("%a = npu.o$0ne", "b", expect!["there is no value, block, symbol, alias or FileCheck variable here"]);
}
