//! What the server knows, and how queries get at it: one writer and many readers for each file.

use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard,
    atomic::{AtomicU64, Ordering},
};

use ide::{Cancellation, Interrupted};
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp::{
    Client,
    jsonrpc::{Error, Result},
    lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, Url, notification::PublishDiagnostics},
};

use crate::{capabilities::Peer, definitions::Definitions, file::File, publish::PAUSE, transport::Output};

pub(crate) struct State {
    pub client: Client,
    output: Arc<Output>,
    pub definitions: Definitions,
    peer: OnceLock<Peer>,
    files: Mutex<FxHashMap<Url, Arc<Open>>>,
    /// The messages that the user has been shown.
    reported: Mutex<FxHashSet<String>>,
    release_memory: fn(),
}

/// A file that the client has open.
pub(crate) struct Open {
    pub uri: Url,
    file: RwLock<File>,
    cancellation: Cancellation,
    /// Counts the changes, so that work can tell that it is outdated without waiting for the lock.
    revision: AtomicU64,
}

/// The memory of a longer file is given back to the system when it is closed.
const LONG_FILE_BYTES: usize = 256 << 10;

struct CancelOnDrop(Cancellation);

impl State {
    pub fn new(client: Client, output: Arc<Output>, release_memory: fn()) -> State {
        State {
            client,
            output,
            definitions: Definitions::default(),
            peer: OnceLock::new(),
            files: Mutex::default(),
            reported: Mutex::default(),
            release_memory,
        }
    }

    /// What the client said of itself.
    pub fn peer(&self) -> &Peer {
        self.peer.get_or_init(Peer::default)
    }

    pub fn set_peer(&self, peer: Peer) {
        self.peer.get_or_init(|| peer);
    }

    pub fn open(&self, file: File) -> Arc<Open> {
        let (uri, cancellation) = (file.uri.clone(), file.document.cancellation().clone());
        self.close(&uri);
        let open =
            Arc::new(Open { uri: uri.clone(), file: RwLock::new(file), cancellation, revision: AtomicU64::new(0) });
        lock(&self.files).insert(uri, open.clone());
        open
    }

    pub fn close(&self, uri: &Url) {
        if let Some(open) = lock(&self.files).remove(uri) {
            open.outdate();
            let (is_long, release) = (open.read().document.text().len_bytes() > LONG_FILE_BYTES, self.release_memory);
            tokio::spawn(async move {
                // Outdated work lets go of the file by then.
                tokio::time::sleep(2 * PAUSE * u32::from(is_long)).await;
                _ = tokio::task::spawn_blocking(move || drop(open)).await;
                if is_long {
                    rayon::spawn_broadcast(move |_| release());
                    release();
                }
            });
        }
    }

    pub fn file(&self, uri: &Url) -> Option<Arc<Open>> {
        lock(&self.files).get(uri).cloned()
    }

    pub fn open_files(&self) -> Vec<Arc<Open>> {
        lock(&self.files).values().cloned().collect()
    }

    /// The open files, in a stable order.
    pub fn uris(&self) -> Vec<Url> {
        let mut uris: Vec<_> = lock(&self.files).keys().cloned().collect();
        uris.sort();
        uris
    }

    /// Runs a query on a worker, against the file as it is now. An unopened file has no answer.
    pub async fn query<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        query: impl FnOnce(&File, &Peer) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(open) = self.file(uri) else { return Ok(None) };
        let (revision, state) = (open.revision(), self.clone());
        // `$/cancelRequest` drops this future.
        let unwanted = CancelOnDrop(Cancellation::default());
        let flag = unwanted.0.clone();
        let work = tokio::task::spawn_blocking(move || {
            let file = open.read();
            if open.revision() != revision {
                return Err(Interrupted::Cancelled);
            }
            flag.catch(|| query(&file, state.peer()))
        });
        work.await.map_err(|_| Error::internal_error())?.map_err(|interrupted| self.interrupted(interrupted))
    }

    /// Sends diagnostics at once. [`Client`] would first copy them into a JSON tree, which takes most of the time.
    pub fn send_diagnostics(&self, uri: Url, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
        self.output.notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
    }

    /// The error for a query that gave no answer. The user hears of each bug once.
    pub fn interrupted(&self, interrupted: Interrupted) -> Error {
        let Interrupted::Panicked(message) = interrupted else { return Error::content_modified() };
        self.tell_once(MessageType::ERROR, format!("mlir-analyzer met a bug and goes on: {message}"));
        Error { message: message.into(), ..Error::internal_error() }
    }

    /// Shows a message, unless it has been shown before.
    pub fn tell_once(&self, kind: MessageType, message: String) {
        if lock(&self.reported).insert(message.clone()) {
            let client = self.client.clone();
            tokio::spawn(async move { client.show_message(kind, message).await });
        }
    }
}

impl Open {
    pub fn read(&self) -> RwLockReadGuard<'_, File> {
        self.file.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Relaxed)
    }

    /// Stops the running queries, and then changes the file.
    pub fn write(&self, change: impl FnOnce(&mut File)) {
        self.outdate();
        let mut file = self.file.write().unwrap_or_else(PoisonError::into_inner);
        self.cancellation.set(false);
        change(&mut file);
    }

    fn outdate(&self) {
        self.revision.fetch_add(1, Ordering::Relaxed);
        self.cancellation.set(true);
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.set(true);
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
