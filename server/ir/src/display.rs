//! `Display` for types and attributes, through the printer that a higher layer installs.

use std::{fmt, sync::OnceLock};

use crate::{Attr, Element, Type};

/// Writes a type or an attribute in MLIR's syntax.
pub type ElementPrinter = fn(Element<'_>, &mut fmt::Formatter<'_>) -> fmt::Result;

static PRINTER: OnceLock<ElementPrinter> = OnceLock::new();

/// Sets the printer for the process. Until then, types and attributes show their structure.
pub fn install_printer(printer: ElementPrinter) {
    PRINTER.get_or_init(|| printer);
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (PRINTER.get(), self) {
            (Some(print), _) => print(*self, f),
            (None, Element::Type(ty)) => write!(f, "{:?}", ty.kind()),
            (None, Element::Attr(attr)) => write!(f, "{:?}", attr.kind()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Element::Type(*self).fmt(f)
    }
}

impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Element::Attr(self).fmt(f)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
