//! The loops of structured ops: how they index each operand, and which of them reduce.

use ir::{AffineExpr, AffineMap, Attr, Op, Type};
use itertools::Itertools;

use super::body::ElementwiseFn;
use super::named::ACCESSES;
use crate::views::linalg::*;

/// What MLIR's verifier leaves on a named op, and its generic form therefore shows. It overrides strides and dilations.
pub(crate) const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

/// One map for each operand, from the loops to its indices. `None` for an op that is not structured or is malformed.
pub fn indexing_maps(op: Op<'_>) -> Option<Vec<AffineMap>> {
    let name = op.name().as_str();
    let rank_of = |operand: ir::Value<'_>| operand.ty().rank().unwrap_or(0);
    let (first, last) = (op.operands().first()?, op.operands().next_back()?);
    let (rank, count) = (rank_of(last), op.operands().len());
    let without = |rank: usize, dropped: Vec<i64>| {
        AffineMap::projection(rank, (0..rank).filter(|&dim| !dropped.contains(&(dim as i64))))
    };
    let written = |maps: &Attr| maps.as_array()?.iter().map(|map| map.as_affine_map().cloned()).collect::<Option<_>>();
    Some(match name {
        _ if has_written_maps(name) => match op.attr("indexing_maps") {
            Some(maps) => written(maps)?,
            None => default_maps(name)?,
        },
        Broadcast::NAME => vec![without(rank, Broadcast::cast(op)?.dimensions()), AffineMap::identity(rank)],
        Transpose::NAME => {
            let positions: Option<Vec<_>> =
                Transpose::cast(op)?.permutation().into_iter().map(|dim| dim.try_into().ok()).collect();
            vec![AffineMap::projection(rank, positions?).inverse_permutation()?, AffineMap::identity(rank)]
        }
        Reduce::NAME => {
            let (reduce, rank) = (Reduce::cast(op)?, rank_of(first));
            let inits = vec![without(rank, reduce.dimensions()); reduce.inits().len()];
            [vec![AffineMap::identity(rank); reduce.inputs().len()], inits].concat()
        }
        Map::NAME => vec![AffineMap::identity(rank); count],
        FillRng2D::NAME => [vec![AffineMap::projection(2, []); 3], vec![AffineMap::identity(2)]].concat(),
        _ if is_rank_polymorphic(name) => {
            let map = |operand| AffineMap::minor_identity(rank, if rank_of(operand) == 0 { 0 } else { rank });
            op.operands().map(map).collect()
        }
        _ if let Some(maps) = op.attr(MEMOIZED_MAPS) => written(maps)?,
        _ => {
            let factors = |name| op.attr(name).and_then(Attr::to_i64s).unwrap_or_default();
            named_maps(name, &factors("strides"), &factors("dilations"))?
        }
    })
}

/// The `indexing_maps` attribute that holds these maps.
pub(crate) fn maps_attr(maps: impl IntoIterator<Item = AffineMap>) -> Attr {
    Attr::array(maps.into_iter().map(Attr::affine_map))
}

/// What the body of a structured op sees of an operand. A vector, or what has no rank, is one element.
pub(crate) fn payload_type(ty: Type) -> Type {
    if ty.is_vector() || ty.is_unranked() { ty } else { ty.element_or_self() }
}

/// For each loop, whether it is a reduction. `None` as for [`indexing_maps`].
pub fn reduction_loops(op: Op<'_>) -> Option<Vec<bool>> {
    if let Some(generic) = Generic::cast(op) {
        let is_reduction = |kind: &Attr| Some(crate::syntax::enum_keyword(kind)? == "reduction");
        return generic.iterator_types().iter().map(is_reduction).collect();
    }
    let output = default_maps(op.name().as_str()).or_else(|| indexing_maps(op))?.pop()?;
    let is_elementwise = op.name().as_str() == Elementwise::NAME;
    Some((0..output.num_dims()).map(|dim| !is_elementwise && !output.uses_dim(dim)).collect())
}

/// The maps of a named contraction, convolution or pooling, where strides and dilations are 1.
pub fn default_maps(name: &str) -> Option<Vec<AffineMap>> {
    named_maps(name, &[], &[])
}

/// The names of the ops that have [`default_maps`].
pub fn named_reductions() -> impl Iterator<Item = String> {
    ACCESSES.iter().map(|(name, _)| format!("linalg.{name}"))
}

/// Whether the op's maps are its `indexing_maps` attribute.
pub fn has_written_maps(name: &str) -> bool {
    matches!(
        name,
        Generic::NAME | Contract::NAME | Elementwise::NAME | Matmul::NAME | BatchMatmul::NAME | BatchReduceMatmul::NAME
    )
}

/// Whether a named op applies a function to each element, whatever the rank.
pub fn is_rank_polymorphic(name: &str) -> bool {
    matches!(name, Copy::NAME | Fill::NAME) || ElementwiseFn::of_named_op(name).is_some()
}

/// Whether a named op has two scalar zero points after its shaped inputs.
pub fn is_quantized(name: &str) -> bool {
    name.ends_with("_q") || name.starts_with("linalg.quantized_")
}

fn named_maps(name: &str, strides: &[i64], dilations: &[i64]) -> Option<Vec<AffineMap>> {
    let position = ACCESSES.binary_search_by_key(&name.strip_prefix("linalg.")?, |(name, _)| name).ok()?;
    let accesses = ACCESSES[position].1;
    let loops =
        accesses.iter().flat_map(|access| access.chars()).filter_map(|digit| digit.to_digit(10)).max()? as usize + 1;
    let dim = |digit: u8| AffineExpr::dim(usize::from(digit - b'0'));
    let map = |access: &str| {
        let factor = |factors: &[i64], window: usize| factors.get(window).copied().unwrap_or(1);
        let mut windows = 0;
        let index = |index: &str| match *index.as_bytes() {
            [outer, b'+', inner] => {
                windows += 1;
                dim(outer) * factor(strides, windows - 1) + dim(inner) * factor(dilations, windows - 1)
            }
            ref digits => dim(digits[0]),
        };
        AffineMap::new(loops, 0, access.split_whitespace().map(index))
    };
    let mut maps = accesses.into_iter().map(map).collect_vec();
    if is_quantized(name) {
        maps.splice(2..2, vec![AffineMap::projection(loops, []); 2]);
    }
    Some(maps)
}
