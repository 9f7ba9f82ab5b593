//! Types and attributes that a dialect defines.

use std::{
    any::Any,
    fmt,
    hash::{Hash, Hasher},
};

use crate::{Attr, Name, Type};

/// What all instances of a dialect's type or attribute share.
pub struct ParametricInfo {
    /// The dialect and the mnemonic, such as `llvm.ptr`.
    pub name: Name,
    /// The definition, whose type only the layer that made it knows.
    pub definition: &'static (dyn Any + Send + Sync),
}

/// An instance of a dialect's type or attribute. Every parameter is held as an attribute.
#[derive(Clone)]
pub struct Parametric {
    info: &'static ParametricInfo,
    params: Box<[(Name, Attr)]>,
}

impl Parametric {
    /// Parameters may come in any order; an absent one is left out.
    pub fn new(info: &'static ParametricInfo, params: impl IntoIterator<Item = (Name, Attr)>) -> Parametric {
        let mut params: Box<[_]> = params.into_iter().collect();
        params.sort_by_key(|(name, _)| *name);
        Parametric { info, params }
    }

    pub fn info(&self) -> &'static ParametricInfo {
        self.info
    }

    pub fn name(&self) -> &'static str {
        self.info.name.as_str()
    }

    pub fn dialect(&self) -> &'static str {
        crate::op_name::dialect_of(self.name())
    }

    /// The parameters, sorted by name.
    pub fn params(&self) -> &[(Name, Attr)] {
        &self.params
    }

    pub fn param(&self, name: &str) -> Option<&Attr> {
        self.params.iter().find(|(own, _)| *own == name).map(|(_, attr)| attr)
    }

    pub fn int_param(&self, name: &str) -> Option<i64> {
        self.param(name)?.as_i64()
    }

    pub fn type_param(&self, name: &str) -> Option<Type> {
        self.param(name)?.as_type()
    }
}

impl PartialEq for Parametric {
    fn eq(&self, other: &Parametric) -> bool {
        std::ptr::eq(self.info, other.info) && self.params == other.params
    }
}

impl Eq for Parametric {}

impl Hash for Parametric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.info.name.hash(state);
        self.params.hash(state);
    }
}

impl fmt::Debug for Parametric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.name()).field(&self.params).finish()
    }
}
