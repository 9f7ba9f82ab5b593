//! Which dialects a text uses, and where their ops are defined.

use std::collections::BTreeSet;

use ir::{AttrKind, Element, Op, OpName, Type, TypeKind};
use ods::Defined;
use rustc_hash::FxHashSet;

use crate::{Diagnostic, Document, NO_DEFINITIONS, Severity, Unit};

/// Types and attributes are searched down to this depth.
const MAX_DEPTH: usize = 4;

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
    let mut seen = FxHashSet::default();
    let ops = units.flat_map(|unit| unit.module().root().walk().map(move |op| (unit, op)));
    let unknown = ops.filter(|(_, op)| !op.name().is_registered() && op.name().as_str().contains('.'));
    let firsts = unknown.filter(|(unit, op)| {
        seen.insert(op.name().dialect()) && unit.program.environment().registry.dialect(op.name().dialect()).is_none()
    });
    let notices = firsts.filter_map(|(unit, op)| {
        let message = format!(
            "the dialect '{}' has no definitions here, so its ops are not checked; keep its .td files in the project, \
                 or name them under `dialects` in mlir-analyzer.toml",
            op.name().dialect()
        );
        Some(Diagnostic::new(Severity::Hint, NO_DEFINITIONS, unit.place(unit.op_name_span(op)?), message))
    });
    notices.collect()
}

impl Unit<'_> {
    /// See [`Document::dialects`].
    pub fn dialects(self) -> BTreeSet<String> {
        let mut used = Used::default();
        for op in self.module().root().walk() {
            self.check_cancelled();
            used.op(op);
        }
        used.dialects.retain(|name| !name.is_empty());
        used.dialects
    }
}

#[derive(Default)]
struct Used {
    dialects: BTreeSet<String>,
    ops: FxHashSet<OpName>,
    types: FxHashSet<Type>,
}

impl Used {
    fn op(&mut self, op: Op<'_>) {
        if self.ops.insert(op.name()) {
            self.add(op.name().as_str());
        }
        op.result_types().for_each(|ty| self.element(Element::Type(ty), MAX_DEPTH));
        op.attrs().iter().for_each(|(_, attr)| self.element(Element::Attr(attr), MAX_DEPTH));
    }

    fn element(&mut self, element: Element<'_>, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match element {
            Element::Type(ty) if self.types.insert(ty) => match ty.kind() {
                TypeKind::Opaque(text) => self.add(text),
                TypeKind::Dialect(own) => self.add(own.name()),
                kind => kind.for_each_child(|child| self.element(child, depth)),
            },
            Element::Type(_) => {}
            Element::Attr(attr) => match attr.kind() {
                AttrKind::Opaque(text, _) => self.add(text),
                kind => kind.for_each_child(|child| self.element(child, depth)),
            },
        }
    }

    fn add(&mut self, name: &str) {
        let dialect = name.split(['.', '<']).next().unwrap_or(name);
        if !self.dialects.contains(dialect) {
            self.dialects.insert(dialect.to_owned());
        }
    }
}
