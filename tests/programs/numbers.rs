//! Single `arith` and `math` ops on wide integers and on floats, whose results are printed bit for bit.

use itertools::iproduct;

use super::builder::Program;
use super::{Case, Input};

const ON_TWO_INTEGERS: &[&str] = &[
    "arith.addi",
    "arith.subi",
    "arith.muli",
    "arith.divui",
    "arith.remui",
    "arith.remsi",
    "arith.ceildivui",
    "arith.maxsi",
    "arith.minui",
    "arith.xori",
];
const ON_ONE_INTEGER: &[&str] = &["absi", "ctlz", "cttz", "ctpop"];
const ON_TWO_FLOATS: &[&str] = &[
    "arith.addf",
    "arith.subf",
    "arith.mulf",
    "arith.divf",
    "arith.remf",
    "arith.maximumf",
    "arith.minimumf",
    "math.copysign",
];
const ON_ONE_FLOAT: &[&str] = &["absf", "ceil", "floor", "round", "roundeven", "trunc", "sqrt"];

pub fn case(seed: u64) -> Case {
    let mut program = Program::<()>::new(seed);
    let (kind, width) = program.choose(&[('i', 17), ('i', 64), ('i', 65), ('i', 128), ('f', 16), ('f', 32), ('f', 64)]);
    let ty = format!("{kind}{width}");
    let inputs = ["%a", "%b", "%c", "%d"].map(|name| {
        let bits = if kind == 'f' { float_bits(&mut program, width) } else { integer_bits(&mut program, width) };
        Input { name: name.into(), ty: ty.clone(), literal: format!("0x{bits:X}") }
    });
    let (unary, binary) = if kind == 'f' { (ON_ONE_FLOAT, ON_TWO_FLOATS) } else { (ON_ONE_INTEGER, ON_TWO_INTEGERS) };
    let unary = iproduct!(unary, &inputs).map(|(name, x)| format!("math.{name} {}", x.name));
    let binary = iproduct!(binary, ["%a, %b", "%c, %d"]).map(|(name, operands)| format!("{name} {operands}"));
    for op in unary.chain(binary) {
        let mut result = program.temporary(&format!("{op} : {ty}"));
        if kind == 'f' {
            // Any NaN is as good as another.
            let is_nan = program.temporary(&format!("arith.cmpf uno, {result}, {result} : {ty}"));
            let bits = program.temporary(&format!("arith.bitcast {result} : {ty} to i{width}"));
            let ones = program.temporary(&format!("arith.constant -1 : i{width}"));
            result = program.temporary(&format!("arith.select {is_nan}, {ones}, {bits} : i{width}"));
        }
        print_bits(&mut program, &result, width);
    }
    Case { inputs: inputs.into(), body: program.body }
}

/// Neither zero nor minus one, so that every division is defined.
fn integer_bits(program: &mut Program<()>, width: u32) -> u128 {
    let all = u128::MAX >> (128 - width);
    let magnitude = program.rng.u128(..) >> program.rng.u32(128 - width..128);
    program.choose(&[magnitude, magnitude, all - magnitude, all / 2, all / 2 + 1]).clamp(1, all - 1)
}

/// The exponent is often near one, or at either end; the fraction is often zero or a tie.
fn float_bits(program: &mut Program<()>, width: u32) -> u128 {
    let exponent_bits = match width {
        16 => 5,
        32 => 8,
        _ => 11,
    };
    let (fraction_bits, top) = (width - 1 - exponent_bits, (1u128 << exponent_bits) - 1);
    let (any_exponent, any_fraction) = (program.rng.u128(..top), program.rng.u128(..1 << fraction_bits));
    let exponent = program.choose(&[0, top, top - 1, top / 2 - 1, top / 2, top / 2 + 1, any_exponent]);
    let fraction = program.choose(&[0, 1 << (fraction_bits - 1), 1 << (fraction_bits - 2), any_fraction, any_fraction]);
    (program.rng.u128(..2) << (width - 1)) | (exponent << fraction_bits) | fraction
}

/// `vector.print` takes at most 64 bits.
fn print_bits(program: &mut Program<()>, value: &str, width: u32) {
    let wide = program.temporary(&format!("arith.extui {value} : i{width} to i192"));
    for shift in (0..width).step_by(64) {
        let amount = program.temporary(&format!("arith.constant {shift} : i192"));
        let shifted = program.temporary(&format!("arith.shrui {wide}, {amount} : i192"));
        let word = program.temporary(&format!("arith.trunci {shifted} : i192 to i64"));
        program.line(&format!("vector.print {word} : i64"));
    }
}
