//! Affine maps: several expressions over one list of dimensions and symbols.

use std::sync::Arc;

use itertools::Itertools;

use super::AffineExpr;

/// `(d0, d1)[s0] -> (d0 + s0, d1)`. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineMap {
    num_dims: usize,
    num_symbols: usize,
    results: Arc<[AffineExpr]>,
}

impl AffineMap {
    /// A map whose results use only the given numbers of dimensions and symbols.
    pub fn new(num_dims: usize, num_symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { num_dims, num_symbols, results: results.into_iter().collect() }
    }

    /// The map that picks the dimensions at `positions` out of `num_dims`.
    pub fn projection(num_dims: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::new(num_dims, 0, positions.into_iter().map(AffineExpr::dim))
    }

    /// `(d0, ..., dn) -> (d0, ..., dn)`.
    pub fn identity(rank: usize) -> Self {
        Self::projection(rank, 0..rank)
    }

    /// The map that keeps the last `num_results` of `num_dims` dimensions.
    pub fn minor_identity(num_dims: usize, num_results: usize) -> Self {
        Self::projection(num_dims, num_dims.saturating_sub(num_results)..num_dims)
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, [AffineExpr::constant(value)])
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

    /// The number of results.
    pub fn num_results(&self) -> usize {
        self.results.len()
    }

    /// The result expressions.
    pub fn results(&self) -> &[AffineExpr] {
        &self.results
    }

    /// A map with the same inputs and other results.
    pub fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(self.num_dims, self.num_symbols, results)
    }

    /// Whether the results are the dimensions in order. Unused symbols are allowed.
    pub fn is_identity(&self) -> bool {
        self.results.iter().map(AffineExpr::as_dim).eq((0..self.num_dims).map(Some))
    }

    /// Whether the results are the last dimensions in order.
    pub fn is_minor_identity(&self) -> bool {
        *self == Self::minor_identity(self.num_dims, self.num_results())
    }

    /// Whether every dimension is exactly one result.
    pub fn is_permutation(&self) -> bool {
        self.num_dims == self.num_results() && self.is_projected_permutation()
    }

    /// Whether the results are distinct dimensions and there are no symbols.
    pub fn is_projected_permutation(&self) -> bool {
        let mut seen: smallvec::SmallVec<[bool; 16]> = smallvec::smallvec![false; self.num_dims];
        let mut is_new = |dim: usize| seen.get_mut(dim).is_some_and(|seen| !std::mem::replace(seen, true));
        self.num_symbols == 0 && self.results.iter().all(|result| result.as_dim().is_some_and(&mut is_new))
    }

    /// The position of each result, if all are bare dimensions.
    pub fn dim_positions(&self) -> Option<Vec<usize>> {
        self.results.iter().map(AffineExpr::as_dim).collect()
    }

    /// The value of the only result, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        self.results.iter().exactly_one().ok()?.as_constant()
    }

    /// Whether any result uses the dimension at `position`.
    pub fn uses_dim(&self, position: usize) -> bool {
        self.results.iter().any(|result| result.uses_dim(position))
    }

    /// Whether any result uses the symbol at `position`.
    pub fn uses_symbol(&self, position: usize) -> bool {
        self.results.iter().any(|result| result.uses_symbol(position))
    }

    /// The map from results back to dimensions, by the first result that is each; `None` if one is no result.
    pub fn inverse_permutation(&self) -> Option<Self> {
        let mut positions = vec![None; self.num_dims];
        for (index, result) in self.results.iter().enumerate() {
            if let Some(slot) = result.as_dim().and_then(|dim| positions.get_mut(dim)) {
                slot.get_or_insert(index);
            }
        }
        Some(Self::projection(self.num_results(), positions.into_iter().collect::<Option<Vec<_>>>()?))
    }

    /// Replaces dimensions and symbols by position, giving a map of `num_dims` and `num_symbols` inputs.
    pub fn replace(&self, dims: &[AffineExpr], symbols: &[AffineExpr], num_dims: usize, num_symbols: usize) -> Self {
        Self::new(num_dims, num_symbols, self.results.iter().map(|result| result.replace(dims, symbols)))
    }

    /// The map that applies `inner`, then `self`. The symbols of `self` come first.
    pub fn compose(&self, inner: &Self) -> Self {
        let num_symbols = self.num_symbols + inner.num_symbols;
        let shifted = (self.num_symbols..num_symbols).map(AffineExpr::symbol).collect_vec();
        let inner = inner.replace(&[], &shifted, inner.num_dims, num_symbols);
        self.replace(&inner.results, &[], inner.num_dims, num_symbols)
    }

    /// The results for `inputs`, dimensions first; `None` if one is undefined.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.num_dims)?;
        self.results.iter().map(|result| result.evaluate(dims, symbols)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_permutation_composes_with_its_inverse_to_the_identity() {
        let map = AffineMap::projection(3, [2, 0, 1]);
        assert!(map.is_permutation() && !map.is_identity());
        assert!(map.compose(&map.inverse_permutation().unwrap()).is_identity());
        assert_eq!(AffineMap::projection(3, [2, 0]).inverse_permutation(), None);
        assert!(!AffineMap::projection(2, [0, 0]).is_projected_permutation());
    }

    #[test]
    fn composition_keeps_the_symbols_of_both_maps() {
        let shift = AffineMap::new(1, 1, [AffineExpr::dim(0) + AffineExpr::symbol(0)]);
        let twice = shift.compose(&shift);
        assert_eq!(twice.to_string(), "(d0)[s0, s1] -> (d0 + s1 + s0)");
        assert_eq!(twice.evaluate(&[1, 10, 100]), Some(vec![111]));
    }
}
