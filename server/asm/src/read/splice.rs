//! Replaces the few ops that an edit damaged, and binds their names again.
//!
//! Reading starts at an op that nothing before it looked past, and stops as soon as it meets the start of
//! an old op after the damage. From there on a fresh read would repeat the old one. Whatever could have
//! an effect further away, such as a label, an alias or a name defined twice, makes the splice give up.

use std::{borrow::Cow, ops::Range};

use ir::{
    Attr, Block, BlockId, Handle, InsertionPoint, ItemId, Op, OpId, OpStatus, RegionId, Traits, ValueDef, ValueId,
};
use ropey::RopeSlice;
use rustc_hash::FxHashSet;

use super::{
    Change, Program,
    edit::Damage,
    item::{Pending, Reading, Window},
    names::NameId,
    op_parser::CurrentOp,
    region::Closer,
    scopes::{Scopes, Unbound, Watermark, nth_result, region_of_value, visible_regions},
    source::{Mention, Offset, OpSource, Source, UNWRITTEN},
};
use crate::Environment;

/// Where a splice starts.
#[derive(Clone, Copy)]
struct Site {
    block: BlockId,
    region: RegionId,
    first: OpId,
    /// The first op that starts after the damage.
    survivor: Option<OpId>,
    block_end: Offset,
    depth: usize,
    /// Whether the block's parent was parsed without regard to the block's last op.
    may_reach_end: bool,
}

/// How much text after the damage is taken at first, and by what factor that grows if it is too little.
const MARGIN: usize = 1 << 10;
const GROWTH: usize = 8;

/// Erased ops keep their slots. Once they outnumber the others by this many, the item is read afresh.
const MAX_GARBAGE: usize = 1 << 9;

impl Program {
    /// Splices the item that now spans `span`. If this gives up, the item must be read afresh.
    pub(super) fn splice(
        &mut self,
        item: ItemId,
        text: RopeSlice<'_>,
        span: Range<usize>,
        damage: &Damage,
    ) -> Option<Change> {
        let (ir, source) = (self.module.item(item), self.source(item));
        if source.by_indent || !source.redefined.is_empty() || ir.op_slots() > 2 * ir.live_ops() + MAX_GARBAGE {
            return None;
        }
        let old = (damage.old.start - span.start) as Offset..(damage.old.end - span.start) as Offset;
        let site = self.site(item, &old, span.len() as Offset - damage.delta as Offset)?;
        let start = span.start + source.ops.get(site.first).start as usize;
        if item == ItemId::OUTLINE {
            let directives = &mut self.environment.directives;
            directives.first_after(start).is_none_or(|directive| directive.start > damage.old.end).then_some(())?;
            directives.shift(damage.old.end, damage.delta);
        }

        let (ir, mut source) = (self.module.take(item), self.sources.take(item));
        let scopes = source.scopes.take().map_or_else(|| Scopes::of(&ir, &mut source), |scopes| *scopes);
        let pending = Pending { trust_braces: self.has_paired_braces(), ..Pending::default() };
        let first = source.ops.get(site.first);
        source.errors.retain(|error| !(first.start..old.end).contains(&error.anchor));
        source.shift(old.end, damage.delta as Offset);
        let site = Site { block_end: site.block_end + damage.delta as Offset, ..site };
        let damage_end = old.end + damage.delta as Offset;
        let mut splice = Splice { reading: Reading { ir, source, scopes, pending }, site, first, damage_end };
        let change = self.read_and_replace(&mut splice, text, span);
        let Reading { ir, mut source, scopes, .. } = splice.reading;
        source.scopes = Some(Box::new(scopes));
        for &released in ir.released() {
            self.sources.put(released, Source::default());
        }
        self.put(ir, source);
        change
    }

