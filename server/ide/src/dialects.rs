//! Which dialects a text uses, and where their ops are defined.

use std::collections::{BTreeMap, BTreeSet};

use ir::{AttrKind, Element, Op, OpId, Type, TypeKind};
use itertools::Itertools;
use ods::Defined;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Diagnostic, Document, NO_DEFINITIONS, Severity, Unit};

/// Types and attributes are searched down to this depth.
const MAX_DEPTH: usize = 4;
/// Definitions are looked for only for this many dialects of one function.
const MAX_DIALECTS: usize = 256;

impl Document {
    /// The dialects of the document's ops, types and attributes, with or without definitions.
    pub fn dialects(&self) -> BTreeSet<String> {
        self.units().flat_map(Unit::dialects).collect()
    }

    /// Where the `.td` record of the op whose name is at `offset` stands.
    pub fn op_definition(&self, offset: usize) -> Option<ods::Position> {
        let unit = self.unit_at(offset);
        let op = unit.program.op_at(unit.local(offset))?;
        unit.op_name_span(op).filter(|name| (name.start..=name.end).contains(&unit.local(offset)))?;
        op.def()?.documentation().position.clone()
    }
}

/// One notice for each dialect that has no definitions, at its first op.
pub(crate) fn missing_definitions<'a>(units: impl Iterator<Item = Unit<'a>>) -> Vec<Diagnostic> {
    let mut firsts = BTreeMap::new();
    for unit in units {
        let unknown = unit
            .used_dialects()
            .flat_map(|(item, used)| used.unregistered.iter().map(move |&op| unit.module().item_root(item).with(op)));
        for op in unknown.sorted_by_key(|&op| unit.program.op_name_start(op)) {
            firsts.entry(op.name().dialect()).or_insert((unit, op));
        }
    }
    firsts.retain(|dialect, (unit, _)| unit.program.environment().registry.dialect(dialect).is_none());
    let notices = firsts.into_values().filter_map(|(unit, op)| {
        let message = format!(
            "the dialect '{}' has no definitions here, so its ops are not checked; keep its .td files in the project, \
                 or name them under `dialects` in mlir-analyzer.toml",
            op.name().dialect()
        );
        Some(Diagnostic::new(Severity::Hint, NO_DEFINITIONS, unit.place(unit.op_name_span(op)?), message))
    });
    notices.collect()
}

/// The dialects that some ops use.
#[derive(Default)]
pub(crate) struct UsedDialects {
    names: SmallVec<[&'static str; 8]>,
    /// The first op of each dialect that has an op without a definition.
    unregistered: Vec<OpId>,
}

impl UsedDialects {
    pub fn of<'a>(ops: impl Iterator<Item = Op<'a>>) -> UsedDialects {
        let mut used = UsedDialects::default();
        let (mut kinds, mut unregistered, mut types) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        for op in ops {
            let name = op.name();
            if kinds.insert(name) {
                used.add(name.dialect());
                if !name.is_registered() && name.as_str().contains('.') && unregistered.insert(name.dialect()) {
                    used.unregistered.push(op.id());
                }
            }
            op.result_types().for_each(|ty| used.element(Element::Type(ty), MAX_DEPTH, &mut types));
            op.attrs().iter().for_each(|(_, attr)| used.element(Element::Attr(attr), MAX_DEPTH, &mut types));
        }
        used
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.iter().copied()
    }

    fn element(&mut self, element: Element<'_>, depth: usize, seen: &mut FxHashSet<Type>) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match element {
            Element::Type(ty) if ty.is_int_or_index() || ty.is_float() || !seen.insert(ty) => {}
            Element::Type(ty) => match ty.kind() {
                TypeKind::Opaque(spelling) => self.add(spelling.dialect().unwrap_or_default()),
                TypeKind::Dialect(own) => self.add(own.name()),
                kind => kind.for_each_child(|child| self.element(child, depth, seen)),
            },
            Element::Attr(attr) => match attr.kind() {
                AttrKind::Opaque(spelling, _) if let Some(dialect) = spelling.dialect() => self.add(dialect),
                kind => kind.for_each_child(|child| self.element(child, depth, seen)),
            },
        }
    }

    fn add(&mut self, name: &str) {
        let dialect = name.split('.').next().unwrap_or(name);
        if !dialect.is_empty() && self.names.len() < MAX_DIALECTS && !self.names.contains(&dialect) {
            self.names.push(ir::Name::new(dialect).as_str());
        }
    }
}
