//! `mlir-analyzer.toml`.

use crate::folder::{Folder, INVALID};

fn project(settings: &str) -> Folder {
    Folder::with(&[("mlir-analyzer.toml", settings), ("tests/a.mlir", INVALID), ("tests/b.mlir", "npu.op\n")])
}

#[test]
fn levels_are_set_by_code() {
    let report = |levels: &str, status| {
        project(&format!("[diagnostics]\n{levels}")).run("check --format short tests").ended_with(status)
    };
    assert_eq!(report("undefined-value = 'off'", 0), "");
    assert!(report("undefined-value = 'warning'", 0).contains("warning[undefined-value]"));
    assert!(
        report("undefined-value = 'hint'\nno-definitions = 'error'", 1).contains("b.mlir:1:1: error[no-definitions]")
    );
}

#[test]
fn a_mistake_is_named_with_its_file() {
    let refuses = |settings, reason| {
        let outcome = project(settings).run("check tests");
        assert_eq!(outcome.stderr.matches("mlir-analyzer.toml").count(), 1, "{outcome:?}");
        outcome.refused(reason);
    };
    refuses("includes = []", "unknown field `includes`");
    refuses("[diagnostics]\nundefined = 'off'", "no diagnostic has the code 'undefined'");
    refuses("[diagnostics]\nsyntax = 'quiet'", "unknown variant `quiet`");
    refuses("include = [", "line 1");
}

#[test]
fn may_be_saved_as_windows_does() {
    project("\u{feff}[diagnostics]\r\nundefined-value = 'off'\r\n").run("check tests").ended_with(0);
}

#[test]
fn do_not_apply_to_a_file_outside_the_project() {
    let settings = ("inner/mlir-analyzer.toml", "[diagnostics]\nundefined-value = 'off'");
    let folder = Folder::with(&[settings, ("inner/a.mlir", INVALID), ("outer/a.mlir", INVALID)]);
    folder.run("check outer/../inner/a.mlir").ended_with(0);
    folder.run("check inner/../outer/a.mlir").ended_with(1);
}
