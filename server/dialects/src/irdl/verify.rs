//! The rules of the `irdl` dialect.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    let rules = &mut Rules(hooks, "irdl");
    rules.ops("attribute dialect operation type", |op| {
        let name = op.symbol_name().known()?;
        identifier(op, name.strip_prefix(['!', '#']).unwrap_or(name), noun(op))
    });
    rules.ops("operands parameters regions results", list);
    rules.regions("operation", |op| {
        let lists = op.region(0).ops().filter(|&inner| is_op(inner, "irdl.operands irdl.results irdl.regions"));
        let regions_first = lists.sorted_by_key(|list| list.name() != "irdl.regions");
        for (first, second) in regions_first.tuple_combinations() {
            let shared = first.items("names").iter().find(|name| second.items("names").contains(name));
            if let Some(name) = shared.and_then(Attr::as_str) {
                fail!(op, "contains a value named '{name}' for both its {} and {}", noun(first), noun(second));
            }
        }
        Ok(())
    });
    rules.ops("attributes", |op| {
        let (names, values) = (op.items("attributeValueNames").len(), op.operands().len());
        ensure!(
            names == values,
            op,
            "the number of attribute names and their constraints must be the same but got {names} and {values} \
             respectively"
        );
        Ok(())
    });
    rules.require("base", "the base type or attribute should be specified by either a name or a reference", |op| {
        op.flag("base_name") != op.flag("base_ref")
    });
    rules.require("base", "the base type or attribute name should start with '!' or '#'", |op| {
        op.text("base_name").is_none_or(|name| name.starts_with(['!', '#']))
    });
    rules.symbols("base", |op| definition(op, "base_ref"));
    rules.symbols("parametric", |op| definition(op, "base_type"));
    rules.ops("region", |op| {
        let blocks = op.number("numberOfBlocks").unwrap_or(1);
        ensure!(blocks >= 1, op, "the number of blocks is expected to be >= 1 but got {blocks}");
        Ok(())
    });
}

fn noun(op: Op<'_>) -> &'static str {
    op.name().as_str().trim_start_matches("irdl.")
}

fn identifier(op: Op<'_>, name: &str, owner: &str) -> Checked {
    let site = || op.plain();
    ensure!(!name.is_empty(), site(), "name of {owner} is empty");
    ensure!(
        !name.starts_with('_') && !name.contains("__"),
        site(),
        "name of {owner} should not contain leading or double underscores"
    );
    match name.chars().find(|&letter| !letter.is_ascii_lowercase() && !letter.is_ascii_digit() && letter != '_') {
        Some('A'..='Z') => fail!(site(), "name of {owner} should not contain uppercase letters"),
        Some(_) => fail!(site(), "name of {owner} must contain only lowercase letters, digits and underscores"),
        None => Ok(()),
    }
}

fn list(op: Op<'_>) -> Checked {
    let (plural, names, count) = (noun(op), op.items("names"), op.operands().len());
    let noun = plural.trim_end_matches('s');
    ensure!(
        count == names.len(),
        op,
        "the number of {plural} and their names must be the same, but got {count} and {} respectively",
        names.len()
    );
    let mut seen = rustc_hash::FxHashMap::default();
    for (index, name) in names.iter().filter_map(Attr::as_str).enumerate() {
        identifier(op, name, &format!("{noun} #{index}"))?;
        if let Some(first) = seen.insert(name, index) {
            fail!(op, "name of {noun} #{index} is a duplicate of the name of {noun} #{first}");
        }
    }
    let kinds = items_in(op.attr("variadicity").and_then(Attr::as_dialect).known()?, "value").len();
    ensure!(
        count == kinds,
        op,
        "the number of {plural} and their variadicities must be the same, but got {count} and {kinds} respectively"
    );
    Ok(())
}

/// A reference is looked up from beside the dialect.
fn definition(op: Op<'_>, attribute: &str) -> Checked {
    let reference = op.attr(attribute).known()?;
    let outside = op.ancestors().find(|outer| outer.name() == "irdl.dialect").and_then(Op::parent).known()?;
    let Some(found) = symbol(outside, reference)? else {
        fail!(op.coded(Code::UndefinedSymbol), "symbol '{reference}' not found")
    };
    ensure!(
        is_op(found, "irdl.type irdl.attribute"),
        op,
        "symbol '{reference}' does not refer to a type or attribute definition (refers to '{}')",
        found.name()
    );
    Ok(())
}
