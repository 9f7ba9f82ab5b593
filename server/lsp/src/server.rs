//! The protocol's methods, each handed to its feature.
//!
//! Handlers run concurrently, so one that changes a file does so before its first `.await`.

use std::sync::Arc;

use ide::{Document, Registry};
use tower_lsp::{Client, LanguageServer, jsonrpc::Result, lsp_types::*};

use crate::{capabilities::Peer, features::code_actions::{self, Ticket}, file::File, publish::publish, state::State};

pub(crate) struct Server(Arc<State>);

impl Server {
    pub fn new(client: Client) -> Server {
        Server(Arc::new(State::new(client)))
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.0.set_peer(Peer::new(params.capabilities));
        let info = ServerInfo { name: "mlir-analyzer".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: self.0.peer().server_capabilities(), server_info: Some(info) })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let document = Document::new(&text, Registry::builtin());
        let file = File { uri, version, document, encoding: self.0.peer().encoding, carried: Default::default() };
        publish(&self.0, self.0.open(file));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(open) = self.0.file(&params.text_document.uri) else { return };
        open.write(|file| {
            file.version = params.text_document.version;
            params.content_changes.into_iter().for_each(|change| file.apply(change));
        });
        publish(&self.0, open);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.close(&params.text_document.uri);
        self.0.client.publish_diagnostics(params.text_document.uri, Vec::new(), None).await;
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.0.query(&params.text_document.uri.clone(), |file, peer| code_actions::list(file, peer, params)).await
    }

    async fn code_action_resolve(&self, mut action: CodeAction) -> Result<CodeAction> {
        let Some(ticket) = action.data.take().and_then(|data| serde_json::from_value::<Ticket>(data).ok()) else {
            return Ok(action);
        };
        let uri = ticket.uri.clone();
        let resolved = self.0.query(&uri, move |file, peer| code_actions::resolve(file, peer, &ticket, action)).await?;
        resolved.ok_or_else(tower_lsp::jsonrpc::Error::content_modified)
    }
}
