//! What the generated typed views of ops have in common.

use ir::{Attr, Op};

use crate::{Defined, OpDef, Segments, ValueDef, operand_range, result_range};

/// A typed view of the ops of one name. It is implemented for the view with the `'static` lifetime.
pub trait View: 'static {
    const NAME: &'static str;
    /// The view of an op that is borrowed for `'a`.
    type At<'a>: Copy;

    /// The view, if the op has this name and [`is_well_formed`].
    fn of(op: Op<'_>) -> Option<Self::At<'_>>;
}

/// Whether an op has all the operands, results, attributes, regions and successors that its view promises.
/// Their types and contents may still be wrong.
pub fn is_well_formed(op: Op<'_>) -> bool {
    let Some(def) = op.def().filter(|def| def.familiar && op.is_whole()) else { return false };
    has_values(&def.operands, def.operand_segments, op.operands().len(), |group| operand_range(op, group).len())
        && has_values(&def.results, def.result_segments, op.results().len(), |group| result_range(op, group).len())
        && op.regions().len() >= def.regions.iter().filter(|region| !region.variadic).count()
        && op.successors().len() >= def.successors.iter().filter(|successor| !successor.variadic).count()
        && has_attributes(def, op)
}

/// An attribute of an op, or the default that its definition gives.
pub fn attr_or_default<'a>(op: Op<'a>, name: &str) -> Option<&'a Attr> {
    op.attr(name).or_else(|| op.def()?.attribute(name)?.default.as_ref()?.attr())
}

fn has_values(groups: &[ValueDef], segments: Segments, count: usize, length: impl Fn(usize) -> usize) -> bool {
    let mut single = groups.iter().enumerate().filter(|(_, group)| !group.is_variable());
    match segments {
        Segments::Even => single.count() <= count,
        Segments::Sized => single.all(|(group, _)| length(group) == 1),
    }
}

fn has_attributes(def: &OpDef, op: Op<'_>) -> bool {
    let mut required = def.attributes.iter().filter(|attribute| !attribute.optional);
    required.all(|attribute| op.attr(&attribute.name).is_some_and(|attr| attribute.class.admits_attr(attr)))
}
