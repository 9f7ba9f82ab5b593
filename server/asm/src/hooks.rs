//! The table through which dialects supply the syntax that their definitions leave to code.

use std::sync::OnceLock;

use ir::Attr;
use ods::Registry;

use crate::parametric::ParametricHooks;
use crate::{Environment, Parser};

/// Hand-written syntax, by the name of what it belongs to.
#[derive(Default)]
pub struct Hooks {
    pub(crate) ops: crate::format::OpHooks,
    pub(crate) parametric: ParametricHooks,
}

static INSTALLED: OnceLock<Hooks> = OnceLock::new();

impl Hooks {
    /// Makes these the hooks of the process, and lets lower layers read and print types and attributes.
    /// Only the first call counts, and it must precede any reading.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self);
        ir::install_printer(crate::print::display);
        ods::Literal::install_reader(read_literal);
    }
}

pub(crate) fn installed() -> &'static Hooks {
    INSTALLED.get_or_init(Hooks::default)
}

fn read_literal(registry: &Registry, text: &str) -> Option<Attr> {
    let is_builtin = std::ptr::eq(registry, Registry::builtin());
    // Other registries are read once, when their dialects are loaded, and those are never freed either.
    let registry = if is_builtin { Registry::builtin() } else { Box::leak(Box::new(registry.clone())) };
    let environment = Environment::new(registry, true);
    let mut parser = Parser::new(text, &environment);
    parser.attr().ok().filter(|_| parser.at_end())
}
