//! Goes between the generic, the category and the named form of a computation.

use ir::{AffineMap, Attr, DYNAMIC, Name, Op, Type};
use itertools::Itertools;
use ods::Defined;
use rewrite::{Greedy, Hooks, Kind, Pass, Plan, Rewrite, Run, Val, apply_everywhere};

use super::specialize::{Form, category, contraction, named};
use super::{Structured, plan_copying, plan_transpose};
use crate::folding::{enum_attr, require};
use crate::linalg::body::ElementwiseFn;
use crate::linalg::structured::{MEMOIZED_MAPS, maps_attr};
use crate::views::linalg::{Elementwise, Generic};

type Pattern = for<'a> fn(Op<'a>, &mut Plan<'a>) -> Option<()>;

const MORPHS: [(&str, Pattern); 5] = [
    ("named-to-category", |op, plan| {
        ElementwiseFn::of_named_op(op.name().as_str()).and_then(|_| to_category(op, plan))
    }),
    ("generic-to-category", |op, plan| Generic::cast(op).and_then(|_| to_category(op, plan))),
    ("generic-to-named", specialize),
    ("category-to-generic", |op, plan| Elementwise::cast(op).and_then(|_| generalize(op, plan))),
    ("named-to-generic", |op, plan| require(op.name() != Elementwise::NAME).and_then(|()| generalize(op, plan))),
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.pattern(Kind::Refactoring, "LinalgOp", |op, plan| convert(op, plan, named));
    hooks.pattern(Kind::Refactoring, "LinalgOp", to_category);
    hooks.pattern(Kind::Refactoring, Generic::NAME, |op, plan| convert(op, plan, contraction));
    hooks.pattern(Kind::Refactoring, Generic::NAME, unfold_inputs);
    hooks.pattern(Kind::Refactoring, "LinalgOp", generalize);
    hooks.pass(Pass {
        name: "linalg-generalize-named-ops",
        summary: "Writes named and category ops as linalg.generic",
        options: &[],
        run: Run::Regions(|rewriter, root, _| run(rewriter, root, &[generalize])),
    });
    hooks.pass(Pass {
        name: "linalg-specialize-generic-ops",
        summary: "Writes linalg.generic as a named op, after unfolding permuted and broadcast inputs",
        options: &[],
        run: Run::Regions(|rewriter, root, _| run(rewriter, root, &[specialize, unfold_inputs, specialize])),
    });
    hooks.pass(Pass {
        name: "linalg-morph-ops",
        summary: "Goes between the generic, category and named forms of linalg ops",
        options: &[
            "named-to-category",
            "generic-to-category",
            "generic-to-named",
            "category-to-generic",
            "named-to-generic",
        ],
        run: Run::Regions(|rewriter, root, options| {
            let chosen = MORPHS.iter().filter(|(name, _)| options.flag(name)).map(|&(_, pattern)| pattern);
            run(rewriter, root, &chosen.collect_vec());
        }),
    });
}

/// Like every pass that rewrites by patterns, these also fold and remove dead code.
fn run(rewriter: &mut rewrite::Rewriter<'_>, root: ir::RegionId, patterns: &[Pattern]) {
    patterns.iter().for_each(|&pattern| apply_everywhere(rewriter, root, pattern));
    Greedy::PASS.run_with(rewriter, root, Rewrite::fold);
}

fn to_category<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    convert(op, plan, category)
}

/// The pass leaves products with a vector generic, as MLIR does.
fn specialize<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    Generic::cast(op)?;
    convert(op, plan, |generic| {
        named(generic).filter(|form| !["vec", "dot"].iter().any(|part| form.name.contains(part)))
    })
}