    fn read_and_replace(&mut self, splice: &mut Splice, text: RopeSlice<'_>, span: Range<usize>) -> Option<Change> {
        let Splice { reading, site, .. } = &*splice;
        let item = reading.ir.item();
        let base = Window::start_for(text, span.start + splice.first.start as usize);
        let wanted = span.start + site.survivor.map_or(site.block_end, |op| reading.source.ops.get(op).start) as usize;
        let mut margin = MARGIN;
        loop {
            let end = text.char_to_byte(text.byte_to_char((wanted + margin).min(span.end)));
            let lines = Cow::from(text.byte_slice(base..end));
            let window = Window { text: &lines, base, item_base: span.start };
            let is_all = end == span.end;
            let attempt =
                splice.parse(&self.environment, window, lines.len() - usize::from(is_all && item != ItemId::OUTLINE));
            if is_all || attempt.seen < (end - span.start) as Offset {
                // A body that lost its brace may now run over the aliases after it.
                let directive = self.environment.directives.first_after(span.start + splice.first.start as usize);
                let passed = directive
                    .filter(|_| item == ItemId::OUTLINE)
                    .zip(attempt.resume)
                    .is_some_and(|(next, resume)| next.start < span.start + resume.at as usize);
                let change = splice.replace(&self.environment, attempt).filter(|_| !passed)?;
                self.read_bodies(&mut splice.reading, window);
                return Some(change);
            }
            splice.discard(attempt);
            margin *= GROWTH;
        }
    }

    /// The innermost block that holds the damage and in which reading can start.
    fn site(&self, item: ItemId, old: &Range<Offset>, item_len: Offset) -> Option<Site> {
        let source = self.source(item);
        let start = |op: Op<'_>| source.ops.get(op.id()).start;
        let innermost = self.module.item_root(item).with(source.last_op_from(old.start)?);
        let enclosing =
            innermost.self_and_ancestors().take_while(|&op| op.key().item == item && start(op) != UNWRITTEN);
        // Where a broken op ends depends on all of its text.
        let guess = enclosing.clone().enumerate().filter(|(_, op)| op.status() == OpStatus::Broken).last();
        enclosing.skip(guess.map_or(0, |(index, _)| index)).find_map(|op| {
            let (block, region) = (op.block()?, op.parent_region()?);
            let block_end = block_end(source, block).unwrap_or(item_len);
            let mut earlier = std::iter::successors(Some(op), |op| op.previous());
            let first = earlier.find(|op| source.ops.get(op.id()).seen_before <= old.start)?;
            let mut later = std::iter::successors(op.next(), |op| op.next());
            let survivor = later.find(|&op| start(op) > old.end).map(Handle::id);
            let is_body = item != ItemId::OUTLINE && region.id() == region.ir().root();
            let ignores_end = |parent: Op<'_>| parent.has(Traits::NO_TERMINATOR) || parent.status() == OpStatus::Opaque;
            let may_reach_end = is_body || region.parent().is_some_and(ignores_end);
            let depth = op.ancestors().count() - 1;
            (old.end <= block_end && start(first) != UNWRITTEN && (survivor.is_some() || may_reach_end)).then_some(
                Site {
                    block: block.id(),
                    region: region.id(),
                    first: first.id(),
                    survivor,
                    block_end,
                    depth,
                    may_reach_end,
                },
            )
        })
    }
}

/// The next label or the closing brace. The outermost block has neither.
fn block_end(source: &Source, block: Block<'_>) -> Option<Offset> {
    let region = block.region()?;
    match region.blocks().skip_while(|&other| other != block).nth(1) {
        Some(next) => Some(source.blocks.get(next.id()).at),
        None => Some(source.regions.get(region.id()).end).filter(|&end| end != UNWRITTEN).map(|end| end - 1),
    }
}

/// An item whose offsets have been shifted, and whose damaged ops are still in it.
struct Splice {
    reading: Reading,
    site: Site,
    first: OpSource,
    damage_end: Offset,
}

/// Ops that have been parsed but are in no block yet.
struct Attempt {
    ops: Vec<OpId>,
    /// Where the old text takes over, if it does.
    resume: Option<Resume>,
    seen: Offset,
    since: Watermark,
    old_errors: usize,
}

#[derive(Clone, Copy)]
struct Resume {
    at: Offset,
    /// `None` at the end of the block.
    op: Option<OpId>,
}

