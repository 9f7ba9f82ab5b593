//! One project: its settings, and the dialects that have been loaded for its documents.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::SystemTime,
};

use ide::Levels;
use ods::{DialectDef, Registry};
use rayon::prelude::*;

use crate::{
    LoadError, Outcome, SETTINGS_FILE, Settings,
    index::Index,
    load::Loader,
    mlir::{self, BUILTIN_VERSION, Mlir},
};

pub struct Project {
    root: PathBuf,
    /// Whether something marks the root. A document's mere folder is searched only a few levels deep.
    is_marked: bool,
    overrides: Settings,
    /// Held for as long as loading takes.
    loader: Mutex<Loaded>,
    /// Never held for long, so that opening a document does not wait.
    current: Mutex<Current>,
}

/// Where a dialect's definitions come from.
#[derive(Clone, Default)]
pub struct DialectStatus {
    pub definitions: Option<&'static DialectDef>,
    /// The file that declares it, unless it is built in.
    pub file: Option<PathBuf>,
    pub errors: Vec<LoadError>,
}

#[derive(Clone)]
struct Current {
    registry: &'static Registry,
    levels: Levels,
    settings_error: Option<String>,
    dialects: BTreeMap<String, DialectStatus>,
}

/// What has been read since the files last changed.
struct Loaded {
    settings: Settings,
    build_includes: Vec<PathBuf>,
    pinned: Option<Mlir>,
    own_index: OnceLock<Index>,
    pinned_index: OnceLock<Index>,
    tried: BTreeSet<String>,
    /// The files that the definitions depend on, with the time and the size that each had.
    stamps: BTreeMap<PathBuf, Option<(SystemTime, u64)>>,
}

const UNMARKED_DEPTH: usize = 3;
/// Stands in `tried` for the files that the settings name.
const LISTED: &str = "";