fn convert<'a>(op: Op<'a>, plan: &mut Plan<'a>, find: impl Fn(&Structured<'a>) -> Option<Form<'a>>) -> Option<()> {
    let structured = Structured::of(op)?;
    let Form { name, inputs, attrs, body } = find(&structured).filter(|form| op.name() != form.name.as_str())?;
    let kind = attrs.get("kind").and_then(ElementwiseFn::of_attr).map(|function| function.kind);
    let verb = if op.name() == Generic::NAME { "Specialize" } else { "Convert" };
    plan.title(match kind {
        Some(kind) if ods::overlay::NEW_UNARY_KINDS.contains(&kind) => {
            format!("{verb} to {name} ({kind}; needs an MLIR newer than 22)")
        }
        Some(kind) => format!("{verb} to {name} ({kind})"),
        None => format!("{verb} to {name}"),
    });
    // The value that a body fills with may be a constant inside it.
    let inner =
        inputs.iter().filter_map(|input| input.defining_op()).filter(|inner| inner.block() == Some(structured.body));
    inner.for_each(|constant| plan.move_op(constant));
    let new = plan.build(&name).group(inputs).group(structured.outputs).attrs(discardable(op)).attrs(attrs);
    let new = new.results(op.result_types()).regions(1).create();
    let (_, mut values) = plan.block(new.regions[0], body.arguments);
    for step in body.steps {
        let operands = step.operands.iter().map(|&operand| values[operand]).collect_vec();
        values.push(plan.build(step.name).operands(operands).attrs(step.attrs).value(step.ty));
    }
    plan.build("linalg.yield").operand(values[body.yielded]).create();
    plan.replace(op, new.results)
}

fn generalize<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let Structured { inputs, outputs, maps, reductions, .. } =
        Structured::of(op).filter(|_| op.name() != Generic::NAME)?;
    let iterators = reductions.into_iter().map(|reduces| enum_attr("linalg.iterator_type", reduces.into()));
    plan.title("Generalize to linalg.generic");
    let new = (plan.build(Generic::NAME).group(inputs).group(outputs).attrs(discardable(op)))
        .attr("indexing_maps", maps_attr(maps))
        .attr("iterator_types", Attr::array(iterators.collect::<Option<Vec<_>>>()?))
        .results(op.result_types())
        .regions(1)
        .create();
    plan.adopt_regions(op, &new);
    plan.replace(op, new.results)
}

/// The attributes that the user added. A cache of the maps is not among them.
fn discardable(op: Op<'_>) -> Vec<(Name, Attr)> {
    let is_own = |name: Name| op.def().is_some_and(|def| def.is_inherent(name)) || name == MEMOIZED_MAPS;
    op.attrs().iter().filter(|(name, _)| !is_own(*name)).cloned().collect()
}

/// Makes the transposes and broadcasts that the maps of static input tensors imply ops of their own.
fn unfold_inputs<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let generic = Generic::cast(op).and_then(|_| Structured::of(op))?;
    let is_static_tensor = |ty: Type| ty.is_tensor() && ty.static_shape().is_some();
    require(generic.inputs.len() > 1 && generic.is_parallel() && op.operand_types().all(is_static_tensor))?;
    let (input_maps, output_maps) = generic.maps.split_at(generic.inputs.len());
    require(output_maps.iter().all(AffineMap::is_identity) && !input_maps.iter().all(AffineMap::is_identity))?;
    let shape = generic.loop_sizes().filter(|shape| !shape.contains(&DYNAMIC))?;
    for (index, (&input, map)) in generic.inputs.iter().zip(input_maps).enumerate() {
        let (loops, mut value) = (map.dim_positions().filter(|_| map.is_projected_permutation())?, Val::from(input));
        if !loops.is_sorted() {
            value =
                plan_transpose(plan, input, (0..loops.len() as i64).sorted_by_key(|&at| loops[at as usize]).collect())?;
        }
        let added = (0..shape.len()).filter(|dim| !loops.contains(dim)).map(|dim| dim as i64).collect_vec();
        if !added.is_empty() {
            let init = plan.build("tensor.empty").value(input.ty().with_shape(&shape));
            value = plan_copying(plan, "linalg.broadcast", value, init, Some(("dimensions", added))).pop()?;
        }
        plan.set_operand(op, index, value);
    }
    plan.title("Unfold the transposed and broadcast inputs");
    plan.set_attr(op, "indexing_maps", maps_attr(vec![AffineMap::identity(shape.len()); generic.maps.len()]))
}
