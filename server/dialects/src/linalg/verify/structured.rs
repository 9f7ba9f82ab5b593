//! What holds for every structured op: its maps, shapes and body fit its operands.

use ir::AffineMap;

use super::*;
use crate::linalg::structured::indexing_maps;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.with_trait(Stage::Regions, "LinalgOp", |op, _| if ods::is_well_formed(op) { structured(op) } else { Ok(()) });
    hooks.interface(Stage::Op, "FillOpInterface", &[Fill::NAME], fill);
    hooks.with_trait(Stage::Op, "ConvolutionOpInterface", |op, _| {
        if ods::is_well_formed(op) { convolution(op) } else { Ok(()) }
    });
    let others = [Softmax::NAME, Pack::NAME, UnPack::NAME];
    let transforms = [WinogradFilterTransform::NAME, WinogradInputTransform::NAME, WinogradOutputTransform::NAME];
    destinations(hooks, &[others, transforms].concat(), 1);
}

/// The maps can only be wrong through a factor of zero, or if the text gives them.
fn convolution(op: Op<'_>) -> Checked {
    let has_operands = ods::operand_range(op, 0).len() >= 2 && ods::operand_range(op, 1).len() == 1;
    ensure!(has_operands, op.plain(), "expected op with 2 inputs and 1 output");
    if !op.attrs().contains(MEMOIZED_MAPS) {
        let has_zero = |name| op.attr(name).and_then(Attr::to_i64s).is_some_and(|factors| factors.contains(&0));
        ensure!(
            !has_zero("strides") && !has_zero("dilations"),
            op.plain(),
            "unexpected loop dimension for convolution op"
        );
        return Ok(());
    }
    let maps = indexing_maps(op).known()?;
    let (input, others) = maps.split_first().known()?;
    let is_window = |index: &ir::AffineExpr| index.as_dim().is_some() || index.as_binary(ir::AffineOp::Add).is_some();
    ensure!(input.results().iter().all(is_window), op.plain(), "unexpected input index map for convolutions");
    let are_projections = others.iter().all(AffineMap::is_projected_permutation);
    ensure!(are_projections, op.plain(), "expected output/filter indexing maps to be projected permutations");
    Ok(())
}

pub(super) fn fill(op: Op<'_>) -> Checked {
    let (Ok(value), Ok(output)) = (ods::operand_group(op, 0).exactly_one(), ods::operand_group(op, 1).exactly_one())
    else {
        fail!(op.plain(), "expected op with 1 input and 1 output");
    };
    let (ty, wanted) = (value.ty(), element(output));
    ensure!(ty == payload_type(ty), op.plain().on_operand(0), "expected op with scalar input");
    ensure!(
        ty == wanted,
        op.on_operand(0),
        "expected fill value type ('{ty}') to match output element type ('{wanted}')"
    );
    Ok(())
}

fn operand_shape(ty: Type) -> &'static [i64] {
    ty.shape().filter(|_| !ty.is_vector()).unwrap_or_default()
}

fn structured(op: Op<'_>) -> Checked {
    destination(op, 1)?;
    let maps = indexing_maps(op).filter(|_| !op.operand_types().any(Type::is_opaque)).known()?;
    shapes(op, &maps)?;
    let is_mixed = op.operand_types().any(Type::is_tensor) && op.operand_types().any(Type::is_memref);
    ensure!(!is_mixed, op, "expected to have pure tensor or buffer semantics");
    let loops =
        Generic::cast(op).map_or_else(|| maps.first().map_or(0, AffineMap::num_dims), |op| op.iterator_types().len());
    if let Some(index) = maps.iter().position(|map| map.num_dims() != loops) {
        fail!(
            op.on_attr("indexing_maps"),
            "expected indexing_map #{index} to have {loops} dim(s) to match the number of loops"
        );
    }
    ensure!(op.region(0).single_block().is_some(), op, "expects to have 1 region with 1 block");
    let arguments = arguments(op.region(0))?;
    ensure!(
        arguments.len() == op.operands().len(),
        op,
        "expected as many non-induction variable region arguments as the number of input/output operands"
    );
    if let Some((index, found, wanted)) = calls::first_mismatch(arguments.types(), op.operand_types().map(payload_type))
    {
        fail!(
            op.on_operand(index),
            "expected type of bb argument #{index} ('{found}') to match element or self type of the corresponding operand ('{wanted}')"
        );
    }
    Ok(())
}

/// The first operand dimension that a loop indexes on its own gives the loop's range. All others must agree with that.
fn shapes(op: Op<'_>, maps: &[AffineMap]) -> Checked {
    let (count, operands, site) = (maps.len(), op.operands().len(), || op.on_attr("indexing_maps"));
    ensure!(
        count == operands,
        site(),
        "expected the number of indexing_map ({count}) to be equal to the number of input/output operands ({operands})"
    );
    let accesses = || maps.iter().zip(op.operand_types().map(operand_shape)).enumerate();
    let loops = maps.iter().map(AffineMap::num_dims).max().known()?;
    let mut ranges = smallvec::SmallVec::<[_; 8]>::from_elem(None, loops);
    for (index, (map, shape)) in accesses() {
        ensure!(map.num_symbols() == 0, site(), "unexpected symbols in indexing_map #{index}");
        let (rank, results) = (shape.len(), map.num_results());
        ensure!(
            rank == results,
            op.on_operand(index),
            "expected operand #{index} rank ({rank}) to match the result rank of indexing_map ({results})"
        );
        for (dim, &size) in map.results().iter().zip(shape).filter_map(|(index, size)| Some((index.as_dim()?, size))) {
            ranges[dim].get_or_insert(size);
        }
    }
    if ranges.contains(&None) {
        let all = AffineMap::new(loops, 0, maps.iter().flat_map(AffineMap::results).cloned());
        fail!(site(), "invalid indexing maps are non-invertible: ({all})");
    }
    if ranges.contains(&Some(DYNAMIC)) {
        return Ok(());
    }
    let last: smallvec::SmallVec<[_; 8]> = ranges.iter().flatten().map(|range| range - 1).collect();
    let first = smallvec::SmallVec::<[_; 8]>::from_elem(0, loops);
    for (operand, (map, shape)) in accesses() {
        for (dim, (index, &size)) in map.results().iter().zip(shape).enumerate().filter(|(_, (_, size))| **size > 0) {
            let (start, end) = index.evaluate(&first, &[]).zip(index.evaluate(&last, &[])).known()?;
            ensure!(start.min(end) >= 0, site(), "unexpected result less than 0 at expression #{dim} in {map}");
            let needed = start.max(end).saturating_add(1);
            let is_plain = index.as_dim().is_some();
            ensure!(
                needed == size || (needed < size && !is_plain),
                op.on_operand(operand),
                "inferred input/output operand #{operand} has shape's dimension #{dim} to be {}{needed}, but found {size}",
                if is_plain { "" } else { "greater than or equal to " }
            );
        }
    }
    Ok(())
}
