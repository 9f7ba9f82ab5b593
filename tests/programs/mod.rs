//! Seeded random programs for the soundness tests. Nothing here shares code with the rewrites.

pub mod affine;
mod builder;
pub mod named_linalg;
pub mod numbers;
pub mod scalars;
pub mod shaped;

use std::time::{Duration, Instant};

use itertools::Itertools;

/// The body of a function that prints its results.
pub struct Case {
    pub inputs: Vec<Input>,
    pub body: String,
}

pub struct Input {
    pub name: String,
    pub ty: String,
    pub literal: String,
}

/// Where a function's inputs are defined.
#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    Arguments,
    /// About half of them are constants in the function, for folds to work on.
    Mixed,
}

/// `quick` seeds, from `SOUNDNESS_SEED` or zero on. With `SOUNDNESS_SECONDS`, more follow until that time is up.
pub fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse().expect("a number"));
    let (first, end) = (setting("SOUNDNESS_SEED"), Instant::now() + Duration::from_secs(setting("SOUNDNESS_SECONDS")));
    (first..).take_while(move |seed| seed - first < quick || Instant::now() < end)
}

pub fn document(text: &str) -> ide::Document {
    ide::initialize();
    let document = ide::Document::new(text, ide::Registry::builtin());
    assert_eq!(document.errors(), [], "{text}");
    document
}

/// A module with a function for each case, and a `@main` that calls them.
pub fn module(cases: &[Case], inputs: Inputs) -> String {
    let mut functions = String::new();
    let mut calls = String::new();
    for (index, case) in cases.iter().enumerate() {
        let is_constant =
            |input: &&Input| inputs == Inputs::Mixed && input.literal.bytes().fold(0, |a, b| a ^ b) % 2 == 0;
        let (constants, passed): (Vec<_>, Vec<_>) = case.inputs.iter().partition(is_constant);
        let define = |inputs: &[&Input], suffix: &str| {
            inputs
                .iter()
                .map(|Input { name, ty, literal }| format!("  {name}{suffix} = arith.constant {literal} : {ty}\n"))
                .join("")
        };
        let parameters = passed.iter().map(|input| format!("{}: {}", input.name, input.ty)).join(", ");
        functions +=
            &format!("func.func @f{index}({parameters}) {{\n{}{}  return\n}}\n", define(&constants, ""), case.body);
        let arguments = passed.iter().map(|input| format!("{}_{index}", input.name)).join(", ");
        calls += &define(&passed, &format!("_{index}"));
        calls +=
            &format!("  call @f{index}({arguments}) : ({}) -> ()\n", passed.iter().map(|input| &input.ty).join(", "));
    }
    format!(
        "func.func private @printMemrefI32(memref<*xi32>)\nfunc.func private @printMemrefF32(memref<*xf32>)\n\
         {functions}func.func @main() {{\n{calls}  return\n}}\n"
    )
}

fn shaped_type(kind: &str, shape: &[usize], element: &str) -> String {
    format!("{kind}<{}{element}>", shape.iter().map(|size| format!("{size}x")).join(""))
}

/// A memref of any layout.
fn buffer_type(shape: &[usize], element: &str) -> String {
    shaped_type("memref", shape, &format!("{element}, strided<[{}], offset: ?>", vec!["?"; shape.len()].join(", ")))
}

/// Nested lists of this shape.
fn literal(shape: &[usize], element: &mut dyn FnMut() -> String) -> String {
    let Some((&size, rest)) = shape.split_first() else { return element() };
    format!("[{}]", (0..size).map(|_| literal(rest, element)).join(", "))
}
