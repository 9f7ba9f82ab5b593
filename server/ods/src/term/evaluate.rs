//! Evaluates terms.

use ir::{Attr, AttrKind, Name, Op, Parametric, Type};
use smallvec::SmallVec;

use super::{Comparison, Term};
use crate::{Arity, Hooks, Literal, Part, RESULT_SEGMENT_SIZES, Signature, ValueDef};

/// The value of a term.
#[derive(Clone, Debug)]
pub enum Datum<'a> {
    Unknown,
    /// An optional operand, result or attribute that is not there.
    Absent,
    Bool(bool),
    Int(i64),
    Text(&'a str),
    Type(Type),
    Attr(&'a Attr),
    Op(Op<'a>),
    Region {
        blocks: usize,
    },
    List(Vec<Datum<'a>>),
}

/// What a term is evaluated on.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    subject: Datum<'a>,
    signature: Option<&'a Signature<'a>>,
    results: &'a [Type],
    op: Option<Op<'a>>,
}

impl<'a> Datum<'a> {
    /// The value as a condition: whatever is there counts as true.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Datum::Unknown => None,
            Datum::Absent => Some(false),
            Datum::Bool(value) => Some(*value),
            Datum::Int(value) => Some(*value != 0),
            Datum::Attr(attr) if attr.as_int().is_some() => None,
            _ => Some(true),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Datum::Int(value) => Some(*value),
            Datum::Bool(value) => Some((*value).into()),
            Datum::Attr(attr) => attr.as_enum(),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<Type> {
        match self {
            Datum::Type(ty) => Some(*ty),
            Datum::Attr(attr) => attr.as_type(),
            _ => None,
        }
    }

    pub fn as_attr(&self) -> Option<&'a Attr> {
        if let Datum::Attr(attr) = self { Some(attr) } else { None }
    }

    /// The elements of a list or of an array attribute.
    pub fn elements(&self) -> Option<Vec<Datum<'a>>> {
        match self {
            Datum::List(items) => Some(items.clone()),
            Datum::Attr(attr) => match attr.kind() {
                AttrKind::Array(items) => Some(items.iter().map(Datum::Attr).collect()),
                _ => Some(attr.to_i64s()?.into_iter().map(Datum::Int).collect()),
            },
            _ => None,
        }
    }

    pub(super) fn equals(&self, other: &Datum<'_>) -> Option<bool> {
        match (self, other) {
            (Datum::Type(a), Datum::Type(b)) => Some(a == b),
            (Datum::Attr(a), Datum::Attr(b)) => Some(a == b),
            (Datum::List(a), Datum::List(b)) if a.len() != b.len() => Some(false),
            (Datum::List(a), Datum::List(b)) => all(a.iter().zip(b).map(|(a, b)| a.equals(b))),
            (Datum::Text(a), Datum::Text(b)) => Some(a == b),
            (Datum::Text(text), Datum::Attr(attr)) | (Datum::Attr(attr), Datum::Text(text)) => {
                Some(attr.as_str()? == *text)
            }
            _ if self.as_type().is_some() => Some(self.as_type() == Some(other.as_type()?)),
            _ => Some(self.as_int()? == other.as_int()?),
        }
    }

    pub(crate) fn parametric(&self) -> Option<&'a Parametric> {
        self.as_type().and_then(Type::as_dialect).or_else(|| self.as_attr()?.as_dialect())
    }

    /// The parameter that a snake-case name stands for.
    pub(super) fn parameter(&self, name: &str) -> Datum<'a> {
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let found = self.parametric().and_then(|x| x.params().iter().find(|(own, _)| letters(own) == letters(name)));
        found.map_or(Datum::Unknown, |(_, value)| value.as_type().map_or(Datum::Attr(value), Datum::from))
    }
}

impl From<Type> for Datum<'_> {
    fn from(ty: Type) -> Self {
        if ty.is_unknown() { Datum::Unknown } else { Datum::Type(ty) }
    }
}

impl From<bool> for Datum<'_> {
    fn from(value: bool) -> Self {
        Datum::Bool(value)
    }
}

impl From<i64> for Datum<'_> {
    fn from(value: i64) -> Self {
        Datum::Int(value)
    }
}

