//! Extractions from long chains of insertions, where passing one insertion at a time would take quadratic time.

use ir::{Op, Value};
use rewrite::Plan;
use rustc_hash::FxHashMap;

use super::{Match, require};

/// A dialect's pair of ops that write and read a part of an aggregate. An extraction reads its first operand.
#[derive(Clone, Copy)]
pub(crate) struct Chain {
    pub insert: &'static str,
    pub extract: &'static str,
    /// Which operand of an insertion is the aggregate.
    pub aggregate: usize,
    /// The position of either op, if it is constant.
    pub position: fn(Op<'_>) -> Option<Vec<i64>>,
}

impl Chain {
    /// Whether an extraction has many insertions of other parts to pass, and is best left to [`Chain::skip`].
    pub fn is_far(self, extract: Op<'_>) -> bool {
        const MAX_STEPS: usize = 16;
        let Some(part) = (self.position)(extract) else { return false };
        let positions = self.insertions(extract.operand(0)).filter_map(self.position);
        positions.take_while(|other| other.iter().zip(&part).any(|(a, b)| a != b)).nth(MAX_STEPS).is_some()
    }

    /// Lets every extraction from a tree of insertions read the last one that touches its part, in one walk.
    pub fn skip<'a>(self, extract: Op<'a>, plan: &mut Plan<'a>) -> Option<()> {
        require(self.is_far(extract))?;
        // In a graph region, the insertions may form a cycle.
        let first = self.insertions(extract.operand(0)).take(extract.ir().op_slots()).last()?;
        let base = first.operand(self.aggregate);
        require(self.insertions(base).next().is_none())?;
        // The insertions on the way from the first, with their depths: by their position, and by each prefix of it.
        let [mut at, mut below] = <[FxHashMap<Vec<i64>, Vec<(usize, Value<'a>)>>; 2]>::default();
        // An insertion is visited again without a depth when the walk leaves it.
        let mut pending = vec![(first, Some(0))];
        while let Some((insert, depth)) = pending.pop() {
            let (Some(position), result) = ((self.position)(insert), insert.result(0)) else { continue };
            let update = |stack: &mut Vec<_>| match depth {
                Some(depth) => stack.push((depth, result)),
                None => _ = stack.pop(),
            };
            (0..position.len()).for_each(|end| update(below.entry(position[..end].to_vec()).or_default()));
            update(at.entry(position).or_default());
            let Some(depth) = depth else { continue };
            pending.push((insert, None));
            for ir::Use { user, index, .. } in result.uses().filter(|it| rewrite::is_valid(it.user)) {
                if user.name() == self.insert && index == self.aggregate {
                    pending.push((user, Some(depth + 1)));
                } else if user.name() == self.extract
                    && let Some(part) = (self.position)(user)
                {
                    let touching = (0..=part.len()).filter_map(|end| at.get(&part[..end])).chain(below.get(&part));
                    let last = touching.filter_map(|stack| stack.last()).max_by_key(|(depth, _)| depth);
                    plan.set_operand(user, 0, last.map_or(base, |&(_, source)| source));
                }
            }
        }
        plan.title("Skip the insertions of other parts");
        Some(())
    }

    /// The insertions at constant positions that built an aggregate, last first.
    fn insertions<'a>(self, aggregate: Value<'a>) -> impl Iterator<Item = Op<'a>> {
        let maker = move |value: Value<'a>| value.made_by(self.insert).filter(|&op| (self.position)(op).is_some());
        std::iter::successors(maker(aggregate), move |insert| maker(insert.operand(self.aggregate)))
    }
}
