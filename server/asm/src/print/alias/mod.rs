//! Aliases and the numbers of `distinct` attributes.
//!
//! Both depend on the whole output, so the printer writes placeholders and fills them in at the end.

mod placeholders;

use std::{borrow::Cow, sync::Arc};

use ir::{Attr, AttrKind, Type};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::{Environment, parametric};

/// Encloses a placeholder: the index of an alias, `d` and the written id of a `distinct`, or `x` and that of a blob.
pub(super) const MARK: char = '\0';

/// Uses of aliases that are set aside, so that later ones are numbered first.
pub struct HeldAliases(Vec<Use>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Type(Type),
    Attr(Attr),
}

/// The first alias that a unit defines for each value, with the index of its directive.
pub(crate) type ExistingAliases = FxHashMap<Key, (Box<str>, usize)>;

#[derive(Default)]
pub(super) struct Aliases {
    generates: bool,
    /// With the number of directives whose aliases may be used.
    existing: Option<(Arc<ExistingAliases>, usize)>,
    indices: FxHashMap<Key, usize>,
    definitions: Vec<Definition>,
    /// The uses in what is being printed, in the order in which MLIR meets them.
    uses: Vec<Use>,
    /// How deep aliases lie in what is being printed; zero if it has none.
    depth: usize,
    keeps_distinct_ids: bool,
    /// Their digits are made only as the output is written, so that they are never all in memory.
    blobs: Vec<Arc<Vec<u8>>>,
}

#[derive(Clone, Copy)]
struct Use {
    index: usize,
    is_deferrable: bool,
}

struct Definition {
    name: Cow<'static, str>,
    is_type: bool,
    text: String,
    depth: usize,
    uses: Vec<Use>,
}

impl Printer {
    /// A mark for [`Printer::hold_aliases`].
    pub fn alias_mark(&self) -> usize {
        self.aliases.uses.len()
    }

    /// Sets the uses since `mark` aside. MLIR numbers a generic op's aliases by its regions first, then its types,
    /// then its attributes, which is not the order of the text.
    pub fn hold_aliases(&mut self, mark: usize) -> HeldAliases {
        HeldAliases(self.aliases.uses.split_off(mark))
    }

    /// Counts held uses as if they were printed now.
    pub fn release_aliases(&mut self, held: HeldAliases) {
        self.aliases.uses.extend(held.0);
    }

    /// The text of an op's ` loc(…)`. Ask for it before printing the op, which is when MLIR numbers it.
    pub fn prepare_op_location(&mut self, location: &Attr) -> String {
        let (start, mark) = (self.position(), self.alias_mark());
        self.text(" loc(");
        self.location(location);
        self.text(")");
        self.aliases.uses[mark..].iter_mut().for_each(|used| used.is_deferrable = true);
        self.take_from(start)
    }

    /// Writes the alias of `key` if it has one, and else calls `in_place`.
    pub(super) fn aliased(&mut self, key: impl Fn() -> Key, in_place: impl FnOnce(&mut Self)) {
        if self.is_full() {
            return;
        }
        if !self.aliases.generates {
            let existing = self.aliases.existing.as_ref();
            return match existing
                .and_then(|(all, visible)| all.get(&key()).filter(|(_, directive)| directive < visible))
            {
                Some((name, _)) => self.out.push_str(name),
                None => in_place(self),
            };
        }
        let outer_depth = std::mem::take(&mut self.aliases.depth);
        let depth = match self.alias_index(key()) {
            Some(index) => {
                write!(self, "{MARK}{index}{MARK}");
                self.aliases.uses.push(Use { index, is_deferrable: false });
                self.aliases.definitions[index].depth
            }
            None => {
                in_place(self);
                self.aliases.depth + usize::from(self.aliases.depth > 0)
            }
        };
        self.aliases.depth = outer_depth.max(depth);
    }

    pub(super) fn distinct_id(&mut self, id: u64) {
        if self.aliases.keeps_distinct_ids { self.integer(id) } else { write!(self, "{MARK}d{id}{MARK}") }
    }

    /// Writes the hexadecimal digits of `bytes`.
    pub(super) fn hex_digits(&mut self, bytes: Arc<Vec<u8>>) {
        if self.limit == usize::MAX {
            let index = self.aliases.blobs.len();
            write!(self, "{MARK}x{index}{MARK}");
            return self.aliases.blobs.push(bytes);
        }
        for chunk in bytes.chunks(1024) {
            if self.is_full() {
                break;
            }
            self.text(&faster_hex::hex_string_upper(chunk));
        }
    }

