//! What every command-line tool owes its user.

use crate::folder::{Folder, INVALID, Outcome, VALID};

#[test]
fn explains_itself() {
    let folder = Folder::with(&[]);
    assert!(folder.run("--help").ended_with(0).contains("Examples:"));
    assert!(folder.run("opt --help").ended_with(0).contains("--canonicalize"));
    assert_eq!(folder.run("--version").ended_with(0), format!("mlir-analyzer {}\n", env!("CARGO_PKG_VERSION")));
    assert!(folder.run("completions bash").ended_with(0).contains("--format"));
    folder.run("chek").refused("'check'");
}

#[test]
fn colours_a_pipe_only_on_request() {
    let folder = Folder::with(&[("a.mlir", INVALID)]);
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command("check a.mlir");
        Outcome::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with(&[("invalid.mlir", INVALID), ("untidy.mlir", &VALID.replace("  ", ""))]);
    for arguments in ["check invalid.mlir", "fmt --check untidy.mlir", "opt untidy.mlir", "dialects", "completions zsh"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Outcome::of(folder.command(arguments).stdout(writer)).stderr, "", "{arguments}");
    }
}

#[test]
fn opt_tells_passes_from_other_flags() {
    let folder = Folder::with(&[("a.mlir", VALID), ("-b.mlir", VALID)]);
    let printed = folder.run("opt a.mlir").ended_with(0);
    for arguments in ["-inline a.mlir", "-Iinclude a.mlir", "-I include --cse a.mlir -o -", "-cse -- -b.mlir"] {
        assert_eq!(folder.run(&format!("opt {arguments}")).ended_with(0), printed, "{arguments}");
    }
    folder.run("opt --magic a.mlir").refused("'magic'");
}

#[test]
fn opt_ends_its_output_as_mlir_opt_does() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.filter("opt", "").ended_with(0), "module {\n}\n\n");
    assert_eq!(folder.filter("opt --mlir-print-local-scope", "").ended_with(0), "module {\n}\n");
}
