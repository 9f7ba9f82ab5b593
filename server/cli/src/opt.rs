//! `opt`: reads, verifies, transforms and prints, spelled like `mlir-opt`.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    ops::Range,
    path::PathBuf,
};

use anyhow::{Context, Result, bail};
use asm::{Environment, ModuleText, PrintOptions};
use clap::CommandFactory;
use ide::{Analysis, Diagnostic, Severity};
use rewrite::{Pass, Pipeline};

use crate::{
    definitions::{Definitions, Flags},
    input::Input,
    report::{self, Format},
};

#[derive(clap::Args)]
#[command(after_help = passes_help())]
pub struct Arguments {
    /// The file to read; none or `-` reads standard input
    input: Option<PathBuf>,
    /// Write to this file, not to standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Run a pipeline, such as `builtin.module(func.func(cse,canonicalize))`
    #[arg(long, short, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Treat each `// -----` section as a file of its own
    #[arg(long, overrides_with = "split_input_file")]
    split_input_file: bool,
    /// Succeed if the errors are those that `expected-error` comments announce
    #[arg(long, overrides_with = "verify_diagnostics")]
    verify_diagnostics: bool,
    /// Accept ops, types and attributes of dialects that have no definitions
    #[arg(long, overrides_with = "allow_unregistered_dialect")]
    allow_unregistered_dialect: bool,
    /// Print ops in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print without aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    #[command(flatten)]
    flags: Flags,
}

/// Separates the flags that name passes from the rest, and gives a long flag with one dash its second.
pub fn take_pass_flags(arguments: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    if arguments.get(1).is_none_or(|command| command != "opt") {
        return (arguments, Vec::new());
    }
    let command = crate::Arguments::command();
    let own = command.find_subcommand("opt").into_iter().flat_map(|opt| opt.get_arguments());
    let own: Vec<_> = own.filter_map(|argument| argument.get_long()).chain(["help"]).collect();
    let (mut kept, mut passes) = (Vec::new(), Vec::new());
    // Passes are named in lower case, which tells `-inline` from `-Iinclude`.
    let is_pass = |name: &str| name.len() > 1 && name.starts_with(|first: char| first.is_ascii_lowercase());
    let mut arguments = arguments.into_iter().peekable();
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        let flag = argument.to_str().and_then(|text| text.strip_prefix("--").or(text.strip_prefix('-')));
        match flag.map(|flag| (flag, flag.split('=').next().unwrap_or(flag))) {
            Some((flag, name)) if own.contains(&name) => kept.push(format!("--{flag}").into()),
            Some((flag, name)) if is_pass(name) => passes.push(flag.to_owned()),
            _ => kept.push(argument),
        }
    }
    kept.extend(arguments);
    (kept, passes)
}

pub fn run(arguments: &Arguments, passes: &[String]) -> Result<u8> {
    let pipeline = pipeline(arguments, passes)?;
    let input = Input::of(arguments.input.as_deref());
    let (name, text) = (input.name(), input.view()?);
    let sections =
        if arguments.split_input_file { syntax::units(&text) } else { std::iter::once(0..text.len()).collect() };
    let definitions = Definitions::new(&arguments.flags)?;
    let project = definitions.project(&input)?;
    let (mut outputs, mut complaints) = (Vec::new(), Vec::new());
    for section in sections {
        let job = Section {
            arguments,
            definitions: &definitions,
            project: &project,
            name: &name,
            text: &text,
            span: section,
        };
        outputs.push(job.run(&pipeline, &mut complaints)?);
    }
    anstream::stderr()
        .write_all(report::render(Format::Full, &name, &text, &ide::cut(complaints.clone())).as_bytes())?;
    // The output may replace the input.
    drop(text);
    let failed = complaints.iter().any(|complaint| complaint.severity == Severity::Error);
    match arguments.output.as_ref().filter(|path| path.as_os_str() != "-") {
        None => write_sections(arguments, &outputs, &mut io::stdout().lock())?,
        Some(_) if failed => {}
        Some(path) => File::create(path)
            .and_then(|mut file| write_sections(arguments, &outputs, &mut file))
            .with_context(|| format!("cannot write {}", path.display()))?,
    }
    Ok(crate::status(failed))
}

