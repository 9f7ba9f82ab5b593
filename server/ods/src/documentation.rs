//! Prose for the built-in definitions, which hold none themselves.

use std::sync::OnceLock;

use crate::{Defined, DialectDef, Docs, OpDef};

/// Finds a documented copy of a dialect.
pub type Documenter = fn(&str) -> Option<&'static DialectDef>;

static DOCUMENTER: OnceLock<Documenter> = OnceLock::new();

/// Sets where documentation comes from, for the process.
pub fn install_documentation(documenter: Documenter) {
    DOCUMENTER.get_or_init(|| documenter);
}

impl OpDef {
    /// Its own documentation, or else that of its namesake. The first call for a dialect may read files.
    pub fn documentation(&self) -> &Docs {
        let documenter = DOCUMENTER.get().filter(|_| self.docs.position.is_none());
        let namesake = documenter.and_then(|find| find(self.dialect())?.op(&self.name)?.def());
        &namesake.unwrap_or(self).docs
    }
}
