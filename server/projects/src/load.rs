//! Evaluates the files of dialects and lowers them to definitions.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use ods::DialectDef;
use tablegen::{Records, Sources};

use crate::{index::Index, mlir::BASE_FILE};

/// Why definitions could not be loaded.
#[derive(Clone, Debug, PartialEq)]
pub enum LoadError {
    /// MLIR's own `.td` files are nowhere to be found.
    NoMlir,
    File(tablegen::Error),
}

/// What came of evaluating some files.
#[derive(Default)]
pub struct Outcome {
    pub(crate) records: Vec<Records>,
    pub(crate) errors: Vec<LoadError>,
    /// All that were read.
    pub(crate) files: BTreeSet<Arc<Path>>,
}

/// Evaluates files, and finds their includes in an index when the folders do not have them.
pub(crate) struct Loader<'a> {
    pub include_dirs: Vec<PathBuf>,
    pub index: &'a Index,
}

impl Loader<'_> {
    /// Evaluates the files of a dialect that no other includes. Where one fails, those that it includes have a turn.
    pub fn dialect(&mut self, name: &str) -> Outcome {
        let (parts, mut outcome) = (self.index.files_of(name), Outcome::default());
        let mut order: Vec<_> = parts.keys().copied().collect();
        order.sort_by_key(|part| std::cmp::Reverse(parts[part].len()));
        let mut covered = BTreeSet::new();
        for part in order {
            if !covered.contains(part) && self.file(part, &mut outcome) {
                covered.extend(parts[part].iter().copied());
            }
        }
        outcome
    }

    /// Returns whether it succeeded.
    pub fn file(&mut self, root: &Path, outcome: &mut Outcome) -> bool {
        loop {
            let sources = Sources { include_dirs: &self.include_dirs, read: &read_source };
            let evaluation = tablegen::evaluate(root, sources);
            outcome.files.extend(evaluation.files);
            let error = match evaluation.records {
                Ok(records) => {
                    outcome.records.push(records);
                    return true;
                }
                Err(error) => error,
            };
            let folder =
                error.missing_include.as_ref().and_then(|name| self.index.folder_for(name, &error.position.file));
            if let Some(folder) = folder.filter(|folder| !self.include_dirs.contains(folder)) {
                self.include_dirs.push(folder);
                continue;
            }
            let lacks_mlir = error.missing_include.as_ref().is_some_and(|name| name.starts_with("mlir/"))
                && !self.include_dirs.iter().any(|folder| folder.join(BASE_FILE).is_file());
            let error = if lacks_mlir { LoadError::NoMlir } else { LoadError::File(error) };
            if !outcome.errors.contains(&error) {
                outcome.errors.push(error);
            }
            return false;
        }
    }
}

impl Outcome {
    /// The dialects that the records define, by name. One that may lack some ops accepts unknown ones.
    pub(crate) fn lower(&self) -> BTreeMap<String, DialectDef> {
        let dialects = ods::lower(&self.records.iter().collect::<Vec<_>>()).into_iter().map(|mut dialect| {
            dialect.allows_unknown_ops |= !self.errors.is_empty() || dialect.op_names().is_empty();
            (dialect.name.clone(), dialect)
        });
        dialects.collect()
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::File(error) => error.fmt(f),
            LoadError::NoMlir => write!(
                f,
                "the project's .td files need MLIR's own ({BASE_FILE}), which were not found; install MLIR's headers \
                 (libmlir-22-dev, or conda-forge's mlir), or name their folder under `include` in {}",
                crate::SETTINGS_FILE
            ),
        }
    }
}

/// TableGen takes any bytes in comments and strings, so a file need not be UTF-8.
pub(crate) fn read_source(path: &Path) -> std::io::Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(path)?).into_owned())
}
