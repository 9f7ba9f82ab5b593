//! The MLIR language server.
