//! Connects a dialect's types and attributes to their definitions, and verifies them.

use ir::{Attr, Code, Failure, Name, Parametric, ParametricInfo, Type};

use crate::{Hooks, ParameterKind, ParametricDef, Registry};

/// The definition behind a type or attribute.
pub fn parametric_def(info: &ParametricInfo) -> Option<&'static ParametricDef> {
    info.definition.downcast_ref()
}

/// Whether a dialect's type declares the trait or interface of this class name.
pub fn type_implements(ty: Type, interface: &str) -> bool {
    ty.as_dialect().is_some_and(|parametric| implements(parametric, interface))
}

/// Whether a dialect's attribute declares the trait or interface of this class name.
pub fn attr_implements(attr: &Attr, interface: &str) -> bool {
    attr.as_dialect().is_some_and(|parametric| implements(parametric, interface))
}

/// Checks the parameters of a dialect's type, or a tensor against its encoding. What is inside is not checked again.
pub fn verify_type(ty: Type) -> Result<(), Failure> {
    let hooks = Hooks::get();
    let result = if let Some(parametric) = ty.as_dialect() {
        verify(parametric, hooks.types.get(&parametric.info().name))
    } else if let Some(encoding) = ty.encoding()
        && let Some(verify) = encoding.as_dialect().and_then(|parametric| hooks.encodings.get(&parametric.info().name))
    {
        verify(encoding, ty)
    } else {
        Ok(())
    };
    result.map_err(|failure| failure.code(Code::InvalidType))
}

/// Checks the parameters of a dialect's attribute.
pub fn verify_attr(attr: &Attr) -> Result<(), Failure> {
    let Some(parametric) = attr.as_dialect() else { return Ok(()) };
    verify(parametric, Hooks::get().attrs.get(&parametric.info().name))
        .map_err(|failure| failure.code(Code::InvalidAttribute))
}

impl ParametricDef {
    /// What instances of this definition share.
    ///
    /// A copy of a built-in definition shares it with the original, so that the types and attributes that code
    /// and defaults make are equal to those that are read, whatever the registry.
    pub fn info(&'static self) -> &'static ParametricInfo {
        self.info_slot.get_or_init(|| {
            let originals = [Registry::builtin().type_def(&self.name), Registry::builtin().attr_def(&self.name)];
            match originals.into_iter().flatten().find(|original| self.is_copy_of(original)) {
                Some(original) => original.info(),
                None => &*Box::leak(Box::new(ParametricInfo { name: Name::new(&self.name), definition: self })),
            }
        })
    }

    fn is_copy_of(&self, other: &ParametricDef) -> bool {
        !std::ptr::eq(self, other)
            && (&self.class, &self.syntax) == (&other.class, &other.syntax)
            && self
                .parameters
                .iter()
                .map(|x| (x.name, &x.class))
                .eq(other.parameters.iter().map(|x| (x.name, &x.class)))
    }

    /// An instance with these parameters.
    pub fn instance<'a>(&'static self, params: impl IntoIterator<Item = (&'a str, Attr)>) -> Parametric {
        Parametric::new(self.info(), params.into_iter().map(|(name, value)| (Name::new(name), value)))
    }
}

pub(crate) fn implements(parametric: &Parametric, interface: &str) -> bool {
    parametric_def(parametric.info()).is_some_and(|def| def.implements(interface))
}

fn verify(parametric: &Parametric, hook: Option<&impl Fn(&Parametric) -> Result<(), Failure>>) -> Result<(), Failure> {
    for parameter in parametric_def(parametric.info()).into_iter().flat_map(|def| &def.parameters) {
        let Some(value) = parametric.param(&parameter.name) else { continue };
        let accepted = match (&parameter.kind, value.as_type()) {
            (ParameterKind::Type(_), Some(ty)) => parameter.constraint.accepts_type(ty),
            _ => parameter.constraint.accepts_attr(value),
        };
        if !accepted {
            let message = format!("failed to verify '{}': {}", parameter.name, parameter.constraint.summary);
            return Err(Failure::new(Code::Constraint, message));
        }
    }
    hook.map_or(Ok(()), |verify| verify(parametric))
}
