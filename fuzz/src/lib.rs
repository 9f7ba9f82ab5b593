//! What the fuzz targets share.

use std::sync::Once;

use ide::{Document, Registry};

/// Runs a check as the server would: with the dialects installed, and on a thread with room for deep nesting.
pub fn run(check: impl FnOnce() + Send) {
    static START: Once = Once::new();
    START.call_once(ide::initialize);
    rayon::scope(|_| check());
}

pub fn open(text: &str) -> Document {
    Document::new(text, Registry::builtin())
}

/// The bytes as text, so that no mutation is wasted on invalid UTF-8.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
