//! Lowers definitions of ops.

use tablegen::Def;

use super::{
    Context, cpp, dialect_name, docs,
    literal::dense_array_element,
    names::{is_enum, last_segment, lower_enum},
    syntax, traits,
};
use crate::{
    Arity, AttributeDef, Class, Constraint, Literal, OpDef, Part, RegionDef, Segments, Spelling, SuccessorDef, Term,
    Trait, ValueDef,
};

/// Interface methods that an op's code may override, and the traits of our own that stand for that.
const OVERRIDES: [(&str, &str); 3] = [
    ("isDeclaration(){returnisExternal();}", "DeclarationWithoutBody"),
    ("verifyBody()", "OwnEntryArguments"),
    ("RegionKind::SSACFG;}", "OrderedRegions"),
];

impl Trait {
    /// Whether MLIR knows it by this name.
    pub fn is_declared(&self) -> bool {
        OVERRIDES.iter().all(|(_, own)| *own != self.name)
    }
}

pub(super) fn full_name(def: Def<'_>) -> String {
    format!("{}.{}", dialect_name(def), def.string("opName"))
}

/// The record's name without its `Dialect_` prefix.
pub(super) fn class_name(def: Def<'_>) -> &str {
    def.name().split_once('_').map_or(def.name(), |(_, class)| class)
}

pub(super) fn lower(context: Context<'_>, def: Def<'_>) -> OpDef {
    let entries = |dag| def.dag(dag).filter_map(move |(value, name)| Some((def.resolve(value)?, name)));
    let region = |(region, name): (Def<'_>, &str)| RegionDef {
        name: name.to_owned(),
        variadic: region.is("VariadicRegion"),
        constraint: context.constraint(region),
    };
    let successor =
        |(x, name): (Def<'_>, &str)| SuccessorDef { name: name.to_owned(), variadic: x.is("VariadicSuccessor") };
    let mut op = OpDef {
        name: full_name(def),
        class: class_name(def).to_owned(),
        regions: entries("regions").map(region).collect(),
        successors: entries("successors").map(successor).collect(),
        syntax: syntax(def),
        has_verifier: def.bit("hasVerifier") || def.bit("hasRegionVerifier"),
        docs: docs(def),
        ..OpDef::default()
    };
    entries("arguments").for_each(|(argument, name)| add_part(context, &mut op, argument, name, Part::Operand));
    entries("results").for_each(|(result, name)| add_part(context, &mut op, result, name, Part::Result));
    traits::add_traits(context, def, &mut op);
    let segments = |name| if op.has_trait(name) { Segments::Sized } else { Segments::Even };
    (op.operand_segments, op.result_segments) =
        (segments("AttrSizedOperandSegments"), segments("AttrSizedResultSegments"));
    let code = format!("{}{}", def.string("extraClassDeclaration"), def.string("extraClassDefinition"));
    add_naming(def, &code, &mut op);
    let code: String = code.split_whitespace().collect();
    let overridden = OVERRIDES.iter().filter(|(fragment, _)| code.contains(fragment));
    op.traits.extend(overridden.map(|&(_, name)| Trait { name: name.to_owned(), ..Trait::default() }));
    op
}

/// Adds an entry of `arguments` or `results`. `group` says what it is if it has a type constraint.
fn add_part(context: Context<'_>, op: &mut OpDef, entry: Def<'_>, name: &str, group: fn(usize) -> Part) {
    let constraint = entry.def("constraint").filter(|_| entry.is("OpVariable")).unwrap_or(entry);
    let part = if constraint.is("DerivedAttr") {
        return;
    } else if constraint.is("Attr") || constraint.is("Property") {
        let lower = if constraint.is("Attr") { attribute } else { property };
        op.attributes.push(lower(context, constraint, name));
        Part::Attribute(op.attributes.len() - 1)
    } else {
        let groups = if group(0) == Part::Result(0) { &mut op.results } else { &mut op.operands };
        groups.push(value(context, constraint, name));
        group(groups.len() - 1)
    };
    for effect in entry.defs("decorators").filter_map(|decorator| traits::effect(decorator, Some(part))) {
        op.effects.get_or_insert_default().push(effect);
    }
}

/// Reads the default dialect and the result names off the code that provides them.
fn add_naming(def: Def<'_>, code: &str, op: &mut OpDef) {
    let first_string = |function| {
        let body = code.split_once(function)?.1.split_once('}')?.0;
        body.split('"').nth(1).filter(|_| body.split_once('{').is_some_and(|(head, _)| !head.contains(';')))
    };
    let overrides_default = |found: &Def<'_>| {
        found.list("alwaysOverriddenMethods").iter().any(|method| method.as_str() == Some("getDefaultDialect"))
    };
    let own_dialect = || traits::flatten(def).iter().any(overrides_default).then(|| dialect_name(def));
    if op.has_trait("OpAsmOpInterface") {
        op.default_dialect = first_string("getDefaultDialect").or_else(own_dialect).map(str::to_owned);
        op.result_names.extend(first_string("getAsmResultNames").filter(|_| op.results.len() == 1).map(str::to_owned));
    } else if op.results.len() > 1 && op.results.iter().any(|result| !result.name.is_empty()) {
        op.result_names = op.results.iter().map(|result| result.name.clone()).collect();
    }
}