impl Project {
    pub(crate) fn open(root: &Path, is_marked: bool, overrides: &Settings) -> Project {
        let (loaded, settings_error) = Loaded::start(root, overrides);
        let current = Current {
            registry: loaded.builtin(),
            levels: loaded.settings.levels(),
            settings_error,
            dialects: BTreeMap::new(),
        };
        Project {
            root: root.to_owned(),
            is_marked,
            overrides: overrides.clone(),
            loader: loaded.into(),
            current: current.into(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The definitions that have been loaded so far.
    pub fn registry(&self) -> &'static Registry {
        lock(&self.current).registry
    }

    pub fn levels(&self) -> Levels {
        lock(&self.current).levels.clone()
    }

    /// Why the project's own settings are not in force, if they are not.
    pub fn settings_error(&self) -> Option<String> {
        lock(&self.current).settings_error.clone()
    }

    /// The dialects that loading has been tried for.
    pub fn loaded_dialects(&self) -> BTreeMap<String, DialectStatus> {
        lock(&self.current).dialects.clone()
    }

    /// The folder of the MLIR that the project pins, and its version.
    pub fn pinned_mlir(&self) -> Option<(PathBuf, Option<(u32, u32)>)> {
        lock(&self.loader).pinned.clone().map(|mlir| (mlir.include, mlir.version))
    }

    /// The names of all dialects that could be loaded.
    pub fn available_dialects(&self) -> BTreeSet<String> {
        let loaded = lock(&self.loader);
        let own = loaded.settings.dialects.is_empty().then(|| self.own_index(&loaded));
        own.into_iter().chain(loaded.replacing_index()).flat_map(Index::dialect_names).map(str::to_owned).collect()
    }

    /// Whether [`Project::load`] has anything to evaluate for a document that uses these dialects.
    pub fn needs_loading(&self, used: &BTreeSet<String>) -> bool {
        let loaded = lock(&self.loader);
        let has_listed = !loaded.settings.dialects.is_empty() && !loaded.tried.contains(LISTED);
        has_listed || used.iter().any(|name| self.index_for(&loaded, name).is_some())
    }

    /// Loads what the project has for these dialects, and returns the definitions.
    pub fn load(&self, used: &BTreeSet<String>) -> &'static Registry {
        let mut loaded = lock(&self.loader);
        let mut outcomes = self.load_listed(&loaded);
        let wanted: Vec<_> = used.iter().filter_map(|name| Some((name, self.index_for(&loaded, name)?))).collect();
        outcomes.par_extend(wanted.into_par_iter().map(|(name, index)| {
            let outcome = Loader { include_dirs: loaded.include_dirs(), index }.dialect(name);
            let found = Found {
                name: name.clone(),
                file: index.declaration(name).map(Path::to_owned),
                lowered: outcome.lower().remove(name),
            };
            (vec![found], outcome)
        }));
        loaded.tried.extend(used.iter().cloned().chain([LISTED.to_owned()]));
        if !outcomes.is_empty() {
            self.adopt(&mut loaded, outcomes);
        }
        self.registry()
    }

    /// Whether a file that the settings or the definitions came from has changed.
    pub fn is_stale(&self) -> bool {
        lock(&self.loader).stamps.iter().any(|(path, old)| stamp(path) != *old)
    }

    /// Forgets what was read. The definitions stay in use until better ones are loaded.
    pub fn reset(&self) {
        let mut loaded = lock(&self.loader);
        let (fresh, settings_error) = Loaded::start(&self.root, &self.overrides);
        let mut current = lock(&self.current);
        current.dialects.retain(|_, status| status.file.as_ref().is_some_and(|file| file.is_file()));
        if (&fresh.settings, &fresh.pinned) != (&loaded.settings, &loaded.pinned) {
            current.dialects.clear();
        }
        (current.levels, current.settings_error) = (fresh.settings.levels(), settings_error);
        current.rebuild(&fresh);
        *loaded = fresh;
    }

    fn own_index<'a>(&self, loaded: &'a Loaded) -> &'a Index {
        loaded.own_index.get_or_init(|| Index::of(&self.root, (!self.is_marked).then_some(UNMARKED_DEPTH)))
    }

    /// The index that has a dialect that is still to be loaded.
    fn index_for<'a>(&self, loaded: &'a Loaded, name: &str) -> Option<&'a Index> {
        if loaded.tried.contains(name) || name == "builtin" {
            return None;
        }
        let has = |index: &&Index| index.declaration(name).is_some();
        let is_searched = loaded.settings.dialects.is_empty() && !Registry::builtin().dialect_names().contains(&name);
        loaded.replacing_index().filter(has).or_else(|| is_searched.then(|| self.own_index(loaded)).filter(has))
    }

    /// The dialects that the listed files define, without those of MLIR that they merely include.
    fn load_listed(&self, loaded: &Loaded) -> Vec<(Vec<Found>, Outcome)> {
        if loaded.settings.dialects.is_empty() || loaded.tried.contains(LISTED) {
            return Vec::new();
        }
        let (mut outcome, index) = (Outcome::default(), self.own_index(loaded));
        let mut loader = Loader { include_dirs: loaded.include_dirs(), index };
        loaded.settings.dialects.iter().for_each(|file| _ = loader.file(file, &mut outcome));
        let is_listed =
            |position: &tablegen::Position| loaded.settings.dialects.iter().any(|file| **file == *position.file);
        let is_own = |dialect: &DialectDef| {
            Registry::builtin().dialect(&dialect.name).is_none()
                || dialect.ops().any(|op| op.docs.position.as_ref().is_some_and(is_listed))
        };
        let found = outcome.lower().into_iter().filter(|(_, dialect)| is_own(dialect));
        let mut found: Vec<_> = found
            .map(|(name, dialect)| Found {
                name,
                file: dialect.docs.position.as_ref().map(|it| it.file.to_path_buf()),
                lowered: Some(dialect),
            })
            .collect();
        if found.is_empty() {
            // Nothing names the dialect, so the file does.
            let file = loaded.settings.dialects[0].clone();
            found.push(Found { name: file.display().to_string(), file: None, lowered: None });
        }
        vec![(found, outcome)]
    }

    fn adopt(&self, loaded: &mut Loaded, outcomes: Vec<(Vec<Found>, Outcome)>) {
        let mut current = lock(&self.current).clone();
        for (found, outcome) in outcomes {
            loaded.stamps.extend(outcome.files.iter().map(|file| (file.to_path_buf(), stamp(file))));
            for Found { name, file, lowered } in found {
                let status = current.dialects.entry(name).or_default();
                (status.file, status.errors) = (file, outcome.errors.clone());
                // After an error, the last good definitions are better than a part of the new ones.
                if status.errors.is_empty() || status.definitions.is_none() {
                    status.definitions = lowered
                        .filter(|it| status.errors.is_empty() || !it.op_names().is_empty())
                        .map(DialectDef::leak);
                }
            }
        }
        current.rebuild(loaded);
        *lock(&self.current) = current;
    }
}

