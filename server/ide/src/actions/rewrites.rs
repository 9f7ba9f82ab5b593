//! Each fold and pattern that applies to the op at the cursor, and its removal if it is dead.

use ir::{Op, Traits};
use rewrite::{Constants, Effort, Kind};

use super::{Action, ActionKind, Cursor};
use crate::{SIMPLIFIABLE, UNUSED, Unit, diagnostics::is_rewritable, rewriting::Draft};

/// In a body of no more ops than this, the cursor also means the op that holds the body.
const SHORT_BODY: usize = 8;

pub(super) fn offer<'a>(cursor: &Cursor<'a>, actions: &mut Vec<Action<'a>>) {
    let Some(op) = cursor.op else { return };
    let is_short = op.block().is_some_and(|block| block.ops().nth(SHORT_BODY).is_none());
    let parent = op.parent().filter(|parent| is_short && !parent.has(Traits::ISOLATED_FROM_ABOVE));
    for op in [op].into_iter().chain(parent).filter(|&op| is_rewritable(op)) {
        offer_for(cursor.unit, op, actions);
    }
}

fn offer_for<'a>(unit: Unit<'a>, op: Op<'a>, actions: &mut Vec<Action<'a>>) {
    let draft = move || Draft::new(unit, op.key().item);
    let mut constants = Constants::new(Effort::Asked);
    for rewrite in rewrite::rewrites(op, &mut constants).into_iter().chain(rewrite::refactorings(op)) {
        let (title, kind) = (rewrite.title(|value| unit.spell(op, value)), rewrite.kind);
        if actions.iter().any(|earlier| earlier.title == title) {
            continue;
        }
        let edits = move || draft().rewrite(|rewriter| rewrite.apply(rewriter)).edits();
        actions.push(match kind {
            Kind::Simplification => Action::new(ActionKind::QuickFix, title, edits).answering(SIMPLIFIABLE),
            Kind::Normalization | Kind::Refactoring => Action::new(ActionKind::Refactor, title, edits),
        });
    }
    if unit.is_dead(op) {
        let edits = move || draft().rewrite(|rewriter| rewriter.erase_op(op.id())).edits();
        actions
            .push(Action::new(ActionKind::QuickFix, format!("Remove unused {}", op.name()), edits).answering(UNUSED));
    }
}
