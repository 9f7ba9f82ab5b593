//! A project's own dialect, found with no configuration.

use std::path::Path;

use serde_json::{Value, json};

use crate::client::{Client, position, summary};

/// As much of the shape of MLIR's base classes as the dialect needs, so that this test needs no LLVM.
const BASE: &str = r#"
class Pred;
class CPred<code text> : Pred { code predExpr = text; }
class TypeConstraint<Pred test, string phrase> { Pred predicate = test; string summary = phrase; }
def I32 : TypeConstraint<CPred<"$_self.isSignlessInteger(32)">, "32-bit signless integer">;
def F32 : TypeConstraint<CPred<"$_self.isF32()">, "32-bit float">;
def ins;
class Dialect { string name = ?; }
class Op<Dialect dialect, string mnemonic> {
  Dialect opDialect = dialect; string opName = mnemonic; string summary = "";
  dag arguments = (ins); string assemblyFormat = ?;
}
"#;

const TOY: &str = r#"include "base/Base.td"
def Toy : Dialect { let name = "toy"; }
def Show : Op<Toy, "show"> {
  let summary = "Shows a number";
  let arguments = (ins F32:$number);
  let assemblyFormat = "$number attr-dict `:` type($number)";
}
"#;

const TEXT: &str = "func.func @f(%a: i32) {\n  toy.show %a : i32\n  return\n}\n";

struct Session {
    folder: tempfile::TempDir,
    client: Client,
}

impl Session {
    fn start() -> Session {
        let folder = tempfile::Builder::new().prefix("toy project ").tempdir().unwrap();
        let mut session = Session { folder, client: Client::start() };
        session.write("vendor/base/Base.td", BASE);
        session.write("Toy.td", TOY);
        session.client.open_at(&session.uri("a.mlir"), TEXT);
        session
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn uri(&self, name: &str) -> String {
        url_of(&self.folder.path().join(name))
    }

    /// Waits until the errors of a file are `expected`.
    fn expect_errors(&mut self, name: &str, expected: &[&str]) {
        let uri = self.uri(name);
        self.client.wait_for(|it| it["params"]["uri"] == uri && summary(&it["params"]["diagnostics"], 1) == expected);
    }

    fn on_op(&mut self, method: &str) -> Value {
        self.client
            .request(method, json!({ "textDocument": { "uri": self.uri("a.mlir") }, "position": position(1, 4) }))
    }
}

fn url_of(path: &Path) -> String {
    format!("file://{}", path.display()).replace(' ', "%20")
}

#[test]
fn an_error_goes_when_the_definition_is_edited() {
    let mut session = Session::start();
    session.expect_errors("a.mlir", &["1:11 constraint"]);
    session.write("Toy.td", &TOY.replace("F32:", " I32:"));
    session.expect_errors("a.mlir", &[]);
}

#[test]
fn hover_and_definition_lead_to_the_record() {
    let mut session = Session::start();
    session.expect_errors("a.mlir", &["1:11 constraint"]);
    assert!(session.on_op("textDocument/hover").to_string().contains("Shows a number"));
    let place = session.on_op("textDocument/definition");
    assert_eq!((&place["uri"], &place["range"]["start"]), (&json!(session.uri("Toy.td")), &position(2, 4)));
}

#[test]
fn a_broken_file_is_marked_and_the_last_good_definitions_stay() {
    let mut session = Session::start();
    session.expect_errors("a.mlir", &["1:11 constraint"]);
    session.write("Toy.td", &TOY.replace("F32:", "Float:"));
    session
        .client
        .notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": session.uri("Toy.td"), "type": 2 }] }));
    session.expect_errors("Toy.td", &["4:23 tablegen"]);
    assert!(session.on_op("textDocument/hover").to_string().contains("Shows a number"));
    session.write("Toy.td", TOY);
    session.expect_errors("Toy.td", &[]);
}

#[test]
fn settings_take_effect_without_a_restart() {
    let mut session = Session::start();
    session.expect_errors("a.mlir", &["1:11 constraint"]);
    let settings =
        json!({ "mlir-analyzer": { "diagnostics": { "constraint": "warning" }, "trace": { "server": "off" } } });
    session.client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    session.client.wait_for(|it| it["params"]["diagnostics"][0]["severity"] == 2);
}
