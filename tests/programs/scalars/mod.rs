//! Random programs on scalars, with branches, loops and calls.

mod arithmetic;
mod control_flow;
pub mod exhaustive;

use itertools::Itertools;

use super::builder::{Named, Program};
use super::{Case, Input};

pub const FLOATS: [f32; 12] =
    [0.0, -0.0, 1.0, -1.0, 2.5, -3.0, 0.1, 1e-45, 3e38, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
/// Small numbers, and those at which a 32-bit and a 64-bit `index` part.
pub const INDICES: [i64; 12] = [0, 1, -1, 2, -3, 7, 33, (1 << 31) - 1, -1 << 31, 1 << 32, i64::MAX, i64::MIN];

/// What a program computes with.
#[derive(Clone, Copy, PartialEq)]
pub enum Mix {
    Integers,
    Indices,
    Floats,
    /// Integers, with nothing that can be poison or undefined, or run for ever.
    Defined,
}

impl Mix {
    /// The type of the arguments.
    fn ty(self) -> &'static str {
        match self {
            Mix::Integers => "i3",
            Mix::Indices => "index",
            Mix::Floats => "f32",
            Mix::Defined => "i32",
        }
    }
}

struct Generator<'p> {
    program: &'p mut Program<&'static str>,
    mix: Mix,
    /// The kinds of op to use. A few kinds at a time meet each other far more often than all would.
    palette: [usize; 3],
    depth: usize,
    may_call: bool,
}

/// A module whose first function takes two arguments and returns its last three values. It may call `@helper`.
pub fn module(seed: u64, mix: Mix) -> String {
    let (mut program, ty) = (Program::new(seed), mix.ty());
    let mut generator = Generator::new(&mut program, mix);
    generator.may_call = true;
    generator.body(2..8);
    let results = program.values.iter().rev().take(3);
    let (names, types) =
        (results.clone().map(|value| &value.name).join(", "), results.map(|value| value.about).join(", "));
    let mut text =
        format!("func.func @f(%a: {ty}, %b: {ty}) -> ({types}) {{\n{}  return {names} : {types}\n}}\n", program.body);
    if text.contains("@helper") {
        let mut program = Program::new(!seed);
        let mut generator = Generator::new(&mut program, mix);
        generator.body(1..4);
        let result = generator.operand(ty);
        text += &format!(
            "func.func private @helper(%a: {ty}, %b: {ty}) -> {ty} {{\n{}  return {result} : {ty}\n}}\n",
            program.body
        );
    }
    text
}

/// A case without undefined behaviour, most of whose ops are branches and loops.
pub fn control_flow_case(seed: u64) -> Case {
    case(seed, Mix::Defined.ty(), |program| {
        let mut generator = Generator::new(program, Mix::Defined);
        generator.palette[0] = 1;
        (0..5).for_each(|_| generator.step());
    })
}

/// A case with three small inputs, that prints the last three values of what `build` adds.
pub(super) fn case(seed: u64, ty: &'static str, build: impl Fn(&mut Program<&'static str>)) -> Case {
    let mut program = Program::new(seed);
    let inputs = ["%a", "%b", "%c"].map(|name| Input {
        name: name.into(),
        ty: ty.into(),
        literal: program.rng.i32(-20..20).to_string(),
    });
    program.values.extend(inputs.iter().map(|input| Named { name: input.name.clone(), about: ty }));
    build(&mut program);
    for Named { name, about } in program.values.clone().into_iter().rev().take(3) {
        program.line(&format!("vector.print {name} : {about}"));
    }
    Case { inputs: inputs.into(), body: program.body }
}

impl<'p> Generator<'p> {
    fn new(program: &'p mut Program<&'static str>, mix: Mix) -> Generator<'p> {
        let palette = [(); 3].map(|()| program.rng.usize(..1000));
        Generator { program, mix, palette, depth: 0, may_call: false }
    }

    fn body(&mut self, steps: std::ops::Range<usize>) {
        self.declare(["%a".into(), "%b".into()]);
        // Arguments of a known range give the range analysis something to work on.
        if self.mix != Mix::Floats && self.program.rng.u8(..3) == 0 {
            self.clamp("%a");
            self.clamp("%b");
        }
        (0..self.program.rng.usize(steps)).for_each(|_| self.step());
    }

    /// Brings values of the main type into scope.
    fn declare(&mut self, names: impl IntoIterator<Item = String>) {
        self.program.values.extend(names.into_iter().map(|name| Named { name, about: self.mix.ty() }));
    }

    fn step(&mut self) {
        let (kind, main) = (self.program.choose(&self.palette), self.mix.ty());
        let ty = self.program.pick(|_| true).map_or(main, |value| value.about);
        let (group, variant) = (if self.mix == Mix::Defined { kind % 4 } else { kind % 10 }, kind / 10);
        match group {
            0 => self.comparison(ty),
            1 if self.depth < 2 => self.control_flow(),
            3 => self.select(),
            4 | 5 => self.cast(ty),
            6 if self.may_call && variant % 2 == 0 => {
                let [a, b] = self.operands(main);
                self.program.define(&format!("func.call @helper({a}, {b}) : ({main}, {main}) -> {main}"), main);
            }
            _ if ty.starts_with('f') => self.float_arithmetic(ty, variant),
            7 => self.promising_arithmetic(ty),
            8 => self.partial_arithmetic(ty, variant),
            6 => self.extended_arithmetic(ty),
            _ => self.total_arithmetic(ty, variant),
        }
    }

    fn constant(&mut self, ty: &str) -> String {
        let op = match ty {
            _ if self.mix != Mix::Defined && self.program.rng.u8(..30) == 0 => format!("ub.poison : {ty}"),
            "i1" => format!("arith.constant {}", self.program.rng.bool()),
            "f32" => format!("arith.constant 0x{:X} : f32", self.program.choose(&FLOATS).to_bits()),
            "f64" => format!("arith.constant 0x{:X} : f64", f64::from(self.program.choose(&FLOATS)).to_bits()),
            "index" | "i64" => format!("arith.constant {} : {ty}", self.program.choose(&INDICES)),
            _ => format!("arith.constant {} : {ty}", self.program.choose(&[0, 0, 1, 1, -1, -1, 2, 3, -2, -3, -4])),
        };
        self.program.temporary(&op)
    }

    fn operand(&mut self, ty: &str) -> String {
        let picked = self.program.pick(|own| *own == ty).filter(|_| self.program.rng.u8(..3) > 0);
        picked.map_or_else(|| self.constant(ty), |value| value.name)
    }

    fn operands(&mut self, ty: &str) -> [String; 2] {
        [self.operand(ty), self.operand(ty)]
    }
}
