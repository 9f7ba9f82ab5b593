//! Replays `inputs/TARGET/*`: the targets' own seeds, and one input for each kind of fault that fuzzing has found.

use std::{fs, path::Path};

use mlir_analyzer_fuzz as properties;

fn replay(target: &str, property: fn(&[u8])) {
    ide::initialize();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(target).read_dir().unwrap() {
        let path = entry.unwrap().path();
        println!("{}", path.display());
        // The pool's threads have the stack that deep nesting needs.
        rayon::scope(|_| property(&fs::read(&path).unwrap()));
    }
}

#[test]
fn tablegen() {
    replay("tablegen", properties::tablegen);
}

#[test]
fn reader() {
    replay("reader", properties::reader);
}

#[test]
fn scanner() {
    replay("scanner", properties::scanner);
}

#[test]
fn edits() {
    replay("edits", properties::edits);
}

#[test]
fn passes() {
    replay("passes", properties::passes);
}
