//! The requests that mlir-analyzer adds to the protocol. docs/editors.md describes them.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{Position, TextDocumentIdentifier};

use crate::file::File;

/// Each method, and what answers it.
pub const REQUESTS: [(&str, Handler); 5] = [
    ("mlir-analyzer/dialects", dialects),
    ("mlir-analyzer/dumpDiff", dump_diff),
    ("mlir-analyzer/graph", graph),
    ("mlir-analyzer/pipelines", pipelines),
    ("mlir-analyzer/previewPipeline", preview_pipeline),
];

/// Answers a request, or says why there is no answer.
pub type Handler = fn(&File, Params) -> Result<Value, String>;

/// The parameters of all requests. Each takes those that it needs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocumentIdentifier,
    position: Option<Position>,
    #[serde(default)]
    kind: GraphKind,
    #[serde(default)]
    pipeline: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
enum GraphKind {
    #[default]
    Dataflow,
    ControlFlow,
}

fn dialects(file: &File, _: Params) -> Result<Value, String> {
    let registry = file.document.registry();
    let source = |name| Some(registry.loaded_dialect(name)?.docs.position.as_ref()?.file.display().to_string());
    Ok(registry.dialect_names().into_iter().map(|name| json!({ "name": name, "source": source(name) })).collect())
}

fn pipelines(file: &File, _: Params) -> Result<Value, String> {
    let choices = file.document.pipelines().into_iter();
    Ok(choices.map(|choice| json!({ "pipeline": choice.pipeline, "description": choice.description })).collect())
}

fn preview_pipeline(file: &File, params: Params) -> Result<Value, String> {
    Ok(diff(file, file.document.preview(&params.pipeline, params.position.map(|position| file.offset(position)))?))
}

fn dump_diff(file: &File, params: Params) -> Result<Value, String> {
    Ok(diff(file, file.document.dump_diff(file.offset(params.position.unwrap_or_default()))?))
}

fn diff(file: &File, diff: ide::Diff) -> Value {
    let mut answer = json!({ "title": diff.title, "before": diff.before, "after": diff.after });
    if let Some(edits) = diff.edits {
        answer["edits"] = json!(file.text_edits(edits));
    }
    answer
}

fn graph(file: &File, params: Params) -> Result<Value, String> {
    let cursor = params.position.unwrap_or_default();
    let offset = file.offset(cursor);
    let graph = match params.kind {
        GraphKind::Dataflow => file.document.dataflow_graph(offset)?,
        GraphKind::ControlFlow => file.document.control_flow_graph(offset)?,
    };
    let starts = graph.nodes.iter().map(|node| file.position(node.range.start)).enumerate();
    let current = starts.filter(|(_, start)| start.line <= cursor.line).max_by_key(|&(_, start)| start);
    let nodes = graph
        .nodes
        .into_iter()
        .map(|node| json!({ "label": node.label, "detail": node.detail, "range": file.range(node.range) }));
    let edges = graph.edges.into_iter().map(|edge| json!({ "from": edge.from, "to": edge.to, "label": edge.label }));
    let (nodes, edges, current) =
        (Value::from_iter(nodes), Value::from_iter(edges), current.map_or(0, |(index, _)| index));
    Ok(json!({ "title": graph.title, "nodes": nodes, "edges": edges, "current": current }))
}
