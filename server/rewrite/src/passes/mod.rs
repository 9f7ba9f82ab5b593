//! The passes that need no dialect.

use crate::{Greedy, Hooks, Pass, Run};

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
}
