//! A language server, checker and optimizer for MLIR that needs no LLVM.

mod check;
mod definitions;
mod fix;
mod fmt;
mod input;
mod opt;
mod report;
mod rewrite_files;

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A language server, checker and optimizer for MLIR that needs no LLVM.
///
/// Without a command, it serves the Language Server Protocol on standard input and output.
#[derive(Parser)]
#[command(name = "mlir-analyzer", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the Language Server Protocol on standard input and output
    Lsp(Serve),
    /// Report every error and warning in files, folders or standard input
    Check(check::Arguments),
    /// Apply all folds and simplifications, and remove dead code
    Fix(fix::Arguments),
    /// Fix indentation and spacing, keeping every comment, name and line break
    Fmt(fmt::Arguments),
    /// Read, verify, transform and print MLIR, with the flags of mlir-opt
    Opt(opt::Arguments),
    /// List the dialects of a project, where each comes from, and why any failed to load
    Dialects(definitions::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct Serve {
    /// Accepted for the clients that pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

const EXAMPLES: &str = "\
Examples:
  mlir-analyzer check model.mlir tests/     Report every error
  mlir-analyzer fix --diff model.mlir       Show what folding would change
  mlir-analyzer opt --canonicalize f.mlir   Fold and print
  mlir-analyzer lsp                         Serve an editor";

/// The exit status of a command that ran and found something wrong.
const FOUND: u8 = 1;
/// The exit status of a command that could not run.
const COULD_NOT_RUN: u8 = 2;

/// The exit status of a command that ran.
fn status(has_found_something: bool) -> u8 {
    if has_found_something { FOUND } else { 0 }
}

fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(ide::STACK_SIZE).spawn(run);
    // A panic has printed its own message.
    let outcome = worker.map_err(anyhow::Error::from).and_then(|worker| worker.join().unwrap_or(Ok(COULD_NOT_RUN)));
    ExitCode::from(outcome.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            report::failure(&error);
        }
        COULD_NOT_RUN
    }))
}

fn run() -> anyhow::Result<u8> {
    ide::join_workers();
    // Reading the arguments and a client's first message takes about as long.
    rayon::spawn(ide::initialize);
    projects::document_builtin_ops();
    let (arguments, passes) = opt::take_pass_flags(std::env::args_os().collect());
    let command = Arguments::parse_from(arguments).command;
    if !matches!(command, None | Some(Command::Lsp(_))) {
        ide::initialize();
    }
    match command {
        None | Some(Command::Lsp(_)) => serve(),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Fix(arguments)) => fix::run(&arguments),
        Some(Command::Fmt(arguments)) => fmt::run(&arguments),
        Some(Command::Dialects(arguments)) => definitions::list(&arguments),
        Some(Command::Opt(arguments)) => opt::run(&arguments, &passes),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mlir-analyzer", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(0)
        }
    }
}

fn release_memory() {
    // SAFETY: Any thread may call this at any time.
    unsafe { libmimalloc_sys::mi_collect(true) }
}

/// Lets the pipe take a long message in few pieces, each of which costs a switch between processes.
fn widened(input: io::Stdin) -> io::Stdin {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&input, 1 << 20);
    input
}

fn serve() -> anyhow::Result<u8> {
    if io::stdin().is_terminal() {
        report::warning("waiting for an editor's messages; `mlir-analyzer --help` lists the commands for people");
    }
    Ok(match lsp::serve(widened(io::stdin()), io::stdout(), release_memory)? {
        lsp::Ending::Orderly => 0,
        lsp::Ending::Abrupt => FOUND,
    })
}
