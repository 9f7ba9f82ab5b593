//! After any edits, a document says what a fresh read of its text says.

use std::ops::Range;

use fastrand::Rng;
use mlir_analyzer_ide::{self as ide, Document, Registry};

const SEED_TEXT: &str = include_str!("inputs/mixed.mlir");

const FRAGMENTS: &[&str] = &[
    "",
    " ",
    "\n",
    "%",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "\"",
    ",",
    ":",
    "=",
    "1",
    "é",
    "^",
    "#",
    "@",
    "//",
    "i32",
    "f32",
    "%a",
    "%x",
    "%c1",
    "%r#1",
    "^exit",
    "@callee",
    "#id",
    "\r\n",
    "// -----\n",
    "return\n",
    "scf.yield\n",
    "%x = arith.constant 3 : i32\n",
    "%new = arith.addi %a, %a : i32\n",
    "%half = arith.subi %a,\n",
    "cf.br ^exit\n",
    "npu.sync\n",
    "func.func @late() {\n",
    "#id = affine_map<(d0) -> (0)>\n",
    "scf.if %flag {\n",
];

/// A replacement such as people make: mostly small, sometimes of whole lines.
fn random_edit(rng: &mut Rng, text: &str) -> (Range<usize>, String) {
    let mut anywhere = || text.floor_char_boundary(rng.usize(..=text.len()));
    let (at, other) = (anywhere(), anywhere());
    let line = |at: usize| {
        text[..at].rfind('\n').map_or(0, |end| end + 1)..text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
    };
    let fragment = FRAGMENTS[rng.usize(..FRAGMENTS.len())].to_owned();
    match rng.usize(..10) {
        0 => (line(at), String::new()),
        1 => (line(at).start..line(at).start, text[line(other)].to_owned()),
        2 | 3 => (line(at).start..line(at).start, fragment),
        4 => (at..text.floor_char_boundary(at + rng.usize(..60)), fragment),
        _ => (at..text.floor_char_boundary(at + rng.usize(..3)), fragment),
    }
}

/// The errors, and where every op and operand stands and what each operand means.
fn describe(document: &Document) -> Vec<String> {
    let mut lines: Vec<_> =
        document.errors().iter().map(|error| format!("{:?} {}", error.range, error.message)).collect();
    for unit in document.units() {
        lines.extend(unit.module().root().walk().map(|op| {
            let operands = op.operands().enumerate();
            let uses: Vec<_> = operands
                .map(|(at, value)| (unit.program.operand_span(op, at), unit.program.value_span(value.resolved())))
                .collect();
            format!("{} {} {:?} {:?} {uses:?}", unit.start, op.name(), op.status(), unit.program.op_span(op))
        }));
    }
    lines
}

/// The same text with one line so long that an edit looks at only a part of it.
fn with_huge_line(text: &str) -> String {
    let functions = (0..200)
        .map(|n| format!("func.func @f{n}(%a: i32) -> i32 {{ %b = npu.op %a {{k = \"}}\"}} : i32 return %a : i32 }} "));
    format!("{text}{}\n", functions.collect::<String>())
}

fn run(seed: u64) {
    let (mut rng, mut text) = (Rng::with_seed(seed), SEED_TEXT.to_owned());
    if seed % 50 == 49 {
        text = with_huge_line(&text);
    }
    let mut document = Document::new(&text, Registry::builtin());
    assert_eq!(document.errors(), []);
    let mut undo = Vec::new();
    for step in 0..30 {
        // Undoing often keeps the text close to valid, where the least is read again.
        let (range, new) = undo.pop_if(|_| rng.usize(..5) < 2).unwrap_or_else(|| {
            let (range, new) = random_edit(&mut rng, &text);
            undo.push((range.start..range.start + new.len(), text[range.clone()].to_owned()));
            (range, new)
        });
        let edit = if step % 7 == 6 { Edit::Whole } else { Edit::Range };
        check(&mut document, &mut text, edit, range, &new, &format!("seed {seed}, step {step}"));
    }
}

/// How an edit is made known.
enum Edit {
    Range,
    Whole,
}

fn check(document: &mut Document, text: &mut String, edit: Edit, range: Range<usize>, new: &str, case: &str) {
    let around = text.floor_char_boundary(range.start.saturating_sub(80))..text.floor_char_boundary(range.end + 80);
    let case = format!("{case}: {range:?} became {new:?} in\n{}", &text[around]);
    text.replace_range(range.clone(), new);
    match edit {
        Edit::Range => document.edit(range, new),
        Edit::Whole => document.set_text(text),
    }
    assert_eq!(document.text(), text);
    let (edited, fresh) = (describe(document), describe(&Document::new(text, Registry::builtin())));
    let difference = edited.iter().zip(&fresh).find(|(edited, fresh)| edited != fresh);
    assert!(edited == fresh, "{case}\n(edited, fresh): {difference:#?}");
    assert!(fresh.iter().all(|line| !line.contains("mlir-analyzer failed")), "{case}");
}

/// `SEEDS=5000` runs more.
#[test]
fn edits_end_where_a_fresh_read_does() {
    ide::initialize();
    (0..std::env::var("SEEDS").map_or(150, |count| count.parse().unwrap())).for_each(run);
}

#[test]
fn braces_of_two_functions_may_add_up() {
    ide::initialize();
    for [first, second] in [["{", "}"], ["}", "{"]] {
        let mut text = SEED_TEXT.to_owned();
        let mut document = Document::new(&text, Registry::builtin());
        for (before, brace) in [("%b = ", first), ("%l1 = ", second), ("%last = ", first), ("%j0 = ", second)] {
            let at = text.find(before).unwrap();
            check(&mut document, &mut text, Edit::Range, at..at, brace, before);
        }
    }
}
