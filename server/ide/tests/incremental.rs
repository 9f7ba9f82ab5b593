//! After any edits, a document says what a fresh read of its text says.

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
fn random_edit(rng: &mut Rng, text: &str) -> (std::ops::Range<usize>, String) {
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

fn run(seed: u64) {
    let (mut rng, mut text) = (Rng::with_seed(seed), SEED_TEXT.to_owned());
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
        let before = text.clone();
        text.replace_range(range.clone(), &new);
        if step % 7 == 6 {
            document.set_text(&text)
        } else {
            document.edit(range.clone(), &new)
        }
        assert_eq!(document.text(), &text);
        let (edited, fresh) = (describe(&document), describe(&Document::new(&text, Registry::builtin())));
        let difference = edited.iter().zip(&fresh).find(|(edited, fresh)| edited != fresh);
        let around = &before
            [before.floor_char_boundary(range.start.saturating_sub(80))..before.floor_char_boundary(range.end + 80)];
        assert!(
            edited == fresh,
            "seed {seed}, step {step}: {range:?} became {new:?} in\n{around}\n(edited, fresh): {difference:#?}"
        );
        assert!(fresh.iter().all(|line| !line.contains("mlir-analyzer failed")), "seed {seed}, step {step}:\n{text}");
    }
}

/// `SEEDS=5000` runs more.
#[test]
fn edits_end_where_a_fresh_read_does() {
    ide::initialize();
    // The last seed unbalances two functions so that their braces add up.
    (0..std::env::var("SEEDS").map_or(150, |count| count.parse().unwrap())).chain([572]).for_each(run);
}
