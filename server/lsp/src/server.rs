//! The protocol's methods, each handed to its feature.
//!
//! Handlers run concurrently, so one that changes a file does so before its first `.await`.

use std::sync::Arc;

use ide::{Document, Registry};
use tower_lsp::{
    ClientSocket, LanguageServer, LspService,
    jsonrpc::{Error, ErrorCode, Result},
    lsp_types::*,
};

use crate::{
    capabilities::Peer,
    definitions,
    features::{
        annotations, assistance,
        code_actions::{self, Ticket},
        extensions, navigation, structure, symbols, tokens,
    },
    file::File,
    publish::{publish, pulled},
    state::State,
    transport::Output,
};

pub(crate) struct Server(Arc<State>);

/// The protocol's code for a well-formed request that cannot be granted.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

impl Server {
    pub fn service(output: Arc<Output>, release_memory: fn()) -> (LspService<Server>, ClientSocket) {
        let mut builder = LspService::build(|client| Server(Arc::new(State::new(client, output, release_memory))));
        for (method, handler) in extensions::REQUESTS {
            builder = builder.custom_method(method, move |server: &Server, params: extensions::Params| {
                let (state, uri) = (server.0.clone(), params.text_document.uri.clone());
                async move { granted(state.query(&uri, move |file, _| Some(handler(file, params))).await) }
            });
        }
        builder.finish()
    }

    /// Runs a query that always has an answer.
    async fn on<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        query: impl FnOnce(&File, &Peer) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        self.0.query(&document.uri, |file, peer| Some(query(file, peer))).await
    }

    /// Runs a query about a position.
    async fn at<T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        query: impl FnOnce(&File, Position) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.0.query(&place.text_document.uri, move |file, _| query(file, place.position)).await
    }
}

/// Turns a refusal into an error that clients show.
fn granted<T>(answer: Result<Option<std::result::Result<T, String>>>) -> Result<T> {
    let answer = answer?.unwrap_or_else(|| Err("the file is not open".to_owned()));
    answer.map_err(|reason| Error { code: REQUEST_FAILED, message: reason.into(), data: None })
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.0.set_peer(Peer::new(&params));
        definitions::configure(&self.0, params.initialization_options.unwrap_or_default());
        let info = ServerInfo { name: "mlir-analyzer".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: self.0.peer().server_capabilities(), server_info: Some(info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        definitions::watch(&self.0);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        // Some clients send null, to say only that something changed.
        if !params.settings.is_null() {
            definitions::configure(&self.0, params.settings);
        }
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let paths: Vec<_> = params.changes.iter().filter_map(|change| change.uri.to_file_path().ok()).collect();
        definitions::reload(&self.0, move |project| paths.iter().any(|path| path.starts_with(project.root()))).await;
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let project = self.0.definitions.project(&self.0, &uri);
        let registry = project.as_ref().map_or(Registry::builtin(), |project| project.registry());
        let mut document = Document::new(&text, registry);
        document.configure(registry, project.map(|project| project.levels()).unwrap_or_default());
        let file = File::new(uri, version, document, self.0.peer().encoding);
        publish(&self.0, self.0.open(file));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(open) = self.0.file(&params.text_document.uri) else { return };
        open.write(|file| {
            file.version = params.text_document.version;
            file.apply(params.content_changes);
        });
        publish(&self.0, open);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.close(&params.text_document.uri);
        self.0.send_diagnostics(params.text_document.uri, Vec::new(), None);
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
        resolved.ok_or_else(Error::content_modified)
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let report = self.on(&params.text_document, pulled).await?.unwrap_or_default();
        let report =
            RelatedFullDocumentDiagnosticReport { full_document_diagnostic_report: report, related_documents: None };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let place = params.text_document_position_params;
        self.0.query(&place.text_document.uri, move |file, peer| assistance::hover(file, peer, place.position)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        // Editors ask once for a word, which is typed on meanwhile. What precedes the position is still the same then.
        loop {
            let (uri, params) = (&params.text_document_position.text_document.uri, params.clone());
            match self.0.query(uri, |file, peer| assistance::completions(file, peer, params)).await {
                Err(error) if error.code == ErrorCode::ContentModified => {}
                answer => return answer,
            }
        }
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let place = params.text_document_position_params;
        self.0
            .query(&place.text_document.uri, move |file, peer| assistance::signature(file, peer, place.position))
            .await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, navigation::definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.at(params.text_document_position, move |file, at| Some(navigation::references(file, at, params.context)))
            .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, |file, at| Some(navigation::highlights(file, at))).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.at(params, navigation::prepare_rename).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        granted(
            self.on(&text_document, move |file, peer| navigation::rename(file, peer, position, &params.new_name)).await,
        )
        .map(Some)
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.on(&params.text_document, symbols::outline).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(Some(symbols::in_workspace(self.0.clone(), params.query).await))
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.at(params.text_document_position_params, symbols::prepare_calls).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let CallHierarchyItem { uri, selection_range, .. } = params.item;
        self.0.query(&uri, move |file, _| Some(symbols::incoming_calls(file, selection_range.start))).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let CallHierarchyItem { uri, selection_range, .. } = params.item;
        self.0.query(&uri, move |file, _| Some(symbols::outgoing_calls(file, selection_range.start))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.on(&params.text_document, structure::folds).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let positions = params.positions.into_iter();
        self.on(&params.text_document, |file, _| positions.map(|at| structure::selection(file, at)).collect()).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.on(&params.text_document, |file, _| structure::format(file, None)).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.on(&params.text_document, move |file, _| structure::format(file, Some(params.range))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.on(&params.text_document, move |file, _| annotations::inlay_hints(file, params.range)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.on(&params.text_document, annotations::lenses).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.on(&params.text_document, |file, peer| annotations::links(file, &peer.roots)).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.0.query(&params.text_document.uri, |file, _| tokens::whole(file).map(Into::into)).await
    }

    async fn semantic_tokens_full_delta(
        &self,
        params: SemanticTokensDeltaParams,
    ) -> Result<Option<SemanticTokensFullDeltaResult>> {
        self.0.query(&params.text_document.uri, move |file, _| tokens::change(file, &params.previous_result_id)).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.on(&params.text_document, move |file, _| tokens::in_range(file, params.range).into()).await
    }
}
