//! Chains of `expand_shape` and `collapse_shape`, on tensors and on memrefs.

use ir::{Attr, DYNAMIC, Op, Type, Value};
use itertools::Itertools;
use rewrite::{Fold, Folded, Hooks, Plan};

use super::shaped::{replace_with_cast, retype, uncast};
use super::{Build, Match, Mixed, WithMixed, require};
use crate::checks::{dynamic_count, product, reshape::reassociation};

/// The names of one dialect's reshapes.
#[derive(Clone, Copy)]
pub(crate) struct Reshapes {
    pub expand: &'static str,
    pub collapse: &'static str,
}

/// How many dimensions of the larger type make up each one of the smaller.
pub(crate) type Groups = Vec<usize>;

impl Reshapes {
    pub fn register(self, hooks: &mut Hooks) {
        for (name, inverse) in [(self.expand, self.collapse), (self.collapse, self.expand)] {
            hooks.fold(name, move |fold| round_trip(fold, inverse));
            hooks.simplify(name, merge_alike);
        }
        hooks.simplify(self.collapse, move |op, plan| self.collapse_of_expand(op, plan));
        hooks.simplify(self.expand, move |op, plan| self.expand_of_collapse(op, plan));
        hooks.simplify(self.collapse, collapse_of_cast);
    }

    /// collapse(expand(x)) -> one of the two, if the groups of one are unions of those of the other
    fn collapse_of_expand<'a>(self, op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
        let inner = op.operand(0).made_by(self.expand)?;
        let (source, split, joined) = (inner.operand(0), groups(inner)?, groups(op)?);
        if split == joined {
            require(
                source.ty().shape().zip(op.result(0).ty().shape()).is_some_and(|(a, b)| ir::compatible_shapes(a, b)),
            )?;
            return replace_with_cast(plan, op, source);
        }
        require(has_plain_layouts(op, inner))?;
        if split.len() > joined.len() {
            let groups = regroup(&split, &joined)?;
            require(collapsed(source.ty(), &groups)? == op.result(0).ty())?;
            return self.replace(plan, source, &groups, None);
        }
        let groups = regroup(&joined, &split)?;
        require(collapsed(op.result(0).ty(), &groups)? == source.ty())?;
        let mut sizes = output_shape(inner)?.into_iter();
        let products =
            joined.iter().map(|&count| multiply(plan, &sizes.by_ref().take(count).collect_vec())).collect_vec();
        self.replace(plan, source, &groups, Some(&products))
    }

    /// expand(collapse(x)) -> one of the two, if the sizes show how the dimensions correspond
    fn expand_of_collapse<'a>(self, op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
        let inner = op.operand(0).made_by(self.collapse).filter(|&inner| has_plain_layouts(op, inner))?;
        let source = inner.operand(0);
        let (from, to) = (source.ty().shape()?, op.result(0).ty().shape()?);
        require(from.len() != to.len())?;
        // The sizes that make up each dimension of the type in between. If that has rank 0, they form one run.
        let runs =
            |shape, groups: Groups| if groups.is_empty() { vec![shape] } else { parts(shape, &groups).collect() };
        let expands = from.len() < to.len();
        let (from, to) = (runs(from, groups(inner)?), runs(to, groups(op)?));
        let (large, small) = if expands { (to, from) } else { (from, to) };
        let groups = large.into_iter().zip(small).map(|(large, small)| match_sizes(large, small));
        let groups = groups.collect::<Option<Vec<_>>>()?.concat();
        self.replace(plan, source, &groups, output_shape(op).as_deref().filter(|_| expands))
    }

    /// Replaces the root with a collapse, or with an expansion to `sizes`.
    fn replace<'a>(
        self,
        plan: &mut Plan<'a>,
        source: Value<'a>,
        groups: &[usize],
        sizes: Option<&[Mixed]>,
    ) -> Option<()> {
        plan.title("Merge the reshapes");
        let new = plan.build(if sizes.is_some() { self.expand } else { self.collapse });
        let new = new.operand(source).attr("reassociation", reassociation_attr(groups));
        if let Some(sizes) = sizes { new.mixed("static_output_shape", sizes) } else { new }.replace_root()
    }
}

pub(crate) fn groups(op: Op<'_>) -> Option<Groups> {
    Some(reassociation(op).ok()?.iter().map(Vec::len).collect())
}

/// The sizes of an `expand_shape`.
pub(crate) fn output_shape(op: Op<'_>) -> Option<Vec<Mixed>> {
    Some(Mixed::list(&op.attr("static_output_shape")?.to_i64s()?, op.operands().slice(1..usize::MAX)))
}

/// The consecutive parts of a list that have these lengths.
pub(crate) fn parts<'l, T>(mut list: &'l [T], groups: &[usize]) -> impl Iterator<Item = &'l [T]> {
    groups.iter().map_while(move |&count| list.split_off(..count))
}

