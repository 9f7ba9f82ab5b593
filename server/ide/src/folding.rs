//! The stretches of lines that an editor may fold.

use itertools::Itertools;

use crate::{Document, Unit};

/// Lines are counted from zero. The first stays visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first_line: usize,
    pub last_line: usize,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    /// A `// -----` section or an IR dump.
    Section,
}

impl Document {
    /// Sections, regions, blocks, runs of comments, and ops and aliases that span lines, as long constants do.
    pub fn folds(&self) -> Vec<Fold> {
        let mut folds = self.comment_folds();
        for unit in self.units() {
            let mut add = |first: usize, last: usize, kind| {
                let [first_line, last_line] = [first, last].map(|offset| self.text().byte_to_line(unit.start + offset));
                folds.push(Fold { first_line, last_line, kind });
            };
            if syntax::is_unit_marker(&unit.slice(unit.line_span(0))) {
                add(0, unit.text.len_bytes() - 1, FoldKind::Section);
            }
            code_folds(unit, |first, last| add(first, last, FoldKind::Code));
        }
        folds.retain(|fold| fold.first_line < fold.last_line);
        folds.sort_by_key(|fold| (fold.first_line, usize::MAX - fold.last_line));
        folds.dedup_by_key(|fold| fold.first_line);
        folds
    }

    fn comment_folds(&self) -> Vec<Fold> {
        let text = self.flat_text();
        let whole_lines = syntax::comments(&text).filter(|comment| {
            let line = &text[syntax::line_start(&text, comment.start)..comment.end];
            line.trim_start().starts_with("//") && !syntax::is_unit_marker(line)
        });
        let lines = whole_lines.map(|comment| self.text().byte_to_line(comment.start));
        let folds = lines.map(|line| Fold { first_line: line, last_line: line, kind: FoldKind::Comment });
        let join = |run: Fold, next: Fold| match run.last_line + 1 == next.first_line {
            true => Ok(Fold { last_line: next.last_line, ..run }),
            false => Err((run, next)),
        };
        folds.coalesce(join).collect()
    }
}

/// Calls `add` with an offset in the first line and one in the last.
fn code_folds(unit: Unit<'_>, mut add: impl FnMut(usize, usize)) {
    unit.program.directives().iter().for_each(|span| add(span.start, span.end));
    let text = unit.flat_text();
    for op in unit.module().root().walk() {
        unit.check_cancelled();
        let Some(span) =
            unit.program.op_span(op).filter(|span| syntax::line_end(&text[..span.end], span.start) < span.end)
        else {
            continue;
        };
        let regions: Vec<_> =
            op.regions().filter_map(|region| Some((region, unit.program.region_span(region)?))).collect();
        if regions.is_empty() {
            add(span.start, span.end);
        }
        for (region, braces) in regions {
            // The closing brace stays visible, as it may be followed by `else {`.
            add(braces.start, syntax::line_start(&text, braces.end - 1).saturating_sub(1));
            let blocks = region.blocks().filter(|_| region.blocks().len() > 1);
            blocks.filter_map(|block| unit.block_extent(block)).for_each(|extent| add(extent.start, extent.end));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use itertools::Itertools;

    use crate::fixture;

    #[test]
    fn folds_valid_unknown_and_half_typed_text() {
        let text = "\
// one
// two
func.func @f() {
  %c = arith.constant dense<[1,
    2]> : tensor<2xi8>
  npu.loop {
    %half = arith.addi %c,
  } else {
    npu.stop
  }
  cf.br ^end
^end:
  return
}
// -----
#a = [1,
  2]
";
        let folds = fixture::document(text).folds().into_iter();
        let found = folds.map(|fold| format!("{}-{} {:?}", fold.first_line, fold.last_line, fold.kind)).join(", ");
        expect!["0-1 Comment, 2-12 Code, 3-10 Code, 5-6 Code, 7-8 Code, 11-12 Code, 14-16 Section, 15-16 Code"]
            .assert_eq(&found);
    }
}
