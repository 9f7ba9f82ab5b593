//! The work that is timed. Each function adds what it measures of one program on one input.

use std::{
    ops::Range,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Samples, documents, session::Session};

pub const KEYSTROKE: &str = "keystroke";
pub const INTERRUPTING: &str = "keystroke during";
pub const MEMORY: &str = "memory";

/// An op that reads but does not verify.
const INVALID: &str = "%wrong = \"arith.constant\"() <{value = 1.0 : f32}> : () -> i8 ";
const URI: &str = "file:///bench/document.mlir";
const SCREEN_BYTES: usize = 4000;
/// A request that takes longer is also interrupted by a keystroke.
pub const FRAME: Duration = Duration::from_millis(16);

/// Opening, typing inside a body, and each request that the server offers, right after an edit.
pub fn editing(server: &str, text: &str, samples: &mut Samples) -> Result<()> {
    let mut session = Session::start(server, URI)?;
    let (errors, time) = session.open(text)?;
    samples.time("open", time);
    let probe = middle_op(text)?;
    let is_peer = session.capabilities["renameProvider"].is_null();
    // For the peer each keystroke is as good as another, and takes long.
    for _ in 0..if is_peer { 1 } else { 8 } {
        let (found, time) = session.edit(probe..probe, INVALID)?;
        ensure!(found > 0, "the error was not reported");
        samples.time(KEYSTROKE, time);
        let (found, time) = session.edit(probe..probe + INVALID.len(), "")?;
        ensure!(found == errors, "the error did not go");
        samples.time("undo", time);
    }
    samples.add(MEMORY, session.megabytes("VmHWM")?);
    for (method, capability, params) in requests(&session, text, probe) {
        if session.capabilities[capability].is_null() {
            continue;
        }
        if !is_peer {
            session.edit(probe..probe, " ")?;
            session.edit(probe..probe + 1, "")?;
        }
        // A refusal, such as of a pipeline on text with errors, is not timed.
        let Ok((answer, time)) = session.request(method, params.clone()) else { continue };
        samples.time(method.trim_start_matches("textDocument/"), time);
        for (method, params) in follow_ups(&session, method, &answer) {
            samples.time(method.trim_start_matches("textDocument/"), session.request(method, params)?.1);
        }
        if !is_peer && time > FRAME {
            for part in [0.2, 0.5, 0.8] {
                session.ask(method, params.clone())?;
                std::thread::sleep(time.mul_f64(part));
                let waited = session.edit(probe..probe, " ")?.1;
                samples.time(&format!("{INTERRUPTING} {}", method.rsplit('/').next().unwrap_or(method)), waited);
                session.edit(probe..probe + 1, "")?;
            }
        }
    }
    Ok(())
}

/// The edits that reach beyond a body, in [`documents::functions`].
pub fn far_edits(server: &str, text: &str, samples: &mut Samples) -> Result<()> {
    let mut session = Session::start(server, URI)?;
    session.open(text)?;
    let probe = middle_op(text)?;
    let after = |from: usize, pattern: &str| text[from..].find(pattern).map(|at| from + at + pattern.len());
    let argument = after(probe, "%scale: f32").context("no signature")?;
    let alias = after(0, "memref<").context("no alias")?;
    let function = text[..probe].rfind("func.func").context("no function")?;
    let paste: String = (0..25).map(|n| documents::function(1_000_000 + n, 0, &mut fastrand::Rng::new())).collect();
    let edits: [(&str, Range<usize>, &str); 6] = [
        ("half-typed op", probe..probe, "%half = arith.addf %x0,\n"),
        ("signature", argument..argument, ", %extra: i1"),
        ("alias", alias..alias + 1, "64"),
        ("opened brace", probe..probe, "scf.execute_region {\n"),
        ("opened quote", probe..probe, "\""),
        ("paste of 1,000 lines", function..function, &paste),
    ];
    for (name, span, new) in edits {
        samples.time(name, session.edit(span.clone(), new)?.1);
        let (errors, time) = session.edit(span.start..span.start + new.len(), &text[span])?;
        ensure!(errors == 0, "undoing the {name} left an error");
        samples.time(&format!("{name}, undone"), time);
    }
    samples.time("whole text", session.edit_whole(probe..probe, INVALID)?.1);
    Ok(())
}

