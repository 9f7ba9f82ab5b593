//! Completes the names of attributes, their values and the cases of enums.

use itertools::Itertools;
use ods::{AttributeDef, Class, EnumDef, ParameterKind, Spelling};
use syntax::Kind;

use super::{Completion, CompletionKind, Site, names};
use crate::template::{Piece, Template};

/// After `#`: aliases, and the attributes of dialects.
pub(super) fn named(site: &Site<'_>) -> Vec<Completion> {
    match site.typed_dialect() {
        Some(dialect) => {
            dialect.attr_defs().map(|def| super::types::parametric('#', CompletionKind::Attribute, def)).collect()
        }
        None => names::aliases(site, '#', CompletionKind::Attribute).into_iter().chain(site.dialects("#")).collect(),
    }
}

/// In the op's dictionary: the attributes that it declares and lacks, the required ones first.
pub(super) fn names(site: &Site<'_>) -> Vec<Completion> {
    let is_ops_own =
        site.nodes.iter().filter(|node| matches!(Kind::of(**node), Kind::Dictionary | Kind::DialectAttribute)).count()
            == 1;
    let written: Vec<_> = site.tokens_before().collect();
    let declared = site.def().filter(|_| is_ops_own).into_iter().flat_map(|def| &def.attributes);
    let missing = declared.filter(|attribute| !written.contains(&attribute.name.as_str()));
    let complete = |attribute: &AttributeDef| Completion {
        snippet: (attribute.spelling != Spelling::Unit).then(|| format!("{} = $0", attribute.name)),
        ..Completion::new(CompletionKind::AttributeName, attribute.name.as_str(), &attribute.constraint.summary)
    };
    missing.sorted_by_key(|attribute| attribute.optional || attribute.default.is_some()).map(complete).collect()
}

/// The enum cases and booleans that fit where a bare word is being typed.
pub(super) fn values(site: &Site<'_>) -> Vec<Completion> {
    match site.kind(1) {
        Some(Kind::NamedAttribute) => entry_values(site),
        Some(Kind::Angles) => parameter_cases(site),
        _ => {
            // An enum that is spelled bare comes before the first operand or right after its keyword.
            let Some(def) = site.def().filter(|_| site.tokens_before().all(|token| token != ":")) else {
                return Vec::new();
            };
            let holes = Template::custom(def).map(|template| template.pieces).unwrap_or_default();
            let spelled = def
                .attributes
                .iter()
                .filter(|attribute| attribute.optional || holes.contains(&Piece::Hole(attribute.name.to_string())));
            let enums =
                spelled.filter_map(
                    |attribute| if let Spelling::Enum(cases) = &attribute.spelling { Some(cases) } else { None },
                );
            let unwritten = enums.filter(|cases| site.tokens_before().all(|token| cases.case_value(token).is_none()));
            unwritten.flat_map(cases).collect()
        }
    }
}

/// After `name =` in the op's dictionary.
fn entry_values(site: &Site<'_>) -> Vec<Completion> {
    let name = site.tokens_before().nth(1).filter(|_| site.previous() == "=");
    let Some(attribute) = name.and_then(|name| site.def()?.attribute(name)) else { return Vec::new() };
    match &attribute.class {
        Class::Named(class) if class == "BoolAttr" => {
            ["true", "false"].map(|word| Completion::new(CompletionKind::Keyword, word, "")).into()
        }
        Class::Defined(name) => {
            let Some((def, wrapped)) = site.registry().attr_def(name).and_then(|def| Some((def, def.wrapped_enum()?)))
            else {
                return Vec::new();
            };
            let spell = |case: &ods::EnumCase| {
                let value = ir::Attr::int(case.value as i64, ir::Type::int(wrapped.width));
                let attr =
                    ir::Attr::new(ir::AttrKind::Dialect(def.instance([(def.parameters[0].name.as_str(), value)])));
                Completion::new(CompletionKind::EnumCase, attr.to_string(), &wrapped.name)
            };
            wrapped.cases.iter().map(spell).collect()
        }
        _ => Vec::new(),
    }
}

/// In `#dialect.attribute<…>`, or in `keyword<…>` where the op's format leaves the attribute's name out.
fn parameter_cases(site: &Site<'_>) -> Vec<Completion> {
    let registry = site.registry();
    let owner = site.tokens_before().skip_while(|token| *token != "<").nth(1).unwrap_or("");
    let definitions = match (site.kind(2), owner.split_at_checked(1)) {
        (Some(Kind::DialectAttribute), Some((_, name))) => Vec::from_iter(registry.attr_def(name)),
        (Some(Kind::DialectType), Some((_, name))) => Vec::from_iter(registry.type_def(name)),
        (Some(Kind::BuiltinType | Kind::BuiltinAttribute), _) => Vec::new(),
        _ => {
            let attributes = site.def().into_iter().flat_map(|def| &def.attributes);
            let classes = attributes.filter_map(|attribute| {
                if let Class::Defined(name) = &attribute.class { registry.attr_def(name) } else { None }
            });
            let (named, others): (Vec<_>, Vec<_>) = classes.partition(|def| def.mnemonic().contains(owner));
            if named.is_empty() { others } else { named }
        }
    };
    let parameters = definitions.into_iter().flat_map(|def| &def.parameters);
    let enums = parameters
        .filter_map(|parameter| if let ParameterKind::Enum(cases) = &parameter.kind { Some(cases) } else { None });
    enums.flat_map(cases).collect()
}

fn cases(definition: &EnumDef) -> impl Iterator<Item = Completion> {
    definition.cases.iter().map(|case| Completion::new(CompletionKind::EnumCase, &case.keyword, &definition.name))
}
