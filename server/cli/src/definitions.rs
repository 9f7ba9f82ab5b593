//! The flags that choose definitions, and `dialects`, which lists them.

use std::{
    collections::BTreeSet,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use ide::Registry;
use projects::{Project, Settings, Workspace};

use crate::{input::Input, report};

#[derive(clap::Args)]
#[command(next_help_heading = "Definitions")]
pub struct Flags {
    /// Load the dialects of this file, and search for no others
    #[arg(long, value_name = "FILE.td")]
    dialect: Vec<PathBuf>,
    /// Look for included .td files in this folder first
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Take the upstream dialects from this MLIR checkout or installation
    #[arg(long, value_name = "DIR")]
    mlir: Option<PathBuf>,
    /// Behave exactly as MLIR 22.1, without the newer upstream changes
    #[arg(long)]
    no_overlay: bool,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of the project
    #[arg(default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

/// Finds the project of each input, and says why any definitions could not be loaded.
pub struct Definitions {
    workspace: Workspace,
}

impl Definitions {
    pub fn new(flags: &Flags) -> Result<Definitions> {
        if let Some(missing) = flags.dialect.iter().find(|file| !file.is_file()) {
            bail!("cannot read {}: there is no such file", missing.display());
        }
        let absolute = |paths: &[PathBuf]| paths.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>();
        let settings = Settings {
            dialects: absolute(&flags.dialect)?,
            include: absolute(&flags.include)?,
            mlir: flags.mlir.as_ref().map(std::path::absolute).transpose()?,
            overlay: flags.no_overlay.then_some(false),
            ..Settings::default()
        };
        Ok(Definitions { workspace: Workspace::new(settings, Vec::new()) })
    }

    pub fn project(&self, input: &Input) -> Result<Arc<Project>> {
        let folder = if let Input::File(path) = input { path.parent() } else { None };
        self.project_in(folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    /// Reads with the definitions at hand, and again if the dialects that `read` met have led to more.
    pub fn read<T>(&self, project: &Project, read: impl Fn(&'static Registry) -> (T, BTreeSet<String>)) -> T {
        let at_hand = project.registry();
        let (first, used) = read(at_hand);
        let loaded = project.load(&used);
        let errors = project.loaded_dialects().into_values().flat_map(|status| status.errors);
        errors.for_each(|error| report::warning(&error.to_string()));
        if std::ptr::eq(at_hand, loaded) { first } else { read(loaded).0 }
    }

    fn project_in(&self, folder: &Path) -> Result<Arc<Project>> {
        let project = self.workspace.project(folder);
        project.settings_error().map_or(Ok(project), |error| Err(anyhow::Error::msg(error)))
    }
}

/// `dialects`.
pub fn list(arguments: &Arguments) -> Result<u8> {
    if !arguments.folder.is_dir() {
        bail!("{} is not a folder", arguments.folder.display());
    }
    let project = Definitions::new(&arguments.flags)?.project_in(&arguments.folder)?;
    let (registry, loaded) = (project.load(&project.available_dialects()), project.loaded_dialects());
    let mut out = std::io::stdout().lock();
    writeln!(out, "project: {}", project.root().display())?;
    if let Some((folder, version)) = project.pinned_mlir() {
        let version =
            version.map_or_else(|| "of unknown version".to_owned(), |(major, minor)| format!("{major}.{minor}"));
        writeln!(out, "pins MLIR {version}: {}", folder.display())?;
    }
    let names: BTreeSet<_> = registry.dialect_names().into_iter().chain(loaded.keys().map(String::as_str)).collect();
    for name in names {
        let status = loaded.get(name).cloned().unwrap_or_default();
        let ops = registry.dialect(name).map(|dialect| dialect.op_names().len());
        let origin = match (status.definitions.and(status.file), ops) {
            (Some(file), _) => file.strip_prefix(project.root()).unwrap_or(&file).display().to_string(),
            (None, Some(_)) => "built in".to_owned(),
            (None, None) => "not loaded".to_owned(),
        };
        writeln!(out, "{name:16} {:4} ops  {origin}", ops.unwrap_or(0))?;
        status.errors.iter().try_for_each(|error| writeln!(out, "    error: {error}"))?;
    }
    Ok(crate::status(loaded.values().any(|status| !status.errors.is_empty())))
}
