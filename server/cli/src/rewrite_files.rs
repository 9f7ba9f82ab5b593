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

const CONTEXT_LINES: usize = 3;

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
                if mode == Mode::Diff && !output.is_empty() {
                    status = status.max(FOUND);
                }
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
        (Mode::Diff, _) => Ok(format!("--- {name}\n+++ {name}\n{}", ide::unified_diff(&old, &new, CONTEXT_LINES))),
        (Mode::Write, Input::File(path)) => {
            replace(path, &old, &new).with_context(|| format!("cannot write {name}"))?;
            Ok(String::new())
        }
    }
}

/// Writes beside the file and renames, so that a failure leaves it whole. A symbolic link stays one.
fn replace(path: &Path, old: &str, new: &str) -> Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        bail!("it is not a regular file");
    }
    if metadata.permissions().readonly() {
        bail!("it is read-only");
    }
    // A rename asks only for the right to change the folder.
    fs::File::options().write(true).open(&path)?;
    let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.as_file().write_all(new.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member may give it to a group.
        _ = fchown(&file, Some(metadata.uid()), None);
        _ = fchown(&file, None, Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    // A file that is named twice, perhaps through a link, may have its new text already.
    if ![old, new].map(str::as_bytes).contains(&fs::read(&path)?.as_slice()) {
        bail!("it was changed meanwhile");
    }
    file.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_that_changed_meanwhile_is_not_replaced() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "newer").unwrap();
        let error = super::replace(file.path(), "old", "new").unwrap_err();
        assert_eq!(error.to_string(), "it was changed meanwhile");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "newer");
    }
}
