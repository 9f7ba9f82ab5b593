//! Shape inference and constant folding as passes, and the action that refines one op's result types.

use ir::{Op, OpId, RegionId, Type, Use, ValueId};
use ods::Defined;
use rewrite::{Greedy, Hooks, Kind, Pass, Plan, Rewrite, Rewriter, Run};

use super::shapes::{common, result_shape};
use crate::folding::{
    require,
    shaped::{refined, retype_for},
};
use crate::views::tosa::{If, While};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.pattern(Kind::Refactoring, "TosaOp", refine_results);
    hooks.pass(Pass {
        name: "tosa-infer-shapes",
        summary: "Propagates shapes through tosa ops, with casts where other ops need the old types",
        options: &[],
        run: Run::Regions(|rewriter, root, _| infer_shapes(rewriter, root)),
    });
    hooks.pass(Pass {
        name: "tosa-layerwise-constant-fold",
        summary: "Evaluates ops whose operands are constant tensors",
        options: &[],
        run: Run::Regions(|rewriter, root, _| {
            Greedy::PASS.run_with(rewriter, root, Rewrite::fold);
        }),
    });
}

/// The type `written` of a result of `op`, made as exact as the operands allow.
pub fn implied_type(op: Op<'_>, written: Type) -> Option<Type> {
    (op.name().dialect() == "tosa").then(|| Some(refined(written, &result_shape(op)?)))?
}

fn refine_results<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let shape = writable_shape(op)?;
    let vague: Vec<_> = op.results().filter(|result| refined(result.ty(), &shape) != result.ty()).collect();
    plan.title(format!("Refine the result type to {}", refined(vague.first()?.ty(), &shape)));
    for result in vague {
        // The arguments of a user's regions keep their types, and its syntax derives those from its operands.
        let needs_cast = |at: &Use<'a>| !adapts(at.user) || at.user.regions().len() > 0;
        retype_for(plan, result, [refined(result.ty(), &shape), result.ty()], needs_cast);
    }
    Some(())
}

/// No `tosa` type may have a size of zero.
fn writable_shape(op: Op<'_>) -> Option<Vec<i64>> {
    result_shape(op).filter(|shape| !shape.contains(&0))
}

/// Whether an op stays valid when an operand's type gets more exact.
fn adapts(user: Op<'_>) -> bool {
    let infers = user.def().is_some_and(|def| def.infers_results() && !user.result_types().any(Type::is_shaped));
    user.is_whole() && (user.name().dialect() == "tosa" || infers)
}

fn infer_shapes(rewriter: &mut Rewriter<'_>, root: RegionId) {
    let mut inference = Inference { rewriter, changes: Vec::new(), loops: 0 };
    inference.region(root);
    for (value, old) in inference.changes {
        let value = rewriter.get(value);
        let Some(anchor) = value.defining_op().or_else(|| value.block()?.first_op()) else { continue };
        let mut plan = Plan::new(anchor);
        retype_for(&mut plan, value, [value.ty(), old], |at| !adapts(at.user));
        Rewrite::apply(plan.finish(Kind::Refactoring), rewriter);
    }
}

struct Inference<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    /// Each refined value with its old type.
    changes: Vec<(ValueId, Type)>,
    loops: usize,
}

/// Each level of loops multiplies the work, so deeper ones keep their types.
const MAX_LOOP_DEPTH: usize = 6;

impl Inference<'_, '_> {
    fn region(&mut self, region: RegionId) {
        for op in self.rewriter.get(region).ops().map(Op::id).collect::<Vec<_>>() {
            self.op(op);
        }
    }

    fn op(&mut self, id: OpId) -> Option<()> {
        let op = self.rewriter.get(id);
        require(op.name().dialect() == "tosa" && op.is_whole())?;
        let (results, regions) = (op.results().ids(), self.rewriter.ir().regions(id).to_vec());
        let inputs: Vec<_> = op.operand_types().collect();
        let types = if If::cast(op).is_some() {
            let yields: Vec<_> =
                regions.iter().map(|&region| self.enter(region, inputs.get(1..)?)).collect::<Option<_>>()?;
            yields.into_iter().reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| common(a, b)).collect())?
        } else if While::cast(op).is_some() {
            let carried = self.loop_invariant_types(regions[1], inputs)?;
            regions.iter().for_each(|&region| _ = self.enter(region, &carried));
            carried
        } else {
            let shape = writable_shape(op)?;
            op.result_types().map(|ty| refined(ty, &shape)).collect()
        };
        self.refine(&results, &types);
        Some(())
    }

    /// The most precise types that hold in every iteration.
    fn loop_invariant_types(&mut self, body: RegionId, mut carried: Vec<Type>) -> Option<Vec<Type>> {
        while self.loops < MAX_LOOP_DEPTH {
            let mark = self.changes.len();
            self.loops += 1;
            let yielded = self.enter(body, &carried);
            self.loops -= 1;
            self.changes.drain(mark..).for_each(|(value, old)| self.rewriter.set_type(value, old));
            let next: Vec<_> = carried.iter().zip(yielded?).map(|(&a, b)| common(a, b)).collect();
            if next == carried {
                return Some(carried);
            }
            carried = next;
        }
        None
    }

    /// Infers within a region whose arguments have these types, and returns the types that it yields.
    fn enter(&mut self, region: RegionId, arguments: &[Type]) -> Option<Vec<Type>> {
        let block = self.rewriter.get(region).single_block()?.id();
        self.refine(&self.rewriter.get(block).arguments().ids(), arguments);
        self.region(region);
        Some(self.rewriter.get(block).last_op()?.operand_types().collect())
    }

    fn refine(&mut self, values: &[ValueId], types: &[Type]) {
        for (&value, known) in values.iter().zip(types) {
            let old = self.rewriter.ir().ty(value);
            if let Some(new) = known.shape().map(|shape| refined(old, shape)).filter(|&new| new != old) {
                self.changes.push((value, old));
                self.rewriter.set_type(value, new);
            }
        }
    }
}
