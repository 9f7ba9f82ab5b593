//! Random loops that compute with affine maps.

use itertools::Itertools;

use super::builder::{Named, Program};
use super::{Case, scalars};

pub fn case(seed: u64) -> Case {
    scalars::case(seed, "index", |program| {
        let (low, length, step) = (program.rng.i32(-4..9), program.rng.i32(0..9), program.rng.i32(1..5));
        program.line(&format!("affine.for %i = {low} to {} step {step} {{", low + length));
        program.values.push(Named { name: "%i".into(), about: "index" });
        for _ in 0..4 {
            let operands = [(); 2].map(|()| program.pick(|_| true).unwrap().name).join(", ");
            let (name, count) = program.choose(&[("apply", 1), ("apply", 1), ("min", 2), ("max", 3)]);
            let results = (0..count).map(|_| expression(program, 3)).join(", ");
            let value =
                program.define(&format!("affine.{name} affine_map<(d0, d1) -> ({results})>({operands})"), "index");
            program.line(&format!("vector.print {} : index", value.name));
            // Only these may be the dimensions of later maps.
            program.values.pop_if(|_| name != "apply");
        }
        split_and_join(program);
        program.line("}");
        // What the loop defined is out of scope, and has been printed.
        program.values.clear();
    })
}

/// Delinearizes an index, linearizes a run of the digits, and delinearizes that by their extents in another order.
fn split_and_join(program: &mut Program<&str>) {
    let extents = (0..program.rng.usize(2..5)).map(|_| program.choose(&[1, 2, 3, 4])).collect_vec();
    let size: usize = extents.iter().product();
    let index = program.temporary(&format!("affine.apply affine_map<(d0) -> (d0 * 7 mod {size})>(%i)"));
    let digits = delinearize(program, &index, &extents);
    let run = program.rng.usize(..extents.len() - 1)..extents.len() - program.rng.usize(..2);
    let (disjoint, mut extents) = (program.choose(&["disjoint", ""]), extents[run.clone()].to_vec());
    let operands = format!("[{}] by ({})", digits[run].join(", "), basis(program, &extents));
    let joined = program.temporary(&format!("affine.linearize_index {disjoint} {operands} : index"));
    if program.rng.bool() {
        program.rng.shuffle(&mut extents);
    }
    for digit in delinearize(program, &joined, &extents) {
        program.line(&format!("vector.print {digit} : index"));
    }
}

fn delinearize(program: &mut Program<&str>, index: &str, extents: &[usize]) -> Vec<String> {
    let digits = extents.iter().map(|_| program.fresh_name()).collect_vec();
    let (basis, types) = (basis(program, extents), vec!["index"; extents.len()].join(", "));
    program.line(&format!("{} = affine.delinearize_index {index} into ({basis}) : {types}", digits.join(", ")));
    digits
}

/// The outermost extent may be left out.
fn basis(program: &mut Program<&str>, extents: &[usize]) -> String {
    extents[program.rng.usize(..2).min(extents.len() - 1)..].iter().join(", ")
}

fn expression(program: &mut Program<&str>, depth: usize) -> String {
    match program.rng.u8(..if depth == 0 { 2 } else { 8 }) {
        dim @ (0 | 1) => format!("d{dim}"),
        2 | 3 => format!(
            "({} {} {})",
            expression(program, depth - 1),
            program.choose(&["+", "-"]),
            expression(program, depth - 1)
        ),
        _ => {
            let operator = program.choose(&["+", "*", "mod", "floordiv", "ceildiv"]);
            format!("({} {operator} {})", expression(program, depth - 1), program.choose(&[2, 3, 4, 8]))
        }
    }
}
