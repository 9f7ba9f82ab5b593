//! Integer sets: conjunctions of affine constraints.

use std::sync::Arc;

use super::AffineExpr;

/// `(d0)[s0] : (d0 >= 0, s0 - d0 == 0)`. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    num_dims: usize,
    num_symbols: usize,
    constraints: Arc<[AffineConstraint]>,
}

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineConstraint {
    pub expr: AffineExpr,
    pub is_equality: bool,
}

impl IntegerSet {
    /// The points that satisfy all `constraints`.
    pub fn new(num_dims: usize, num_symbols: usize, constraints: impl IntoIterator<Item = AffineConstraint>) -> Self {
        Self { num_dims, num_symbols, constraints: constraints.into_iter().collect() }
    }

    /// The number of dimensions.
    pub fn num_dims(&self) -> usize {
        self.num_dims
    }

    /// The number of symbols.
    pub fn num_symbols(&self) -> usize {
        self.num_symbols
    }

    /// The number of dimensions and symbols together.
    pub fn num_inputs(&self) -> usize {
        self.num_dims + self.num_symbols
    }

    /// The constraints.
    pub fn constraints(&self) -> &[AffineConstraint] {
        &self.constraints
    }
}
