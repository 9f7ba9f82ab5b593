//! The built-in definitions hold no prose. An installed MLIR supplies it, and changes no verdict.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
};

use ods::DialectDef;

use crate::{index::Index, load::Loader, mlir::Mlir};

/// From now on, a built-in op is documented by the installed MLIR, which is read when that is first asked for.
pub fn document_builtin_ops() {
    ods::install_documentation(installed_dialect);
}

fn installed_dialect(name: &str) -> Option<&'static DialectDef> {
    static INSTALLED: LazyLock<Option<(Mlir, Index)>> =
        LazyLock::new(|| Mlir::installed().map(|mlir| (mlir.clone(), Index::of_mlir(&mlir))));
    static LOADED: LazyLock<Mutex<HashMap<String, Option<&'static DialectDef>>>> = LazyLock::new(Mutex::default);
    let (mlir, index) = INSTALLED.as_ref()?;
    *LOADED.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_owned()).or_insert_with(|| {
        let outcome = Loader { include_dirs: mlir.include_dirs().collect(), index }.dialect(name);
        outcome.lower().remove(name).map(DialectDef::leak)
    })
}
