//! Checks the grammar and the editor features against the reader, on a folder of real MLIR.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Result, ensure};
use ide::{Document, Registry, TextEdit, Unit};
use rayon::prelude::*;
use syntax::{Kind, Walk};

/// A property of one valid unit: how many things it was tried on, and a description of each that lacks it.
type Check = fn(&Document, &str) -> (usize, Vec<String>);

const CHECKS: [(&str, Check); 6] = [
    ("units that parse without error nodes", parses),
    ("ops whose extent is the reader's", same_extents),
    ("units that formatting keeps intact", formatting_is_safe),
    ("units whose printed form formatting indents again", formatting_restores),
    ("units that renaming keeps intact", renaming_is_safe),
    ("cursors at which no feature panics", features_survive),
];

/// How many failures of each check are shown.
const SHOWN: usize = 10;

pub fn run(folder: &Path) -> Result<()> {
    ide::initialize();
    let paths: Vec<_> = ignore::Walk::new(folder).flatten().map(ignore::DirEntry::into_path).collect();
    let paths = paths.par_iter().filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    let outcomes: Vec<_> = paths.flat_map_iter(|path| survey_file(path)).collect();
    ensure!(!outcomes.is_empty(), "there is no valid MLIR in {}", folder.display());
    let mut totals: BTreeMap<usize, (usize, Vec<String>)> = BTreeMap::new();
    for (check, tried, failures) in outcomes {
        let total = totals.entry(check).or_default();
        total.0 += tried;
        total.1.extend(failures);
    }
    for (check, (tried, failures)) in totals {
        let held = tried - failures.len();
        println!("{held} of {tried} ({:.2}%) {}", 100.0 * held as f64 / tried as f64, CHECKS[check].0);
        failures.iter().take(SHOWN).for_each(|failure| println!("    {failure}"));
    }
    Ok(())
}

fn survey_file(path: &Path) -> Vec<(usize, usize, Vec<String>)> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let mut outcomes = Vec::new();
    for text in syntax::units(&text).into_iter().map(|unit| &text[unit]).filter(|unit| !unit.trim().is_empty()) {
        let document = open(text);
        for (index, (_, check)) in CHECKS.iter().enumerate().filter(|_| only_unit(&document).errors().is_empty()) {
            let (tried, failures) = check(&document, text);
            outcomes.push((
                index,
                tried,
                failures.iter().map(|failure| format!("{}: {failure}", path.display())).collect(),
            ));
        }
    }
    outcomes
}

fn open(text: &str) -> Document {
    Document::new(text, Registry::builtin())
}

fn only_unit(document: &Document) -> Unit<'_> {
    document.unit_at(usize::MAX)
}

fn printed(document: &Document, generic: bool) -> Option<String> {
    let unit = Some(only_unit(document)).filter(|unit| unit.errors().is_empty())?;
    asm::print_module(unit.module(), &asm::PrintOptions { generic, ..Default::default() })
        .ok()
        .map(|text| text.to_string())
}

fn formatted(text: &str) -> String {
    TextEdit::apply_all(text, &Document::new(text, ide::Registry::builtin()).format(0..text.len()))
}

fn line_at(text: &str, offset: usize) -> String {
    text[syntax::line_start(text, offset)..syntax::line_end(text, offset)].trim().chars().take(120).collect()
}

fn once(failure: Option<String>) -> (usize, Vec<String>) {
    (1, Vec::from_iter(failure))
}

/// The first line that differs by more than the number of blanks between its words.
fn difference(expected: &str, actual: &str) -> Option<String> {
    let words = |line: &str| line.split_whitespace().collect::<String>();
    let mut lines = expected.lines().chain([""]).zip(actual.lines().chain([""]));
    lines
        .find(|(old, new)| words(old) != words(new))
        .map(|(old, new)| format!("`{}` became `{}`", line_at(old, 0), line_at(new, 0)))
}

fn parses(_: &Document, text: &str) -> (usize, Vec<String>) {
    let tree = syntax::parse(text);
    let is_fault = |kind| matches!(kind, Kind::Stray | Kind::Unclosed | Kind::Unnamed);
    once(
        Walk::new(tree.root_node())
            .find(|node| node.is_missing() || is_fault(Kind::of(*node)))
            .map(|node| line_at(text, node.start_byte())),
    )
}

