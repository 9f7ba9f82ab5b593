//! What the folds and patterns of all dialects share.

pub(crate) mod chains;
mod elements;
mod elementwise;
pub(crate) mod integer;
mod matching;
mod mixed;
pub(crate) mod regions;
pub(crate) mod reshapes;
pub(crate) mod shaped;
pub(crate) mod window;

pub(crate) use elements::*;
pub(crate) use elementwise::*;
pub(crate) use matching::*;
pub(crate) use mixed::*;
