//! Inlining: a call is replaced by a copy of its callee's body.

use ir::{Block, InsertionPoint, Key, Module, Op, OpId, Region, Traits};
use rewrite::{Greedy, Hooks, Kind, Pass, Plan, Rewrite, Rewriter, Run, Substitution, symbols};
use rustc_hash::FxHashSet;

use crate::views::{cf, func};

/// Inlining can double a program at each level of calls, so a function stops growing at this many ops.
const MAX_OPS: usize = 1 << 20;
/// Simplifying may turn an indirect call into a direct one, which the next round inlines.
const ROUNDS: usize = 4;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.pattern(Kind::Refactoring, func::Call::NAME, inline_call);
    hooks.pass(Pass {
        name: "inline",
        summary: "Inlines calls, and removes the private functions that are no longer called",
        options: &["default-pipeline", "max-iterations"],
        run: Run::Op(|module, anchor, options| {
            run(module, anchor, options.get("default-pipeline").is_none_or(|it| it == "canonicalize"))
        }),
    });
}

fn run(module: &mut Module, anchor: Key<OpId>, simplifies: bool) {
    for function in callees_first(module.get(anchor)) {
        let body = module.get(function).region(0).key();
        let mut ir = module.take(body.item);
        let mut rewriter = Rewriter::new(module, &mut ir);
        for round in 0..=ROUNDS {
            if simplifies {
                Greedy::PASS.run(&mut rewriter, body.id);
            }
            if round == ROUNDS || !inline_all(&mut rewriter, body.id) {
                break;
            }
        }
        module.put(ir);
    }
    rewrite::remove_unused_symbols(module, anchor, |op| {
        op.has(Traits::FUNCTION) && op.regions().any(|body| !body.is_empty())
    });
}

fn inline_all(rewriter: &mut Rewriter<'_>, body: ir::RegionId) -> bool {
    let calls: Vec<_> = rewriter.get(body).walk().filter(|&op| func::Call::cast(op).is_some()).map(Op::id).collect();
    let mut changed = false;
    // A body of several blocks splits the caller's. Starting at the end, each op moves to a new block only once.
    for call in calls.into_iter().rev() {
        let is_recursive = symbols::callee(rewriter.get(call)).is_some_and(calls_itself);
        if !is_recursive
            && rewriter.ir().live_ops() < MAX_OPS
            && let Some(rewrite) = Rewrite::find(rewriter.get(call), Kind::Refactoring, inline_call)
        {
            rewrite.apply(rewriter);
            changed = true;
        }
    }
    changed
}

fn calls_itself(function: Op<'_>) -> bool {
    function.walk().any(|op| symbols::callee(op) == Some(function))
}

/// The functions with a body, each after those that it calls unless they call it too.
fn callees_first(root: Op<'_>) -> Vec<Key<OpId>> {
    let has_body = |op: &Op<'_>| {
        op.has(Traits::FUNCTION) && op.is_whole() && op.regions().next().is_some_and(|body| !body.is_empty())
    };
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = root.walk().within_item().filter(has_body).map(|function| (function, false)).collect();
    pending.reverse();
    while let Some((function, is_ready)) = pending.pop() {
        if is_ready {
            order.push(function.key());
        } else if seen.insert(function) {
            pending.push((function, true));
            let callees =
                function.walk().filter_map(symbols::callee).filter(|callee| has_body(callee) && root.contains(*callee));
            pending.extend(callees.map(|callee| (callee, false)));
        }
    }
    order
}

fn inline_call<'a>(call: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let callee =
        func::Func::cast(symbols::callee(call)?).filter(|callee| !callee.no_inline() && !callee.contains(call))?;
    let (body, block) = (callee.body(), call.block()?);
    let entry = body.entry().filter(|entry| entry.arguments().types().eq(call.operand_types()))?;
    if func::Call::cast(call)?.no_inline() || !body.walk().all(|op| can_move(op, call)) {
        return None;
    }
    plan.title(format!("Inline {}", call.attr("callee")?));
    let mut copies = Substitution::default();
    if let Some(exit) = body.single_block().and_then(Block::last_op).and_then(func::Return::cast) {
        copies.extend(entry.arguments(), call.operands());
        entry.ops().filter(|&op| op != *exit).for_each(|op| _ = plan.copy_op(op, &mut copies));
        return plan.replace(call, Op::operands(*exit).map(|operand| copies.get(operand)));
    }
    let region = block.region().filter(|region| takes_blocks(*region))?;
    let order = ir::DominatorTree::new(body).reverse_postorder().to_vec();
    let reachable: FxHashSet<_> = order.iter().copied().collect();
    let originals = body.blocks().skip(1).filter(|block| reachable.contains(&block.id()));
    originals.for_each(|block| _ = plan.copy_header(block, region.id(), &mut copies));
    let (rest, results) = plan.block(region.id(), call.result_types());
    plan.move_ops_after(call, rest);
    copies.extend(entry.arguments(), call.operands());
    for original in order.into_iter().map(|id| body.with(id)) {
        plan.insert_at(InsertionPoint::End(if original == entry { block.id() } else { copies.block(original) }));
        for op in original.ops() {
            if func::Return::cast(op).is_some() {
                plan.build(cf::Branch::NAME)
                    .operands(op.operands().map(|it| copies.get(it)))
                    .successors([rest])
                    .create();
            } else {
                plan.copy_op(op, &mut copies);
            }
        }
    }
    // The entry block has no copy, and `rest` makes up for it.
    let (count, after) = (reachable.len(), block.id());
    plan.then(move |rewriter| rewriter.move_last_blocks(count, after));
    plan.replace(call, results)
}

/// Whether an op of the callee means the same, and is still valid, at the call.
fn can_move<'a>(op: Op<'a>, call: Op<'a>) -> bool {
    let is_outermost = op.parent().is_some_and(|parent| parent.has(Traits::FUNCTION));
    let stays_outermost = call.parent().is_some_and(|parent| parent.has(Traits::FUNCTION));
    // An affine op counts on the values of a function's top level being symbols, and a stack slot on its function ending.
    let needs_top_level = op.name().dialect() == "affine" || (is_outermost && op.name().as_str().ends_with(".alloca"));
    let needs_parent = is_outermost
        && func::Return::cast(op).is_none()
        && ods::Defined::def(op).is_some_and(|def| !def.parents().is_empty());
    // Only `func.return` is known to become a branch. Another exit would leave the caller.
    let leaves = is_outermost
        && op.next().is_none()
        && op.successors().len() == 0
        && func::Return::cast(op).is_none()
        && !op.name().as_str().ends_with(".unreachable");
    op.is_whole()
        && !leaves
        && !crate::acc::breaks_nest(op, call)
        && op.name().is_registered()
        && op.operands().all(|operand| !operand.is_placeholder())
        && (stays_outermost || !(needs_parent || needs_top_level))
        && op
            .attrs()
            .iter()
            .all(|(_, attr)| attr.as_symbol_ref().is_none() || op.find_symbol(attr) == call.find_symbol(attr))
}

fn takes_blocks(region: Region<'_>) -> bool {
    region
        .parent()
        .is_some_and(|parent| parent.has(Traits::FUNCTION) || parent.name() == crate::views::scf::ExecuteRegion::NAME)
}
