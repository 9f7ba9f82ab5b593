//! Generates the built-in table of definitions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use tablegen::{Records, Sources};

use crate::shell;

#[derive(clap::Args)]
pub struct Options {
    /// LLVM's include directory.
    #[arg(long, default_value = "/usr/lib/llvm-22/include")]
    pub include: PathBuf,
    /// Fail if the committed table differs, instead of writing it.
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let roots = roots(&options.include)?;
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

/// The files that define MLIR's dialects: those from which LLVM generated a header. Others may not evaluate on their own.
pub fn roots(include: &Path) -> Result<Vec<PathBuf>> {
    let defines_nothing = |path: &Path| {
        ["Passes", "Interface", "Availability", "Traits"].iter().any(|word| path.to_string_lossy().contains(word))
    };
    let mut roots = shell::files(&include.join("mlir/Dialect"), "td")?;
    roots.retain(|path| path.with_extension("h.inc").exists() && !defines_nothing(path));
    roots.push(include.join("mlir/IR/BuiltinOps.td"));
    Ok(roots)
}

pub fn evaluate(include: &Path, root: &Path) -> Result<Records> {
    let include_dirs: Vec<_> = [include].into_iter().chain(root.parent()).map(Path::to_owned).collect();
    Ok(tablegen::evaluate(root, Sources { include_dirs: &include_dirs, read: &|path| std::fs::read_to_string(path) })
        .records?)
}
