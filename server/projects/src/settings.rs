//! Settings, which are spelled alike in `mlir-analyzer.toml` and in an editor.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use ide::{Levels, Severity};
use serde::Deserialize;

/// The file that marks a project's root and holds its settings.
pub const SETTINGS_FILE: &str = "mlir-analyzer.toml";

/// Relative paths start at the project's root.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The `.td` files to load. If there are any, none are searched for.
    pub dialects: Vec<PathBuf>,
    /// Folders in which `include` looks first.
    pub include: Vec<PathBuf>,
    /// The MLIR whose definitions replace the built-in ones.
    pub mlir: Option<PathBuf>,
    /// Whether the changes that MLIR 22.1 lacks are applied to it.
    pub overlay: Option<bool>,
    /// By the code of a diagnostic.
    pub diagnostics: BTreeMap<String, Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

impl Settings {
    /// The settings in the file at `root`, if there is one.
    pub(crate) fn read(root: &Path) -> Result<Settings, String> {
        let path = root.join(SETTINGS_FILE);
        let settings = match std::fs::read_to_string(&path) {
            Ok(text) => {
                toml::from_str::<Settings>(&text).map_err(|error| error.to_string()).and_then(Settings::checked)
            }
            Err(error) if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) => {
                Ok(Settings::default())
            }
            Err(error) => Err(error.to_string()),
        };
        settings.map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Refuses a code that no diagnostic has.
    pub fn checked(self) -> Result<Settings, String> {
        match self.diagnostics.keys().find(|code| ide::codes().all(|known| known.name != **code)) {
            Some(code) => Err(format!("no diagnostic has the code '{code}'")),
            None => Ok(self),
        }
    }

    /// These settings where they say something, and otherwise `base`, with all paths absolute.
    pub(crate) fn over(&self, base: Settings, root: &Path) -> Settings {
        let placed = |paths: &[PathBuf]| paths.iter().map(|path| root.join(path)).collect::<Vec<_>>();
        Settings {
            dialects: placed(if self.dialects.is_empty() { &base.dialects } else { &self.dialects }),
            include: [placed(&self.include), placed(&base.include)].concat(),
            mlir: [&self.mlir, &base.mlir]
                .into_iter()
                .flatten()
                .find(|path| !path.as_os_str().is_empty())
                .map(|path| root.join(path)),
            overlay: self.overlay.or(base.overlay),
            diagnostics: base.diagnostics.into_iter().chain(self.diagnostics.clone()).collect(),
        }
    }

    pub(crate) fn levels(&self) -> Levels {
        let severity = |level: &Level| match level {
            Level::Off => None,
            Level::Hint => Some(Severity::Hint),
            Level::Info => Some(Severity::Information),
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        };
        Levels(self.diagnostics.iter().map(|(code, level)| (code.clone(), severity(level))).collect())
    }
}
