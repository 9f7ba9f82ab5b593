//! Recognizes the named op that a structured op is.
//!
//! Each candidate's implied maps and body are built and compared with the real ones, so a match is always exact.

use ir::{AffineExpr, AffineMap, AffineOp, Attr, Attrs, Dense, Int, Op, Traits, Type, Value};
use itertools::{Itertools, iproduct};
use ods::{Defined, Registry};
use rustc_hash::FxHashSet;

use super::Structured;
use crate::folding::regions::is_inside;
use crate::folding::{enum_attr, require};
use crate::linalg::body::{Body, ElementwiseFn};
use crate::linalg::structured::{default_maps, has_written_maps, is_quantized, maps_attr, named_reductions};
use crate::views::linalg::{BatchReduceMatmul, Broadcast, Contract, Copy, Elementwise, Fill, Transpose, TypeFn};

/// An op that computes the same as a structured op, into the same output.
pub(super) struct Form<'a> {
    pub name: String,
    pub inputs: Vec<Value<'a>>,
    pub attrs: Attrs,
    pub body: Body,
}

/// The named op, if there is one.
pub(super) fn named<'a>(op: &Structured<'a>) -> Option<Form<'a>> {
    let output = op.maps.last().filter(|_| op.outputs.len() == 1)?;
    if !op.is_parallel() {
        return named_reductions().find_map(|name| reduction(op, &name));
    }
    require(output.is_permutation())?;
    let elementwise = || {
        require(op.maps.iter().all_equal())?;
        let named = ElementwiseFn::ALL.iter().filter_map(|function| Some((function.named_op?, function.arity)));
        let mut candidates = named.flat_map(|(name, arity)| selections(op, arity).map(move |order| (name, order)));
        candidates.find_map(|(name, order)| compare(op, name, Attrs::new(), &order))
    };
    fill(op).or_else(|| movement(op)).or_else(elementwise)
}

/// The `linalg.elementwise`, if there is one.
pub(super) fn category<'a>(op: &Structured<'a>) -> Option<Form<'a>> {
    let output =
        op.maps.last().filter(|output| op.outputs.len() == 1 && op.is_parallel() && output.is_permutation())?;
    require(op.maps.iter().all(AffineMap::is_projected_permutation))?;
    let kinds = Registry::builtin().attr_def("linalg.elementwise_kind")?.wrapped_enum()?;
    ElementwiseFn::ALL.iter().find_map(|function| {
        let kind = enum_attr("linalg.elementwise_kind", kinds.case_value(function.kind)? as i64)?;
        selections(op, function.arity).find_map(|order| {
            let maps = order.iter().map(|&input| &op.maps[input]).chain([output]).cloned();
            compare(
                op,
                Elementwise::NAME,
                Attrs::from_iter([("kind", kind.clone()), ("indexing_maps", maps_attr(maps))]),
                &order,
            )
        })
    })
}

/// The `linalg.contract`, if there is one.
pub(super) fn contraction<'a>(op: &Structured<'a>) -> Option<Form<'a>> {
    let [lhs, rhs, output] = &op.maps[..] else { return None };
    let fits = |(dim, &reduces): (usize, &bool)| match [lhs, rhs, output].map(|map| map.uses_dim(dim)) {
        [true, true, false] => reduces,
        [left, right, true] => !reduces && (left || right),
        _ => false,
    };
    require(op.outputs.len() == 1 && !op.is_parallel() && op.reductions.iter().enumerate().all(fits))?;
    require(
        op.maps.iter().all(AffineMap::is_projected_permutation) && op.inputs.iter().all(|input| input.ty().is_shaped()),
    )?;
    with_any_cast(op, Contract::NAME, Attrs::from_iter([("indexing_maps", maps_attr(op.maps.clone()))]), &[0, 1])
}

/// The ways to pass all of an op's shaped inputs to a function of `arity` arguments.
fn selections(op: &Structured<'_>, arity: usize) -> impl Iterator<Item = Vec<usize>> + use<> {
    let count = if op.inputs.len() <= arity && op.inputs.iter().all(|input| input.ty().is_shaped()) {
        op.inputs.len()
    } else {
        0
    };
    let all = std::iter::repeat_n(0..count, arity).multi_cartesian_product();
    all.filter(move |order| (0..count).all(|input| order.contains(&input)))
}

fn fill<'a>(op: &Structured<'a>) -> Option<Form<'a>> {
    let (value, element) = (*op.yielded().first()?, op.outputs[0].ty().element()?);
    match op.inputs[..] {
        [input] if !input.ty().is_shaped() => compare(op, Fill::NAME, Attrs::new(), &[0]),
        [] => {
            let is_filler = |inner: Op<'a>| {
                Some(inner) == op.body.last_op()
                    || (inner.has(Traits::CONSTANT_LIKE) && value.defining_op() == Some(inner))
            };
            require(op.body.ops().all(is_filler) && value.owner_block() != Some(op.body) && value.ty() == element)?;
            let body = Body::implied(Fill::NAME, &Attrs::new(), vec![element; 2]).ok()?;
            Some(Form { name: Fill::NAME.into(), inputs: vec![value], attrs: Attrs::new(), body })
        }
        _ => None,
    }
}

