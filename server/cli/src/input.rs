//! Finds and reads the files that a command works on.

use std::{
    fs::File,
    io::{self, Read},
    ops::{Deref, Range},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use asm::MAX_UNIT_SIZE;
use indicatif::ProgressBar;
use memmap2::Mmap;
use rayon::prelude::*;

/// A file, or standard input.
pub enum Input {
    Stdin,
    File(PathBuf),
}

pub enum Text {
    Read(String),
    /// Checked to be UTF-8.
    Mapped(Mmap),
}

/// The sizes of the files that are worth mapping.
const MAPPED_BYTES: Range<usize> = 1 << 18..MAX_UNIT_SIZE;

/// The first bytes of MLIR's binary format.
const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

/// With fewer files than this, a run is too short for a progress bar.
const MANY_FILES: usize = 200;

impl Input {
    /// `-` and no path at all mean standard input.
    pub fn of(path: Option<&Path>) -> Input {
        path.filter(|path| path.as_os_str() != "-").map_or(Input::Stdin, |path| Input::File(path.into()))
    }

    /// The files named, and the `.mlir` files in the folders named that git does not ignore, in a fixed order.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for path in paths {
            if !path.is_dir() {
                inputs.push(Input::of(Some(path)));
                continue;
            }
            for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
                let path = entry?.into_path();
                if path.extension().is_some_and(|extension| extension == "mlir") && !path.is_dir() {
                    inputs.push(Input::File(path));
                }
            }
        }
        inputs.extend(paths.is_empty().then_some(Input::Stdin));
        Ok(inputs)
    }

    pub fn name(&self) -> String {
        match self {
            Input::Stdin => "<stdin>".to_owned(),
            Input::File(path) => path.display().to_string(),
        }
    }

    /// As [`Input::read`], but a long file is mapped and not copied, so the command must not write to it meanwhile.
    pub fn view(&self) -> Result<Text> {
        let file = if let Input::File(path) = self { File::open(path).ok() } else { None };
        let is_long = |file: &File| file.metadata().is_ok_and(|it| MAPPED_BYTES.contains(&(it.len() as usize)));
        // SAFETY: This holds unless another program changes the file during the run, as for other compilers.
        match file.filter(is_long).and_then(|file| unsafe { Mmap::map(&file) }.ok()) {
            Some(mapped) if str::from_utf8(&mapped).is_ok() => Ok(Text::Mapped(mapped)),
            _ => self.read().map(Text::Read),
        }
    }

    pub fn read(&self) -> Result<String> {
        let bytes = match self {
            Input::File(path) => {
                File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len() as usize))
            }
            Input::Stdin => read_within_limit(io::stdin(), 0),
        };
        let bytes = bytes.with_context(|| format!("cannot read {}", self.name()))?;
        if bytes.starts_with(BYTECODE_MAGIC) {
            bail!("{} is MLIR bytecode; only text is read, so convert it with mlir-opt first", self.name());
        }
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            anyhow!("{} is not UTF-8: line {line} has an invalid byte; save it as UTF-8", self.name())
        })
    }
}

/// A pipe does not know its length, so `known_length` may fall short.
fn read_within_limit(source: impl Read, known_length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if known_length <= MAX_UNIT_SIZE {
        bytes.try_reserve_exact(known_length)?;
        source.take(MAX_UNIT_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    }
    if known_length.max(bytes.len()) > MAX_UNIT_SIZE {
        return Err(io::Error::other(format!("it is longer than the limit of {MAX_UNIT_SIZE} bytes")));
    }
    Ok(bytes)
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Text::Read(text) => text,
            // SAFETY: `Input::view` has checked it.
            Text::Mapped(bytes) => unsafe { str::from_utf8_unchecked(bytes) },
        }
    }
}

/// Works on all inputs in parallel, and returns the results in their order. A bug costs only the input that met it.
pub fn for_each<T: Send>(inputs: &[Input], work: impl Fn(&Input) -> Result<T> + Sync) -> Vec<Result<T>> {
    let work = |input: &Input| {
        ide::catch(|| work(input)).unwrap_or_else(|_| Err(anyhow!("mlir-analyzer met a bug in {}", input.name())))
    };
    if let [only] = inputs {
        return vec![work(only)];
    }
    let progress =
        if inputs.len() < MANY_FILES { ProgressBar::hidden() } else { ProgressBar::new(inputs.len() as u64) };
    let results = inputs.par_iter().map(&work).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}
