//! What is wrong with a unit's text: the errors met while parsing, and the names that did not bind.

use std::ops::Range;

use ir::{Code, Failure, ItemId, Op, OpStatus, Remedy, Use, Value};

use super::{
    Program,
    scopes::{Miss, defined_at, region_of_value},
    source::{Offset, Source},
};

/// An error at a place in the unit.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Range<usize>,
    pub failure: Failure,
    /// Another place that explains it.
    pub related: Option<(Range<usize>, &'static str)>,
}

impl Program {
    /// All errors of syntax and naming, in no meaningful order.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for &item in &self.sources.troubled {
            let (source, base) = (self.source(item), self.base(item) as Offset);
            let place = |span: &Range<Offset>| (base + span.start) as usize..(base + span.end) as usize;
            problems.extend(source.errors.iter().map(|error| Problem {
                span: place(&error.span),
                failure: error.failure.clone(),
                related: error.related.as_ref().map(|(span, message)| (place(span), *message)),
            }));
            self.misses(item, source, &mut problems);
        }
        problems
    }

    /// Tells quickly where [`Program::problems`] is not worth asking for.
    pub fn may_have_problems(&self) -> bool {
        !self.sources.troubled.is_empty()
    }

    fn misses(&self, item: ItemId, source: &Source, problems: &mut Vec<Problem>) {
        let root = self.module.item_root(item);
        let mut undefined = Vec::new();
        for (miss, &placeholder) in &source.placeholders {
            let placeholder = root.with(placeholder);
            let is_excused = miss.found.is_some_and(|found| root.with(found).ty().is_unknown())
                || source.redefined.contains(&miss.name);
            if is_excused || (miss.ty.is_unknown() && miss.found.is_some()) {
                continue;
            }
            let uses = placeholder.uses().filter(|at| at.user.is_whole());
            match miss.found {
                Some(_) => problems.extend(uses.filter_map(|at| self.mismatch(miss, placeholder, at))),
                None => undefined.extend(
                    uses.filter(|at| !self.may_be_declared_around(at.user, placeholder))
                        .filter_map(|at| Some((miss.name, self.operand_span(at.user, at.index)?.start, at))),
                ),
            }
        }
        // One missing definition is one mistake, however often it is used.
        undefined.sort_unstable_by_key(|&(name, start, _)| (name, start));
        undefined.dedup_by_key(|&mut (name, ..)| name);
        if undefined.is_empty() {
            return;
        }
        let mut elsewhere = rustc_hash::FxHashMap::default();
        for (value, mention) in source.values.iter().filter(|(_, mention)| mention.written().is_some()) {
            if undefined.binary_search_by_key(&mention.name, |u| u.0).is_ok()
                && region_of_value(root.ir(), value).is_some()
            {
                let first = elsewhere.entry(mention.name).or_insert(value);
                if mention.at < source.values.get(*first).at {
                    *first = value;
                }
            }
        }
        let found =
            undefined.into_iter().map(|(name, _, at)| (at, elsewhere.get(&name).map(|&value| root.with(value))));
        problems.extend(found.filter_map(|(at, elsewhere)| self.undefined(at, elsewhere)));
    }

    /// Whether an enclosing op of unknown syntax mentions the name, perhaps to declare it.
    fn may_be_declared_around(&self, user: Op<'_>, placeholder: Value<'_>) -> bool {
        let name = self.value_name(placeholder).map(|name| name.text);
        let mentions = |op: Op<'_>| op.operands().any(|value| self.value_name(value).map(|name| name.text) == name);
        user.ancestors().filter(|op| op.status() != OpStatus::Whole).any(mentions)
    }

    fn mismatch(&self, miss: &Miss, placeholder: Value<'_>, at: Use<'_>) -> Option<Problem> {
        let span = self.operand_span(at.user, at.index)?;
        let (value, name) = (placeholder.resolved(), self.value_name(placeholder)?);
        let definition = self.value_span(placeholder.with(miss.found?))?;
        if value == placeholder {
            let failure = Failure::new(Code::UndefinedValue, "reference to invalid result number");
            return Some(Problem { span, failure, related: Some((definition, "defined here")) });
        }
        let (item, written, actual) = (value.key().item, miss.ty, value.ty());
        let defined = self.base(item) as Offset + defined_at(value.ir(), self.source(item), value.id());
        if (span.start as Offset) < defined {
            let message = format!("definition of SSA value '{}#{}' has type '{actual}'", name.text, name.number);
            let failure = Failure::new(Code::TypeMismatch, format_args!("{message}, but it was used as '{written}'"));
            return Some(Problem { span: definition, failure, related: Some((span, "previously used here")) });
        }
        let message = format!("use of value '{}' expects different type than prior uses", name.text);
        let mut failure = Failure::new(Code::TypeMismatch, format_args!("{message}: '{written}' vs '{actual}'"));
        failure.op = Some(at.user.key());
        Some(Problem { span, failure: failure.at_operand(at.index), related: Some((definition, "prior use here")) })
    }

    /// `elsewhere` has the same name, but is in a region that the use does not see.
    fn undefined(&self, at: Use<'_>, elsewhere: Option<Value<'_>>) -> Option<Problem> {
        let span = self.operand_span(at.user, at.index)?;
        let name = self.value_name(at.user.operand(at.index))?.text;
        let definition = elsewhere.and_then(|value| self.value_span(value));
        // MLIR lets a use stand for a later definition in any region, unless that is inside the user.
        let is_inside = |value: Value<'_>| {
            value.region().and_then(|home| home.parent()).is_some_and(|owner| at.user.contains(owner))
        };
        let later = elsewhere.filter(|&value| !is_inside(value)).zip(definition.clone());
        if let Some((value, definition)) = later.filter(|(_, definition)| definition.start > span.start) {
            if value.owner_block().is_some_and(|block| self.block_span(block).is_none()) {
                let failure =
                    Failure::new(Code::Redefinition, format_args!("region entry argument '{name}' is already in use"));
                return Some(Problem {
                    span: definition,
                    failure,
                    related: Some((span, "previously referenced here")),
                });
            }
            let failure =
                Failure::new(Code::Dominance, format_args!("operand #{} does not dominate this use", at.index));
            return Some(Problem { span, failure, related: Some((definition, "operand defined here")) });
        }
        if let Some(outer) = self.outside_function(at.user, name) {
            let failure = at.user.error("using value defined outside the region").code(Code::Dominance);
            return Some(Problem { span, failure, related: Some((outer, "defined here")) });
        }
        let mut failure = Failure::new(Code::UndefinedValue, format_args!("use of undeclared SSA value name '{name}'"));
        failure.op = Some(at.user.key());
        let related = definition.map(|definition| (definition, "a value of this name is defined in another region"));
        Some(Problem { span, failure: failure.remedy(Remedy::OneOf(Vec::new())), related })
    }

    /// The definition of a value called `name` that is in scope around the function that holds `user`.
    fn outside_function(&self, user: Op<'_>, name: &str) -> Option<Range<usize>> {
        let outline = self.source(ItemId::OUTLINE);
        let function = self.module.item_root(user.key().item).parent()?;
        let named =
            outline.values.iter().filter(|(_, at)| at.written().is_some() && outline.names.text(at.name) == name);
        let mut values = named.map(|(value, _)| function.with(value));
        let is_around =
            |value: &Value<'_>| value.region().zip(function.parent_region()).is_some_and(|(a, b)| a.contains(b));
        self.value_span(values.find(is_around)?)
    }
}
