//! Runs random programs with LLVM's MLIR before and after our rewrites, and compares what they print.
//!
//! It needs `mlir-opt-22` and `mlir-runner-22`, so it runs only when named: `cargo test --test execution`.

#[path = "../programs/mod.rs"]
pub mod programs;
mod runner;

use itertools::Itertools;
use programs::shaped::{self, Flavour};
use programs::{Case, Inputs, affine, document, module, named_linalg, numbers, scalars, seeds};
use runner::{output, pipe};

/// Starting the tools takes longer than running a case, so a seed stands for this many.
const CASES_PER_SEED: u64 = 25;

#[derive(Clone, Copy, Debug)]
enum Change {
    /// `opt` with these flags.
    Passes(&'static str),
    /// A few code actions in each function, picked at random.
    Actions,
}

const SIMPLIFYING: &[Change] = &[Change::Passes("--canonicalize --cse"), Change::Actions];
const LINALG_FORMS: &[Change] = &[
    Change::Passes("--linalg-generalize-named-ops"),
    Change::Passes("--linalg-generalize-named-ops --linalg-specialize-generic-ops"),
    Change::Passes("--linalg-morph-ops=named-to-generic --linalg-morph-ops=generic-to-category"),
    Change::Actions,
];

#[test]
fn evaluation() {
    compare(2, numbers::case, &SIMPLIFYING[..1]);
}

#[test]
fn tensors() {
    compare(3, |seed| shaped::case(seed, Flavour::Tensor), SIMPLIFYING);
}

#[test]
fn buffers() {
    compare(3, |seed| shaped::case(seed, Flavour::Memref), SIMPLIFYING);
}

#[test]
fn vectors() {
    compare(3, |seed| shaped::case(seed, Flavour::Vector), SIMPLIFYING);
}

#[test]
fn transfers() {
    compare(3, |seed| shaped::case(seed, Flavour::Transfer), SIMPLIFYING);
}

#[test]
fn tosa() {
    let changes = [SIMPLIFYING, &[Change::Passes("--tosa-infer-shapes --tosa-layerwise-constant-fold")]].concat();
    compare(4, |seed| shaped::case(seed, Flavour::Tosa), &changes);
}

#[test]
fn chains_of_linalg_ops() {
    compare(3, |seed| shaped::case(seed, Flavour::Linalg), &[&SIMPLIFYING[..1], LINALG_FORMS].concat());
}

#[test]
fn each_named_linalg_op() {
    compare((named_linalg::names().len() as u64).div_ceil(CASES_PER_SEED), named_linalg::case, LINALG_FORMS);
}

#[test]
fn affine_maps() {
    compare(1, affine::case, SIMPLIFYING);
}

#[test]
fn control_flow() {
    let propagating = Change::Passes("--inline --sccp --int-range-optimizations --loop-invariant-code-motion");
    compare(1, scalars::control_flow_case, &[SIMPLIFYING, &[propagating]].concat());
}

/// LLVM's lowering folds too, so the reference gets all its inputs as arguments. Our side has some as constants.
fn compare(quick: u64, case: impl Fn(u64) -> Case, changes: &[Change]) {
    let reference = |cases: &[Case]| output(&module(cases, Inputs::Arguments));
    for seed in seeds(quick) {
        let cases = (0..CASES_PER_SEED).map(|index| case(seed * CASES_PER_SEED + index)).collect_vec();
        let wanted = reference(&cases);
        for change in changes {
            let changed = |cases: &[Case]| change.apply(&module(cases, Inputs::Mixed));
            if output(&changed(&cases)) != wanted {
                let culprit = cases.chunks(1).find(|case| output(&changed(case)) != reference(case)).unwrap_or(&cases);
                let before = module(culprit, Inputs::Mixed);
                panic!("seed {seed}:\n{before}\nprints something else after {change:?}:\n{}", changed(culprit));
            }
        }
    }
}

impl Change {
    fn apply(self, text: &str) -> String {
        match self {
            Change::Passes(flags) => {
                let arguments = ["opt"].into_iter().chain(flags.split(' ')).collect_vec();
                pipe(env!("CARGO_BIN_EXE_mlir-analyzer"), &arguments, text)
            }
            Change::Actions => {
                let mut document = document(text);
                for index in 0..text.matches("func.func @f").count() {
                    // A function gets the same actions in any module, so that a failure can be narrowed down.
                    let mut rng = fastrand::Rng::with_seed(0);
                    (0..4).for_each(|_| apply_some_action(&mut document, &format!("f{index}"), &mut rng));
                }
                document.text().to_string()
            }
        }
    }
}

fn apply_some_action(document: &mut ide::Document, function: &str, rng: &mut fastrand::Rng) {
    let unit = document.unit_at(0);
    let function = unit.module().top().region(0).ops().find(|op| op.symbol_name() == Some(function)).unwrap();
    let names = function.region(0).walk().filter_map(|op| unit.op_name_span(op));
    let actions = names.flat_map(|name| document.actions(name.start..name.start));
    let is_dull = |title: &str| title.starts_with("Write in") || title.starts_with("Remove unused");
    let mut actions =
        actions.filter(|action| !is_dull(&action.title) && !action.title.contains("newer than 22")).collect_vec();
    let edits = if actions.is_empty() { Vec::new() } else { actions.swap_remove(rng.usize(..actions.len())).edits() };
    drop(actions);
    for edit in edits.into_iter().rev() {
        document.edit(edit.range, &edit.text);
    }
}
