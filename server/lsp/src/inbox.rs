//! The messages that have arrived and wait to be handled.

use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::{
    jsonrpc::Request,
    lsp_types::notification::{DidChangeTextDocument, Notification},
};

use crate::transport::Incoming;

pub(crate) struct Inbox {
    receiver: UnboundedReceiver<Incoming>,
    /// The next message, if it has been looked at already.
    held: Option<Incoming>,
}

impl Inbox {
    pub fn new(receiver: UnboundedReceiver<Incoming>) -> Inbox {
        Inbox { receiver, held: None }
    }

    /// The next message. A run of changes to one file becomes one message, so that a server that is behind catches up.
    pub async fn next(&mut self) -> Option<Incoming> {
        let first = match self.held.take() {
            Some(held) => held,
            None => self.receiver.recv().await?,
        };
        let Some(uri) = changed_file(&first).cloned() else { return Some(first) };
        let mut run = vec![first];
        while self.held.is_none()
            && let Ok(next) = self.receiver.try_recv()
        {
            if changed_file(&next) == Some(&uri) { run.push(next) } else { self.held = Some(next) }
        }
        Some(Incoming::Request(merge(run)))
    }
}

fn changed_file(message: &Incoming) -> Option<&Value> {
    let Incoming::Request(request) = message else { return None };
    let is_change = request.method() == DidChangeTextDocument::METHOD && request.id().is_none();
    let params = request.params().filter(|params| is_change && params["contentChanges"].is_array())?;
    params.pointer("/textDocument/uri")
}

/// One notification with the changes of all, and the version of the last.
fn merge(run: Vec<Incoming>) -> Request {
    let (mut last, mut changes) = (Value::Null, Vec::new());
    for message in run {
        if let Incoming::Request(request) = message {
            last = request.into_parts().2.unwrap_or_default();
            changes.extend(last["contentChanges"].as_array_mut().map(std::mem::take).unwrap_or_default());
        }
    }
    last["contentChanges"] = changes.into();
    Request::build(DidChangeTextDocument::METHOD).params(last).finish()
}
