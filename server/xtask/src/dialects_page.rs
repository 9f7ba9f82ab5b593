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

const AGREEMENT: &str = "\
## Agreement with mlir-opt

`cargo xtask conform DIR` compares our verdict on each text in a folder with that of `mlir-opt-22`. With `--mutate` it
compares on small changes to the valid texts. On 20,000 mutants of LLVM 21's tests of the common dialects, 19,982 verdicts
agree (99.91%): `cargo xtask conform DIR --mutate --count 20000 --seed 916374201`, against `mlir-opt` 22.1.8.

These differences are known:

| Text | `mlir-opt` | Here |
|---|---|---|
| An unknown op where a trait is needed, such as around `affine.load` or `spirv.Return` | Takes it to have no traits | Accepted, since it may have them |
| A custom op that `transform`, `amdgpu` or `nvgpu` does not define | An error | Accepted where unknown dialects are, since other projects add ops to these |
| `gpu.launch` with other than three block or thread names | Reads it unchecked | An error |
| A rule that spans the bodies of functions or the definitions of aliases: the tag of `llvm.blockaddress`, one `distinct` id with two values | An error | Accepted |
| An attribute in `{…}` that fails its constraint | An error at the dictionary, starting `custom op` | The verifier's error, on the op's line |

";

const PATH: &str = "docs/dialects.md";

pub fn write() -> Result<()> {
    shell::update(&shell::root().join(PATH), &page(), false)
}

fn page() -> String {
    dialects::install();
    let rows: String = Registry::builtin().dialects().map(row).collect();
    let gaps: String = Registry::builtin().dialects().filter_map(gaps).collect();
    format!("{INTRODUCTION}{rows}\n{AGREEMENT}## Ops whose own rules are not checked\n\n{gaps}")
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
