//! The passes that need no dialect.

mod cse;
mod licm;
mod propagate;
mod symbol_dce;

use ir::Op;

pub use self::symbol_dce::remove_unused_symbols;
use crate::{Greedy, Hooks, Kind, Pass, Rewrite, Run};

/// What these passes would do to one op.
pub fn refactorings(op: Op<'_>) -> impl Iterator<Item = Rewrite> {
    [Rewrite::find(op, Kind::Refactoring, cse::reuse_earlier), Rewrite::find(op, Kind::Refactoring, licm::hoist)]
        .into_iter()
        .flatten()
}

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.pass(Pass {
        name: "canonicalize",
        summary: "Applies folds and simplifying patterns, and removes dead code",
        options: &["region-simplify", "top-down", "max-iterations", "test-convergence"],
        run: Run::Regions(|rewriter, root, options| {
            let simplifies_regions = options.get("region-simplify") != Some("disabled");
            Greedy { simplifies_regions, ..Greedy::PASS }.run(rewriter, root);
        }),
    });
    hooks.pass(Pass {
        name: "cse",
        summary: "Replaces each op that repeats an earlier one",
        options: &[],
        run: Run::Regions(|rewriter, root, _| cse::run(rewriter, root)),
    });
    hooks.pass(Pass {
        name: "sccp",
        summary: "Propagates constants through branches, regions and calls",
        options: &[],
        run: Run::Op(|module, anchor, _| propagate::constants(module, anchor)),
    });
    hooks.pass(Pass {
        name: "int-range-optimizations",
        summary: "Replaces the integers whose range holds only one value",
        options: &[],
        run: Run::Op(|module, anchor, _| propagate::ranges(module, anchor)),
    });
    hooks.pass(Pass {
        name: "loop-invariant-code-motion",
        summary: "Moves pure ops out of the loops that they do not depend on",
        options: &[],
        run: Run::Regions(|rewriter, root, _| licm::run(rewriter, root)),
    });
    hooks.pass(Pass {
        name: "symbol-dce",
        summary: "Removes the private symbols that nothing live refers to",
        options: &[],
        run: Run::Op(|module, anchor, _| remove_unused_symbols(module, anchor, |_| true)),
    });
}
