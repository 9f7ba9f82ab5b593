//! Names values and blocks as `mlir-opt` does.

use std::fmt::Write;

use cranelift_entity::{EntityRef, SecondaryMap};
use ir::{Block, BlockId, ItemId, Key, Op, OpId, Region, Value};
use ods::Defined;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::Compiled;

/// What the printer calls values and blocks.
pub trait Naming: Sync {
    /// Appends a use of the value: `%name`, or `%name#1` for a result that shares its name.
    fn write_value(&self, value: Value<'_>, out: &mut String);
    /// Appends `^name`.
    fn write_block(&self, block: Block<'_>, out: &mut String);
    /// The text of an op inside the one being printed, if it has some already. Its lines are not indented.
    fn nested_op(&self, _op: Op<'_>) -> Option<String> {
        None
    }

    /// Whether a label gets a comment that names the blocks that branch to it.
    fn lists_predecessors(&self) -> bool {
        true
    }
    /// Whether a terminator that the syntax could leave out must be written all the same.
    fn keeps_terminator(&self, _op: Op<'_>) -> bool {
        false
    }
}

/// The names that an op suggests for its results, and for the blocks and arguments of its regions.
#[derive(Default)]
pub struct NameHints<'a> {
    values: Vec<(Value<'a>, String)>,
    blocks: Vec<(Block<'a>, String)>,
    siblings: Siblings,
}

/// The answers of [`NameHints::sibling_position`], which are found for a whole region at a time.
type Siblings = FxHashMap<Key<OpId>, Option<usize>>;

impl<'a> NameHints<'a> {
    /// What `op` suggests, by its hook or else by its definition.
    pub fn of(op: Op<'a>) -> NameHints<'a> {
        NameHints::knowing(op, Siblings::default())
    }

    fn knowing(op: Op<'a>, siblings: Siblings) -> NameHints<'a> {
        let mut hints = NameHints { siblings, ..NameHints::default() };
        let Some(def) = op.def().filter(|_| op.is_whole()) else { return hints };
        if let Some(suggest) = Compiled::of(def).names {
            suggest(op, &mut hints);
            return hints;
        }
        for (group, name) in def.result_names.iter().enumerate() {
            if let Some(first) = op.results().slice(ods::result_range(op, group)).next() {
                hints.value(first, name.as_str());
            }
        }
        hints
    }

    /// Names a result or an argument, without the `%`. The unnamed results after a result share its name, and an empty
    /// name stands for a number.
    pub fn value(&mut self, value: Value<'a>, name: impl Into<String>) {
        self.values.push((value, name.into()));
    }

    /// Names a block, without the `^`.
    pub fn block(&mut self, block: Block<'a>, name: impl Into<String>) {
        self.blocks.push((block, name.into()));
    }

    /// The position of `op` among the ops of its region that have regions, unless it is the only one.
    pub fn sibling_position(&mut self, op: Op<'_>) -> Option<usize> {
        if !self.siblings.contains_key(&op.key()) {
            let all = op.parent_region()?.ops().filter(|op| op.regions().len() > 0);
            let are_several = all.clone().nth(1).is_some();
            self.siblings.extend(all.enumerate().map(|(position, op)| (op.key(), are_several.then_some(position))));
        }
        *self.siblings.get(&op.key())?
    }

    /// The name suggested for `value`, made fit to follow a `%`.
    pub fn name_of(&self, value: Value<'a>) -> Option<String> {
        self.values.iter().find(|(named, name)| *named == value && !name.is_empty()).map(|(_, name)| sanitize(name))
    }
}

/// The names of everything inside one op.
#[derive(Default)]
pub(crate) struct Numbering {
    values: SecondaryMap<ItemId, Vec<Label>>,
    blocks: FxHashMap<Key<BlockId>, Stem>,
    texts: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Label {
    stem: Stem,
    /// The position among the results that share the stem.
    member: Option<u32>,
}

#[derive(Clone, Copy, Default)]
enum Stem {
    #[default]
    Missing,
    Numbered(&'static str, u32),
    Text(usize),
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

struct Numberer {
    numbering: Numbering,
    generic: bool,
    next: Counters,
    /// The hinted names in scope, as a set and in the order of their definition.
    taken: FxHashSet<String>,
    scope: Vec<usize>,
    siblings: Siblings,
}

impl Numbering {
    /// The generic form takes no hints, and never uses a number twice.
    pub fn new(top: Op<'_>, generic: bool) -> Numbering {
        let mut numberer = Numberer {
            numbering: Numbering::default(),
            generic,
            next: Counters::default(),
            taken: FxHashSet::default(),
            scope: Vec::new(),
            siblings: Siblings::default(),
        };
        numberer.results(top);
        let mut pending: Vec<_> = top.regions().map(|region| (region, numberer.next, numberer.scope.len())).collect();
        while let Some((region, counters, scope)) = pending.pop() {
            if !generic {
                numberer.next = counters;
            }
            for text in numberer.scope.drain(scope..) {
                numberer.taken.remove(&numberer.numbering.texts[text]);
            }
            numberer.region(region);
            let nested = region.ops().flat_map(Op::regions);
            pending.extend(nested.map(|region| (region, numberer.next, numberer.scope.len())));
        }
        numberer.numbering
    }

    fn label(&self, value: Value<'_>) -> Label {
        self.values[value.key().item].get(value.id().index()).copied().unwrap_or_default()
    }

    fn set(&mut self, value: Value<'_>, stem: Stem, member: Option<u32>) {
        let labels = &mut self.values[value.key().item];
        labels.resize(value.ir().value_slots(), Label::default());
        labels[value.id().index()] = Label { stem, member };
    }

    fn text(&mut self, text: String) -> Stem {
        self.texts.push(text);
        Stem::Text(self.texts.len() - 1)
    }

    fn write(&self, stem: Stem, out: &mut String) {
        match stem {
            Stem::Missing => out.push_str("undefined"),
            Stem::Numbered(prefix, number) => out.extend([prefix, itoa::Buffer::new().format(number)]),
            Stem::Text(index) => out.push_str(&self.texts[index]),
        }
    }
}

impl Naming for Numbering {
    fn write_value(&self, value: Value<'_>, out: &mut String) {
        let Label { stem, member } = self.label(value.resolved());
        out.push('%');
        self.write(stem, out);
        if let Some(member) = member {
            out.extend(["#", itoa::Buffer::new().format(member)]);
        }
    }

    fn write_block(&self, block: Block<'_>, out: &mut String) {
        out.push('^');
        self.write(self.blocks.get(&block.key()).copied().unwrap_or_default(), out);
    }
}

impl Numberer {
    fn region(&mut self, region: Region<'_>) {
        let hints = region.parent().map(|op| self.hints(op)).unwrap_or_default();
        for (value, name) in &hints.values {
            if value.owner_block().and_then(Block::region) == Some(region) {
                let stem = self.stem(name);
                self.numbering.set(*value, stem, None);
            }
        }
        for (number, block) in (0..).zip(region.blocks()) {
            let hint = hints.blocks.iter().find(|(named, _)| *named == block);
            let stem = hint.map_or(Stem::Numbered("bb", number), |(_, name)| self.numbering.text(sanitize(name)));
            self.numbering.blocks.insert(block.key(), stem);
            for argument in block.arguments() {
                if matches!(self.numbering.label(argument).stem, Stem::Missing) {
                    let stem = if number == 0 {
                        Stem::Numbered("arg", advance(&mut self.next.argument))
                    } else {
                        self.stem("")
                    };
                    self.numbering.set(argument, stem, None);
                }
            }
            block.ops().for_each(|op| self.results(op));
        }
    }

    fn results(&mut self, op: Op<'_>) {
        let results = op.results();
        if results.is_empty() {
            return;
        }
        let mut starts = smallvec::SmallVec::<[(usize, Stem); 2]>::new();
        for (value, name) in self.hints(op).values.iter().filter(|(value, _)| value.defining_op() == Some(op)) {
            starts.push((value.index(), self.stem(name)));
        }
        if starts.iter().all(|&(start, _)| start != 0) {
            starts.push((0, self.stem("")));
        }
        starts.sort_by_key(|&(start, _)| start);
        for (at, &(start, stem)) in starts.iter().enumerate() {
            let end = starts.get(at + 1).map_or(results.len(), |&(next, _)| next);
            for (member, result) in (0..).zip(results.slice(start..end)) {
                self.numbering.set(result, stem, (end - start > 1).then_some(member));
            }
        }
    }

    fn hints<'a>(&mut self, op: Op<'a>) -> NameHints<'a> {
        if self.generic {
            return NameHints::default();
        }
        let mut hints = NameHints::knowing(op, std::mem::take(&mut self.siblings));
        self.siblings = std::mem::take(&mut hints.siblings);
        hints
    }

    /// The next number for an empty hint, and otherwise the hint made unique.
    fn stem(&mut self, hint: &str) -> Stem {
        if hint.is_empty() {
            return Stem::Numbered("", advance(&mut self.next.value));
        }
        let base = sanitize(hint);
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            name = format!("{base}_{}", advance(&mut self.next.conflict));
        }
        self.scope.push(self.numbering.texts.len());
        self.numbering.text(name)
    }
}

fn advance(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}

/// Makes a hint an identifier that no number can collide with.
fn sanitize(hint: &str) -> String {
    let mut name = String::from(if hint.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" });
    for byte in hint.bytes() {
        match byte {
            b' ' => name.push('_'),
            _ if byte.is_ascii_alphanumeric() || b"$._-".contains(&byte) => name.push(byte.into()),
            _ => _ = write!(name, "{byte:X}"),
        }
    }
    name
}
