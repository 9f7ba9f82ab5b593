//! Gets diagnostics to the client. Errors go out at once. Hints, and a large file's warnings, follow in a pause.

use std::{sync::Arc, time::Duration};

use tower_lsp::lsp_types as lsp;

use crate::{
    capabilities::Peer,
    definitions,
    features::diagnostics::convert,
    file::File,
    state::{Open, State, lock},
};

pub(crate) const PAUSE: Duration = Duration::from_millis(60);

/// Publishes for the file as it is now, unless a change that has already arrived comes first.
pub(crate) fn publish(state: &Arc<State>, open: Arc<Open>) {
    let (state, revision) = (state.clone(), open.revision());
    tokio::spawn(async move {
        let is_current = || open.revision() == revision;
        if is_current() {
            push(&state, &open);
        }
        tokio::time::sleep(PAUSE).await;
        if is_current() && state.query(&open.uri, |file, _| renew_advice(file)).await == Ok(Some(())) && is_current() {
            push(&state, &open);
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

fn push(state: &State, open: &Open) {
    if state.peer().pulls_diagnostics() {
        return;
    }
    let (version, diagnostics) = {
        let file = open.read();
        (file.version, ide::catch(|| at_hand(&file, state.peer())))
    };
    if let Ok(diagnostics) = diagnostics.map_err(|interrupted| state.interrupted(interrupted)) {
        state.send_diagnostics(open.uri.clone(), diagnostics, Some(version));
    }
}

/// Computes the hints, and the warnings of a large file. Returns `Some` if they differ from what is shown.
fn renew_advice(file: &File) -> Option<()> {
    let document = &file.document;
    let mut advice = if document.is_small() { Vec::new() } else { document.warnings() };
    advice.extend(document.hints());
    let mut shown = lock(&file.advice);
    (*shown != advice).then(|| *shown = advice)
}

/// All errors, and the advice that needs no waiting for. A bug in the warnings does not hide the errors.
fn at_hand(file: &File, peer: &Peer) -> Vec<lsp::Diagnostic> {
    let document = &file.document;
    let warnings = document.is_small().then(|| ide::catch(|| document.warnings()).ok()).flatten().unwrap_or_default();
    let mut advice = lock(&file.advice).clone();
    advice.retain(|advice| !warnings.contains(advice));
    let all = document.errors().into_iter().chain(warnings).chain(advice);
    all.map(|diagnostic| convert(file, peer, diagnostic)).collect()
}
