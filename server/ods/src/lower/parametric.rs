//! Lowers definitions of types and attributes.

use tablegen::{Def, Value};

use super::{
    Context, cpp, dialect_name, docs,
    names::{Meaning, last_segment, relative},
    syntax, traits,
};
use crate::{Literal, ParameterDef, ParameterKind, ParametricDef, Term};

pub(super) fn mnemonic(def: Def<'_>) -> &str {
    Some(def.string("mnemonic")).filter(|mnemonic| !mnemonic.is_empty()).unwrap_or(def.string("cppClassName"))
}

pub(super) fn full_name(def: Def<'_>) -> String {
    format!("{}.{}", dialect_name(def), mnemonic(def))
}

pub(super) fn lower(context: Context<'_>, def: Def<'_>) -> ParametricDef {
    let native = traits::flatten(def).into_iter().filter(|found| !found.string("trait").is_empty());
    let mut interfaces: Vec<_> = native.map(|found| traits::class_name(found).to_owned()).collect();
    let base = last_segment(def.string("cppBaseClassName"));
    interfaces.extend((!matches!(base, "" | "Type" | "Attribute")).then(|| base.to_owned()));
    ParametricDef {
        name: full_name(def),
        class: def.string("cppClassName").to_owned(),
        record: def.name().to_owned(),
        parameters: def.dag("parameters").map(|(value, name)| parameter(context, def, value, name)).collect(),
        syntax: syntax(def),
        interfaces,
        has_verifier: def.bit("genVerifyDecl"),
        mnemonic_alias: def.bit("genMnemonicAlias"),
        docs: docs(def),
        ..ParametricDef::default()
    }
}

fn parameter(context: Context<'_>, owner: Def<'_>, value: &Value, name: &str) -> ParameterDef {
    let def = owner.resolve(value);
    let field = |name| def.map_or("", |def| def.string(name));
    let class = value.as_str().unwrap_or(field("cppType")).trim();
    let is = |class| def.is_some_and(|def| def.is(class));
    let kind = if is("AttributeSelfTypeParameter") { ParameterKind::SelfType } else { kind(context, class) };
    let default = Some(field("defaultValue")).filter(|code| !code.is_empty());
    let constraint = def.map(|def| context.constraint(def)).filter(|constraint| constraint.predicate != Term::True);
    ParameterDef {
        name: name.into(),
        optional: default.is_some(),
        default: default.and_then(|code| default_text(context, owner, &kind, code)).map(Literal::new),
        kind,
        class: class.to_owned(),
        constraint: constraint.unwrap_or_default(),
        hand_written: !field("parser").is_empty() && !is("EnumParameter"),
    }
}

fn kind(context: Context<'_>, class: &str) -> ParameterKind {
    let integer = |width, signed| ParameterKind::Integer { width, signed };
    if let Some((container, element)) = class.strip_suffix('>').and_then(|class| class.split_once('<')) {
        return match last_segment(container) {
            "optional" => kind(context, element),
            "ArrayRef" | "SmallVector" | "vector" => ParameterKind::List(Box::new(kind(context, element))),
            _ => ParameterKind::Opaque,
        };
    }
    match (context.resolve(class), last_segment(relative(class))) {
        (Some(Meaning::Enum(def)), _) => ParameterKind::Enum(def),
        (Some(Meaning::Type(_)), _) => ParameterKind::Type(context.format_class(class)),
        (_, "bool") => ParameterKind::Bool,
        (_, "int8_t") => integer(8, true),
        (_, "uint8_t") => integer(8, false),
        (_, "int16_t") => integer(16, true),
        (_, "uint16_t") => integer(16, false),
        (_, "int" | "int32_t") => integer(32, true),
        (_, "unsigned" | "unsigned int" | "uint32_t") => integer(32, false),
        (_, "int64_t") => integer(64, true),
        (_, "uint64_t" | "size_t" | "Level") => integer(64, false),
        (_, "APInt") => ParameterKind::BigInteger,
        (_, "float" | "double" | "APFloat") => ParameterKind::Float,
        (_, "StringRef" | "string") => ParameterKind::String,
        (_, "AffineMap") => ParameterKind::AffineMap,
        (_, "LevelType") => ParameterKind::Opaque,
        (_, name) if name.ends_with("Type") || name.ends_with("TypeInterface") => {
            ParameterKind::Type(context.format_class(class))
        }
        (_, name) if ["Attr", "Attribute", "AttrInterface", "Loc", "Location"].iter().any(|x| name.ends_with(x)) => {
            ParameterKind::Attr(context.format_class(class))
        }
        _ => ParameterKind::Opaque,
    }
}

fn default_text(context: Context<'_>, owner: Def<'_>, kind: &ParameterKind, code: &str) -> Option<String> {
    let expr = cpp::parse(code);
    match kind {
        ParameterKind::Bool => Some((context.integer(&expr)? != 0).to_string()),
        ParameterKind::Integer { .. } => Some(format!("{} : i64", context.integer(&expr)?)),
        ParameterKind::Enum(def) => Some(format!("{} : i64", context.enum_default(def, &expr)?)),
        ParameterKind::String => context.string(&expr),
        ParameterKind::SelfType => Some("none".to_owned()),
        ParameterKind::Attr(_) => context.built_attribute(owner.records(), &expr),
        _ => None,
    }
}
