//! Code lenses: how often each symbol is used, and what each pass of an IR dump changed.

use std::ops::Range;

use ir::Traits;
use itertools::Itertools;

use crate::{Document, Unit, navigation::symbols};

#[derive(Debug, PartialEq, Eq)]
pub struct Lens {
    pub range: Range<usize>,
    pub kind: LensKind,
}

#[derive(Debug, PartialEq, Eq)]
pub enum LensKind {
    References(usize),
    /// How many lines a dump has gained and lost since the one before.
    Changes {
        added: usize,
        removed: usize,
    },
}

impl Document {
    pub fn lenses(&self) -> Vec<Lens> {
        self.dump_lenses().into_iter().chain(self.units().flat_map(reference_counts)).collect()
    }
}

fn reference_counts(unit: Unit<'_>) -> Vec<Lens> {
    if unit.module().is_fragment {
        return Vec::new();
    }
    let counts = symbols::uses(unit).into_iter().counts_by(|used| used.symbol);
    let defined = unit.module().root().walk().filter(|&op| symbols::defines(op));
    let lenses = defined.filter_map(|op| {
        let count = counts.get(&op).copied().unwrap_or(0);
        // Most functions of a test are public and unused, which is no news.
        let is_telling = count > 0 || (op.visibility() != "public" && !op.has(Traits::SYMBOL_TABLE));
        let span = is_telling.then(|| symbols::definition_span(unit, op))??;
        Some(Lens { range: unit.place(span), kind: LensKind::References(count) })
    });
    lenses.collect()
}

#[cfg(test)]
mod tests {
    use super::LensKind::References;
    use crate::fixture;

    #[test]
    fn counts_references() {
        let text = "func.func private @unused()\nnpu.kernel @k {\n}\nfunc.func @main() {\n  %0 = npu.run @k\n  call @k(\n  return\n}";
        let lenses = fixture::document(text).lenses();
        let found: Vec<_> = lenses.into_iter().map(|lens| (&text[lens.range], lens.kind)).collect();
        assert_eq!(found, [("@unused", References(0)), ("@k", References(2))]);
    }
}
