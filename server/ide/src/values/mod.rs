//! What is known of a value, for hover and inlay hints: its constant, or else its range or a more exact type.

mod display;
#[cfg(test)]
mod tests;

use std::ops::Range;

use ir::{Attr, Op, Region, Sign, Traits, Type, Value};
use rewrite::{Constants, Effort, Facts, IntRange, Precision};
use rustc_hash::FxHashMap;

use crate::{Unit, diagnostics::is_rewritable, markdown};

/// What is known of a value beyond its type.
pub struct ValueHint {
    /// The end of the value's name.
    pub offset: usize,
    pub label: String,
}

enum Knowledge {
    Constant(Attr),
    Range(IntRange),
    Type(Type),
}

/// Evaluates on demand, and analyses a function only if a chain of folds does not answer.
struct Evaluator<'a> {
    constants: Constants,
    /// `None` for a function that is too large.
    facts: FxHashMap<Region<'a>, Option<Facts>>,
}

/// An inlay hint is cut to this many characters.
const MAX_HINT: usize = 32;
/// Following the control flow of a larger function would take longer than a frame.
const MAX_ANALYSED_OPS: usize = 20_000;

/// Markdown for a value: its type, where it comes from, and what is known of it.
pub fn value_hover(unit: Unit<'_>, value: Value<'_>) -> String {
    let value = unit.module().get(value.key());
    let name = unit.program.value_name(value).map(|name| name.to_string()).unwrap_or_default();
    let signature =
        if value.ty().is_unknown() { name } else { format!("{name}: {}", display::cut(&value.ty().to_string())) };
    let mut sections = vec![markdown::fenced("mlir", &signature), origin(unit, value)];
    let mut evaluator = Evaluator::new(Effort::Asked);
    match evaluator.knowledge(value) {
        Some(Knowledge::Constant(constant)) => sections.push(display::describe(&constant, unit.module())),
        Some(Knowledge::Range(range)) => sections.push(format!("Always in `{}`.", bounds(range, value.ty()))),
        Some(Knowledge::Type(ty)) => {
            sections.push(format!("The operands imply\n{}", markdown::fenced("mlir", &ty.to_string())))
        }
        None if evaluator.facts.values().any(Option::is_none) => {
            sections.push(format!("Control flow is not followed in a function of over {MAX_ANALYSED_OPS} ops."))
        }
        None => {}
    }
    let warning = value.defining_op().and_then(|op| evaluator.constants.warning(op));
    sections.extend(warning.map(|warning| format!("Not folded: {}.", markdown::escaped(&warning.message))));
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

/// Hints for the results of the ops that start in a span of the unit. A constant op needs none.
pub fn value_hints(unit: Unit<'_>, span: Range<usize>) -> Vec<ValueHint> {
    let mut evaluator = Evaluator::new(Effort::Bulk);
    let ops = unit.ops_starting_in(span).filter(|op| !op.has(Traits::CONSTANT_LIKE) && op.results().len() == 1);
    let hints = ops.map(|op| op.result(0)).filter_map(|value| {
        unit.check_cancelled();
        let label = match evaluator.knowledge(value)? {
            Knowledge::Constant(constant) => format!("= {}", display::brief(&constant, unit.module(), MAX_HINT)),
            Knowledge::Range(range) => format!("in {}", bounds(range, value.ty())),
            Knowledge::Type(ty) => format!(": {ty}"),
        };
        Some(ValueHint { offset: unit.start + unit.program.value_span(value)?.end, label })
    });
    hints.collect()
}

impl<'a> Evaluator<'a> {
    fn new(effort: Effort) -> Evaluator<'a> {
        Evaluator { constants: Constants::new(effort), facts: FxHashMap::default() }
    }

    /// The facts of the function around a value. The outermost op of unknown syntax may be a function.
    fn facts(&mut self, value: Value<'a>) -> Option<&Facts> {
        let own = value.region()?;
        let is_code = |region: &Region<'_>| region.parent().is_some_and(|op| !op.has(Traits::SYMBOL_TABLE));
        let around =
            own.self_and_ancestors().take_while(|region| region.key().item == own.key().item && is_code(region));
        let function = around.last().unwrap_or(own);
        let analyse = || {
            let is_small = function.walk().within_item().nth(MAX_ANALYSED_OPS).is_none();
            is_small.then(|| Facts::of_region(function, Precision::Ranges))
        };
        self.facts.entry(function).or_insert_with(analyse).as_ref()
    }

    fn knowledge(&mut self, value: Value<'a>) -> Option<Knowledge> {
        if let Some(constant) = self.constants.value(value) {
            return Some(Knowledge::Constant(constant));
        }
        if let Some(facts) = depends_on_control_flow(value).then(|| self.facts(value)).flatten() {
            let range = || facts.range(value).filter(|range| !range.is_full()).map(Knowledge::Range);
            if let Some(known) = facts.constant(value).map(Knowledge::Constant).or_else(range) {
                return Some(known);
            }
        }
        let op = value.defining_op().filter(|&op| is_rewritable(op))?;
        dialects::implied_type(op, value.ty()).filter(|&ty| ty != value.ty()).map(Knowledge::Type)
    }
}

/// Whether the analysis of the whole function may know more than the folds. A long chain of tensor ops gains nothing.
fn depends_on_control_flow(value: Value<'_>) -> bool {
    const LOOK_BACK: usize = 64;
    let mut pending = vec![value];
    let is_merge = |value: Value<'_>| match value.defining_op() {
        Some(op) => op.regions().len() > 0 && ods::region_edges(op).is_some(),
        None => value
            .owner_block()
            .is_some_and(|block| !block.is_entry() || block.parent().and_then(ods::region_edges).is_some()),
    };
    let mut sources = std::iter::from_fn(|| {
        pending.pop().inspect(|value| pending.extend(value.defining_op().into_iter().flat_map(Op::operands)))
    });
    !value.ty().is_shaped() || sources.by_ref().take(LOOK_BACK).any(is_merge)
}

fn origin(unit: Unit<'_>, value: Value<'_>) -> String {
    let named = |op: Op<'_>| {
        markdown::code(&op.symbol_name().map_or_else(|| op.name().to_string(), |name| format!("{} @{name}", op.name())))
    };
    match (value.defining_op(), value.owner_block()) {
        (Some(op), _) if op.name().as_str().is_empty() => String::new(),
        (Some(op), _) if op.results().len() == 1 => format!("Result of {}.", named(op)),
        (Some(op), _) => format!("Result {} of {}.", value.index(), named(op)),
        (None, Some(block)) => {
            let label = unit.program.block_name(block).filter(|_| !block.is_entry()).map(markdown::code);
            format!(
                "Argument {} of {}.",
                value.index(),
                label.or_else(|| block.parent().map(named)).unwrap_or_default()
            )
        }
        (None, None) => "Not defined.".to_owned(),
    }
}

/// The tighter of the signed and the unsigned bounds.
fn bounds(range: IntRange, ty: Type) -> String {
    let (signed, unsigned) = (range.bounds(Sign::Signed), range.bounds(Sign::Unsigned));
    if ty.is_unsigned_integer() || unsigned.1 - unsigned.0 < signed.1 - signed.0 {
        format!("[{}, {}] unsigned", unsigned.0, unsigned.1)
    } else {
        format!("[{}, {}]", signed.0, signed.1)
    }
}
