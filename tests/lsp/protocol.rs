//! The server outlives any message, and ends when it should.

use serde_json::{Value, json};

use crate::client::{Client, URI, position, range, summary};

#[test]
fn invalid_json_gets_an_error_and_the_session_goes_on() {
    let mut client = Client::start();
    client.send_raw("{nope");
    assert_eq!(client.wait_for(|message| message.get("error").is_some())["error"]["code"], -32700);
    assert_eq!(summary(&client.open("}"), 1), ["0:0 syntax"]);
}

#[test]
fn a_lone_surrogate_keeps_positions_right() {
    let mut client = Client::start();
    let document = format!(
        r#"{{"uri":"{URI}","languageId":"mlir","version":1,"text":"\"a.b\"() {{x = \"\ud800\"}} : () -> () }}"}}"#
    );
    client.send_raw(&format!(
        r#"{{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{{"textDocument":{document}}}}}"#
    ));
    assert_eq!(summary(&client.diagnostics(URI, 1), 1), ["0:29 syntax"]);
}

#[test]
fn stray_positions_and_unopened_documents_have_no_answer() {
    let mut client = Client::start();
    client.open("module {}\n");
    assert_eq!(client.at("hover", 1_000_000, 1_000_000), Value::Null);
    let unopened = json!({ "textDocument": { "uri": "file:///other.mlir" }, "position": position(0, 0) });
    assert_eq!(client.request("textDocument/hover", unopened), Value::Null);
    client.change(2, range((7, 7), (9, 9)), "}");
    assert_eq!(summary(&client.diagnostics(URI, 2), 1), ["0:8 syntax"]);
}

#[test]
fn exit_ends_the_process_although_its_input_is_open() {
    let mut client = Client::start();
    client.request("shutdown", Value::Null);
    client.notify("exit", Value::Null);
    let _input = client.process.stdin.take();
    assert_eq!(client.process.wait().unwrap().code(), Some(0));
}

#[test]
fn closed_input_ends_the_process() {
    let mut client = Client::start();
    drop(client.process.stdin.take());
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn a_cancelled_request_is_answered_and_the_session_goes_on() {
    let mut client = Client::start();
    client.open(&"npu.op\n".repeat(2000));
    let params = json!({ "textDocument": { "uri": URI } });
    let request = json!({ "jsonrpc": "2.0", "id": "slow", "method": "textDocument/foldingRange", "params": params });
    client.send_raw(&request.to_string());
    client.notify("$/cancelRequest", json!({ "id": "slow" }));
    client.notify("$/cancelRequest", json!({ "id": "unknown" }));
    let answer = client.wait_for(|message| message["id"] == "slow");
    assert!(answer["error"]["code"] == -32800 || answer["result"] == json!([]), "{answer}");
    assert!(client.at("hover", 0, 1).is_object());
}

#[test]
fn a_windows_uri_comes_back_as_it_was_sent() {
    let (mut client, uri) = (Client::start(), "file:///c%3A/My%20Files/%C3%A9.mlir");
    assert_eq!(summary(&client.open_at(uri, "\u{feff}module {}\r\n\tarith.nothing"), 1), ["1:1 unknown-op"]);
}
