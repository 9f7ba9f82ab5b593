//! What the client can do, and what the server offers it.

use tower_lsp::lsp_types::*;

use crate::file::Encoding;

/// The client, as it described itself.
#[derive(Default)]
pub(crate) struct Peer {
    pub capabilities: ClientCapabilities,
    pub encoding: Encoding,
}

impl Peer {
    pub fn new(capabilities: ClientCapabilities) -> Peer {
        let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let has_utf8 = encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8));
        Peer { capabilities, encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 } }
    }

    /// Whether the client declares a capability for text documents.
    pub fn supports(&self, find: impl FnOnce(&TextDocumentClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.text_document.as_ref().and_then(find).unwrap_or(false)
    }

    pub fn server_capabilities(&self) -> ServerCapabilities {
        ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::INCREMENTAL),
                ..Default::default()
            })),
            code_action_provider: Some(crate::features::code_actions::options()),
            ..Default::default()
        }
    }
}
