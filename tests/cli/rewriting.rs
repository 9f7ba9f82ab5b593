//! `fix` and `fmt` change what they should, and never harm a file.

use std::fs;

use expect_test::expect;

use crate::folder::Folder;

const BEFORE: &str = "\
func.func @f(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  // Adds nothing.
  %sum   = arith.addi %a, %zero : i32
  return %sum : i32
}
";

const FIXED: &str = "\
func.func @f(%a: i32) -> i32 {
  // Adds nothing.
  return %a : i32
}
";

/// Runs a test for each command, with a folder that holds `a.mlir` and with what is to become of that file.
fn for_both(test: impl Fn(&Folder, &str, &str)) {
    test(&Folder::with(&[("a.mlir", BEFORE)]), "fix", FIXED);
    test(&Folder::with(&[("a.mlir", BEFORE)]), "fmt", &BEFORE.replace("   =", " ="));
}

fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.read("a.mlir"), BEFORE);
    let names = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != ".git").collect::<Vec<_>>(), ["a.mlir"]);
}

#[test]
fn rewrites_in_place_or_filters() {
    for_both(|folder, command, after| {
        assert_eq!(folder.filter(command, BEFORE).ended_with(0), after);
        assert_eq!(folder.filter(command, after).ended_with(0), after);
        assert_eq!(folder.run(&format!("{command} .")).ended_with(0), "");
        assert_eq!(folder.read("a.mlir"), after);
    });
}

#[test]
fn a_diff_changes_nothing_and_fails_unless_it_is_empty() {
    let folder = Folder::with(&[("a.mlir", BEFORE)]);
    expect![[r#"
        --- a.mlir
        +++ a.mlir
        @@ -1,6 +1,6 @@
         func.func @f(%a: i32) -> i32 {
           %zero = arith.constant 0 : i32
           // Adds nothing.
        -  %sum   = arith.addi %a, %zero : i32
        +  %sum = arith.addi %a, %zero : i32
           return %sum : i32
         }
    "#]]
    .assert_eq(&folder.run("fmt --check a.mlir").ended_with(1));
    assert!(folder.run("fix --diff a.mlir").ended_with(1).contains("+  return %a : i32\n"));
    assert_untouched(&folder);
    for command in ["fmt --check", "fix --diff"] {
        assert_eq!(folder.filter(command, FIXED).ended_with(0), "");
    }
}

#[test]
fn keeps_line_ends_and_a_byte_order_mark() {
    let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    for_both(|folder, command, after| {
        folder.write("a.mlir", saved(BEFORE));
        folder.run(&format!("{command} a.mlir")).ended_with(0);
        assert_eq!(folder.read("a.mlir"), saved(after));
    });
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    for_both(|folder, command, after| {
        folder.run(&format!("{command} missing.mlir a.mlir")).refused("cannot read missing.mlir");
        assert_eq!(folder.read("a.mlir"), after);
    });
}

#[test]
fn leaves_a_read_only_file_whole() {
    for_both(|folder, command, _| {
        let mut permissions = fs::metadata(folder.path("a.mlir")).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path("a.mlir"), permissions).unwrap();
        folder.run(&format!("{command} a.mlir")).refused("cannot write a.mlir: it is read-only");
        assert_untouched(folder);
    });
}

#[cfg(unix)]
#[test]
fn keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for_both(|folder, command, after| {
        fs::set_permissions(folder.path("a.mlir"), fs::Permissions::from_mode(0o654)).unwrap();
        symlink("a.mlir", folder.path("link.mlir")).unwrap();
        folder.run(&format!("{command} link.mlir link.mlir")).ended_with(0);
        assert!(folder.path("link.mlir").is_symlink());
        assert_eq!(folder.read("a.mlir"), after);
        assert_eq!(fs::metadata(folder.path("a.mlir")).unwrap().permissions().mode() & 0o777, 0o654);
    });
}

/// A limit of no bytes on the size of files makes writes fail as on a full disk.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_file_whole() {
    for_both(|folder, command, _| {
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {command} a.mlir");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, crate::folder::BINARY]).current_dir(folder.path(""));
        crate::folder::Outcome::of(&mut shell).refused("cannot write a.mlir");
        assert_untouched(folder);
    });
}
