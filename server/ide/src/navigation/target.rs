//! What a name in the text means, and where else it is written. Offsets count from the unit's start.

use std::ops::Range;

use asm::Entity;
use ir::{Block, Op, Region, Value};
use itertools::Itertools;

use super::{Reference, symbols};
use crate::Unit;

#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Value(Value<'a>),
    Block(Block<'a>),
    Symbol(Op<'a>),
    /// The name, with its `#` or `!`.
    Alias(&'a str),
}

/// A name is looked at no further than this from the cursor.
const MAX_NAME: usize = 1 << 16;

impl<'a> Target<'a> {
    /// What the name that holds `offset`, or ends there, means. Also returns that name's span.
    pub fn at(unit: Unit<'a>, offset: usize) -> Option<(Target<'a>, Range<usize>)> {
        let mut line = unit.line_span(offset);
        // A line may hold a whole program.
        let op = unit.program.op_at(offset).and_then(|op| unit.program.op_span(op));
        line.start = line.start.max(op.map_or(0, |op| op.start));
        line.end = unit.text.char_to_byte(unit.text.byte_to_char(line.end.min(offset + MAX_NAME)));
        let text = unit.slice(line.clone());
        let names = syntax::names(&text).take_while(|name| line.start + name.start <= offset);
        let name =
            names.last().filter(|name| offset <= line.start + name.end + result_number(&text[name.end..]).len())?;
        let (spelling, span) = (&text[name.clone()], line.start + name.start..line.start + name.end);
        let target = match spelling.as_bytes()[0] {
            b'@' => Target::Symbol(symbols::target_at(unit, &span)?),
            b'#' | b'!' if text[name.end..].starts_with('<') => return None,
            b'#' | b'!' => Target::Alias(unit.program.environment().aliases.get_key_value(spelling)?.0),
            _ => match unit.program.entity_at(span.start + 1) {
                Some((Entity::Value(value), _)) => Target::Value(value),
                Some((Entity::Block(block), _)) => Target::Block(block),
                // An op may have one operand for several mentions, as in `affine.load %m[%i, %i]`.
                None => {
                    let mut operands = unit.program.op_at(offset)?.operands().map(Value::resolved);
                    Target::Value(operands.find(|&value| name_of(unit, value) == Some(spelling))?)
                }
            },
        };
        Some((target, span))
    }

    pub fn definition(self, unit: Unit<'a>) -> Option<Range<usize>> {
        match self {
            Target::Value(value) => unit.program.value_span(value),
            Target::Block(block) => unit.program.block_span(block),
            Target::Symbol(op) => symbols::definition_span(unit, op),
            Target::Alias(name) => {
                let environment = unit.program.environment();
                let start = environment.offset_of(environment.aliases.get(name)?);
                Some(start..start + name.len())
            }
        }
    }

    /// The definition and the uses, in source order.
    pub fn references(self, unit: Unit<'a>) -> Vec<Reference> {
        let uses = match self {
            Target::Value(value) => value_uses(unit, value),
            Target::Block(block) => {
                let branches = block.region().into_iter().flat_map(Region::ops);
                let successors = branches.flat_map(|op| unit.program.successor_spans(op));
                successors.filter(|(_, target)| *target == Some(block)).map(|(span, _)| span).collect()
            }
            Target::Symbol(op) => {
                symbols::uses(unit).into_iter().filter(|used| used.symbol == op).map(|used| used.span).collect()
            }
            Target::Alias(alias) => {
                let text = unit.flat_text();
                let is_use = |name: &Range<usize>| text[name.clone()] == *alias && !text[name.end..].starts_with('<');
                syntax::names(&text).filter(is_use).collect()
            }
        };
        let definition = self.definition(unit).map(|range| Reference { range, is_definition: true });
        let all = definition.into_iter().chain(uses.into_iter().map(|range| Reference { range, is_definition: false }));
        all.sorted_by_key(|reference| reference.range.start).dedup_by(|a, b| a.range == b.range).collect()
    }
}

/// A value's name with its `%`, and without a result number.
pub(crate) fn name_of<'a>(unit: Unit<'a>, value: Value<'_>) -> Option<&'a str> {
    Some(unit.program.value_name(value)?.text)
}

/// The values that an op defines: its results, and the arguments of its regions' blocks.
pub(crate) fn defined_values(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.results().chain(op.regions().flat_map(Region::blocks).flat_map(Block::arguments))
}

/// The uses of all values that share the definition of `value`, as the results in `%r:2` do.
fn value_uses<'a>(unit: Unit<'a>, value: Value<'a>) -> Vec<Range<usize>> {
    let name = name_of(unit, value);
    let owner = value.defining_op().or_else(|| value.owner_block()?.parent());
    let siblings = owner.into_iter().flat_map(defined_values).filter(|&other| other != value);
    let group =
        siblings.filter(|&other| unit.program.value_span(other) == unit.program.value_span(value)).chain([value]);
    let users = group.flat_map(|value| unit.program.uses_of(value)).map(|used| used.user).unique();
    let mut uses = Vec::new();
    for user in users {
        unit.check_cancelled();
        let namesakes = defined_values(user).filter(|&defined| name_of(unit, defined) == name);
        let definitions: Vec<_> = namesakes.filter_map(|defined| unit.program.value_span(defined)).collect();
        let mentions = unit.own_names(user).into_iter();
        let mentions = mentions.filter(|(span, text)| Some(text.as_str()) == name && !definitions.contains(span));
        uses.extend(mentions.map(|(span, _)| span));
    }
    uses
}

/// The `#1` that `text` starts with, if it does.
fn result_number(text: &str) -> &str {
    let digits = text.strip_prefix('#').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    &text[..digits + usize::from(digits > 0)]
}

impl Unit<'_> {
    /// The span and the text of each name with a sigil in an op, outside its regions.
    pub(crate) fn own_names(self, op: Op<'_>) -> Vec<(Range<usize>, String)> {
        let mut names = Vec::new();
        for span in self.own_spans(op) {
            let text = self.slice(span.clone());
            let place = |name: Range<usize>| (span.start + name.start..span.start + name.end, text[name].to_owned());
            names.extend(syntax::names(&text).map(place));
        }
        names
    }
}