/// A copy, a transpose or a broadcast.
fn movement<'a>(op: &Structured<'a>) -> Option<Form<'a>> {
    let [input, output] = &op.maps[..] else { return None };
    require(op.inputs[0].ty().is_shaped() && input.is_projected_permutation())?;
    // For each dimension of the input, the dimension of the output that runs with it.
    let places = input.compose(&output.inverse_permutation()?).dim_positions()?;
    let list = |name, values: Vec<i64>| Attrs::from_iter([(name, Attr::int_array(64, values))]);
    let source = |dim: usize| places.iter().position(|&place| place == dim);
    let rank = 0..output.num_results();
    match (places.len() == rank.len(), places.is_sorted()) {
        (true, true) => with_any_cast(op, Copy::NAME, Attrs::new(), &[0]),
        (true, false) => compare(
            op,
            Transpose::NAME,
            list("permutation", rank.filter_map(source).map(|dim| dim as i64).collect()),
            &[0],
        ),
        (false, true) => {
            let added = rank.filter(|&dim| source(dim).is_none()).map(|dim| dim as i64);
            compare(op, Broadcast::NAME, list("dimensions", added.collect()), &[0])
        }
        (false, false) => None,
    }
}

/// A named contraction, convolution or pooling, with the op's loops in any order and its inputs in either.
fn reduction<'a>(op: &Structured<'a>, name: &str) -> Option<Form<'a>> {
    let count = if is_quantized(name) { 4 } else { 2 };
    require(op.inputs.len() == count && op.inputs[..2].iter().all(|input| input.ty().is_shaped()))?;
    let wanted = default_maps(name).filter(|maps| maps[0].num_dims() == op.reductions.len())?;
    let def = Registry::builtin().op(name)?.def()?;
    let flexible = [false, true].into_iter().take(1 + usize::from(has_written_maps(name)));
    iproduct!(flexible, [[0, 1, 2, 3], [1, 0, 3, 2]]).find_map(|(is_transposed, order)| {
        let own = order[..count].iter().chain([&count]).map(|&operand| &op.maps[operand]).collect_vec();
        let mut loops = Loops { roles: vec![None; op.reductions.len()], factors: Vec::new() };
        loops.unify(own[count], &wanted[count])?;
        let mut attrs = Attrs::new();
        if is_transposed {
            attrs.set("indexing_maps", maps_attr(loops.transposed(&own, &wanted)?));
        } else {
            // The window's own map comes first, since it tells which term of a sum is the dilated one.
            (0..count).rev().try_for_each(|input| loops.unify(own[input], &wanted[input]))?;
            attrs.extend(has_written_maps(name).then(|| ("indexing_maps", maps_attr(wanted.clone()))));
        }
        let roles = loops.roles.into_iter().collect::<Option<Vec<_>>>().filter(|roles| roles.iter().all_unique())?;
        require(roles.iter().zip(&op.reductions).all(|(&role, &reduces)| reduces != wanted[count].uses_dim(role)))?;
        for (side, name) in ["strides", "dilations"].into_iter().enumerate() {
            let factors = loops.factors.iter().map(|factors| Int::new(64, factors[side]));
            let ty = Type::tensor(&[factors.len() as i64], Type::int(64));
            match def.attribute(name) {
                Some(_) => _ = attrs.set(name, Attr::dense(ty, Dense::from_ints(64, factors))),
                None => require(factors.into_iter().all(|factor| factor.is_one()))?,
            }
        }
        with_any_cast(op, name, attrs, &order[..count])
    })
}

/// Which loop of a named op each loop of the real op is.
struct Loops {
    roles: Vec<Option<usize>>,
    /// The stride and the dilation of each window.
    factors: Vec<[i64; 2]>,
}

impl Loops {
    fn unify(&mut self, own: &AffineMap, wanted: &AffineMap) -> Option<()> {
        require(own.num_results() == wanted.num_results() && own.num_symbols() == 0)?;
        own.results().iter().zip(wanted.results()).try_for_each(|(own, wanted)| match wanted.as_binary(AffineOp::Add) {
            None => self.bind(own.as_dim()?, wanted.as_dim()?),
            Some((outer, inner)) => {
                let (a, b) = own.as_binary(AffineOp::Add)?;
                let terms = [scaled_dim(a)?, scaled_dim(b)?];
                let factor = |role: &AffineExpr| {
                    terms.iter().find(|(dim, _)| self.roles.get(*dim) == Some(&role.as_dim())).map(|term| term.1)
                };
                let factors = [factor(outer)?, factor(inner)?];
                self.factors.push(factors);
                Some(())
            }
        })
    }

