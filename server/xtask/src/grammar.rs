//! Generates what follows from the grammar: its parser, and its queries under Helix's capture names.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::shell::{root, run};

/// Neovim's capture names that Helix spells differently.
const HELIX_CAPTURES: &[(&str, &str)] = &[
    ("@boolean", "@constant.builtin.boolean"),
    ("@number", "@constant.numeric"),
    ("@property", "@variable.other.member"),
    ("@indent.begin", "@indent"),
    ("@indent.branch", "@outdent"),
    ("@local.definition.var", "@local.definition.variable"),
    ("@local.definition.parameter", "@local.definition.variable.parameter"),
    (".inner", ".inside"),
    (".outer", ".around"),
];

pub fn generate() -> Result<()> {
    let grammar = root().join("grammar");
    run(Command::new("tree-sitter").args(["generate", "--abi", "15"]).current_dir(&grammar))?;
    let helix = root().join("editors/helix/queries");
    fs::create_dir_all(&helix)?;
    for name in ["highlights.scm", "indents.scm", "locals.scm", "textobjects.scm"] {
        let source = fs::read_to_string(grammar.join("queries").join(name))?;
        let patterns = source.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        let query: String = patterns.flat_map(|line| [line, "\n"]).collect();
        let query = HELIX_CAPTURES.iter().fold(query, |query, (neovim, helix)| query.replace(neovim, helix));
        let notice = format!("; Generated from grammar/queries/{name} by `cargo xtask grammar`.");
        fs::write(helix.join(name), format!("{notice}\n{query}"))?;
    }
    Ok(())
}
