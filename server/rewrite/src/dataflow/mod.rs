//! What is known of each value on every path that can run: its constant, or the range of an integer.

mod range;
mod solver;

use ir::{Attr, Key, Name, Op, Region, Value, ValueId};
use rustc_hash::FxHashMap;

pub use self::range::IntRange;
use self::solver::Solver;

/// The result of the analysis.
#[derive(Default)]
pub struct Facts {
    /// A value that control never reaches has no entry.
    values: FxHashMap<Key<ValueId>, Fact>,
}

/// How much the analysis tracks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Constants,
    Ranges,
}

/// The one way that control takes from an op, where its operands decide that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Successor(usize),
    /// A region of the op, or of its parent if it is a terminator.
    Region(usize),
    /// The results of the op, or of its parent if it is a terminator.
    Results,
}

/// What dialects tell the analysis.
#[derive(Default)]
pub struct FlowHooks {
    destinations: FxHashMap<Name, DestinationFn>,
    ranges: FxHashMap<Name, RangeFn>,
}

pub type DestinationFn = fn(Op<'_>, &Facts) -> Option<Destination>;
/// Bounds a result of the op, or an argument of its regions that no operand feeds.
pub type RangeFn = fn(Op<'_>, Value<'_>, &Facts) -> Option<IntRange>;

#[derive(Clone, PartialEq)]
enum Fact {
    Constant(Attr),
    /// With the number of times that it has grown.
    Range(IntRange, u8),
    Unknown,
}

impl Facts {
    /// Analyses a region whose arguments and outer values may be anything. The results of invalid ops may be anything too.
    pub fn of_region(region: Region<'_>, precision: Precision) -> Facts {
        let mut solver = Solver::new(precision, None);
        solver.within = Some(region);
        solver.solve([region])
    }

    /// Analyses all inside an op, and follows the calls to the functions in it.
    pub fn of_program(root: Op<'_>, precision: Precision) -> Facts {
        Solver::new(precision, Some(root)).solve(root.regions())
    }

    /// The constant that a value always has.
    pub fn constant(&self, value: Value<'_>) -> Option<Attr> {
        if let Fact::Constant(constant) = self.values.get(&value.key())? { Some(constant.clone()) } else { None }
    }

    /// The constant of an integer value, read as signed.
    pub fn integer(&self, value: Value<'_>) -> Option<i64> {
        self.constant(value)?.as_int()?.to_i64()
    }

    /// The bounds of an integer or an index of up to 64 bits. They may be those of its type.
    pub fn range(&self, value: Value<'_>) -> Option<IntRange> {
        self.values.get(&value.key()).and_then(Fact::range).or_else(|| IntRange::of_type(value.ty()))
    }
}

impl FlowHooks {
    pub fn destination(&mut self, op: &str, choose: DestinationFn) {
        self.destinations.insert(Name::new(op), choose);
    }

    /// `ops` are names separated by spaces.
    pub fn range(&mut self, ops: &str, bound: RangeFn) {
        self.ranges.extend(ops.split_ascii_whitespace().map(|op| (Name::new(op), bound)));
    }
}

impl Fact {
    fn range(&self) -> Option<IntRange> {
        match self {
            Fact::Constant(constant) => IntRange::of_constant(constant),
            Fact::Range(range, _) => Some(*range),
            Fact::Unknown => None,
        }
    }
}
