//! What the client can do, and what the server offers it.

use std::path::PathBuf;

use tower_lsp::lsp_types::*;

use crate::{
    features::{assistance, tokens},
    file::Encoding,
};

/// The client, as it described itself.
#[derive(Default)]
pub(crate) struct Peer {
    pub capabilities: ClientCapabilities,
    pub encoding: Encoding,
    /// The folders of its workspace.
    pub roots: Vec<PathBuf>,
}

impl Peer {
    pub fn new(params: &InitializeParams) -> Peer {
        let capabilities = params.capabilities.clone();
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        let root = params.root_uri.iter().filter(|_| params.workspace_folders.is_none());
        let roots = folders.chain(root).filter_map(|uri| uri.to_file_path().ok()).collect();
        let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let has_utf8 = encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8));
        Peer { capabilities, roots, encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 } }
    }

    /// Whether the client declares a capability for text documents.
    pub fn supports(&self, find: impl FnOnce(&TextDocumentClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.text_document.as_ref().and_then(find).unwrap_or(false)
    }

    /// Whether the client asks for diagnostics, so that none are published.
    pub fn pulls_diagnostics(&self) -> bool {
        self.supports(|it| Some(it.diagnostic.is_some()))
    }

    /// Whether the client can be told to ask for diagnostics again.
    pub fn refreshes_diagnostics(&self) -> bool {
        self.capabilities.workspace.as_ref().and_then(|it| it.diagnostic.as_ref()?.refresh_support) == Some(true)
    }

    /// Whether the client lists a command under `experimental.commands`.
    pub fn has_command(&self, command: &str) -> bool {
        let commands = self.capabilities.experimental.as_ref().and_then(|it| it.get("commands")?.as_array());
        commands.is_some_and(|commands| commands.iter().any(|known| known == command))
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
            diagnostic_provider: self
                .pulls_diagnostics()
                .then(|| DiagnosticServerCapabilities::Options(Default::default())),
            hover_provider: Some(true.into()),
            completion_provider: Some(assistance::completion_options()),
            signature_help_provider: Some(assistance::signature_options()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            rename_provider: Some(match self.supports(|it| it.rename.as_ref()?.prepare_support) {
                true => OneOf::Right(RenameOptions {
                    prepare_provider: Some(true),
                    work_done_progress_options: Default::default(),
                }),
                false => OneOf::Left(true),
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            document_formatting_provider: Some(OneOf::Left(true)),
            document_range_formatting_provider: Some(OneOf::Left(true)),
            inlay_hint_provider: Some(OneOf::Left(true)),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            semantic_tokens_provider: Some(tokens::options().into()),
            ..Default::default()
        }
    }
}
