//! Short texts for lists, hints and graphs.

/// Cuts a text to what fits a label: one line of a few dozen characters.
pub(crate) fn shorten(mut text: String) -> String {
    let end = text.char_indices().enumerate().find(|&(count, (_, next))| count == 80 || matches!(next, '\n' | '\r'));
    if let Some((_, (end, _))) = end {
        text.replace_range(end.., "…");
    }
    text
}
