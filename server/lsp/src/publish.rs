//! Gets diagnostics to the client. Errors go out at once. In a large file, warnings and hints follow when typing pauses.

use std::{sync::Arc, time::Duration};

use tower_lsp::lsp_types as lsp;

use crate::{
    capabilities::Peer,
    definitions,
    features::diagnostics::convert,
    file::File,
    state::{Open, State, lock},
};

const PAUSE: Duration = Duration::from_millis(120);

/// Publishes for the file as it is now, unless a change that has already arrived comes first.
pub(crate) fn publish(state: &Arc<State>, open: Arc<Open>) {
    let (state, revision) = (state.clone(), open.revision());
    tokio::spawn(async move {
        let is_current = || open.revision() == revision;
        if is_current() {
            push(&state, &open).await;
        }
        tokio::time::sleep(PAUSE).await;
        if is_current() && state.query(&open.uri, |file, _| renew_advice(file)).await == Ok(Some(())) && is_current() {
            push(&state, &open).await;
            refresh(&state).await;
        }
        if is_current() {
            definitions::follow(&state, open);
        }
    });
}

/// Tells a client that asks for diagnostics to ask again.
pub(crate) async fn refresh(state: &State) {
    if state.peer().pulls_diagnostics() && state.peer().refreshes_diagnostics() {
        _ = state.client.workspace_diagnostic_refresh().await;
    }
}

/// The answer for a client that asks for diagnostics. One that cannot be told to ask again waits for all of them.
pub(crate) fn pulled(file: &File, peer: &Peer) -> lsp::FullDocumentDiagnosticReport {
    if !peer.refreshes_diagnostics() {
        renew_advice(file);
    }
    lsp::FullDocumentDiagnosticReport { result_id: None, items: at_hand(file, peer) }
}

async fn push(state: &State, open: &Open) {
    if state.peer().pulls_diagnostics() {
        return;
    }
    let (version, diagnostics) = {
        let file = open.read();
        (file.version, ide::catch(|| at_hand(&file, state.peer())))
    };
    if let Ok(diagnostics) = diagnostics.map_err(|interrupted| state.interrupted(interrupted)) {
        state.client.publish_diagnostics(open.uri.clone(), diagnostics, Some(version)).await;
    }
}

/// Computes the advice of a large file. Returns `Some` if it differs from what is shown.
fn renew_advice(file: &File) -> Option<()> {
    let advice = (!file.document.is_small()).then(|| file.document.advice())?;
    let mut shown = lock(&file.advice);
    (*shown != advice).then(|| *shown = advice)
}

/// All errors, and the advice that needs no waiting for. A bug in the advice does not hide the errors.
fn at_hand(file: &File, peer: &Peer) -> Vec<lsp::Diagnostic> {
    let document = &file.document;
    let advice = if document.is_small() {
        ide::catch(|| document.advice()).unwrap_or_default()
    } else {
        lock(&file.advice).clone()
    };
    document.errors().into_iter().chain(advice).map(|diagnostic| convert(file, peer, diagnostic)).collect()
}
