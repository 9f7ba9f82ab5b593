//! Decides where the types that a format leaves out come from.

use ods::{OpDef, Part, TypeRelation};

use super::program::{Group, TypeSource, Typing, Variable};

/// How the operands and the results get their types, given the parts that the format spells.
pub(super) fn plan(def: &'static OpDef, spelled: &[Variable]) -> (Typing, Typing) {
    let by_group = |part: fn(usize) -> Part, count: usize| -> Vec<TypeSource> {
        (0..count).map(|index| source(def, spelled, part(index))).collect()
    };
    let operands = match spelled.contains(&Variable::OperandTypes(Group::All)) {
        true => Typing::OneList,
        false => Typing::ByGroup(by_group(Part::Operand, def.operands.len())),
    };
    let results = by_group(Part::Result, def.results.len());
    let is_written = results.iter().any(|source| matches!(source, TypeSource::Written));
    let results = if spelled.contains(&Variable::ResultTypes(Group::All)) {
        Typing::OneList
    } else if !is_written && results.iter().any(|source| matches!(source, TypeSource::Unknown)) {
        Typing::Inferred
    } else {
        Typing::ByGroup(results)
    };
    (operands, results)
}

fn source(def: &'static OpDef, spelled: &[Variable], part: Part) -> TypeSource {
    let is_spelled = |part: &Part| {
        spelled.contains(&match *part {
            Part::Operand(index) => Variable::OperandTypes(Group::at(index)),
            Part::Result(index) => Variable::ResultTypes(Group::at(index)),
            Part::Attribute(index) => Variable::Attribute(index),
        })
    };
    if is_spelled(&part) {
        return TypeSource::Written;
    }
    let related = def.relations.iter().rev().find_map(|relation| match relation {
        TypeRelation::Same(parts) if parts.contains(&part) => {
            parts.iter().copied().rfind(is_spelled).map(|from| TypeSource::Derived(from, None))
        }
        TypeRelation::Derived { from, to, transform } if *to == part && is_spelled(from) => {
            Some(TypeSource::Derived(*from, Some(transform)))
        }
        _ => None,
    });
    let alike = || {
        let with_results = def.has_trait("SameOperandsAndResultType");
        let applies = with_results || (matches!(part, Part::Operand(_)) && def.has_trait("SameTypeOperands"));
        let results = (0..def.results.len()).map(Part::Result).filter(|_| with_results);
        let from = (0..def.operands.len()).map(Part::Operand).chain(results).find(is_spelled);
        from.filter(|_| applies).map(|from| TypeSource::Derived(from, None))
    };
    let buildable = match part {
        Part::Operand(index) => def.operands[index].buildable.is_some(),
        Part::Result(index) => def.results[index].buildable.is_some() && !def.results[index].is_variable(),
        Part::Attribute(_) => false,
    };
    related.or_else(alike).unwrap_or(if buildable { TypeSource::Buildable } else { TypeSource::Unknown })
}
