//! The MLIR language server. This is the only crate that knows the protocol.

mod capabilities;
mod definitions;
mod features;
mod file;
mod inbox;
mod json;
mod publish;
mod server;
mod state;
mod transport;

use std::{io, sync::Arc};

use futures::{SinkExt, StreamExt, future::poll_fn};
use tower_lsp::jsonrpc::Response;
use tower_service::Service;

use crate::{
    inbox::Inbox,
    server::Server,
    transport::{Incoming, Output},
};

/// How a session ended.
#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The client asked for `shutdown` first.
    Orderly,
    Abrupt,
}

/// Serves one client until it sends `exit` or closes `input`. Call it on a thread with [`ide::STACK_SIZE`].
/// `release_memory` gives the calling thread's free memory back to the system.
///
/// This drives tower-lsp's service itself, since its own loop ends at the first malformed message.
pub fn serve(
    input: impl io::Read + Send + 'static,
    output: impl io::Write + Send + 'static,
    release_memory: fn(),
) -> io::Result<Ending> {
    rayon::spawn(warm_up);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(ide::STACK_SIZE).build()?;
    let mut inbox = Inbox::new(transport::read_in_background(input));
    let output = Arc::new(Output::new(output));
    let (mut service, socket) = Server::service(output.clone(), release_memory);
    let (mut to_client, mut answers) = socket.split();
    let ending = runtime.block_on(async {
        let sender = output.clone();
        tokio::spawn(async move {
            while let Some(message) = to_client.next().await {
                sender.send(&message);
            }
        });
        let (mut ending, mut last) = (Ending::Abrupt, None);
        while let Some(message) = inbox.next().await {
            match message {
                Incoming::Malformed(error) => output.send(&Response::from_error(tower_lsp::jsonrpc::Id::Null, error)),
                Incoming::Response(response) => _ = answers.send(response).await,
                Incoming::Request(request) if request.method() == "exit" => break,
                Incoming::Request(request) => {
                    if request.method() != "initialize" {
                        // `warm_up` has begun this beside the handshake.
                        ide::initialize();
                    }
                    let is_shutdown = request.method() == "shutdown";
                    _ = poll_fn(|context| service.poll_ready(context)).await;
                    // Tasks start in the order of their spawning, so edits apply in the order of their arrival.
                    let (call, output) = (service.call(request), output.clone());
                    let task =
                        tokio::spawn(async move { call.await.ok().flatten().inspect(|reply| output.send(reply)) });
                    if is_shutdown {
                        (ending, last) = (Ending::Orderly, Some(task));
                    }
                }
            }
        }
        if let Some(shutdown) = last {
            _ = shutdown.await;
        }
        ending
    });
    // Freeing a huge document takes long, and the process is about to end.
    std::mem::forget(service);
    runtime.shutdown_background();
    Ok(ending)
}

/// Definitions and code are loaded on first use. This loads the commonest while the client is still starting.
fn warm_up() {
    ide::initialize();
    ide::Document::new(include_str!("warm_up.mlir"), ide::Registry::builtin()).warnings();
}
