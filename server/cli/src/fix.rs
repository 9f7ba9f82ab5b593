//! `fix`: applies all folds and simplifications, and removes dead code.

use std::path::PathBuf;

use anyhow::Result;
use ide::Document;

use crate::{
    definitions::{Definitions, Flags},
    input::Input,
    rewrite_files::{self, Mode},
};

#[derive(clap::Args)]
#[command(after_help = "Sections that hold CHECK or expected-* lines are left alone.")]
pub struct Arguments {
    /// Files, and folders to search for .mlir files; none or `-` filters standard input
    paths: Vec<PathBuf>,
    /// Change nothing: print a diff, and exit with 1 if there is one
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    flags: Flags,
}

/// One round nearly always does all; the next confirms it.
const ROUNDS: usize = 8;

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mode = if arguments.diff { Mode::Diff } else { Mode::Write };
    rewrite_files::run(
        &Definitions::new(&arguments.flags)?,
        &Input::find(&arguments.paths)?,
        mode,
        ROUNDS,
        Document::fix_all,
    )
}
