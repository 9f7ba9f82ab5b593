//! The value that each name has in each region.

use cranelift_entity::SecondaryMap;
use ir::{RegionId, ValueId};
use rustc_hash::FxHashMap;

use super::names::NameId;

/// Most names are defined once, and that definition needs no hashing. Those in erased regions stay.
#[derive(Default)]
pub(super) struct Definitions {
    by_name: SecondaryMap<NameId, OfName>,
    others: FxHashMap<(RegionId, NameId), ValueId>,
}

#[derive(Clone, Copy, Default)]
struct OfName {
    one: Option<(RegionId, ValueId)>,
    /// How many more are in `others`.
    more: u32,
}

impl Definitions {
    pub fn with_capacity(names: usize) -> Definitions {
        Definitions { by_name: SecondaryMap::with_capacity(names), others: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, region: RegionId, name: NameId) -> Option<ValueId> {
        match self.by_name[name] {
            OfName { one: Some((home, value)), .. } if home == region => Some(value),
            OfName { more: 0, .. } => None,
            _ => self.others.get(&(region, name)).copied(),
        }
    }

    /// In how many regions the name is defined.
    pub fn count(&self, name: NameId) -> u32 {
        u32::from(self.by_name[name].one.is_some()) + self.by_name[name].more
    }

    /// Defines a name, unless the region has it already. Returns the value that it then has.
    pub fn insert(&mut self, region: RegionId, name: NameId, value: ValueId) -> ValueId {
        if let Some(first) = self.get(region, name) {
            return first;
        }
        match &mut self.by_name[name] {
            OfName { one: one @ None, .. } => *one = Some((region, value)),
            OfName { more, .. } => {
                *more += 1;
                self.others.insert((region, name), value);
            }
        }
        value
    }

    pub fn remove(&mut self, region: RegionId, name: NameId) {
        let OfName { one, more } = &mut self.by_name[name];
        one.take_if(|&mut (home, _)| home == region);
        *more -= u32::from(self.others.remove(&(region, name)).is_some());
    }
}
