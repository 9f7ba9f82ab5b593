//! Publishes diagnostics. Errors go out at once. In a large file, warnings and hints follow when typing pauses.

use std::{sync::Arc, time::Duration};

use ide::Diagnostic;
use tower_lsp::lsp_types as lsp;

use crate::{
    capabilities::Peer,
    features::diagnostics::convert,
    file::File,
    state::{Open, State, lock},
};

const PAUSE: Duration = Duration::from_millis(120);

/// How much advice near the last edit is carried over to the next version.
const CARRIED: usize = 32;

/// Publishes for the file as it is now, unless a change that has already arrived comes first.
pub(crate) fn publish(state: &Arc<State>, open: Arc<Open>) {
    if state.peer().pulls_diagnostics() {
        return;
    }
    let (state, revision) = (state.clone(), open.revision());
    tokio::spawn(async move {
        if open.revision() != revision {
            return;
        }
        let (uri, version, is_small, first) = {
            let file = open.read();
            let is_small = file.document.is_small();
            let advice = if is_small { ide::catch(|| file.document.advice()) } else { Ok(lock(&file.carried).clone()) };
            let advice = advice.map_err(|interrupted| state.interrupted(interrupted)).unwrap_or_default();
            (file.uri.clone(), file.version, is_small, ide::catch(|| with_errors(&file, state.peer(), advice)))
        };
        let Ok(first) = first.map_err(|interrupted| state.interrupted(interrupted)) else { return };
        state.client.publish_diagnostics(uri.clone(), first, Some(version)).await;
        if is_small {
            return;
        }
        tokio::time::sleep(PAUSE).await;
        if open.revision() == revision
            && let Ok(Some(all)) = state.query(&uri, with_fresh_advice).await
            && open.revision() == revision
        {
            state.client.publish_diagnostics(uri, all, Some(version)).await;
        }
    });
}

/// The answer for a client that asks for diagnostics.
pub(crate) fn pulled(file: &File, peer: &Peer) -> lsp::FullDocumentDiagnosticReport {
    lsp::FullDocumentDiagnosticReport { result_id: None, items: with_errors(file, peer, file.document.advice()) }
}

/// All diagnostics, unless they are those that were published already.
fn with_fresh_advice(file: &File, peer: &Peer) -> Option<Vec<lsp::Diagnostic>> {
    let advice = file.document.advice();
    let mut nearest: Vec<_> = advice.iter().collect();
    nearest.sort_by_key(|advice| advice.range.start.abs_diff(file.document.focus()));
    let nearest = nearest.into_iter().take(CARRIED).cloned().collect();
    let shown = std::mem::replace(&mut *lock(&file.carried), nearest);
    (!shown.is_empty() || !advice.is_empty()).then(|| with_errors(file, peer, advice))
}

fn with_errors(file: &File, peer: &Peer, advice: Vec<Diagnostic>) -> Vec<lsp::Diagnostic> {
    file.document.errors().into_iter().chain(advice).map(|diagnostic| convert(file, peer, diagnostic)).collect()
}
