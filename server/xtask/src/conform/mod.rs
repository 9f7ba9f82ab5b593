//! Compares our verdict on MLIR text with `mlir-opt`'s, and lists the disagreements by kind.

mod mutate;

use std::{
    collections::BTreeMap,
    fs,
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::{editors::Server, shell};

const MARKER: &str = "// -----";
/// How many texts one run of a tool is given.
const BATCH: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of .mlir files
    folder: PathBuf,
    /// Compare on small changes to the valid texts, instead of on the texts themselves
    #[arg(long)]
    mutate: bool,
    /// How many changed texts to make
    #[arg(long, default_value_t = 2000)]
    count: usize,
    /// Decides the changes; random by default
    #[arg(long)]
    seed: Option<u64>,
    /// Fail unless at least this percentage of verdicts agree
    #[arg(long, default_value_t = 0.0)]
    goal: f64,
    /// Write the shortest text of each kind of disagreement into this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    #[arg(long, default_value = "mlir-opt-22")]
    mlir_opt: PathBuf,
    #[command(flatten)]
    server: Server,
}

/// A program that is spelled like `mlir-opt`.
struct Tool {
    program: PathBuf,
    arguments: &'static [&'static str],
}

pub fn run(options: &Options) -> Result<()> {
    let reference = Tool { program: options.mlir_opt.clone(), arguments: &[] };

    let ours = Tool { program: options.server.executable()?, arguments: &["opt", "--no-overlay"] };
    let mut texts = Vec::new();
    read_texts(&options.folder, &mut texts)?;
    if options.mutate {
        let verdicts = reference.verdicts(&texts)?;
        let valid: Vec<_> =
            texts.iter().zip(verdicts).filter_map(|(text, is_valid)| is_valid.then_some(text.as_str())).collect();
        let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
        println!("seed {seed}");
        texts = mutate::mutants(&valid, options.count, seed);
    }
    ensure!(!texts.is_empty(), "{} has no text to compare on", options.folder.display());

    let (expected, found) = (reference.verdicts(&texts)?, ours.verdicts(&texts)?);
    let mut kinds = BTreeMap::<String, Vec<&str>>::new();
    for (index, text) in texts.iter().enumerate().filter(|&(index, _)| expected[index] != found[index]) {
        let (label, objector) = if expected[index] { ("false error", &ours) } else { ("missed", &reference) };
        kinds.entry(format!("{label}: {}", objector.objection(text)?)).or_default().push(text);
    }
    report(&kinds, options.keep.as_deref())?;
    let agreed = texts.len() - kinds.values().map(Vec::len).sum::<usize>();
    let (share, valid) =
        (100.0 * agreed as f64 / texts.len() as f64, expected.iter().filter(|&&is_valid| is_valid).count());
    println!("{agreed} of {} verdicts agree ({share:.2}%); mlir-opt accepts {valid}", texts.len());
    ensure!(share >= options.goal, "the goal is {}%", options.goal);
    Ok(())
}

/// The sections of all files, without their comments.
fn read_texts(folder: &Path, texts: &mut Vec<String>) -> Result<()> {
    for path in shell::files(folder, "mlir")? {
        let file = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let strip = |section: &str| {
            section
                .lines()
                .map(code_of)
                .filter(|code| !code.is_empty())
                .flat_map(|code| [code, "\n"])
                .collect::<String>()
        };
        texts.extend(
            file.split(MARKER).map(|section| strip(section.trim_start_matches('-'))).filter(|text| !text.is_empty()),
        );
    }
    Ok(())
}

fn code_of(line: &str) -> &str {
    let is_outside_strings = |&at: &usize| line[..at].matches('"').count().is_multiple_of(2);
    line[..line.match_indices("//").map(|(at, _)| at).find(is_outside_strings).unwrap_or(line.len())].trim_end()
}

fn report(kinds: &BTreeMap<String, Vec<&str>>, keep: Option<&Path>) -> Result<()> {
    let mut kinds: Vec<_> = kinds.iter().collect();
    kinds.sort_by_key(|(kind, texts)| (kind.starts_with("missed"), std::cmp::Reverse(texts.len())));
    for (number, (kind, texts)) in kinds.into_iter().enumerate() {
        println!("{number:>3}. {:>4} x {kind}", texts.len());
        if let Some((folder, shortest)) = keep.zip(texts.iter().min_by_key(|text| text.len())) {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("{number}.mlir")), shortest)?;
        }
    }
    Ok(())
}

impl Tool {
    /// Whether each text is valid.
    fn verdicts(&self, texts: &[String]) -> Result<Vec<bool>> {
        Ok(texts.par_chunks(BATCH).map(|batch| self.batch_verdicts(batch)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A valid section prints something. A crash counts as invalid, and is found by halving the batch.
    fn batch_verdicts(&self, texts: &[String]) -> Result<Vec<bool>> {
        let output = self.output(&texts.join(&format!("{MARKER}\n")))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let verdicts: Vec<_> = printed.split(MARKER).map(|section| !section.trim().is_empty()).collect();
        match texts {
            _ if matches!(output.status.code(), Some(0 | 1)) && verdicts.len() == texts.len() => Ok(verdicts),
            [_] => Ok(vec![output.status.success()]),
            _ => Ok(texts
                .chunks(texts.len().div_ceil(2))
                .map(|half| self.batch_verdicts(half))
                .collect::<Result<Vec<_>>>()?
                .concat()),
        }
    }

    /// The first error, without what varies among errors of one kind.
    fn objection(&self, text: &str) -> Result<String> {
        let output = self.output(text)?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let Some(message) = errors.lines().find_map(|line| Some(line.split_once("error")?.1.split_once(": ")?.1))
        else {
            return Ok("a crash".to_owned());
        };
        let is_op_name = |quoted: &str| quoted.contains('.') && !quoted.contains(['<', '!']);
        let pieces = message
            .split('\'')
            .enumerate()
            .map(|(index, piece)| if index % 2 == 0 || is_op_name(piece) { piece } else { "_" });
        Ok(pieces.flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).take(120).collect())
    }

    fn output(&self, text: &str) -> Result<Output> {
        let mut input = tempfile::tempfile()?;
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(&self.program);
        command.args(self.arguments).args([
            "--allow-unregistered-dialect",
            "--split-input-file",
            "--mlir-print-op-generic",
        ]);
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").stdin(input);
        command.output().with_context(|| format!("cannot run {}", self.program.display()))
    }
}
