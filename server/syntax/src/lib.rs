//! The structure of MLIR text, whether valid, broken or foreign.
