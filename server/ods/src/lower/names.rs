//! What the class names in TableGen's code fragments stand for.

use rustc_hash::FxHashMap;
use tablegen::{Def, Records};

use super::{Context, dialect_name, hand_written, op, parametric};
use crate::{BitEnum, Class, EnumCase, EnumDef, Registry, class::is_builtin_class};

/// The classes of all files, by their last segment.
#[derive(Default)]
pub(super) struct Names {
    classes: FxHashMap<String, Vec<Known>>,
    /// The namespace of each dialect.
    namespaces: FxHashMap<String, String>,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Op(String),
    Type(String),
    Attr(String),
    /// A type or attribute without a TableGen definition, which formats always spell in full.
    HandWritten(String),
    Enum(EnumDef),
    /// An integer attribute that holds a value of this enum.
    EnumAttr(EnumDef),
}

struct Known {
    namespace: String,
    meaning: Meaning,
}

impl Names {
    pub(super) fn collect(files: &[&Records]) -> Names {
        let mut names = Names::default();
        for def in files.iter().flat_map(|records| records.iter()) {
            let namespace = def.string("cppNamespace");
            if def.is("Dialect") {
                names.namespaces.insert(def.string("name").to_owned(), relative(namespace).to_owned());
            } else if def.is("Op") {
                names.add(namespace, op::class_name(def), || Meaning::Op(op::full_name(def)));
            } else if def.is("AttrOrTypeDef") && dialect_name(def) != "builtin" {
                let meaning = if def.is("TypeDef") { Meaning::Type } else { Meaning::Attr };
                let (namespace, class) = split(def.string("cppType"));
                names.add(namespace, class, || meaning(parametric::full_name(def)));
            } else if is_enum(def) {
                names.add(namespace, def.string("className"), || Meaning::Enum(lower_enum(def)));
            }
        }
        // These come last, as a dialect's attribute may have the same class name.
        for def in files.iter().flat_map(|records| records.iter()).filter(|def| def.bit("genSpecializedAttr")) {
            let class = def.string("specializedAttrClassName");
            names.add(def.string("cppNamespace"), class, || Meaning::EnumAttr(lower_enum(def)));
        }
        for (name, path, _) in hand_written::CLASSES {
            let (namespace, class) = split(path);
            names.add(namespace, class, || Meaning::HandWritten(name.to_owned()));
        }
        names.add("", "ModuleOp", || Meaning::Op("builtin.module".to_owned()));
        names
    }

    pub(super) fn enums_within<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a EnumDef> {
        let within = self.classes.values().flatten().filter(|known| is_within(&known.namespace, namespace));
        within.filter_map(|known| if let Meaning::Enum(def) = &known.meaning { Some(def) } else { None })
    }

    fn add(&mut self, namespace: &str, class: &str, meaning: impl FnOnce() -> Meaning) {
        let namespace = relative(namespace);
        let known = self.classes.entry(class.to_owned()).or_default();
        if known.iter().all(|known| known.namespace != namespace) {
            known.push(Known { namespace: namespace.to_owned(), meaning: meaning() });
        }
    }

    /// A type or attribute of an upstream dialect that the files do not include.
    fn builtin(&self, namespace: &str, class: &str) -> Option<Meaning> {
        let registry = Registry::builtin();
        let others = registry.dialect_names().into_iter().filter(|&name| !self.namespaces.contains_key(name));
        let dialect = others.filter_map(|name| registry.dialect(name)).find(|x| x.namespace == namespace)?;
        let ty = dialect.type_defs().find(|def| def.class == class).map(|def| Meaning::Type(def.name.clone()));
        ty.or_else(|| dialect.attr_defs().find(|def| def.class == class).map(|def| Meaning::Attr(def.name.clone())))
    }
}

