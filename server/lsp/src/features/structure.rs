//! Folding, selection ranges and formatting.

use ide::FoldKind;
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

pub fn folds(file: &File, peer: &Peer) -> Vec<FoldingRange> {
    let limit = peer.capabilities.text_document.as_ref().and_then(|it| it.folding_range.as_ref()?.range_limit);
    let folds = file.document.folds().into_iter().take(limit.unwrap_or(u32::MAX) as usize);
    let convert = |fold: ide::Fold| FoldingRange {
        start_line: fold.first_line as u32,
        end_line: fold.last_line as u32,
        kind: match fold.kind {
            FoldKind::Code => None,
            FoldKind::Comment => Some(FoldingRangeKind::Comment),
            FoldKind::Section => Some(FoldingRangeKind::Region),
        },
        ..Default::default()
    };
    folds.map(convert).collect()
}

pub fn selection(file: &File, position: Position) -> SelectionRange {
    // Each range nests its parent, and JSON readers limit nesting.
    let spans = file.document.selections(file.offset(position)).into_iter().take(64);
    let nest = |parent: Option<SelectionRange>, span| {
        Some(SelectionRange { range: file.range(span), parent: parent.map(Box::new) })
    };
    spans.rev().fold(None, nest).unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
}

/// Formats the lines of `range`, or else all.
pub fn format(file: &File, range: Option<Range>) -> Vec<TextEdit> {
    file.text_edits(file.document.format(range.map_or(0..file.document.text().len_bytes(), |range| file.span(range))))
}
