//! Upstream changes that MLIR 22.1 lacks. They are applied last, to the built-in definitions only.

use crate::{EnumCase, EnumDef, OpDef, ParameterKind, ParametricDef, Trait};

/// The unary kinds of `linalg.elementwise` that need an MLIR newer than 22.
pub const NEW_UNARY_KINDS: [&str; 3] = ["sin", "cos", "tan"];

const ADDED_TRAITS: [(&str, &str); 3] = [
    ("tosa.logical_not", "SameOperandsAndResultType"),
    ("tosa.reverse", "SameOperandsAndResultShape"),
    ("tosa.reverse", "SameOperandsAndResultElementType"),
];

pub(crate) fn amend_op(op: &mut OpDef) {
    for (name, added) in ADDED_TRAITS.into_iter().rev() {
        if op.name == name && !op.has_trait(added) {
            op.traits.insert(0, Trait { name: added.to_owned(), ..Trait::default() });
        }
    }
}

pub(crate) fn amend_parametric(def: &mut ParametricDef) {
    for parameter in &mut def.parameters {
        if let ParameterKind::Enum(def) = &mut parameter.kind {
            amend_enum(def);
        }
    }
}

/// The new kinds follow `erf` in the list of cases, and take unused values so that all others keep theirs.
pub(crate) fn amend_enum(def: &mut EnumDef) {
    let is_amended = ["::linalg::UnaryFn", "::linalg::ElementwiseKind"].iter().any(|x| def.qualified_name.ends_with(x));
    if !is_amended || def.case_value(NEW_UNARY_KINDS[0]).is_some() {
        return;
    }
    let at = def.cases.iter().position(|case| case.keyword == "erf").map_or(def.cases.len(), |erf| erf + 1);
    let unused = def.cases.iter().map(|case| case.value + 1).max().unwrap_or(0);
    let case = |(kind, value): (&str, u64)| EnumCase { symbol: kind.into(), keyword: kind.into(), value };
    def.cases.splice(at..at, NEW_UNARY_KINDS.into_iter().zip(unused..).map(case));
}
