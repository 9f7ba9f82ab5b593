//! Lowers an op's traits, and works out which result types follow from them.

use itertools::Itertools;
use tablegen::Def;

use super::{
    Context,
    names::{Meaning, last_segment},
    predicate::{any, not, operation, predicate_code, type_of, with},
};
use crate::{Constraint, Effect, EffectKind, OpDef, Part, Term, Trait, TypeRelation, ValueDef};

/// The traits of a record in order, each once, with an interface after its bases.
pub(super) fn flatten(def: Def<'_>) -> Vec<Def<'_>> {
    fn add<'a>(found: Def<'a>, flat: &mut Vec<Def<'a>>) {
        if found.is("TraitList") {
            found.defs("traits").for_each(|inner| add(inner, flat));
        } else if flat.iter().all(|known| known.name() != found.name()) {
            found.defs("baseInterfaces").for_each(|base| add(base, flat));
            flat.push(found);
        }
    }
    let mut flat = Vec::new();
    def.defs("traits").for_each(|found| add(found, &mut flat));
    flat
}

pub(super) fn class_name(def: Def<'_>) -> &str {
    let path = def.string("trait").split('<').next().unwrap_or("");
    last_segment(path.trim_end_matches("::Trait").trim_end_matches("::Impl"))
}

pub(super) fn add_traits(context: Context<'_>, def: Def<'_>, op: &mut OpDef) {
    for found in flatten(def) {
        if found.is("PredTrait") {
            let relation = relation(context, found, op);
            op.conditions
                .push(Constraint::new(found.string("summary"), condition(context, found, op, relation.as_ref())));
            op.relations.extend(relation);
        } else if !found.string("trait").is_empty() && !op.has_trait(class_name(found)) {
            op.traits.push(native_trait(context, found));
        }
        if found.is("MemoryEffects") {
            op.effects.get_or_insert_default().extend(found.defs("effects").filter_map(|x| effect(x, None)));
        }
    }
    // A definition that does not include the interface's file does not get it.
    if def.records().id("InferTypeOpInterface").is_some()
        && !op.infers_results()
        && let Some(results) = inferred_results(op)
    {
        op.inferred_results = results;
        op.traits.push(Trait { name: "InferTypeOpInterface".to_owned(), ..Trait::default() });
    }
}

pub(super) fn effect(def: Def<'_>, on: Option<Part>) -> Option<Effect> {
    let kind = match last_segment(def.string("effect")) {
        "Allocate" => EffectKind::Allocate,
        "Free" => EffectKind::Free,
        "Read" => EffectKind::Read,
        "Write" => EffectKind::Write,
        _ => return None,
    };
    Some(Effect { kind, on, resource: last_segment(def.string("resource")).replace("DefaultResource", "") })
}

fn native_trait(context: Context<'_>, def: Def<'_>) -> Trait {
    let list = def.string("trait").split_once('<').and_then(|(_, rest)| rest.rsplit_once('>'));
    let argument = |class: &str| match context.resolve(class) {
        Some(Meaning::Op(name)) => name,
        _ => last_segment(class).to_owned(),
    };
    Trait {
        name: class_name(def).to_owned(),
        arguments: list.into_iter().flat_map(|(list, _)| list.split(',')).map(argument).collect(),
        structural: def.is("StructuralOpTrait"),
    }
}

fn relation(context: Context<'_>, def: Def<'_>, op: &OpDef) -> Option<TypeRelation> {
    if def.is("AllTypesMatch") {
        let parts = def.list("values").iter().map(|name| op.part(name.as_str()?));
        return parts.collect::<Option<_>>().map(TypeRelation::Same);
    }
    let (from, to, code) = if def.is("ShapedTypeMatchesElementCountAndTypes") {
        (def.string("shaped"), def.string("elements"), "SmallVector($_self.getNumElements(), $_self.getElementType())")
    } else {
        (def.string("lhs"), def.string("rhs"), def.field("transformer").as_str()?)
    };
    let transform = match context.within(op).code(code) {
        // The dialect's code may supply it under this name.
        Term::Unknown => Term::call(&format!("{}.{to}", op.name), vec![Term::Subject]),
        transform => transform,
    };
    Some(TypeRelation::Derived { from: op.part(from)?, to: op.part(to)?, transform })
}

fn condition(context: Context<'_>, def: Def<'_>, op: &OpDef, relation: Option<&TypeRelation>) -> Term {
    let ty = |part: &Part| type_of(Term::Part(*part));
    let equal = |a, b| operation("==", vec![a, b]).unwrap_or(Term::Unknown);
    match relation {
        Some(TypeRelation::Same(parts)) => {
            Term::All(parts.iter().tuple_windows().map(|(a, b)| equal(ty(a), ty(b))).collect())
        }
        Some(TypeRelation::Derived { from, to, transform }) if predicate_code(def).contains("equal") => {
            let holds = equal(with(ty(from), transform.clone()), ty(to));
            if def.is("OptionalTypesMatchWith") {
                any(vec![not(Term::Part(*from)), not(Term::Part(*to)), holds])
            } else {
                holds
            }
        }
        _ => context.within(op).predicate(def),
    }
}

fn inferred_results(op: &OpDef) -> Option<Vec<Term>> {
    if op.results.is_empty() || op.results.iter().any(ValueDef::is_variable) {
        return None;
    }
    if op.has_trait("SameOperandsAndResultType") {
        let operand = op.operands.iter().position(|operand| !operand.is_variable())?;
        return Some(vec![Term::Part(Part::Operand(operand)); op.results.len()]);
    }
    let buildable =
        |(index, result): (_, &ValueDef)| result.buildable.as_ref().map(|_| Term::Buildable(Part::Result(index)));
    let mut results: Vec<_> = op.results.iter().enumerate().map(buildable).collect();
    // Each round settles at least one more result, if any can be.
    for relation in std::iter::repeat_n(&op.relations, op.results.len()).flatten() {
        let known = |part: &Part| match *part {
            Part::Result(index) => results[index].clone(),
            _ => Some(type_of(Term::Part(*part))),
        };
        let (source, targets) = match relation {
            TypeRelation::Same(parts) => (parts.iter().find_map(known), parts.as_slice()),
            TypeRelation::Derived { from, to, transform } => {
                (known(from).map(|from| with(from, transform.clone())), std::slice::from_ref(to))
            }
        };
        for target in targets {
            if let Part::Result(index) = *target {
                results[index] = results[index].take().or_else(|| source.clone());
            }
        }
    }
    results.into_iter().collect()
}
