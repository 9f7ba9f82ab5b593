//! Checks MLIR's structure, constraints, traits and symbols.
