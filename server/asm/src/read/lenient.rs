//! Reads an op that is broken, or whose custom syntax is unknown, from what the grammar says of its text.

use std::ops::Range;

use ir::{Attr, Failure, Fault, ItemId, OpId, OpName, OpStatus, Type};
use syntax::OpShape;

use super::{
    op::{ReadOp, ResultNames, Unread},
    op_parser::OpParser,
    source::{DefaultDialect, Naming, OpSource, UNWRITTEN},
    state::{Argument, OpState, Operand, Successor},
};
use crate::{Piece, SOURCE_TEXT};

/// No more results than this are made for one name of an op that is not understood.
const MAX_RESULTS: u32 = 1 << 16;

impl<'a> OpParser<'a> {
    /// Finds the names and regions of the current op, and moves past it. `around` is the default dialect outside it.
    pub(super) fn lenient_op(&mut self, unread: Unread, around: DefaultDialect) -> ReadOp {
        let start = self.op.start;
        let shape = match self.item.pending.gave_up {
            true => OpShape { name: start..start, end: self.limit, ..OpShape::default() },
            false => syntax::op_shape(self.text(), start, &mut self.region_ends),
        };
        let unread = match (unread, shape.unclosed_string.clone()) {
            (Unread::Opaque(_), Some(string)) => Failure::syntax(string, "expected '\"' in string literal").into(),
            (unread, _) => unread,
        };
        let (name, status) = match unread {
            Unread::Opaque(name) => (name, OpStatus::Opaque),
            Unread::Broken(failure) => {
                let failure = self.failure_within(&shape, around).unwrap_or(failure);
                self.report(start, shape.name.clone(), failure);
                if self.op.name.is_none() {
                    self.op.default_dialect = DefaultDialect::Unknown;
                }
                (self.op.name.unwrap_or_else(|| OpName::unregistered("")), OpStatus::Broken)
            }
        };
        if self.item.ir.item() == ItemId::OUTLINE && !self.op.regions.is_empty() {
            self.note_seen_inside(shape.skipped.first().map_or(shape.reach, |skipped| skipped.start));
        }
        let mut state = OpState::new(name, shape.name.clone());
        let end = self.remaining_regions(&shape);
        self.scanned = self.scanned.max(shape.reach);
        state.regions = std::mem::take(&mut self.op.regions);
        let within = |span: &&Range<usize>| span.end <= end;
        let results: ResultNames = (shape.results.iter().filter(|(span, _)| within(&span)))
            .map(|(span, count)| (self.name_at(span.clone()), (*count).clamp(1, MAX_RESULTS)))
            .collect();
        state.result_types.resize(results.iter().map(|&(_, count)| count as usize).sum(), Type::unknown());
        for span in shape.operands.iter().filter(within) {
            if let Some(operand) = self.operand_at(span) {
                state.add_operand(operand, Type::unknown());
            }
        }
        state.successors =
            shape.successors.iter().filter(within).map(|at| Successor(self.name_at(at.clone()))).collect();
        if let Some(symbol) = shape.symbol.as_ref().and_then(|span| self.symbol_at(span)) {
            state.attrs.set(ir::name!(ir::SYMBOL_NAME), symbol);
        }
        if status == OpStatus::Opaque {
            state.attrs.set(ir::name!(SOURCE_TEXT), self.kept_text(&shape, &state, end));
        }
        self.seek(end);
        ReadOp { results, state, status, location: None }
    }

    /// The ops in a broken op were read before the grammar looked at them, as far as `seen`.
    fn note_seen_inside(&mut self, seen: usize) {
        let (start, seen) = (self.place(self.op.start), self.place(seen));
        for op in (0..self.item.ir.op_slots() as u32).rev().map(OpId::from_u32) {
            let place = self.item.source.ops.get(op);
            match place.start {
                UNWRITTEN => {}
                own if own < start => return,
                _ => self.item.source.ops.set(op, OpSource { seen_before: place.seen_before.max(seen), ..place }),
            }
        }
    }

    /// A half-typed op takes the next op's `%name` for an operand and fails there. This is its failure
    /// when it is read alone, which lies in its own text.
    fn failure_within(&mut self, shape: &OpShape, around: DefaultDialect) -> Option<Failure> {
        let consumed = self.last_end();
        if consumed <= shape.end || !self.op.regions.is_empty() || !shape.regions.is_empty() {
            return None;
        }
        self.seek(shape.end);
        if self.peek() != b'%' {
            return None;
        }
        let alone = self.parser.rewound(self.op.start..shape.end);
        let whole = (std::mem::replace(&mut self.parser, alone), std::mem::take(&mut self.region_ends));
        self.op.default_dialect = around;
        let read = self.whole_op();
        (self.parser, self.region_ends) = whole;
        let Err(Unread::Broken(failure)) = read else { return None };
        matches!(failure.fault, Fault::Span(_)).then_some(failure)
    }

