//! What `fix` and `fmt` share: they change files in place, or show what they would change.

use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, bail};
use ide::{Document, TextEdit};

use crate::{
    COULD_NOT_RUN, FOUND,
    definitions::Definitions,
    input::{self, Input},
    report,
};

/// What to do with a file that would change.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Write,
    /// Print a unified diff, and fail.
    Diff,
}

/// Applies `edit` until it finds nothing more, at most `rounds` times. Standard input goes to standard output.
pub fn run(
    definitions: &Definitions,
    inputs: &[Input],
    mode: Mode,
    rounds: usize,
    edit: fn(&Document) -> Vec<TextEdit>,
) -> Result<u8> {
    let mut status = 0;
    for outcome in input::for_each(inputs, |input| rewrite(definitions, input, mode, rounds, edit)) {
        match outcome {
            Ok(output) => {
                std::io::stdout().write_all(output.as_bytes())?;
                status = status.max(FOUND * u8::from(mode == Mode::Diff && !output.is_empty()));
            }
            Err(error) => {
                report::failure(&error);
                status = COULD_NOT_RUN;
            }
        }
    }
    Ok(status)
}

/// What is to be printed for one input.
fn rewrite(
    definitions: &Definitions,
    input: &Input,
    mode: Mode,
    rounds: usize,
    edit: fn(&Document) -> Vec<TextEdit>,
) -> Result<String> {
    let (name, old) = (input.name(), input.read()?);
    let mut document = definitions.read(&*definitions.project(input)?, |registry| {
        let document = Document::new(&old, registry);
        let dialects = document.dialects();
        (document, dialects)
    });
    let (mut new, errors) = (old.clone(), document.errors().len());
    for _ in 0..rounds {
        let edits = edit(&document);
        if edits.is_empty() {
            break;
        }
        new = TextEdit::apply_all(&new, &edits);
        document = Document::new(&new, document.registry());
        if document.errors().len() > errors {
            bail!(
                "{name} was left as it is, since the change would have added an error; this is a bug in mlir-analyzer"
            );
        }
    }
    match (mode, input) {
        (Mode::Write, Input::Stdin) => Ok(new),
        _ if new == old => Ok(String::new()),
        (Mode::Diff, _) => {
            Ok(similar::TextDiff::from_lines(&old, &new).unified_diff().header(&name, &name).to_string())
        }
        (Mode::Write, Input::File(path)) => {
            replace(path, &new).with_context(|| format!("cannot write {name}"))?;
            Ok(String::new())
        }
    }
}

/// Writes beside the file and renames, so that a failure leaves it whole. A symbolic link stays one.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        bail!("it is read-only");
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