impl Splice {
    fn parse(&mut self, environment: &Environment, window: Window<'_>, limit: usize) -> Attempt {
        let Site { region, block_end, depth, may_reach_end, mut survivor, .. } = self.site;
        let Reading { ir, source, .. } = &self.reading;
        let (since, old_errors) = (Watermark::of(ir, source), source.errors.len());
        let default_dialect = source.regions.get(region).default_dialect;
        let start = window.item_base + self.first.start as usize - window.base;
        let mut parser = self.reading.parser(environment, window, start..limit);
        parser.op = CurrentOp::outermost(default_dialect, depth);
        parser.scanned = (self.first.seen_before - parser.origin).max(0) as usize;
        let mut ops = Vec::new();
        let resume = loop {
            let stop = parser.stop(Closer::Brace);
            let at = parser.offset();
            let at = parser.place(at);
            let start = |op: OpId| parser.item.source.ops.get(op).start;
            while let Some(passed) = survivor.filter(|&op| start(op) < at) {
                survivor = parser.item.ir.next_op(passed);
            }
            if survivor.is_some_and(|op| start(op) == at) {
                break Some(Resume { at, op: survivor });
            }
            if stop.is_some() || at >= block_end || parser.at_directive() {
                break (at == block_end && may_reach_end).then_some(Resume { at, op: None });
            }
            ops.push(parser.op());
        };
        let seen = parser.offset().saturating_add(1).max(parser.seen());
        Attempt { ops, resume, seen: parser.place(seen), since, old_errors }
    }

    fn discard(&mut self, attempt: Attempt) {
        attempt.ops.into_iter().for_each(|op| self.erase(op));
        self.reading.source.errors.truncate(attempt.old_errors);
        self.reading.pending = Pending { trust_braces: self.reading.pending.trust_braces, ..Pending::default() };
    }

    /// Puts the new ops in the place of the old.
    fn replace(&mut self, environment: &Environment, attempt: Attempt) -> Option<Change> {
        let Reading { ir, source, pending, .. } = &mut self.reading;
        let resume = attempt.resume.filter(|_| !pending.unpaired_brace && !pending.gave_up)?;
        let new_errors = source.errors.split_off(attempt.old_errors);
        source.errors.retain(|error| !(self.damage_end..resume.at).contains(&error.anchor));
        source.errors.extend(new_errors);

        let old = std::iter::successors(Some(self.site.first), |&op| ir.next_op(op));
        let old: Vec<_> = old.take_while(|&op| Some(op) != resume.op).collect();
        for &op in &attempt.ops {
            ir.insert_op(op, InsertionPoint::Before(self.site.first));
        }
        let mut touched: Vec<_> =
            ir.previous_op(*attempt.ops.first().unwrap_or(&self.site.first)).into_iter().collect();
        touched.extend(resume.op);
        let (old_values, new_values) = (self.named_results(&old), self.named_results(&attempt.ops));
        let old_targets = self.targets(&old);
        // Of a symbol that is not understood, only the name matters.
        let has_symbols = self.symbols(&old).is_none_or(|old| Some(old) != self.symbols(&attempt.ops));
        self.definers_of_operands(&old, &mut touched);
        for &(_, name) in &old_values {
            self.reading.scopes.values.remove(self.site.region, name);
        }
        old.into_iter().for_each(|op| self.erase(op));
        self.reading.ir.last_op(self.site.block)?;

        let removed: FxHashSet<_> = old_values.iter().map(|&(_, name)| name).collect();
        let added: FxHashSet<_> =
            new_values.iter().map(|&(_, name)| name).filter(|name| !removed.contains(name)).collect();
        if added.iter().any(|&name| self.reading.scopes.values.count(name) > 0)
            && self.is_defined_inside_later(&added, resume.at)
        {
            return None;
        }
        let orphans = self.orphans(&old_values, &removed, &added);
        self.reading.bind(environment, attempt.since);
        let Reading { ir, source, scopes, .. } = &mut self.reading;
        for orphan in orphans {
            scopes.bind(ir, source, orphan);
            touched.push(ir.user(orphan.at).0);
        }
        source.placeholders.retain(|_, &mut placeholder| ir.uses_of(placeholder).next().is_some());
        if resume.op.is_none_or(|op| source.ops.get(op).seen_before < attempt.seen) {
            source.raise_seen(resume.at, attempt.seen);
        }
        source.redefined.is_empty().then_some(())?;
        self.definers_of_operands(&attempt.ops, &mut touched);
        touched.retain(|&op| self.reading.ir.status(op) != OpStatus::Erased);
        let targets = self.targets(&attempt.ops);
        let rebranched = old_targets != targets || (resume.op.is_some() && !targets.is_empty());
        Some(Change::Ops {
            item: self.reading.ir.item(),
            inserted: attempt.ops,
            touched,
            ends_block: resume.op.is_none(),
            reaches_far: rebranched || has_symbols,
        })
    }

