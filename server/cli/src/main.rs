//! A language server, checker and optimizer for MLIR that needs no LLVM.

fn main() {}
