//! After any edits, a document has the errors of a fresh read.
//!
//! The input is a text and then its edits, each after a zero byte: two bytes of position, one of length, the new text.

#![no_main]

use mlir_analyzer_fuzz::{open, run, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run(|| {
    let mut parts = bytes.split(|&byte| byte == 0);
    let mut current = text(parts.next().unwrap_or_default());
    let mut document = open(&current);
    for edit in parts.take(8) {
        let [high, low, length, new @ ..] = edit else { continue };
        let start = usize::from(u16::from_be_bytes([*high, *low])) % (current.len() + 1);
        let range = current.floor_char_boundary(start)..current.floor_char_boundary(start + usize::from(length % 32));
        current.replace_range(range.clone(), &text(new));
        document.edit(range, &text(new));
        assert_eq!(document.errors(), open(&current).errors(), "after {edit:?}, in:\n{current}");
    }
}));
