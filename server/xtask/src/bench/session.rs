//! A language server with one open document, and how long it takes to answer.

use std::{
    io::{self, BufReader, Read, Write},
    ops::Range,
    process::{Child, ChildStdout, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use lsp_server::{Message, Notification, Request, RequestId};
use ropey::Rope;
use serde_json::{Value, json};

pub struct Session {
    /// A rope, since moving a huge string would empty the caches that the server shares with us.
    text: Rope,
    pub uri: String,
    pub capabilities: Value,
    process: Child,
    /// Each message with the time when its last byte came.
    inbox: Receiver<(Instant, Message)>,
    sent_at: Instant,
    version: i32,
    last_id: i32,
}

struct Clocked {
    pipe: ChildStdout,
    last_read: Instant,
}

/// How a server says that it takes no ranges.
const WHOLE_TEXTS: i32 = 1;
const PATIENCE: Duration = Duration::from_secs(120);

impl Session {
    pub fn start(program: &str, uri: &str) -> Result<Session> {
        let mut command = Command::new(program);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process = process.with_context(|| format!("cannot run {program}"))?;
        let pipe = process.stdout.take().context("no pipe")?;
        let mut output = BufReader::new(Clocked { pipe, last_read: Instant::now() });
        let (sender, inbox) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send((output.get_ref().last_read, message));
            }
        });
        let (text, uri, capabilities, sent_at) = (Rope::new(), uri.to_owned(), Value::Null, Instant::now());
        let mut session = Session { text, uri, capabilities, process, inbox, sent_at, version: 0, last_id: 0 };
        let capabilities = json!({ "textDocument": {
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } },
                "resolveSupport": { "properties": ["edit"] },
            },
        }});
        let (mut answer, _) = session.request("initialize", json!({ "capabilities": capabilities }))?;
        session.capabilities = answer["capabilities"].take();
        session.notify("initialized", json!({}))?;
        Ok(session)
    }

    /// Opens the document. Returns the number of its errors, and the time until they came.
    pub fn open(&mut self, text: &str) -> Result<(usize, Duration)> {
        self.text = text.into();
        self.version += 1;
        let document = json!({ "uri": self.uri, "languageId": "mlir", "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        self.errors()
    }

    pub fn close(&mut self) -> Result<()> {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri } }))
    }

    /// As [`Session::open`], for replacing a range.
    pub fn edit(&mut self, span: Range<usize>, new: &str) -> Result<(usize, Duration)> {
        if self.capabilities["textDocumentSync"]["change"] == WHOLE_TEXTS {
            return self.edit_whole(span, new);
        }
        let change = json!({ "range": self.range(span.clone()), "text": new });
        self.replace(span, new);
        self.change(change)
    }

    /// As [`Session::edit`], from a client that sends whole texts.
    pub fn edit_whole(&mut self, span: Range<usize>, new: &str) -> Result<(usize, Duration)> {
        self.replace(span, new);
        self.change(json!({ "text": String::from(&self.text) }))
    }

    /// The next diagnostics of the current version, as [`Session::open`] gives them.
    pub fn errors(&mut self) -> Result<(usize, Duration)> {
        loop {
            if let (time, Message::Notification(Notification { params, .. })) = self.receive()?
                && params["version"] == self.version
                && let Some(diagnostics) = params["diagnostics"].as_array()
            {
                return Ok((diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == 1).count(), time));
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<(Value, Duration)> {
        let id = self.ask(method, params)?;
        loop {
            match self.receive()? {
                (time, Message::Response(response)) if response.id == id => match response.error {
                    Some(error) => bail!("{}", error.message),
                    None => return Ok((response.result.unwrap_or_default(), time)),
                },
                _ => {}
            }
        }
    }

    /// Sends a request without waiting for its answer.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<RequestId> {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.to_owned(), params).into())?;
        Ok(self.last_id.into())
    }

    /// The documents are ASCII.
    pub fn position(&self, offset: usize) -> Value {
        let line = self.text.byte_to_line(offset);
        json!({ "line": line, "character": offset - self.text.line_to_byte(line) })
    }

    pub fn range(&self, span: Range<usize>) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// A figure of Linux's process status, such as `VmHWM`, in megabytes.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
        Ok(line.split_whitespace().nth(1).context("no figure")?.parse::<f64>()? / 1024.0)
    }

    fn replace(&mut self, span: Range<usize>, new: &str) {
        self.text.remove(span.clone());
        self.text.insert(span.start, new);
    }

    fn change(&mut self, change: Value) -> Result<(usize, Duration)> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))?;
        self.errors()
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.to_owned(), params).into())
    }

    fn send(&mut self, message: Message) -> Result<()> {
        let mut frame = Vec::new();
        message.write(&mut frame)?;
        self.sent_at = Instant::now();
        Ok(self.process.stdin.as_ref().context("no pipe")?.write_all(&frame)?)
    }

    fn receive(&mut self) -> Result<(Duration, Message)> {
        let (arrived, message) = self.inbox.recv_timeout(PATIENCE).context("the server gave no answer")?;
        Ok((arrived.saturating_duration_since(self.sent_at), message))
    }
}

impl Read for Clocked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pipe.read(buffer).inspect(|_| self.last_read = Instant::now())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
