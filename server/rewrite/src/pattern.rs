//! Finds the rewrites that apply to an op.

use ir::{Attr, AttrKind, Op, OpName, Sign, Type, ValueId};

use crate::{Constants, Effort, Folded, Plan, Rewriter, fold, hooks::Rules, plan::Step};

/// A change that is ready to apply, to the arena that it was found in or to a copy of it.
pub struct Rewrite {
    pub kind: Kind,
    pub outcome: Outcome,
    pub(crate) steps: Vec<Step>,
    pub(crate) slots: [usize; 4],
}

/// When a rewrite is worth making. All kinds keep the program's meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It leaves less to compute, so it deserves a hint.
    Simplification,
    /// It only picks one of several equal spellings. The canonicalizer applies it, but no hint asks for it.
    Normalization,
    /// It is applied on request only.
    Refactoring,
}

/// What a rewrite leaves in the place of its op.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Constant(Attr),
    Values(Vec<ValueId>),
    Op(OpName),
    Simpler(OpName),
    Removed(OpName),
    Described(String),
}

impl Rewrite {
    /// What every pass that rewrites by patterns also does: fold an op, or move its constant operand last.
    pub fn fold(op: Op<'_>) -> Option<Rewrite> {
        let reordered = || Rewrite::find(op, Kind::Normalization, crate::traits::constants_last);
        let folded = fold::fold_with(op, Effort::Bulk, fold::literal).and_then(|folded| folded.plan(op));
        folded.or_else(|| op.has(ir::Traits::COMMUTATIVE).then(reordered)?)
    }

    /// Tries one pattern on an op.
    pub fn find<'a>(op: Op<'a>, kind: Kind, pattern: impl Fn(Op<'a>, &mut Plan<'a>) -> Option<()>) -> Option<Rewrite> {
        if !fold::is_valid(op) {
            return None;
        }
        let mut plan = Plan::new(op);
        pattern(op, &mut plan).map(|()| plan.finish(kind))
    }

    /// A title for a menu, such as "Fold to 42". `name` spells a value, with its `%`.
    pub fn title(&self, name: impl Fn(ValueId) -> String) -> String {
        match &self.outcome {
            Outcome::Constant(value) => format!("Fold to {}", brief(value).as_deref().unwrap_or("a constant")),
            Outcome::Values(values) => {
                format!("Replace with {}", values.iter().map(|&value| name(value)).collect::<Vec<_>>().join(", "))
            }
            Outcome::Op(op) => format!("Replace with {op}"),
            Outcome::Simpler(op) => format!("Simplify {op}"),
            Outcome::Removed(op) => format!("Remove {op}"),
            Outcome::Described(title) => title.clone(),
        }
    }

    pub fn apply(self, rewriter: &mut Rewriter<'_>) {
        assert_eq!(self.slots, rewriter.ir().slots(), "the IR changed since this rewrite was found");
        self.steps.into_iter().for_each(|step| step(rewriter));
    }
}

/// Everything that can be done with an op, best first. A fold may use any operand that `constants` can evaluate.
pub fn rewrites(op: Op<'_>, constants: &mut Constants) -> Vec<Rewrite> {
    let Some(rules) = Rules::of(op) else { return Vec::new() };
    let folded = constants.fold(op);
    let limit = if matches!(folded, Some(Folded::Trouble(_))) { Kind::Refactoring } else { Kind::Simplification };
    let mut found: Vec<_> = folded.and_then(|folded| folded.plan(op)).into_iter().collect();
    for rewrite in rules.matches(op, limit..=Kind::Refactoring) {
        if found.iter().all(|earlier| earlier.outcome != rewrite.outcome) {
            found.push(rewrite);
        }
    }
    found
}

/// The next step that the canonicalizer would take at an op, of `kind` or better.
pub fn next_rewrite(op: Op<'_>, kind: Kind) -> Option<Rewrite> {
    let rules = Rules::of(op)?;
    match fold::fold_with(op, Effort::Bulk, fold::literal) {
        Some(Folded::Trouble(_)) => None,
        folded => {
            folded.and_then(|folded| folded.plan(op)).or_else(|| rules.matches(op, Kind::Simplification..=kind).next())
        }
    }
}

impl Rules {
    fn matches<'a>(
        &'static self,
        op: Op<'a>,
        kinds: std::ops::RangeInclusive<Kind>,
    ) -> impl Iterator<Item = Rewrite> + 'a {
        self.patterns
            .iter()
            .filter(move |(kind, _)| kinds.contains(kind))
            .filter_map(move |(kind, pattern)| Rewrite::find(op, *kind, pattern))
    }
}

/// A scalar or a splat, if its text is short.
fn brief(value: &Attr) -> Option<String> {
    let int = |value: &ir::Int, ty: Type| match ty {
        _ if ty.is_int(1) => Some((!value.is_zero()).to_string()),
        _ if ty.is_unsigned_integer() => value.fits(128, Sign::Unsigned).then(|| value.to_decimal(Sign::Unsigned)),
        _ => value.fits(128, Sign::Signed).then(|| value.to_string()),
    };
    match value.kind() {
        AttrKind::Integer(value, ty) => int(value, *ty),
        AttrKind::Float(value, _) => Some(value.to_shortest_decimal()),
        AttrKind::Dense(ty, elements) if elements.len() == 1 => {
            let element = ty.element()?;
            let float = element.float_kind().map(|kind| elements.float(0, kind).to_shortest_decimal());
            Some(format!("dense<{}>", float.or_else(|| int(&elements.int(0), element))?))
        }
        AttrKind::Dialect(_) => Some(value.to_string()).filter(|text| text.len() <= 40),
        _ => None,
    }
}
