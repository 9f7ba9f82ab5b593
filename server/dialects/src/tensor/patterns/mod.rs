//! Simplifications of the `tensor` dialect.

mod pad;
mod slices;

use ir::{DYNAMIC, Op, Type, Value};
use itertools::{Itertools, izip};
use ods::Defined;
use rewrite::{Effects, Hooks, Kind, Plan, Substitution};

use crate::checks::plus;
use crate::folding::regions::is_inside;
use crate::folding::reshapes::{Reshapes, collapsed, groups, output_shape, parts};
use crate::folding::shaped::{
    destinations, is_as_static, make_sizes_static, refined, retype, tied_destination, uncast,
};
use crate::folding::window::set_lists;
use crate::folding::{Build, Match, Mixed, require, statics};
use crate::views::linalg::Softmax;
use crate::views::scf::Forall;
use crate::views::tensor::{
    Bitcast, Cast, CollapseShape, Concat, Dim, Empty, ExpandShape, Extract, Generate, Reshape, Splat,
};

pub(crate) use pad::{crops, padding_value};

pub(crate) fn register(hooks: &mut Hooks) {
    Reshapes { expand: ExpandShape::NAME, collapse: CollapseShape::NAME }.register(hooks);
    hooks.simplify("tensor.bitcast tensor.reshape", skip_inner);
    hooks.simplify(Cast::NAME, merge_casts);
    hooks.simplify(Cast::NAME, cast_of_empty);
    hooks.simplify("tensor.empty tensor.generate", |op, plan| make_sizes_static(plan, op, 0, op.operands()));
    hooks.simplify(Dim::NAME, dim_of_source);
    hooks.simplify(Dim::NAME, dim_of_reshape);
    hooks.simplify(Extract::NAME, extract_of_cast);
    hooks.simplify(Extract::NAME, extract_of_generate);
    hooks.simplify(Extract::NAME, extract_of_index_cast);
    hooks.simplify("tensor.expand_shape tensor.collapse_shape", reshape_of_elements);
    hooks.simplify(ExpandShape::NAME, expand_of_cast);
    hooks.pattern(Kind::Normalization, Concat::NAME, infer_concat);
    hooks.simplify("DestinationStyleOpInterface", absorb_casts);
    slices::register(hooks);
    pad::register(hooks);
}

/// bitcast(bitcast(x)) -> bitcast(x), and the same for reshapes
fn skip_inner<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of(op.name().as_str())?;
    plan.title(if op.name() == Bitcast::NAME { "Merge the casts" } else { "Merge the reshapes" });
    plan.set_operand(op, 0, source)
}

/// cast(cast(x)) -> cast(x), if the type between them asserts nothing of its own
fn merge_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of(Cast::NAME)?;
    let (from, to) = (source.ty(), op.result(0).ty());
    require(
        from.shape().zip(to.shape()).is_none_or(|(a, b)| ir::compatible_shapes(a, b))
            && from.encoding() == to.encoding(),
    )?;
    let known = from.shape().map_or(to, |shape| refined(to, shape));
    require(op.operand(0).ty().is_unranked() || is_as_static(known, op.operand(0).ty()))?;
    plan.title("Merge the casts");
    plan.set_operand(op, 0, source)
}

/// cast(empty(%n)) to a more static type -> empty of that type
fn cast_of_empty<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (empty, ty) = (op.operand(0).made_by(Empty::NAME)?, op.result(0).ty());
    require(is_as_static(ty, op.operand(0).ty()))?;
    let dynamic = op.operand(0).ty().shape()?.iter().zip(ty.shape()?).filter(|(old, _)| **old == DYNAMIC);
    let sizes = empty.operands().zip(dynamic).filter(|(_, (_, new))| **new == DYNAMIC).map(|(size, _)| size);
    plan.build(Empty::NAME).operands(sizes).replace_root()
}

/// A cast, and a result that is tied to a destination, have the sizes of their source.
fn dim_of_source<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let value = op.operand(0);
    let shared = || Forall::cast(value.defining_op()?)?.outputs().nth(value.index());
    let source =
        value.operands_of(Cast::NAME).map(|[source]| source).or_else(|| tied_destination(value)).or_else(shared)?;
    require(source.ty().rank() != Some(0))?;
    plan.title("Ask the source for its size");
    plan.set_operand(op, 0, source)
}

/// dim(reshape(x, shape), i) -> shape[i]
fn dim_of_reshape<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [_, shape] = op.operand(0).operands_of(Reshape::NAME)?;
    // Within an affine op, the size of an outer tensor may serve as a symbol, and an element of one may not.
    require(op.ancestors().all(|outer| outer.name().dialect() != "affine" || is_inside(op.operand(0), outer)))?;
    let size = plan.op(Extract::NAME, [shape, op.operand(1)], shape.ty().element()?);
    let size = plan.cast("arith.index_cast", size, Type::index());
    plan.replace_with(size)
}

