//! Generators, benchmarks and comparisons with MLIR.

fn main() {}
