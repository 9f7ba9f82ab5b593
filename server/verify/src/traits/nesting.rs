//! Traits about where an op stands, and about the form of its regions and operand groups.

use ir::{AttrKind, Code, Op, Traits};
use ods::{Defined, OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES, Trait};

use crate::{Blame, Checked, Hooks, Known, Stage, declared::segment_sizes, ensure, fail};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.with_trait(Stage::Structure, "HasParent", has_parent);
    hooks.with_trait(Stage::Structure, "SingleBlock", single_block);
    hooks.with_trait(Stage::Structure, "NoRegionArguments", no_region_arguments);
    hooks.with_signature_trait(Stage::Structure, "AttrSizedOperandSegments", |op, _| {
        segments(op, OPERAND_SEGMENT_SIZES, "operand", op.def().known()?.operands.len(), op.operands().len())
    });
    hooks.with_signature_trait(Stage::Structure, "AttrSizedResultSegments", |op, _| {
        segments(op, RESULT_SEGMENT_SIZES, "result", op.def().known()?.results.len(), op.results().len())
    });
    hooks.with_trait(Stage::Op, "IsTerminator", |op, _| {
        let is_last = op.next().is_none_or(|next| !next.is_whole());
        ensure!(is_last, op.coded(Code::Terminator), "must be the last operation in the parent block");
        Ok(())
    });
    hooks.with_trait(Stage::Op, "ReturnLike", |op, _| {
        ensure!(op.results().is_empty(), op.coded(Code::Trait), "requires zero results");
        Ok(())
    });
    hooks.with_trait(Stage::Op, "AtMostOneChildOf", at_most_one_child);
    hooks.with_trait(Stage::Regions, "SingleBlockImplicitTerminator", implicit_terminator);
}

fn has_parent(op: Op<'_>, allowed: &Trait) -> Checked {
    let Some(parent) = op.parent().filter(|parent| parent.is_whole()) else { return Ok(()) };
    let is_cut_out = op.module().is_fragment && parent.parent().is_none();
    let may_be = |name: &String| parent.name() == name.as_str() || !name.contains('.');
    if is_cut_out || allowed.arguments.iter().any(may_be) {
        return Ok(());
    }
    let choice = if allowed.arguments.len() == 1 { "" } else { "to be one of " };
    fail!(op.coded(Code::Trait), "expects parent op {choice}'{}'", allowed.arguments.join(", "))
}

fn single_block(op: Op<'_>, _: &Trait) -> Checked {
    for (index, region) in op.regions().enumerate() {
        ensure!(region.blocks().len() <= 1, op.coded(Code::Trait), "expects region #{index} to have 0 or 1 blocks");
        let lacks_terminator = region.entry().is_some_and(|block| block.is_empty()) && !op.has(Traits::NO_TERMINATOR);
        ensure!(!lacks_terminator, op.coded(Code::Terminator), "expects a non-empty block");
    }
    Ok(())
}

fn no_region_arguments(op: Op<'_>, _: &Trait) -> Checked {
    for (index, region) in op.regions().enumerate() {
        let Some(argument) = region.entry().and_then(|block| block.arguments().first()) else { continue };
        let which = if op.regions().len() > 1 { format!(" #{index}") } else { String::new() };
        fail!(op.coded(Code::Trait).on_value(argument), "region{which} should have no arguments");
    }
    Ok(())
}

fn segments(op: Op<'_>, attribute: &str, noun: &str, groups: usize, count: usize) -> Checked {
    if let Some(AttrKind::DenseArray(_, sizes)) = op.attr(attribute).map(ir::Attr::kind) {
        let site = || op.coded(Code::Constraint).on_attr(attribute).plain();
        ensure!(sizes.len() == groups, site(), "size mismatch in attribute conversion: {} vs {groups}", sizes.len());
    }
    segment_sizes(op, attribute, noun, count)
}

fn implicit_terminator(op: Op<'_>, terminator: &Trait) -> Checked {
    let Some(wanted) = terminator.arguments.first().filter(|name| name.contains('.')) else { return Ok(()) };
    let mut last_ops = op.regions().filter_map(|region| region.entry()?.last_op());
    let Some(last) = last_ops.find(|last| last.is_whole() && last.name() != wanted.as_str()) else { return Ok(()) };
    let site = op.coded(Code::Terminator);
    let failure = site.error(format_args!("expects regions to end with '{wanted}', found '{}'", last.name()));
    Err(failure.note(last, format_args!("in custom textual format, the absence of terminator implies '{wanted}'")))
}

fn at_most_one_child(op: Op<'_>, kinds: &Trait) -> Checked {
    let count = |name: &&String| {
        op.regions().flat_map(|region| region.ops()).filter(|child| child.name() == name.as_str()).count()
    };
    let Some(name) = kinds.arguments.iter().find(|name| count(name) > 1) else { return Ok(()) };
    fail!(
        op.coded(Code::Trait).plain(),
        "failed to verify AtMostOneChildOf trait: the operation contains at least two operations of type {name}"
    )
}
