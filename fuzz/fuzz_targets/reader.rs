//! Any text is read, verified, printed and asked about without a panic.

#![no_main]

use mlir_analyzer_fuzz::{open, run, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(|| {
    let text = text(bytes);
    let document = open(&text);
    _ = (document.errors(), document.advice(), document.outline());
    for unit in document.units().filter(|unit| unit.errors().is_empty()) {
        _ = asm::print_module(unit.module(), &asm::PrintOptions::default());
    }
    let at = text.floor_char_boundary(text.len() / 2);
    _ = (document.hover(at), document.completions(at), document.signature(at), document.references(at));
    document.actions(at..at).into_iter().for_each(|action| _ = action.edits());
}));
