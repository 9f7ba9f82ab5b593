//! What each pass changed, in the output of `--mlir-print-ir-after-all`.

use ir::{Op, Traits};
use rustc_hash::FxHashMap;

use crate::{
    Document, Lens, LensKind, TextEdit, Unit,
    comparison::{differences, lines},
};

/// Two texts to compare.
#[derive(Debug)]
pub struct Diff {
    pub title: String,
    pub before: String,
    pub after: String,
    /// What makes the change in the document, where that means something.
    pub edits: Option<Vec<TextEdit>>,
}

/// An op of a dump.
type Dumped<'a> = (Unit<'a>, Op<'a>);

impl Document {
    /// What the pass of the dump at `offset` changed.
    pub fn dump_diff(&self, offset: usize) -> Result<Diff, String> {
        let start = self.unit_at(offset).start;
        let (before, after) = (self.dump_pairs().into_iter().find(|(_, (unit, _))| unit.start == start))
            .ok_or("there is no IR dump here that has an earlier one to compare it with")?;
        let title = after.0.dump_title().unwrap_or_default();
        Ok(Diff { title, before: text_of(before), after: text_of(after), edits: None })
    }

    pub(crate) fn dump_lenses(&self) -> Vec<Lens> {
        let lens = |(before, after): (Dumped<'_>, Dumped<'_>)| {
            after.0.check_cancelled();
            let (old, new) = (text_of(before), text_of(after));
            let changes = differences(&lines(&old), &lines(&new));
            let added = changes.iter().map(|(_, come)| come.len()).sum();
            let removed = changes.iter().map(|(gone, _)| gone.len()).sum();
            Lens { range: after.0.place(after.0.line_span(0)), kind: LensKind::Changes { added, removed } }
        };
        self.dump_pairs().into_iter().map(lens).collect()
    }

    /// Each dump's op, after its latest earlier state. Passes dump modules and single functions in turn.
    fn dump_pairs(&self) -> Vec<(Dumped<'_>, Dumped<'_>)> {
        let mut latest: FxHashMap<_, Dumped<'_>> = FxHashMap::default();
        let mut pairs = Vec::new();
        for unit in self.units() {
            let Some(top) = unit.module().root().regions().flat_map(|region| region.ops()).next() else { continue };
            let before = latest.get(&(top.name(), top.symbol_name())).filter(|_| unit.module().is_fragment);
            pairs.extend(before.map(|&before| (before, (unit, top))));
            let named =
                top.walk().within_item().filter(|op| op.symbol_name().is_some() || op.has(Traits::SYMBOL_TABLE));
            // An outer op wins over a nested namesake.
            let named: Vec<_> = named.map(|op| ((op.name(), op.symbol_name()), (unit, op))).collect();
            latest.extend(named.into_iter().rev());
        }
        pairs
    }
}

/// An op's text as if it were not nested.
fn text_of((unit, op): Dumped<'_>) -> String {
    let span = unit.program.op_span(op).unwrap_or_default();
    let indent = span.start - unit.line_span(span.start).start;
    unit.slice(span).replace(&format!("\n{}", " ".repeat(indent)), "\n") + "\n"
}

impl Unit<'_> {
    /// `After CSE (cse)`, if this unit is an IR dump.
    pub(crate) fn dump_title(self) -> Option<String> {
        let header = self.module().is_fragment.then(|| self.slice(self.line_span(0)))?;
        Some(header.split_once("IR Dump")?.1.split("//--").next()?.trim().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use crate::{LensKind::Changes, fixture};

    const DUMPS: &str = "\
// -----// IR Dump After Inliner (inline) //----- //
module {
  func.func @f() {
    %0 = npu.op
    return
  }
}
// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  $0return
}
// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f() {
  return
}
";

    #[test]
    fn compares_a_function_with_its_latest_state() {
        let (document, at) = fixture::cursor(DUMPS);
        let kinds: Vec<_> = document.lenses().into_iter().map(|lens| lens.kind).collect();
        assert_eq!(kinds, [Changes { added: 0, removed: 1 }, Changes { added: 0, removed: 0 }]);
        let diff = document.dump_diff(at).unwrap();
        assert_eq!(
            (diff.title.as_str(), diff.before.as_str()),
            ("After CSE (cse)", "func.func @f() {\n  %0 = npu.op\n  return\n}\n")
        );
        assert!(document.dump_diff(0).is_err());
    }

    #[test]
    fn compares_a_dump_that_a_crash_cut_short() {
        let (document, at) = fixture::cursor(&DUMPS[..DUMPS.find("$0").unwrap() + "$0ret".len()]);
        assert_eq!(document.dump_diff(at).unwrap().after.trim_end(), "func.func @f() {\n  ret");
    }
}
