//! MLIR's types, attributes, ops, blocks and regions in memory.
