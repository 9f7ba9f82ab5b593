//! `check`: the server's errors and warnings, for files.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use ide::{Severity, Unit};

use crate::{
    COULD_NOT_RUN,
    definitions::{Definitions, Flags},
    input::{self, Input},
    report::{self, Format},
};

#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if it found an error, and with 2 if it could not read an input.")]
pub struct Arguments {
    /// Files, and folders to search for .mlir files; none or `-` reads standard input
    paths: Vec<PathBuf>,
    /// How to write diagnostics
    #[arg(long, value_enum, default_value = "full")]
    format: Format,
    #[command(flatten)]
    flags: Flags,
}

struct Checked {
    report: String,
    errors: usize,
    warnings: usize,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let (inputs, definitions) = (Input::find(&arguments.paths)?, Definitions::new(&arguments.flags)?);
    let (mut files, mut errors, mut warnings) = (0, 0, 0);
    for outcome in input::for_each(&inputs, |input| check(&definitions, input, arguments.format, inputs.len() == 1)) {
        match outcome {
            Ok(checked) => {
                anstream::stdout().write_all(checked.report.as_bytes())?;
                (files, errors, warnings) = (files + 1, errors + checked.errors, warnings + checked.warnings);
            }
            Err(error) => report::failure(&error),
        }
    }
    if arguments.format == Format::Full {
        let [errors, warnings, files] = [(errors, "error"), (warnings, "warning"), (files, "file")].map(counted);
        writeln!(std::io::stderr(), "{errors} and {warnings} in {files}")?;
    }
    Ok(if files < inputs.len() { COULD_NOT_RUN } else { crate::status(errors > 0) })
}

fn check(definitions: &Definitions, input: &Input, format: Format, is_only_input: bool) -> Result<Checked> {
    let (text, project) = (input.view()?, definitions.project(input)?);
    let levels = project.levels();
    let raises_hints = levels.raises_hints();
    let diagnose = |unit: Unit<'_>| {
        let (warnings, dialects) = rayon::join(|| unit.warnings(), || unit.dialects());
        let hints = if raises_hints { unit.hints() } else { Vec::new() };
        ([unit.shown_errors(), warnings, hints].concat(), dialects)
    };
    let diagnostics = definitions.read(&project, |registry| {
        let (diagnostics, dialects): (Vec<_>, Vec<_>) =
            ide::map_units(&text, registry, is_only_input, diagnose).into_iter().unzip();
        (diagnostics.concat(), dialects.into_iter().flatten().collect())
    });
    let mut diagnostics = levels.apply([diagnostics, ide::filecheck_warnings(&text)].concat());
    diagnostics.retain(|diagnostic| diagnostic.severity <= Severity::Warning);
    diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let warnings = diagnostics.len() - errors;
    Ok(Checked { report: report::render(format, &input.name(), &text, &ide::cut(diagnostics)), errors, warnings })
}

fn counted((count, noun): (usize, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
