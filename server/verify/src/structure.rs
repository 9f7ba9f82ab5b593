//! The rules that hold for every op, with a definition or without.

use ir::{Block, Code, Dominance, Fault, Op, Traits, Value};

use ods::Defined;

use crate::{Blame, Checked, ensure, fail};

pub(crate) fn successors(op: Op<'_>) -> Checked {
    for (index, successor) in op.successors().enumerate() {
        let site = || op.coded(Code::ControlFlow).on(Fault::Successor(index));
        if let Some(parent) = op.parent().filter(|&parent| successor.is_entry() && parent.is_whole()) {
            let failure =
                parent.coded(Code::ControlFlow).plain().error("entry block of region may not have predecessors");
            return Err(failure.note(op, "this branches to it"));
        }
        ensure!(
            op.next().is_none_or(|next| !next.is_whole()),
            op.coded(Code::Terminator).plain(),
            "operation with block successors must terminate its parent block"
        );
        ensure!(successor.region() == op.parent_region(), site(), "branching to block of a different region");
    }
    Ok(())
}

/// Each block ends in a terminator, and a graph region has one block.
#[inline]
pub(crate) fn blocks(op: Op<'_>) -> Checked {
    for (index, region) in op.regions().enumerate() {
        let is_single = region.blocks().len() <= 1;
        ensure!(
            is_single
                || !op.has(Traits::GRAPH_REGIONS)
                || op.def().is_some_and(|def| !def.has_trait("HasOnlyGraphRegion")),
            op.coded(Code::Trait),
            "expects graph region #{index} to have 0 or 1 blocks"
        );
        if !(is_single && op.might_have(Traits::NO_TERMINATOR)) {
            region.blocks().try_for_each(|block| terminated(op, block))?;
        }
    }
    Ok(())
}

fn terminated(parent: Op<'_>, block: Block<'_>) -> Checked {
    match block.last_op() {
        None => fail!(parent.coded(Code::Terminator).plain(), "empty block: expect at least a terminator"),
        Some(last) if last.might_have(Traits::TERMINATOR) => Ok(()),
        Some(last) => {
            fail!(last.coded(Code::Terminator).plain(), "block with no terminator, has {}", describe(parent, last))
        }
    }
}

/// The op in generic form, as MLIR quotes it. Where that would be long or slow to number, its name.
fn describe(parent: Op<'_>, op: Op<'_>) -> String {
    const MAX_NUMBERED: usize = 1000;
    if op.regions().len() > 0 || !parent.has(Traits::ISOLATED_FROM_ABOVE) || parent.walk().nth(MAX_NUMBERED).is_some() {
        return op.name().to_string();
    }
    asm::generic_op_text(parent, op)
}

/// Whether checks may rely on the operands of the ops that end this op's blocks.
#[inline]
pub(crate) fn are_terminators_understood(op: Op<'_>) -> bool {
    let is_understood = |last: Op<'_>| last.is_whole() && !last.operand_types().any(|ty| ty.is_unknown());
    op.has(Traits::NO_TERMINATOR)
        || op.regions().flat_map(|region| region.blocks()).filter_map(Block::last_op).all(is_understood)
}

/// Of two symbols with one name, the later fails.
#[inline]
pub(crate) fn unique_symbol(op: Op<'_>) -> Checked {
    let Some(name) = op.symbol_name() else { return Ok(()) };
    let table = op.parent().filter(|parent| parent.has(Traits::SYMBOL_TABLE));
    match table.and_then(|table| table.child_symbol(name)) {
        Some(first) if first != op && first.is_whole() => {
            let site = op.coded(Code::Redefinition).plain().on_attr(ir::SYMBOL_NAME);
            let failure = site.error(format_args!("redefinition of symbol named '{name}'"));
            Err(failure.note(first, "see existing symbol definition here"))
        }
        _ => Ok(()),
    }
}

/// Each operand is defined inside the nearest isolated op, and on every path to its use.
#[inline]
pub(crate) fn operands_in_reach(op: Op<'_>, dominance: &mut Dominance) -> Checked {
    let block = op.block();
    for (index, value) in op.operands().enumerate() {
        let is_local = value.block() == block;
        if value.is_placeholder() || (is_local && value.defining_op().is_none_or(|source| source.is_before(op))) {
            continue;
        }
        let site = || op.coded(Code::Dominance).on_operand(index);
        if let Some(isolated) = isolating_ancestor(op, value) {
            let failure = site().error("using value defined outside the region");
            return Err(failure.note(isolated, "required by region isolation constraints"));
        }
        if !dominance.value_dominates(value, op) && block.is_some_and(|block| dominance.is_reachable(block)) {
            let failure = site().plain().error(format_args!("operand #{index} does not dominate this use"));
            return Err(failure.note_value(value, "operand defined here"));
        }
    }
    Ok(())
}

fn isolating_ancestor<'a>(op: Op<'a>, value: Value<'a>) -> Option<Op<'a>> {
    let home = value.region()?;
    let crossed = op.parent_region()?.self_and_ancestors().take_while(|&region| region != home);
    let isolated = crossed.filter_map(|region| region.parent()).find(|op| op.has(Traits::ISOLATED_FROM_ABOVE))?;
    // A value from a region nested beside the use is not from outside.
    home.parent().is_none_or(|owner| !isolated.contains(owner)).then_some(isolated)
}
