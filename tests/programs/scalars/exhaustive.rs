//! Every short chain of ops with every constant, where random programs would only sample them.

use itertools::{Itertools, iproduct};

use super::FLOATS;
use super::arithmetic::{FLOAT_OPS, PARTIAL, TOTAL};

/// For each integer op, each side and each 3-bit constant, a function of its own, since a division may be undefined.
pub fn integer_ops_with_constants() -> impl Iterator<Item = String> {
    iproduct!(TOTAL.into_iter().chain(PARTIAL), 0..8, [false, true]).map(|((name, _), constant, is_left)| {
        let operands = ordered("%a", "%c", is_left);
        function("i3", &[format!("%c = arith.constant {constant} : i3\n  %r0 = arith.{name} {operands} : i3")])
    })
}

pub fn float_ops_with_constants() -> impl Iterator<Item = String> {
    FLOAT_OPS.into_iter().filter(|&name| name != "negf").map(|name| {
        let chains = iproduct!(FLOATS, [false, true]).enumerate().map(|(n, (constant, is_left))| {
            let operands = ordered("%a", &format!("%c{n}"), is_left);
            format!("%c{n} = arith.constant 0x{:X} : f32\n  %r{n} = arith.{name} {operands} : f32", constant.to_bits())
        });
        function("f32", &chains.collect_vec())
    })
}

/// `(a ∘ c) ∘ d` for all sums, differences and products that promise not to overflow.
pub fn chains_with_constants() -> impl Iterator<Item = String> {
    let steps = [("addi", false), ("subi", false), ("subi", true), ("muli", false)];
    iproduct!(steps, steps, ["nsw", "nuw"]).map(|((first, is_c_left), (second, is_d_left), flag)| {
        let chains = iproduct!(0..8, 0..8).enumerate().map(|(n, (c, d))| {
            let inner = ordered("%a", &format!("%c{n}"), is_c_left);
            let outer = ordered(&format!("%t{n}"), &format!("%d{n}"), is_d_left);
            format!(
                "%c{n} = arith.constant {c} : i3\n  %d{n} = arith.constant {d} : i3\n  \
                 %t{n} = arith.{first} {inner} overflow<{flag}> : i3\n  %r{n} = arith.{second} {outer} overflow<{flag}> : i3"
            )
        });
        function("i3", &chains.collect_vec())
    })
}

/// `(a ∘ b) ∘ a` and `(a ∘ b) ∘ b`, in both orders, for all ops that are always defined.
pub fn chains_of_arguments() -> impl Iterator<Item = String> {
    TOTAL.into_iter().map(|(first, _)| {
        let chains =
            iproduct!(TOTAL, ["%a", "%b"], [false, true]).enumerate().map(|(n, ((second, _), again, is_left))| {
                let operands = ordered(&format!("%t{n}"), again, is_left);
                format!("%t{n} = arith.{first} %a, %b : i3\n  %r{n} = arith.{second} {operands} : i3")
            });
        function("i3", &chains.collect_vec())
    })
}

fn ordered(value: &str, other: &str, is_other_left: bool) -> String {
    if is_other_left { format!("{other}, {value}") } else { format!("{value}, {other}") }
}

/// Chain `n` defines the result `%rn`.
fn function(ty: &str, chains: &[String]) -> String {
    let (results, types) = ((0..chains.len()).map(|n| format!("%r{n}")).join(", "), vec![ty; chains.len()].join(", "));
    format!(
        "func.func @f(%a: {ty}, %b: {ty}) -> ({types}) {{\n  {}\n  return {results} : {types}\n}}\n",
        chains.join("\n  ")
    )
}
