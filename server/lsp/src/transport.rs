//! Frames messages on byte streams. No input, however malformed, ends the session.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::{
    jsonrpc::{Error, Id, Request, Response},
    lsp_types::notification::Notification,
};

use crate::json;

pub(crate) enum Incoming {
    /// A request or a notification.
    Request(Request),
    Response(Response),
    Malformed(Error),
}

pub(crate) struct Output(Mutex<Box<dyn Write + Send>>);

/// Every field that a message may have.
#[derive(Deserialize)]
struct Message {
    id: Option<Id>,
    method: Option<String>,
    params: Option<Value>,
    #[serde(default)]
    result: Value,
    error: Option<Error>,
}

/// Room for a longer body is made only as it arrives.
const MAX_RESERVED_BYTES: u64 = 1 << 30;

/// Reads messages on a thread of its own, until the input ends.
pub(crate) fn read_in_background(input: impl Read + Send + 'static) -> UnboundedReceiver<Incoming> {
    let (sender, receiver) = unbounded_channel();
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(1 << 16, input);
        while let Ok(Some(body)) = read_frame(&mut input) {
            if sender.send(decode(body)).is_err() {
                break;
            }
        }
    });
    receiver
}

impl Output {
    pub fn new(output: impl Write + Send + 'static) -> Output {
        Output(Mutex::new(Box::new(output)))
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        #[derive(Serialize)]
        struct Message<P> {
            jsonrpc: &'static str,
            method: &'static str,
            params: P,
        }
        self.send(&Message { jsonrpc: "2.0", method: N::METHOD, params });
    }

    /// A client that no longer listens also closes the input, which ends the session.
    pub fn send(&self, message: &impl Serialize) {
        let Ok(body) = serde_json::to_vec(message) else { return };
        let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat();
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        _ = output.write_all(&frame).and_then(|()| output.flush());
    }
}

fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a frame that understated its length, the next header follows what was left of it.
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut body = Vec::with_capacity(length.min(MAX_RESERVED_BYTES) as usize);
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

fn decode(body: Vec<u8>) -> Incoming {
    let message = json::decode(body).and_then(serde_json::from_value);
    match message {
        Ok(Message { method: Some(method), id, params, .. }) => {
            let mut request = Request::build(method);
            if let Some(id) = id {
                request = request.id(id);
            }
            if let Some(mut params) = params {
                // lsp-types 0.94 looks for this capability under a misspelled name.
                if let Some(Value::Object(workspace)) = params.pointer_mut("/capabilities/workspace") {
                    workspace.remove("diagnostics").map(|it| workspace.insert("diagnostic".into(), it));
                }
                request = request.params(params);
            }
            Incoming::Request(request.finish())
        }
        Ok(Message { id: Some(id), result, error, .. }) => {
            Incoming::Response(Response::from_parts(id, error.map_or(Ok(result), Err)))
        }
        Ok(_) => Incoming::Malformed(Error::invalid_request()),
        Err(error) => Incoming::Malformed(Error { message: error.to_string().into(), ..Error::parse_error() }),
    }
}
