//! What a format has read of an op so far.

use ir::{Attr, Attrs, RegionId, Type};
use ods::OpDef;
use smallvec::SmallVec;

use super::program::{Group, Variable};
use crate::{OpState, Operand, Successor};

/// The parts of an op in the order of the text, each with the group that it belongs to.
#[derive(Default)]
pub(super) struct Parts {
    pub operands: Grouped<Operand, 6>,
    pub operand_types: Grouped<Type, 4>,
    pub result_types: Grouped<Type, 2>,
    pub regions: Grouped<RegionId, 2>,
    pub successors: Grouped<Successor, 2>,
    /// The lengths of the inner lists of nested operand groups.
    pub lengths: Grouped<u32, 2>,
}

pub(super) struct Grouped<T, const N: usize>(SmallVec<[(Group, T); N]>);

/// The arguments of a `custom<…>` directive, by position, for its parser to fill in. A `ref` argument holds what was
/// read earlier. Asking for an argument of another kind gives nothing, and giving it something does nothing.
pub struct Parsed<'p> {
    pub(super) def: &'static OpDef,
    pub(super) arguments: &'p [Variable],
    pub(super) parts: &'p mut Parts,
    pub(super) state: &'p mut OpState,
}

impl<T, const N: usize> Default for Grouped<T, N> {
    fn default() -> Self {
        Grouped(SmallVec::new())
    }
}

impl<T: Copy, const N: usize> Grouped<T, N> {
    #[inline]
    pub fn push(&mut self, group: Group, value: T) {
        self.0.push((group, value));
    }

    pub fn extend(&mut self, group: Group, values: impl IntoIterator<Item = T>) {
        self.0.extend(values.into_iter().map(|value| (group, value)));
    }

    #[inline]
    pub fn of(&self, group: Group) -> impl Iterator<Item = T> + Clone {
        self.0.iter().filter(move |(own, _)| *own == group).map(|&(_, value)| value)
    }
}

impl Parts {
    pub fn add_types(&mut self, variable: Variable, types: impl IntoIterator<Item = Type>) {
        match variable {
            Variable::OperandTypes(group) => self.operand_types.extend(group, types),
            Variable::ResultTypes(group) => self.result_types.extend(group, types),
            _ => {}
        }
    }
}

impl Parsed<'_> {
    /// The number of arguments.
    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    /// The op so far. Only its name and attributes are filled in; `attr-dict` arguments stand for the latter.
    pub fn state(&mut self) -> &mut OpState {
        self.state
    }

    pub fn attrs(&mut self) -> &mut Attrs {
        &mut self.state.attrs
    }

    /// A string argument.
    pub fn text(&self, argument: usize) -> &'static str {
        if let Some(Variable::Text(text)) = self.arguments.get(argument) { text } else { "" }
    }

    pub fn attr(&self, argument: usize) -> Option<&Attr> {
        let Variable::Attribute(index) = self.arguments.get(argument)? else { return None };
        self.state.attrs.get(&self.def.attributes[*index].name)
    }

    pub fn set_attr(&mut self, argument: usize, value: Attr) {
        if let Some(Variable::Attribute(index)) = self.arguments.get(argument) {
            self.state.attrs.set(self.def.attributes[*index].name, value);
        }
    }

    pub fn operands(&self, argument: usize) -> Vec<Operand> {
        let Some(Variable::Operands(group)) = self.arguments.get(argument) else { return Vec::new() };
        self.parts.operands.of(*group).collect()
    }

    pub fn add_operand(&mut self, argument: usize, operand: Operand) {
        self.add_operands(argument, [operand]);
    }

    pub fn add_operands(&mut self, argument: usize, operands: impl IntoIterator<Item = Operand>) {
        if let Some(Variable::Operands(group)) = self.arguments.get(argument) {
            self.parts.operands.extend(*group, operands);
        }
    }

    /// Adds one inner list to a list of lists of operands. Their types are added as one flat list.
    pub fn add_operand_list(&mut self, argument: usize, operands: &[Operand]) {
        if let Some(Variable::Operands(group)) = self.arguments.get(argument) {
            self.parts.lengths.push(*group, operands.len() as u32);
        }
        self.add_operands(argument, operands.iter().copied());
    }

    pub fn types(&self, argument: usize) -> Vec<Type> {
        match self.arguments.get(argument) {
            Some(Variable::OperandTypes(group)) => self.parts.operand_types.of(*group).collect(),
            Some(Variable::ResultTypes(group)) => self.parts.result_types.of(*group).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether an argument stands for types.
    pub fn is_types(&self, argument: usize) -> bool {
        matches!(self.arguments.get(argument), Some(Variable::OperandTypes(_) | Variable::ResultTypes(_)))
    }

    /// The position of the argument that is the operand group or attribute called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        super::program::position_of(self.def, self.arguments, name)
    }

    /// The name of the dialect attribute that an argument must be.
    pub fn attr_class(&self, argument: usize) -> Option<&'static str> {
        let Variable::Attribute(index) = self.arguments.get(argument)? else { return None };
        if let ods::Class::Defined(name) = &self.def.attributes[*index].class { Some(name) } else { None }
    }

    pub fn ty(&self, argument: usize) -> Option<Type> {
        self.types(argument).first().copied()
    }

    pub fn add_type(&mut self, argument: usize, ty: Type) {
        self.add_types(argument, [ty]);
    }

    pub fn add_types(&mut self, argument: usize, types: impl IntoIterator<Item = Type>) {
        if let Some(&variable) = self.arguments.get(argument) {
            self.parts.add_types(variable, types);
        }
    }

    pub fn region(&self, argument: usize) -> Option<RegionId> {
        let Variable::Regions(group) = self.arguments.get(argument)? else { return None };
        self.parts.regions.of(*group).next()
    }

    /// Adds a region. One that is never added is empty.
    pub fn add_region(&mut self, argument: usize, region: RegionId) {
        if let Some(Variable::Regions(group)) = self.arguments.get(argument) {
            self.parts.regions.push(*group, region);
        }
    }

    pub fn add_successor(&mut self, argument: usize, successor: Successor) {
        if let Some(Variable::Successors(group)) = self.arguments.get(argument) {
            self.parts.successors.push(*group, successor);
        }
    }
}
