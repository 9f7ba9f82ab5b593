//! Lists of sizes, offsets and the like, whose entries are numbers or values.

use ir::{Attr, DYNAMIC, Op, Value, Values};
use rewrite::{OpBuilder, Plan, Val};

use super::{Build, Match};

/// An index that is written as a number, or computed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mixed {
    Static(i64),
    Dynamic(Val),
}

impl Mixed {
    /// The list whose dynamic entries are `values`, as it is written.
    pub fn list(statics: &[i64], values: Values<'_>) -> Vec<Mixed> {
        interleave(statics, values.map(Mixed::from))
    }

    /// As [`Mixed::list`], with the constants from `least` on as numbers.
    pub fn folded_list(statics: &[i64], values: Values<'_>, least: i64) -> Vec<Mixed> {
        interleave(statics, values.map(|value| Mixed::folded(value, least)))
    }

    /// A number if the value is a constant of at least `least`.
    pub fn folded(value: Value<'_>, least: i64) -> Mixed {
        value.i64().filter(|&number| number >= least && number != DYNAMIC).map_or_else(|| value.into(), Mixed::Static)
    }

    /// As [`Mixed::folded`], for an entry of a list of `op`.
    pub fn fold(self, op: Op<'_>, least: i64) -> Mixed {
        match self {
            Mixed::Static(_) => self,
            Mixed::Dynamic(value) => Mixed::folded(op.with(value.id), least),
        }
    }

    pub fn number(self) -> Option<i64> {
        if let Mixed::Static(number) = self { Some(number) } else { None }
    }

    /// The value, which for a number is a new constant.
    pub fn value(self, plan: &mut Plan<'_>) -> Val {
        match self {
            Mixed::Static(number) => plan.index(number),
            Mixed::Dynamic(value) => value,
        }
    }
}

impl From<Value<'_>> for Mixed {
    fn from(value: Value<'_>) -> Mixed {
        Mixed::Dynamic(value.into())
    }
}

fn interleave(statics: &[i64], mut dynamics: impl Iterator<Item = Mixed>) -> Vec<Mixed> {
    let entry = |&number: &i64| if number == DYNAMIC { dynamics.next() } else { Some(Mixed::Static(number)) };
    statics.iter().filter_map(entry).collect()
}

/// The numbers of a list, with [`DYNAMIC`] for its values.
pub(crate) fn statics(list: &[Mixed]) -> Vec<i64> {
    list.iter().map(|entry| entry.number().unwrap_or(DYNAMIC)).collect()
}

/// The values of a list.
pub(crate) fn dynamics(list: &[Mixed]) -> Vec<Val> {
    list.iter().filter_map(|entry| if let Mixed::Dynamic(value) = entry { Some(*value) } else { None }).collect()
}

pub(crate) trait WithMixed {
    /// Appends a list's values as a group of operands, and stores its numbers in the attribute `name`.
    fn mixed(self, name: &str, list: &[Mixed]) -> Self;
}

impl WithMixed for OpBuilder<'_, '_> {
    fn mixed(self, name: &str, list: &[Mixed]) -> Self {
        self.group(dynamics(list)).attr(name, Attr::int_array(64, statics(list)))
    }
}
