//! Generators, benchmarks and comparisons with MLIR.

mod bench;
mod conform;
mod definitions;
mod dialects_page;
mod dist;
mod editors;
mod grammar;
mod shell;
mod survey;
mod tblgen_json;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Time every request and subcommand at two sizes, beside MLIR's own tools
    Bench(bench::Options),
    /// Compare our verdicts on a folder of .mlir files with mlir-opt's
    Conform(conform::Options),
    /// Lower LLVM's installed .td files into the built-in table
    Definitions(definitions::Options),
    /// Generate docs/dialects.md
    Dialects,
    /// Test the editor packages in the real editors
    Editors {
        #[command(flatten)]
        server: editors::Server,
        editors: Vec<editors::Editor>,
    },
    /// Generate the parser and Helix's queries from the grammar
    Grammar,
    /// Take the pictures in docs/images
    Screenshots(editors::Server),
    /// Check the grammar and the editor features against the reader, on a folder of MLIR
    Survey { folder: std::path::PathBuf },
    /// Compare our evaluation of MLIR's .td files with llvm-tblgen's
    Tablegen(definitions::Options),
    /// Build the release archive and the VS Code extension for this platform
    Dist(editors::Server),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Conform(options) => conform::run(&options),
        Task::Definitions(options) => definitions::run(&options),
        Task::Dialects => dialects_page::write(),
        Task::Editors { server, editors } => editors::test(&server, &editors),
        Task::Grammar => grammar::generate(),
        Task::Screenshots(server) => editors::screenshots(&server),
        Task::Survey { folder } => survey::run(&folder),
        Task::Tablegen(options) => tblgen_json::run(&options),
        Task::Dist(server) => dist::build(&server),
    }
}
