//! A dialect-agnostic tree-sitter grammar for MLIR.
