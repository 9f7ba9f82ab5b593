//! What each MLIR dialect's definitions leave to code.

pub mod views;