    /// Reads the regions that the op's own parser did not get to, and returns where the op ends.
    fn remaining_regions(&mut self, shape: &OpShape) -> usize {
        let source = &self.item.source;
        // A region without braces has no end in the text.
        let last_end =
            self.op.regions.iter().map(|&region| source.regions.get(region).end).rfind(|&end| end != UNWRITTEN);
        let mut done = last_end.map_or(0, |end| (end - self.origin) as usize);
        for (index, region) in shape.regions.iter().enumerate() {
            if region.start < done || region.start >= self.limit {
                continue;
            }
            let arguments: Vec<_> =
                self.declared_for(shape, index).iter().map(|argument| self.argument_at(argument)).collect();
            // An edit to the part of a region that the grammar never saw need not have the whole op read again.
            let skipped = shape.skipped.get(shape.skipped.partition_point(|skipped| skipped.end < region.end));
            let seen = skipped.filter(|skipped| skipped.end == region.end).map_or(shape.reach, |skipped| skipped.start);
            self.scanned = self.scanned.max(seen);
            self.seek(region.start);
            // What is wrong with a region has been reported inside it.
            _ = self.region_with(&arguments, Naming::Lenient);
            done = self.last_end();
        }
        let end = match shape.regions.last() {
            // The region was ended by indentation, so what follows its supposed brace is not this op's.
            Some(last) if last.end != done && done != 0 => done,
            _ => shape.end.min(self.limit).max(done),
        };
        self.text().ceil_char_boundary(end.max(self.op.start + 1))
    }

    /// The arguments of a region. One that declares none sees those of the first, as in `stablehlo.while`.
    fn declared_for<'s>(&mut self, shape: &'s OpShape, region: usize) -> &'s [syntax::Argument] {
        let of = |region: usize| {
            let [start, end] =
                [region, region + 1].map(|limit| shape.arguments.partition_point(|it| it.region < limit));
            &shape.arguments[start..end]
        };
        self.seek(shape.regions[region].start + 1);
        if of(region).is_empty() && !matches!(self.peek(), b'^' | b'}') { of(0) } else { of(region) }
    }

    /// The op's text from its name on, with marks for what the printer must write anew.
    fn kept_text(&mut self, shape: &OpShape, state: &OpState, end: usize) -> Attr {
        let mut marks: Vec<(Range<usize>, Piece<'_>)> = Vec::new();
        marks.extend(
            state.operands.iter().enumerate().map(|(index, (operand, _))| (operand.span(), Piece::Operand(index))),
        );
        marks.extend(
            state.successors.iter().enumerate().map(|(index, label)| (label.0.span(), Piece::Successor(index))),
        );
        for (region, span) in shape.regions.iter().enumerate() {
            // An unclosed region may end sooner than the grammar thought.
            marks.extend((span.start < end).then(|| (span.start..span.end.min(end), Piece::Region(region))));
            let arguments = self.declared_for(shape, region).iter().enumerate();
            marks.extend(arguments.map(|(index, argument)| (argument.name.clone(), Piece::Argument { region, index })));
        }
        marks.sort_by_key(|(span, _)| span.start);

        let (mut pieces, mut done) = (Vec::new(), shape.name.start);
        for (span, piece) in marks.into_iter().filter(|(span, _)| span.end <= end) {
            self.keep_plain(done..span.start, &mut pieces);
            pieces.push(piece);
            done = span.end;
        }
        self.keep_plain(done..end, &mut pieces);
        Piece::store(pieces)
    }

    /// Aliases are kept by their values, since the printer makes up its own.
    fn keep_plain(&self, span: Range<usize>, pieces: &mut Vec<Piece<'a>>) {
        let Some(text) = self.text().get(span.clone()).filter(|text| !text.is_empty()) else { return };
        let mut done = 0;
        for name in syntax::alias_names(text) {
            let alias = self.environment().aliases.get(&text[name.clone()]);
            if let Some(value) = alias.and_then(|alias| alias.value.clone()) {
                pieces.extend([Piece::Text(&text[done..name.start]), Piece::Alias(value)]);
                done = name.end;
            }
        }
        pieces.push(Piece::Text(&text[done..]));
    }

    fn operand_at(&mut self, span: &Range<usize>) -> Option<Operand> {
        self.seek(span.start);
        self.optional_operand().ok()?
    }

    fn argument_at(&mut self, argument: &syntax::Argument) -> Argument {
        let ty = argument.ty.as_ref().and_then(|span| {
            self.seek(span.start);
            self.ty().ok().filter(|_| self.last_end() == span.end)
        });
        Argument::new(self.name_at(argument.name.clone()), ty.unwrap_or_else(Type::unknown))
    }

    fn symbol_at(&mut self, span: &Range<usize>) -> Option<Attr> {
        self.seek(span.start);
        self.symbol_name().ok().map(|name| Attr::string(&*name))
    }
}
