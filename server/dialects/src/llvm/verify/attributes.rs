//! The dialect's attributes, and those that it allows on other ops and on parameters.

use super::*;

#[derive(Clone, Copy)]
enum Kind {
    Unit,
    Type,
    Integer,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Any,
    Pointer,
    Integer,
}

const PARAMETER_ATTRIBUTES: [(Kind, Subject, &str); 6] = [
    (Kind::Unit, Subject::Pointer, "noalias readonly readnone writeonly nest nocapture nofree nonnull"),
    (Kind::Type, Subject::Pointer, "sret byval byref elementtype inalloca preallocated"),
    (Kind::Unit, Subject::Integer, "signext zeroext"),
    (Kind::Integer, Subject::Pointer, "align dereferenceable dereferenceable_or_null"),
    (Kind::Unit, Subject::Any, "noundef inreg returned"),
    (Kind::Integer, Subject::Any, "alignstack"),
];
const NOT_ON_RESULTS: &str = "allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone readonly \
                              returned alignstack sret writeonly";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.signature_attributes("llvm", parameter_attribute, |function, ty, name, value| {
        ensure!(!is_listed(NOT_ON_RESULTS, name), function.plain(), "\"{name}\" is not a valid result attribute");
        parameter_attribute(function, ty, name, value)
    });
    hooks.attributes(
        "llvm",
        |op, name, value| if name == "llvm.data_layout" { data_layout(op, name, value) } else { Ok(()) },
    );
}

pub(super) fn interfaces(hooks: &mut ods::Hooks) {
    hooks.verify_attr("llvm.target_features", |features| {
        for feature in items_in(features, "features").iter().filter_map(Attr::as_str) {
            require(!feature.is_empty(), "target features can not be null or empty")?;
            require(feature.starts_with(['+', '-']), "target features must start with '+' or '-'")?;
            require(!feature.contains(','), "target features can not contain ','")?;
        }
        Ok(())
    });
    hooks.verify_attr("llvm.alias_scope", |scope| {
        let is_id = |id: &Attr| matches!(id.kind(), ir::AttrKind::String(..) | ir::AttrKind::Distinct(..));
        require(scope.param("id").is_none_or(is_id), "id of an alias scope must be a StringAttr or a DistrinctAttr")
    });
    hooks.verify_attr("llvm.mlir.module_flag", |flag| {
        let (Some(key), Some(value)) = (flag.param("key"), flag.param("value")) else { return Ok(()) };
        match key.as_str() {
            Some("CG Profile") => require(
                value
                    .as_array()
                    .is_some_and(|all| all.iter().all(|entry| entry.as_named("llvm.cgprofile_entry").is_some())),
                "'CG Profile' key expects an array of '#llvm.cgprofile_entry'",
            ),
            Some("ProfileSummary") => require(
                value.as_named("llvm.profile_summary").is_some(),
                "'ProfileSummary' key expects a '#llvm.profile_summary' attribute",
            ),
            _ => require(
                value.as_int().is_some() || value.as_bytes().is_some(),
                format_args!("only integer and string values are currently supported for unknown key '{key}'"),
            ),
        }
    });
}

fn is_listed(list: &str, name: &str) -> bool {
    name.strip_prefix("llvm.").is_some_and(|name| named::is_among(name, list))
}

fn parameter_attribute(function: Op<'_>, ty: Type, name: &str, value: &Attr) -> Checked {
    let Some(&(kind, subject, _)) = PARAMETER_ATTRIBUTES.iter().find(|(.., names)| is_listed(names, name)) else {
        return Ok(());
    };
    let (is_kind, noun) = match kind {
        Kind::Unit => (value.is_unit(), "a unit"),
        Kind::Type => (value.as_type().is_some(), "a type"),
        Kind::Integer => (value.as_int().is_some(), "an integer"),
    };
    ensure!(is_kind, function.plain(), "\"{name}\" should be {noun} attribute");
    // A type of another dialect may yet be converted to the right one.
    if is_compatible(ty) && !ty.is_opaque() {
        let site = || function.plain();
        ensure!(
            subject != Subject::Pointer || is_pointer(ty),
            site(),
            "\"{name}\" attribute attached to non-pointer LLVM type"
        );
        ensure!(
            subject != Subject::Integer || ty.is_integer(),
            site(),
            "\"{name}\" attribute attached to non-integer LLVM type"
        );
    }
    Ok(())
}

fn data_layout(op: Op<'_>, name: &str, value: &Attr) -> Checked {
    let Some(layout) = value.as_str() else { fail!(op.on_attr(name), "expected '{name}' to be a string attributes") };
    let mut letters = layout.split('-').filter_map(|specification| specification.chars().next());
    match letters.find(|&letter| !"eESFPAGpivfamns".contains(letter)) {
        Some(letter) => fail!(op.on_attr(name), "invalid data layout descriptor: unknown specifier '{letter}'"),
        None => Ok(()),
    }
}