    fn alias_index(&mut self, key: Key) -> Option<usize> {
        let name = suggested_name(&key)?;
        if let Some(&index) = self.aliases.indices.get(&key) {
            return Some(index);
        }
        let (start, mark) = (self.position(), self.alias_mark());
        self.element(&key);
        let definition = Definition {
            name,
            is_type: matches!(key, Key::Type(_)),
            text: self.take_from(start),
            depth: self.aliases.depth + 1,
            uses: self.hold_aliases(mark).0,
        };
        self.aliases.definitions.push(definition);
        self.aliases.indices.insert(key, self.aliases.definitions.len() - 1);
        Some(self.aliases.definitions.len() - 1)
    }
}

impl Aliases {
    pub fn generating() -> Self {
        Self { generates: true, ..Self::default() }
    }

    pub fn reusing(environment: &Environment, offset: usize) -> Self {
        let visible = environment.directives.count_before(offset);
        let all = || environment.aliases_by_value.get_or_init(|| Arc::new(existing_aliases(environment))).clone();
        let existing = (visible > 0).then(|| (all(), visible));
        Self { existing, keeps_distinct_ids: true, ..Self::default() }
    }

    /// The aliases by their first use, outer before inner, and for each whether it must be defined above the body.
    fn visit_order(&self) -> (Vec<usize>, Vec<bool>) {
        let mut order = Vec::new();
        let mut needed_above: Vec<Option<bool>> = vec![None; self.definitions.len()];
        let mut pending = self.uses.iter().rev().copied().collect_vec();
        while let Some(Use { index, is_deferrable }) = pending.pop() {
            match needed_above[index] {
                None => order.push(index),
                Some(false) if !is_deferrable => {}
                Some(_) => continue,
            }
            needed_above[index] = Some(!is_deferrable);
            pending.extend(self.definitions[index].uses.iter().rev().map(|inner| Use { is_deferrable, ..*inner }));
        }
        (order, needed_above.into_iter().map(|needed| needed == Some(true)).collect())
    }

    fn unique_names(&self, order: &[usize]) -> Vec<String> {
        let mut names = vec![String::new(); self.definitions.len()];
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for &index in order {
            let Definition { name: stem, is_type, .. } = &self.definitions[index];
            let joint = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
            let count = counts.entry(stem).or_default();
            let name = loop {
                let name = if *count == 0 { stem.to_string() } else { format!("{stem}{joint}{count}") };
                *count += 1;
                if taken.insert(name.clone()) {
                    break name;
                }
            };
            names[index] = format!("{}{name}", if *is_type { '!' } else { '#' });
        }
        names
    }
}

fn existing_aliases(environment: &Environment) -> ExistingAliases {
    let mut existing = ExistingAliases::default();
    for (name, alias) in &environment.aliases {
        let Some(value) = &alias.value else { continue };
        let key = match value.kind() {
            // The alias of a scalar says something that holds for its own uses only.
            AttrKind::Integer(..) | AttrKind::Float(..) | AttrKind::String(..) | AttrKind::Unit => continue,
            AttrKind::Type(ty) if name.starts_with('!') => Key::Type(*ty),
            _ => Key::Attr(value.clone()),
        };
        if existing.get(&key).is_none_or(|&(_, first)| alias.directive < first) {
            existing.insert(key, (name.clone(), alias.directive));
        }
    }
    existing
}

fn suggested_name(key: &Key) -> Option<Cow<'static, str>> {
    let name = match key {
        Key::Type(ty) => match ty.kind() {
            ir::TypeKind::Tuple(elements) if elements.len() > 16 => "tuple",
            _ => return parametric::alias_name(parametric::Sort::Type, ty.as_dialect()?),
        },
        Key::Attr(attr) => match attr.kind() {
            AttrKind::AffineMap(_) => "map",
            AttrKind::IntegerSet(_) => "set",
            AttrKind::Location(_) => "loc",
            AttrKind::Dialect(_) if crate::parse::is_location(attr) => "loc",
            AttrKind::Distinct(_, referenced) if !referenced.is_unit() => "distinct",
            _ => return parametric::alias_name(parametric::Sort::Attr, attr.as_dialect()?),
        },
    };
    Some(name.into())
}
