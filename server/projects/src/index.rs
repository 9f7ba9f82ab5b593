//! Which `.td` files under a folder belong to which dialect, told from their text without evaluating them.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex_lite::Regex;

use crate::{load::read_source, mlir::Mlir};

#[derive(Default)]
pub(crate) struct Index {
    files: Vec<File>,
    by_file_name: HashMap<Box<OsStr>, Vec<usize>>,
    /// For each dialect's name, the file that declares it and the name of its record.
    dialects: BTreeMap<String, (usize, String)>,
}

struct File {
    path: PathBuf,
    text: String,
    includes: Vec<usize>,
}

/// No more entries than this are looked at, so that a huge folder is given up in a few seconds.
const MAX_ENTRIES: usize = 500_000;

impl Index {
    /// The files under `root` that git does not ignore, without those of a vendored LLVM.
    pub fn of(root: &Path, max_depth: Option<usize>) -> Index {
        let mut walk = ignore::WalkBuilder::new(root);
        let is_vendored = |entry: &ignore::DirEntry| {
            entry.file_name().to_string_lossy().starts_with("llvm") && Mlir::at(entry.path()).is_some()
        };
        walk.max_depth(max_depth).filter_entry(move |entry| entry.depth() == 0 || !is_vendored(entry));
        Index::of_entries(walk.build().take(MAX_ENTRIES).flatten())
    }

    /// The dialects of an MLIR. Git ignores nothing here, since it may be installed inside an ignored folder.
    pub fn of_mlir(mlir: &Mlir) -> Index {
        let walk = ignore::WalkBuilder::new(mlir.include.join("mlir/Dialect"))
            .standard_filters(false)
            .follow_links(true)
            .build();
        Index::of_entries(walk.flatten())
    }

    pub fn dialect_names(&self) -> impl Iterator<Item = &str> {
        self.dialects.keys().map(String::as_str)
    }

    /// The file that declares a dialect.
    pub fn declaration(&self, dialect: &str) -> Option<&Path> {
        Some(&self.files[self.dialects.get(dialect)?.0].path)
    }

    /// The files that may define part of a dialect, each with those of them that it includes.
    pub fn files_of(&self, dialect: &str) -> BTreeMap<&Path, Vec<&Path>> {
        let Some((declaration, record)) = self.dialects.get(dialect) else { return BTreeMap::new() };
        let home = self.files[*declaration].path.parent().unwrap_or(Path::new(""));
        let includers: Vec<_> =
            (0..self.files.len()).filter(|&file| self.closure(file).contains(declaration)).collect();
        // A file elsewhere counts if it uses the dialect's record, or one of the classes made for its ops and types.
        let at_home = includers.iter().map(|&file| &self.files[file]).filter(|file| file.path.starts_with(home));
        let mut markers: Vec<_> =
            at_home.flat_map(|file| classes_mentioning(&file.text, record)).map(|class| format!("{class}<")).collect();
        markers.push(format!("<{record},"));
        let is_part = |&file: &usize| {
            let File { path, text, .. } = &self.files[file];
            file == *declaration
                || markers.iter().any(|marker| text.contains(marker))
                || (path.starts_with(home) && !is_only_patterns(text))
        };
        let parts: BTreeSet<_> = includers.into_iter().filter(is_part).collect();
        let path = |&file: &usize| self.files[file].path.as_path();
        parts
            .iter()
            .map(|file| {
                (
                    path(file),
                    self.closure(*file).intersection(&parts).filter(|&other| other != file).map(path).collect(),
                )
            })
            .collect()
    }

    /// The folder from which `include "name"` finds the file nearest to `from`.
    pub fn folder_for(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let found = &self.files[self.resolve(name, from)?].path;
        found.ancestors().nth(Path::new(name).components().count()).map(Path::to_owned)
    }

    fn of_entries(entries: impl Iterator<Item = ignore::DirEntry>) -> Index {
        let is_tablegen = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "td");
        let mut paths: Vec<_> = entries.map(ignore::DirEntry::into_path).filter(is_tablegen).collect();
        paths.sort();
        let read = |path: PathBuf| Some(File { text: read_source(&path).ok()?, path, includes: Vec::new() });
        let mut index = Index { files: paths.into_iter().filter_map(read).collect(), ..Index::default() };
        for (number, file) in index.files.iter().enumerate() {
            index.by_file_name.entry(file.path.file_name().unwrap_or_default().into()).or_default().push(number);
            for (name, record) in declared_dialects(&file.text) {
                index.dialects.entry(name).or_insert((number, record));
            }
        }
        for number in 0..index.files.len() {
            let File { path, text, .. } = &index.files[number];
            let names = text.lines().filter_map(|line| line.trim_start().strip_prefix("include")?.split('"').nth(1));
            index.files[number].includes = names.filter_map(|name| index.resolve(name, path)).collect();
        }
        index
    }

    fn resolve(&self, name: &str, from: &Path) -> Option<usize> {
        let tail: PathBuf =
            Path::new(name).components().filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
        let fitting = self
            .by_file_name
            .get(tail.file_name()?)?
            .iter()
            .copied()
            .filter(|&file| self.files[file].path.ends_with(&tail));
        fitting.max_by_key(|&file| {
            self.files[file].path.components().zip(from.components()).take_while(|(a, b)| a == b).count()
        })
    }

    /// A file and all that it includes.
    fn closure(&self, file: usize) -> BTreeSet<usize> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![file]);
        while let Some(file) = pending.pop() {
            if seen.insert(file) {
                pending.extend(&self.files[file].includes);
            }
        }
        seen
    }
}

/// The name and the record of each `def … : Dialect { let name = "…"; }`.
fn declared_dialects(text: &str) -> impl Iterator<Item = (String, String)> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*def\s+(\w+)\s*:\s*\w*Dialect\s*[{<]"));
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:let\s+name\s*=|Dialect\s*<)\s*"([\w.]+)""#));
    statements(text, "def ").filter(|rest| rest.lines().take(2).any(|line| line.contains("Dialect"))).filter_map(
        |rest| {
            let head = HEAD.captures(&rest[..rest.floor_char_boundary(300)])?;
            Some((NAME.captures(rest)?[1].to_owned(), head[1].to_owned()))
        },
    )
}

/// The classes whose header mentions `record`.
fn classes_mentioning<'a>(text: &'a str, record: &'a str) -> impl Iterator<Item = &'a str> {
    let headers = statements(text, "class ").filter_map(|rest| rest.split(['{', ';']).next());
    headers
        .filter(move |header| header.contains(record))
        .filter_map(|header| header.split([' ', '<', ':', '\n']).nth(1))
}

/// The text from each line that starts with `keyword`.
fn statements<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = text.match_indices(keyword).map(|(at, _)| at);
    starts
        .filter(|&at| {
            text[..at].trim_end_matches([' ', '\t', '\u{feff}']).chars().next_back().is_none_or(|c| c == '\n')
        })
        .map(|at| &text[at..])
}

/// Rewrite patterns include other dialects and define nothing.
fn is_only_patterns(text: &str) -> bool {
    text.contains("Pat<") || text.contains("Pattern<")
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
