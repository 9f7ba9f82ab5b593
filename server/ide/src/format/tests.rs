//! What the formatter changes and what it keeps.

use expect_test::{Expect, expect};

use crate::{TextEdit, fixture};

fn formatted(text: &str) -> String {
    TextEdit::apply_all(text, &fixture::document(text).format(0..text.len()))
}

fn check(text: &str, expected: Expect) {
    let once = formatted(text);
    expected.assert_eq(&once);
    assert_eq!(formatted(&once), once);
}

#[test]
fn indents_regions_blocks_and_comments() {
    check(
        "module {\nfunc.func @f(%c: i1) {\n// why\n      cf.br ^next\n   ^next:  // pred\n\t\tscf.if %c {\nnpu.op\n}\nelse {\n}\nreturn\n   }\n }\n",
        expect![[r#"
            module {
              func.func @f(%c: i1) {
                // why
                cf.br ^next
              ^next:  // pred
                scf.if %c {
                  npu.op
                }
                else {
                }
                return
              }
            }
        "#]],
    );
}

#[test]
fn spaces_commas_results_and_signatures() {
    check(
        "#a=1\nfunc.func @f( %a : i32 ,%b:i32 )->i32{   \n  %x,%y : 2=npu.op   %a,%b {k=1:i32,l=[ 1,2 ]}:(i32,i32)->memref< 2xi8,1 >\n}\n",
        expect![[r#"
            #a = 1
            func.func @f(%a: i32, %b: i32) -> i32 {
              %x, %y:2 = npu.op %a, %b {k = 1 : i32, l = [1, 2]} : (i32, i32) -> memref<2xi8, 1>
            }
        "#]],
    );
}

#[test]
fn continuation_lines_move_with_their_op() {
    check(
        "module {\nnpu.op a(%a,\n         %b)\nouts(%c) {\nnpu.switch [\n1: ^a\n]\n}\n}\n",
        expect![[r#"
        module {
          npu.op a(%a,
                   %b)
            outs(%c) {
            npu.switch [
              1: ^a
            ]
          }
        }
    "#]],
    );
}

#[test]
fn keeps_what_blanks_are_part_of() {
    let text = "npu.op #npu.a<1,  2>, \"a,  b\", dense<[1,2]> fastmath<nnan,ninf> // a,  b\r\n\r\nnpu.op\r\n";
    assert_eq!(formatted(text), text);
}

#[test]
fn leaves_broken_text_alone() {
    check(
        "module {\n      %a = npu.op(%x ,  \n%b=npu.op\n}\n// -----\n  npu.a ,b\n}\n// -----\n   module {\nnpu.a ,b\n",
        expect![[r#"
            module {
                  %a = npu.op(%x ,  
              %b = npu.op
            }
            // -----
              npu.a ,b
            }
            // -----
               module {
            npu.a ,b
        "#]],
    );
}

#[test]
fn formats_only_the_lines_of_a_range() {
    let text = "module {\nnpu.a\nnpu.b\nnpu.c\n}\n";
    assert_eq!(
        TextEdit::apply_all(text, &fixture::document(text).format(15..21)),
        "module {\nnpu.a\n  npu.b\nnpu.c\n}\n"
    );
}

#[test]
fn changes_only_blanks_in_any_text() {
    let pieces = [
        "%a", "=", "a.b", "word", "\"", "(", ")", "[", "]", "<", ">", "{", "}", "\n", " ", " ", ",", ":", "^b", "//",
        "é",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(formatted(&text).replace(' ', ""), text.replace(' ', ""));
    }
}

#[test]
fn leaves_text_past_the_limit_on_nesting_alone() {
    let text = "module {\n".repeat(5000) + &"}\n".repeat(5000);
    let format = move || fixture::document(&text).format(0..text.len());
    assert!(
        std::thread::Builder::new().stack_size(crate::STACK_SIZE).spawn(format).unwrap().join().unwrap().is_empty()
    );
}

#[test]
fn a_long_text_is_formatted_in_pieces_like_a_short_one() {
    let function = |index: usize| {
        let body = "    scf.if %c {\n      npu.a %c, %c\n    } else {\n      npu.b {\n        npu.c\n      }\n    }\n";
        format!("  func.func @f{index}(%c: i1) {{\n{}    return\n  }}\n", body.repeat(index * index))
    };
    let text = format!("#a = 1\nmodule {{\n{}}}\n#b = 2\n", (0..20).map(function).collect::<String>());
    let stripped: String = text.lines().map(|line| format!("{} \n", line.trim_start())).collect();
    assert!(stripped.len() > super::PIECE_BYTES);
    assert!(formatted(&stripped) == text);
}
