//! The rules of the `affine` ops.

pub(crate) mod identifiers;

use identifiers::{Role, can_play, must_be_dimension};
use ir::AffineMap;

use crate::{
    checks::{loops::*, *},
    memref::verify::is_float_kind,
    views::{affine::*, arith::AtomicRMWKind},
};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op::<AffineApply>(apply);
    hooks.ops(&[AffineMin::NAME, AffineMax::NAME], |op| {
        let map = map_with_operands(op)?;
        ensure!(map.num_results() > 0, op.on_attr("map"), "affine map expect at least one result");
        Ok(())
    });
    hooks.interface(Stage::Regions, "LoopLikeOpInterface", &[AffineFor::NAME], |op| {
        // A body without an induction variable is reported as such.
        arguments(op.region(0))?.first().known()?;
        Carried::by_counted_loop(op, AffineFor::cast(op).known()?.inits())?.check(op)
    });
    hooks.regions::<AffineFor>(for_loop);
    hooks.op::<AffineIf>(|op| {
        let set = op.condition();
        let is_matched = op.operands().len() == set.num_inputs();
        ensure!(is_matched, op, "operand count and condition integer set dimension and symbol count must match");
        identifiers::check(*op, op.operands(), set.num_dims())
    });
    hooks.op::<AffineParallel>(parallel);
    hooks.op::<AffineYield>(yielded);
    hooks.op::<AffineLoad>(|op| {
        ensure!(
            op.result().ty() == element(op.memref()),
            op.on_result(0),
            "result type must match element type of memref"
        );
        subscripts(*op, op.map(), op.memref(), op.indices())
    });
    hooks.op::<AffineStore>(|op| {
        let fits = op.value().ty() == element(op.memref());
        ensure!(fits, op.on_operand(0), "value to store must have the same type as memref element type");
        subscripts(*op, op.map(), op.memref(), op.indices())
    });
    hooks.op::<AffineVectorLoad>(|op| vector_access(*op, op.map(), op.memref(), op.indices(), op.result()));
    hooks.op::<AffineVectorStore>(|op| vector_access(*op, op.map(), op.memref(), op.indices(), op.value()));
    hooks.op::<AffinePrefetch>(|op| {
        ensure!(
            op.map().num_results() == rank(op.memref())?,
            op,
            "affine.prefetch affine map num results must equal memref rank"
        );
        ensure!(op.map().num_inputs() == op.indices().len(), op, "too few operands");
        op.indices().try_for_each(|index| transfer_index(*op, index, "index", "prefetch"))
    });
    hooks.ops(&["affine.dma_start"], dma_start);
    hooks.ops(&["affine.dma_wait"], |op| {
        ensure!(
            op.operands().first().known()?.ty().is_ranked_memref(),
            op.on_operand(0),
            "expected DMA tag to be of memref type"
        );
        op.operands()
            .slice(1..1 + map_inputs(op, "tag_map")?)
            .try_for_each(|index| transfer_index(op, index, "index", "dma_wait"))
    });
    hooks.op::<AffineDelinearizeIndex>(|op| {
        let (basis, count) = (op.static_basis(), op.multi_index().len());
        ensure!(
            count == basis.len() || count == basis.len() + 1,
            op,
            "should return an index for each basis element and up to one extra index"
        );
        mixed_basis(*op, &basis, &op.dynamic_basis())?;
        ensure!(
            basis.iter().all(|&size| size > 0 || size == DYNAMIC),
            op,
            "no basis element may be statically non-positive"
        );
        Ok(())
    });
    hooks.op::<AffineLinearizeIndex>(|op| {
        let (basis, count) = (op.static_basis(), op.multi_index().len());
        ensure!(
            count == basis.len() || count == basis.len() + 1,
            op,
            "should be passed a basis element for each index except possibly the first"
        );
        mixed_basis(*op, &basis, &op.dynamic_basis())
    });
}

pub(crate) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.region_edges(&[AffineIf::NAME], alternative_edges);
    hooks.region_edges(&[AffineFor::NAME], |op| counted_loop_edges(op, AffineFor::cast(op)?.inits()));
}

fn map_inputs(op: Op<'_>, name: &str) -> Checked<usize> {
    op.attr(name).and_then(Attr::as_affine_map).map(AffineMap::num_inputs).known()
}

fn map_with_operands(op: Op<'_>) -> Checked<&AffineMap> {
    let map = op.attr("map").and_then(Attr::as_affine_map).known()?;
    ensure!(
        op.operands().len() == map.num_inputs(),
        op,
        "operand count and affine map dimension and symbol count must match"
    );
    Ok(map)
}

fn apply(op: AffineApply<'_>) -> Checked {
    let map = map_with_operands(*op)?;
    ensure!(map.num_results() == 1, op.on_attr("map"), "mapping must produce one value");
    for value in op.map_operands().skip(map.num_dims()) {
        let varies = must_be_dimension(*op, value);
        ensure!(!varies, op.plain().on_value(value), "dimensional operand cannot be used as a symbol");
    }
    Ok(())
}

fn for_loop(op: AffineFor<'_>) -> Checked {
    let has_index = arguments(op.region())?.first().is_some_and(|index| index.ty().is_index());
    ensure!(has_index, op, "expected body to have a single index argument for the induction variable");
    let bounds = [
        ("lower", op.lower_bound_map(), op.lower_bound_operands()),
        ("upper", op.upper_bound_map(), op.upper_bound_operands()),
    ];
    for (_, map, operands) in bounds.iter().filter(|(_, map, _)| map.num_inputs() > 0) {
        identifiers::check(*op, operands.clone(), map.num_dims())?;
    }
    for (name, map, _) in bounds {
        ensure!(map.num_results() > 0, op, "expected {name} bound map to have at least one result");
    }
    Ok(())
}

