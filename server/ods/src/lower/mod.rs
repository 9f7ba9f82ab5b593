//! Turns TableGen records into definitions.

mod cpp;
mod hand_written;
mod literal;
mod names;
mod op;
mod parametric;
mod predicate;
mod traits;

use std::collections::BTreeMap;

use names::Names;
use tablegen::{Def, Records};

use crate::{DialectDef, Docs, Syntax};

/// The dialects that some TableGen files define, sorted by name. The files may overlap, and refer to each other's classes.
pub fn lower(files: &[&Records]) -> Vec<DialectDef> {
    let names = Names::collect(files);
    let derived_from = |class| files.iter().flat_map(move |records| records.derived_from(class));
    let mut dialects = BTreeMap::new();
    for def in derived_from("Dialect") {
        dialects.entry(def.string("name")).or_insert_with(|| empty_dialect(def));
    }
    for def in derived_from("Op") {
        let name = op::full_name(def);
        if let Some(dialect) = dialects.get_mut(dialect_name(def)).filter(|dialect| !dialect.ops.contains(&name)) {
            let op = op::lower(Context { names: &names, dialect: dialect_name(def) }, def);
            dialect.ops.add(&name, op);
        }
    }
    for def in derived_from("AttrOrTypeDef").filter(|&def| dialect_name(def) != "builtin") {
        let Some(dialect) = dialects.get_mut(dialect_name(def)) else { continue };
        let catalog = if def.is("TypeDef") { &mut dialect.types } else { &mut dialect.attrs };
        let mnemonic = parametric::mnemonic(def);
        if !catalog.contains(mnemonic) {
            catalog.add(mnemonic, parametric::lower(Context { names: &names, dialect: dialect_name(def) }, def));
        }
    }
    for dialect in dialects.values_mut() {
        hand_written::add_to(dialect);
        for def in names.enums_within(&dialect.namespace) {
            dialect.enums.add(&def.name, def.clone());
        }
    }
    dialects.into_values().collect()
}

/// Where a record is being lowered.
#[derive(Clone, Copy)]
struct Context<'a> {
    names: &'a Names,
    dialect: &'a str,
}

fn empty_dialect(def: Def<'_>) -> DialectDef {
    DialectDef {
        name: def.string("name").to_owned(),
        namespace: names::relative(def.string("cppNamespace")).to_owned(),
        docs: docs(def),
        ..DialectDef::default()
    }
}

/// The dialect of an op, type or attribute.
fn dialect_name(def: Def<'_>) -> &str {
    def.def("opDialect").or_else(|| def.def("dialect")).map_or("", |dialect| dialect.string("name"))
}

fn docs(def: Def<'_>) -> Docs {
    Docs {
        summary: def.string("summary").trim().to_owned(),
        description: def.string("description").to_owned(),
        position: def.record().position.clone(),
    }
}

fn syntax(def: Def<'_>) -> Syntax {
    match def.field("assemblyFormat").as_str() {
        Some(format) => Syntax::Format(collapse_spaces(format)),
        None if def.bit("hasCustomAssemblyFormat") => Syntax::HandWritten,
        None => Syntax::None,
    }
}

fn collapse_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
