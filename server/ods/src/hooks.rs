//! Where dialects add what their definitions leave to code.

use std::sync::{LazyLock, OnceLock};

use ir::{Attr, Failure, Name, Op, Parametric, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Datum, Edge, Signature, SuccessorOperands, Types, term};

/// A function that constraints may call.
pub type Function = for<'a> fn(&[Datum<'a>]) -> Datum<'a>;
/// Computes result types; `None` if it cannot tell.
pub type InferFn = fn(&Signature<'_>) -> Result<Option<Types>, Failure>;
type BranchFn = fn(Op<'_>, usize) -> Option<SuccessorOperands>;
type EdgesFn = fn(Op<'_>) -> Option<Vec<Edge<'_>>>;
type CompatibleFn = fn(&[Type], &[Type]) -> bool;
type ParametricFn = fn(&Parametric) -> Result<(), Failure>;
type EncodingFn = fn(&Attr, Type) -> Result<(), Failure>;

/// Hand-written interfaces, by name.
#[derive(Default)]
pub struct Hooks {
    pub(crate) branches: FxHashMap<Name, BranchFn>,
    pub(crate) region_edges: FxHashMap<Name, EdgesFn>,
    pub(crate) exit_offsets: FxHashMap<Name, usize>,
    pub(crate) functions: FxHashMap<Name, Function>,
    pub(crate) closed_interfaces: FxHashSet<&'static str>,
    pub(crate) inference: FxHashMap<Name, InferFn>,
    pub(crate) compatibility: FxHashMap<Name, CompatibleFn>,
    pub(crate) types: FxHashMap<Name, ParametricFn>,
    pub(crate) attrs: FxHashMap<Name, ParametricFn>,
    pub(crate) encodings: FxHashMap<Name, EncodingFn>,
}

static INSTALLED: OnceLock<Hooks> = OnceLock::new();

impl Hooks {
    /// Makes these the hooks of the process, unless it has some.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self.with_builtin_functions());
    }

    /// Defines a function that [`crate::Term::Call`] names.
    pub fn function(&mut self, name: &str, function: Function) {
        self.functions.insert(Name::new(name), function);
    }

    /// Says that a type or attribute has these interfaces only if its definition declares them.
    pub fn closed_interfaces(&mut self, names: &[&'static str]) {
        self.closed_interfaces.extend(names);
    }

    /// Says that no builtin type or attribute has these interfaces. A dialect's may get them in code.
    pub fn dialect_interfaces(&mut self, names: &[&str]) {
        for name in names {
            self.function(name, |x| if x[0].parametric().is_some() { Datum::Unknown } else { false.into() });
        }
    }

    /// Gives ops their result type inference.
    pub fn infer(&mut self, ops: &[&str], infer: InferFn) {
        self.inference.extend(ops.iter().map(|&op| (Name::new(op), infer)));
    }

    /// Says which written result types (second) may stand for the inferred ones (first), besides the same.
    pub fn compatible_results(&mut self, ops: &[&str], compatible: CompatibleFn) {
        self.compatibility.extend(ops.iter().map(|&op| (Name::new(op), compatible)));
    }

    /// Gives the type of this full name a verifier.
    pub fn verify_type(&mut self, name: &str, verify: ParametricFn) {
        self.types.insert(Name::new(name), verify);
    }

    /// Gives the attribute of this full name a verifier.
    pub fn verify_attr(&mut self, name: &str, verify: ParametricFn) {
        self.attrs.insert(Name::new(name), verify);
    }

    /// Gives an attribute a check of the tensor types that have it as their encoding.
    pub fn verify_encoding(&mut self, name: &str, verify: EncodingFn) {
        self.encodings.insert(Name::new(name), verify);
    }

    /// Says what branches pass to their successors.
    pub fn branch(&mut self, ops: &[&str], operands: BranchFn) {
        self.branches.extend(ops.iter().map(|&op| (Name::new(op), operands)));
    }

    /// Says how control flows through the regions of ops.
    pub fn region_edges(&mut self, ops: &[&str], edges: EdgesFn) {
        self.region_edges.extend(ops.iter().map(|&op| (Name::new(op), edges)));
    }

    /// Says that a terminator keeps its first `count` operands to itself.
    pub fn consumes_operands(&mut self, terminator: &str, count: usize) {
        self.exit_offsets.insert(Name::new(terminator), count);
    }

    fn with_builtin_functions(mut self) -> Self {
        self.functions.extend(term::FUNCTIONS.iter().map(|&(name, function)| (Name::new(name), function)));
        self
    }

    pub(crate) fn get() -> &'static Hooks {
        static DEFAULT: LazyLock<Hooks> = LazyLock::new(|| Hooks::default().with_builtin_functions());
        INSTALLED.get().unwrap_or_else(|| &DEFAULT)
    }
}
