//! Contractions and outer products.

use ir::AffineMap;

use super::*;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op::<Contraction>(contraction);
    hooks.op::<OuterProduct>(outer_product);
}

/// The range of each loop of a contraction, as its two inputs give it.
pub(super) fn loop_ranges(op: Contraction<'_>) -> Option<Vec<Option<Dim>>> {
    let mut ranges = vec![None; op.iterator_types().len()];
    for (map, ty) in op.indexing_maps().iter().zip([op.lhs().ty(), op.rhs().ty()]) {
        for (index, dim) in map.as_affine_map()?.results().iter().zip(dims(ty)) {
            ranges.get_mut(index.as_dim()?)?.get_or_insert(dim);
        }
    }
    Some(ranges)
}

fn contraction(op: Contraction<'_>) -> Checked {
    let (lhs, rhs, acc, result) = (op.lhs().ty(), op.rhs().ty(), op.acc().ty(), op.result(0).ty());
    ensure!(
        !element(op.lhs()).is_integer() || element(op.lhs()).is_signless_integer(),
        op,
        "only supports signless integer types"
    );
    let (loops, site) = (op.iterator_types().len(), || op.on_attr("indexing_maps"));
    ensure!(op.indexing_maps().len() == 3, site(), "expected an indexing map for each vector operand");
    let maps: Vec<&AffineMap> = op.indexing_maps().iter().map(Attr::as_affine_map).collect::<Option<_>>().known()?;
    for (index, (map, ty)) in maps.iter().zip([lhs, rhs, acc]).enumerate() {
        let rank = dims(ty).len();
        ensure!(map.num_symbols() == 0, site(), "expected indexing map {index} to have no symbols");
        ensure!(map.num_dims() == loops, site(), "expected indexing map {index} to have {loops} number of inputs");
        ensure!(map.num_results() == rank, site(), "expected indexing map {index} to have {rank} number of outputs");
        ensure!(
            map.is_projected_permutation(),
            site(),
            "expected indexing map {index} to be a projected permutation of its inputs"
        );
    }
    // The loops that both inputs use, with the size that each gives them.
    let size = |operand: usize, ty: Type, at| {
        Some(ty.shape()?[maps[operand].results().iter().position(|x| x.as_dim() == Some(at))?])
    };
    let shared = |kind| {
        let of_kind = op.iterator_types().iter().positions(move |own| IteratorType::of(own) == Some(kind));
        of_kind.filter_map(|at| size(0, lhs, at).zip(size(1, rhs, at)))
    };
    ensure!(shared(IteratorType::Reduction).count() > 0, op, "expected at least one contracting dimension pair");
    ensure!(shared(IteratorType::Reduction).all(|(a, b)| a == b), op, "invalid contracting dimension map");
    ensure!(shared(IteratorType::Parallel).all(|(a, b)| a == b), op, "invalid batch dimension map");
    if dims(lhs).len() + dims(rhs).len() == 2 * shared(IteratorType::Reduction).count() {
        ensure!(!acc.is_vector() && !result.is_vector(), op.on_result(0), "invalid accumulator/result vector shape");
    } else {
        ensure!(acc.is_vector() && result.is_vector(), op.on_result(0), "invalid accumulator/result vector shape");
        let Some(ranges) = loop_ranges(op).known()?.into_iter().collect::<Option<Vec<_>>>() else {
            fail!(op, "expected all dimensions to be either a LHS or a RHS dimension");
        };
        let sizes = maps[2].dim_positions().known()?.into_iter().map(|at| ranges[at].0).collect_vec();
        let wanted = result.with_shape(&sizes);
        ensure!(
            result == wanted && acc == wanted,
            op.on_result(0),
            "invalid accumulator/result vector shape, expected: '{wanted}'"
        );
    }
    has_kind(*op)?;
    let combined = if result.is_vector() { result.element_or_self() } else { result };
    ensure!(can_combine(op.kind(), combined), op, "unsupported contraction type");
    Ok(())
}

fn outer_product(op: OuterProduct<'_>) -> Checked {
    let (lhs, rhs, result) = (op.lhs().ty(), op.rhs().ty(), op.result(0).ty());
    let (&[rows], sizes) = (shape(op.lhs())?, shape(op.result(0))?) else {
        fail!(op.on_operand(0), "expected 1-d vector for operand #1");
    };
    ensure!(!rhs.is_vector() || rhs.rank() == Some(1), op.on_operand(1), "expected 1-d vector for operand #2");
    let rank = 1 + dims(rhs).len();
    ensure!(sizes.len() == rank, op.on_result(0), "expected {rank}-d vector result");
    ensure!(sizes[0] == rows, op.on_operand(0), "expected #1 operand dim to match result dim #1");
    if let Some((columns, is_scalable)) = dims(rhs).next() {
        ensure!(sizes[1] == columns, op.on_operand(1), "expected #2 operand dim to match result dim #2");
        ensure!(is_scalable || !lhs.is_scalable(), op, "expected either both or only #2 operand dim to be scalable");
    }
    ensure!(
        op.acc().is_none_or(|acc| acc.ty() == result),
        op.on_operand(2),
        "expected operand #3 of same type as result type"
    );
    has_kind(*op)?;
    ensure!(can_combine(op.kind(), result.element_or_self()), op, "unsupported outerproduct type");
    Ok(())
}

/// The custom syntax drops a kind of the wrong class, and its default too.
fn has_kind(op: Op<'_>) -> Checked {
    ensure!(
        op.attrs().contains("kind"),
        op,
        "expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')"
    );
    Ok(())
}
