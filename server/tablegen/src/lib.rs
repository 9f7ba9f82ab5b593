//! Evaluates TableGen files to records. It knows nothing of MLIR.

mod ast;
mod evaluate;
mod lex;
mod parse;
mod records;

use std::{
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use records::{Dag, Def, Position, Record, RecordId, Records, Value};

/// How deeply expressions, classes and statements may nest. Call [`evaluate`] with a stack of 64 MB or more.
pub const MAX_DEPTH: usize = 2000;
/// How many expressions one evaluation may compute, counting each element that it copies.
pub const MAX_STEPS: u64 = 200_000_000;

/// Where included files are looked for, and how they are read.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// Searched in order, after the folder of the including file.
    pub include_dirs: &'a [PathBuf],
    pub read: &'a (dyn Fn(&Path) -> io::Result<String> + Sync),
}

/// The outcome of evaluating one file.
pub struct Evaluation {
    pub records: Result<Records, Error>,
    /// The files that were read, the root first.
    pub files: Vec<Arc<Path>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub position: Position,
    /// The outermost `def` or `defm` that was being made, if the position is in a class that it uses.
    pub within: Option<Position>,
    /// The name of the included file that was not found, if that is the cause.
    pub missing_include: Option<String>,
}

/// Evaluates `root` and all that it includes. It stops at the first error.
pub fn evaluate(root: &Path, sources: Sources<'_>) -> Evaluation {
    let mut files = Vec::new();
    let program = lex::tokens(root, sources, &mut files).and_then(|tokens| parse::program(&tokens));
    let records = program.and_then(|program| evaluate::run(&program, &files)).map_err(|fault| Error {
        message: fault.message,
        position: fault.at.position(&files),
        within: fault.within.filter(|&within| within != fault.at).map(|within| within.position(&files)),
        missing_include: fault.missing_include,
    });
    Evaluation { records, files }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.position, self.message)?;
        self.within.iter().try_for_each(|within| write!(f, " (while defining {within})"))
    }
}

impl std::error::Error for Error {}
