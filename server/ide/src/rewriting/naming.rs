//! Names for the values and blocks of a rewritten item.
//!
//! A value keeps its name, or takes that of the value it replaced. Only if that would clash does it get a fresh one.

use ir::{Block, BlockId, Handle, Key, Op, Region, Value, ValueId};
use rewrite::Event;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Comparison;

/// The names that differ from those in the text.
#[derive(Default)]
pub(super) struct Names {
    /// Each as a use spells it.
    pub values: FxHashMap<ValueId, String>,
    pub blocks: FxHashMap<BlockId, String>,
    /// The original op whose name each new op took.
    pub predecessors: FxHashMap<ir::OpId, ir::OpId>,
}

/// Where the values of a rewritten item come from.
#[derive(Default)]
pub(super) struct Lineage {
    /// The values that took over the uses of others.
    heirs: FxHashMap<ValueId, ValueId>,
    /// For each copied value, the one that it is a copy of.
    originals: FxHashMap<ValueId, Key<ValueId>>,
}

struct Chooser<'c, 'a> {
    lineage: &'c Lineage,
    comparison: &'c Comparison<'a>,
    names: Names,
    /// For each name, the regions that define it.
    homes: FxHashMap<String, Vec<Region<'a>>>,
    /// Every name in the original text, and every fresh one.
    taken: FxHashSet<String>,
    next_suffix: FxHashMap<String, usize>,
}

/// Values that share one name: the results of `%r:2`, or a single value.
struct Group<'a> {
    values: Vec<Value<'a>>,
    /// The original value whose name they would like.
    model: Option<Value<'a>>,
}

impl Lineage {
    /// Without the rewriter's log, a value's heir is the one that stands in its place among an op's operands.
    pub fn inferred(root: Region<'_>) -> Lineage {
        let (module, mut lineage) = (root.module(), Lineage::default());
        let is_original = |op: &Op<'_>| (op.id().as_u32() as usize) < module.item(op.key().item).op_slots();
        for new in root.walk().within_item().filter(is_original) {
            let (before, after) = (module.get(new.key()).operands().ids(), new.operands().ids());
            if before.len() == after.len() {
                lineage.heirs.extend(before.into_iter().zip(after).filter(|(old, new)| old != new));
            }
        }
        lineage
    }

    pub fn record(&mut self, event: Event) {
        match event {
            Event::Replaced { old, new } => _ = self.heirs.insert(old, new),
            Event::Copied { original, copy } => _ = self.originals.insert(copy, original),
            _ => {}
        }
    }
}

impl Names {
    pub fn choose(comparison: &Comparison<'_>, lineage: &Lineage) -> Names {
        let (program, old_root) =
            (comparison.unit.program, comparison.unit.module().item_root(comparison.new.key().item));
        let mut chooser = Chooser {
            lineage,
            comparison,
            names: Names::default(),
            homes: FxHashMap::default(),
            taken: program.names(old_root.key().item).map(str::to_owned).collect(),
            next_suffix: FxHashMap::default(),
        };
        let models = models(comparison, old_root, &lineage.heirs);
        let blocks = comparison.new.blocks().chain(comparison.new.walk().within_item().flat_map(own_blocks));
        let mut unsettled = Vec::new();
        for block in blocks {
            chooser.label(block);
            let lists =
                [block.arguments().collect::<Vec<_>>()].into_iter().chain(block.ops().map(|op| op.results().collect()));
            for group in lists.flat_map(|values| chooser.groups(&values, &models)).collect::<Vec<_>>() {
                unsettled.extend(chooser.settle_if_unmoved(group));
            }
        }
        unsettled.into_iter().for_each(|group| chooser.settle(group));
        chooser.names
    }
}