impl<T: Copy + Into<Self>> From<&[T]> for Datum<'_> {
    fn from(items: &[T]) -> Self {
        Datum::List(items.iter().map(|&item| item.into()).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for Datum<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Datum::Unknown, Into::into)
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn of(subject: Datum<'a>) -> Self {
        Scope { subject, signature: None, results: &[], op: None }
    }

    pub(crate) fn of_op(signature: &'a Signature<'a>, results: &'a [Type], op: Option<Op<'a>>) -> Self {
        Scope { subject: Datum::Unknown, signature: Some(signature), results, op }
    }

    pub(crate) fn evaluate(&self, term: &'a Term) -> Datum<'a> {
        let truth = |term| self.evaluate(term).truth();
        match term {
            Term::True => Datum::Bool(true),
            Term::Unknown => Datum::Unknown,
            Term::Int(value) => Datum::Int(*value),
            Term::Text(text) => Datum::Text(text),
            Term::List(items) => Datum::List(items.iter().map(|item| self.evaluate(item)).collect()),
            Term::Subject => self.subject.clone(),
            Term::Op => self.op.map_or(Datum::Unknown, Datum::Op),
            Term::Part(part) => self.part(*part).unwrap_or(Datum::Unknown),
            Term::OperandAt(index) => self.signature.and_then(|x| x.operands.get(*index).copied()).into(),
            Term::ResultAt(index) => self.results.get(*index).copied().into(),
            Term::Buildable(part) => self.group(*part).and_then(|x| x.buildable.as_ref()).and_then(Literal::ty).into(),
            Term::TypeOf(inner) => match self.evaluate(inner) {
                Datum::Attr(attr) => attr.ty().into(),
                Datum::Absent => Datum::Unknown,
                types => types,
            },
            Term::Not(inner) => truth(inner).map(|value| !value).into(),
            Term::All(terms) => all(terms.iter().map(truth)).into(),
            Term::Any(terms) => all(terms.iter().map(|term| truth(term).map(|x| !x))).map(|x| !x).into(),
            Term::If(terms) => {
                truth(&terms[0]).map_or(Datum::Unknown, |holds| self.evaluate(&terms[if holds { 1 } else { 2 }]))
            }
            Term::Compare(comparison, terms) => {
                let (a, b) = (self.evaluate(&terms[0]), self.evaluate(&terms[1]));
                match comparison {
                    Comparison::Equal => a.equals(&b).into(),
                    Comparison::Less => a.as_int().zip(b.as_int()).map(|(a, b)| a < b).into(),
                    Comparison::Greater => a.as_int().zip(b.as_int()).map(|(a, b)| a > b).into(),
                }
            }
            Term::Is(class, inner) => match self.evaluate(inner) {
                Datum::Type(ty) => class.has_type(ty).into(),
                Datum::Attr(attr) => class.has_attr(attr).into(),
                _ => Datum::Unknown,
            },
            Term::With(terms) => self.with(self.evaluate(&terms[0])).evaluate(&terms[1]),
            Term::Each(terms) => {
                let holds = |item| self.with(item).evaluate(&terms[1]).truth();
                self.evaluate(&terms[0]).elements().and_then(|items| all(items.into_iter().map(holds))).into()
            }
            Term::Call(name, arguments) => self.call(*name, arguments),
        }
    }

    fn with(&self, subject: Datum<'a>) -> Self {
        Scope { subject, signature: self.signature, results: self.results, op: self.op }
    }

    fn call(&self, name: Name, arguments: &'a [Term]) -> Datum<'a> {
        let arguments: SmallVec<[_; 2]> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        match (Hooks::get().functions.get(&name), arguments.as_slice()) {
            (_, []) => Datum::Unknown,
            _ if arguments.iter().any(|argument| matches!(argument, Datum::Unknown)) => Datum::Unknown,
            (Some(function), _) => function(&arguments),
            (None, [owner]) => owner.parameter(&name),
            (None, _) => Datum::Unknown,
        }
    }

    fn group(&self, part: Part) -> Option<&'static ValueDef> {
        let def = self.signature?.def;
        match part {
            Part::Operand(group) => def.operands.get(group),
            Part::Result(group) => def.results.get(group),
            Part::Attribute(_) => None,
        }
    }

    fn part(&self, part: Part) -> Option<Datum<'a>> {
        let signature = self.signature?;
        let def = signature.def;
        let types = match part {
            Part::Attribute(index) => {
                return Some(signature.attr(&def.attributes.get(index)?.name).map_or(Datum::Absent, Datum::Attr));
            }
            Part::Operand(group) => signature.group(group),
            Part::Result(group) => {
                &self.results[def.result_range(group, self.results.len(), signature.attrs.get(RESULT_SEGMENT_SIZES))]
            }
        };
        match (&self.group(part)?.arity, types) {
            (Arity::One | Arity::Optional, &[ty]) => Some(ty.into()),
            (Arity::Optional, []) => Some(Datum::Absent),
            (Arity::Variadic, _) => Some(types.into()),
            _ => None,
        }
    }
}

/// False if any is false, even if others are unknown.
pub(super) fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return Some(false),
            Some(true) => {}
            None => result = None,
        }
    }
    result
}
