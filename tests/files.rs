//! Runs the `RUN` lines of every `.mlir` file under `tests`.
//!
//! A line is a pipe of `mlir-analyzer …`, `not mlir-analyzer …` and `FileCheck %s`, where `%s` is the file and `%S`
//! its folder. `Unchanged %s` wants its input to be the file after its `RUN` lines. No shell and no LLVM are involved.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use libtest_mimic::{Arguments, Failed, Trial};
use litcheck_filecheck::{Config, Options, filecheck, litcheck};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let files = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let mut files: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "mlir")).collect();
    files.retain(|path| path.components().all(|part| part.as_os_str() != "inputs"));
    files.sort();
    assert!(!files.is_empty(), "no tests under {}", root.display());
    let trial =
        |path: PathBuf| Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || run_file(&path));
    libtest_mimic::run(&Arguments::from_args(), files.into_iter().map(trial).collect()).exit();
}

fn run_file(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("// RUN:")).collect();
    if lines.is_empty() {
        return Err("the file has no RUN line".into());
    }
    for line in lines {
        let words = shlex::split(line).ok_or("a quote in a RUN line is not closed")?;
        let place = |word: &String| {
            word.replace("%s", path.to_str().unwrap()).replace("%S", path.parent().unwrap().to_str().unwrap())
        };
        let words: Vec<_> = words.iter().map(place).collect();
        let mut piped = String::new();
        for stage in words.split(|word| word == "|") {
            piped = run_stage(&stage.iter().map(String::as_str).collect::<Vec<_>>(), piped, &text)?;
        }
    }
    Ok(())
}

fn run_stage(words: &[&str], input: String, checks: &str) -> Result<String, Failed> {
    match words {
        ["mlir-analyzer", arguments @ ..] => run_product(arguments, input, true),
        ["not", "mlir-analyzer", arguments @ ..] => run_product(arguments, input, false),
        ["FileCheck", _, flags @ ..] => {
            let mut options = Options::default();
            for flag in flags {
                match flag.trim_start_matches('-').split_once('=') {
                    Some(("check-prefix" | "check-prefixes", names)) => {
                        options.check_prefixes = names.split(',').map(litcheck::Symbol::intern).collect()
                    }
                    _ => return Err(format!("FileCheck flag {flag} is not supported").into()),
                }
            }
            filecheck!(input, checks, Config { options, ..Config::default() });
            Ok(String::new())
        }
        ["Unchanged", _] => {
            let expected = checks.lines().skip_while(|line| line.is_empty() || line.starts_with("// RUN:"));
            match expected.chain([""]).zip(input.lines().chain([""])).find(|(expected, actual)| expected != actual) {
                Some((expected, actual)) => Err(format!("expected: {expected}\n  actual: {actual}").into()),
                None if !checks.trim_end().ends_with(input.trim_end()) => Err("the output has another length".into()),
                None => Ok(String::new()),
            }
        }
        _ => Err(format!("cannot run {words:?}").into()),
    }
}

/// The standard output, followed by the standard error if `2>&1` is among the arguments.
fn run_product(arguments: &[&str], input: String, should_succeed: bool) -> Result<String, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-analyzer"));
    command.args(arguments.iter().filter(|&&word| word != "2>&1")).env("NO_COLOR", "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut stdin = child.stdin.take().unwrap();
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    if output.status.success() != should_succeed || stderr.contains("panicked at") {
        return Err(format!("{arguments:?} ended with {}\n{stderr}", output.status).into());
    }
    Ok(if arguments.contains(&"2>&1") { stdout + &stderr } else { stdout })
}
