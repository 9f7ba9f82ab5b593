//! Canonicalizes a selection, a function or the whole document.

use ir::{ItemId, Op, Region, RegionId, Traits};
use rayon::prelude::*;
use rewrite::{Greedy, Rewriter};

use super::{Action, ActionKind, Cursor};
use crate::{Document, TextEdit, Unit, rewriting::Draft};

pub(super) fn offer<'a>(cursor: &Cursor<'a>, actions: &mut Vec<Action<'a>>) {
    let (unit, span) = (cursor.unit, cursor.span.clone());
    if unit.ops_starting_in(span.clone()).nth(1).is_some() {
        let edits = move || canonicalize_ops(unit, unit.ops_starting_in(span).collect());
        actions.push(Action::new(ActionKind::Refactor, "Canonicalize the selection", edits));
    }
    let Some(function) = cursor.op.filter(|op| op.has(Traits::FUNCTION) && op.is_whole()) else { return };
    let Some(body) = function.regions().find(|region| !region.is_empty()) else { return };
    let edits = move || edit(unit, body, |rewriter, root| Greedy::EDITOR.run(rewriter, root));
    actions.push(Action::new(ActionKind::Refactor, "Canonicalize the function", edits));
    let edits = move || edit(unit, body, rewrite::remove_dead_code);
    actions.push(Action::new(ActionKind::Refactor, "Remove the function's dead code", edits));
}

impl Document {
    /// The edits that apply all folds and simplifications and remove dead code. Sections of lit tests are left alone.
    pub fn fix_all(&self) -> Vec<TextEdit> {
        let units = self.units().filter(|&unit| !is_test(unit));
        let items: Vec<_> = units.flat_map(|unit| unit.module().items().map(move |item| (unit, item))).collect();
        let edits = items.into_par_iter().map(|(unit, item)| {
            let module = unit.module();
            let root = if item == ItemId::OUTLINE { module.root().region(0) } else { module.item_root(item) };
            edit(unit, root, |rewriter, root| Greedy::EDITOR.run(rewriter, root)).unwrap_or_default()
        });
        merged(edits.collect())
    }
}

/// The edits of all items in order. Where the outline's replace a whole function, those of its body are dropped.
fn merged(edits: Vec<Vec<TextEdit>>) -> Vec<TextEdit> {
    let mut edits = edits.concat();
    edits.sort_by_key(|edit| edit.range.start);
    let mut end = 0;
    edits.retain(|edit| {
        let is_clear = edit.range.start >= end;
        end = end.max(edit.range.end);
        is_clear
    });
    edits
}

fn edit(unit: Unit<'_>, region: Region<'_>, change: impl FnOnce(&mut Rewriter<'_>, RegionId)) -> Option<Vec<TextEdit>> {
    unit.check_cancelled();
    Draft::new(unit, region.key().item).rewrite(|rewriter| change(rewriter, region.id())).edits()
}

fn canonicalize_ops(unit: Unit<'_>, mut ops: Vec<Op<'_>>) -> Option<Vec<TextEdit>> {
    ops.sort_by_key(|op| op.key().item);
    let edits = ops.chunk_by(|a, b| a.key().item == b.key().item).map(|ops| {
        let ids: Vec<_> = ops.iter().map(|op| op.id()).collect();
        Draft::new(unit, ops[0].key().item).rewrite(|rewriter| Greedy::EDITOR.run_on(rewriter, &ids)).edits()
    });
    Some(merged(edits.flatten().collect()))
}

/// Whether a unit holds `CHECK` or `expected-*` lines, whose text is the point of the test.
fn is_test(unit: Unit<'_>) -> bool {
    let text = unit.flat_text();
    syntax::comments(&text).map(|comment| &text[comment]).any(|comment| {
        ["expected-error", "expected-warning", "expected-remark", "expected-note"]
            .iter()
            .any(|word| comment.contains(word))
            || is_check_line(comment)
    })
}

/// `CHECK`, or any other prefix in capitals that is followed by a colon or a FileCheck suffix.
fn is_check_line(comment: &str) -> bool {
    let directive = comment.trim_start_matches(['/', ' ', '\t']).split_once(':').map_or("", |(directive, _)| directive);
    let is_prefix = !directive.is_empty()
        && directive.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"-_".contains(&byte));
    comment.contains("CHECK")
        || (is_prefix && !matches!(directive, "RUN" | "TODO" | "FIXME" | "NOTE" | "XXX" | "REQUIRES"))
}
