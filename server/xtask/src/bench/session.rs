//! A language server with one open document, and how long it takes to answer.

use std::{
    io::{BufReader, Write},
    ops::Range,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

pub struct Session {
    pub text: String,
    pub uri: String,
    pub capabilities: Value,
    process: Child,
    /// Each message with the time when it had been read.
    inbox: Receiver<(Instant, Message)>,
    sent_at: Instant,
    last_number: i32,
}

/// How a server says that it takes no ranges.
const WHOLE_TEXTS: i32 = 1;
const PATIENCE: Duration = Duration::from_secs(120);

impl Session {
    pub fn start(program: &str, uri: &str) -> Result<Session> {
        let mut command = Command::new(program);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process = process.with_context(|| format!("cannot run {program}"))?;
        let mut output = BufReader::new(process.stdout.take().context("no pipe")?);
        let (sender, inbox) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send((Instant::now(), message));
            }
        });
        let (text, uri, capabilities, sent_at) = (String::new(), uri.to_owned(), Value::Null, Instant::now());
        let mut session = Session { text, uri, capabilities, process, inbox, sent_at, last_number: 0 };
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
        self.text = text.to_owned();
        self.last_number += 1;
        let document = json!({ "uri": self.uri, "languageId": "mlir", "version": self.last_number, "text": text });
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
        self.text.replace_range(span, new);
        self.change(change)
    }

    /// As [`Session::edit`], from a client that sends whole texts.
    pub fn edit_whole(&mut self, span: Range<usize>, new: &str) -> Result<(usize, Duration)> {
        self.text.replace_range(span, new);
        self.change(json!({ "text": self.text }))
    }

    /// The next diagnostics of the current version, as [`Session::open`] gives them.
    pub fn errors(&mut self) -> Result<(usize, Duration)> {
        loop {
            if let (time, Message::Notification(Notification { params, .. })) = self.receive()?
                && params["version"] == self.last_number
                && let Some(diagnostics) = params["diagnostics"].as_array()
            {
                return Ok((diagnostics.iter().filter(|diagnostic| diagnostic["severity"] == 1).count(), time));
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<(Value, Duration)> {
        self.send(Request::new(0.into(), method.to_owned(), params).into())?;
        loop {
            match self.receive()? {
                (_, Message::Response(Response { error: Some(error), .. })) => bail!("{}", error.message),
                (time, Message::Response(response)) => return Ok((response.result.unwrap_or_default(), time)),
                _ => {}
            }
        }
    }

    /// The documents are ASCII.
    pub fn position(&self, offset: usize) -> Value {
        let line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count();
        json!({ "line": line, "character": offset - syntax::line_start(&self.text, offset) })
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

    fn change(&mut self, change: Value) -> Result<(usize, Duration)> {
        self.last_number += 1;
        let document = json!({ "uri": self.uri, "version": self.last_number });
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

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