    /// The uses that stay in the text but may now mean another value.
    fn orphans(
        &self,
        old: &[(ValueId, NameId)],
        removed: &FxHashSet<NameId>,
        added: &FxHashSet<NameId>,
    ) -> Vec<Unbound> {
        let Reading { ir, source, scopes, .. } = &self.reading;
        let misses =
            source.placeholders.iter().filter(|(miss, _)| removed.contains(&miss.name) || added.contains(&miss.name));
        let hidden = added.iter().filter_map(|&name| scopes.lookup(ir, source, self.site.region, name));
        let hidden = hidden.flat_map(|first| (0..).map_while(move |number| nth_result(source, first, number)));
        let values = old.iter().map(|&(value, _)| value).chain(misses.map(|(_, &value)| value)).chain(hidden);
        let uses = values.flat_map(|value| {
            let Mention { name, number, .. } = source.values.get(value);
            ir.uses_of(value).map(move |at| Unbound { at, name, number, ty: ir.ty(value) })
        });
        uses.collect()
    }

    /// Whether a region further down defines one of `names`, which is then defined twice.
    fn is_defined_inside_later(&self, names: &FxHashSet<NameId>, from: Offset) -> bool {
        let Reading { ir, source, .. } = &self.reading;
        let later = source.values.iter().filter(|(_, mention)| mention.at >= from && names.contains(&mention.name));
        let mut regions = later.filter_map(|(value, _)| region_of_value(ir, value));
        regions.any(|region| visible_regions(ir, source, region).any(|outer| outer == self.site.region))
    }

    fn named_results(&self, ops: &[OpId]) -> Vec<(ValueId, NameId)> {
        let results = ops.iter().flat_map(|&op| self.reading.ir.results(op));
        let named = results.map(|value| (value, self.reading.source.values.get(value)));
        named.filter_map(|(value, mention)| Some((value, mention.written()?.name))).collect()
    }

    /// The successors of the ops, each with how many ops follow its own.
    fn targets(&self, ops: &[OpId]) -> Vec<(usize, BlockId)> {
        let successors = |(following, &op)| self.reading.ir.successors(op).iter().map(move |&block| (following, block));
        ops.iter().rev().enumerate().flat_map(successors).collect()
    }

    /// The names of the symbols among and in `ops`, unless one is whole or nested.
    fn symbols(&self, ops: &[OpId]) -> Option<Vec<&Attr>> {
        let ir = &self.reading.ir;
        let all = ops.iter().flat_map(|&op| ir.nested_ops(op));
        let named = all.filter_map(|op| Some((op, ir.attrs(op).get(ir::SYMBOL_NAME)?)));
        named.map(|(op, name)| (ir.status(op) != OpStatus::Whole && ops.contains(&op)).then_some(name)).collect()
    }

    fn definers_of_operands(&self, ops: &[OpId], definers: &mut Vec<OpId>) {
        let ir = &self.reading.ir;
        let operands = ops.iter().flat_map(|&op| ir.nested_ops(op)).flat_map(|op| ir.operands(op));
        definers.extend(
            operands.filter_map(|value| if let ValueDef::Result(op) = ir.def(value) { Some(op) } else { None }),
        );
    }

    fn erase(&mut self, op: OpId) {
        for inner in self.reading.ir.nested_ops(op) {
            self.reading.source.ops.set(inner, OpSource::default());
        }
        self.reading.ir.erase_op(op);
    }
}