/// A dialect that some files were evaluated for.
struct Found {
    name: String,
    file: Option<PathBuf>,
    lowered: Option<DialectDef>,
}

impl Current {
    fn rebuild(&mut self, loaded: &Loaded) {
        let added: Vec<_> = self.dialects.values().filter_map(|status| status.definitions).collect();
        // Ops refer to their definitions for as long as any document holds them, so a registry is never freed.
        self.registry = if added.is_empty() {
            loaded.builtin()
        } else {
            Box::leak(Box::new(loaded.builtin().with_dialects(added)))
        };
    }
}

impl Loaded {
    fn start(root: &Path, overrides: &Settings) -> (Loaded, Option<String>) {
        let (own, mut error) =
            Settings::read(root).map_or_else(|error| (Settings::default(), Some(error)), |own| (own, None));
        let settings = overrides.over(own, root);
        let commands: Vec<_> = mlir::compile_command_files(root).collect();
        let build_includes = mlir::build_includes(&commands);
        let pinned =
            settings.mlir.as_ref().map_or_else(|| Mlir::pinned(root, &build_includes), |place| Mlir::at(place));
        if let Some(place) = settings.mlir.as_ref().filter(|_| pinned.is_none()) {
            error =
                Some(format!("the setting `mlir` names {}, where {} was not found", place.display(), mlir::BASE_FILE));
        }
        let stamps =
            commands.into_iter().chain([root.join(SETTINGS_FILE)]).map(|file| (file.clone(), stamp(&file))).collect();
        let (own_index, pinned_index, tried) = Default::default();
        (Loaded { settings, build_includes, pinned, own_index, pinned_index, tried, stamps }, error)
    }

    /// The overlay applies to 22.1 only.
    fn builtin(&self) -> &'static Registry {
        if self.settings.overlay == Some(false) || self.other_version().is_some() {
            Registry::exact()
        } else {
            Registry::builtin()
        }
    }

    /// The pinned MLIR, unless the built-in definitions are its own.
    fn other_version(&self) -> Option<&Mlir> {
        self.pinned.as_ref().filter(|mlir| mlir.version != Some(BUILTIN_VERSION))
    }

    fn replacing_index(&self) -> Option<&Index> {
        self.other_version().map(|mlir| self.pinned_index.get_or_init(|| Index::of_mlir(mlir)))
    }

    fn include_dirs(&self) -> Vec<PathBuf> {
        let mlir = self.pinned.clone().or_else(Mlir::installed);
        let own = self.settings.include.iter().cloned();
        own.chain(self.pinned.iter().flat_map(Mlir::include_dirs))
            .chain(self.build_includes.iter().cloned())
            .chain(mlir.iter().flat_map(Mlir::include_dirs))
            .collect()
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
