//! Changes to a text.

use std::ops::Range;

/// Replaces the bytes in `range`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl TextEdit {
    /// The text after edits that are in order and do not overlap.
    pub fn apply_all(text: &str, edits: &[TextEdit]) -> String {
        let (mut result, mut done) = (String::with_capacity(text.len()), 0);
        for edit in edits {
            result.extend([&text[done..edit.range.start], &edit.text]);
            done = edit.range.end;
        }
        result + &text[done..]
    }
}
