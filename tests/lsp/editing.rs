//! The main job: errors while typing, a hover and a quick fix.

use serde_json::{Value, json};

use crate::client::{Client, URI, range, summary};

const AREA: &str = "\
func.func @area() -> i32 {
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %area = arith.muli %six, %seven : i32
  return %area : i32
}
";

fn actions_on_product(client: &mut Client, only: Value) -> Value {
    let context = json!({ "diagnostics": [], "only": only });
    client.request(
        "textDocument/codeAction",
        json!({ "textDocument": { "uri": URI }, "range": range((3, 12), (3, 12)), "context": context }),
    )
}

#[test]
fn errors_come_and_go_while_typing() {
    let mut client = Client::start();
    assert_eq!(summary(&client.open(AREA), 1), [""; 0]);
    client.change(2, range((3, 22), (3, 25)), "five");
    client.change(3, range((2, 30), (2, 33)), "");
    assert_eq!(summary(&client.diagnostics(URI, 3), 1), ["2:28 syntax", "3:21 undefined-value"]);
    client.change(4, Value::Null, AREA);
    assert_eq!(summary(&client.diagnostics(URI, 4), 1), [""; 0]);
}

#[test]
fn a_hint_marks_a_fold_that_hover_shows_and_a_quick_fix_applies() {
    let mut client = Client::start();
    client.open(AREA);
    assert_eq!(summary(&client.diagnostics(URI, 1), 4), ["3:10 simplifiable"]);
    assert!(client.at("hover", 4, 10)["contents"]["value"].as_str().unwrap().contains("42"));
    let action = actions_on_product(&mut client, Value::Null)[0].take();
    assert_eq!(action["title"], "Fold to 42");
    let change = client.request("codeAction/resolve", action)["edit"]["documentChanges"][0].take();
    assert_eq!(change["textDocument"]["version"], 1);
    assert_eq!(change["edits"], json!([{ "range": range((3, 10), (3, 33)), "newText": "arith.constant 42" }]));
}

#[test]
fn an_action_for_an_older_version_is_refused() {
    let mut client = Client::start();
    client.open(AREA);
    let action = actions_on_product(&mut client, Value::Null)[0].take();
    client.change(2, range((0, 0), (0, 0)), "\n");
    assert_eq!(client.exchange("codeAction/resolve", action)["error"]["code"], -32801);
}

#[test]
fn fix_all_is_given_when_asked_for_by_kind() {
    let mut client = Client::start();
    client.open(AREA);
    let action = actions_on_product(&mut client, json!(["source.fixAll"]))[0].take();
    let edits = client.request("codeAction/resolve", action)["edit"]["documentChanges"][0]["edits"].take();
    assert_eq!(
        edits.as_array().unwrap().iter().map(|edit| &edit["newText"]).collect::<Vec<_>>(),
        ["", "", "arith.constant 42"]
    );
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    let text = "\"a.b\"() {x = \"😀é\"} : () -> () %x = arith.addi %y, %y : i32\n";
    assert_eq!(summary(&Client::start().open(text), 1), ["0:47 undefined-value"]);
    let mut client = Client::start_with(json!({ "capabilities": { "general": { "positionEncodings": ["utf-8"] } } }));
    assert_eq!(client.capabilities["positionEncoding"], "utf-8");
    assert_eq!(summary(&client.open(text), 1), ["0:50 undefined-value"]);
}

#[test]
fn a_large_file_gets_its_errors_first_and_its_hints_after() {
    let mut client = Client::start();
    let functions: String = (0..400).map(|index| AREA.replace("@area", &format!("@area{index}"))).collect();
    let first = client.open(&format!("{functions}func.call @missing() : () -> ()\n"));
    assert_eq!((summary(&first, 1).len(), summary(&first, 4).len()), (1, 0));
    let second = client.diagnostics(URI, 1);
    assert_eq!((summary(&second, 1).len(), summary(&second, 4).len()), (1, 300));
}

#[test]
fn a_burst_of_changes_ends_as_the_text_does() {
    let mut client = Client::start();
    client.open(AREA);
    for version in 2..300 {
        client.change(version, range((1, 0), (1, 0)), "// é\n");
    }
    client.change(300, range((301, 22), (301, 25)), "five");
    assert_eq!(summary(&client.diagnostics(URI, 300), 1), ["301:21 undefined-value"]);

    // An editor sends each edit of a rename or of formatting as a change of its own.
    let mut changes = vec![json!({ "range": range((1, 0), (2, 0)), "text": "" }); 297];
    changes.push(json!({ "range": range((2, 3), (2, 6)), "text": "five" }));
    changes.push(json!({ "range": range((5, 10), (5, 14)), "text": "volume" }));
    let document = json!({ "uri": URI, "version": 301 });
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert_eq!(summary(&client.diagnostics(URI, 301), 1), ["5:9 undefined-value"]);
}

#[test]
fn a_long_text_keeps_its_escapes() {
    let comments = "// \"\\\" é😀\t\n".repeat(3000) + &"// plain text without any escape\n".repeat(3000);
    let mut client = Client::start();
    let found = client.open(&format!("{comments}\"x.y\"() {{a = \"😀\"}} : () -> oops"));
    assert_eq!(summary(&found, 1), ["6000:27 syntax"]);
}