    fn bind(&mut self, own: usize, role: usize) -> Option<()> {
        require(*self.roles.get_mut(own)?.get_or_insert(role) == role)
    }

    /// The maps of a matrix product whose inputs have their last two dimensions in either order.
    fn transposed(&mut self, own: &[&AffineMap], wanted: &[AffineMap]) -> Option<Vec<AffineMap>> {
        let (rank, batches) = (self.roles.len(), wanted[0].num_results() - 2);
        for input in 0..2 {
            let (loops, roles) = (own[input].dim_positions()?, wanted[input].dim_positions()?);
            require(loops.len() == roles.len())?;
            (0..batches).try_for_each(|at| self.bind(loops[at], roles[at]))?;
        }
        let contracted = self.roles.iter().position(Option::is_none)?;
        self.bind(contracted, rank - 1)?;
        let renamed = own.iter().zip(wanted).map(|(own, wanted)| {
            let roles = own.dim_positions()?.into_iter().map(|dim| self.roles[dim]).collect::<Option<Vec<_>>>()?;
            require(roles.iter().sorted().eq(wanted.dim_positions()?.iter().sorted()))?;
            Some(AffineMap::projection(rank, roles))
        });
        renamed.collect()
    }
}

fn scaled_dim(term: &AffineExpr) -> Option<(usize, i64)> {
    let (dim, factor) = term.as_binary_with_constant(AffineOp::Mul).unwrap_or((term, 1));
    Some((dim.as_dim()?, factor)).filter(|_| factor > 0)
}

/// Tries the signed casts, and then the unsigned ones if the op can ask for them.
fn with_any_cast<'a>(op: &Structured<'a>, name: &str, mut attrs: Attrs, order: &[usize]) -> Option<Form<'a>> {
    compare(op, name, attrs.clone(), order).or_else(|| {
        Registry::builtin().op(name)?.def()?.attribute("cast")?;
        // MLIR 22 reads this op's `cast`, but then extends the sign all the same.
        require(name != BatchReduceMatmul::NAME)?;
        attrs.set("cast", enum_attr("linalg.type_fn", TypeFn::CastUnsigned as i64)?);
        compare(op, name, attrs, order)
    })
}

/// The op `name` on the inputs at `order`, if its body is the real one.
fn compare<'a>(op: &Structured<'a>, name: &str, attrs: Attrs, order: &[usize]) -> Option<Form<'a>> {
    let arguments = order.iter().chain([&op.inputs.len()]).map(|&at| op.body.argument(at)).collect_vec();
    let body = Body::implied(name, &attrs, arguments.iter().map(|argument| argument.ty()).collect()).ok()?;
    let mut matcher = Matcher { body: &body, arguments, matched: FxHashSet::default() };
    require(matcher.matches(body.yielded, *op.yielded().first()?))?;
    require(op.body.ops().all(|inner| Some(inner) == op.body.last_op() || matcher.matched.contains(&inner)))?;
    require(matcher.matched.iter().all(|inner| inner.has(Traits::CONSTANT_LIKE) || is_inside(inner.result(0), op.op)))?;
    Some(Form { name: name.into(), inputs: order.iter().map(|&at| op.inputs[at]).collect(), attrs, body })
}

struct Matcher<'b, 'a> {
    body: &'b Body,
    arguments: Vec<Value<'a>>,
    matched: FxHashSet<Op<'a>>,
}

impl<'a> Matcher<'_, 'a> {
    /// Whether the real value is computed as the implied one is, up to the order of commuting operands.
    fn matches(&mut self, implied: usize, real: Value<'a>) -> bool {
        let Some(step) = implied.checked_sub(self.arguments.len()).map(|step| &self.body.steps[step]) else {
            return self.arguments[implied] == real;
        };
        let Some(op) = real.defining_op().filter(|op| op.is_whole() && op.name() == step.name && real.ty() == step.ty)
        else {
            return false;
        };
        // A named op has nowhere to keep flags such as `fastmath`.
        let mut attrs = step.attrs.clone();
        op.def().into_iter().for_each(|def| def.populate_defaults(&mut attrs));
        let is_default =
            |(name, value): &(ir::Name, Attr)| attrs.get(name).map_or(value.as_enum() == Some(0), |own| own == value);
        if !op.attrs().iter().all(is_default) || op.operands().len() != step.operands.len() {
            return false;
        }
        self.matched.insert(op);
        let commutes = op.has(Traits::COMMUTATIVE) || matches!(step.name, "complex.add" | "complex.mul");
        step.operands.iter().zip(op.operands()).all(|(&implied, real)| self.matches(implied, real))
            || (commutes
                && step.operands.iter().zip(op.operands().rev()).all(|(&implied, real)| self.matches(implied, real)))
    }
}
