//! Generates `docs/reference.md` from the code's tables, by running the examples in `inputs`.
//!
//! The test fails when the page is stale. `UPDATE_EXPECT=1 cargo test --test reference` writes it again.

use ide::{ActionKind, Document, Registry, TextEdit};
use itertools::Itertools;
use rewrite::Pass;

/// No short text in an editor gives these.
const WITHOUT_EXAMPLE: [&str; 3] = ["unknown-dialect", "limit", "internal"];

/// A section of an input file. Its first comment line is the name, and the others up to a blank line the description.
struct Example {
    name: &'static str,
    description: String,
    text: &'static str,
}

#[test]
fn the_reference_is_up_to_date() {
    ide::initialize();
    let introduction = "# Reference\n\n\
        Generated from the code by `UPDATE_EXPECT=1 cargo test --test reference`, which runs every example.\n\n\
        [Diagnostics](#diagnostics) · [Code actions](#code-actions) · [Passes](#passes) · [Ops with rewrites](#ops-with-rewrites)\n";
    let page = [introduction.to_owned(), diagnostics(), actions(), passes(), ops_with_rewrites()].join("\n");
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md")].assert_eq(&page);
}

fn diagnostics() -> String {
    let examples = examples(include_str!("inputs/diagnostics.mlir"));
    let mut page =
        "## Diagnostics\n\nA code's severity can be changed or turned off; see [configuration.md](configuration.md).\n"
            .to_owned();
    for code in ide::codes() {
        page += &format!("\n### `{}`\n\n{:?}. {}\n", code.name, code.severity, code.description);
        if WITHOUT_EXAMPLE.contains(&code.name) {
            continue;
        }
        let document = Document::new(named(&examples, code.name).text, Registry::builtin());
        let found = document
            .errors()
            .into_iter()
            .chain(document.warnings())
            .chain(document.hints())
            .find(|found| found.code == code.name);
        let found =
            found.unwrap_or_else(|| panic!("the example does not give {}, but {:?}", code.name, document.errors()));
        page += &format!("\n```mlir\n{}```\n", annotated(&document.flat_text(), found.range.start, &found.message));
    }
    page
}

fn actions() -> String {
    let mut page = "## Code actions\n\nEach heading is the title that the action has in its example.\n".to_owned();
    for Example { name, description, text } in examples(include_str!("inputs/actions.mlir")) {
        // One mark is a cursor, and two are a selection.
        let before = text.replace("$0", "");
        let (start, end) = (text.find("$0").unwrap(), before.len() - text.rsplit("$0").next().unwrap().len());
        let document = Document::new(&before, Registry::builtin());
        let mut offered = document.actions(start..end);
        offered.push(document.fix_all_action());
        let titles = offered.iter().map(|action| action.title.clone()).collect_vec();
        let action = offered.into_iter().find(|action| action.title == name);
        let action = action.unwrap_or_else(|| panic!("'{name}' is not among {titles:?}"));
        let kind = match (action.kind, action.answers) {
            (ActionKind::QuickFix | ActionKind::Acknowledgement, Some(code)) => {
                format!("Quick fix for [`{code}`](#{code})")
            }
            (ActionKind::QuickFix | ActionKind::Acknowledgement, None) => "Quick fix".to_owned(),
            (ActionKind::Refactor, _) => "Refactoring".to_owned(),
            (ActionKind::FixAll, _) => "`source.fixAll`".to_owned(),
        };
        let after = TextEdit::apply_all(&before, &action.edits());
        page += &format!("\n### {}\n\n{kind}. {description}\n\n{}", name.replace('<', "\\<"), diff(&before, &after));
    }
    page
}

fn passes() -> String {
    let examples = examples(include_str!("inputs/passes.mlir"));
    let mut page =
        "## Passes\n\n`mlir-analyzer opt` runs them under `mlir-opt`'s names. The examples show them as the editor's \
        preview does, with the names and the layout kept.\n"
            .to_owned();
    for pass in Pass::all().iter().sorted_by_key(|pass| pass.name) {
        page += &format!("\n### `{}`\n\n{}.", pass.name, pass.summary);
        if !pass.options.is_empty() {
            page += &format!(" Options: `{}`.", pass.options.join("`, `"));
        }
        let Example { name: flag, description, text } = named(&examples, pass.name);
        let preview = Document::new(text, Registry::builtin()).preview(flag, None).unwrap();
        page += &format!("\n{description}\n\nWith `--{flag}`:\n\n{}", diff(text, &preview.after));
    }
    page
}

fn ops_with_rewrites() -> String {
    let mut page = "## Ops with rewrites\n\nThe ops that have a fold or a canonicalization pattern, of their own or through a trait.\n\n\
        | Dialect | Ops |\n|---|---|\n"
        .to_owned();
    for name in Registry::builtin().dialect_names().into_iter().sorted() {
        let ops = Registry::builtin().dialect(name).unwrap().ops().filter(|def| rewrite::has_rules(def));
        let names =
            ops.map(|def| def.name.split_once('.').unwrap().1).sorted().map(|name| format!("`{name}`")).join(" ");
        if !names.is_empty() {
            page += &format!("| `{name}` | {names} |\n");
        }
    }
    page
}

fn examples(file: &'static str) -> Vec<Example> {
    let example = |section: &'static str| {
        let (header, text) = section.split_once("\n\n").expect("a blank line ends the header");
        let mut lines = header.lines().map(|line| line.strip_prefix("// ").expect("a header is comments"));
        Example { name: lines.next().unwrap(), description: lines.join("\n"), text }
    };
    file.split("// -----\n").map(example).collect()
}

/// A pass's options may follow its name.
fn named<'e>(examples: &'e [Example], name: &str) -> &'e Example {
    let found = examples.iter().find(|example| example.name.split('=').next() == Some(name));
    found.unwrap_or_else(|| panic!("add an example of {name} to tests/reference/inputs"))
}

/// The text with a message under the line that holds `offset`.
fn annotated(text: &str, offset: usize, message: &str) -> String {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let next_line = offset + text[offset..].find('\n').unwrap() + 1;
    let indent = " ".repeat((offset - line_start).saturating_sub(3));
    format!("{}{indent}// ^ {}\n{}", &text[..next_line], message.lines().join(" "), &text[next_line..])
}

fn diff(before: &str, after: &str) -> String {
    assert_ne!(before, after, "the example shows no change");
    let diff = ide::unified_diff(before, after, before.len());
    format!("```diff\n{}```\n", diff.split_once('\n').unwrap().1)
}
