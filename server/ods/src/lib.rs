//! Definitions of ops, types and attributes as data, with their constraints and interfaces.

mod class;
mod dialect;
mod documentation;
mod flow;
mod hooks;
mod infer;
mod lower;
mod model;
pub mod overlay;
mod parametric;
mod registry;
mod segments;
pub mod table;
mod term;
mod view;

pub use dialect::DialectDef;
pub use documentation::install_documentation;
pub use flow::{Edge, EdgeSource, SuccessorOperands, region_edges, region_exit_operands, successor_operands};
pub use hooks::{Function, Hooks, InferFn};
pub use infer::{Signature, Types, are_compatible_results, infer_result_types};
pub use lower::lower;
pub use model::*;
pub use parametric::{attr_implements, parametric_def, type_implements, verify_attr, verify_type};
pub use registry::{Defined, Registry};
pub use segments::{operand_group, operand_range, result_group, result_range};
pub use tablegen::Position;
pub use term::{Comparison, Datum, Term};
pub use view::{View, attr_or_default, is_well_formed};
