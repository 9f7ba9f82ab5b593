//! Finds MLIR's own `.td` files: those that a project pins, or else those that are merely installed.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// An MLIR checkout or installation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mlir {
    /// The folder that holds `mlir/IR/OpBase.td`.
    pub include: PathBuf,
    /// The major and the minor version, if they can be told.
    pub version: Option<(u32, u32)>,
}

/// The file by which MLIR's include folder is known.
pub(crate) const BASE_FILE: &str = "mlir/IR/OpBase.td";
/// The version that the built-in definitions come from.
pub(crate) const BUILTIN_VERSION: (u32, u32) = (22, 1);

const COMPILE_COMMANDS: &str = "tablegen_compile_commands.yml";
const VENDOR_FOLDERS: [&str; 7] = ["", "third_party", "third-party", "externals", "external", "extern", "deps"];

impl Mlir {
    /// The MLIR at an include folder, an installation prefix, or a checkout of `llvm-project`.
    pub fn at(place: &Path) -> Option<Mlir> {
        let include = ["", "include", "mlir/include"]
            .iter()
            .map(|inner| place.join(inner))
            .find(|it| it.join(BASE_FILE).is_file())?;
        Some(Mlir { version: version(&include), include })
    }

    /// The MLIR that a project is built against.
    pub fn pinned(root: &Path, build_includes: &[PathBuf]) -> Option<Mlir> {
        let vendored =
            VENDOR_FOLDERS.iter().flat_map(|folder| ["llvm-project", "llvm"].map(|name| root.join(folder).join(name)));
        let built = build_includes.iter().filter(|include| include.join(BASE_FILE).is_file()).cloned();
        built.chain([root.to_owned()]).chain(vendored).find_map(|place| Mlir::at(&place))
    }

    /// The installed MLIR that is nearest to the built-in one.
    pub fn installed() -> Option<Mlir> {
        let variable = |name: &str| std::env::var_os(name).map(PathBuf::from);
        let on_path = variable("PATH").into_iter().flat_map(|path| std::env::split_paths(&path).collect::<Vec<_>>());
        let prefixes = on_path.filter_map(|bin| Some(bin.parent()?.to_owned()));
        let prefixes =
            prefixes.chain(variable("CONDA_PREFIX")).chain(variable("MLIR_DIR").map(|cmake| cmake.join("../../..")));
        let versioned = ["/usr/lib", "/usr/lib64", "/usr/local/opt", "/opt/homebrew/opt"]
            .into_iter()
            .flat_map(|it| subfolders(Path::new(it), "llvm"));
        let found = prefixes.chain(versioned).filter_map(|prefix| Mlir::at(&prefix));
        found.min_by_key(|mlir| mlir.version.map_or(u32::MAX, |(major, _)| major.abs_diff(BUILTIN_VERSION.0)))
    }

    /// Its include folder, and LLVM's if that is apart from it.
    pub fn include_dirs(&self) -> impl Iterator<Item = PathBuf> {
        [self.include.clone(), self.include.join("../../llvm/include")].into_iter().filter(|folder| folder.is_dir())
    }
}

/// The places where a project's compile commands may be.
pub(crate) fn compile_command_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    [root.to_owned()].into_iter().chain(subfolders(root, "build")).map(|folder| folder.join(COMPILE_COMMANDS))
}

/// The include folders that the first of `files` names, those that most commands use first.
pub(crate) fn build_includes(files: &[PathBuf]) -> Vec<PathBuf> {
    let text = files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let lists = text.lines().filter_map(|line| line.trim().strip_prefix("includes:"));
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    for folder in lists.flat_map(|list| list.trim().trim_matches('"').split(';')).filter(|folder| !folder.is_empty()) {
        *counts.entry(folder).or_default() += 1;
    }
    let mut folders: Vec<_> = counts.into_iter().collect();
    folders.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    folders.into_iter().map(|(folder, _)| folder.into()).collect()
}

fn subfolders(parent: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    found.sort();
    found
}

/// An installation states its version in a header, and a checkout in CMake.
fn version(include: &Path) -> Option<(u32, u32)> {
    let places = ["llvm/Config/llvm-config.h", "../../cmake/Modules/LLVMVersion.cmake", "../../llvm/CMakeLists.txt"];
    places.iter().find_map(|place| {
        let text = fs::read_to_string(include.join(place)).ok()?;
        let number = |name: &str| {
            text.split(name)
                .skip(1)
                .find_map(|rest| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
        };
        Some((number("LLVM_VERSION_MAJOR")?, number("LLVM_VERSION_MINOR")?))
    })
}
