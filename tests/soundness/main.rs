//! Checks that rewrites keep a program's meaning, and that their edits give the rewritten IR. Needs no LLVM.

mod edits;
mod interpreter;
#[path = "../programs/mod.rs"]
pub mod programs;
mod refinement;
mod semantics;

use ir::Module;

fn print(module: &Module) -> String {
    let options = asm::PrintOptions { generic: true, local_scope: true, debug_info: false };
    asm::print_module(module, &options).unwrap_or_else(|failure| panic!("{}", failure.message)).to_string()
}
