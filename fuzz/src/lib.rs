//! Properties that hold for any input. Each is a fuzz target, and a test replays what the fuzzer once found.

use std::{path::Path, sync::Once};

use ide::{Document, Registry, TextEdit};
use rewrite::{Pass, Pipeline};

/// Checks a property on the fuzzer's own thread, since handing each input to another costs more than checking it.
pub fn run(property: fn(&[u8]), bytes: &[u8]) {
    static START: Once = Once::new();
    START.call_once(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
        ide::initialize();
    });
    property(bytes);
}

/// Any text is read, verified, printed and asked about without a panic.
pub fn reader(bytes: &[u8]) {
    let text = text(bytes);
    let document = open(&text);
    _ = (document.warnings(), document.hints(), document.outline());
    for unit in document.units().filter(|unit| unit.errors().is_empty()) {
        _ = asm::print_module(unit.module(), &asm::PrintOptions::default()).map(|text| text.to_string());
    }
    let at = text.floor_char_boundary(text.len() / 2);
    _ = (document.hover(at), document.completions(at), document.signature(at), document.references(at));
    document.actions(at..at).into_iter().for_each(|action| _ = action.edits());
}

/// Any text has a tree and an op's shape, and formatting it changes only blanks.
pub fn scanner(bytes: &[u8]) {
    let text = text(bytes);
    let start = text.len() - text.trim_ascii_start().len();
    if start < text.len() {
        let shape = syntax::op_shape(&text, start, &mut Default::default());
        assert!(start < shape.end && shape.end <= shape.reach);
        if let Some(examined) = text.get(..shape.reach) {
            assert_eq!(syntax::op_shape(&format!("{examined}(}}\n%x"), start, &mut Default::default()), shape);
        }
    }
    let formatted =
        TextEdit::apply_all(&text, &ide::Document::new(&text, ide::Registry::builtin()).format(0..text.len()));
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
}

/// Any TableGen text evaluates to records or to an error.
pub fn tablegen(bytes: &[u8]) {
    // Every include is the text itself, so no file is read.
    let read = |_: &Path| Ok(text(bytes));
    tablegen::evaluate(Path::new("fuzz.td"), tablegen::Sources { include_dirs: &[], read: &read });
}

/// After any edits, a document has the errors of a fresh read.
///
/// The input is a text and then its edits, each after a zero byte: two bytes of position, one of length, the new text.
pub fn edits(bytes: &[u8]) {
    let mut parts = bytes.split(|&byte| byte == 0);
    let mut current = text(parts.next().unwrap_or_default());
    let mut document = open(&current);
    for edit in parts.take(8) {
        let [high, low, length, new @ ..] = edit else { continue };
        let start = usize::from(u16::from_be_bytes([*high, *low])) % (current.len() + 1);
        let range = current.floor_char_boundary(start)..current.floor_char_boundary(start + usize::from(length % 32));
        let (old, new) = (current[range.clone()].to_owned(), text(new));
        current.replace_range(range.clone(), &new);
        document.edit(range, &new);
        assert_eq!(
            document.errors(),
            open(&current).errors(),
            "after {old:?} became {new:?} at {start} in:\n{current}"
        );
    }
}

/// Every pass turns valid IR into valid IR.
pub fn passes(bytes: &[u8]) {
    let document = open(&text(bytes));
    for unit in document.units().filter(|unit| unit.errors().is_empty()) {
        for pass in Pass::all() {
            let mut pipeline = Pipeline::default();
            pipeline.push(pass.name, "").unwrap();
            pipeline.run(&mut unit.module().clone(), &mut ide::verify_after_pass).unwrap();
        }
    }
}

/// A panic that the document caught and reports as an error counts as one.
fn open(text: &str) -> Document {
    let document = Document::new(text, Registry::builtin());
    assert_eq!(document.errors().iter().find(|error| error.code == "internal"), None);
    document
}

/// The bytes as text, so that no mutation is wasted on invalid UTF-8.
fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
