//! A scratch folder in which the real binary runs.

use std::{
    fs,
    io::{Seek, Write},
    path::PathBuf,
    process::Command,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_mlir-analyzer");

pub const VALID: &str = "func.func @f(%a: i32) -> i32 {\n  return %a : i32\n}\n";
/// Has one error, at 2:10.
pub const INVALID: &str = "func.func @f(%a: i32) -> i32 {\n  return %b : i32\n}\n";

pub struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::Builder::new().prefix("a folder é ").tempdir().unwrap());
        // Makes it the root of a project and of a repository, whatever lies above it.
        fs::create_dir(folder.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with arguments that are split as by a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn filter(&self, arguments: &str, input: &str) -> Outcome {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Outcome::of(self.command(arguments).stdin(file))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { status: output.status.code().expect("a signal ended it"), stdout, stderr }
    }

    /// The standard output of a run that must have ended with `status`.
    #[track_caller]
    pub fn ended_with(self, status: i32) -> String {
        assert_eq!(self.status, status, "{self:?}");
        self.stdout
    }

    /// Asserts that the command could not run, and gave this reason.
    #[track_caller]
    pub fn refused(self, reason: &str) {
        assert!(self.status == 2 && self.stderr.contains(reason), "{self:?}");
    }
}
