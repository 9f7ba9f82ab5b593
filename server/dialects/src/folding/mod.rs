//! What the folds and patterns of all dialects share.

mod elements;
mod elementwise;
pub(crate) mod integer;
mod matching;

pub(crate) use elements::*;
pub(crate) use elementwise::*;
pub(crate) use matching::*;
