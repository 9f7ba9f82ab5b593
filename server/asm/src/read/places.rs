//! A table of text offsets, all of which from some point on can be moved without visiting each.

use std::{marker::PhantomData, ops::Range};

use cranelift_entity::EntityRef;

use super::source::{Offset, UNWRITTEN};

/// Something that holds offsets.
pub(super) trait Placed: Copy + Default {
    fn offsets(&mut self) -> impl Iterator<Item = &mut Offset>;
}

/// Ids mostly follow the text, so a run of them lies wholly before or after an edit, and moves as one.
pub(super) struct Places<K, V> {
    entries: Vec<V>,
    /// One for each `RUN` entries. They are made by the first shift, and the entries after the last have none.
    runs: Vec<Run>,
    key: PhantomData<K>,
}

struct Run {
    /// Holds all written offsets of the run, as they are now.
    bounds: Range<Offset>,
    /// How far they are from the stored ones.
    moved: Offset,
}

/// Short in tests, so that small texts have several runs.
const RUN: usize = if cfg!(debug_assertions) { 4 } else { 128 };

impl<K: EntityRef, V: Placed> Places<K, V> {
    pub fn with_capacity(capacity: usize) -> Self {
        Places { entries: Vec::with_capacity(capacity), runs: Vec::new(), key: PhantomData }
    }

    /// The default, for a key that was never set.
    #[inline]
    pub fn get(&self, key: K) -> V {
        let stored = self.entries.get(key.index()).copied().unwrap_or_default();
        self.runs.get(key.index() / RUN).map_or(stored, |run| moved(stored, run.moved))
    }

    #[inline]
    pub fn set(&mut self, key: K, mut value: V) {
        let index = key.index();
        if index >= self.entries.len() {
            self.entries.resize(index, V::default());
            return self.entries.push(value);
        }
        if let Some(run) = self.runs.get_mut(index / RUN) {
            run.include(&mut value);
            value = moved(value, -run.moved);
        }
        self.entries[index] = value;
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        (0..self.entries.len()).map(K::new).map(|key| (key, self.get(key)))
    }

    /// Moves every offset from `from` on by `delta`.
    pub fn shift(&mut self, from: Offset, delta: Offset) {
        let unsealed = self.entries.chunks_exact_mut(RUN).skip(self.runs.len());
        self.runs.extend(unsealed.map(Run::of));
        for (index, entries) in self.entries.chunks_mut(RUN).enumerate() {
            match self.runs.get_mut(index) {
                Some(run) if run.bounds.end <= from => {}
                Some(Run { bounds, moved }) if bounds.start >= from => {
                    (*bounds, *moved) = (bounds.start + delta..bounds.end + delta, *moved + delta);
                }
                run => {
                    let settling = run.as_ref().map_or(0, |run| run.moved);
                    for offset in entries.iter_mut().flat_map(written) {
                        *offset += settling + if *offset + settling >= from { delta } else { 0 };
                    }
                    run.into_iter().for_each(|run| *run = Run::of(entries));
                }
            }
        }
    }

    /// The keys in runs, each with bounds on their offsets.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = (Range<Offset>, impl Iterator<Item = K> + use<K, V>)> {
        (0..self.entries.len().div_ceil(RUN)).map(|index| {
            let bounds = self.runs.get(index).map_or(Offset::MIN..Offset::MAX, |run| run.bounds.clone());
            (bounds, (index * RUN..self.entries.len().min((index + 1) * RUN)).map(K::new))
        })
    }
}

impl<K, V> Default for Places<K, V> {
    fn default() -> Self {
        Places { entries: Vec::new(), runs: Vec::new(), key: PhantomData }
    }
}

impl Run {
    fn of(entries: &mut [impl Placed]) -> Run {
        let mut run = Run { bounds: Range { start: Offset::MAX, end: Offset::MIN }, moved: 0 };
        entries.iter_mut().for_each(|entry| run.include(entry));
        run
    }

    fn include(&mut self, entry: &mut impl Placed) {
        for &mut offset in written(entry) {
            self.bounds = self.bounds.start.min(offset)..self.bounds.end.max(offset + 1);
        }
    }
}

fn moved<V: Placed>(mut entry: V, by: Offset) -> V {
    written(&mut entry).for_each(|offset| *offset += by);
    entry
}

fn written(entry: &mut impl Placed) -> impl Iterator<Item = &mut Offset> {
    entry.offsets().filter(|offset| **offset != UNWRITTEN)
}
