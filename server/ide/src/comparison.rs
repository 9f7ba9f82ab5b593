//! How two texts differ.

use std::{fmt::Write, ops::Range};

use imara_diff::{Algorithm, Diff, InternedInput};

/// The stretches of `old` and `new` between their runs of equal lines or tokens. They are short, if not the shortest.
pub(crate) fn differences<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widened = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| (widened(hunk.before), widened(hunk.after))).collect()
}

/// The hunks of a unified diff, each with so many lines of context.
pub fn unified_diff(old: &str, new: &str, context: usize) -> String {
    let [old, new] = [old, new].map(lines);
    let mut out = String::new();
    for changes in differences(&old, &new).chunk_by(|(a, _), (b, _)| b.start - a.end <= 2 * context) {
        let (first, last) = (&changes[0], &changes[changes.len() - 1]);
        let (above, below) = (first.0.start.min(context), (old.len() - last.0.end).min(context));
        let place = |start: usize, end: usize| match end + below - (start - above) {
            0 => format!("{start},0"),
            1 => format!("{}", start - above + 1),
            count => format!("{},{count}", start - above + 1),
        };
        _ = writeln!(out, "@@ -{} +{} @@", place(first.0.start, last.0.end), place(first.1.start, last.1.end));
        let mut shown = first.0.start - above;
        for (gone, come) in changes {
            write_lines(&mut out, ' ', &old[shown..gone.start]);
            write_lines(&mut out, '-', &old[gone.clone()]);
            write_lines(&mut out, '+', &new[come.clone()]);
            shown = gone.end;
        }
        write_lines(&mut out, ' ', &old[shown..shown + below]);
    }
    out
}

pub(crate) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn write_lines(out: &mut String, sign: char, lines: &[&str]) {
    for &line in lines {
        out.push(sign);
        out.extend([line, if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::unified_diff;

    #[test]
    fn near_changes_share_a_hunk() {
        expect![[r#"
            @@ -2,5 +2,4 @@
             b
            -c
             d
            -e
            +E
             f
            @@ -8,2 +7,2 @@
             h
            -i
            \ No newline at end of file
            +i
        "#]]
        .assert_eq(&unified_diff("a\nb\nc\nd\ne\nf\ng\nh\ni", "a\nb\nd\nE\nf\ng\nh\ni\n", 1));
        assert_eq!(unified_diff("a\n", "", 3), "@@ -1 +0,0 @@\n-a\n");
    }
}
