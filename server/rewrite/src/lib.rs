//! The rewriter, its drivers, dataflow analyses and the pass manager.

mod constants;
mod dataflow;
mod dead_code;
mod effects;
mod fold;
mod greedy;
mod hooks;
mod passes;
mod pattern;
mod pipeline;
mod plan;
mod rewriter;
pub mod symbols;
mod traits;

pub use constants::Constants;
pub use dataflow::{Destination, Facts, FlowHooks, IntRange, Precision};
pub use dead_code::remove_dead_code;
pub use effects::{Effects, is_speculatable, is_trivially_dead, would_be_dead};
pub use fold::{Effort, Fold, Folded, Trouble, Warning, fold_with, is_valid, literal};
pub use greedy::{Greedy, apply_everywhere};
pub use hooks::{Hooks, has_rules};
pub use passes::{refactorings, remove_unused_symbols};
pub use pattern::{Kind, Outcome, Rewrite, next_rewrite, rewrites};
pub use pipeline::{Finished, Options, Pass, Pipeline, Run, rewrite_regions};
pub use plan::{OpBuilder, Plan, Planned, Substitution, Val};
pub use rewriter::{Event, Rewriter};