/// A section that had an error is left empty.
fn write_sections(arguments: &Arguments, sections: &[Option<ModuleText>], out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    // As with mlir-opt, a blank line follows, except in local scope.
    let end = if arguments.mlir_print_local_scope { "" } else { "\n" };
    for (index, section) in sections.iter().enumerate() {
        if index > 0 {
            writeln!(out, "// -----")?;
        }
        if let Some(text) = section {
            write!(out, "{text}{end}")?;
        }
    }
    out.flush()
}

fn pipeline(arguments: &Arguments, passes: &[String]) -> Result<Pipeline> {
    if let Some(text) = &arguments.pass_pipeline {
        if let Some(pass) = passes.first() {
            bail!("'--pass-pipeline' option can't be used with individual pass options such as '--{pass}'");
        }
        return Pipeline::parse(text).map_err(anyhow::Error::msg);
    }
    let mut pipeline = Pipeline::default();
    for flag in passes {
        let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
        pipeline.push(name, options).map_err(anyhow::Error::msg)?;
    }
    Ok(pipeline)
}

/// A part of the input that is read on its own.
struct Section<'a> {
    arguments: &'a Arguments,
    definitions: &'a Definitions,
    project: &'a projects::Project,
    name: &'a str,
    text: &'a str,
    span: Range<usize>,
}

impl Section<'_> {
    /// The printed result, unless the section has an error.
    fn run(&self, pipeline: &Pipeline, complaints: &mut Vec<Diagnostic>) -> Result<Option<ModuleText>> {
        let Section { arguments, text, span, .. } = self;
        let read = |registry, allow_unregistered| {
            Analysis::read(&text[span.clone()], Environment::new(registry, allow_unregistered))
        };
        let (analysis, lines) = self.definitions.read(self.project, |registry| {
            let (analysis, lines) =
                ide::with_lines(&text[span.clone()], || read(registry, arguments.allow_unregistered_dialect));
            // Only a lenient reading tells which dialects the refused ops and types are of.
            let may_have_refused = !arguments.allow_unregistered_dialect && analysis.may_have_errors();
            let lenient = may_have_refused.then(|| read(registry, true));
            let dialects = lenient.as_ref().unwrap_or(&analysis).view(0, lines).dialects();
            ((analysis, lines), dialects)
        });
        let unit = analysis.view(span.start, lines);
        let errors = unit.errors();
        let is_valid = errors.is_empty();
        complaints.extend(if arguments.verify_diagnostics { ide::verify_expectations(unit, errors) } else { errors });
        if !is_valid {
            return Ok(None);
        }
        let mut program = analysis.into_program();
        if arguments.mlir_print_debuginfo {
            program.locate_in_file(self.name, text, span.start);
        }
        let mut module = program.into_module();
        pipeline.run(&mut module, &mut ide::verify_after_pass).map_err(anyhow::Error::msg)?;
        let options = PrintOptions {
            generic: arguments.mlir_print_op_generic,
            local_scope: arguments.mlir_print_local_scope,
            debug_info: arguments.mlir_print_debuginfo,
        };
        let printed = asm::print_module(&module, &options).map_err(|failure| anyhow::anyhow!("{}", failure.message))?;
        if span.end == text.len() {
            // Freeing a huge module takes long, and the process is about to end.
            std::mem::forget(module);
        }
        Ok(Some(printed))
    }
}

fn passes_help() -> String {
    let passes = Pass::all().iter().map(|pass| format!("\n      --{:32} {}", pass.name, pass.summary));
    format!("Passes, run in the order given, with options as in --name='a=1 b':{}", passes.collect::<String>())
}
