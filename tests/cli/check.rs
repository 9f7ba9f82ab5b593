//! `check`: what it reads, what it prints and how it exits.

use expect_test::expect;

use crate::folder::{Folder, INVALID, VALID};

const WARNED: &str = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK-NXT: module\n";

#[test]
fn only_errors_and_unreadable_inputs_fail() {
    let folder = Folder::with(&[("valid.mlir", VALID), ("warned.mlir", WARNED), ("invalid.mlir", INVALID)]);
    assert_eq!(folder.run("check valid.mlir").ended_with(0), "");
    assert!(folder.run("check warned.mlir").ended_with(0).starts_with("warning"));
    assert!(folder.run("check valid.mlir invalid.mlir").ended_with(1).starts_with("error"));

    let partial = folder.run("check missing.mlir invalid.mlir");
    assert!(partial.stdout.contains("invalid.mlir:2:10"));
    partial.refused("cannot read missing.mlir");
}

#[test]
fn reads_standard_input() {
    for arguments in ["check --format short", "check --format short -"] {
        assert!(Folder::with(&[]).filter(arguments, INVALID).ended_with(1).starts_with("<stdin>:2:10: error"));
    }
}

#[test]
fn writes_each_format() {
    let folder = Folder::with(&[("a,b.mlir", INVALID)]);
    let written = |format| folder.run(&format!("check --format {format} a,b.mlir")).ended_with(1);
    expect![[r#"
        error[undefined-value]: use of undeclared SSA value name '%b'
         --> a,b.mlir:2:10
          |
        2 |   return %b : i32
          |          ^^

    "#]]
    .assert_eq(&written("full"));
    expect![[r#"
        a,b.mlir:2:10: error[undefined-value]: use of undeclared SSA value name '%b'
    "#]]
    .assert_eq(&written("short"));
    expect![[r#"
        {"code":"undefined-value","column":10,"end_column":12,"end_line":2,"file":"a,b.mlir","line":2,"message":"use of undeclared SSA value name '%b'","related":[],"severity":"error"}
    "#]].assert_eq(&written("json"));
    expect![[r#"
        ::error file=a%2Cb.mlir,line=2,col=10,title=undefined-value::use of undeclared SSA value name '%25b'
    "#]]
    .assert_eq(&written("github"));
    assert_eq!(folder.run("check .").stderr, "1 error and 0 warnings in 1 file\n");
}

#[test]
fn searches_folders_in_order_without_what_git_ignores() {
    let folder = Folder::with(&[(".gitignore", "build/\n"), ("build/made.mlir", INVALID), ("notes.txt", INVALID)]);
    let names: Vec<_> = (0..40).map(|index| format!("tests/{index:02}.mlir")).collect();
    names.iter().rev().for_each(|name| folder.write(name, INVALID));
    let report = folder.run("check --format short .").ended_with(1).replace('\\', "/");
    let reported: Vec<_> = report.lines().map(|line| line["./".len()..].split(':').next().unwrap()).collect();
    assert_eq!(reported, names);
    folder.run("check build/made.mlir").ended_with(1);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let report = |text: &str| Folder::with(&[]).filter("check --format json", text).ended_with(1);
    let clean = format!("}} // é\n{INVALID}");
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace("  ", "\t\t"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(report(&saved), report(&clean), "{saved:?}");
    }
}

#[test]
fn names_why_a_file_is_no_text() {
    let folder = Folder::with(&[]);
    folder.write("bytecode.mlir", b"ML\xEFR\x0DMLIR22.1.0\0");
    folder.write("latin.mlir", b"module {}\n// caf\xE9\n");
    folder.write("wide.mlir", b"\xFF\xFE/\0/\0");
    for command in ["check", "fmt", "fix", "opt"] {
        folder.run(&format!("{command} bytecode.mlir")).refused("bytecode.mlir is MLIR bytecode");
        folder.run(&format!("{command} latin.mlir")).refused("latin.mlir is not UTF-8: line 2");
        folder.run(&format!("{command} wide.mlir")).refused("wide.mlir is not UTF-8: line 1");
    }
}

#[test]
fn names_the_limit_that_a_file_exceeds() {
    let nested = |depth| "module {\n".repeat(depth) + &"}\n".repeat(depth);
    let folder = Folder::with(&[("deep.mlir", &nested(1000)), ("too-deep.mlir", &nested(3000))]);
    folder.run("check deep.mlir").ended_with(0);
    assert!(folder.run("check too-deep.mlir").ended_with(1).contains("2048"));

    // A file of zeros takes no room.
    std::fs::File::create(folder.path("huge.mlir")).unwrap().set_len(1 << 31).unwrap();
    folder.run("check huge.mlir").refused("longer than the limit");
}
