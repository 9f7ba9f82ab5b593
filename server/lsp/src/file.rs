//! An open file, and the conversion between its byte offsets and the client's positions.

use std::{ops::Range, sync::Mutex};

use ide::{Diagnostic, Document};
use ropey::Rope;
use tower_lsp::lsp_types::{self as lsp, Position, TextDocumentContentChangeEvent, Url};

use crate::{capabilities::Peer, features::tokens::Sent, state::lock};

pub(crate) struct File {
    pub uri: Url,
    pub version: i32,
    pub document: Document,
    pub encoding: Encoding,
    /// The hints, and a large file's warnings. Those near an edit stay until new ones are ready, so they do not flicker.
    pub advice: Mutex<Vec<Diagnostic>>,
    pub sent_tokens: Mutex<Sent>,
}

/// What a position's `character` counts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

const CARRIED_ADVICE: usize = 32;

/// Any one change may have a whole unit read again, so more than this many are taken as a single one.
const MAX_SEPARATE_CHANGES: usize = 16;

impl Encoding {
    /// A position past the end of its line or of the text means that end.
    fn offset(self, text: &Rope, position: Position) -> usize {
        let Some(line) = text.get_line(position.line as usize) else { return text.len_bytes() };
        let line_end = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let line = line.slice(..line.len_chars() - line_end);
        let character = match self {
            Encoding::Utf8 => line.byte_to_char(line.len_bytes().min(position.character as usize)),
            Encoding::Utf16 => line.utf16_cu_to_char(line.len_utf16_cu().min(position.character as usize)),
        };
        text.line_to_byte(position.line as usize) + line.char_to_byte(character)
    }

    fn span(self, text: &Rope, range: lsp::Range) -> Range<usize> {
        let (start, end) = (self.offset(text, range.start), self.offset(text, range.end));
        start.min(end)..start.max(end)
    }
}

impl File {
    pub fn new(uri: Url, version: i32, document: Document, encoding: Encoding) -> File {
        File { uri, version, document, encoding, advice: Mutex::default(), sent_tokens: Mutex::default() }
    }

    pub fn offset(&self, position: Position) -> usize {
        self.encoding.offset(self.document.text(), position)
    }

    pub fn position(&self, offset: usize) -> Position {
        let text = self.document.text();
        let offset = offset.min(text.len_bytes());
        let line = text.byte_to_line(offset);
        let before = || text.slice(text.line_to_char(line)..text.byte_to_char(offset));
        let character = match self.encoding {
            _ if text.len_bytes() == text.len_chars() => offset - text.line_to_byte(line),
            Encoding::Utf8 => before().len_bytes(),
            Encoding::Utf16 => before().len_utf16_cu(),
        };
        Position::new(line as u32, character as u32)
    }

    pub fn span(&self, range: lsp::Range) -> Range<usize> {
        self.encoding.span(self.document.text(), range)
    }

    pub fn range(&self, span: Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Range<usize>) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(span))
    }

    pub fn text_edits(&self, edits: Vec<ide::TextEdit>) -> Vec<lsp::TextEdit> {
        edits.into_iter().map(|edit| lsp::TextEdit::new(self.range(edit.range), edit.text)).collect()
    }

    /// Edits that name this version where the client can check it, so that they never apply to another.
    pub fn workspace_edit(&self, peer: &Peer, edits: Vec<ide::TextEdit>) -> lsp::WorkspaceEdit {
        let edits = self.text_edits(edits);
        let workspace = peer.capabilities.workspace.as_ref();
        if workspace.and_then(|it| it.workspace_edit.as_ref()?.document_changes) != Some(true) {
            return lsp::WorkspaceEdit::new([(self.uri.clone(), edits)].into());
        }
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier::new(self.uri.clone(), self.version);
        let edit = lsp::TextDocumentEdit { text_document, edits: edits.into_iter().map(lsp::OneOf::Left).collect() };
        lsp::WorkspaceEdit { document_changes: Some(lsp::DocumentChanges::Edits(vec![edit])), ..Default::default() }
    }

    /// Makes the changes in order. The range of each speaks of the text after those before it.
    pub fn apply(&mut self, changes: Vec<TextDocumentContentChangeEvent>) {
        if changes.len() > MAX_SEPARATE_CHANGES {
            let (span, text) = self.combine(changes);
            return self.edit(span, &text);
        }
        for change in changes {
            if let Some(range) = change.range {
                self.edit(self.span(range), &change.text);
            } else {
                lock(&self.advice).clear();
                self.document.set_text(&change.text);
            }
        }
    }

    /// The one replacement that has the effect of all changes.
    fn combine(&self, changes: Vec<TextDocumentContentChangeEvent>) -> (Range<usize>, String) {
        let (mut text, old_length) = (self.document.text().clone(), self.document.text().len_bytes());
        let (mut kept_before, mut kept_after) = (old_length, old_length);
        for change in changes {
            let span = change.range.map_or(0..text.len_bytes(), |range| self.encoding.span(&text, range));
            (kept_before, kept_after) = (kept_before.min(span.start), kept_after.min(text.len_bytes() - span.end));
            let start = text.byte_to_char(span.start);
            text.remove(start..text.byte_to_char(span.end));
            text.insert(start, &change.text);
        }
        (kept_before..old_length - kept_after, text.byte_slice(kept_before..text.len_bytes() - kept_after).into())
    }

    fn edit(&mut self, span: Range<usize>, text: &str) {
        let mut carried = lock(&self.advice);
        carried.retain(|advice| advice.range.end < span.start || span.end < advice.range.start);
        carried.sort_by_key(|advice| advice.range.start.abs_diff(span.start));
        carried.truncate(CARRIED_ADVICE);
        for advice in carried.iter_mut().filter(|advice| span.end < advice.range.start) {
            let shift = |offset: usize| offset + text.len() - span.len();
            advice.range = shift(advice.range.start)..shift(advice.range.end);
        }
        self.document.edit(span, text);
    }
}
