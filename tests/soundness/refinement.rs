//! Scalar programs give the same after passes and actions, and what the analysis says of their values is true.
//!
//! The inputs are all pairs of: 3-bit integers and poison; special indices, on both widths; special and random floats.

use ir::{Module, Region, Sign};
use itertools::{Itertools, iproduct};
use rewrite::{Facts, Pipeline, Precision};

use crate::interpreter::Interpreter;
use crate::programs::scalars::{self, FLOATS, INDICES, Mix, exhaustive};
use crate::programs::{document, seeds};
use crate::semantics::{Datum, Target};
use crate::{edits, print};

const OTHER_PASSES: [&str; 4] = ["cse", "sccp", "inline", "loop-invariant-code-motion"];

#[test]
fn passes_refine_integer_programs() {
    check_passes(Mix::Integers, 250);
}

#[test]
fn passes_refine_index_programs() {
    check_passes(Mix::Indices, 60);
}

#[test]
fn passes_refine_float_programs() {
    check_passes(Mix::Floats, 80);
}

#[test]
fn all_short_chains_are_refined() {
    check_all(exhaustive::integer_ops_with_constants(), Mix::Integers, false);
    check_all(exhaustive::float_ops_with_constants(), Mix::Floats, false);
    check_all(exhaustive::chains_with_constants(), Mix::Integers, false);
    check_all(exhaustive::chains_of_arguments(), Mix::Integers, true);
}

#[test]
fn passes_avoid_the_traps() {
    for text in include_str!("inputs/traps.mlir").split("// -----") {
        let original = Original::run(text, &inputs(0, Mix::Integers));
        OTHER_PASSES.into_iter().chain(["canonicalize"]).for_each(|pass| _ = original.check_pass(pass));
    }
}

#[test]
fn actions_refine_programs() {
    for (seed, mix) in seeds(18).map(|seed| (seed, [Mix::Integers, Mix::Indices, Mix::Floats][seed as usize % 3])) {
        let original = Original::random(seed, mix);
        for (title, module) in edits::checked_actions(&original.document) {
            original.assert_refined_by(&module, &title);
        }
    }
}

#[test]
fn values_stay_within_their_ranges() {
    let mut bounded = 0;
    for (seed, mix) in seeds(200).map(|seed| (seed, [Mix::Integers, Mix::Indices][seed as usize % 2])) {
        let text = scalars::module(seed, mix);
        let document = document(&text);
        let unit = document.unit_at(0);
        let facts = Facts::of_program(unit.module().top(), Precision::Ranges);
        for (target, arguments) in inputs(seed, mix) {
            let mut interpreter = Interpreter::new(target);
            if interpreter.run(entry(unit.module()), &arguments).is_err() {
                continue;
            }
            for (value, datum) in interpreter.history {
                let (Datum::Int(bits), Some(range)) = (datum, facts.range(value)) else { continue };
                // The range of an `index` speaks of its value extended to 64 bits.
                let signed = target.integer(value.ty()).signed(bits);
                let readings = [(Sign::Signed, signed), (Sign::Unsigned, signed.rem_euclid(1 << range.width()))];
                assert!(
                    readings
                        .iter()
                        .all(|&(sign, number)| (range.bounds(sign).0..=range.bounds(sign).1).contains(&number)),
                    "seed {seed}:\n{text}on {arguments:?} with {target:?}, {} is {signed}, outside {range:?}",
                    unit.program.value_name(value).unwrap(),
                );
                bounded += usize::from(!range.is_full() && range.single().is_none());
            }
        }
    }
    assert!(bounded > 10_000, "the programs hardly exercise the ranges");
}

fn check_passes(mix: Mix, quick: u64) {
    let mut changed = 0;
    for seed in seeds(quick) {
        let original = Original::random(seed, mix);
        for pass in ["canonicalize", "int-range-optimizations", OTHER_PASSES[seed as usize % OTHER_PASSES.len()]] {
            changed += u64::from(original.check_pass(pass));
        }
    }
    assert!(changed > quick, "the programs hardly exercise the rewrites");
}

/// The programs use only their first argument, unless `uses_both`.
fn check_all(programs: impl Iterator<Item = String>, mix: Mix, uses_both: bool) {
    let mut inputs = inputs(0, mix);
    inputs.retain(|(_, [a, b])| uses_both || (a.refines(*b) && b.refines(*a)));
    let changed = programs.filter(|text| Original::run(text, &inputs).check_pass("canonicalize")).count();
    assert!(changed > 0, "the programs do not exercise the rewrites");
}

/// A program, and its results on all inputs for which it is defined.
struct Original {
    document: ide::Document,
    runs: Vec<(Target, [Datum; 2], Vec<Datum>)>,
}

impl Original {
    fn random(seed: u64, mix: Mix) -> Original {
        Original::run(&format!("// seed {seed}\n{}", scalars::module(seed, mix)), &inputs(seed, mix))
    }

    fn run(text: &str, inputs: &[(Target, [Datum; 2])]) -> Original {
        let document = document(text);
        let body = entry(document.unit_at(0).module());
        let runs = inputs.iter().filter_map(|&(target, arguments)| {
            Some((target, arguments, Interpreter::new(target).run(body, &arguments).ok()?))
        });
        Original { runs: runs.collect(), document }
    }

    /// Returns whether the pass changes anything.
    fn check_pass(&self, pass: &str) -> bool {
        let before = self.document.unit_at(0).module();
        let (mut module, mut pipeline) = (before.clone(), Pipeline::default());
        pipeline.push(pass, "").unwrap();
        if let Err(error) = pipeline.run(&mut module, &mut ide::verify_after_pass) {
            panic!("{}{error}", self.document.text());
        }
        let is_changed = print(&module) != print(before);
        if is_changed {
            self.assert_refined_by(&module, pass);
        }
        is_changed
    }

    fn assert_refined_by(&self, module: &Module, rewrite: &str) {
        for (target, arguments, wanted) in &self.runs {
            let found = Interpreter::new(*target).patient().run(entry(module), arguments);
            assert!(
                found.as_ref().is_ok_and(|found| found.iter().zip_eq(wanted).all(|(new, &old)| new.refines(old))),
                "{}on {arguments:?} with {target:?} gives {wanted:?}, but {found:?} after {rewrite}:\n{}",
                self.document.text(),
                print(module),
            );
        }
    }
}

fn entry(module: &Module) -> Region<'_> {
    module.top().region(0).ops().next().unwrap().region(0)
}

fn inputs(seed: u64, mix: Mix) -> Vec<(Target, [Datum; 2])> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let widths: &[u32] = if mix == Mix::Indices { &[32, 64] } else { &[64] };
    let mut inputs = Vec::new();
    for target in widths.iter().map(|&index_width| Target { index_width }) {
        let values = match mix {
            Mix::Indices => INDICES.map(|value| target.integer(ir::Type::index()).wrapped(value.into())).to_vec(),
            Mix::Floats => {
                let random = [(); 2].map(|()| f32::from_bits(rng.u32(..)));
                FLOATS.into_iter().chain(random).map(|value| Datum::Float(value.into())).collect()
            }
            Mix::Integers | Mix::Defined => (0..8).map(Datum::Int).chain([Datum::Poison]).collect(),
        };
        inputs.extend(iproduct!(&values, &values).map(|(&a, &b)| (target, [a, b])));
    }
    inputs
}
