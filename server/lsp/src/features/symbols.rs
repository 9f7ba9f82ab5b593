//! The outline, workspace symbols and the call hierarchy.

use std::{path::Path, sync::Arc};

use ide::{Document, ItemKind, OutlineItem, Registry};
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File, state::State};

/// More matches than this only call for a longer query.
const MAX_MATCHES: usize = 256;

/// A larger file is searched only while it is open.
const MAX_CLOSED_BYTES: u64 = 8 << 20;

pub fn outline(file: &File, peer: &Peer) -> DocumentSymbolResponse {
    let items = file.document.outline();
    if peer.supports(|it| it.document_symbol.as_ref()?.hierarchical_document_symbol_support) {
        DocumentSymbolResponse::Nested(items.into_iter().map(|item| nested(file, item)).collect())
    } else {
        DocumentSymbolResponse::Flat(flatten(file, items, None))
    }
}

/// The matching symbols of the open files, and for a query of some length those of the workspace's other files.
pub async fn in_workspace(state: Arc<State>, query: String) -> Vec<SymbolInformation> {
    let (open, mut symbols) = (state.uris(), Vec::new());
    for uri in &open {
        let query = query.clone();
        symbols.extend(
            state.query(uri, move |file, _| Some(matching(file, &query))).await.ok().flatten().unwrap_or_default(),
        );
    }
    if query.len() > 1 {
        let search = tokio::task::spawn_blocking(move || matching_on_disk(state.peer(), &open, &query));
        symbols.extend(search.await.unwrap_or_default());
    }
    symbols.truncate(MAX_MATCHES);
    symbols
}

/// The symbols of a file whose names hold `query`, in any case.
fn matching(file: &File, query: &str) -> Vec<SymbolInformation> {
    let mut symbols = flatten(file, file.document.outline(), None);
    let query = query.to_lowercase();
    symbols.retain(|symbol| symbol.name.starts_with('@') && symbol.name.to_lowercase().contains(&query));
    symbols
}

/// As [`matching`], for the `.mlir` files of the workspace that are not among `open`.
fn matching_on_disk(peer: &Peer, open: &[Url], query: &str) -> Vec<SymbolInformation> {
    let lowercase = query.to_lowercase();
    let search = |path: &Path| {
        let uri = Url::from_file_path(path).ok()?;
        let is_open = open.iter().any(|open| open.to_file_path().is_ok_and(|open| open == path));
        let is_small = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_CLOSED_BYTES);
        let text = (is_small && !is_open).then(|| std::fs::read_to_string(path).ok())??;
        let mut names = syntax::names(&text).map(|name| &text[name]);
        names.find(|name| name.starts_with('@') && name.to_lowercase().contains(&lowercase))?;
        Some(matching(&File::new(uri, 0, Document::new(&text, Registry::builtin()), peer.encoding), query))
    };
    let entries = peer.roots.iter().flat_map(ignore::Walk::new).flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "mlir"));
    files.filter_map(|entry| search(entry.path())).flatten().take(MAX_MATCHES).collect()
}

pub fn prepare_calls(file: &File, position: Position) -> Option<Vec<CallHierarchyItem>> {
    Some(vec![call_item(file, file.document.callable_at(file.offset(position))?)])
}

pub fn incoming_calls(file: &File, position: Position) -> Vec<CallHierarchyIncomingCall> {
    let calls = calls(file, file.document.callers(file.offset(position)));
    calls.map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges }).collect()
}

pub fn outgoing_calls(file: &File, position: Position) -> Vec<CallHierarchyOutgoingCall> {
    let calls = calls(file, file.document.callees(file.offset(position)));
    calls.map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges }).collect()
}

fn calls(file: &File, calls: Vec<ide::Call>) -> impl Iterator<Item = (CallHierarchyItem, Vec<Range>)> {
    calls
        .into_iter()
        .map(|call| (call_item(file, call.item), call.ranges.into_iter().map(|span| file.range(span)).collect()))
}

fn call_item(file: &File, item: OutlineItem) -> CallHierarchyItem {
    CallHierarchyItem {
        name: item.name,
        kind: kind(item.kind),
        tags: None,
        detail: Some(item.detail),
        uri: file.uri.clone(),
        range: file.range(item.range),
        selection_range: file.range(item.name_range),
        data: None,
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
fn nested(file: &File, item: OutlineItem) -> DocumentSymbol {
    DocumentSymbol {
        name: item.name,
        detail: Some(item.detail),
        kind: kind(item.kind),
        tags: None,
        deprecated: None,
        range: file.range(item.range),
        selection_range: file.range(item.name_range),
        children: Some(item.children.into_iter().map(|child| nested(file, child)).collect()),
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
fn flatten(file: &File, items: Vec<OutlineItem>, container: Option<&str>) -> Vec<SymbolInformation> {
    let flat = items.into_iter().flat_map(|item| {
        let children = flatten(file, item.children, Some(&item.name));
        let (location, container_name) = (file.location(item.name_range), container.map(str::to_owned));
        let own = SymbolInformation {
            name: item.name,
            kind: kind(item.kind),
            tags: None,
            deprecated: None,
            location,
            container_name,
        };
        std::iter::once(own).chain(children)
    });
    flat.collect()
}

fn kind(kind: ItemKind) -> SymbolKind {
    match kind {
        ItemKind::Dump => SymbolKind::NAMESPACE,
        ItemKind::Module => SymbolKind::MODULE,
        ItemKind::Function => SymbolKind::FUNCTION,
        ItemKind::Global => SymbolKind::VARIABLE,
        ItemKind::Block => SymbolKind::FIELD,
        ItemKind::AttributeAlias => SymbolKind::CONSTANT,
        ItemKind::TypeAlias => SymbolKind::CLASS,
    }
}
