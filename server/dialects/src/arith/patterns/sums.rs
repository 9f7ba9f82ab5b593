//! Merges the constants of chained integer sums and products.

use ir::{Int, Op, Sign, Value};
use rewrite::{Hooks, Plan, Val};

use crate::folding::{
    Build, Match, Scalar, either_order, enum_attr,
    integer::{Binary, no_wrap_flag, promises_no_wrap},
    operands, require,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.simplify("arith.addi arith.subi", merge_offsets);
    hooks.simplify("arith.muli", merge_factors);
    hooks.simplify("arith.addi", add_negated);
    hooks.simplify("arith.subi", subtract_minuend);
}

/// An op that adds or subtracts a constant.
struct Offset<'a> {
    variable: Value<'a>,
    constant: Int,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// x + c
    Plus,
    /// x - c
    Minus,
    /// c - x
    From,
}

impl<'a> Offset<'a> {
    fn of(op: Op<'a>) -> Option<Offset<'a>> {
        let [a, b] = operands(op)?;
        let with = |variable, constant: Value<'a>, form| Some(Offset { variable, constant: constant.int()?, form });
        if op.name() == "arith.addi" {
            return either_order([a, b], |x, c| with(x, c, Form::Plus));
        }
        with(a, b, Form::Minus).or_else(|| with(b, a, Form::From))
    }
}

/// (x + c0) + c1 -> x + (c0 + c1), and every variant with subtractions
fn merge_offsets<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    use Form::{From, Minus, Plus};
    let outer = Offset::of(op)?;
    let inner_op = outer.variable.made_by("arith.addi").or_else(|| outer.variable.made_by("arith.subi"))?;
    let inner = Offset::of(inner_op)?;
    let (c0, c1) = (&inner.constant, &outer.constant);
    let (form, operation, a, b) = match (inner.form, outer.form) {
        (Plus, Plus) => (Plus, Binary::Add, c0, c1),
        (Plus, Minus) => (Plus, Binary::Sub, c0, c1),
        (Plus, From) => (From, Binary::Sub, c1, c0),
        (Minus, Plus) | (From, From) => (Plus, Binary::Sub, c1, c0),
        (Minus, Minus) => (Minus, Binary::Add, c0, c1),
        (Minus, From) | (From, Plus) => (From, Binary::Add, c0, c1),
        (From, Minus) => (From, Binary::Sub, c0, c1),
    };
    let (x, c) = (inner.variable.into(), plan.splat(operation.evaluate(a, b).ok()?, op.result(0).ty())?);
    let name = if form == Plus { "arith.addi" } else { "arith.subi" };
    plan.title("Merge the constants");
    replace(plan, name, if form == From { [c, x] } else { [x, c] }, [op, inner_op], |sign| {
        is_exact(op, operation, a, b, sign)
    })
}

/// (x * c0) * c1 -> x * (c0 * c1)
fn merge_factors<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let with_constant = |op| either_order(operands(op)?, |x: Value<'a>, c| Some((x, c.int()?)));
    let (product, c1) = with_constant(op)?;
    let inner = product.made_by("arith.muli")?;
    let (x, c0) = with_constant(inner)?;
    let factor = plan.splat(c0.wrapping_mul(&c1), x.ty())?;
    plan.title("Merge the constants");
    replace(plan, "arith.muli", [x.into(), factor], [op, inner], |sign| is_exact(op, Binary::Mul, &c0, &c1, sign))
}

/// x + y * -1 -> x - y
fn add_negated<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let (x, y, inner) = either_order(operands(op)?, |x, product| {
        let inner = product.made_by("arith.muli")?;
        either_order(operands(inner)?, |y, c| c.int()?.is_all_ones().then_some((x, y, inner)))
    })?;
    replace(plan, "arith.subi", [x.into(), y.into()], [op, inner], |sign| sign == Sign::Signed)
}

/// (a - b) - a -> 0 - b
fn subtract_minuend<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    let inner = op.operand(0).made_by("arith.subi")?;
    let [a, b] = operands(inner)?;
    require(a == op.operand(1))?;
    let zero = plan.splat(Scalar::number(0, b.ty())?, b.ty())?;
    replace(plan, "arith.subi", [zero, b.into()], [op, inner], |_| true)
}

/// Whether the merged constant is the true result, on every target.
fn is_exact(op: Op<'_>, operation: Binary, a: &Int, b: &Int, sign: Sign) -> bool {
    let narrow = |value: &Int| value.resize(32, sign);
    let is_index = op.result(0).ty().element_or_self().is_index();
    !(operation.overflows(a, b, sign) || (is_index && operation.overflows(&narrow(a), &narrow(b), sign)))
}

/// The new op promises not to wrap where both old ones did and it computes the same true value.
fn replace(
    plan: &mut Plan<'_>,
    name: &str,
    operands: [Val; 2],
    old: [Op<'_>; 2],
    is_exact: impl Fn(Sign) -> bool,
) -> Option<()> {
    let is_kept = |&sign: &Sign| old.iter().all(|&op| promises_no_wrap(op, sign)) && is_exact(sign);
    let flags = [Sign::Signed, Sign::Unsigned].into_iter().filter(is_kept).map(no_wrap_flag).sum();
    plan.build(name).operands(operands).attr("overflowFlags", enum_attr("arith.overflow", flags)).replace_root()
}
