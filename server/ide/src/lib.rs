//! MLIR documents and the editor features on them. Features take byte offsets and return plain data.

mod actions;
mod edit;
mod rewriting;
mod calls;
mod cancellation;
mod diagnostics;
mod document;
mod dumps;
mod excerpt;
mod filecheck;
#[cfg(test)]
mod fixture;
mod folding;
mod format;
mod graph;
mod lenses;
mod links;
mod navigation;
mod outline;
mod selection;
mod label;
mod tokens;
mod type_hints;
mod markdown;
mod unit;
mod values;
mod verification;

pub use calls::Call;
pub use actions::{Action, ActionKind};
pub use cancellation::{Cancellation, Interrupted, catch};
pub use diagnostics::{
    Diagnostic, Expectation, MAX_DIAGNOSTICS, Related, SIMPLIFIABLE, Severity, UNUSED, cut, expectations,
    verify_expectations,
};
pub use document::{Document, map_units};
pub use edit::TextEdit;
pub use dumps::Diff;
pub use folding::{Fold, FoldKind};
pub use format::format;
pub use graph::{Graph, GraphEdge, GraphNode};
pub use ir::STACK_SIZE;
pub use lenses::{Lens, LensKind};
pub use links::Link;
pub use navigation::Reference;
pub use ods::Registry;
pub use outline::{ItemKind, OutlineItem};
use label::shorten;
pub use tokens::{Token, TokenClass};
pub use type_hints::TypeHint;
pub use unit::{Analysis, Unit};
pub use values::{ValueHint, value_hints, value_hover};
pub use verification::verify_after_pass;

/// Prepares the process: installs the dialects' code, and gives worker threads the stack that nesting needs.
pub fn initialize() {
    dialects::install();
    // This fails only if it has been done before.
    _ = rayon::ThreadPoolBuilder::new().stack_size(ir::STACK_SIZE).build_global();
}
