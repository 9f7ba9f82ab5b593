//! Binds names to values and blocks.
//!
//! Ops are parsed without looking at any other op, and bound afterwards by rules that speak only of
//! regions and positions. That is why an edit can bind a few uses again and get what a fresh read would.

use cranelift_entity::EntityRef;
use ir::{BlockId, Code, Failure, Ir, OpId, OpStatus, RegionId, Type, UseId, ValueDef, ValueId};
use rustc_hash::FxHashMap;

use super::{
    definitions::Definitions,
    names::{NameId, NameIndex},
    source::{BranchId, Mention, Naming, Offset, ReadError, Source},
};

/// What each name means in each region.
#[derive(Default)]
pub(super) struct Scopes {
    pub index: NameIndex,
    pub values: Definitions,
    labels: FxHashMap<(RegionId, NameId), BlockId>,
}

/// An operand that is still to be bound, with the type written for it.
#[derive(Clone, Copy)]
pub(super) struct Unbound {
    pub at: UseId,
    pub name: NameId,
    pub number: u32,
    pub ty: Type,
}

/// The one placeholder for each way of missing a value.
pub(super) type Placeholders = FxHashMap<Miss, ValueId>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Miss {
    pub name: NameId,
    pub number: u32,
    pub ty: Type,
    /// The first value of that name, if one is in scope.
    pub found: Option<ValueId>,
}

/// How many entities an item had at some point. Later ones have larger ids.
#[derive(Clone, Copy, Default)]
pub(super) struct Watermark {
    values: usize,
    blocks: usize,
    branches: usize,
}

impl Watermark {
    pub fn of(ir: &Ir, source: &Source) -> Watermark {
        Watermark { values: ir.value_slots(), blocks: ir.block_slots(), branches: source.branches.len() }
    }
}

impl Scopes {
    /// Empty scopes with room for about `values` values.
    pub fn with_capacity(source: &Source, values: usize) -> Scopes {
        Scopes {
            index: NameIndex::new(&source.names, values),
            values: Definitions::with_capacity(values),
            labels: FxHashMap::default(),
        }
    }

    /// The scopes of an item that has been read, and defines no name twice.
    pub fn of(ir: &Ir, source: &mut Source) -> Scopes {
        let mut scopes = Scopes::with_capacity(source, ir.value_slots());
        scopes.define_all(ir, source, Watermark::default());
        scopes
    }

    /// Defines the values and blocks made since `since`, and binds their successors and `operands`.
    pub fn bind_all(&mut self, ir: &mut Ir, source: &mut Source, since: Watermark, operands: &[Unbound]) {
        self.define_all(ir, source, since);
        self.bind_branches(ir, source, since.branches);
        for &operand in operands {
            self.bind(ir, source, operand);
        }
    }

    /// Makes an operand the value of its name, or a placeholder if that is not a value of the written type.
    pub fn bind(&self, ir: &mut Ir, source: &mut Source, Unbound { at, name, number, ty }: Unbound) {
        let (user, _) = ir.user(at);
        let Some(region) = region_of_op(ir, user) else { return };
        let found = self.lookup(ir, source, region, name);
        let target = found.and_then(|first| nth_result(source, first, number));
        let ty = if ir.status(user) == OpStatus::Whole { ty } else { Type::unknown() };
        let value = match target {
            Some(value) if ir.ty(value) == ty || ir.status(user) != OpStatus::Whole => value,
            _ => *source.placeholders.entry(Miss { name, number, ty, found }).or_insert_with(|| {
                let placeholder = ir.create_placeholder(ty, target);
                source.values.set(placeholder, Mention { name, number, ..Mention::default() });
                placeholder
            }),
        };
        ir.set_use(at, value);
    }

    /// The first value called `name` as seen from `region`.
    pub fn lookup(&self, ir: &Ir, source: &Source, region: RegionId, name: NameId) -> Option<ValueId> {
        visible_regions(ir, source, region).find_map(|region| self.values.get(region, name))
    }

    fn define_all(&mut self, ir: &Ir, source: &mut Source, since: Watermark) {
        for value in (since.values..ir.value_slots()).map(ValueId::new) {
            if let Some(mention) = source.values.get(value).written().filter(|mention| mention.number == 0)
                && let Some(region) = region_of_value(ir, value)
            {
                self.define_value(ir, source, region, value, mention);
            }
        }
        for block in (since.blocks..ir.block_slots()).map(BlockId::new) {
            if let Some((mention, region)) = source.blocks.get(block).written().zip(ir.parent_region(block)) {
                let first = *self.labels.entry((region, mention.name)).or_insert(block);
                if first != block {
                    redefinition(source, "block", mention, source.blocks.get(first));
                }
            }
        }
    }