/// For each new value that took over from an original one that is gone, that one.
fn models<'a>(
    comparison: &Comparison<'a>,
    old_root: Region<'a>,
    heirs: &FxHashMap<ValueId, ValueId>,
) -> FxHashMap<ValueId, Value<'a>> {
    let is_original = |value: ValueId| (value.as_u32() as usize) < old_root.ir().value_slots();
    let mut gone: Vec<_> = heirs.keys().copied().filter(|&old| is_original(old)).collect();
    gone.retain(|&old| comparison.new.with(old).block().is_none_or(|block| block.region().is_none()));
    gone.sort_unstable();
    let (mut models, mut finals) = (FxHashMap::default(), FxHashMap::default());
    // A later heir is resolved first, so that a long chain of replacements is followed once.
    for old in gone.into_iter().rev() {
        let chain = std::iter::successors(heirs.get(&old), |value| finals.get(*value).or(heirs.get(value)));
        let last = chain.take(heirs.len()).last().copied().unwrap_or(old);
        finals.insert(old, last);
        if !is_original(last) {
            models.insert(last, old_root.with(old));
        }
    }
    models
}

fn own_blocks(op: Op<'_>) -> impl Iterator<Item = Block<'_>> {
    op.regions().filter(move |region| region.key().item == op.key().item).flat_map(Region::blocks)
}

impl<'a> Chooser<'_, 'a> {
    fn original<I: Copy>(&self, handle: Handle<'_, I>) -> Handle<'a, I> {
        self.comparison.unit.module().get(handle.key())
    }

    fn groups(&self, values: &[Value<'a>], models: &FxHashMap<ValueId, Value<'a>>) -> Vec<Group<'a>> {
        let program = self.comparison.unit.program;
        let model = |value: Value<'a>| {
            let own = Some(self.original(value)).filter(|&own| program.value_span(own).is_some());
            own.or_else(|| models.get(&value.id()).copied().filter(|&model| program.value_span(model).is_some()))
        };
        let span = |value: Value<'a>| program.value_span(model(value)?);
        let runs = values.chunk_by(|&a, &b| a.defining_op().is_some() && span(a).is_some() && span(a) == span(b));
        let groups = runs.flat_map(|run| {
            // A shared name is kept only by all of its values, in their order.
            let numbers = run.iter().map(|&value| Some(program.value_name(model(value)?)?.number as usize));
            let is_whole = numbers.eq((0..run.len()).map(Some));
            run.chunks(if is_whole { run.len() } else { 1 }).map(move |values| {
                let is_first = |model: &Value<'_>| program.value_name(*model).is_some_and(|name| name.number == 0);
                Group { values: values.to_vec(), model: model(values[0]).filter(is_first) }
            })
        });
        groups.collect()
    }

    /// Settles a group that stands where its name stood, and returns any other.
    fn settle_if_unmoved(&mut self, group: Group<'a>) -> Option<Group<'a>> {
        let (value, comparison) = (group.values[0], self.comparison);
        let Some(model) = group.model else {
            let stays_unwritten =
                value.defining_op().is_some_and(|op| comparison.kept_span(op).is_some()) && value.is_unused();
            return (!stays_unwritten && !self.is_implicit(value)).then_some(group);
        };
        let is_own = model.id() == value.id();
        // A new op that follows an earlier one of its block may stand above regions that reuse its name.
        let is_in_place = model.region() == value.region() && (is_own || self.is_at_place_of(value, model));
        if !is_in_place {
            return Some(group);
        }
        let name = comparison.unit.program.value_name(model)?.text.to_owned();
        self.assign(&group, name);
        None
    }

    /// Whether the next op with a region is the same for both values.
    fn is_at_place_of(&self, value: Value<'a>, model: Value<'a>) -> bool {
        let (Some(op), Some(old)) = (value.defining_op(), model.defining_op()) else { return false };
        let mut later = std::iter::successors(op.next(), |op| op.next());
        let next_kept = later.find_map(|op| self.comparison.original(op));
        next_kept.is_none_or(|next| next.block() == old.block() && old.is_before(next))
    }

    /// Whether a value lies in a region that stays unwritten.
    fn is_implicit(&self, value: Value<'a>) -> bool {
        let Some(region) = value.region() else { return false };
        region.parent().is_some_and(|op| self.comparison.kept_span(op).is_some())
            && self.comparison.unit.program.region_span(self.original(region)).is_none()
    }

    fn settle(&mut self, group: Group<'a>) {
        let value = group.values[0];
        let wanted = group.model.and_then(|model| self.comparison.unit.program.value_name(model)).map(|name| name.text);
        let is_free = |name: &&str| {
            let mut homes = self.homes.get(*name).into_iter().flatten();
            !homes.any(|&home| value.region().is_none_or(|own| own.contains(home) || home.contains(own)))
        };
        let name = match wanted.filter(is_free) {
            Some(name) => name.to_owned(),
            None => self.fresh(wanted.or(self.copied_name(value)).map_or_else(|| suggestion(value), str::to_owned)),
        };
        self.assign(&group, name);
    }

    /// The name of the value that this is a copy of, unless that is only a number.
    fn copied_name(&self, value: Value<'a>) -> Option<&'a str> {
        let unit = self.comparison.unit;
        let name = unit.program.value_name(unit.module().get(*self.lineage.originals.get(&value.id())?))?.text;
        (!name[1..].starts_with(|c: char| c.is_ascii_digit())).then_some(name)
    }

    fn assign(&mut self, group: &Group<'a>, name: String) {
        let program = self.comparison.unit.program;
        for (number, &value) in group.values.iter().enumerate() {
            let spelled = if group.values.len() > 1 { format!("{name}#{number}") } else { name.clone() };
            let own = program.value_name(self.original(value)).filter(|_| group.model.is_some());
            if own.is_none_or(|own| own.text != name || own.is_shared != (group.values.len() > 1)) {
                self.names.values.insert(value.id(), spelled);
            }
        }
        if let Some((op, old)) = group.values[0].defining_op().zip(group.model.and_then(Value::defining_op)) {
            self.names.predecessors.entry(op.id()).or_insert(old.id());
        }
        self.homes.entry(name).or_default().extend(group.values[0].region());
    }

    /// A block that is new, had no label, or moved to another region gets a fresh one.
    fn label(&mut self, block: Block<'a>) {
        let old = self.original(block);
        let name = self.comparison.unit.program.block_name(old).filter(|_| old.region() == block.region());
        if name.is_none() {
            let fresh = if block.is_entry()
                && (!self.taken.contains("^bb0") || block.region().is_some_and(|region| region.blocks().len() == 1))
            {
                "^bb0".to_owned()
            } else {
                self.fresh("^bb".to_owned())
            };
            self.names.blocks.insert(block.id(), fresh);
        }
    }

    fn fresh(&mut self, stem: String) -> String {
        // Nothing may follow the digits of a numbered name.
        let stem = if stem[1..].starts_with(|c: char| c.is_ascii_digit()) {
            format!("{}v{}", &stem[..1], &stem[1..])
        } else {
            stem
        };
        let suffix = self.next_suffix.entry(stem.clone()).or_default();
        loop {
            let name = match (*suffix, stem.as_str()) {
                (number, "^bb") => format!("^bb{}", number + 1),
                (0, _) => stem.clone(),
                (number, _) => format!("{stem}_{number}"),
            };
            *suffix += 1;
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// The name that MLIR's printer would give, or else one after the op.
fn suggestion(value: Value<'_>) -> String {
    let owner = value.defining_op().or_else(|| value.owner_block()?.parent());
    let hinted = owner.and_then(|op| asm::NameHints::of(op).name_of(value));
    let name = hinted.unwrap_or_else(|| match value.defining_op() {
        Some(op) => op.name().as_str().rsplit('.').next().unwrap_or("value").to_owned(),
        None => "arg".to_owned(),
    });
    format!("%{}", name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"))
}
