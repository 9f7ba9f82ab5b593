//! Lowers and runs a module with LLVM's tools.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use itertools::Itertools;

const RUNNER: &str = "mlir-runner-22";
const LOWERING: &str = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg),tosa-to-arith,\
    tosa-to-tensor,one-shot-bufferize{bufferize-function-boundaries copy-before-write},convert-linalg-to-loops,\
    func.func(convert-vector-to-scf,affine-expand-index-ops),expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-vector-to-llvm,\
    convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)";

/// What a module prints, without the addresses and layouts of buffers.
pub fn output(text: &str) -> String {
    let folder = library_folder();
    let libraries =
        ["runner_utils", "c_runner_utils"].map(|name| format!("{}/libmlir_{name}.so", folder.display())).join(",");
    let lowered = pipe("mlir-opt-22", &[LOWERING], text);
    let printed = pipe(RUNNER, &["-e", "main", "--entry-point-result=void", "--shared-libs", &libraries], &lowered);
    printed.lines().filter(|line| !line.starts_with("Unranked Memref")).join("\n")
}

/// What a program prints for this input.
pub fn pipe(program: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{input}\n{program} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The `lib` folder of the installation that the runner belongs to.
fn library_folder() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let runner = std::env::split_paths(&path).find_map(|folder| folder.join(RUNNER).canonicalize().ok());
    runner.unwrap_or_else(|| panic!("{RUNNER} is not on the PATH")).with_file_name("../lib")
}