/// Each subcommand on a file. `mlir-opt` checks by writing bytecode, which is its quickest way.
pub fn commands(program: &str, is_peer: bool, file: &Path, samples: &mut Samples) -> Result<()> {
    const FLAGS: [&str; 2] = ["--split-input-file", "--allow-unregistered-dialect"];
    let mut time = |name: &str, arguments: &[&str], flags: &[&str]| {
        let (status, time) = run(Command::new(program).args(arguments).args(flags).arg(file))?;
        // Giving up at the first error is not the same work.
        if status == Some(0) || (status == Some(1) && !is_peer) {
            samples.time(name, time);
        }
        anyhow::Ok(())
    };
    if is_peer {
        time("check", &["--emit-bytecode"], &FLAGS)?;
        time("opt", &[], &FLAGS)?;
        return time("opt --canonicalize", &["--canonicalize"], &FLAGS);
    }
    time("check", &["check"], &[])?;
    time("opt", &["opt"], &FLAGS)?;
    time("opt --canonicalize", &["opt", "--canonicalize"], &FLAGS)?;
    time("fmt --check", &["fmt", "--check"], &[])?;
    time("fix --diff", &["fix", "--diff"], &[])
}

/// The subcommands on a folder.
pub fn folder(program: &str, folder: &Path, samples: &mut Samples) -> Result<()> {
    for command in ["check", "fmt --check", "fix --diff", "dialects"] {
        samples.time(command, run(Command::new(program).args(command.split(' ')).arg(folder))?.1);
    }
    Ok(())
}

/// From the server's start to an error that only the project's own definitions can show.
pub fn own_dialect(server: &str, project: &Path, samples: &mut Samples) -> Result<()> {
    let start = Instant::now();
    let mut session = Session::start(server, &format!("file://{}/a.mlir", project.display()))?;
    let mut errors = session.open("func.func @f(%a: i1) {\n  %b = own.op1 %a, %a : i1\n  return\n}\n")?.0;
    while errors == 0 {
        errors = session.errors()?.0;
    }
    samples.time("start to first error", start.elapsed());
    Ok(())
}

/// The resident megabytes at each stage of a long session.
pub fn endurance(server: &str, text: &str) -> Result<Vec<(String, f64)>> {
    let mut session = Session::start(server, URI)?;
    let mut stages = vec![("started".to_owned(), session.megabytes("VmRSS")?)];
    session.open(text)?;
    stages.push(("opened".to_owned(), session.megabytes("VmRSS")?));
    let places: Vec<_> = text.match_indices("%x1 = ").map(|(at, _)| at).take(50).collect();
    for round in 1..=50_000 {
        let (place, op) = (places[round % places.len()], format!("%n{round} = arith.constant {round} : i32\n"));
        session.edit(place..place, &op)?;
        session.edit(place..place + op.len(), "")?;
        if round % 12_500 == 0 {
            stages.push((format!("after {} edits", 2 * round), session.megabytes("VmRSS")?));
        }
    }
    session.close()?;
    std::thread::sleep(Duration::from_secs(2));
    stages.push(("closed".to_owned(), session.megabytes("VmRSS")?));
    Ok(stages)
}

/// Where a line-leading op with a result starts, near the middle of the ops.
fn middle_op(text: &str) -> Result<usize> {
    let starts: Vec<_> = text.match_indices("  %").map(|(at, _)| at + 2).collect();
    // The middle itself tends to be the first op of a function.
    starts.get(starts.len() / 2 + 7).copied().context("the document has no ops")
}

