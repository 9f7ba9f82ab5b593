//! A blocking client that drives the real binary.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use serde_json::{Value, json};

pub const URI: &str = "file:///project/a%20b.mlir";

pub struct Client {
    pub process: Child,
    pub capabilities: Value,
    inbox: Receiver<Value>,
    unread: Vec<Value>,
    last_id: i64,
}

/// Only a hung server takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn position(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

pub fn range(from: (u32, u32), to: (u32, u32)) -> Value {
    json!({ "start": position(from.0, from.1), "end": position(to.0, to.1) })
}

/// `line:character code` for each diagnostic of this severity.
pub fn summary(diagnostics: &Value, severity: i64) -> Vec<String> {
    let chosen = diagnostics.as_array().unwrap().iter().filter(|it| it["severity"] == severity);
    chosen
        .map(|it| {
            format!(
                "{}:{} {}",
                it["range"]["start"]["line"],
                it["range"]["start"]["character"],
                it["code"].as_str().unwrap()
            )
        })
        .collect()
}

impl Client {
    /// A client that resolves code actions and checks the versions of edits.
    pub fn start() -> Client {
        Client::start_with(json!({ "capabilities": {
            "workspace": { "workspaceEdit": { "documentChanges": true } },
            "textDocument": {
                "publishDiagnostics": { "relatedInformation": true },
                "hover": { "contentFormat": ["markdown"] },
                "codeAction": {
                    "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } },
                    "resolveSupport": { "properties": ["edit"] },
                },
            },
        }}))
    }

    pub fn start_with(initialize: Value) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-analyzer"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, inbox) = channel();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap_or(0) > 0 {
                if let Some(length) = header.strip_suffix("\r\n\r\n").and_then(|it| it.strip_prefix("Content-Length: "))
                {
                    let body = output.by_ref().take(length.parse().unwrap());
                    _ = sender.send(serde_json::from_reader(body).unwrap());
                    header.clear();
                }
            }
        });
        let mut client = Client { process, capabilities: Value::Null, inbox, unread: Vec::new(), last_id: 0 };
        client.capabilities = client.request("initialize", initialize)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn send_raw(&mut self, body: &str) {
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method }), params);
    }

    /// The whole response.
    pub fn exchange(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "id": id, "method": method }), params);
        self.wait_for(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.exchange(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    /// A `textDocument/…` request at a position of [`URI`].
    pub fn at(&mut self, method: &str, line: u32, character: u32) -> Value {
        self.request(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": URI }, "position": position(line, character) }),
        )
    }

    /// Opens [`URI`], and returns its first diagnostics.
    pub fn open(&mut self, text: &str) -> Value {
        self.open_at(URI, text)
    }

    pub fn open_at(&mut self, uri: &str, text: &str) -> Value {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "mlir", "version": 1, "text": text } }),
        );
        self.diagnostics(uri, 1)
    }

    /// Changes [`URI`] without waiting. A null range replaces all text.
    pub fn change(&mut self, version: i64, range: Value, text: &str) {
        let changes = json!([{ "range": range, "text": text }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": changes }),
        );
    }

    /// The next diagnostics for a version.
    pub fn diagnostics(&mut self, uri: &str, version: i64) -> Value {
        let is_wanted = |it: &Value| {
            it["method"] == "textDocument/publishDiagnostics"
                && it["params"]["uri"] == uri
                && it["params"]["version"] == version
        };
        self.wait_for(is_wanted)["params"]["diagnostics"].take()
    }

    /// The first unread message that `is_wanted`. The server's requests are answered with null meanwhile.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            let message = self.inbox.recv_timeout(PATIENCE).expect("the server gave no answer");
            if message.get("method").is_some() && message.get("id").is_some() {
                self.send(json!({ "id": message["id"], "result": null }), Value::Null);
            }
            self.unread.push(message);
        }
    }

    fn send(&mut self, mut message: Value, params: Value) {
        message["jsonrpc"] = "2.0".into();
        if !params.is_null() {
            message["params"] = params;
        }
        self.send_raw(&message.to_string());
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