fn parallel(op: AffineParallel<'_>) -> Checked {
    let (lower, upper) = (op.lower_bounds_groups().to_i64s().known()?, op.upper_bounds_groups().to_i64s().known()?);
    let (indices, steps) = (arguments(op.region())?.len(), op.steps().len());
    ensure!(
        [indices, lower.len(), upper.len()] == [steps; 3],
        op,
        "the number of region arguments ({indices}) and the number of map groups for lower ({}) and upper bound ({}), and \
         the number of steps ({steps}) must all match",
        lower.len(),
        upper.len()
    );
    for (name, groups, map) in [("lower", lower, op.lower_bounds_map()), ("upper", upper, op.upper_bounds_map())] {
        ensure!(!groups.contains(&0), op, "expected {name} bound map to have at least one result");
        let count = groups.into_iter().fold(0, plus);
        ensure!(count == map.num_results() as i64, op, "expected {name} bounds map to have {count} results");
    }
    ensure!(op.reductions().len() == op.results().len(), op, "a reduction must be specified for each output");
    for (reduction, ty) in op.reductions().iter().zip(op.result_types()) {
        let Some(kind) = AtomicRMWKind::of(reduction) else { fail!(op, "invalid reduction attribute") };
        let fits = match (kind, is_float_kind(kind)) {
            (AtomicRMWKind::Maxs | AtomicRMWKind::Mins, _) => ty.signedness() == Some(ir::Signedness::Signed),
            (AtomicRMWKind::Maxu | AtomicRMWKind::Minu, _) => ty.is_unsigned_integer(),
            (_, is_float) => is_float.is_none_or(|is_float| if is_float { ty.is_float() } else { ty.is_integer() }),
        };
        ensure!(fits, op, "result type cannot match reduction attribute");
    }
    let split = op.lower_bounds_map().num_inputs();
    identifiers::check(*op, op.map_operands().slice(0..split), op.lower_bounds_map().num_dims())?;
    identifiers::check(*op, op.map_operands().slice(split..usize::MAX), op.upper_bounds_map().num_dims())
}

fn yielded(op: AffineYield<'_>) -> Checked {
    let parent = parent(*op)?;
    let is_affine = matches!(parent.name().as_str(), AffineFor::NAME | AffineIf::NAME | AffineParallel::NAME);
    ensure!(is_affine, op, "only terminates affine.if/for/parallel regions");
    ensure!(
        parent.results().len() == op.operands().len(),
        op,
        "parent of yield must have same number of results as the yield operands"
    );
    if let Some((index, ..)) = calls::first_mismatch(op.operand_types(), parent.result_types()) {
        fail!(op.on_operand(index), "types mismatch between yield op and its parent");
    }
    Ok(())
}

fn subscripts<'a>(op: Op<'a>, map: &AffineMap, memref: Value<'a>, indices: Values<'a>) -> Checked {
    ensure!(map.num_results() == rank(memref)?, op.on_value(memref), "affine map num results must equal memref rank");
    ensure!(map.num_inputs() == indices.len(), op, "expects as many subscripts as affine map inputs");
    identifiers::check(op, indices, map.num_dims())
}

fn vector_access<'a>(
    op: Op<'a>,
    map: &AffineMap,
    memref: Value<'a>,
    indices: Values<'a>,
    vector: Value<'a>,
) -> Checked {
    subscripts(op, map, memref, indices)?;
    ensure!(
        element(memref) == element(vector),
        op.on_value(vector),
        "requires memref and vector types of the same elemental type"
    );
    Ok(())
}

fn transfer_index<'a>(op: Op<'a>, index: Value<'a>, noun: &str, user: &str) -> Checked {
    ensure!(index.ty().is_index(), op.on_value(index), "{noun} to {user} must have 'index' type");
    let is_valid = can_play(op, index, Role::Dimension) != Some(false);
    ensure!(is_valid, op.on_value(index), "{noun} must be a valid dimension or symbol identifier");
    Ok(())
}

/// The operands are three memrefs, each with the inputs of its map, then a count and perhaps two strides.
fn dma_start(op: Op<'_>) -> Checked {
    let (mut next, mut lists) = (0, Vec::new());
    for (noun, short) in [("source", "src"), ("destination", "dst"), ("tag", "tag")] {
        let is_memref = op.operands().nth(next).is_some_and(|value| value.ty().is_ranked_memref());
        ensure!(is_memref, op, "expected DMA {noun} to be of memref type");
        let end = next + 1 + map_inputs(op, &format!("{short}_map"))?;
        lists.push((format!("{short} index"), op.operands().slice(next + 1..end)));
        next = end;
    }
    ensure!([next + 1, next + 3].contains(&op.operands().len()), op, "incorrect number of operands");
    lists
        .into_iter()
        .try_for_each(|(noun, mut indices)| indices.try_for_each(|index| transfer_index(op, index, &noun, "dma_start")))
}

fn mixed_basis(op: Op<'_>, basis: &[i64], dynamic: &Values<'_>) -> Checked {
    ensure!(
        dynamic_count(basis) == dynamic.len(),
        op,
        "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry) -- this can \
         only happen due to an incorrect fold/rewrite"
    );
    Ok(())
}
