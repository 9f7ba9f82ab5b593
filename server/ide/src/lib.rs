//! MLIR documents and the editor features on them.
