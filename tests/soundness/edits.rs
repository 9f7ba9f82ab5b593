//! The text that an action leaves reads back as exactly the IR that the rewriter made, and keeps every comment.

use std::path::{Path, PathBuf};

use ide::{Document, TextEdit, Unit};
use ir::{Module, Op, Traits};
use itertools::Itertools;
use ods::Defined;
use rewrite::{Constants, Effort, Greedy, Rewriter};

use crate::print;
use crate::programs::shaped::{self, Flavour};
use crate::programs::{Inputs, affine, document, module, named_linalg, seeds};

#[test]
fn edits_of_random_programs_read_back() {
    let flavours =
        [Flavour::Tensor, Flavour::Linalg, Flavour::Tosa, Flavour::Vector, Flavour::Transfer, Flavour::Memref];
    let mut checked = 0;
    for seed in seeds(2) {
        let shaped = flavours.map(|flavour| shaped::case(seed, flavour));
        for case in shaped.into_iter().chain([affine::case(seed), named_linalg::case(seed * 13)]) {
            checked += checked_actions(&document(&commented(&module(&[case], Inputs::Mixed)))).len();
        }
    }
    assert!(checked > 50, "only {checked} actions were offered");
}

/// Takes the valid sections of the file tests of rewrites, or of the files under `SOUNDNESS_FILES`.
#[test]
fn edits_of_files_read_back() {
    ide::initialize();
    let own = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/rewrite");
    let files = ignore::Walk::new(std::env::var_os("SOUNDNESS_FILES").map_or_else(own, PathBuf::from));
    let files = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.extension() == Some("mlir".as_ref()));
    let (mut checked, mut failed) = (0, Vec::new());
    for path in files.sorted() {
        let text = std::fs::read_to_string(&path).unwrap();
        for section in syntax::units(&text) {
            let document = Document::new(&commented(&text[section]), ide::Registry::builtin());
            if document.unit_at(0).errors().is_empty() {
                match ide::catch(|| checked_actions(&document).len()) {
                    Ok(count) => checked += count,
                    Err(_) => failed.push(path.clone()),
                }
            }
        }
    }
    assert_eq!(failed, Vec::<PathBuf>::new());
    assert!(checked > 0, "no action was offered");
}

/// The text with comments above or after two lines in three, for actions to keep.
fn commented(text: &str) -> String {
    let comment = |(number, line): (usize, &str)| match number % 3 {
        0 => format!("// above {number}\n{line}\n"),
        1 => format!("{line} // after {number}\n"),
        _ => format!("{line}\n"),
    };
    text.lines().filter(|line| !syntax::is_unit_marker(line)).enumerate().map(comment).collect()
}

/// Checks each action at each op, and returns the titles and results of those that change the IR.
pub fn checked_actions(document: &Document) -> Vec<(String, Module)> {
    let unit = document.unit_at(0);
    let mut results = Vec::new();
    for op in unit.module().root().walk().filter(|op| op.is_whole()) {
        let Some(name) = unit.op_name_span(op) else { continue };
        let mut wanted = rewritten(unit, op);
        for action in document.actions(name.start..name.start) {
            if action.title.starts_with("Write in") {
                assert_reads_back(document, name.start, action, unit.module());
            } else if let Some(index) = wanted.iter().position(|(title, _)| *title == action.title) {
                assert_reads_back(document, name.start, action, &wanted[index].1);
                results.push(wanted.remove(index));
            }
        }
        assert_eq!(
            wanted.into_iter().map(|(title, _)| title).collect_vec(),
            [""; 0],
            "not offered in\n{}",
            document.text()
        );
    }
    results
}

fn assert_reads_back(document: &Document, at: usize, action: ide::Action<'_>, wanted: &Module) {
    let what = format!("'{}' on line {}", action.title, document.text().byte_to_line(at) + 1);
    let before = document.flat_text();
    let after = TextEdit::apply_all(&before, &action.edits());
    assert!(after != before || !what.starts_with("'Write in"), "{what} has no edits in\n{before}");
    let read = Document::new(&after, document.registry());
    let diff = |old: &str, new: &str| ide::unified_diff(old, new, 3);
    assert_eq!(read.unit_at(0).errors(), [], "{what}:\n{}", diff(&before, &after));
    let comments = |text: &str| syntax::comments(text).map(|span| text[span].to_owned()).sorted().collect_vec();
    assert!(comments(&before) == comments(&after), "{what} changes the comments:\n{}", diff(&before, &after));
    let [wanted, found] = [wanted, read.unit_at(0).module()].map(|module| print(&without_defaults(module)));
    assert!(
        wanted == found || settled(&wanted) == settled(&found),
        "{what}:\n{}\nreads as something else:\n{}",
        diff(&before, &after),
        diff(&wanted, &found)
    );
}

/// Reading an affine map simplifies it a little, as in MLIR, so even generic text may need some rounds to stay the same.
fn settled(generic: &str) -> String {
    let again = print(&without_defaults(Document::new(generic, ide::Registry::builtin()).unit_at(0).module()));
    if again == generic { again } else { settled(&again) }
}

/// Custom syntax does not tell an attribute that has its default value from one that is absent.
fn without_defaults(module: &Module) -> Module {
    let mut bare = module.clone();
    for op in module.root().walk() {
        for attribute in op.def().into_iter().flat_map(|def| &def.attributes) {
            let default = attribute.default.as_ref().and_then(|literal| literal.attr());
            if default.is_some() && op.attr(&attribute.name) == default {
                let mut ir = bare.take(op.key().item);
                ir.set_attr(op.id(), attribute.name, None);
                bare.put(ir);
            }
        }
    }
    bare
}

/// What the rewriter makes of the IR, by the title of the action at `op` that stands for it.
fn rewritten(unit: Unit<'_>, op: Op<'_>) -> Vec<(String, Module)> {
    let mut results = Vec::new();
    let rewrites = rewrite::rewrites(op, &mut Constants::new(Effort::Asked));
    for rewrite in rewrites.into_iter().chain(rewrite::refactorings(op)) {
        let name =
            |value| unit.program.value_name(op.with(value)).map_or("an existing value".into(), |name| name.to_string());
        results.push((rewrite.title(name), changed(unit, op.key().item, |rewriter| rewrite.apply(rewriter))));
    }
    if rewrite::is_trivially_dead(op) {
        let module = changed(unit, op.key().item, |rewriter| rewriter.erase_op(op.id()));
        results.push((format!("Remove unused {}", op.name()), module));
    }
    if let Some(body) = op.regions().find(|region| op.has(Traits::FUNCTION) && !region.is_empty()) {
        let module = changed(unit, body.key().item, |rewriter| Greedy::EDITOR.run(rewriter, body.id()));
        results.push(("Canonicalize the function".into(), module));
        let module = changed(unit, body.key().item, |rewriter| rewrite::remove_dead_code(rewriter, body.id()));
        results.push(("Remove the function's dead code".into(), module));
    }
    results.into_iter().unique_by(|(title, _)| title.clone()).collect()
}

fn changed(unit: Unit<'_>, item: ir::ItemId, change: impl FnOnce(&mut Rewriter<'_>)) -> Module {
    let mut module = unit.module().clone();
    let mut ir = module.take(item);
    change(&mut Rewriter::new(unit.module(), &mut ir));
    module.put(ir);
    module
}
