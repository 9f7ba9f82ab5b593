//! Generates the built-in table of definitions.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tablegen::Records;

use crate::shell;

#[derive(clap::Args)]
pub struct Options {
    /// LLVM's include directory.
    #[arg(long, default_value = "/usr/lib/llvm-22/include")]
    include: PathBuf,
    /// Fail if the committed table differs, instead of writing it.
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut roots = vec![options.include.join("mlir/IR/BuiltinOps.td")];
    find_roots(&options.include.join("mlir/Dialect"), &mut roots)?;
    roots.sort();
    let files: Vec<_> = roots.par_iter().map(|root| evaluate(&options.include, root)).collect::<Result<_>>()?;
    let dialects = ods::lower(&files.iter().collect::<Vec<_>>());
    for name in ods::table::dialect_names() {
        let dialect =
            dialects.iter().find(|dialect| dialect.name == name).with_context(|| format!("no {name} dialect"))?;
        let path = shell::root().join(format!("server/ods/definitions/{name}.txt"));
        shell::update(&path, &ods::table::encode(dialect), options.check)?;
    }
    Ok(())
}

/// Finds the files from which LLVM generated a header of the same name. Others may not evaluate on their own.
fn find_roots(directory: &Path, roots: &mut Vec<PathBuf>) -> Result<()> {
    for entry in directory.read_dir().with_context(|| format!("cannot read {}", directory.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            find_roots(&path, roots)?;
        } else if path.extension().is_some_and(|extension| extension == "td")
            && path.with_extension("h.inc").exists()
            && !["Passes", "Interface", "Availability", "Traits"]
                .iter()
                .any(|word| path.to_string_lossy().contains(word))
        {
            roots.push(path);
        }
    }
    Ok(())
}

fn evaluate(include: &Path, root: &Path) -> Result<Records> {
    let mut command = Command::new("llvm-tblgen-22");
    command.arg("--dump-json").arg(root).arg("-I").arg(include).arg("-I").args(root.parent());
    let output = command.output().context("cannot run llvm-tblgen-22")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(Records::from_json(str::from_utf8(&output.stdout)?)?)
}
