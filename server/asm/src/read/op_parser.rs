//! What an op's parser can ask for beyond types and attributes: operands, arguments and successors.

use std::ops::{Deref, DerefMut, Range};

use ir::{Attr, Code, Failure, Fault, Ir, Location, OpName, RegionId, Type};
use smallvec::SmallVec;

use super::{
    item::{Located, Reading},
    source::{DefaultDialect, Mention, Offset, ReadError},
    state::{Argument, OpState, Operand, Successor},
};
use crate::{Delimiter, Parser};

/// Reads ops into an item. It dereferences to the [`Parser`] of types and attributes.
pub struct OpParser<'a> {
    pub(super) parser: Parser<'a>,
    pub(super) item: &'a mut Reading,
    /// The item's offset of the first byte of the parser's text.
    pub(super) origin: Offset,
    /// Ops end here at the latest. In a body, this is its closing brace.
    pub(super) limit: usize,
    /// The end of the text that was looked at without the parser.
    pub(super) scanned: usize,
    pub(super) region_ends: syntax::RegionEnds,
    pub(super) op: CurrentOp,
}

/// The innermost op that is being read.
pub(super) struct CurrentOp {
    pub name: Option<OpName>,
    pub start: usize,
    pub depth: usize,
    /// The default dialect inside its regions.
    pub default_dialect: DefaultDialect,
    /// The regions read so far. They are kept if the op turns out broken, so that no text is read twice.
    pub regions: SmallVec<[RegionId; 2]>,
}

impl CurrentOp {
    /// The state outside any op of the text being read.
    pub fn outermost(default_dialect: DefaultDialect, depth: usize) -> CurrentOp {
        CurrentOp { name: None, start: 0, depth, default_dialect, regions: SmallVec::new() }
    }
}

impl<'a> OpParser<'a> {
    /// The item's arena, for building what the syntax leaves implicit.
    pub fn ir(&mut self) -> &mut Ir {
        &mut self.item.ir
    }

    /// The kind of op called `name`, for building what the syntax leaves implicit.
    pub fn op_name(&self, name: &str) -> OpName {
        self.environment().registry.op(name).unwrap_or_else(|| OpName::unregistered(name))
    }

    /// Whether the text gives names to the results of the op that is being read.
    pub fn names_results(&self) -> bool {
        self.text()[self.op.start..].starts_with('%')
    }

    /// `%name` or `%name#number`.
    pub fn operand(&mut self) -> Result<Operand, Failure> {
        self.optional_operand()?.ok_or_else(|| self.wrong_token("expected SSA operand"))
    }

