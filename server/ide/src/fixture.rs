//! Documents for tests.

use crate::{Document, Registry};

pub(crate) fn document(text: &str) -> Document {
    crate::initialize();
    Document::new(text, Registry::builtin())
}

/// The document of a text in which `$0` marks the cursor, and the cursor's offset.
pub(crate) fn cursor(marked: &str) -> (Document, usize) {
    let (before, after) = marked.split_once("$0").expect("the cursor is marked");
    (document(&format!("{before}{after}")), before.len())
}