fn value(context: Context<'_>, constraint: Def<'_>, name: &str) -> ValueDef {
    let arity = if constraint.is("VariadicOfVariadic") {
        Arity::Nested(constraint.string("segmentAttrName").into())
    } else if constraint.is("Variadic") {
        Arity::Variadic
    } else if constraint.is("Optional") {
        Arity::Optional
    } else {
        Arity::One
    };
    let base = constraint.def("baseType").filter(|_| arity != Arity::One).unwrap_or(constraint);
    let class = Some(base.string("cppType")).filter(|class| !class.is_empty()).unwrap_or(base.string("cppClassName"));
    ValueDef {
        name: name.to_owned(),
        arity,
        constraint: context.constraint(constraint),
        buildable: context.buildable(base),
        class: context.format_class(class),
    }
}

/// A constraint and those that it wraps, from the outside in.
fn layers<'a>(constraint: Def<'a>, field: &'a str) -> impl Iterator<Item = Def<'a>> + Clone {
    std::iter::successors(Some(constraint), move |layer| layer.def(field)).take(16)
}

fn attribute(context: Context<'_>, constraint: Def<'_>, name: &str) -> AttributeDef {
    let base = layers(constraint, "baseAttr").last().unwrap_or(constraint);
    let storage = constraint.string("storageType");
    let ty = constraint.def("valueType").and_then(|ty| context.buildable(ty));
    let spelling = match (context.format_class(storage), last_segment(storage), ty) {
        (_, "UnitAttr", _) => Spelling::Unit,
        _ if base.name() == "SymbolNameAttr" => Spelling::SymbolName,
        _ if is_enum(base) => Spelling::Enum(lower_enum(base)),
        (Class::Defined(name), ..) => Spelling::Stripped(name),
        (_, _, Some(ty)) => Spelling::Typed(ty),
        (_, class, None) => {
            dense_array_element(class).map_or(Spelling::Full, |x| Spelling::DenseArray(Literal::new(x)))
        }
    };
    let code = constraint.string("defaultValue");
    let has_default = !code.is_empty() && spelling != Spelling::Unit;
    AttributeDef {
        name: name.into(),
        constraint: context.constraint(constraint),
        class: context.class(storage),
        optional: constraint.bit("isOptional") || !code.is_empty(),
        default: has_default.then(|| context.attribute_default(base, code)).flatten().map(Literal::new),
        populated: has_default && !constraint.bit("isOptional"),
        spelling,
        is_property: false,
        keyword: None,
    }
}

/// A native property is held as the attribute that it converts to.
fn property(context: Context<'_>, def: Def<'_>, name: &str) -> AttributeDef {
    let code = def.string("defaultValue");
    let expr = cpp::parse(code);
    let class = def.string("interfaceType").trim_start_matches("std::optional<").trim_end_matches('>');
    let typed = |ty: &str| Spelling::Typed(Literal::new(ty));
    let integer = |ty: &str| (typed(ty), context.integer(&expr).map(|value| format!("{value} : {ty}")));
    let is_unit =
        layers(def, "baseProperty").any(|layer| layer.is("_cls_UnitProp") || layer.name().starts_with("UnitProp"));
    let (spelling, default) = match last_segment(class) {
        _ if is_unit => (Spelling::Unit, None),
        "bool" => (typed("i1"), context.integer(&expr).map(|value| (value != 0).to_string())),
        "int32_t" | "uint32_t" | "int" | "unsigned" => integer("i32"),
        "int64_t" | "uint64_t" => integer("i64"),
        "StringRef" => (typed("none"), context.string(&expr)),
        _ => context.enum_def(class).map_or((Spelling::Full, None), |def| {
            let default = context.enum_default(&def, &expr).map(|value| format!("{value} : i{}", def.width));
            (Spelling::Enum(def), default)
        }),
    };
    AttributeDef {
        name: name.into(),
        constraint: Constraint::new(def.string("summary"), Term::True),
        class: Class::Any,
        spelling,
        optional: !code.is_empty(),
        populated: default.is_some(),
        default: default.map(Literal::new),
        is_property: true,
        keyword: def.field("mnemonic").as_str().map(str::to_owned),
    }
}
