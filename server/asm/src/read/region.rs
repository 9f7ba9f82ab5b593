//! Reads regions and blocks. An error inside a region is recorded there and does not end it.

use ir::{BlockId, Code, Failure, InsertionPoint, NewOp, OpId, OpStatus, RegionId, Traits, Type};

use super::{
    item::Located,
    op_parser::OpParser,
    source::{Mention, Naming, RegionSource},
    state::Argument,
};
use crate::Delimiter;

/// Where a run of ops stopped.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Label,
    Brace,
    /// The text ended, or went back to the indentation of the region's op.
    End,
}

/// What closes the region that is being read.
#[derive(Clone, Copy)]
pub(super) enum Closer {
    /// Only the end of the item.
    Limit,
    Brace,
    /// A brace at this indentation, or any text that is indented no deeper.
    Indent(usize),
}

impl OpParser<'_> {
    /// `{ … }`, whose entry block has `arguments` if they are named.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<RegionId, Failure> {
        self.region_with(arguments, Naming::Nested)
    }

    /// A region that sees no outer names, so that its own may repeat them.
    pub fn isolated_region(&mut self, arguments: &[Argument]) -> Result<RegionId, Failure> {
        self.region_with(arguments, Naming::Isolated)
    }

    pub fn optional_region(&mut self, arguments: &[Argument]) -> Result<Option<RegionId>, Failure> {
        self.at("{").then(|| self.region(arguments)).transpose()
    }

    /// An op in generic form without result names, as the only op of a region that has no braces.
    pub fn inline_generic_op(&mut self) -> Result<(RegionId, OpId), Failure> {
        if self.peek() != b'"' || self.op.depth > ir::MAX_NESTING {
            return Err(self.wrong_token("expected operation name in quotes"));
        }
        let (region, op) = (self.empty_region(), self.op());
        let block = self.ensure_block(region);
        self.op.regions.push(region);
        self.item.ir.insert_op(op, InsertionPoint::End(block));
        Ok((region, op))
    }

    /// A region without blocks, for one that the text leaves out.
    pub fn empty_region(&mut self) -> RegionId {
        self.item.ir.create_region()
    }

    /// Whether a region has no block. A function's body is read later, so ask this and not the arena.
    pub fn is_empty_region(&self, region: RegionId) -> bool {
        self.item.ir.blocks(region).is_empty() && !self.is_deferred(region)
    }

    /// Gives a region a block if it has none.
    pub fn ensure_block(&mut self, region: RegionId) -> BlockId {
        self.item.ir.blocks(region).last().copied().unwrap_or_else(|| self.item.ir.create_block(region))
    }

    /// Ends a region's last block with the op called `terminator`, unless it has a terminator.
    pub fn ensure_terminator(&mut self, region: RegionId, terminator: &str) {
        let block = self.ensure_block(region);
        let ir = &*self.item.ir;
        let ends_block = |op: OpId| ir.op_name(op).has(Traits::TERMINATOR) || ir.status(op) != OpStatus::Whole;
        if !ir.last_op(block).is_some_and(ends_block) {
            let name = self.op_name(terminator);
            let regions =
                ods::Defined::def(name).map_or(0, |def| def.regions.iter().filter(|own| !own.variadic).count());
            let regions: Vec<_> = (0..regions).map(|_| self.empty_region()).collect();
            regions.iter().for_each(|&region| _ = self.ensure_block(region));
            let mut new = NewOp { regions: &regions, ..NewOp::named(name) };
            super::op::populate_defaults(new.name, &mut new.attrs);
            let op = self.item.ir.create_op(new);
            self.item.ir.insert_op(op, InsertionPoint::End(block));
        }
    }

    pub(super) fn region_with(&mut self, arguments: &[Argument], naming: Naming) -> Result<RegionId, Failure> {
        let open = self.offset();
        if !self.eat("{") {
            return Err(self.wrong_token("expected '{' to begin a region"));
        }
        if self.op.depth > ir::MAX_NESTING {
            let message = format_args!("regions are nested more than {} deep", ir::MAX_NESTING);
            self.report(open, open..open + 1, Failure::new(Code::Limit, message));
            return Err(self.give_up());
        }
        let region = self.item.ir.create_region();
        self.op.regions.push(region);
        let named = if arguments.first().is_some_and(|first| first.name.is_some()) { arguments } else { &[] };
        let labelled = (!named.is_empty() && self.peek() == b'^').then(|| self.offset());
        let mut sound = match labelled.is_none() && self.defer_body(region, open, named) {
            true => true,
            false => self.region_contents(region, open, arguments, named),
        };
        let (start, end) = (self.place(open), self.place(self.last_end()));
        let default_dialect = self.op.default_dialect;
        self.item.source.regions.set(region, RegionSource { start, end, naming, default_dialect });
        if let Some(label) = labelled.filter(|_| naming != Naming::Lenient) {
            let failure = Failure::syntax(label..label + 1, "invalid block name in region with named arguments");
            self.report(open, open..open + 1, failure);
            sound = false;
        }
        if sound { Ok(region) } else { Err(Failure::new(Code::Syntax, "").silenced()) }
    }

    /// Reads up to and including the closing brace. Returns whether the labels and the brace were right.
    fn region_contents(&mut self, region: RegionId, open: usize, arguments: &[Argument], named: &[Argument]) -> bool {
        let closer = self.closer();
        if self.peek() != b'^' && (self.peek() != b'}' || !arguments.is_empty()) || !named.is_empty() {
            let entry = self.item.ir.create_block(region);
            named.iter().for_each(|argument| self.add_argument(entry, argument));
        }
        let (stop, sound) = self.blocks(region, closer);
        if stop == Stop::Brace {
            self.eat("}");
        } else {
            self.unclosed(open);
        }
        sound && stop == Stop::Brace
    }

    /// Reads ops into the region's entry block, if it has one, and then all labelled blocks.
    pub(super) fn blocks(&mut self, region: RegionId, closer: Closer) -> (Stop, bool) {
        let mut sound = true;
        let mut stop = match self.item.ir.blocks(region).first() {
            Some(&entry) => self.ops(entry, closer),
            None => self.stop(closer).unwrap_or(Stop::End),
        };
        while stop == Stop::Label {
            let block = self.item.ir.create_block(region);
            let start = self.offset();
            if let Err(failure) = self.label(block) {
                self.report(start, start..start + 1, failure);
                self.skip_broken_label(block, start);
                sound = false;
            }
            stop = self.ops(block, closer);
        }
        (stop, sound)
    }

    fn ops(&mut self, block: BlockId, closer: Closer) -> Stop {
        loop {
            if let Some(stop) = self.stop(closer) {
                return stop;
            }
            let op = self.op();
            self.item.ir.insert_op(op, InsertionPoint::End(block));
        }
    }

    /// Why no op comes next, if none does. Closing braces that close nothing are reported and skipped.
    pub(super) fn stop(&mut self, closer: Closer) -> Option<Stop> {
        loop {
            let (at, next) = (self.offset(), self.peek());
            if at >= self.limit {
                return Some(Stop::End);
            }
            if next == b'^' {
                return Some(Stop::Label);
            }
            let closes = match closer {
                Closer::Limit => false,
                Closer::Brace => true,
                Closer::Indent(outer) => match self.leading_indent(at) {
                    Some(own) if own < outer || (own == outer && next != b'}') => return Some(Stop::End),
                    own => own.is_none_or(|own| own == outer),
                },
            };
            match (next == b'}', closes) {
                (false, _) => return None,
                (true, true) => return Some(Stop::Brace),
                (true, false) => self.unpaired(at, self.stray()),
            }
            self.eat("}");
        }
    }

    /// Where the text ends first, MLIR reports that at its last token.
    pub(super) fn unclosed(&mut self, open: usize) {
        if !self.at_end() {
            return self.unpaired(open, Failure::new(Code::Syntax, "expected '}' to close this region"));
        }
        let (known, brace) = (self.item.source.errors.len(), self.place(open));
        self.unpaired(open, self.wrong_token("expected operation name in quotes, or '}' to close the region"));
        if let Some(error) = self.item.source.errors.get_mut(known) {
            error.related = Some((brace..brace + 1, "the region starts here"));
        }
    }

    fn unpaired(&mut self, brace: usize, failure: Failure) {
        self.item.pending.unpaired_brace = true;
        self.report(brace, brace..brace + 1, failure);
    }

    pub(super) fn add_argument(&mut self, block: BlockId, argument: &Argument) {
        let value = self.item.ir.add_argument(block, argument.ty);
        let mention = argument.name.map_or_else(Mention::default, |name| self.mention(name));
        self.item.source.values.set(value, mention);
        if let Some(location) = &argument.location {
            self.locate(Located::Argument(value), location.clone(), mention.at);
        }
    }

    /// Skips the rest of the item.
    pub(super) fn give_up(&mut self) -> Failure {
        let limit = self.limit.max(self.offset());
        self.seek(limit);
        Failure::new(Code::Limit, "").silenced()
    }

    /// Indentation decides only in an item whose braces do not pair up, and only for an indented region.
    fn closer(&mut self) -> Closer {
        if !self.item.source.by_indent {
            return Closer::Brace;
        }
        let (outer, first) = (syntax::indent_at(self.text(), self.op.start), self.offset());
        let is_indented = self.peek() == b'^' || self.leading_indent(first).is_some_and(|inner| inner > outer);
        if is_indented { Closer::Indent(outer) } else { Closer::Brace }
    }

    /// The indentation of the token at `offset`, if it is the first of its line.
    fn leading_indent(&self, offset: usize) -> Option<usize> {
        let before = &self.text()[..offset];
        let line = before.trim_end_matches([' ', '\t']);
        line.ends_with('\n').then(|| before.len() - line.len())
    }

    /// `^name(%argument: type, …):`
    fn label(&mut self, block: BlockId) -> Result<(), Failure> {
        let start = self.offset();
        let name = self.successor().inspect_err(|_| self.seek(start + 1))?;
        self.item.source.blocks.set(block, self.mention(name.0));
        if self.peek() == b'(' {
            Delimiter::Paren.each(self, "", |parser| {
                let name = parser.argument_name()?;
                parser.expect_or(":", "expected ':' and type for SSA operand")?;
                let mut argument = Argument::new(name, parser.ty()?);
                argument.location = parser.optional_location()?;
                parser.add_argument(block, &argument);
                Ok(())
            })?;
        }
        self.expect_or(":", "expected ':' after block name")
    }

    /// Goes on after a label's line, and defines the names on it that were not reached.
    fn skip_broken_label(&mut self, block: BlockId, start: usize) {
        let text = self.text();
        let end = syntax::line_end(text, start).min(self.limit).max(start + 1);
        let end = text[start..end].find(['{', '}']).map_or(end, |brace| start + brace);
        let known = self.item.ir.arguments(block).len();
        for (at, _) in text[start..end].match_indices('%').skip(known) {
            self.seek(start + at);
            if let Ok(Some(name)) = self.optional_name(b'%') {
                self.add_argument(block, &Argument::new(name, Type::unknown()));
            }
        }
        self.scanned = self.scanned.max(end + 1);
        self.seek(end);
    }
}
