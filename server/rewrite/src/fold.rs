//! Folds: rewrites that replace an op's results with constants or existing values, and create nothing else.

use ir::{Attr, Op, Traits, Value};
use ods::Defined;
use smallvec::SmallVec;

use crate::{Kind, Plan, Rewrite, hooks::Rules};

/// An op, and what is known of its operands.
pub struct Fold<'a> {
    pub op: Op<'a>,
    pub effort: Effort,
    constants: SmallVec<[Option<Attr>; 4]>,
}

/// How much a fold may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// It runs on every op. It must not copy a large constant, or one that has other users.
    Bulk,
    /// The user asked about this op.
    Asked,
}

/// What an op folds to.
#[derive(Clone)]
pub enum Folded<'a> {
    Constant(Attr),
    Value(Value<'a>),
    /// One constant or value for each of several results.
    Each(Vec<Folded<'a>>),
    /// The op certainly misbehaves, so it is left as it is.
    Trouble(Warning),
}

/// Why an op certainly misbehaves whenever it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub trouble: Trouble,
    pub message: String,
}

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trouble {
    DivisionByZero,
    OversizedShift,
    Overflow,
    OutOfBounds,
}

impl Trouble {
    pub const ALL: &[Trouble] =
        &[Trouble::DivisionByZero, Trouble::OversizedShift, Trouble::Overflow, Trouble::OutOfBounds];

    /// The stable code of the diagnostic.
    pub fn name(self) -> &'static str {
        match self {
            Trouble::DivisionByZero => "division-by-zero",
            Trouble::OversizedShift => "oversized-shift",
            Trouble::Overflow => "overflow",
            Trouble::OutOfBounds => "out-of-bounds",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Trouble::DivisionByZero => "An integer division or remainder has a divisor of zero.",
            Trouble::OversizedShift => "A shift amount is not less than the width of the value.",
            Trouble::Overflow => "An integer result does not fit its type, and the op does not allow it to wrap.",
            Trouble::OutOfBounds => "A constant index lies outside a static dimension.",
        }
    }

    /// The answer of a fold that found this trouble.
    pub fn because<'a>(self, message: impl Into<String>) -> Folded<'a> {
        Folded::Trouble(Warning { trouble: self, message: message.into() })
    }
}

impl<'a> Fold<'a> {
    /// The constant value of an operand, if it has one.
    pub fn constant(&self, operand: usize) -> Option<&Attr> {
        self.constants.get(operand)?.as_ref()
    }

    /// The constant value of `value`, which need not be an operand.
    pub fn constant_of(&self, value: Value<'a>) -> Option<Attr> {
        let known = self.op.operands().take(16).position(|operand| operand == value).and_then(|at| self.constant(at));
        known.cloned().or_else(|| literal(value))
    }
}

impl<'a> Folded<'a> {
    /// What each result becomes.
    pub fn results(&self) -> &[Folded<'a>] {
        match self {
            Folded::Each(results) => results,
            Folded::Trouble(_) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The rewrite that puts this in the place of `op`.
    pub fn plan(self, op: Op<'a>) -> Option<Rewrite> {
        if op.has(Traits::CONSTANT_LIKE) || matches!(self, Folded::Trouble(_)) {
            return None;
        }
        let mut plan = Plan::new(op);
        let values = self.results().iter().zip(op.result_types()).map(|(result, ty)| match result {
            Folded::Constant(constant) => plan.constant(constant, ty),
            Folded::Value(value) => Some((*value).into()),
            _ => None,
        });
        let values = values.collect::<Option<Vec<_>>>()?;
        plan.replace(op, values)?;
        Some(plan.finish(Kind::Simplification))
    }
}

impl<'a> From<Value<'a>> for Folded<'a> {
    fn from(value: Value<'a>) -> Self {
        Folded::Value(value)
    }
}

impl From<Attr> for Folded<'_> {
    fn from(constant: Attr) -> Self {
        Folded::Constant(constant)
    }
}

/// Whether folds and patterns may rely on all that the verifier checks of an op.
pub fn is_valid(op: Op<'_>) -> bool {
    op.is_valid() && op.def().is_some_and(|def| def.familiar) && !is_masked(op) && !is_needed(op)
}

/// Whether an op around this one would be invalid without it. See [`crate::Hooks::needs`].
pub(crate) fn is_needed(op: Op<'_>) -> bool {
    op.regions().len() > 0
        && op
            .ancestors()
            .any(|outer| Rules::of(outer).and_then(|rules| rules.needs).is_some_and(|test| test(outer, op)))
}

/// An op that is the whole body of a masking op means something else there, and nothing else may take its place.
pub(crate) fn is_masked(op: Op<'_>) -> bool {
    op.previous().is_none()
        && op.parent().and_then(|parent| parent.def()).is_some_and(|def| def.has_trait("MaskingOpInterface"))
}

/// The value of a constant op's result.
pub fn literal(value: Value<'_>) -> Option<Attr> {
    let op = value.defining_op().filter(|op| op.has(Traits::CONSTANT_LIKE) && op.operands().is_empty())?;
    match fold_with(op, Effort::Bulk, |_| None) {
        Some(Folded::Constant(constant)) => Some(constant),
        _ => value.literal().filter(|_| op.is_whole()).cloned(),
    }
}

/// Folds an op, given the constant values of its operands. Values in the answer have the types of the results.
pub fn fold_with<'a>(
    op: Op<'a>,
    effort: Effort,
    constant: impl FnMut(Value<'a>) -> Option<Attr>,
) -> Option<Folded<'a>> {
    let rules = Rules::of(op).filter(|rules| !rules.folds.is_empty() && is_valid(op))?;
    let fold = Fold { op, effort, constants: op.operands().map(constant).collect() };
    let fits = |folded: &Folded<'a>| {
        let fits_one = |(folded, result): (&Folded<'a>, Value<'a>)| match folded {
            Folded::Value(value) => value.ty() == result.ty() && value.defining_op() != Some(op),
            _ => true,
        };
        matches!(folded, Folded::Trouble(_))
            || (folded.results().len() == op.results().len() && folded.results().iter().zip(op.results()).all(fits_one))
    };
    rules.folds.iter().find_map(|rule| rule(&fold).filter(fits))
}