    fn define_value(&mut self, ir: &Ir, source: &mut Source, region: RegionId, value: ValueId, mention: Mention) {
        let first = self.values.insert(region, mention.name, value);
        if first == value && self.values.count(mention.name) == 1 {
            return;
        }
        let outer = || {
            let inner = visible_regions(ir, source, region);
            let shadowed = inner.clone().take_while(|&inner| source.regions.get(inner).naming == Naming::Nested);
            let mut outer = shadowed.zip(inner.skip(1)).filter_map(|(_, outer)| self.values.get(outer, mention.name));
            outer.find(|&outer| defined_at(ir, source, outer) <= mention.at)
        };
        if let Some(previous) = Some(first).filter(|&first| first != value).or_else(outer) {
            let is_entry_argument = matches!(ir.def(value), ValueDef::Argument(block, _)
                if source.blocks.get(block).written().is_none());
            let what = if is_entry_argument { "region entry argument" } else { "SSA value" };
            redefinition(source, what, mention, source.values.get(previous));
        }
    }

    fn bind_branches(&self, ir: &mut Ir, source: &mut Source, since: usize) {
        let mut missing = Vec::new();
        let new: Vec<_> =
            (since..source.branches.len()).map(BranchId::new).map(|id| (id, source.branches[id].op)).collect();
        for branches in new.chunk_by(|(_, a), (_, b)| a == b) {
            let op = branches[0].1;
            let Some(region) = region_of_op(ir, op) else { continue };
            for &(id, _) in branches {
                source.branches[id].block = self.labels.get(&(region, source.labels.get(id).name)).copied();
            }
            let blocks = branches.iter().filter_map(|&(id, _)| source.branches[id].block);
            ir.set_successors(op, &blocks.collect::<Vec<_>>());
            if let Some(&(id, _)) = branches.iter().find(|&&(id, _)| source.branches[id].block.is_none())
                && ir.status(op) == OpStatus::Whole
            {
                ir.set_status(op, OpStatus::Broken);
                missing.push(source.labels.get(id));
            }
        }
        for label in missing {
            let failure = Failure::new(Code::UndefinedBlock, "reference to an undefined block");
            source.errors.push(ReadError { anchor: label.at, span: source.span_of(label), related: None, failure });
        }
    }
}

/// Result `number` of those that share a name with `first`.
pub(super) fn nth_result(source: &Source, first: ValueId, number: u32) -> Option<ValueId> {
    if number == 0 {
        return Some(first);
    }
    let value = ValueId::from_u32(first.as_u32().checked_add(number).filter(|&id| id != u32::MAX)?);
    let mention = source.values.get(value);
    (mention.number == number && mention.at == source.values.get(first).at).then_some(value)
}

/// The offset from which a value's name is taken.
pub(super) fn defined_at(ir: &Ir, source: &Source, value: ValueId) -> Offset {
    match ir.def(value) {
        ValueDef::Result(op) => source.ops.get(op).end,
        _ => source.values.get(value).at,
    }
}

pub(super) fn region_of_op(ir: &Ir, op: OpId) -> Option<RegionId> {
    ir.parent_region(ir.parent_block(op)?)
}

pub(super) fn region_of_value(ir: &Ir, value: ValueId) -> Option<RegionId> {
    match ir.def(value) {
        ValueDef::Result(op) => region_of_op(ir, op),
        ValueDef::Argument(block, _) => ir.parent_region(block),
        ValueDef::Placeholder(_) => None,
    }
}

/// A region and those around it whose names it sees, innermost first.
pub(super) fn visible_regions<'a>(
    ir: &'a Ir,
    source: &'a Source,
    region: RegionId,
) -> impl Iterator<Item = RegionId> + Clone + 'a {
    std::iter::successors(Some(region), |&region| {
        let op = ir.parent_op(region).filter(|_| source.regions.get(region).naming != Naming::Isolated)?;
        region_of_op(ir, op)
    })
}

fn redefinition(source: &mut Source, what: &str, mention: Mention, previous: Mention) {
    let name = source.names.text(mention.name);
    let message = match what {
        "region entry argument" => format!("{what} '{name}' is already in use"),
        _ => format!("redefinition of {what} '{name}'"),
    };
    source.redefined.push(mention.name);
    source.errors.push(ReadError {
        anchor: mention.at,
        span: source.span_of(mention),
        related: Some((source.span_of(previous), "previously defined here")),
        failure: Failure::new(Code::Redefinition, message),
    });
}
