//! Any text has a tree and an op's shape, and formatting it changes only blanks.

#![no_main]

use mlir_analyzer_fuzz::{run, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(|| {
    let text = text(bytes);
    let start = text.len() - text.trim_ascii_start().len();
    if start < text.len() {
        let shape = syntax::op_shape(&text, start);
        assert!(start < shape.end && shape.end <= shape.reach);
        if let Some(examined) = text.get(..shape.reach) {
            assert_eq!(syntax::op_shape(&format!("{examined}(}}\n%x"), start), shape);
        }
    }
    let formatted = ide::TextEdit::apply_all(&text, &ide::format(&text, 0..text.len()));
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
}));
