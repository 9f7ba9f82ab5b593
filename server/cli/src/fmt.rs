//! `fmt`: the server's formatter, for files.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    definitions::{Definitions, Flags},
    input::Input,
    rewrite_files::{self, Mode},
};

#[derive(clap::Args)]
#[command(after_help = "Ops that do not parse are left alone.")]
pub struct Arguments {
    /// Files, and folders to search for .mlir files; none or `-` filters standard input
    paths: Vec<PathBuf>,
    /// Change nothing: print a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mode = if arguments.check { Mode::Diff } else { Mode::Write };
    rewrite_files::run(&Definitions::new(&arguments.flags)?, &Input::find(&arguments.paths)?, mode, 1, |document| {
        document.format(0..document.text().len_bytes())
    })
}
