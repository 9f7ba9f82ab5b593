//! The call hierarchy: which symbols refer to which.

use std::ops::Range;

use ir::Op;
use itertools::Itertools;

use crate::{
    Document, OutlineItem,
    navigation::{
        Target,
        symbols::{self, SymbolUse},
    },
};

/// A caller or a callee, and the references that make it one.
pub struct Call {
    pub item: OutlineItem,
    pub ranges: Vec<Range<usize>>,
}

impl Document {
    /// The symbol that is named at `offset`, or else the one around it.
    pub fn callable_at(&self, offset: usize) -> Option<OutlineItem> {
        OutlineItem::of(self.unit_at(offset), self.symbol_around(offset)?)
    }

    pub fn callers(&self, offset: usize) -> Vec<Call> {
        self.calls(offset, |own, used| symbols::enclosing_symbol(used.user).filter(|_| used.symbol == own))
    }

    pub fn callees(&self, offset: usize) -> Vec<Call> {
        self.calls(offset, |own, used| (symbols::enclosing_symbol(used.user) == Some(own)).then_some(used.symbol))
    }

    /// Groups the uses by their `other_end`, as seen from the symbol at `offset`.
    fn calls<'a>(&'a self, offset: usize, other_end: impl Fn(Op<'a>, &SymbolUse<'a>) -> Option<Op<'a>>) -> Vec<Call> {
        let unit = self.unit_at(offset);
        let Some(own) = self.symbol_around(offset) else { return Vec::new() };
        let ends =
            symbols::uses(unit).into_iter().filter_map(|used| Some((other_end(own, &used)?, unit.place(used.span))));
        let calls = ends
            .into_group_map()
            .into_iter()
            .filter_map(|(op, ranges)| Some(Call { item: OutlineItem::of(unit, op)?, ranges }));
        calls.sorted_by_key(|call| call.ranges[0].start).collect()
    }

    fn symbol_around(&self, offset: usize) -> Option<Op<'_>> {
        let unit = self.unit_at(offset);
        match Target::at(unit, unit.local(offset)) {
            Some((Target::Symbol(op), _)) => Some(op),
            _ => symbols::enclosing_symbol(unit.program.op_at(unit.local(offset))?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Call;
    use crate::fixture;

    #[test]
    fn follows_known_unknown_and_half_typed_calls() {
        let (document, at) = fixture::cursor(
            "func.func private @leaf()
             func.func @mid$0dle() {
               call @leaf() : () -> ()
               %r = npu.launch @leaf
               return
             }
             func.func @top() {
               func.call @middle(
               return
             }",
        );
        let names =
            |calls: Vec<Call>| calls.into_iter().map(|call| (call.item.name, call.ranges.len())).collect::<Vec<_>>();
        assert_eq!(document.callable_at(at).unwrap().name, "@middle");
        assert_eq!(names(document.callees(at)), [("@leaf".to_owned(), 2)]);
        assert_eq!(names(document.callers(at)), [("@top".to_owned(), 1)]);
    }
}
