//! What an op's definition declares of its operands, results, attributes, regions and successors.

use std::ops::Range;

use ir::{Code, Fault, Op, Type};
use ods::{Arity, OpDef, Signature, ValueDef};

use crate::{Blame, Checked, Site, ensure, fail, twins::ValueTypes};

/// How many of something an op must have.
#[derive(Clone, Copy)]
enum Count {
    Exactly(usize),
    AtLeast(usize),
}

pub(crate) fn counts(op: Op<'_>, def: &OpDef) -> Checked {
    let site = || op.coded(Code::Constraint);
    let simple = |count: Count, noun| match count {
        Count::Exactly(0) => format!("requires zero {noun}s"),
        Count::Exactly(1) => format!("requires one {noun}"),
        Count::Exactly(wanted) => format!("expected {wanted} {noun}s"),
        Count::AtLeast(wanted) => format!("expected {wanted} or more {noun}s"),
    };
    if let Some(count) = unmet(def.regions.iter().map(|region| region.variadic), op.regions().len()) {
        fail!(site(), "{}", simple(count, "region"));
    }
    if let Some(count) = unmet(def.results.iter().map(ValueDef::is_variable), op.results().len()) {
        fail!(site(), "{}", simple(count, "result"));
    }
    let found = op.successors().len();
    match unmet(def.successors.iter().map(|successor| successor.variadic), found) {
        Some(Count::Exactly(1)) => fail!(site(), "requires 1 successor but found {found}"),
        Some(Count::Exactly(wanted)) => fail!(site(), "requires {wanted} successors but found {found}"),
        Some(Count::AtLeast(wanted)) => fail!(site(), "requires at least {wanted} successors but found {found}"),
        None => {}
    }
    let found = op.operands().len();
    match unmet(def.operands.iter().map(ValueDef::is_variable), found) {
        Some(Count::Exactly(0)) => fail!(site(), "requires zero operands"),
        Some(Count::Exactly(1)) => fail!(site(), "requires a single operand"),
        Some(count) => fail!(site(), "{}, but found {found}", simple(count, "operand")),
        None => Ok(()),
    }
}

pub(crate) fn constraints(op: Op<'_>, def: &'static OpDef, types: &ValueTypes) -> Checked {
    attributes(op, def)?;
    values(op, &def.operands, types.operands(), Fault::Operand, |group| ods::operand_range(op, group))?;
    values(op, &def.results, types.results(), Fault::Result, |group| ods::result_range(op, group))?;
    conditions(op, def, types)?;
    regions(op, def)
}

/// The constraints on the op as a whole, which may look at where it stands.
#[inline]
pub(crate) fn conditions(op: Op<'_>, def: &'static OpDef, types: &ValueTypes) -> Checked {
    let signature = Signature { def, operands: types.operands(), attrs: op.attrs() };
    let unmet = def.conditions.iter().find(|condition| !condition.accepts_op(op, &signature, types.results()));
    let Some(summary) = unmet.map(|condition| &condition.summary) else { return Ok(()) };
    let failure = op.coded(Code::Constraint).error(format_args!("failed to verify that {summary}"));
    Err(crate::traits::with_inferred_remedy(op, failure))
}

/// Checks that the sizes in a dense array attribute add up to `count`.
pub(crate) fn segment_sizes(op: Op<'_>, attribute: &str, noun: &str, count: usize) -> Checked {
    let site = || op.coded(Code::Constraint).on_attr(attribute);
    let mut total = 0;
    match op.attr(attribute).map(ir::Attr::kind) {
        Some(ir::AttrKind::DenseArray(element, sizes)) if element.is_int(32) => {
            for size in sizes.i64s() {
                ensure!(size >= 0, site(), "'{attribute}' attribute cannot have negative elements");
                total += size;
            }
        }
        Some(_) => fail!(site(), "requires dense i32 array attribute '{attribute}'"),
        None => {}
    }
    ensure!(
        total == count as i64,
        site(),
        "{noun} count ({count}) does not match with the total size ({total}) specified in attribute '{attribute}'"
    );
    Ok(())
}

#[inline]
fn unmet(variable: impl ExactSizeIterator<Item = bool>, found: usize) -> Option<Count> {
    let groups = variable.len();
    let fixed = variable.filter(|variable| !variable).count();
    if fixed == groups {
        (found != fixed).then_some(Count::Exactly(fixed))
    } else {
        (found < fixed).then_some(Count::AtLeast(fixed))
    }
}

fn attributes(op: Op<'_>, def: &OpDef) -> Checked {
    let missing =
        def.attributes.iter().filter(|attribute| !attribute.optional && !op.attrs().contains(&attribute.name));
    if let Some(name) = missing.map(|attribute| attribute.name).min() {
        fail!(op.coded(Code::Constraint), "requires attribute '{name}'");
    }
    for attribute in &def.attributes {
        let name = attribute.name;
        ensure!(
            op.attr(&name).is_none_or(|value| attribute.constraint.accepts_attr(value)),
            op.coded(Code::Constraint).on_attr(&name),
            "attribute '{name}' failed to satisfy constraint: {}",
            attribute.constraint.summary
        );
    }
    Ok(())
}

#[inline]
fn values(
    op: Op<'_>,
    groups: &[ValueDef],
    types: &[Type],
    fault: fn(usize) -> Fault,
    range: impl Fn(usize) -> Range<usize>,
) -> Checked {
    let site = |index| -> Site<'_> { op.coded(Code::Constraint).on(fault(index)) };
    let noun = || if fault(0) == Fault::Operand(0) { "operand" } else { "result" };
    let is_fixed = !groups.iter().any(ValueDef::is_variable);
    for (position, group) in groups.iter().enumerate() {
        let Range { start, end } = if is_fixed { position..position + 1 } else { range(position) };
        let found = end - start;
        match &group.arity {
            Arity::One if found == 0 => fail!(op.coded(Code::Constraint), "requires {} '{}'", noun(), group.name),
            Arity::Optional if found > 1 => {
                fail!(site(start), "{} group starting at #{start} requires 0 or 1 element, but found {found}", noun())
            }
            Arity::Nested(sizes) => segment_sizes(op, sizes, &group.name, found)?,
            _ => {}
        }
        for (index, &ty) in (start..).zip(&types[start..end]) {
            let summary = &group.constraint.summary;
            ensure!(
                group.constraint.accepts_type(ty),
                site(index),
                "{} #{index} must be {summary}, but got '{ty}'",
                noun()
            );
        }
    }
    Ok(())
}

fn regions(op: Op<'_>, def: &OpDef) -> Checked {
    let declared = def.regions.iter().chain(def.regions.last().into_iter().cycle());
    for (index, (region, declared)) in op.regions().zip(declared).enumerate() {
        // A body that is out being rewritten shows no blocks.
        let is_away = region.entry().is_none() && !region.is_empty();
        if !is_away && !declared.constraint.accepts_region(region.blocks().len()) {
            let name = if declared.name.is_empty() { String::new() } else { format!("('{}') ", declared.name) };
            let summary = &declared.constraint.summary;
            fail!(op.coded(Code::Constraint), "region #{index} {name}failed to verify constraint: {summary}");
        }
    }
    Ok(())
}
