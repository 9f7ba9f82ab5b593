//! The parts of an op that its parser collects.

use std::ops::Range;

use ir::{Attr, Attrs, OpName, RegionId, Type};
use smallvec::SmallVec;

use super::names::NameId;

/// An op that is being read.
pub struct OpState {
    pub name: OpName,
    /// Where the name stands in the parser's text.
    pub name_span: Range<usize>,
    /// Each operand with the type that the text gives it.
    pub operands: SmallVec<[(Operand, Type); 4]>,
    pub result_types: SmallVec<[Type; 2]>,
    pub attrs: Attrs,
    pub successors: SmallVec<[Successor; 2]>,
    pub regions: SmallVec<[RegionId; 2]>,
}

/// `%name` or `%name#number`. It is bound to a value once everything is read.
#[derive(Clone, Copy)]
pub struct Operand {
    pub(super) name: NameId,
    pub(super) number: u32,
    pub(super) start: u32,
    pub(super) end: u32,
}

/// `^name`.
#[derive(Clone, Copy)]
pub struct Successor(pub(super) Operand);

/// An argument of an entry block, declared before its region.
#[derive(Clone)]
pub struct Argument {
    /// `None` where the syntax gives only a type.
    pub name: Option<Operand>,
    /// [`Type::unknown`] until the op's parser has worked it out.
    pub ty: Type,
    pub attrs: Attrs,
    pub location: Option<Attr>,
}

impl OpState {
    pub(super) fn new(name: OpName, name_span: Range<usize>) -> OpState {
        OpState {
            name,
            name_span,
            operands: SmallVec::new(),
            result_types: SmallVec::new(),
            attrs: Attrs::new(),
            successors: SmallVec::new(),
            regions: SmallVec::new(),
        }
    }

    pub fn add_operand(&mut self, operand: Operand, ty: Type) {
        self.operands.push((operand, ty));
    }

    /// Adds operands that all have one type.
    pub fn add_operands(&mut self, operands: &[Operand], ty: Type) {
        self.operands.extend(operands.iter().map(|&operand| (operand, ty)));
    }
}

impl Operand {
    /// Where it stands in the parser's text.
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether both are spelled alike.
    pub fn is_same(self, other: Operand) -> bool {
        (self.name, self.number) == (other.name, other.number)
    }
}

impl Argument {
    pub fn new(name: Operand, ty: Type) -> Argument {
        Argument { name: Some(name), ..Argument::unnamed(ty) }
    }

    pub fn unnamed(ty: Type) -> Argument {
        Argument { name: None, ty, attrs: Attrs::new(), location: None }
    }
}
