//! MLIR documents and the editor features on them. Features take byte offsets and return plain data.

mod actions;
mod calls;
mod comparison;
mod completion;
mod diagnostics;
mod dialects;
mod document;
mod dumps;
mod edit;
mod excerpt;
mod filecheck;
#[cfg(test)]
mod fixture;
mod folding;
mod format;
mod graph;
mod hover;
mod label;
mod lenses;
mod links;
mod markdown;
mod navigation;
mod outline;
mod passes;
mod rewriting;
mod selection;
mod signature;
mod survey;
mod template;
mod tokens;
mod type_hints;
mod unit;
mod values;
mod verification;

pub use actions::{Action, ActionKind};
pub use calls::Call;
pub use comparison::unified_diff;
pub use completion::{Completion, CompletionKind, Completions};
pub use diagnostics::{
    Diagnostic, DiagnosticCode, Expectation, Levels, MAX_DIAGNOSTICS, NO_DEFINITIONS, Related, SIMPLIFIABLE, Severity,
    UNUSED, codes, cut, expectations, verify_expectations,
};
pub use document::{Document, map_units, with_lines};
pub use dumps::Diff;
pub use edit::TextEdit;
pub use filecheck::filecheck_warnings;
pub use folding::{Fold, FoldKind};
pub use graph::{Graph, GraphEdge, GraphNode};
pub use hover::Hover;
pub use ir::{Cancellation, Interrupted, STACK_SIZE, catch};
use label::shorten;
pub use lenses::{Lens, LensKind};
pub use links::Link;
pub use navigation::Reference;
pub use ods::{Position as TablegenPosition, Registry};
pub use outline::{ItemKind, OutlineItem};
pub use passes::PipelineChoice;
pub use signature::{Signature, SignatureOperand};
pub use tokens::{Token, TokenClass};
pub use type_hints::TypeHint;
pub use unit::{Analysis, Unit};
pub use values::{ValueHint, value_hints, value_hover};
pub use verification::verify_after_pass;

/// Prepares the process: installs the dialects' code, and gives worker threads the stack that nesting needs.
pub fn initialize() {
    ::dialects::install();
    // This fails only if it has been done before.
    _ = rayon::ThreadPoolBuilder::new().stack_size(ir::STACK_SIZE).build_global();
}

/// Makes this thread one of the workers, so that it need not sleep while they do its work. Call it before [`initialize`].
pub fn join_workers() {
    // The queries of other threads need a worker that is not this one.
    let threads = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    _ = rayon::ThreadPoolBuilder::new()
        .stack_size(ir::STACK_SIZE)
        .num_threads(threads)
        .use_current_thread()
        .build_global();
}
