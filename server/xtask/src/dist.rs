//! Builds what a release offers for this machine's platform: an archive and a VSIX.

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs,
    process::Command,
};

use anyhow::{Context, Result};

use crate::{
    editors::{self, Server},
    shell::{root, run},
};

/// Writes both to target/dist.
pub fn build(server: &Server) -> Result<()> {
    let name = format!("mlir-analyzer-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let (executable, staging) = (server.executable()?, tempfile::tempdir()?);
    let (contents, output) = (staging.path().join(&name), root().join("target/dist"));
    fs::create_dir(&contents)?;
    fs::create_dir_all(&output)?;

    fs::copy(&executable, contents.join(format!("mlir-analyzer{EXE_SUFFIX}")))?;
    for file in ["README.md", "LICENSE", "NOTICE"] {
        fs::copy(root().join(file), contents.join(file)).with_context(|| format!("cannot copy {file}"))?;
    }
    // The tar of every platform picks the format by the name.
    let archive = output.join(format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" }));
    run(Command::new("tar").arg("-caf").arg(&archive).arg(&name).current_dir(staging.path()))?;

    let extension = output.join(format!("{name}.vsix"));
    fs::copy(editors::package_with(&executable)?, &extension)?;
    println!("{}\n{}", archive.canonicalize()?.display(), extension.canonicalize()?.display());
    Ok(())
}