/// Each request, the capability that offers it, and its parameters.
fn requests(session: &Session, text: &str, probe: usize) -> Vec<(&'static str, &'static str, Value)> {
    let at = |offset: usize, more: Value| {
        let mut params = json!({ "textDocument": { "uri": session.uri }, "position": session.position(offset) });
        more.as_object().into_iter().flatten().for_each(|(key, value)| params[key] = value.clone());
        params
    };
    let next = |pattern: char| text[probe + 1..].find(pattern).map_or(probe, |at| probe + 1 + at);
    let (value, name, operand) = (probe + 1, next('=') + 2, next('%') + 1);
    let symbol = text[..probe].rfind('@').map_or(0, |at| at + 1);
    let screen = session.range(probe..text.len().min(probe + SCREEN_BYTES));
    let (none, options) = (|| Value::Null, json!({ "tabSize": 2, "insertSpaces": true }));
    let action = json!({ "range": session.range(name..name), "context": { "diagnostics": [] } });
    let declared = json!({ "context": { "includeDeclaration": true } });
    vec![
        ("textDocument/hover", "hoverProvider", at(value, none())),
        ("textDocument/definition", "definitionProvider", at(operand, none())),
        ("textDocument/references", "referencesProvider", at(value, declared)),
        ("textDocument/documentHighlight", "documentHighlightProvider", at(value, none())),
        ("textDocument/completion", "completionProvider", at(operand, none())),
        ("textDocument/signatureHelp", "signatureHelpProvider", at(operand, none())),
        ("textDocument/codeAction", "codeActionProvider", at(name, action)),
        ("textDocument/inlayHint", "inlayHintProvider", at(0, json!({ "range": screen }))),
        ("textDocument/semanticTokens/range", "semanticTokensProvider", at(0, json!({ "range": screen }))),
        ("textDocument/semanticTokens/full", "semanticTokensProvider", at(0, none())),
        ("textDocument/prepareRename", "renameProvider", at(value, none())),
        ("textDocument/rename", "renameProvider", at(value, json!({ "newName": "renamed" }))),
        ("textDocument/documentSymbol", "documentSymbolProvider", at(0, none())),
        ("workspace/symbol", "workspaceSymbolProvider", json!({ "query": "f1" })),
        ("textDocument/prepareCallHierarchy", "callHierarchyProvider", at(symbol, none())),
        ("textDocument/foldingRange", "foldingRangeProvider", at(0, none())),
        (
            "textDocument/selectionRange",
            "selectionRangeProvider",
            at(0, json!({ "positions": [session.position(operand)] })),
        ),
        ("textDocument/codeLens", "codeLensProvider", at(0, none())),
        ("textDocument/documentLink", "documentLinkProvider", at(0, none())),
        ("textDocument/formatting", "documentFormattingProvider", at(0, json!({ "options": options }))),
        (
            "textDocument/rangeFormatting",
            "documentRangeFormattingProvider",
            at(0, json!({ "options": options, "range": screen })),
        ),
        // No capability announces these to this client, so one that the peer lacks stands in.
        ("textDocument/diagnostic", "renameProvider", at(0, none())),
        ("mlir-analyzer/dialects", "renameProvider", at(value, none())),
        ("mlir-analyzer/pipelines", "renameProvider", at(value, none())),
        ("mlir-analyzer/dumpDiff", "renameProvider", at(value, none())),
        ("mlir-analyzer/graph", "renameProvider", at(value, none())),
        // Last, since giving its memory back slows the next request.
        ("mlir-analyzer/previewPipeline", "renameProvider", at(value, json!({ "pipeline": "--canonicalize" }))),
    ]
}

/// The requests that take something from an answer.
fn follow_ups(session: &Session, method: &str, answer: &Value) -> Vec<(&'static str, Value)> {
    let (first, item) = (&answer[0], json!({ "item": answer[0] }));
    match method {
        "textDocument/codeAction" if !first["data"].is_null() => vec![("codeAction/resolve", first.clone())],
        "textDocument/prepareCallHierarchy" if !first.is_null() => {
            vec![("callHierarchy/incomingCalls", item.clone()), ("callHierarchy/outgoingCalls", item)]
        }
        "textDocument/semanticTokens/full" if answer["resultId"].is_string() => {
            let params = json!({ "textDocument": { "uri": session.uri }, "previousResultId": answer["resultId"] });
            vec![("textDocument/semanticTokens/full/delta", params)]
        }
        _ => Vec::new(),
    }
}

fn run(command: &mut Command) -> Result<(Option<i32>, Duration)> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    Ok((status.with_context(|| format!("cannot run {}", command.get_program().display()))?.code(), start.elapsed()))
}
