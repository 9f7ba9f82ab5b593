//! Packages the VS Code extension, and tests the editor packages in the real editors.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{root, run};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Editor {
    Nvim,
    Helix,
    Vscode,
}

/// Which server the editors get.
#[derive(clap::Args)]
pub struct Server {
    /// Use this executable instead of making a release build
    #[arg(long)]
    server: Option<PathBuf>,
}

/// Tests the given editors, or else all of them.
pub fn test(server: &Server, editors: &[Editor]) -> Result<()> {
    let server = server.executable()?;
    let editors = if editors.is_empty() { clap::ValueEnum::value_variants() } else { editors };
    for editor in editors {
        let scratch = tempfile::tempdir()?;
        match editor {
            Editor::Nvim => test_nvim(&server, scratch.path())?,
            Editor::Helix => test_helix(scratch.path())?,
            Editor::Vscode => {
                package_with(&server)?;
                npm(&["test"])?;
            }
        }
    }
    Ok(())
}

/// Takes the pictures in docs/images.
pub fn screenshots(server: &Server) -> Result<()> {
    package_with(&server.executable()?)?;
    npm(&["run", "screenshots"])
}

impl Server {
    pub fn executable(&self) -> Result<PathBuf> {
        if let Some(server) = &self.server {
            return server.canonicalize().with_context(|| format!("cannot find {}", server.display()));
        }
        run(Command::new(env!("CARGO")).args(["build", "--release"]).current_dir(root()))?;
        let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
        Ok(root().join(target).join(format!("release/mlir-analyzer{EXE_SUFFIX}")))
    }
}

/// Packages the extension for this platform with the server inside, and returns the VSIX.
pub fn package_with(server: &Path) -> Result<PathBuf> {
    let extension = root().join("editors/vscode");
    fs::create_dir_all(extension.join("server"))?;
    fs::copy(server, extension.join(format!("server/mlir-analyzer{EXE_SUFFIX}")))?;
    for notice in ["LICENSE", "NOTICE"] {
        fs::copy(root().join(notice), extension.join(notice)).with_context(|| format!("cannot copy {notice}"))?;
    }
    if !extension.join("node_modules").exists() {
        npm(&["ci"])?;
    }
    let system = OS.replace("macos", "darwin").replace("windows", "win32");
    let processor = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    npm(&["run", "package", "--", "--target", &format!("{system}-{processor}")])?;
    Ok(extension.join("mlir-analyzer.vsix"))
}

fn npm(arguments: &[&str]) -> Result<()> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm).args(arguments).current_dir(root().join("editors/vscode")))
}

/// An editor that keeps its files in `scratch`.
fn isolated(editor: &str, scratch: &Path) -> Command {
    let mut command = Command::new(editor);
    command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, scratch)));
    // Helix would take it for a build of its own.
    command.env_remove("CARGO_MANIFEST_DIR");
    command
}

fn test_nvim(server: &Path, scratch: &Path) -> Result<()> {
    let session = root().join("editors/nvim/test/session.lua");
    run(isolated("nvim", scratch).args(["--clean", "--headless", "-l"]).arg(session).arg(server))
}

/// Installs the configuration as docs/editors.md says, and asks Helix what it found.
fn test_helix(scratch: &Path) -> Result<()> {
    let package = root().join("editors/helix");
    let queries = scratch.join("helix/runtime/queries/mlir");
    fs::create_dir_all(&queries)?;
    fs::create_dir_all(scratch.join("helix/runtime/grammars"))?;
    for query in fs::read_dir(package.join("queries"))? {
        let query = query?;
        fs::copy(query.path(), queries.join(query.file_name()))?;
    }
    let languages = fs::read_to_string(package.join("languages.toml"))?;
    let languages = languages.replace("/path/to/mlir-analyzer", &root().to_string_lossy());
    fs::write(scratch.join("helix/languages.toml"), format!("use-grammars = {{ only = [\"mlir\"] }}\n{languages}"))?;
    run(isolated("hx", scratch).args(["--grammar", "build"]))?;

    let health = String::from_utf8(isolated("hx", scratch).args(["--health", "mlir"]).output()?.stdout)?;
    for part in ["parser", "Highlight", "Textobject", "Indent"] {
        ensure!(health.lines().any(|line| line.contains(part) && line.contains('✓')), "Helix lacks {part}:\n{health}");
    }
    Ok(())
}