/// The type with each group of dimensions made one.
pub(crate) fn collapsed(ty: Type, groups: &[usize]) -> Option<Type> {
    let size = |part: &[i64]| if part.contains(&DYNAMIC) { DYNAMIC } else { product(part) };
    Some(ty.with_shape(&parts(ty.shape()?, groups).map(size).collect_vec()))
}

fn reassociation_attr(groups: &[usize]) -> Attr {
    let mut dimensions = 0..;
    Attr::array(groups.iter().map(|&count| Attr::array(dimensions.by_ref().take(count).map(Attr::i64))).collect_vec())
}

fn has_plain_layouts(outer: Op<'_>, inner: Op<'_>) -> bool {
    [inner.operand(0), outer.operand(0), outer.result(0)].iter().all(|value| value.ty().layout().is_none())
}

/// A reshape to the same type, or back to where the inverse started, changes nothing. Two dynamic sizes within one
/// group could trade elements.
fn round_trip<'a>(fold: &Fold<'a>, inverse: &str) -> Option<Folded<'a>> {
    let (op, ty) = (fold.op, fold.op.result(0).ty());
    if op.operand(0).ty() == ty {
        return Some(op.operand(0).into());
    }
    let (inner, shape, own) = (op.operand(0).made_by(inverse)?, ty.shape()?, groups(op)?);
    let expands = shape.len() > own.len();
    let is_determined = groups(inner)? == own && (!expands || parts(shape, &own).all(|part| dynamic_count(part) < 2));
    (dynamic_count(shape) < 2 || is_determined).then(|| inner.operand(0).into())
}

/// expand(expand(x)) -> expand(x), and the same for collapses
fn merge_alike<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = op.operand(0).made_by(op.name().as_str()).filter(|&inner| has_plain_layouts(op, inner))?;
    let [mut coarse, mut fine] = [groups(op)?, groups(inner)?];
    if output_shape(op).is_some() {
        std::mem::swap(&mut coarse, &mut fine);
    }
    let merged = parts(&fine, &coarse).map(|part| part.iter().sum()).collect_vec();
    plan.title("Merge the reshapes");
    plan.set_attr(op, "reassociation", reassociation_attr(&merged));
    plan.set_operand(op, 0, inner.operand(0))
}

/// collapse(cast(x)) -> cast(collapse(x))
fn collapse_of_cast<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let source = uncast(op.operand(0))
        .filter(|source| source.ty().layout().is_none() && op.result(0).ty().layout().is_none())?;
    plan.title("Collapse before casting");
    plan.set_operand(op, 0, source);
    retype(plan, op.result(0), collapsed(source.ty(), &groups(op)?)?);
    Some(())
}

/// How many of the groups `fine` make up each of the groups `coarse`.
fn regroup(fine: &[usize], coarse: &[usize]) -> Option<Groups> {
    let mut fine = fine.iter();
    let count = |&wanted: &usize| {
        let (mut covered, mut count) = (0, 0);
        while covered < wanted {
            (covered, count) = (covered + fine.next()?, count + 1);
        }
        (covered == wanted).then_some(count)
    };
    coarse.iter().map(count).collect()
}

/// The groups by which `large` collapses to `small`, where both have the same number of elements.
fn match_sizes(large: &[i64], small: &[i64]) -> Option<Groups> {
    // How many of the next sizes multiply to `wanted`.
    let take = |sizes: &mut dyn Iterator<Item = &i64>, wanted: i64| {
        let mut so_far = 1i64;
        let mut products =
            sizes.map_while(|&size| so_far.checked_mul(size).filter(|_| size > 0).inspect(|&next| so_far = next));
        Some(products.position(|product| product == wanted)? + 1)
    };
    // Static sizes are matched from both ends, and one dynamic size takes what is left.
    let (front, back) = small.split_at(small.iter().position(|&size| size == DYNAMIC).unwrap_or(small.len()));
    let mut rest = large.iter();
    let mut groups = front.iter().map(|&size| take(&mut rest, size)).collect::<Option<Groups>>()?;
    let Some((_, back)) = back.split_first() else {
        *groups.last_mut()? += rest.len();
        return rest.all(|&size| size == 1).then_some(groups);
    };
    let tail = back.iter().rev().map(|&size| take(&mut rest.by_ref().rev(), size)).collect::<Option<Groups>>()?;
    require(rest.as_slice().contains(&DYNAMIC))?;
    groups.extend([rest.len()].into_iter().chain(tail.into_iter().rev()));
    Some(groups)
}

fn multiply(plan: &mut Plan<'_>, sizes: &[Mixed]) -> Mixed {
    let factor = product(&sizes.iter().filter_map(|size| size.number()).collect_vec());
    let mut values = super::dynamics(sizes);
    if !values.is_empty() && factor != 1 {
        values.push(plan.index(factor));
    }
    values
        .into_iter()
        .reduce(|a, b| plan.op("arith.muli", [a, b], Type::index()))
        .map_or(Mixed::Static(factor), Mixed::Dynamic)
}
