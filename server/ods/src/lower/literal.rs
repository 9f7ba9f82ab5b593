//! Turns code that builds a type or a default value into MLIR text.

use itertools::Itertools;
use tablegen::{Def, Records};

use super::{
    Context, collapse_spaces,
    cpp::{self, Expr},
    dialect_name,
    names::{Meaning, is_enum, last_segment, lower_enum, split},
    parametric,
};
use crate::{Class, EnumDef, Literal, class::float_keyword};

impl Context<'_> {
    /// The type that a type constraint's `builderCall` builds.
    pub(super) fn buildable(self, constraint: Def<'_>) -> Option<Literal> {
        self.type_text(&cpp::parse(constraint.string("builderCall"))).map(Literal::new)
    }

    fn type_text(self, expr: &Expr<'_>) -> Option<String> {
        match expr {
            Expr::Method(method, arguments) if method.name == "getType" => {
                self.construct(method.template, &arguments[1..])
            }
            Expr::Method(method, arguments) => self.construct(method.name.strip_prefix("get")?, &arguments[1..]),
            _ => {
                let (function, arguments) = expr.as_call()?;
                let is_context = |argument: &Expr<'_>| match argument {
                    Expr::Method(method, _) => method.name == "getContext",
                    Expr::Path(path) => path.name == "$_ctxt",
                    _ => false,
                };
                self.construct(
                    split(function.name).0,
                    &arguments[usize::from(arguments.first().is_some_and(is_context))..],
                )
            }
        }
    }

    fn construct(self, class: &str, arguments: &[Expr<'_>]) -> Option<String> {
        if let Class::Defined(name) = self.class(class) {
            let body = match (name.as_str(), arguments) {
                ("pdl.range", [element]) => self.type_text(element)?.replace("!pdl.", ""),
                ("pdl.range", _) => return None,
                (_, []) => return Some(format!("!{name}")),
                (_, [Expr::Int(value)]) => value.to_string(),
                ("llvm.struct", [Expr::List(fields)]) => {
                    format!("({})", fields.iter().map(|x| self.type_text(x)).collect::<Option<Vec<_>>>()?.join(", "))
                }
                _ => return None,
            };
            return Some(format!("!{name}<{body}>"));
        }
        match (last_segment(class), arguments) {
            ("IntegerType", [Expr::Int(width)]) => Some(format!("i{width}")),
            ("IntegerType", [Expr::Int(width), Expr::Path(signed)]) => {
                Some(format!("{}i{width}", if signed.name == "true" { 's' } else { 'u' }))
            }
            ("VectorType", [Expr::List(shape), element]) => {
                let size = |size: &Expr<'_>| Some(format!("{}x", self.integer(size)?));
                Some(format!(
                    "vector<{}{}>",
                    shape.iter().map(size).collect::<Option<String>>()?,
                    self.type_text(element)?
                ))
            }
            (class @ ("IndexType" | "NoneType" | "I1Type" | "I8Type" | "I16Type" | "I32Type" | "I64Type"), [])
            | (class @ ("BF16Type" | "F16Type" | "F32Type" | "F64Type"), []) => {
                Some(class.trim_end_matches("Type").to_lowercase())
            }
            (class, []) => float_keyword(class).map(str::to_owned),
            _ => None,
        }
    }

    /// The value of code that spells a number, a boolean, an enum case, or an empty value of such a class.
    pub(super) fn integer(self, expr: &Expr<'_>) -> Option<i64> {
        match expr {
            Expr::Int(value) => Some(*value),
            Expr::List(items) if items.is_empty() => Some(0),
            Expr::Path(path) if matches!(path.name, "true" | "false") => Some((path.name == "true").into()),
            Expr::Path(path) => self.enum_value(path.name).map(|value| value as i64),
            Expr::Operator("|", cases) => cases.iter().try_fold(0, |all, case| Some(all | self.integer(case)?)),
            _ => match expr.as_call()? {
                (function, [value]) if function.name == "static_cast" => self.integer(value),
                (function, []) if !function.name.ends_with("optional") => Some(0),
                _ => None,
            },
        }
    }

    fn integers(self, expr: &Expr<'_>) -> Option<Vec<i64>> {
        let Expr::List(items) = expr else { return None };
        items.iter().map(|item| self.integer(item)).collect()
    }

    /// As [`Self::integer`], where the enum is known and so need not be looked up.
    pub(super) fn enum_default(self, def: &EnumDef, expr: &Expr<'_>) -> Option<u64> {
        let named = |name| def.cases.iter().find(|case| case.symbol == last_segment(name)).map(|case| case.value);
        let case = if let Expr::Path(path) = expr { named(path.name) } else { None };
        case.or_else(|| self.integer(expr).map(|value| value as u64))
    }

    /// The default of an op's attribute, whose constraint without its wrappers is `base`.
    pub(super) fn attribute_default(self, base: Def<'_>, code: &str) -> Option<String> {
        let expr = cpp::parse(code);
        let type_of = |constraint: Def<'_>| Some(self.buildable(constraint.def("valueType")?)?.text);
        if base.string("storageType").ends_with("DIExpressionAttr") {
            return Some("#llvm.di_expression<>".to_owned());
        }
        if base.is("AttrDef") {
            return self.enum_attribute(base, &expr);
        }
        if base.is("DialectAttr")
            && let Some(def) = self.attr_record(base.records(), last_segment(base.string("storageType")))
        {
            return self.enum_attribute(def, &expr);
        }
        if is_enum(base) {
            return Some(format!("{} : {}", self.enum_default(&lower_enum(base), &expr)?, type_of(base)?));
        }
        match last_segment(base.string("storageType")) {
            "BoolAttr" => Some((self.integer(&expr)? != 0).to_string()),
            "IntegerAttr" => Some(format!("{} : {}", self.integer(&expr)?, type_of(base)?)),
            "FloatAttr" => {
                Some(format!("{:.17e} : {}", code.trim_end_matches('f').parse::<f64>().ok()?, type_of(base)?))
            }
            "StringAttr" => self.string(&expr),
            "PoisonAttrInterface" => Some("#ub.poison".to_owned()),
            "DictionaryAttr" => self.integers(&expr).filter(Vec::is_empty).map(|_| "{}".to_owned()),
            "ArrayAttr" => array_text(&self.integers(&expr)?, base.def("elementAttr").and_then(type_of).as_deref()),
            "DenseIntElementsAttr" => {
                let values = self.integers(&expr).filter(|values| !values.is_empty())?;
                Some(format!("dense<{values:?}> : tensor<{}xi64>", values.len()))
            }
            class => {
                let values = self.integers(&expr)?.iter().join(", ");
                let colon = if values.is_empty() { "" } else { ": " };
                Some(format!("array<{}{colon}{values}>", dense_array_element(class)?))
            }
        }
    }

    pub(super) fn string(self, expr: &Expr<'_>) -> Option<String> {
        if let Expr::Text(text) = expr {
            return Some(format!("\"{text}\""));
        }
        let op = expr.as_call()?.0.name.strip_suffix("::getOperationName")?;
        if let Meaning::Op(name) = self.resolve(op)? { Some(format!("{name:?}")) } else { None }
    }

    /// An attribute that code builds, such as `BoolAttr::get(context, true)`.
    pub(super) fn built_attribute(self, records: &Records, expr: &Expr<'_>) -> Option<String> {
        if let Expr::Method(method, arguments) = expr {
            let ("getI32ArrayAttr", [_, items]) = (method.name, arguments.as_slice()) else { return None };
            return array_text(&self.integers(items)?, Some("i32"));
        }
        let (function, [first, value]) = expr.as_call()? else { return None };
        match last_segment(function.name.strip_suffix("::get")?) {
            "BoolAttr" => Some((self.integer(value)? != 0).to_string()),
            "IntegerAttr" => Some(format!("{} : {}", self.integer(value)?, self.type_text(first)?)),
            class => self.enum_attribute(self.attr_record(records, class)?, value),
        }
    }

    /// The definition of this dialect's attribute of a class.
    fn attr_record<'r>(self, records: &'r Records, class: &str) -> Option<Def<'r>> {
        let is_wanted = |def: &Def<'_>| def.string("cppClassName") == class && dialect_name(*def) == self.dialect;
        records.derived_from("AttrDef").find(is_wanted)
    }

    fn enum_attribute(self, attr: Def<'_>, value: &Expr<'_>) -> Option<String> {
        let (parameter, name) = attr.dag("parameters").exactly_one().ok()?;
        let def = self.enum_def(parameter.as_str().or_else(|| Some(attr.resolve(parameter)?.string("cppType")))?)?;
        let case = def.spell(self.enum_default(&def, value)?)?;
        let body = attr.field("assemblyFormat").as_str()?.replace(&format!("${name}"), &case).replace('`', " ");
        Some(format!("#{}<{} {}>", dialect_name(attr), parametric::mnemonic(attr), collapse_spaces(&body)))
    }
}

/// The element type of a class of dense arrays.
pub(super) fn dense_array_element(class: &str) -> Option<String> {
    let element = class.strip_prefix("Dense")?.strip_suffix("ArrayAttr").filter(|element| !element.is_empty())?;
    Some(if element == "Bool" { "i1".to_owned() } else { element.to_lowercase() })
}

fn array_text(values: &[i64], ty: Option<&str>) -> Option<String> {
    let elements: Option<Vec<_>> = values.iter().map(|value| Some(format!("{value} : {}", ty?))).collect();
    Some(format!("[{}]", elements?.join(", ")))
}
