//! Values that loops carry, and the edges of common ops with regions.

use ods::Edge;

use super::{calls::first_mismatch, *};

/// What a loop passes from one iteration to the next.
pub(crate) struct Carried<'a> {
    pub inits: Values<'a>,
    pub iter_args: Values<'a>,
    pub yielded: Values<'a>,
    /// The results, if they are the values of the last iteration.
    pub results: Option<Values<'a>>,
}

impl<'a> Carried<'a> {
    /// Those of a loop whose body has one induction variable before them.
    pub(crate) fn by_counted_loop(op: Op<'a>, inits: Values<'a>) -> Checked<Self> {
        let iter_args = arguments(op.region(0))?.slice(1..usize::MAX);
        Ok(Carried { inits, iter_args, yielded: terminator(op.region(0))?.operands(), results: Some(op.results()) })
    }

    pub(crate) fn check(self, op: Op<'a>) -> Checked {
        let site = || op.coded(Code::ControlFlow);
        let (inits, count, yielded) = (self.inits.len(), self.iter_args.len(), self.yielded.len());
        ensure!(inits == count, site(), "different number of inits and region iter_args: {inits} != {count}");
        // A terminator without operands fails the check of the region's edges instead.
        ensure!(
            count == yielded || yielded == 0,
            site(),
            "different number of region iter_args and yielded values: {count} != {yielded}"
        );
        let results = self.results.as_ref().map_or(count, Values::len);
        ensure!(
            results == count,
            site(),
            "different number of loop results and region iter_args: {results} != {count}"
        );
        let iter_args = self.iter_args.types();
        let entering = first_mismatch(self.inits.types(), iter_args.clone()).map(|x| (x, "init", "region iter_arg"));
        let repeating =
            first_mismatch(iter_args.clone(), self.yielded.types()).map(|x| (x, "region iter_arg", "yielded value"));
        let leaving = self.results.and_then(|results| first_mismatch(iter_args, results.types()));
        let inside = entering.into_iter().chain(repeating).min_by_key(|((index, ..), ..)| *index);
        match inside.or(leaving.map(|x| (x, "region iter_arg", "loop result"))) {
            Some(((i, a, b), first, second)) => {
                fail!(site(), "{i}-th {first} and {i}-th {second} have different type: '{a}' != '{b}'")
            }
            None => Ok(()),
        }
    }
}

/// The edges of a loop whose body has one induction variable, and which may run any number of times.
pub(crate) fn counted_loop_edges<'a>(op: Op<'a>, inits: Values<'a>) -> Option<Vec<Edge<'a>>> {
    let iter_args = op.region(0).entry()?.arguments().slice(1..usize::MAX);
    Some(vec![
        Edge::from_parent(inits.clone(), Some(0), iter_args.clone()),
        Edge::from_parent(inits, None, op.results()),
        Edge::from_region(0, Some(0), iter_args),
        Edge::from_region(0, None, op.results()),
    ])
}

/// The edges of an op that runs one of its regions once, and returns what that yields. An empty region is skipped.
pub(crate) fn alternative_edges(op: Op<'_>) -> Option<Vec<Edge<'_>>> {
    let none = || op.operands().slice(0..0);
    let enter = op.regions().enumerate().map(|(index, region)| match region.entry() {
        Some(_) => Edge::from_parent(none(), Some(index), none()),
        None => Edge::from_parent(none(), None, op.results()),
    });
    Some(enter.chain((0..op.regions().len()).map(|index| Edge::from_region(index, None, op.results()))).collect())
}
