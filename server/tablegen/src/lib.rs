//! Evaluates TableGen files to records. It knows nothing of MLIR.

mod json;
mod records;

pub use records::{Dag, Def, Position, Record, RecordId, Records, Value};
