//! Generates `docs/dialects.md` from the definitions and the hook tables.

use anyhow::Result;
use ods::{DialectDef, OpDef, Registry};

use crate::shell;

const INTRODUCTION: &str = "\
# Dialects

<!-- Written by `cargo xtask dialects`. -->

Every dialect of upstream MLIR 22.1 is built in. The operands, results, attributes, regions, traits and declared result
types of all its ops are verified from its definitions. The table counts what has to be written by hand.

- **Read**: ops whose custom syntax is understood. Any other op is read leniently, and is not verified.
- **Own rules**: of the ops whose definition leaves rules to code, those that have some here. The rules of the others
  are not checked, so a mistake that only they would find is accepted.
- **Folded**: ops that `--canonicalize` has a fold or a pattern for.

| Dialect | Types | Attributes | Ops | Read | Own rules | Folded |
|---|--:|--:|--:|--:|--:|--:|
";

const PATH: &str = "docs/dialects.md";

pub fn write() -> Result<()> {
    shell::update(&shell::root().join(PATH), &page(), false)
}

fn page() -> String {
    dialects::install();
    let rows: String = Registry::builtin().dialects().map(row).collect();
    let gaps: String = Registry::builtin().dialects().filter_map(gaps).collect();
    format!("{INTRODUCTION}{rows}\n## Ops whose own rules are not checked\n\n{gaps}")
}

fn row(dialect: &'static DialectDef) -> String {
    let count = |test: fn(&'static OpDef) -> bool| dialect.ops().filter(|&op| test(op)).count();
    format!(
        "| `{}` | {} | {} | {} | {} | {} of {} | {} |\n",
        dialect.name,
        dialect.type_defs().count(),
        dialect.attr_defs().count(),
        count(|_| true),
        count(asm::can_parse),
        count(|op| op.has_verifier && verify::has_own_checks(op)),
        count(|op| op.has_verifier),
        count(rewrite::has_rules),
    )
}

fn gaps(dialect: &'static DialectDef) -> Option<String> {
    let unchecked = dialect.ops().filter(|op| op.has_verifier && !verify::has_own_checks(op));
    let names: Vec<_> = unchecked.map(|op| format!("`{}`", &op.name[dialect.name.len() + 1..])).collect();
    (!names.is_empty()).then(|| format!("- **{}**: {}\n", dialect.name, names.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_page_is_up_to_date() {
        let committed = std::fs::read_to_string(shell::root().join(PATH)).unwrap();
        assert!(committed == page(), "{PATH} is stale: run `cargo xtask dialects`");
    }
}
