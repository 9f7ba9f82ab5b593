//! The expressions that constraints and type relations are made of.
//!
//! Logic has three values: whatever cannot be judged is [`Datum::Unknown`], and only a definite "no" is an error.

mod evaluate;
mod functions;

use std::sync::atomic::{AtomicU64, Ordering};

pub use evaluate::Datum;
pub(crate) use evaluate::Scope;
pub(crate) use functions::FUNCTIONS;
use ir::{Attr, AttrKind, Name, Op, Type};
use serde::{Deserialize, Serialize};

use crate::{Class, Constraint, Part, Signature, Types};

/// An expression over a subject, which is a type, an attribute or a region, and over the parts of an op.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Term {
    #[default]
    True,
    /// Something that was not recognised.
    Unknown,
    Int(i64),
    Text(String),
    List(Vec<Term>),
    Subject,
    /// The op itself.
    Op,
    /// The type or types of an operand or result group, or an attribute.
    Part(Part),
    /// The type of the operand at a position, whatever its group.
    OperandAt(usize),
    ResultAt(usize),
    /// The one type that a group can have.
    Buildable(Part),
    /// The type of a typed attribute. Types stay as they are.
    TypeOf(Box<Term>),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    /// A condition and two alternatives.
    If(Box<[Term; 3]>),
    Compare(Comparison, Box<[Term; 2]>),
    Is(Class, Box<Term>),
    /// The second term, with the first as its subject.
    With(Box<[Term; 2]>),
    /// Whether the second term holds with each element of the first as its subject.
    Each(Box<[Term; 2]>),
    /// A function of [`crate::Hooks`], or else the parameter of this name of a dialect's type or attribute.
    Call(#[serde(with = "crate::table::name")] Name, Vec<Term>),
}

/// The other three comparisons are negations of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    Less,
    Greater,
}

/// Some of what a constraint has accepted. Programs use few types and attributes many times.
#[derive(Debug, Default)]
pub(crate) struct Memo([AtomicU64; 16]);

impl Term {
    /// The type or types that a type relation derives from `ty`; `None` if it cannot tell.
    pub fn apply(&self, ty: Type) -> Option<Types> {
        match Scope::of(Datum::from(ty)).evaluate(self) {
            Datum::List(items) => items.iter().map(Datum::as_type).collect(),
            Datum::Attr(list) if let Some(items) = list.as_array() => items.iter().map(ir::Attr::as_type).collect(),
            single => Some([single.as_type()?].into_iter().collect()),
        }
    }

    pub(crate) fn call(name: &str, arguments: Vec<Term>) -> Term {
        Term::Call(Name::new(name), arguments)
    }
}

impl Constraint {
    /// Whether a type satisfies this constraint, or may.
    #[inline]
    pub fn accepts_type(&self, ty: Type) -> bool {
        // Types are never freed, so an address stands for one.
        let address = std::ptr::from_ref(ty.kind()).addr();
        self.accepted.holds(address as u64, || self.accepts(&Scope::of(Datum::from(ty))))
    }

    /// Whether an attribute satisfies this constraint, or may.
    pub fn accepts_attr(&self, attr: &Attr) -> bool {
        let test = || self.accepts(&Scope::of(Datum::Attr(attr)));
        match attr.kind() {
            // The fingerprint covers only the start of their elements.
            AttrKind::Dense(..) | AttrKind::DenseArray(..) => test(),
            _ => self.accepted.holds(attr.fingerprint(), test),
        }
    }

    /// Whether a region of this many blocks satisfies this constraint, or may.
    pub fn accepts_region(&self, blocks: usize) -> bool {
        self.accepts(&Scope::of(Datum::Region { blocks }))
    }

    /// Whether an op with this signature and these results satisfies this condition, or may.
    pub fn accepts_op(&self, op: Op<'_>, signature: &Signature<'_>, results: &[Type]) -> bool {
        self.accepts(&Scope::of_op(signature, results, Some(op)))
    }

    fn accepts<'a>(&'a self, scope: &Scope<'a>) -> bool {
        scope.evaluate(&self.predicate).truth() != Some(false)
    }
}

impl Memo {
    /// Calls `test` unless it has passed for `key` lately.
    #[inline]
    fn holds(&self, key: u64, test: impl FnOnce() -> bool) -> bool {
        let entry = &self.0[(key.wrapping_mul(0x9e37_79b9) >> 16) as usize % self.0.len()];
        // An entry that was never set is zero.
        if key != 0 && entry.load(Ordering::Relaxed) == key {
            return true;
        }
        let passed = test();
        if passed {
            entry.store(key, Ordering::Relaxed);
        }
        passed
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
