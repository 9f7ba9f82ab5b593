//! Finds and loads the settings and dialects of an MLIR project. This is where the file system is read for them.

mod documentation;
mod index;
mod load;
mod mlir;
mod project;
mod settings;

use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

pub use documentation::document_builtin_ops;
pub use load::{LoadError, Outcome};
pub use project::{DialectStatus, Project};
pub use settings::{SETTINGS_FILE, Settings};

/// The projects of the documents seen so far.
#[derive(Default)]
pub struct Workspace {
    /// They take precedence over each project's own.
    settings: Settings,
    /// The folders that an editor has open.
    folders: Vec<PathBuf>,
    projects: Mutex<HashMap<PathBuf, Arc<Project>>>,
}

impl Workspace {
    pub fn new(settings: Settings, folders: Vec<PathBuf>) -> Workspace {
        Workspace { settings, folders, projects: Mutex::default() }
    }

    /// The project of a document in `folder`. This reads only its settings.
    pub fn project(&self, folder: &Path) -> Arc<Project> {
        // The ancestors of `a/../b` would include `a`. Other paths keep their symbolic links, as editors name them.
        let goes_up = folder.components().any(|part| part == Component::ParentDir);
        let absolute = if goes_up { folder.canonicalize() } else { std::path::absolute(folder) };
        let folder = absolute.unwrap_or_else(|_| folder.to_owned());
        let marked = |marker: &str| folder.ancestors().find(|root| root.join(marker).exists());
        let opened = || folder.ancestors().find(|root| self.folders.iter().any(|open| open == root));
        let root = marked(SETTINGS_FILE).or_else(|| marked(".git")).or_else(opened);
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        let root_or_folder = root.unwrap_or(&folder);
        let open = || Arc::new(Project::open(root_or_folder, root.is_some(), &self.settings));
        projects.entry(root_or_folder.to_owned()).or_insert_with(open).clone()
    }
}
