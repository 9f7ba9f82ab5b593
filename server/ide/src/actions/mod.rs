//! Code actions. Each kind is one file, which looks at the cursor and offers what applies there.
//!
//! Offering is cheap. An action's edits are computed only when they are asked for.

mod corrections;
mod form;
mod lit;
mod rewrites;
mod simplify;
#[cfg(test)]
mod tests;

use std::ops::Range;

use ir::Op;

use crate::{Document, TextEdit, Unit};

/// Something that can be done at a place in a document.
pub struct Action<'a> {
    pub title: String,
    pub kind: ActionKind,
    /// The code of the diagnostic that it answers.
    pub answers: Option<&'static str>,
    edits: Box<dyn FnOnce() -> Option<Vec<TextEdit>> + 'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    /// Answers a diagnostic by accepting it, so it is never the one to apply unasked.
    Acknowledgement,
    Refactor,
    /// Simplifies the whole document.
    FixAll,
}

/// Where actions were asked for.
#[derive(Clone)]
struct Cursor<'a> {
    unit: Unit<'a>,
    /// In the unit's offsets.
    span: Range<usize>,
    /// The innermost op there.
    op: Option<Op<'a>>,
}

const PROVIDERS: &[for<'a> fn(&Cursor<'a>, &mut Vec<Action<'a>>)] =
    &[corrections::offer, rewrites::offer, simplify::offer, form::offer];

impl Document {
    /// The actions for a position or a selection, best first.
    pub fn actions(&self, range: Range<usize>) -> Vec<Action<'_>> {
        let unit = self.unit_at(range.start);
        let span = unit.local(range.start)..unit.local(range.end);
        let cursor = Cursor { unit, op: op_near(unit, span.start), span };
        let mut actions = Vec::new();
        PROVIDERS.iter().for_each(|offer| offer(&cursor, &mut actions));
        lit::offer(self, &cursor, &mut actions);
        let is_outside_bodies =
            cursor.op.is_none_or(|op| op.key().item == ir::ItemId::OUTLINE && op.regions().len() > 0);
        if is_outside_bodies {
            actions.push(Action::new(ActionKind::Refactor, "Canonicalize the file", || Some(self.fix_all())));
        }
        actions
    }

    /// The action that editors run on saving.
    pub fn fix_all_action(&self) -> Action<'_> {
        Action::new(ActionKind::FixAll, "Apply all folds and simplifications", || Some(self.fix_all()))
    }
}

impl<'a> Action<'a> {
    pub(crate) fn new(
        kind: ActionKind,
        title: impl Into<String>,
        edits: impl FnOnce() -> Option<Vec<TextEdit>> + 'a,
    ) -> Action<'a> {
        Action { title: title.into(), kind, answers: None, edits: Box::new(edits) }
    }

    fn answering(self, code: &'static str) -> Action<'a> {
        Action { answers: Some(code), ..self }
    }

    /// The edits, in order. There are none if it turns out that nothing can be changed.
    pub fn edits(self) -> Vec<TextEdit> {
        (self.edits)().unwrap_or_default()
    }
}

/// The op at an offset. In the indentation of a line, or after its last token, that is the line's op.
fn op_near(unit: Unit<'_>, offset: usize) -> Option<Op<'_>> {
    let line = unit.line_span(offset);
    let offset = offset.max(unit.after_blanks(line.start));
    let ends_on_line = |op: &Op<'_>| unit.program.op_span(*op).is_some_and(|span| span.end > line.start);
    unit.program.op_before(offset)?.self_and_ancestors().find(ends_on_line)
}