fn extract_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of(Cast::NAME)?;
    plan.title("Extract before casting");
    source.ty().is_ranked_tensor().then(|| plan.set_operand(op, 0, source))?
}

/// An element of a generated tensor is its body at that position, if the body has no effects.
fn extract_of_generate<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let generate = op.operand(0).made_by(Generate::NAME).filter(|&generate| Effects::of(generate) == Effects::NONE)?;
    let (body, mut substitution) = (generate.region(0).single_block()?, Substitution::default());
    substitution.extend(body.arguments(), op.operands().skip(1));
    body.ops()
        .filter(|&inner| Some(inner) != body.last_op())
        .for_each(|inner| _ = plan.copy_op(inner, &mut substitution));
    plan.title("Compute the element directly");
    plan.replace_with(substitution.get(body.last_op()?.operands().first()?))
}

/// extract(index_cast(x)) -> index_cast(extract(x))
fn extract_of_index_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let [source] = op.operand(0).operands_of("arith.index_cast")?;
    let element =
        plan.build(Extract::NAME).operand(source).operands(op.operands().skip(1)).value(source.ty().element()?);
    plan.title("Extract before casting");
    plan.build("arith.index_cast").operand(element).replace_root()
}

/// A reshaped splat or list of elements is one of the new shape.
fn reshape_of_elements<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = op.operand(0).made_by(Splat::NAME).or_else(|| op.operand(0).made_by("tensor.from_elements"))?;
    op.operand(0).ty().static_shape().and(op.result(0).ty().static_shape())?;
    plan.build_like(source).operands(source.operands()).replace_root()
}

/// expand(cast(x)) -> cast(expand(x)), with the constant sizes of wholly known groups made static
fn expand_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (source, groups, old) = (uncast(op.operand(0))?, groups(op)?, output_shape(op)?);

    let choose = |(part, &known): (&[Mixed], &i64)| {
        if known == DYNAMIC { part.to_vec() } else { part.iter().map(|size| size.fold(op, 0)).collect() }
    };
    let sizes = parts(&old, &groups).zip(source.ty().shape()?).flat_map(choose).collect_vec();
    let ty = op.result(0).ty().with_shape(&statics(&sizes));
    let operand_type = collapsed(ty, &groups).filter(|_| sizes != old && is_as_static(ty, op.result(0).ty()))?;
    require(ir::compatible_shapes(operand_type.shape()?, source.ty().shape()?))?;
    plan.title("Make the constant sizes static");
    let operand = plan.cast(Cast::NAME, op.operand(0), operand_type);
    set_lists(plan, op, &[operand], [("static_output_shape", &sizes[..])]);
    retype(plan, op.result(0), ty);
    Some(())
}

/// All parts of a concatenation share the sizes that any of them knows.
fn infer_concat<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let axis = Concat::cast(op)?.dim() as usize;
    let shapes = op.operand_types().map(Type::shape).collect::<Option<Vec<_>>>()?;
    let combine = |at: usize| shapes.iter().map(|shape| shape[at]).reduce(if at == axis { plus } else { i64::max });
    let mut shape = (0..shapes.first()?.len()).map(combine).collect::<Option<Vec<_>>>()?;
    let result = refined(op.result(0).ty(), &shape);
    let mut changed = result != op.result(0).ty();
    for (index, part, own) in izip!(0.., op.operands(), shapes) {
        shape[axis] = own[axis];
        if shape != own {
            let cast = plan.cast(Cast::NAME, part, part.ty().with_shape(&shape));
            changed = plan.set_operand(op, index, cast).is_some();
        }
    }
    plan.title("Propagate the static sizes");
    retype(plan, op.result(0), result);
    require(changed)
}

/// A destination-style op takes the more static sources of its cast operands.
fn absorb_casts<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    /// The types of their operands depend on each other, as those of structured ops do. Most have rules of their own.
    const EXEMPT: [&str; 6] = [
        "tensor.insert_slice",
        "tensor.scatter",
        "linalg.pack",
        "linalg.unpack",
        Forall::NAME,
        "bufferization.materialize_in_destination",
    ];
    let source = |value: Value<'a>| uncast(value).filter(|_| value.ty().is_tensor());
    op.operands().find_map(source)?;
    require(!EXEMPT.contains(&op.name().as_str()) && !op.def()?.has_trait("LinalgOp"))?;
    if let Some(softmax) = Softmax::cast(op) {
        let [input, output] = [softmax.input(), softmax.output()].map(|value| source(value).unwrap_or(value).ty());
        require(verify::compatible_shaped(input, output))?;
    }
    plan.title("Use the more static operands");
    for (index, value) in op.operands().enumerate() {
        source(value).and_then(|source| plan.set_operand(op, index, source));
    }
    let inits = op.operands().slice(destinations(op)?).filter(|init| init.ty().is_tensor());
    inits.zip(op.results()).for_each(|(init, result)| retype(plan, result, source(init).unwrap_or(init).ty()));
    Some(())
}
