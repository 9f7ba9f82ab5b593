//! The shapes of whole, foreign and half-typed ops.

use std::ops::Range;

use expect_test::{Expect, expect};

use super::OpShape;

fn op_shape(text: &str, start: usize) -> OpShape {
    super::op_shape(text, start, &mut Default::default())
}

/// Describes the op that leads `text`.
fn check(text: &str, expected: Expect) {
    let shape = op_shape(text, text.len() - text.trim_start().len());
    let quote = |range: &Range<usize>| text[range.clone()].to_owned();
    let arguments = shape.arguments.iter().map(|argument| {
        let ty = argument.ty.as_ref().map(|ty| format!(":{}", quote(ty))).unwrap_or_default();
        format!("{}{ty}/{}", quote(&argument.name), argument.region)
    });
    let parts: [(&str, Vec<String>); 7] = [
        ("results", shape.results.iter().map(|(name, count)| format!("{}:{count}", quote(name))).collect()),
        ("name", vec![quote(&shape.name)]),
        ("symbol", shape.symbol.iter().map(quote).collect()),
        ("operands", shape.operands.iter().map(quote).collect()),
        ("arguments", arguments.collect()),
        ("successors", shape.successors.iter().map(quote).collect()),
        ("regions", shape.regions.iter().map(|region| quote(region).lines().count().to_string()).collect()),
    ];
    let parts = parts.iter().filter(|(_, items)| !items.is_empty());
    let described: Vec<_> = parts.map(|(part, items)| format!("{part} {}", items.join(" "))).collect();
    expected.assert_eq(&described.join("; "));
}

/// Checks that the first op ends at `$0`.
#[track_caller]
fn check_end(marked: &str) {
    let (op, rest) = marked.split_once("$0").expect("the end is marked");
    let text = format!("{op}{rest}");
    assert_eq!(&text[..op_shape(&text, op.len() - op.trim_start().len()).end], op);
}

#[test]
fn parts_of_an_op() {
    check(
        "%a, %b:2 = npu.mix %x#1, %y[%i] {k = 1} : tensor<?xf32>{%n}\nreturn",
        expect!["results %a:1 %b:2; name npu.mix; operands %x#1 %y %i %n"],
    );
    check("\"cf.br\"(%a)[^next] : (i1) -> ()\n^next:", expect![[r#"name "cf.br"; operands %a; successors ^next"#]]);
    check("npu.call @f(%a) : (i1) -> ()", expect!["name npu.call; operands %a"]);
    check("hw.module.extern @m(in %a : i1)", expect!["name hw.module.extern; symbol @m"]);
}

#[test]
fn headers_declare_arguments() {
    check(
        "%r = npu.repeat 4 (%carry = %sum) : f32 {\n  a.b\n  c.d\n  e.f\n}\nreturn",
        expect!["results %r:1; name npu.repeat; operands %sum; arguments %carry/0; regions 5"],
    );
    check(
        "tt.func public @f(%a : i32, %p: !tt.ptr<f32> {k = 1}) attributes {x.y} {\n  tt.return\n}",
        expect!["name tt.func; symbol @f; arguments %a:i32/0 %p:!tt.ptr<f32>/0; regions 3"],
    );
    check(
        "npu.each (%i, %j) in (%n, %m) outs(%o : f32) {\n} else (%e: i1) {\n  a.b\n}",
        expect!["name npu.each; operands %n %m %o; arguments %i/0 %j/0 %e:i1/1; regions 2 3"],
    );
    check(
        "npu.run with(%x as %y: f32{%n}) { npu.yield }",
        expect!["name npu.run; operands %x %n; arguments %y:f32/0; regions 1"],
    );
}

#[test]
fn ops_continue_over_lines() {
    check_end("a.b %x,\n%y\n: i32$0 // note\n// more\nc.d");
    check_end("a.b\n  // why\n  fast %y\nouts(%z : f32) {\n  c.d\n}\nelse {\n} -> f32$0\n%0 = c.d");
    check_end("a.b %c,\n  ^x(%a : i1),\n  ^y$0\n^x(%b: i1):");
    check_end("%0 =\n  a.b {\n  k.l,\n  m.n\n}$0\nyield");
    check_end("  a.b$0\n  connect %a, %b\n");
    check_end("%0 = a.b$0 %1 = c.d");
    check_end("a.b$0 }");
}

#[test]
fn half_typed_ops_end_on_their_line() {
    for half in
        ["%h = arith.subi %n,", "%h =", "%h", "a.b(%x", "a.b : tensor<4x", "a.b [1, (", "a.b \"text", "a.b {k = 1"]
    {
        for next in ["%two = arith.constant 2 : i32", "memref.store %a, %m[]", "return", "^next:"] {
            check_end(&format!("  {half}$0\n  {next}\n}}"));
        }
    }
    check_end("%c = arith.constant dense<[1, 2$0\nreturn");
}

#[test]
fn bulk_is_skipped() {
    let (numbers, hex, body) = ("1.5, ".repeat(100_000), "AB".repeat(100_000), "  a.b\n".repeat(100_000));
    check_end(&format!("a.b dense<[{numbers}2]>, dense<\"0x{hex}\"> {{\n{body}}} : i1$0\nc.d"));
    assert!(op_shape(&body, 2).reach < 20);
}

#[test]
fn any_text_has_a_shape_that_its_reach_decides() {
    let pieces = [
        "%a", "%b:2", " = ", "a.b", "return", "word", "\"", "\"a.b\"", "\\", "(", ")", "[", "]", "<", ">", "{", "}",
        "\n", "\n  ", " ", ",", ":", "^b", "#a", "!t", "@s", "//", "/", "dense<", "1", "é", "{-#", "#-}", "\r\n", "\0",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut garbage = || (0..random.usize(1..60)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    for _ in 0..3000 {
        let text = format!("{}x", garbage().trim_start());
        let shape = op_shape(&text, 0);
        assert!(shape.end > 0 && shape.end <= shape.reach && text.is_char_boundary(shape.end), "{text:?}");
        if let Some(examined) = text.get(..shape.reach) {
            assert_eq!(op_shape(&format!("{examined}{}", garbage()), 0), shape, "{text:?}");
        }
    }
}
