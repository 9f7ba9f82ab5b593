//! Frames messages on byte streams. No input, however malformed, ends the session.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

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

fn decode(mut body: Vec<u8>) -> Incoming {
    let message = with_long_text(&body).map_or_else(|| serde_json::from_slice(&body), Ok).or_else(|_| {
        replace_lone_surrogates(&mut body);
        serde_json::from_str(&String::from_utf8_lossy(&body))
    });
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

/// Decodes a message that opens a long text, a piece at a time. In one piece, serde_json takes three times its size.
fn with_long_text(body: &[u8]) -> Option<Message> {
    const PIECE: usize = 16 << 10;
    /// The length of `\uD83D\uDE00`.
    const LONGEST_ESCAPE: usize = 12;
    #[derive(Deserialize)]
    struct Field<'a> {
        #[serde(alias = "params", alias = "textDocument")]
        inner: Option<Box<Field<'a>>>,
        #[serde(borrow)]
        text: Option<&'a RawValue>,
    }
    let outer: Field<'_> = (body.len() > PIECE).then(|| serde_json::from_slice(body).ok())??;
    let mut rest = outer.inner?.inner?.text?.get().strip_prefix('"')?.strip_suffix('"')?;
    let start = rest.as_ptr().addr() - body.as_ptr().addr();
    let mut message: Message = serde_json::from_slice(&[&body[..start], &body[start + rest.len()..]].concat()).ok()?;
    let mut text = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let is_cut =
            |&at: &usize| rest.is_char_boundary(at) && !rest.as_bytes()[at - LONGEST_ESCAPE..at].contains(&b'\\');
        let (piece, after) = rest.split_at((PIECE..rest.len()).find(is_cut).unwrap_or(rest.len()));
        text += &serde_json::from_str::<String>(&format!("\"{piece}\"")).ok()?;
        rest = after;
    }
    *message.params.as_mut()?.pointer_mut("/textDocument/text")? = text.into();
    Some(message)
}

/// Editors hold UTF-16, which may have half a pair. U+FFFD is as long, so positions stay right.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match unit_at(json, at) {
            Some(0xD800..0xDC00) if matches!(unit_at(json, at + 6), Some(0xDC00..0xE000)) => 12,
            Some(0xD800..0xE000) => {
                json[at..at + 6].copy_from_slice(b"\\uFFFD");
                6
            }
            _ => 1 + usize::from(json[at] == b'\\'),
        };
    }
}
