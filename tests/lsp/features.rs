//! Each editor feature over the wire. What the features answer is tested beside them.

use serde_json::{Value, json};

use crate::client::{Client, URI, position, range};

const TEXT: &str = "\
func.func private @leaf()
func.func @main(%a: i8) -> i1 {
  call @leaf() : () -> ()
  %less   = arith.cmpi slt, %a, %a : i8
  return %less : i1
}
";

fn session() -> Client {
    let mut client = Client::start();
    client.open(TEXT);
    client
}

/// A request about [`URI`] with further parameters.
fn ask(client: &mut Client, method: &str, mut params: Value) -> Value {
    params["textDocument"] = json!({ "uri": URI });
    client.exchange(method, params)
}

fn answer(client: &mut Client, method: &str, params: Value) -> Value {
    ask(client, method, params)["result"].take()
}

#[test]
fn navigates() {
    let mut client = session();
    assert_eq!(client.at("definition", 4, 10)["range"], range((3, 2), (3, 7)));
    assert_eq!(client.at("documentHighlight", 1, 17).as_array().unwrap().len(), 3);
    let params = json!({ "position": position(0, 19), "context": { "includeDeclaration": false } });
    assert_eq!(
        answer(&mut client, "textDocument/references", params),
        json!([{ "uri": URI, "range": range((2, 7), (2, 12)) }])
    );

    let item = client.at("prepareCallHierarchy", 0, 19)[0].take();
    assert_eq!(client.request("callHierarchy/incomingCalls", json!({ "item": item }))[0]["from"]["name"], "@main");
    assert_eq!(answer(&mut client, "textDocument/documentSymbol", json!({}))[1]["name"], "@main");
    assert_eq!(answer(&mut client, "textDocument/foldingRange", json!({})), json!([{ "startLine": 1, "endLine": 4 }]));
    let selections = answer(&mut client, "textDocument/selectionRange", json!({ "positions": [position(4, 10)] }));
    assert_eq!(selections[0]["parent"]["range"], range((4, 2), (4, 19)));
}

#[test]
fn renames_or_says_why_not() {
    let mut client = session();
    let mut rename =
        |name| ask(&mut client, "textDocument/rename", json!({ "position": position(3, 3), "newName": name }));
    assert_eq!(rename("below")["result"]["documentChanges"][0]["edits"][1]["newText"], "%below");
    assert_eq!(rename("a")["error"]["message"], "'%a' is already defined on line 2");
}

#[test]
fn assists_within_what_the_client_declares() {
    let mut client = session();
    assert_eq!(client.at("hover", 3, 14)["contents"]["kind"], "markdown");
    let signature = client.at("signatureHelp", 3, 33);
    assert_eq!(
        signature["signatures"][0]["parameters"][signature["activeParameter"].as_u64().unwrap() as usize]["label"],
        "%rhs"
    );

    client.change(2, range((2, 2), (2, 25)), "arith.addi");
    let items = client.at("completion", 2, 12)["items"].take();
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == "arith.addi").unwrap();
    assert_eq!(item["textEdit"], json!({ "range": range((2, 2), (2, 12)), "newText": "arith.addi" }));
}

#[test]
fn annotates_and_formats() {
    let mut client = session();
    let hints = answer(&mut client, "textDocument/inlayHint", json!({ "range": range((0, 0), (6, 0)) }));
    assert_eq!((&hints[0]["label"], &hints[0]["position"]), (&json!(": i1"), &position(3, 7)));
    let lens = answer(&mut client, "textDocument/codeLens", json!({}))[0]["command"].take();
    assert_eq!((&lens["title"], &lens["command"]), (&json!("1 reference"), &json!("")));
    let edits =
        answer(&mut client, "textDocument/formatting", json!({ "options": { "tabSize": 2, "insertSpaces": true } }));
    assert_eq!(edits, json!([{ "range": range((3, 7), (3, 10)), "newText": " " }]));
}

#[test]
fn a_token_delta_gives_the_new_tokens() {
    let mut client = session();
    let mut old = answer(&mut client, "textDocument/semanticTokens/full", json!({}));
    client.change(2, range((2, 0), (2, 0)), "  npu.op \"é\", 1\n");
    let delta =
        answer(&mut client, "textDocument/semanticTokens/full/delta", json!({ "previousResultId": old["resultId"] }));
    let edit = &delta["edits"][0];
    let [start, count] = ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
    old["data"].as_array_mut().unwrap().splice(start..start + count, edit["data"].as_array().unwrap().clone());
    let new = answer(&mut client, "textDocument/semanticTokens/range", json!({ "range": range((0, 0), (9, 0)) }));
    assert_eq!(old["data"], new["data"]);
}

#[test]
fn searches_and_links_files_of_the_workspace() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("closed.mlir"), "func.func private @Leafy()").unwrap();
    std::fs::write(folder.path().join("net.py"), "").unwrap();
    let root = format!("file://{}", folder.path().display());
    let mut client = Client::start_with(json!({ "capabilities": {}, "rootUri": root }));
    client.open("func.func private @leaf() loc(\"net.py\":3:4)\nnpu.op loc(\"missing.py\":1:1)");
    let symbols = client.request("workspace/symbol", json!({ "query": "leaf" }));
    assert_eq!([&symbols[0]["name"], &symbols[1]["name"]], ["@leaf", "@Leafy"]);
    let links = answer(&mut client, "textDocument/documentLink", json!({}));
    assert_eq!(links, json!([{ "range": range((0, 30), (0, 42)), "target": format!("{root}/net.py#L3,4") }]));
}

#[test]
fn answers_a_client_that_pulls_diagnostics() {
    let mut client = Client::start_with(json!({ "capabilities": { "textDocument": { "diagnostic": {} } } }));
    let document = json!({ "uri": URI, "languageId": "mlir", "version": 1, "text": "arith.nothing" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(answer(&mut client, "textDocument/diagnostic", json!({}))["items"][0]["range"], range((0, 0), (0, 13)));
}

#[test]
fn previews_passes_and_draws_graphs() {
    let mut client = session();
    let preview = answer(&mut client, "mlir-analyzer/previewPipeline", json!({ "pipeline": "--canonicalize" }));
    assert!(preview["after"].as_str().unwrap().contains("arith.constant false"), "{preview}");
    let refusal = ask(&mut client, "mlir-analyzer/previewPipeline", json!({ "pipeline": "--magic" }));
    assert!(refusal["error"]["message"].as_str().unwrap().contains("'magic'"));
    let graph = answer(&mut client, "mlir-analyzer/graph", json!({ "position": position(3, 3), "kind": "dataflow" }));
    assert_eq!(graph["nodes"][1]["range"], range((3, 12), (3, 22)));
    assert_eq!(graph["current"], 1);
}
