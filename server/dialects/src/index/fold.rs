//! Folds and simplifications of the `index` dialect.

use std::cmp::Ordering;

use ir::{
    Attr, Attrs, Int, Op,
    Sign::{Signed, Unsigned},
    Type,
};
use rewrite::{Fold, Folded, Hooks, Plan};

use crate::folding::{
    Build, Known, Match, either_order,
    integer::{self, Binary, Predicate, Spellings},
    on_ints, operands, require,
};

const BINARY: Spellings = &[
    ("index.add", Binary::Add),
    ("index.sub", Binary::Sub),
    ("index.mul", Binary::Mul),
    ("index.divs", Binary::Div(Signed)),
    ("index.divu", Binary::Div(Unsigned)),
    ("index.ceildivs", Binary::CeilDiv(Signed)),
    ("index.ceildivu", Binary::CeilDiv(Unsigned)),
    ("index.floordivs", Binary::FloorDiv),
    ("index.rems", Binary::Rem(Signed)),
    ("index.remu", Binary::Rem(Unsigned)),
    ("index.and", Binary::And),
    ("index.or", Binary::Or),
    ("index.xor", Binary::Xor),
    ("index.shl", Binary::ShiftLeft),
    ("index.shrs", Binary::ShiftRight(Signed)),
    ("index.shru", Binary::ShiftRight(Unsigned)),
    ("index.maxs", Binary::Max(Signed)),
    ("index.maxu", Binary::Max(Unsigned)),
    ("index.mins", Binary::Min(Signed)),
    ("index.minu", Binary::Min(Unsigned)),
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.materializer("index", materialize);
    integer::register(hooks, BINARY);
    for (name, sign) in [("index.casts", Signed), ("index.castu", Unsigned)] {
        hooks.fold(name, move |fold| on_ints(fold, |[value], width| Ok(value.resize(width, sign))));
    }
    hooks.fold("index.cmp", |fold| predicate(fold.op)?.fold(fold));
    hooks.fold("index.cmp", compare_clamped);
    hooks.simplify("index.cmp", compare_difference);
    for &(name, operation) in BINARY.iter().filter(|(_, operation)| operation.commutes()) {
        hooks.simplify(name, move |op, plan| merge_constants(op, plan, operation));
    }
}

fn materialize(value: &Attr, ty: Type) -> Option<(&'static str, Attrs)> {
    require(value.ty() == Some(ty) && (ty.is_index() || ty.is_int(1)))?;
    let name = if ty.is_index() { "index.constant" } else { "index.bool.constant" };
    Some((name, [("value", value.clone())].into_iter().collect()))
}

fn predicate(op: Op<'_>) -> Option<Predicate> {
    Predicate::from_number(op.attr("pred")?.as_enum()?)
}

fn narrow(value: &Int) -> Int {
    value.resize(32, Signed)
}

/// max(x, 5) > 3 -> true, and the like
fn compare_clamped<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let (predicate, [clamped, bound]) = (predicate(fold.op)?, operands(fold.op)?);
    let (inner, operation) = BINARY.iter().find_map(|&(name, operation)| Some((clamped.made_by(name)?, operation)))?;
    let (sign, open_end) = match operation {
        Binary::Max(sign) => (sign, Ordering::Greater),
        Binary::Min(sign) => (sign, Ordering::Less),
        _ => return None,
    };
    require(sign == predicate.sign || predicate.is_equality())?;
    let (limit, bound) = (either_order(operands(inner)?, |_, limit| limit.int())?, fold.int(bound)?);
    // The value can stand in any order to the bound from that of the limit to the open end.
    let ends = [limit.compare(&bound, sign), narrow(&limit).compare(&narrow(&bound), sign)];
    let holds = predicate.holds_for(open_end);
    let is_decided = |&end: &Ordering| end != open_end.reverse() && predicate.holds_for(end) == holds;
    ends.iter().all(is_decided).then(|| fold.to_splat(holds))?
}

/// a - b == 0 -> a == b. An ordering does not carry over, since the difference may wrap.
fn compare_difference<'a>(op: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
    require(predicate(op)?.is_equality())?;
    let [lhs, rhs] = operands(op)?;
    let compared = match (lhs.operands_of("index.sub"), rhs.operands_of("index.sub")) {
        (Some([a, b]), _) if rhs.i64() == Some(0) => [a, b],
        (_, Some([a, b])) if lhs.i64() == Some(0) => [b, a],
        _ => return None,
    };
    plan.set_operands(op, compared)
}

/// (x + c0) + c1 -> x + (c0 + c1), for every associative op
fn merge_constants<'a>(op: Op<'a>, plan: &mut Plan<'a>, operation: Binary) -> Option<()> {
    let [x, c0] = op.operand(0).operands_of(op.name().as_str())?;
    let (c0, c1) = (c0.int()?, op.operand(1).int()?);
    let merged = operation.evaluate(&c0, &c1).ok()?;
    require(operation.evaluate(&narrow(&c0), &narrow(&c1)).ok()? == narrow(&merged))?;
    plan.title("Merge the constants");
    let merged = plan.splat(merged, x.ty())?;
    plan.set_operands(op, [x.into(), merged])
}