/// Only ops that were read by their definition or in generic form count, since the others' extents are the tree's.
fn same_extents(document: &Document, text: &str) -> (usize, Vec<String>) {
    let (tree, unit) = (syntax::parse(text), only_unit(document));
    let nodes = Walk::new(tree.root_node()).filter(|node| Kind::of(*node) == Kind::Operation);
    let ends: BTreeMap<_, _> = nodes.map(|node| (node.start_byte(), node.end_byte())).collect();
    let ops = unit.module().root().walk().filter(|op| op.is_whole());
    let spans: Vec<_> = ops.filter_map(|op| unit.program.op_span(op)).collect();
    let differing = spans.iter().filter(|span| ends.get(&span.start) != Some(&span.end));
    (spans.len(), differing.map(|span| line_at(text, span.start)).collect())
}

fn formatting_is_safe(document: &Document, text: &str) -> (usize, Vec<String>) {
    let new = formatted(text);
    let comments = |text: &str| syntax::comments(text).map(|comment| text[comment].to_owned()).collect::<Vec<_>>();
    let unstable = (formatted(&new) != new).then(|| "formatting again changes it".to_owned());
    let lost = (comments(text) != comments(&new)).then(|| "a comment changes".to_owned());
    once(unstable.or(lost).or_else(|| same_ir(document, &new)))
}

/// The blanks within ops of unknown syntax are printed as they were read, so they do not count.
fn same_ir(document: &Document, new: &str) -> Option<String> {
    let (old, new) = (printed(document, true)?, printed(&open(new), true).unwrap_or_default());
    let is_all_known = only_unit(document).module().root().walk().all(|op| op.is_whole());
    difference(&old, &new).or((is_all_known && old != new).then(|| "the generic form changes".to_owned()))
}

fn formatting_restores(document: &Document, _: &str) -> (usize, Vec<String>) {
    let is_all_known = only_unit(document).module().root().walk().all(|op| op.is_whole());
    let Some(text) = printed(document, false).filter(|_| is_all_known) else { return (0, Vec::new()) };
    let restored = formatted(&text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect::<String>());
    let layout = |line: &str| {
        (
            syntax::indent_at(line, 0),
            line.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .replace(" ,", ",")
                .replace("( ", "(")
                .replace(" )", ")")
                .replace("[ ", "[")
                .replace(" ]", "]"),
        )
    };
    let mut lines = text.lines().zip(restored.lines()).filter(|(line, _)| !line.trim().is_empty());
    once(
        lines
            .find(|(old, new)| layout(old) != layout(new))
            .map(|(old, new)| format!("`{old:.160}` became `{new:.160}`")),
    )
}

/// Gives every value and block a new name at once.
fn renaming_is_safe(document: &Document, text: &str) -> (usize, Vec<String>) {
    let unit = only_unit(document);
    let blocks = || unit.module().root().walk().flat_map(|op| op.regions()).flat_map(|region| region.blocks());
    let values =
        unit.module().root().walk().flat_map(|op| op.results()).chain(blocks().flat_map(|block| block.arguments()));
    let spans = values
        .filter_map(|value| unit.program.value_span(value))
        .chain(blocks().filter_map(|block| unit.program.block_span(block)));
    let mut edits = BTreeMap::new();
    for span in spans {
        match document.rename(span.start, &format!("renamed{}", span.start)) {
            Ok(own) => edits.extend(own.into_iter().map(|edit| (edit.range.start, edit))),
            Err(reason) => return once(Some(format!("{reason}: {}", line_at(text, span.start)))),
        }
    }
    once(same_ir(document, &TextEdit::apply_all(text, &edits.into_values().collect::<Vec<_>>())))
}

/// Cuts a line short, as typing would, and asks every feature there.
fn features_survive(_: &Document, text: &str) -> (usize, Vec<String>) {
    let mut random = fastrand::Rng::with_seed(text.len() as u64);
    let code = text.find("\n  ").unwrap_or(0);
    let cursors: Vec<_> = (0..2).map(|_| text.floor_char_boundary(random.usize(code..text.len()))).collect();
    let failures = cursors.iter().filter_map(|&at| {
        let cut = [&text[..at], &text[syntax::line_end(text, at)..]].concat();
        let document = open(&cut);
        let asked = ide::catch(|| {
            let all = 0..cut.len();
            _ = (document.hover(at), document.completions(at), document.signature(at), document.references(at));
            _ = (
                document.selections(at),
                document.outline(),
                document.folds(),
                document.lenses(),
                document.callers(at),
            );
            _ = (
                document.tokens(all.clone()),
                document.type_hints(all.clone()),
                document.format(all),
                document.links(),
            );
            _ = (document.dataflow_graph(at), document.control_flow_graph(at), document.filecheck_warnings());
        });
        asked.err().map(|panic| format!("{panic:?} after `{}`", line_at(&cut, at)))
    });
    (cursors.len(), failures.collect())
}
