//! Result types that follow from operands and attributes.

use ir::{Attr, Attrs, Failure, Name, OpName, Type};
use smallvec::SmallVec;

use crate::{Hooks, OPERAND_SEGMENT_SIZES, OpDef, Part, term::Scope};

/// A short list of types.
pub type Types = SmallVec<[Type; 2]>;

/// What is known of an op before its results are.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub def: &'static OpDef,
    pub operands: &'a [Type],
    pub attrs: &'a Attrs,
}

/// The result types by the op's declaration or by its hook; `None` if neither can tell.
pub fn infer_result_types(signature: &Signature<'_>) -> Result<Option<Types>, Failure> {
    let def = signature.def;
    if !def.inferred_results.is_empty() {
        let scope = Scope::of_op(signature, &[], None);
        return Ok(def.inferred_results.iter().map(|term| scope.evaluate(term).as_type()).collect());
    }
    let hook = Hooks::get().inference.get(&def.interned_name()).filter(|_| def.familiar);
    match hook {
        Some(infer) if !signature.operands.iter().any(|ty| ty.is_unknown()) => infer(signature),
        _ => Ok(None),
    }
}

/// Whether an op may be written with `actual` result types where `inferred` ones follow.
pub fn are_compatible_results(op: OpName, inferred: &[Type], actual: &[Type]) -> bool {
    inferred == actual || Hooks::get().compatibility.get(&op.name()).is_some_and(|test| test(inferred, actual))
}

impl<'a> Signature<'a> {
    /// The types of the operand group of this name.
    pub fn operands_of(&self, name: &str) -> &'a [Type] {
        if let Some(Part::Operand(group)) = self.def.part(name) { self.group(group) } else { &[] }
    }

    /// The type of the operand of this name.
    pub fn operand(&self, name: &str) -> Option<Type> {
        self.operands_of(name).first().copied()
    }

    /// An attribute, or its default.
    pub fn attr(&self, name: &str) -> Option<&'a Attr> {
        self.attrs.get(name).or_else(|| self.def.attribute(name)?.default.as_ref()?.attr())
    }

    /// The integers of an array attribute.
    pub fn ints(&self, name: &str) -> Option<Vec<i64>> {
        self.attr(name)?.to_i64s()
    }

    pub(crate) fn group(&self, group: usize) -> &'a [Type] {
        &self.operands[self.def.operand_range(group, self.operands.len(), self.attrs.get(OPERAND_SEGMENT_SIZES))]
    }
}

impl OpDef {
    fn interned_name(&self) -> Name {
        *self.name_slot.get_or_init(|| Name::new(&self.name))
    }
}
