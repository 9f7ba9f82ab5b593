//! What takes a walk over all the ops of an item. It is worked out on demand, and kept until the item changes.

use std::{collections::BTreeSet, sync::OnceLock};

use asm::Change;
use ir::{ItemId, Module, Op, OpId};
use rayon::prelude::*;
use rewrite::{Constants, Effort, Warning};

use crate::{Unit, dialects::UsedDialects};

/// By item.
pub(crate) struct Surveys(Vec<Survey>);

#[derive(Default)]
struct Survey {
    warnings: OnceLock<Vec<(OpId, Warning)>>,
    dialects: OnceLock<UsedDialects>,
}

/// With fewer items than this, starting threads costs more than it saves.
const PARALLEL_ITEMS: usize = 32;

impl Surveys {
    pub fn of(module: &Module) -> Surveys {
        Surveys((0..module.item_slots()).map(|_| Survey::default()).collect())
    }

    pub fn forget(&mut self, module: &Module, change: &Change) {
        match *change {
            Change::Body(item) | Change::Ops { item, .. } if item != ItemId::OUTLINE => {
                // A body's verdict may also reject its function.
                for item in [item, ItemId::OUTLINE] {
                    self.0[item.as_u32() as usize] = Survey::default();
                }
            }
            // Any body may depend on the outline.
            _ => *self = Surveys::of(module),
        }
    }
}

impl<'a> Unit<'a> {
    /// The ops that misbehave whenever they run, in no meaningful order.
    pub(crate) fn troubled_ops(self) -> Vec<(Op<'a>, &'a Warning)> {
        let find = |item| {
            let mut constants = Constants::new(Effort::Bulk);
            self.ops_of(item).filter_map(|op| Some((op.id(), constants.warning(op)?.clone()))).collect()
        };
        let found = self.survey(|survey| &survey.warnings, find);
        let in_item = |(item, warnings): (ItemId, &'a Vec<_>)| {
            warnings
                .iter()
                .map(move |(op, warning): &'a (OpId, Warning)| (self.module().item_root(item).with(*op), warning))
        };
        found.flat_map(in_item).collect()
    }

    /// The dialects of the unit's ops, types and attributes, with or without definitions.
    pub fn dialects(self) -> BTreeSet<String> {
        let names: BTreeSet<_> = self.used_dialects().flat_map(|(_, used)| used.names()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    pub(crate) fn used_dialects(self) -> impl Iterator<Item = (ItemId, &'a UsedDialects)> {
        self.survey(|survey| &survey.dialects, move |item| UsedDialects::of(self.ops_of(item)))
    }

    fn ops_of(self, item: ItemId) -> impl Iterator<Item = Op<'a>> {
        self.module().item_root(item).walk().within_item().inspect(move |_| self.check_cancelled())
    }

    /// One part of the survey of each item.
    fn survey<T: Send + Sync + 'a, F: Fn(ItemId) -> T + Sync>(
        self,
        part: fn(&Survey) -> &OnceLock<T>,
        find: F,
    ) -> impl Iterator<Item = (ItemId, &'a T)> + use<'a, T, F> {
        let cell = move |item: ItemId| part(&self.analysis.surveys.0[item.as_u32() as usize]);
        let missing: Vec<_> = self.module().items().filter(|&item| cell(item).get().is_none()).collect();
        if missing.len() >= PARALLEL_ITEMS {
            missing.into_par_iter().for_each(|item| _ = cell(item).set(find(item)));
        }
        self.module().items().map(move |item| (item, cell(item).get_or_init(|| find(item))))
    }
}
