//! Switches an op between generic and custom syntax.

use ods::Defined;

use super::{Action, ActionKind, Cursor};
use crate::rewriting::{Draft, Form};
use crate::{Analysis, TextEdit, Unit};

/// A larger unit takes too long to read once more.
const MAX_CHECKED_BYTES: usize = 256 << 10;

pub(super) fn offer<'a>(cursor: &Cursor<'a>, actions: &mut Vec<Action<'a>>) {
    let unit = cursor.unit;
    let Some((op, name)) = cursor.op.and_then(|op| Some((op, unit.op_name_span(op)?))) else { return };
    if !op.is_valid() || unit.line_span(name.start) != unit.line_span(cursor.span.start) {
        return;
    }
    let (title, form) = match unit.text.get_byte(name.start) {
        Some(b'"') if op.def().is_some_and(asm::has_custom_form) => ("Write in custom syntax", Form::Custom),
        Some(b'"') => return,
        _ => ("Write in generic syntax", Form::Generic),
    };
    // A custom printer relies on the ops inside too.
    let edits = move || {
        op.walk().all(ir::Op::is_valid).then_some(())?;
        Draft::new(unit, op.key().item).respell(op.id(), form).edits().filter(|edits| reads_back(unit, edits))
    };
    actions.push(Action::new(ActionKind::Refactor, title, edits));
}

/// Some syntaxes cannot spell every valid op, or swallow the quoted name of the op that follows.
fn reads_back(unit: Unit<'_>, edits: &[TextEdit]) -> bool {
    if unit.text.len_bytes() > MAX_CHECKED_BYTES {
        return true;
    }
    let (analysis, text) = Analysis::after_edits(unit, edits);
    analysis.view(0, &*text).errors().len() <= unit.errors().len()
}
