//! MLIR documents and the editor features on them. Features take byte offsets and return plain data.

mod actions;
mod cancellation;
mod diagnostics;
mod document;
mod edit;
mod rewriting;
mod unit;
mod verification;

pub use actions::{Action, ActionKind};
pub use cancellation::{Cancellation, Interrupted, catch};
pub use diagnostics::{
    Diagnostic, Expectation, MAX_DIAGNOSTICS, Related, SIMPLIFIABLE, Severity, UNUSED, cut, expectations,
    verify_expectations,
};
pub use document::{Document, map_units};
pub use edit::TextEdit;
pub use ir::STACK_SIZE;
pub use ods::Registry;
pub use unit::{Analysis, Unit};
pub use verification::verify_after_pass;

/// Prepares the process: installs the dialects' code, and gives worker threads the stack that nesting needs.
pub fn initialize() {
    dialects::install();
    // This fails only if it has been done before.
    _ = rayon::ThreadPoolBuilder::new().stack_size(ir::STACK_SIZE).build_global();
}
