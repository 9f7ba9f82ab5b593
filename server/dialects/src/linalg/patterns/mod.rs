//! Rewrites of the `linalg` dialect.

mod casts;
mod fill;
mod forms;
mod relayout;
mod simplify;
mod specialize;

use ir::{AffineMap, Block, Op, Type, Value};
use rewrite::{Plan, Val};

use super::structured::{indexing_maps, reduction_loops};
use crate::folding::shaped::{destinations, size_of};
use crate::folding::{Mixed, dynamics, require, statics};

pub(crate) fn register(hooks: &mut rewrite::Hooks) {
    simplify::register(hooks);
    casts::register(hooks);
    fill::register(hooks);
    relayout::register(hooks);
    forms::register(hooks);
}

/// Any structured op, as the `linalg.generic` that it stands for.
struct Structured<'a> {
    op: Op<'a>,
    inputs: Vec<Value<'a>>,
    outputs: Vec<Value<'a>>,
    /// One for each input, then one for each output.
    maps: Vec<AffineMap>,
    /// For each loop, whether it reduces.
    reductions: Vec<bool>,
    body: Block<'a>,
}

impl<'a> Structured<'a> {
    fn of(op: Op<'a>) -> Option<Structured<'a>> {
        let mut inputs: Vec<_> = op.operands().collect();
        let outputs = inputs.split_off(destinations(op)?.start);
        let (maps, body) = (indexing_maps(op)?, op.regions().next()?.single_block()?);
        let is_whole = maps.len() == op.operands().len()
            && body.arguments().len() == maps.len()
            && body.last_op()?.name() == "linalg.yield";
        is_whole.then_some(Structured { op, inputs, outputs, maps, reductions: reduction_loops(op)?, body })
    }

    fn is_parallel(&self) -> bool {
        !self.reductions.contains(&true)
    }

    fn yielded(&self) -> Vec<Value<'a>> {
        self.body.last_op().into_iter().flat_map(Op::operands).collect()
    }

    /// The size of each loop, where an operand that it indexes directly knows it. `None` if two operands disagree.
    fn loop_sizes(&self) -> Option<Vec<i64>> {
        self.loop_sizes_for(self.op.operand_types())
    }

    /// As [`Structured::loop_sizes`], if the operands had these types. `None` too if an access would leave its operand.
    fn loop_sizes_for(&self, types: impl Iterator<Item = Type> + Clone) -> Option<Vec<i64>> {
        let mut sizes = vec![ir::DYNAMIC; self.reductions.len()];
        for (ty, map) in types.clone().zip(&self.maps) {
            for (index, &size) in map.results().iter().zip(ty.shape().unwrap_or_default()) {
                if let Some(known) = index.as_dim().and_then(|dim| sizes.get_mut(dim)) {
                    require(ir::compatible_dims(size, *known))?;
                    *known = size.max(*known);
                }
            }
        }
        if !sizes.contains(&ir::DYNAMIC) {
            let corners = [vec![0; sizes.len()], sizes.iter().map(|size| size - 1).collect()];
            for (ty, map) in types.zip(&self.maps) {
                for (index, &size) in map.results().iter().zip(ty.shape().unwrap_or_default()) {
                    let is_inside = |at: &Vec<i64>| index.evaluate(at, &[]).is_none_or(|at| (0..size).contains(&at));
                    require(size <= 0 || corners.iter().all(is_inside))?;
                }
            }
        }
        Some(sizes)
    }
}

/// Plans `linalg.fill`, `linalg.transpose` or `linalg.broadcast`, and returns its result, if any.
fn plan_copying(plan: &mut Plan<'_>, name: &str, input: Val, init: Val, list: Option<(&str, Vec<i64>)>) -> Vec<Val> {
    let attrs = list.map(|(name, values)| (name.into(), ir::Attr::int_array(64, values)));
    let result = Some(init.ty).filter(|ty| ty.is_tensor());
    let new = plan.build(name).operand(input).operand(init).attrs(attrs).results(result).regions(1).create();
    let (_, arguments) = plan.block(new.regions[0], [input.ty.element_or_self(), init.ty.element_or_self()]);
    plan.build("linalg.yield").operand(arguments[0]).create();
    plan.insert_at(ir::InsertionPoint::After(new.id));
    new.results
}

/// Plans a transpose of `input` into a new `tensor.empty`.
fn plan_transpose(plan: &mut Plan<'_>, input: Value<'_>, permutation: Vec<i64>) -> Option<Val> {
    let sizes = (0..permutation.len()).map(|dimension| size_of(plan, input, dimension)).collect::<Option<Vec<_>>>()?;
    let sizes: Vec<Mixed> = permutation.iter().map(|&from| sizes.get(from as usize).copied()).collect::<Option<_>>()?;
    let init = plan.build("tensor.empty").operands(dynamics(&sizes)).value(input.ty().with_shape(&statics(&sizes)));
    plan_copying(plan, "linalg.transpose", input.into(), init, Some(("permutation", permutation))).pop()
}
