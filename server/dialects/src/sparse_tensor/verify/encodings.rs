//! The rules of encodings, and what the rules of ops ask of them.

use ir::{AffineMap, AffineOp, Parametric};
use ods::Datum;

use super::*;

const ENCODING: &str = "sparse_tensor.encoding";

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.function("sparse_tensor.sparse_tensor_encoding", |arguments| {
        match arguments[0].as_type().map(encoding_attr) {
            Some(Some(encoding)) if !encoding.is_opaque() => {
                encoding.as_named(ENCODING).map_or(Datum::Absent, |_| Datum::Attr(encoding))
            }
            Some(None) => Datum::Absent,
            _ => Datum::Unknown,
        }
    });
    hooks.function("is_slice", |x| x[0].as_attr().and_then(|attr| attr.as_named(ENCODING)).map(is_slice).into());
    hooks.verify_attr(ENCODING, |encoding| {
        let singletons = levels(encoding).into_iter().filter(|level| level.starts_with("singleton"));
        require(
            singletons.map(|level| level.contains("soa")).all_equal(),
            "expected all singleton lvlTypes stored in the same memory layout (SoA vs AoS).",
        )?;

        require(dims_to_levels(encoding).is_none_or(is_invertible), "failed to infer lvlToDim from dimToLvl")
    });
    hooks.verify_encoding(ENCODING, tensor_type);
}

fn encoding_attr(ty: Type) -> Option<&'static Attr> {
    ty.encoding().or_else(|| ty.as_dialect()?.param("encoding"))
}

/// The encoding of a tensor, storage specifier or iterator.
pub(super) fn encoding(value: Value<'_>) -> Checked<&'static Parametric> {
    encoding_attr(value.ty()).and_then(|attr| attr.as_named(ENCODING)).known()
}

/// The level types, as they are spelled.
pub(super) fn levels(encoding: &Parametric) -> Vec<&str> {
    items_in(encoding, "lvlTypes").iter().filter_map(Attr::as_str).collect()
}

pub(super) fn dims_to_levels(encoding: &Parametric) -> Option<&AffineMap> {
    encoding.param("dimToLvl")?.as_affine_map()
}

pub(super) fn is_slice(encoding: &Parametric) -> bool {
    encoding.param("dimSlices").is_some()
}

pub(super) fn have_same_widths(a: &Parametric, b: &Parametric) -> bool {
    ["posWidth", "crdWidth"].iter().all(|width| a.param(width) == b.param(width))
}

/// The first of the trailing levels whose coordinates share one buffer.
pub(super) fn coo_start(levels: &[&str]) -> Option<usize> {
    let start = levels.iter().rposition(|level| !level.starts_with("singleton"))?;
    (levels[start].contains("compressed") && levels.get(start + 1).is_some_and(|next| !next.contains("soa")))
        .then_some(start)
}

/// The element type of the positions or of the coordinates.
pub(super) fn overhead_type(encoding: &Parametric, width: &str) -> Type {
    encoding.int_param(width).map_or_else(Type::index, |width| Type::int(width as u32))
}

/// Of the square maps without symbols, only permutations and those that cut dimensions into blocks have an inverse.
fn is_invertible(map: &AffineMap) -> bool {
    let has_blocks = map.results().iter().any(|level| level.as_binary(AffineOp::FloorDiv).is_some());
    map.num_symbols() > 0 || map.num_results() != map.num_dims() || map.is_permutation() || has_blocks
}

fn tensor_type(attr: &Attr, ty: Type) -> Checked {
    let Some((encoding, rank)) = attr.as_dialect().zip(ty.rank()) else { return Ok(()) };
    let dims = dims_to_levels(encoding).map_or(rank, AffineMap::num_dims);
    require(rank > 0, "expected non-scalar sparse tensor")?;
    require(dims == rank, format_args!("dimension-rank mismatch between encoding and tensor shape: {dims} != {rank}"))?;
    for (role, value) in [("explicit", encoding.param("explicitVal")), ("implicit", encoding.param("implicitVal"))] {
        let (element, own) = (ty.element_or_self(), value.and_then(Attr::ty).unwrap_or(ty.element_or_self()));
        require(
            own == element,
            format_args!("{role} value type mismatch between encoding and tensor element type: '{own}' != '{element}'"),
        )?;
    }
    let is_zero =
        |value: &Attr| value.as_i64().is_none_or(|x| x == 0) && value.as_float().is_none_or(|x| x.to_f64() == 0.0);
    require(encoding.param("implicitVal").is_none_or(is_zero), "implicit value must be zero")
}