impl Context<'_> {
    /// Looks a class up as C++ would from inside the dialect's namespace.
    pub(super) fn resolve(self, path: &str) -> Option<Meaning> {
        let (qualifier, class) = split(relative(path));
        let own = self.names.namespaces.get(self.dialect).map_or("", String::as_str);
        let is_absolute = relative(path).len() + "::".len() < path.trim().len();
        let candidates = self.names.classes.get(class).map_or(&[][..], Vec::as_slice);
        let ends_right = |known: &&Known| format!("::{}", known.namespace).ends_with(&format!("::{qualifier}"));
        let mut nearby = candidates.iter().filter(|known| !is_absolute && is_within(&known.namespace, own));
        let found = nearby.find(|known| qualifier.is_empty() || ends_right(known));
        match found.or_else(|| candidates.iter().find(ends_right)) {
            None if !qualifier.is_empty() => self.names.builtin(qualifier, class),
            found => found.map(|known| known.meaning.clone()),
        }
    }

    /// The class of types or attributes that a path names.
    pub(super) fn class(self, path: &str) -> Class {
        match (self.resolve(path), split(relative(path))) {
            (Some(Meaning::Type(name) | Meaning::Attr(name) | Meaning::HandWritten(name)), _) => Class::Defined(name),
            (Some(Meaning::EnumAttr(_)), _) => Class::Named("IntegerAttr".to_owned()),
            (_, (_, "" | "Type" | "Attribute")) => Class::Any,
            (_, (qualifier, class)) if !qualifier.is_empty() && is_builtin_class(class) => {
                Class::Named(format!("{qualifier}.{class}"))
            }
            (_, (_, class)) => Class::Named(class.to_owned()),
        }
    }

    /// As [`Self::class`], where a defined class means that formats strip its prefix.
    pub(super) fn format_class(self, path: &str) -> Class {
        if matches!(self.resolve(path), Some(Meaning::HandWritten(_))) { Class::Any } else { self.class(path) }
    }

    pub(super) fn enum_def(self, path: &str) -> Option<EnumDef> {
        if let Meaning::Enum(def) = self.resolve(path)? { Some(def) } else { None }
    }

    /// The value of `Enum::Case`.
    pub(super) fn enum_value(self, path: &str) -> Option<u64> {
        let (class, case) = split(path);
        self.enum_def(class)?.cases.iter().find(|found| found.symbol == case).map(|case| case.value)
    }
}

/// A path without the namespaces that all of MLIR shares.
pub(super) fn relative(path: &str) -> &str {
    let path = path.trim().trim_start_matches("::");
    if path == "mlir" { "" } else { path.trim_start_matches("mlir::").trim_start_matches("llvm::") }
}

pub(super) fn last_segment(path: &str) -> &str {
    split(path).1
}

pub(super) fn split(path: &str) -> (&str, &str) {
    path.trim().rsplit_once("::").unwrap_or(("", path.trim()))
}

fn is_within(namespace: &str, outer: &str) -> bool {
    namespace.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

pub(super) fn is_enum(def: Def<'_>) -> bool {
    def.is("EnumInfo") || def.is("EnumAttrInfo")
}

pub(super) fn lower_enum(def: Def<'_>) -> EnumDef {
    let case = |case: Def<'_>| EnumCase {
        symbol: case.string("symbol").to_owned(),
        keyword: case.string("str").to_owned(),
        value: case.int("value").unwrap_or(0) as u64,
    };
    let bits = BitEnum {
        separator: def.string("separator").to_owned(),
        prints_groups: def.bit("printBitEnumPrimaryGroups"),
        quoted: def.bit("printBitEnumQuoted"),
    };
    let width = def.int("bitwidth").or_else(|| def.def("valueType")?.int("bitwidth"));
    EnumDef {
        name: def.string("className").to_owned(),
        qualified_name: format!("{}::{}", def.string("cppNamespace"), def.string("className")),
        summary: def.string("summary").to_owned(),
        width: width.and_then(|width| width.try_into().ok()).unwrap_or(32),
        cases: def.defs("enumerants").map(case).collect(),
        bits: Some(bits).filter(|bits| !bits.separator.is_empty()),
    }
}
