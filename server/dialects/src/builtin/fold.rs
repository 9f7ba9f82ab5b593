//! Folds of `builtin.unrealized_conversion_cast`.

use rewrite::{Fold, Folded, Hooks};

use crate::folding::Match;

const CAST: &str = "builtin.unrealized_conversion_cast";

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.fold(CAST, round_trip);
}

/// A cast to the same types, or back to the types before an earlier one, gives the original values.
fn round_trip<'a>(fold: &Fold<'a>) -> Option<Folded<'a>> {
    let op = fold.op;
    let earlier = op.operands().first()?.made_by(CAST).filter(|earlier| earlier.results().eq(op.operands()));
    let source = [op].into_iter().chain(earlier).find(|source| source.operand_types().eq(op.result_types()))?;
    Some(Folded::Each(source.operands().map(Folded::Value).collect()))
}