    pub fn optional_operand(&mut self) -> Result<Option<Operand>, Failure> {
        let Some(mut operand) = self.optional_name(b'%')? else { return Ok(None) };
        if self.peek() == b'#' {
            let start = self.offset();
            let digits = self.text()[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
            let end = start + 1 + digits;
            operand.number = (self.text()[start + 1..end].parse())
                .map_err(|_| Failure::syntax(start..end, "invalid SSA value result number"))?;
            operand.end = end as u32;
            self.seek(end);
        }
        Ok(Some(operand))
    }

    /// Any number of operands separated by commas, without delimiters.
    pub fn operand_list(&mut self) -> Result<SmallVec<[Operand; 4]>, Failure> {
        let mut operands = SmallVec::new();
        if let Some(first) = self.optional_operand()? {
            operands.push(first);
            while self.eat(",") {
                operands.push(self.operand()?);
            }
        }
        Ok(operands)
    }

    /// Adds operands with one type each. A difference in number is reported at `at`.
    pub fn resolve(&self, state: &mut OpState, operands: &[Operand], types: &[Type], at: usize) -> Result<(), Failure> {
        if operands.len() != types.len() {
            let counts = format!("got {} operands and {} types", operands.len(), types.len());
            return Err(self.error(at..at + 1, format_args!("number of operands and types do not match: {counts}")));
        }
        state.operands.extend(operands.iter().copied().zip(types.iter().copied()));
        Ok(())
    }

    /// The name of an argument whose type the op's parser works out.
    pub fn argument_name(&mut self) -> Result<Operand, Failure> {
        let name = self.operand()?;
        if name.span().len() != self.item.source.names.text(name.name).len() {
            return Err(Failure::syntax(name.span(), "result number not allowed in argument list"));
        }
        Ok(name)
    }

    /// `%name loc(…)`, where the location is optional.
    pub fn untyped_argument(&mut self) -> Result<Argument, Failure> {
        let argument = Argument::new(self.argument_name()?, Type::unknown());
        Ok(Argument { location: self.optional_location()?, ..argument })
    }

    /// `%name: type loc(…)`, where the location is optional.
    pub fn argument(&mut self) -> Result<Argument, Failure> {
        let argument = Argument::new(self.argument_name()?, self.colon_type()?);
        Ok(Argument { location: self.optional_location()?, ..argument })
    }

    /// `%name: type {attributes} loc(…)`, where the attributes and the location are optional.
    pub fn argument_with_attrs(&mut self) -> Result<Argument, Failure> {
        let mut argument = Argument::new(self.argument_name()?, self.colon_type()?);
        argument.attrs = self.optional_dictionary()?;
        Ok(Argument { location: self.optional_location()?, ..argument })
    }

    /// `(%argument = %operand, …)`, if a parenthesis comes next.
    pub fn optional_assignments(&mut self) -> Result<Option<Vec<(Argument, Operand)>>, Failure> {
        if self.peek() != b'(' {
            return Ok(None);
        }
        Delimiter::Paren
            .collect(self, |parser| {
                let argument = parser.untyped_argument()?;
                parser.expect("=")?;
                Ok((argument, parser.operand()?))
            })
            .map(Some)
    }

    pub fn successor(&mut self) -> Result<Successor, Failure> {
        self.optional_successor()?.ok_or_else(|| self.wrong_token("expected block name"))
    }

    pub fn optional_successor(&mut self) -> Result<Option<Successor>, Failure> {
        Ok(self.optional_name(b'^')?.map(Successor))
    }

    /// A `%name` or `^name`, by its first byte.
    pub(super) fn optional_name(&mut self, sigil: u8) -> Result<Option<Operand>, Failure> {
        if self.peek() != sigil {
            return Ok(None);
        }
        let start = self.offset();
        let name = self.optional_prefixed(sigil).ok_or_else(|| self.unexpected("expected a name"))?;
        Ok(Some(self.name_at(start..start + name.len())))
    }

    pub(super) fn name_at(&mut self, span: Range<usize>) -> Operand {
        let name = self.item.scopes.index.intern(&mut self.item.source.names, &self.parser.text()[span.clone()]);
        Operand { name, number: 0, start: span.start as u32, end: span.end as u32 }
    }

    /// The item's offset of a position in the parser's text.
    pub(super) fn place(&self, offset: usize) -> Offset {
        self.origin + offset as Offset
    }

    pub(super) fn mention(&self, name: Operand) -> Mention {
        Mention { name: name.name, at: self.place(name.start as usize), number: name.number }
    }

    /// The end of all text that has been looked at. Finding the end of a token such as `{` or `{-#` takes two more bytes.
    pub(super) fn seen(&self) -> usize {
        self.scanned.max(self.parser.reach() + 2)
    }

    /// Records a failure of the op that covers `anchor`.
    pub(super) fn report(&mut self, anchor: usize, fallback: Range<usize>, failure: Failure) {
        if failure.already_reported || self.item.pending.gave_up {
            return;
        }
        self.item.pending.gave_up = failure.code == Code::Limit && self.op.depth > ir::MAX_NESTING;
        let span = if let Fault::Span(span) | Fault::Stray(span) = &failure.fault { span.clone() } else { fallback };
        let span = self.place(span.start)..self.place(span.end);
        self.item.source.errors.push(ReadError { anchor: self.place(anchor), span, related: None, failure });
    }

    /// Gives an op or an argument its location. An alias that is never defined is reported at `at`.
    pub(super) fn locate(&mut self, target: Located, location: Attr, at: Offset) {
        match location.as_location() {
            Some(Location::Deferred(alias)) => self.item.pending.locations.push((target, alias.clone(), at)),
            _ => target.set(&mut self.item.ir, location),
        }
    }
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl<'a> AsMut<Parser<'a>> for OpParser<'a> {
    fn as_mut(&mut self) -> &mut Parser<'a> {
        &mut self.parser
    }
}

impl<'a> DerefMut for OpParser<'a> {
    fn deref_mut(&mut self) -> &mut Parser<'a> {
        &mut self.parser
    }
}
