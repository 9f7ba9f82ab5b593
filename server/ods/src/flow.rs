//! Where branches and ops with regions send control, and which values go along.

use std::ops::Range;

use ir::{Op, Values};

use crate::{Hooks, is_well_formed};

/// The values that a branch passes to one successor.
#[derive(Clone, Debug, Default)]
pub struct SuccessorOperands {
    /// How many leading arguments of the successor the op itself produces.
    pub produced: usize,
    /// The op's operands that go to the other arguments.
    pub forwarded: Range<usize>,
}

/// A way that control may take into, between or out of the regions of an op.
#[derive(Clone)]
pub struct Edge<'a> {
    pub from: EdgeSource<'a>,
    /// The region that is entered, or `None` for the op's results.
    pub to: Option<usize>,
    /// The block arguments or results that receive the values.
    pub inputs: Values<'a>,
}

/// Where an [`Edge`] starts.
#[derive(Clone)]
pub enum EdgeSource<'a> {
    /// Before the op, passing these of its operands.
    Parent(Values<'a>),
    /// At the terminators of this region; see [`region_exit_operands`].
    Region(usize),
}

/// What a branch passes to its successor of this number, if its dialect says.
pub fn successor_operands(op: Op<'_>, successor: usize) -> Option<SuccessorOperands> {
    Hooks::get().branches.get(&op.name().name()).filter(|_| is_well_formed(op))?(op, successor)
}

/// All edges of an op with regions, if its dialect says.
pub fn region_edges(op: Op<'_>) -> Option<Vec<Edge<'_>>> {
    Hooks::get().region_edges.get(&op.name().name()).filter(|_| is_well_formed(op))?(op)
}

/// The operands that a terminator passes along the edges that leave its region.
pub fn region_exit_operands(terminator: Op<'_>) -> Values<'_> {
    let skipped = Hooks::get().exit_offsets.get(&terminator.name().name()).copied().unwrap_or(0);
    terminator.operands().slice(skipped..usize::MAX)
}

impl From<Range<usize>> for SuccessorOperands {
    fn from(forwarded: Range<usize>) -> Self {
        SuccessorOperands { produced: 0, forwarded }
    }
}

impl<'a> Edge<'a> {
    pub fn from_parent(operands: Values<'a>, to: Option<usize>, inputs: Values<'a>) -> Self {
        Edge { from: EdgeSource::Parent(operands), to, inputs }
    }

    pub fn from_region(region: usize, to: Option<usize>, inputs: Values<'a>) -> Self {
        Edge { from: EdgeSource::Region(region), to, inputs }
    }
}
