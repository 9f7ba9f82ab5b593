//! What is shown within and between the lines: inlay hints, code lenses and links.

use std::path::PathBuf;

use ide::LensKind;
use rustc_hash::FxHashMap;
use serde_json::json;
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

pub fn inlay_hints(file: &File, range: Range) -> Vec<InlayHint> {
    let span = file.span(range);
    let hint = |offset, label: String, kind: Option<InlayHintKind>| InlayHint {
        position: file.position(offset),
        padding_left: Some(!label.starts_with(':')),
        label: label.into(),
        kind,
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    };
    let types = file.document.type_hints(span.clone()).into_iter();
    let values = file
        .document
        .units_in(&span)
        .flat_map(|unit| ide::value_hints(unit, unit.local(span.start)..unit.local(span.end)));
    let types = types.map(|it| hint(it.offset, it.label, Some(InlayHintKind::TYPE)));
    types.chain(values.map(|it| hint(it.offset, it.label, None))).collect()
}

/// A lens runs a command of the client's, so it is only a label for a client that lacks the command.
pub fn lenses(file: &File, peer: &Peer) -> Vec<CodeLens> {
    let convert = |lens: ide::Lens| {
        let (title, command) = match lens.kind {
            LensKind::References(0) => ("no references".to_owned(), ""),
            LensKind::References(1) => ("1 reference".to_owned(), "mlir-analyzer.showReferences"),
            LensKind::References(count) => (format!("{count} references"), "mlir-analyzer.showReferences"),
            LensKind::Changes { added: 0, removed: 0 } => ("no change".to_owned(), ""),
            LensKind::Changes { added, removed } => {
                (format!("+{added} −{removed} lines"), "mlir-analyzer.showDumpDiff")
            }
        };
        let range = file.range(lens.range);
        let command = if peer.has_command(command) { command } else { "" }.to_owned();
        let command = Command { title, command, arguments: Some(vec![json!(file.uri), json!(range.start)]) };
        CodeLens { range, command: Some(command), data: None }
    };
    file.document.lenses().into_iter().map(convert).collect()
}

/// Links to the files that exist. A relative path is tried from the document's folder and then from each root.
pub fn links(file: &File, roots: &[PathBuf]) -> Vec<DocumentLink> {
    let folder = file.uri.to_file_path().ok().and_then(|path| Some(path.parent()?.to_owned()));
    let find = |path: &str| {
        // On Windows, asking whether `\\host\share` exists would connect to that host.
        let is_remote = path.bytes().take(2).all(|byte| matches!(byte, b'/' | b'\\'));
        let mut candidates = folder.iter().chain(roots).filter(|_| !is_remote).map(|base| base.join(path));
        Url::from_file_path(candidates.find(|candidate| candidate.is_file())?).ok()
    };
    let mut found = FxHashMap::default();
    let links = file.document.links().into_iter().filter_map(|link| {
        let mut target = found.entry(link.path).or_insert_with_key(|path| find(path)).clone()?;
        target.set_fragment(Some(&format!("L{},{}", link.line, link.column)));
        Some(DocumentLink { range: file.range(link.range), target: Some(target), tooltip: None, data: None })
    });
    links.collect()
}
