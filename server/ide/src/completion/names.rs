//! Completes the values, blocks and symbols that are visible at the cursor.

use asm::ValueName;
use ir::{Block, DominatorTree, Op, Region, Traits, Value};
use itertools::Itertools;

use super::{Completion, CompletionKind, MAX_ITEMS, Site};
use crate::{OutlineItem, navigation::symbols::defines, shorten, template::Template};

/// A place between the ops of a block.
pub(super) struct Scope<'a> {
    pub block: Block<'a>,
    /// The last op before the place.
    previous: Option<Op<'a>>,
}

impl<'a> Scope<'a> {
    pub fn at(site: &Site<'a>) -> Option<Scope<'a>> {
        if let Some(op) = site.excerpt.op {
            return Scope::before(op);
        }
        let (program, offset) = (site.unit.program, site.start);
        let holds = |region: &Region<'a>| program.region_span(*region).is_some_and(|span| span.contains(&offset));
        let around =
            program.op_before(offset).into_iter().flat_map(Op::self_and_ancestors).flat_map(Op::regions).find(holds);
        let region = around.unwrap_or_else(|| site.unit.module().root().region(0));
        let block =
            region.blocks().rfind(|&block| program.block_span(block).is_none_or(|label| label.start < offset))?;
        let previous = block.ops().take_while(|&op| program.op_span(op).is_some_and(|span| span.start < offset)).last();
        Some(Scope { block, previous })
    }

    fn before(op: Op<'a>) -> Option<Scope<'a>> {
        Some(Scope { block: op.block()?, previous: op.previous() })
    }

    /// The values that may be used here, nearest first.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let outwards = std::iter::successors(Some(self), |scope| {
            scope.block.parent().filter(|parent| !parent.has(Traits::ISOLATED_FROM_ABOVE)).and_then(Scope::before)
        });
        let dominating = outwards.flat_map(|scope| {
            let dominators = std::iter::once(scope.block).flat_map(dominators);
            std::iter::once(scope).chain(dominators.map(|block| Scope { block, previous: block.last_op() }))
        });
        dominating.flat_map(|Scope { block, previous }| {
            std::iter::successors(previous, |op| op.previous()).flat_map(Op::results).chain(block.arguments())
        })
    }
}

/// The other blocks that dominate a block, nearest first. One that nothing branches to yet sees the entry at least.
fn dominators(block: Block<'_>) -> Vec<Block<'_>> {
    let Some(region) = block.region().filter(|_| !block.is_entry()) else { return Vec::new() };
    let tree = DominatorTree::new(region);
    let first = tree.immediate_dominator(block.id()).or(region.entry().map(Block::id));
    std::iter::successors(first, |&inner| tree.immediate_dominator(inner)).map(|id| block.with(id)).collect()
}

/// The values in scope. Those whose types fit the operand come first.
pub(super) fn values(site: &Site<'_>) -> Vec<Completion> {
    let template = Template::of_written(site.excerpt);
    let group = template.as_ref().and_then(|template| template.operand_group(template.align(site.excerpt).pop()?.1));
    let constraint = site.def().zip(group).map(|(def, group)| &def.operands[group].constraint);
    let wants_alike =
        site.def().is_some_and(|def| def.has_trait("SameOperandsAndResultType") || def.has_trait("SameTypeOperands"));
    let first_operand =
        site.excerpt.op.filter(|_| wants_alike && group != Some(0)).and_then(|op| op.operands().first());
    let misfit = |value: &Value<'_>| match value.ty() {
        ty if ty.is_unknown() => i32::from(constraint.is_some()),
        ty if constraint.is_some_and(|constraint| !constraint.accepts_type(ty)) => 3,
        ty if first_operand.is_some_and(|first| first.resolved().ty() != ty) => 2,
        _ => 0,
    };
    let values = Scope::at(site).into_iter().flat_map(Scope::values);
    let named = values.filter_map(|value| Some((site.unit.program.value_name(value)?, value)));
    // Of a long list, the far end is offered only once its names are being typed.
    let offered =
        named.enumerate().filter(|(rank, (name, _))| *rank <= MAX_ITEMS || name.text.contains(&site.typed[1..]));
    let complete = |(_, (name, value)): (usize, (ValueName<'_>, Value<'_>))| {
        let ty = if value.ty().is_unknown() { String::new() } else { shorten(value.ty().to_string()) };
        Completion::new(CompletionKind::Value, name.to_string(), ty)
    };
    let nearest = offered.take(2 * MAX_ITEMS).unique_by(|(_, (name, _))| (name.text, name.number));
    nearest.sorted_by_key(|(_, (_, value))| misfit(value)).map(complete).collect()
}

/// The blocks of the region, but for its entry, to which nothing may branch.
pub(super) fn blocks(site: &Site<'_>) -> Vec<Completion> {
    let blocks = Scope::at(site).and_then(|scope| scope.block.region()).into_iter().flat_map(Region::blocks).skip(1);
    let complete = |block: Block<'_>| {
        let types = shorten(block.arguments().types().join(", "));
        Some(Completion::new(CompletionKind::Block, site.unit.program.block_name(block)?, types))
    };
    blocks.filter_map(complete).collect()
}

/// The symbols of the nearest table, or of the one that `@outer::` leads to.
pub(super) fn symbols(site: &Site<'_>) -> Vec<Completion> {
    let path = site
        .tokens_before()
        .tuples()
        .map_while(|(separator, name)| name.strip_prefix('@').filter(|_| separator == "::"));
    let path: Vec<_> = path.map(|name| name.trim_matches('"')).collect();
    let around = Scope::at(site).and_then(|scope| scope.block.parent()).into_iter().flat_map(Op::self_and_ancestors);
    let tables =
        around.filter(|op| op.might_have(Traits::SYMBOL_TABLE)).take_while_inclusive(|op| !op.name().is_registered());
    let tables = tables.filter_map(|table| path.iter().rev().try_fold(table, |outer, name| outer.child_symbol(name)));
    let symbols =
        tables.flat_map(Op::regions).flat_map(Region::ops).filter(|&op| defines(op) && Some(op) != site.excerpt.op);
    let complete = |op: Op<'_>| {
        let label = ir::Attr::symbol(op.symbol_name()?).to_string();
        Some(Completion::new(CompletionKind::Symbol, label, OutlineItem::of(site.unit, op)?.detail))
    };
    symbols.filter_map(complete).collect()
}

/// The aliases that start with `sigil` and are defined by now, in their order.
pub(super) fn aliases(site: &Site<'_>, sigil: char, kind: CompletionKind) -> Vec<Completion> {
    let environment = site.unit.program.environment();
    let visible = environment
        .aliases
        .iter()
        .filter(|(name, alias)| name.starts_with(sigil) && environment.offset_of(alias) < site.start);
    let values = visible
        .sorted_by_key(|(_, alias)| alias.directive)
        .filter_map(|(name, alias)| Some((name, alias.value.as_ref()?)));
    let values = values.filter(|(_, value)| value.as_location().is_none()).take(MAX_ITEMS);
    values.map(|(name, value)| Completion::new(kind, &**name, shorten(value.to_string()))).collect()
}
